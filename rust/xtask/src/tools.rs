//! The compilers and emulators for other platforms, which `scripts/install-tool` fetches on Debian.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{process, workspace};

/// The tool's folder. The first call for a tool installs it.
pub fn install(name: &str) -> Result<PathBuf> {
    ensure!(
        Path::new("/etc/debian_version").exists(),
        "the tools for other platforms are fetched only on Debian. On this system, run the \
         command without naming a platform"
    );
    let mut script = workspace::tool("bash");
    script.args(["rust/xtask/scripts/install-tool", name]);
    let folder = process::output(&mut script).with_context(|| format!("cannot install {name}"))?;
    Ok(folder.trim_end().into())
}

/// A Cargo that has the standard library, or its source, for every platform.
///
/// `linkers` are more folders for its PATH.
pub fn cross_cargo(linkers: &[PathBuf]) -> Result<Command> {
    let home = install("rust")?;
    let programs = home.join("toolchain/bin");
    let mut path = vec![programs.clone(), home.join("python/bin")];
    path.extend_from_slice(linkers);
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));

    let mut cargo = workspace::tool(programs.join("cargo"));
    cargo.env("PATH", env::join_paths(path)?).env("CARGO", programs.join("cargo"));
    cargo.env("CARGO_TARGET_DIR", cross_target()).env("SDKROOT", home.join("MacOSX.sdk"));
    // It allows `-Zbuild-std`. If only some platforms set it, each would rebuild the build scripts.
    cargo.env("RUSTC_BOOTSTRAP", "1");
    Ok(cargo)
}

/// Where [`cross_cargo`] builds. It is another compiler, so it can share nothing with this one.
pub fn cross_target() -> PathBuf {
    workspace::target().join("cross")
}
