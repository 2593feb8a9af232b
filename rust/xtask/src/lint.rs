//! `cargo xtask lint`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::godot::Godot;
use crate::library::{Builder, DOUBLE_PRECISION, Library};
use crate::platform::Platform;
use crate::project::Project;
use crate::workspace::{self, ADDON, DEMO, TESTS};
use crate::{files, process, sidecars, tools};

/// Godot exempts addons from warnings unless the directory rules are emptied.
const STRICT_TYPING: &str = "
[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/directory_rules={}
[autoload]
CompileAll=\"res://compile_all.gd\"
";

type Check<'a> = (&'a str, &'a dyn Fn() -> Result<()>);

pub fn run(builder: Builder, all_platforms: bool) -> Result<()> {
    let clippy = "clippy --workspace --all-targets";
    let checks: [Check; 6] = [
        ("rustfmt", &|| cargo("fmt --all --check")),
        ("gdformat", &|| gdtoolkit("gdformat", &["--check"])),
        ("gdlint", &|| gdtoolkit("gdlint", &[])),
        ("clippy", &|| cargo(&format!("{clippy} -- -D warnings"))),
        ("clippy without the editor's tools", &|| {
            cargo(&format!("{clippy} --no-default-features -- -D warnings"))
        }),
        ("Godot's own checks", &|| in_godot(builder)),
    ];
    let elsewhere: [Check; 3] = [
        ("the web", &|| type_check(Platform::Web)),
        ("Android", &|| type_check(Platform::Android)),
        ("double precision", &|| cargo(&format!("check --package wsrf-godot {DOUBLE_PRECISION}"))),
    ];
    let mut failed = Vec::new();
    for (name, check) in checks.into_iter().chain(elsewhere.into_iter().filter(|_| all_platforms)) {
        println!("== {name}");
        if let Err(error) = check() {
            println!("{error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    println!("No findings.");
    Ok(())
}

fn cargo(arguments: &str) -> Result<()> {
    process::run(workspace::tool("cargo").args(arguments.split(' ')))
}

/// This needs no linker, and so no SDK.
fn type_check(platform: Platform) -> Result<()> {
    let mut cargo = tools::cross_cargo(&[])?;
    cargo.args(["check", "-Zbuild-std", "--package", "wsrf-godot", "--no-default-features"]);
    process::run(cargo.args(["--target", platform.triple()]))
}

fn gdtoolkit(program: &str, options: &[&str]) -> Result<()> {
    process::output(workspace::tool(program).arg("--version"))
        .context("it comes with `pip install gdtoolkit==4.5.0`")?;
    let mut scripts = Vec::new();
    for folder in [ADDON, DEMO, TESTS, "docs", "rust/xtask"] {
        let found = scripts_in(&workspace::root().join(folder), &[".godot", ADDON])?;
        scripts.extend(found.into_iter().map(|name| Path::new(folder).join(name)));
    }
    // The error of `process::run` would list every script.
    let status = workspace::tool(program).args(options).args(scripts).status()?;
    ensure!(status.success(), "{program} ended with {status}");
    Ok(())
}

fn scripts_in(folder: &Path, skipped: &[&str]) -> Result<Vec<PathBuf>> {
    let names = files::list(folder, skipped)?.into_keys();
    Ok(names.filter(|name| files::has_extension(name, "gd")).collect())
}

fn in_godot(builder: Builder) -> Result<()> {
    let godot = Godot::find()?;
    builder.provide(&[Library::Debug])?;
    let demo = Project::stage(&godot, DEMO, "lint")?;
    let missing: Vec<_> = sidecars::missing(&demo)?.into_keys().collect();
    ensure_typed(&demo)?;
    ensure!(missing.is_empty(), "run `cargo xtask sidecars` and commit what it adds: {missing:#?}");
    Ok(())
}

/// Compiles the addon's and the demo's scripts, with an untyped declaration as an error.
fn ensure_typed(demo: &Project) -> Result<()> {
    let settings = demo.folder().join("project.godot");
    files::write(&settings, files::read_text(&settings)? + STRICT_TYPING)?;
    let scripts = scripts_in(&demo.folder(), &[".godot"])?;
    let scripts: Vec<_> =
        scripts.iter().map(|name| format!("res://{}", files::slashed(name))).collect();

    // Only the editor can compile a script that uses the editor's singletons.
    let compiler = include_str!("../scripts/compile_all.gd");
    files::write(&demo.folder().join("compile_all.gd"), compiler)?;
    let mut arguments = vec!["--import", "--"];
    arguments.extend(scripts.iter().map(String::as_str));
    let outcome = demo.edit("compile", &arguments)?;
    outcome.ensure_clean()?;
    ensure!(outcome.text.contains("compiled"), outcome.describe_end());
    Ok(())
}
