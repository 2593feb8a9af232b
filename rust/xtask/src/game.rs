//! Starting a game, from the editor binary or as an export.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::files;
use crate::process::{self, Outcome, TIME_LIMIT, Watch};

/// Every frame takes the same game time, and none waits for the clock.
pub const STEADY_FRAMES: [&str; 2] = ["--fixed-fps", "60"];

/// What a software renderer and a machine without sound can do.
const PLAIN_WINDOW: &str = "--rendering-driver opengl3 --rendering-method gl_compatibility \
    --audio-driver Dummy --single-window";

/// Variables that a program is started with.
pub type Environment = Vec<(&'static str, OsString)>;

#[derive(Clone)]
pub struct Game {
    command_line: Vec<OsString>,
    environment: Environment,
    /// Where Godot looks for settings that override the project's.
    pub override_file: PathBuf,
    runs: PathBuf,
}

impl Game {
    pub fn in_editor_binary(editor: &Path, project: &Path, runs: &Path) -> Self {
        Self {
            command_line: vec![editor.into(), "--path".into(), project.into()],
            environment: Environment::new(),
            override_file: project.join("override.cfg"),
            runs: runs.to_owned(),
        }
    }

    pub fn exported(executable: &Path, runs: &Path) -> Self {
        Self {
            command_line: vec![executable.into()],
            environment: Environment::new(),
            override_file: executable.with_file_name("override.cfg"),
            runs: runs.to_owned(),
        }
    }

    /// The same game, started by another command line.
    pub fn emulated(self, command_line: Vec<OsString>, environment: Environment) -> Self {
        Self { command_line, environment, ..self }
    }

    /// The same game, started with these variables.
    pub fn with_environment(self, environment: Environment) -> Self {
        Self { environment, ..self }
    }

    pub fn executable(&self) -> &Path {
        Path::new(&self.command_line[0])
    }

    /// The game as a player starts it.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.executable());
        command.args(&self.command_line[1..]);
        command
    }

    /// Starts with an empty `user://`, which the session's runs share.
    pub fn session(&self, label: &str) -> Result<Session> {
        let folder = self.runs.join(label);
        files::make_empty_folder(&folder)?;
        Ok(Session { game: self.clone(), folder })
    }
}

pub struct Session {
    game: Game,
    folder: PathBuf,
}

impl Session {
    /// Runs without a window.
    pub fn run(&self, arguments: &[&str], watch: Watch) -> Result<Outcome> {
        self.record(self.game.command().arg("--headless").args(arguments), watch)
    }

    /// Runs in a window, on a virtual display if there is no other.
    pub fn run_in_window(&self, arguments: &[&str]) -> Result<Outcome> {
        let mut command = self.game.command();
        if !has_display() {
            // Ending xvfb-run would leave a hung game and its display running, so `timeout` is first.
            let seconds = (TIME_LIMIT.as_secs() - 10).to_string();
            command = Command::new("xvfb-run");
            command.args(["--auto-servernum", "timeout", "--signal=KILL", &seconds]);
            command.args(&self.game.command_line);
        }
        self.record(command.args(PLAIN_WINDOW.split(' ')).args(arguments), Watch::Quietly)
    }

    fn record(&self, command: &mut Command, watch: Watch) -> Result<Outcome> {
        isolate(command.envs(self.game.environment.clone()), &self.folder);
        process::record(command, &self.folder.join("log.txt"), watch)
    }
}

/// Keeps Godot away from the user's own saves and editor settings.
pub fn isolate(command: &mut Command, folder: &Path) {
    let variables: &[&str] = match env::consts::OS {
        "windows" => &["APPDATA", "LOCALAPPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
    };
    command.envs(variables.iter().map(|name| (name, folder)));
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
