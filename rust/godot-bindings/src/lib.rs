//! What gdext's build scripts ask of its `godot-bindings` crate, which this one replaces.
//!
//! gdext generates and compiles Rust for every class in the engine's API description, and that is
//! most of a build. Its own way to use a shorter description needs a file that exists before Cargo
//! starts. This crate makes that description during the build, from `classes.txt`.

mod hashes;
mod prune;

use std::borrow::Cow;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

/// The oldest Godot that gdext has code for.
pub const MIN_SUPPORTED_VERSION: (u8, u8) = (4, 2);

/// The Godot that WSRF asks for. An older description would not do, because an engine built with
/// `deprecated=no` has no method in its older form.
const MINOR_VERSION: u8 = 6;
const NEWEST_KNOWN_MINOR_VERSION: u8 = 8;

/// Names the `extension_api.json` of a double-precision engine.
const DOUBLE_PRECISION_API: &str = "WSRF_DOUBLE_PRECISION_API";

/// The description of the whole engine.
pub fn whole_api() -> Value {
    let parse = |json: &str| serde_json::from_str(json).expect("an API description is JSON");
    let mut api: Value = parse(&gdextension_api::version_4_6::load_extension_api_json());
    println!("cargo:rerun-if-env-changed={DOUBLE_PRECISION_API}");
    if let Ok(path) = env::var(DOUBLE_PRECISION_API) {
        println!("cargo:rerun-if-changed={path}");
        let json = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
        hashes::copy(&parse(&json), &mut api);
    }
    api
}

/// The description that gdext generates its classes from.
pub fn load_extension_api_json(_: &mut StopWatch) -> Cow<'static, str> {
    let lines = include_str!("../classes.txt").lines().map(str::trim);
    let mut api = whole_api();
    prune::keep_classes(&mut api, lines.filter(|line| !line.is_empty() && !line.starts_with('#')));
    // gdext would panic on a null where the engine promises an object, but the engine does return
    // null after an error, as from `get_tree()` outside the tree.
    api.to_string().replace(r#""meta":"required","#, "").into()
}

/// The description of the engine's C interface.
pub fn load_gdextension_interface_json(_: &mut StopWatch) -> Cow<'static, str> {
    gdextension_api::load_gdextension_interface_json()
}

/// Whether gdext is compiled for this version, such as `4.3`, or a later one.
pub fn since_api(version: &str) -> bool {
    (0..=MINOR_VERSION).any(|minor| version == format!("4.{minor}"))
}

/// Sets gdext's `since_api` and `before_api` conditions.
pub fn emit_godot_version_cfg() {
    for minor in 1..=NEWEST_KNOWN_MINOR_VERSION {
        let condition = if minor <= MINOR_VERSION { "since_api" } else { "before_api" };
        println!("cargo:rustc-cfg={condition}=\"4.{minor}\"");
    }
}

/// Sets gdext's default checks: all of them in a debug build, and the cheap ones otherwise.
pub fn emit_safeguard_levels() {
    println!("cargo:rustc-cfg=safeguards_balanced");
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() {
        println!("cargo:rustc-cfg=safeguards_strict");
    }
}

/// Sets nothing, because gdext's code for threads also works where there is only one.
pub fn emit_wasm_nothreads_cfg() {}

/// Leaves an empty folder at `path`.
pub fn clear_dir(path: &Path, _: &mut StopWatch) {
    remove_dir_all_reliable(path);
    fs::create_dir_all(path).expect("Cargo's output folder is writable");
}

/// Removes the folder, if it exists.
pub fn remove_dir_all_reliable(path: &Path) {
    if path.exists() {
        fs::remove_dir_all(path).expect("Cargo's output folder is writable");
    }
}

/// gdext times its code generator with this. Nothing reads those times, so none is kept.
pub struct StopWatch;

impl StopWatch {
    pub fn start() -> Self {
        Self
    }

    pub fn record(&mut self, _: impl Into<String>) {}

    pub fn write_stats_to(self, _: &Path) {}
}
