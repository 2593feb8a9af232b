//! Runs the in-engine suites, each in a process of its own.

use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use crate::files;
use crate::game::{Game, STEADY_FRAMES};
use crate::process::Watch;
use crate::suite::{self, Suite};
use crate::tally::{Score, Tally};

const AT_A_TIME: usize = 2;
const JOLT_SETTINGS: &str = "[physics]\n3d/physics_engine=\"Jolt Physics\"\n";

/// Runs every suite on Godot Physics, and those that ask for it on Jolt.
pub fn run(game: &Game, place: &str, suites: &[&Suite], tally: &Tally) -> Result<()> {
    run_on_godot_physics(game, place, suites, tally);

    let mut on_jolt = suites.to_vec();
    on_jolt.retain(|suite| suite.declares("PHYSICS"));
    // The engine is chosen before any script runs, and no command-line option does it.
    files::write(&game.override_file, JOLT_SETTINGS)?;
    Pass { game, place: &format!("{place}, Jolt"), physics: "jolt", tally }.run(&on_jolt);
    files::remove(&game.override_file)
}

/// For an engine that has no Jolt.
pub fn run_on_godot_physics(game: &Game, place: &str, suites: &[&Suite], tally: &Tally) {
    Pass { game, place, physics: "godot", tally }.run(suites);
}

struct Pass<'a> {
    game: &'a Game,
    place: &'a str,
    physics: &'a str,
    tally: &'a Tally,
}

impl Pass<'_> {
    fn run(&self, suites: &[&Suite]) {
        // Windows go one at a time: two would compete for the focus, or for a display's number.
        let (windowed, headless): (Vec<_>, Vec<_>) =
            suites.iter().partition(|suite| suite.declares("WINDOW"));
        self.run_in_parallel(headless, AT_A_TIME);
        self.run_in_parallel(windowed, 1);
    }

    fn run_in_parallel(&self, suites: Vec<&Suite>, workers: usize) {
        let queue = Mutex::new(suites.into_iter());
        let next = || queue.lock().expect("taking a suite does not panic").next();
        thread::scope(|scope| {
            for _ in 0..workers {
                scope.spawn(|| {
                    while let Some(suite) = next() {
                        let label = format!("{} ({})", suite.path, self.place);
                        self.tally.count(&label, || self.run_one(suite));
                    }
                });
            }
        });
    }

    fn run_one(&self, suite: &Suite) -> Result<Score> {
        let session = self.game.session(&format!("{}/{}", self.physics, suite.path))?;
        let options = [
            format!("--suite=res://{}", suite.path),
            format!("--filter={}", suite.test_filter),
            format!("--physics={}", self.physics),
        ];
        let arguments =
            [&STEADY_FRAMES[..], &["--"], &options.each_ref().map(String::as_str)].concat();
        let outcome = if suite.declares("WINDOW") {
            session.run_in_window(&arguments)?
        } else {
            session.run(&arguments, Watch::Quietly)?
        };
        Ok(suite::score(&outcome))
    }
}
