//! Where things are in the checkout.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The addon's folder, in the checkout and in any Godot project.
pub const ADDON: &str = "addons/wsrf";
pub const DEMO: &str = "godot-project";
/// The demo's own folder, in its project and in the zip.
pub const DEMO_FOLDER: &str = "wsrf_demo";
pub const TESTS: &str = "tests";

pub fn root() -> PathBuf {
    // Read at run time: checkouts that share a target folder share this binary too.
    let mut folder = PathBuf::from(
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into()),
    );
    folder.pop();
    folder.pop();
    folder
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// A place for working copies, exports and logs.
pub fn scratch(name: impl AsRef<Path>) -> PathBuf {
    target().join("xtask").join(name)
}

/// A program that runs in the checkout's root.
pub fn tool(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}
