//! Finding the engine.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::{files, process, workspace};

const OLDEST: (u32, u32) = (4, 6);
const ADVICE: &str = "Install Godot 4.6 or a later 4.x from https://godotengine.org/download, \
    then put it on the PATH as `godot`, or set GODOT to the executable's path.";

/// An editor binary that is new enough.
#[derive(Clone)]
pub struct Godot {
    pub executable: PathBuf,
}

impl Godot {
    pub fn find() -> Result<Self> {
        Self::search().map_err(|error| anyhow!("{error:#}\n{ADVICE}"))
    }

    fn search() -> Result<Self> {
        if let Some(chosen) = env::var_os("GODOT").filter(|value| !value.is_empty()) {
            let path = PathBuf::from(chosen.to_string_lossy().trim());
            return Self::at(&on_path(&path).unwrap_or(path))
                .context("GODOT is set, but not to a usable Godot");
        }
        let mut installed =
            ["godot", "godot4"].into_iter().filter_map(|name| on_path(name.as_ref()));
        if let Some(godot) = installed.find_map(|path| Self::at(&path).ok()) {
            return Ok(godot);
        }
        if !Path::new("/etc/debian_version").exists() {
            bail!("found no Godot that is new enough");
        }
        let unpacked =
            process::output(workspace::tool("bash").arg("rust/xtask/scripts/install-godot"))
                .context("cannot unpack Debian's Godot")?;
        Self::at(unpacked.trim_end().as_ref())
    }

    fn at(path: &Path) -> Result<Self> {
        let executable = std::path::absolute(path)?;
        let version = process::output(Command::new(&executable).arg("--version"))?;
        ensure!(is_new_enough(&version), "{} is version {:?}", path.display(), version.trim());
        Ok(Self { executable })
    }

    /// Has this editor describe its API, and returns the file. It must use double precision.
    pub fn double_precision_api(&self) -> Result<PathBuf> {
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(&self.executable);
        process::output(command.args(["--headless", "--dump-extension-api"]).current_dir(&folder))?;
        let dump = folder.path().join("extension_api.json");
        let api: serde_json::Value = serde_json::from_slice(&files::read(&dump)?)?;
        ensure!(
            api["header"]["precision"] == "double",
            "{} uses single precision. Set GODOT to an editor that was built with precision=double",
            self.executable.display()
        );
        // An equal file is left untouched, so that Cargo builds nothing again.
        let kept = workspace::scratch("double-precision-api.json");
        files::copy(&dump, &kept)?;
        Ok(kept)
    }

    /// Debian's release template. Other builds find theirs among the user's installed templates.
    pub fn template_beside(&self) -> Option<PathBuf> {
        Some(self.executable.with_file_name("godot-template-release")).filter(|path| path.exists())
    }
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let name = name.with_added_extension(env::consts::EXE_EXTENSION);
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}

fn is_new_enough(version: &str) -> bool {
    version.lines().any(|line| {
        let numbers: Vec<u32> = line.split('.').map_while(|part| part.parse().ok()).collect();
        matches!(numbers[..], [major, minor, ..] if major == OLDEST.0 && minor >= OLDEST.1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        for version in ["4.6.stable.official.89cea1439", "a notice\n4.6.3.stable\n", "4.10.dev1"] {
            assert!(is_new_enough(version), "{version}");
        }
        for version in ["3.6.stable", "4.5.1.stable", "5.6.stable", "bash 5.2", ""] {
            assert!(!is_new_enough(version), "{version}");
        }
    }
}
