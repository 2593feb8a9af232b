//! Building the native libraries into `addons/wsrf/bin`.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::workspace::{self, ADDON};
use crate::{addon, files, process};

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    /// For the editor binary, with every safeguard on.
    Debug,
    /// For the editor binary, optimised. It takes the debug one's place.
    Editor,
    /// For exported games, optimised and without the editor's tools.
    Template,
}

impl Library {
    pub const SHIPPED: &[Self] = &[Self::Editor, Self::Template];

    /// The architectures to build, each with its target triple unless it is this machine's.
    fn targets(self) -> Vec<(&'static str, Option<&'static str>)> {
        // Godot's macOS templates are universal, so an export needs both.
        if OS == "macos" && self != Self::Debug {
            return vec![
                ("arm64", Some("aarch64-apple-darwin")),
                ("x86_64", Some("x86_64-apple-darwin")),
            ];
        }
        vec![(if ARCH == "aarch64" { "arm64" } else { ARCH }, None)]
    }

    fn path(self, architecture: &str) -> PathBuf {
        let role = if self == Self::Template { "template" } else { "editor" };
        let name = format!("{DLL_PREFIX}wsrf.{role}.{OS}.{architecture}.{DLL_EXTENSION}");
        workspace::root().join(ADDON).join("bin").join(name)
    }

    fn build(self, triple: Option<&str>) -> Result<PathBuf> {
        let mut cargo = workspace::tool("cargo");
        cargo.args(["build", "--package", "wsrf-godot"]);
        let mut folder = workspace::target();
        if self == Self::Template {
            // Cargo keeps one cdylib per folder, so each change of features would link anew.
            folder.push("template");
            cargo.arg("--target-dir").arg(&folder);
        } else {
            cargo.args(["--features", "editor"]);
        }
        if let Some(triple) = triple {
            folder.push(triple);
            cargo.args(["--target", triple]);
        }
        if self == Self::Debug {
            folder.push("debug");
        } else {
            folder.push("release");
            cargo.arg("--release");
        }
        process::run(&mut cargo)?;
        Ok(folder.join(format!("{DLL_PREFIX}wsrf.{DLL_EXTENSION}")))
    }
}

#[derive(Clone, Copy)]
pub struct Builder {
    prebuilt: bool,
}

impl Builder {
    pub fn new(prebuilt: bool) -> Self {
        Self { prebuilt }
    }

    /// Puts the libraries into the addon, and the addon into both Godot projects.
    pub fn provide(self, libraries: &[Library]) -> Result<()> {
        for library in libraries {
            for (architecture, triple) in library.targets() {
                let path = library.path(architecture);
                if self.prebuilt {
                    ensure!(path.exists(), "{} is missing: leave out --no-build", path.display());
                } else {
                    files::copy(&library.build(triple)?, &path)?;
                }
            }
        }
        addon::copy_into_projects()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_file_names_each_library_that_is_built_here() {
        let listing =
            files::read_text(&workspace::root().join(ADDON).join("wsrf.gdextension")).unwrap();
        for library in Library::SHIPPED {
            for (architecture, _) in library.targets() {
                let path = library.path(architecture);
                let name = files::slashed(path.strip_prefix(workspace::root()).unwrap());
                assert!(listing.contains(&format!("\"res://{name}\"")), "{name}");
            }
        }
    }
}
