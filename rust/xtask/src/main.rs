//! The project's commands: `cargo xtask <command>`.

mod addon;
mod demo;
mod editor_pass;
mod emulated;
mod export_check;
mod files;
mod game;
mod godot;
mod install;
mod install_check;
mod library;
mod lint;
mod log;
mod matrix;
mod notices;
mod package;
mod platform;
mod process;
mod project;
mod scripts;
mod sidecars;
mod suite;
mod suites;
mod tally;
mod test;
mod tools;
mod trimmed_check;
mod update_check;
mod web;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use library::Builder;
use platform::Platform;

/// Builds, runs, tests and packages WSRF.
///
/// Godot is $GODOT, else `godot` or `godot4` on the PATH, else, on Debian, a private copy that is
/// unpacked on first use.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Arguments {
    #[command(subcommand)]
    command: Task,
    #[command(flatten)]
    builder: Builder,
}

/// The platforms to build for. Without either option, it is this machine.
#[derive(clap::Args)]
struct Platforms {
    /// Build for Windows, macOS, Linux and the web, with tools that are fetched on Debian
    #[arg(long)]
    all_platforms: bool,
    /// Build for this platform. It can be given more than once
    #[arg(long, ignore_case = true)]
    platform: Vec<Platform>,
}

impl Platforms {
    fn list(mut self) -> Vec<Platform> {
        if self.all_platforms {
            self.platform.extend([Platform::DESKTOP, Platform::WEB].concat());
        }
        self.platform
    }
}

#[derive(Subcommand)]

enum Task {
    /// Play the demo, or watch its scripted tour where there is no display
    Demo {
        /// Run the tour even if there is a display
        #[arg(long)]
        headless: bool,
        /// Export it for the web instead, and serve it on this machine
        #[arg(long, conflicts_with = "headless")]
        web: bool,
    },
    /// Run the Rust tests and everything that needs the engine
    Test(test::Options),
    /// Check formatting, lints and static types, in Rust and GDScript
    Lint {
        /// Also type-check for double precision and, with tools fetched on Debian, the web and Android
        #[arg(long)]
        all_platforms: bool,
    },
    /// Build the optimised libraries into addons/wsrf/bin
    Build(Platforms),
    /// Write dist/wsrf-<version>.zip, with every platform's libraries found in addons/wsrf/bin
    Package(Platforms),
    /// Put the addon into a Godot project, or upgrade it there
    Install {
        /// The folder that holds project.godot
        project: PathBuf,
        #[command(flatten)]
        platforms: Platforms,
    },
    /// Run the benchmark in a release export
    Bench {
        /// Passed on to tests/bench/bench.gd
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run the long chaos test on the debug and the release library
    Chaos {
        #[arg(long, default_value_t = 100_000)]
        resets: u64,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Play cells of the matrix of habits, and show how each failing one differs
    Matrix {
        /// Part of `habit/operation/preset/moment`, in which `*` stands for any text
        filter: Option<String>,
        /// Write the results to tests/matrix/known_failures.txt instead
        #[arg(long)]
        rewrite: bool,
    },
    /// Rewrite tests/api/api.txt from the library
    Api,
    /// Add the .uid and .import files that the addon and the demo lack
    Sidecars,
}

fn main() -> ExitCode {
    let Arguments { command, builder } = Arguments::parse();
    let result = match command {
        Task::Demo { web: true, .. } => web::serve_demo(builder),
        Task::Demo { headless, .. } => demo::run(builder, headless),
        Task::Test(options) => test::run(builder, &options),
        Task::Lint { all_platforms } => lint::run(builder, all_platforms),
        Task::Build(platforms) => builder.provide_shipped(&platforms.list()),
        Task::Package(platforms) => package::run(builder, &platforms.list()),
        Task::Install { project, platforms } => install::run(builder, &project, &platforms.list()),
        Task::Bench { arguments } => scripts::bench(builder, &arguments),
        Task::Chaos { resets, seed } => scripts::chaos(builder, resets, seed),
        Task::Matrix { filter, rewrite } => matrix::run(builder, filter, rewrite),
        Task::Api => scripts::api(builder),
        Task::Sidecars => sidecars::run(builder),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
