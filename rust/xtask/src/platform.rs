//! The platforms that the library can be built for, and how Cargo is called for each.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::{tools, workspace};

/// What Godot's own Linux builds need.
const GLIBC_MINOR: u32 = 28;
/// What Godot's own Android builds need.
const ANDROID_API: u32 = 24;

const MACOS_FLAGS: &str = "-Clinker=rust-lld -Clink-arg=-adhoc_codesign \
    -Clink-arg=-install_name -Clink-arg=@rpath/libwsrf.dylib";

/// A side module. Godot's templates have no support for exceptions, so a panic aborts. Linking
/// at a higher level than 1 would run an optimiser that the fetched Emscripten has too old a version of.
const WEB_FLAGS: &str = "-Cpanic=abort -Cstrip=symbols -Clink-args=-O1 \
    -Clink-args=-sSIDE_MODULE=2 -Zdefault-visibility=hidden -Zlink-native-libraries=no \
    -Zemscripten-wasm-eh=false -Cllvm-args=-enable-emscripten-cxx-exceptions=0";
const WEB_THREAD_FLAGS: &str = "-Clink-args=-pthread -Ctarget-feature=+atomics";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxX86_64,
    LinuxArm64,
    #[value(alias = "windows-x86_64")]
    Windows,
    #[value(name = "macos-x86_64")]
    MacosX86_64,
    MacosArm64,
    Web,
    WebThreads,
    #[value(alias = "android-arm64")]
    Android,
}

impl Platform {
    /// With [`Self::DESKTOP`], these are what `--all-platforms` means.
    pub const WEB: &[Self] = &[Self::Web, Self::WebThreads];
    pub const DESKTOP: &[Self] =
        &[Self::LinuxX86_64, Self::LinuxArm64, Self::Windows, Self::MacosX86_64, Self::MacosArm64];

    pub fn triple(self) -> &'static str {
        match self {
            Self::LinuxX86_64 => "x86_64-unknown-linux-gnu",
            Self::LinuxArm64 => "aarch64-unknown-linux-gnu",
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::MacosX86_64 => "x86_64-apple-darwin",
            Self::MacosArm64 => "aarch64-apple-darwin",
            Self::Web | Self::WebThreads => "wasm32-unknown-emscripten",
            Self::Android => "aarch64-linux-android",
        }
    }

    /// The system and the processor, as Godot's feature tags spell them.
    pub fn tags(self) -> (&'static str, &'static str) {
        match self {
            Self::LinuxX86_64 => ("linux", "x86_64"),
            Self::LinuxArm64 => ("linux", "arm64"),
            Self::Windows => ("windows", "x86_64"),
            Self::MacosX86_64 => ("macos", "x86_64"),
            Self::MacosArm64 => ("macos", "arm64"),
            Self::Web => ("web", "wasm32"),
            Self::WebThreads => ("web", "threads.wasm32"),
            Self::Android => ("android", "arm64"),
        }
    }

    pub fn is_desktop(self) -> bool {
        Self::DESKTOP.contains(&self)
    }

    /// A Cargo command such as `build` or `test` for this platform, and the folder it builds in.
    pub fn cargo(self, subcommand: &str) -> Result<(Command, PathBuf)> {
        let (mut target, mut folder) = (self.triple().to_owned(), tools::cross_target());
        let mut cargo;
        match self {
            Self::LinuxX86_64 | Self::LinuxArm64 => {
                cargo = tools::cross_cargo(&[])?;
                cargo.arg(format!("zig{subcommand}"));
                target = format!("{target}.2.{GLIBC_MINOR}");
            }
            Self::Windows => {
                cargo = tools::cross_cargo(&[tools::install("mingw")?.join("bin")])?;
                cargo.args([subcommand, "-Zbuild-std"]);
            }
            Self::MacosX86_64 | Self::MacosArm64 => {
                cargo = tools::cross_cargo(&[])?;
                cargo.arg(subcommand).env("RUSTFLAGS", MACOS_FLAGS);
            }
            Self::Web | Self::WebThreads => {
                cargo = tools::cross_cargo(&[tools::install("emscripten")?.join("bin")])?;
                let threads = if self == Self::WebThreads { WEB_THREAD_FLAGS } else { "" };
                cargo.args([subcommand, "-Zbuild-std=std,panic_abort"]);
                cargo.env("RUSTFLAGS", format!("{WEB_FLAGS} {threads}"));
                // Every player downloads it before the game starts.
                cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "s");
            }
            Self::Android => {
                cargo = workspace::tool("cargo");
                cargo.arg(subcommand);
                cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", android_linker()?);
                // Google Play accepts only libraries that work with pages of 16 KB.
                cargo.env("RUSTFLAGS", "-Clink-arg=-Wl,-z,max-page-size=16384");
                folder = workspace::target();
            }
        }
        cargo.args(["--target", &target]);
        Ok((cargo, folder.join(self.triple())))
    }

    /// Fails if the library would need more of a player's machine than Godot does.
    pub fn ensure_portable(self, library: &[u8]) -> Result<()> {
        let has = |text: &[u8]| library.windows(text.len()).any(|window| window == text);
        match self.tags().0 {
            "linux" => {
                let mut newer = (GLIBC_MINOR + 1..100).map(|minor| format!("GLIBC_2.{minor}\0"));
                let text = String::from_utf8_lossy(library);
                if let Some(version) = newer.find(|version| text.contains(version)) {
                    bail!("the library needs {}", version.trim_end_matches('\0'));
                }
            }
            "windows" => {
                for name in ["libgcc_s_seh-1.dll", "libwinpthread-1.dll", "VCRUNTIME140.dll"] {
                    ensure!(!has(name.as_bytes()), "the library needs {name}");
                }
            }
            "macos" => ensure!(has(CODE_SIGNATURE), "the library is not signed"),
            "web" => {
                for name in ["__cxa_throw", "__cpp_exception", "__resumeException"] {
                    ensure!(!has(name.as_bytes()), "the library needs {name}, for exceptions");
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The bytes that start the signature in a macOS library.
const CODE_SIGNATURE: &[u8] = &[0xfa, 0xde, 0x0c, 0xc0];

fn android_linker() -> Result<PathBuf> {
    let kit = env::var_os("ANDROID_NDK_HOME").context(
        "an Android build needs the NDK. Set ANDROID_NDK_HOME to its folder, and run \
         `rustup target add aarch64-linux-android`",
    )?;
    let (host, suffix) = match env::consts::OS {
        "macos" => ("darwin", ""),
        "windows" => ("windows", ".cmd"),
        other => (other, ""),
    };
    let programs = PathBuf::from(kit).join(format!("toolchains/llvm/prebuilt/{host}-x86_64/bin"));
    Ok(programs.join(format!("aarch64-linux-android{ANDROID_API}-clang{suffix}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_needs_more_than_godot_is_refused() {
        let refusal = |platform: Platform, library: &[u8]| {
            platform.ensure_portable(library).err().map(|error| error.to_string())
        };
        assert_eq!(refusal(Platform::LinuxArm64, b"GLIBC_2.3\0GLIBC_2.28\0"), None);
        assert!(refusal(Platform::LinuxArm64, b"\xffGLIBC_2.34\0").unwrap().ends_with("2.34"));
        assert_eq!(refusal(Platform::Windows, b"KERNEL32.dll\0"), None);
        assert!(refusal(Platform::Windows, b"\0libwinpthread-1.dll\0").is_some());
        assert_eq!(refusal(Platform::MacosArm64, CODE_SIGNATURE), None);
        assert!(refusal(Platform::MacosArm64, b"unsigned").is_some());
        assert_eq!(refusal(Platform::Web, b"\x03env\x06malloc"), None);
        assert!(refusal(Platform::WebThreads, b"\x03env\x0b__cxa_throw").is_some());
    }
}
