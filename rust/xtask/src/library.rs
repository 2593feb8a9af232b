//! Building the native libraries into `addons/wsrf/bin`.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::platform::Platform;
use crate::workspace::{self, ADDON};
use crate::{addon, files, process};

/// gdext's features for an engine built with `precision=double`.
pub const DOUBLE_PRECISION: &str = "--features=godot/double-precision,godot/api-custom-json";

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    /// For the editor binary, with every safeguard on.
    Debug,
    /// For the editor binary, optimised. It takes the debug one's place.
    Editor,
    /// For exported games. It is the same build as [`Self::Editor`], under a name that the debug
    /// library never takes.
    Template,
}

impl Library {
    pub const SHIPPED: &[Self] = &[Self::Editor, Self::Template];

    /// What this machine's own compiler builds.
    fn native_targets(self) -> Vec<Target> {
        // Godot's macOS templates are universal, so an export needs both.
        if OS == "macos" && self != Self::Debug {
            return [Platform::MacosArm64, Platform::MacosX86_64].map(Target::Native).into();
        }
        vec![Target::Host]
    }

    /// Where the library goes, as `wsrf.gdextension` names it.
    pub fn path(self, target: Target) -> PathBuf {
        let role = if self == Self::Template { "template" } else { "editor" };
        let (system, processor) = target.tags();
        let name = target.file_name(&format!("wsrf.{role}.{system}.{processor}"));
        workspace::root().join(ADDON).join("bin").join(name)
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    /// This machine.
    Host,
    /// A platform that this machine's own compiler and linker can build for.
    Native(Platform),
    /// A platform that is built with the fetched tools.
    Cross(Platform),
}

impl Target {
    fn tags(self) -> (&'static str, &'static str) {
        match self {
            Self::Host => (OS, if ARCH == "aarch64" { "arm64" } else { ARCH }),
            Self::Native(platform) | Self::Cross(platform) => platform.tags(),
        }
    }

    fn file_name(self, stem: &str) -> String {
        match self.tags().0 {
            "windows" => format!("{stem}.dll"),
            "macos" => format!("lib{stem}.dylib"),
            "web" => format!("{stem}.wasm"),
            _ => format!("lib{stem}.so"),
        }
    }

    /// `cargo build`, and the folder that it builds in.
    fn cargo(self) -> Result<(Command, PathBuf)> {
        let (mut cargo, mut folder) = (workspace::tool("cargo"), workspace::target());
        cargo.arg("build");
        match self {
            Self::Host => {}
            Self::Native(platform) => {
                cargo.args(["--target", platform.triple()]);
                folder.push(platform.triple());
            }
            Self::Cross(platform) => (cargo, folder) = platform.cargo("build")?,
        }
        Ok((cargo, folder))
    }
}

/// The options that every command has, on how it gets its libraries.
#[derive(Clone, Copy, clap::Args)]
pub struct Builder {
    /// Use the libraries that are in addons/wsrf/bin instead of building them
    #[arg(long, global = true)]
    no_build: bool,
    /// Build for a Godot that was compiled with precision=double. GODOT must name its editor
    #[arg(long, global = true)]
    double_precision: bool,
}

impl Builder {
    /// Puts this machine's libraries into the addon, and the addon into both Godot projects.
    pub fn provide(self, libraries: &[Library]) -> Result<()> {
        for &library in libraries {
            for target in library.native_targets() {
                self.provide_one(library, target)?;
            }
        }
        addon::copy_into_projects()
    }

    /// Puts the optimised libraries of `platforms` into the addon, or else this machine's.
    pub fn provide_shipped(self, platforms: &[Platform]) -> Result<()> {
        for &platform in platforms {
            let roles = if platform.is_desktop() { Library::SHIPPED } else { &[Library::Template] };
            for &library in roles {
                self.provide_one(library, Target::Cross(platform))?;
            }
        }
        self.provide(if platforms.is_empty() { Library::SHIPPED } else { &[] })
    }

    /// Puts one library into the addon, and returns its path there.
    pub fn provide_one(self, library: Library, target: Target) -> Result<PathBuf> {
        let path = library.path(target);
        if self.no_build {
            ensure!(path.exists(), "{} is missing: leave out --no-build", path.display());
        } else {
            files::copy(&self.build(library, target)?, &path)?;
        }
        Ok(path)
    }

    /// Builds the library, and returns where Cargo left it.
    pub fn build(self, library: Library, target: Target) -> Result<PathBuf> {
        let (mut cargo, folder) = target.cargo()?;
        cargo.args(["--package", "wsrf-godot"]);
        if library != Library::Debug {
            cargo.arg("--release");
        }
        if matches!(target, Target::Cross(platform) if !platform.is_desktop()) {
            cargo.arg("--no-default-features");
        }
        if self.double_precision {
            cargo.arg(DOUBLE_PRECISION);
            cargo.env("WSRF_DOUBLE_PRECISION_API", Godot::find()?.double_precision_api()?);
        }
        process::run(&mut cargo)?;
        let profile = if library == Library::Debug { "debug" } else { "release" };
        let built = folder.join(profile).join(target.file_name("wsrf"));
        if let Target::Cross(platform) = target {
            platform.ensure_portable(&files::read(&built)?)?;
        }
        Ok(built)
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    /// The `res://` paths of the libraries that the extension file lists.
    fn listed() -> Vec<String> {
        let file = workspace::root().join(ADDON).join("wsrf.gdextension");
        let text = files::read_text(&file).unwrap();
        text.split('"').filter(|path| path.contains("/bin/")).map(str::to_owned).collect()
    }

    fn resource_path(library: Library, target: Target) -> String {
        let path = library.path(target);
        format!("res://{}", files::slashed(path.strip_prefix(workspace::root()).unwrap()))
    }

    #[test]
    fn the_extension_file_names_each_library_that_is_built_here() {
        for &library in Library::SHIPPED {
            for target in library.native_targets() {
                assert!(listed().contains(&resource_path(library, target)));
            }
        }
    }

    #[test]
    fn every_listed_library_can_be_built_except_for_windows_on_arm() {
        let mut left = listed();
        for &platform in Platform::value_variants() {
            for &library in Library::SHIPPED {
                left.retain(|path| *path != resource_path(library, Target::Cross(platform)));
            }
        }
        assert_eq!(left.len(), 2, "{left:?}");
        assert!(left.iter().all(|path| path.ends_with("windows.arm64.dll")), "{left:?}");
    }
}
