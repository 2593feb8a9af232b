//! Running other programs.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use crate::{files, log};

/// Longer than any healthy import, export or suite takes on a slow machine.
pub const TIME_LIMIT: Duration = Duration::from_secs(600);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const TAIL_LINES: usize = 30;

/// Runs a program on this terminal. It must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// What a program prints. It must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| cannot_start(command))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}: is it installed, and on the PATH?", command.get_program().display())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Watch {
    /// Shows nothing, and ends the program at [`TIME_LIMIT`].
    Quietly,
    /// Shows the output as it comes, with the same limit.
    Aloud,
    /// Shows the output, for as long as it takes.
    Patiently,
}

/// How a run went.
pub struct Outcome {
    /// `None` if it hung.
    pub status: Option<ExitStatus>,
    /// Both output streams, without colours.
    pub text: String,
    pub log_file: PathBuf,
}

/// Runs a program into a file. Unlike a pipe, a file is not held open by a child left behind.
pub fn record(command: &mut Command, log_file: &Path, watch: Watch) -> Result<Outcome> {
    files::write(log_file, "")?;
    let sink = File::options().append(true).open(log_file)?;
    command.stdin(Stdio::null()).stdout(sink.try_clone()?).stderr(sink);
    let mut child = command.spawn().with_context(|| cannot_start(command))?;

    let started = Instant::now();
    let mut source = File::open(log_file)?;
    let mut bytes = Vec::new();
    let status = loop {
        let status = child.wait_timeout(POLL_INTERVAL)?;
        let shown = bytes.len();
        source.read_to_end(&mut bytes)?;
        if watch != Watch::Quietly {
            io::stdout().write_all(&bytes[shown..])?;
        }
        if status.is_some() {
            break status;
        }
        if watch != Watch::Patiently && started.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            break None;
        }
    };
    let text = log::plain(&String::from_utf8_lossy(&bytes));
    Ok(Outcome { status, text, log_file: log_file.to_owned() })
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Fails unless Godot ended well, with no error, warning or leak in its log.
    pub fn ensure_clean(&self) -> Result<()> {
        self.ensure_ended_well(&log::complaints(&self.text))
    }

    /// Fails on a bad exit, or if there are `complaints`.
    pub fn ensure_ended_well(&self, complaints: &[String]) -> Result<()> {
        if !self.succeeded() {
            bail!(self.describe_end());
        }
        ensure!(complaints.is_empty(), self.describe(&complaints.join("\n")));
        Ok(())
    }

    /// How the program ended, with its last words.
    pub fn describe_end(&self) -> String {
        let end = match self.status {
            Some(status) => format!("it ended with {status}"),
            None => format!("it hung, and was ended after {} s", TIME_LIMIT.as_secs()),
        };
        let lines: Vec<_> = self.text.lines().collect();
        let tail = lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n");
        self.describe(&format!("{end}\n{tail}"))
    }

    pub fn describe(&self, problem: &str) -> String {
        format!("{problem}\nlog: {}", self.log_file.display())
    }
}
