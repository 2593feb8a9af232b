//! Saves that do not finish. Each test starts this binary again, as the process that saves.

use super::files::{names, slot};
use super::sample::save_number;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, thread};
use wsrf_core::snapshot::decode;
use wsrf_core::snapshot::file::{FileError, backup_path, load, save};
use wsrf_core::snapshot::{Encryption, Head, decode_with, encode_with};

const SLOT: &str = "WSRF_TEST_SLOT";
const SIZE: usize = 64 << 10;

/// The path to save to, in the second process only.
fn child_slot() -> Option<PathBuf> {
    env::var_os(SLOT).map(PathBuf::from)
}

fn as_child(mut command: Command, test: &str, path: &Path) -> Command {
    command.args([test, "--nocapture"]).env(SLOT, path);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

fn key() -> Encryption {
    Encryption::new("kill test", false)
}

/// It is compressed and encrypted, so that the whole writer is under test.
fn write(path: &Path, generation: u32) -> Result<(), FileError> {
    let (snapshot, _) = decode(&save_number(generation, SIZE)).unwrap();
    save(path, &encode_with(&snapshot, &Head::default(), &key()).unwrap(), &key())
}

/// Panics unless the file itself holds a whole save.
fn generation(path: &Path) -> u32 {
    let loaded = load(path, &key()).unwrap();
    assert!(!loaded.is_backup);
    let id = decode_with(&loaded.bytes, &key()).unwrap().0.records[0].id;
    u128::from_be_bytes(id.to_bytes()) as u32
}

#[test]
fn a_process_killed_at_200_random_moments_leaves_the_old_save_or_the_new() {
    if let Some(path) = child_slot() {
        // It ends by itself too: reporting fails once the parent is gone.
        for generation in generation(&path)..u32::MAX {
            let line = format!("{generation}\n");
            io::stderr().write_all(line.as_bytes()).unwrap();
            write(&path, generation + 1).unwrap();
        }
    }
    let (folder, path) = slot(2);
    let mut random = fastrand::Rng::with_seed(3);
    let mut caught_writing = 0;
    for _ in 0..200 {
        let command = Command::new(env::current_exe().unwrap());
        let mut child = as_child(command, "a_process_killed", &path).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut saved = lines.map(|line| line.unwrap().parse::<u32>().unwrap());
        saved.next().unwrap();
        // One save is timed, so that the kills spread over the next on a disk of any speed.
        let started = Instant::now();
        let first = saved.next().unwrap();
        thread::sleep(started.elapsed().mul_f64(random.f64()));
        child.kill().unwrap();
        child.wait().unwrap();

        let old = saved.last().unwrap_or(first);
        let found = generation(&path);
        assert!(found == old || found == old + 1, "{found} after {old}");
        let backup = generation(&backup_path(&path));
        assert!(backup == found || backup == found - 1, "{backup} behind {found}");
        for name in names(&folder).iter().filter(|n| !n.starts_with("slot")) {
            assert!(name.starts_with(".wsrf-") && name.ends_with(".tmp"), "{name}");
            fs::remove_file(folder.path().join(name)).unwrap();
            caught_writing += 1;
        }
    }
    assert!(caught_writing > 0, "no kill came in the middle of a save");
}

/// A limit on file size fails a write half-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_leaves_the_save_and_its_backup() {
    if let Some(path) = child_slot() {
        return eprintln!("{}", write(&path, 3).unwrap_err());
    }
    let (folder, path) = slot(2);
    let before = super::files::both(&path);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$0" "$@""#]);
    shell.arg(env::current_exe().unwrap());
    let output = as_child(shell, "a_full_disk", &path).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    crate::support::assert_mentions(said, "free space");
    assert_eq!(super::files::both(&path), before);
    assert_eq!(names(&folder).len(), 2);
}
