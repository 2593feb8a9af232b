//! Everything that WSRF knows of the engine beyond its public calls. It is only ever read.
//!
//! | Trick | Tells | If its proof fails |
//! |---|---|---|
//! | [`birth`] | Which of two objects was made first | No object counts as newer than another |
//! | [`containers`] | Which array a value is, and how many hold it | Arrays are restored as copies |
//! | [`coroutines`] | The functions of an object that wait at an `await` | A changed actor is rebuilt |
//! | [`instances`] | A script's variables, without running their getters | The getters run |
//! | [`inner_classes`] | The script that an inner class is written in | Only the actor's scripts name it |
//!
//! No offset is written down, since they differ between builds of the engine. Each trick finds its
//! offsets at start, in [`probes`] whose contents are known, and has to get the right answer for
//! more than one. That search reads through [`memory::peek`], which cannot crash. Only an offset
//! that has been proved is read directly.
#![allow(unsafe_code, reason = "reading the engine's memory is this module's job")]

mod birth;
mod containers;
mod coroutines;
mod inner_classes;
mod instances;
mod memory;
mod probes;

pub use birth::Birth;
pub use containers::{container, knows_containers};
pub use coroutines::{coroutines, knows_coroutines};
pub use inner_classes::outermost_class;
pub use instances::{variable, variable_slots};

use super::diagnostics;
use crate::runtime::runtime;
use probes::Probes;

/// With this project setting on, the proofs get the wrong objects. That is how the tests imitate an
/// engine whose memory is laid out in another way.
const WRONG_PROBES: &str = "wsrf/debug/wrong_probes";

/// What each trick has found out. `None` if its proof has failed.
#[derive(Default)]
pub struct Proofs {
    birth: Option<birth::Layout>,
    containers: Option<containers::Layout>,
    instances: Option<instances::Layout>,
    coroutines: Option<coroutines::Layout>,
    inner_classes: Option<inner_classes::Layout>,
}

/// Runs the proofs, unless that has been done.
#[inline]
pub fn proofs() -> &'static Proofs {
    runtime().proofs.get_or_init(prove)
}

fn prove() -> Proofs {
    let mut proofs = Proofs::default();
    match Probes::new() {
        Some(probes) if super::setting(WRONG_PROBES).booleanize() => {
            probes.with_wrong_objects(|wrong| proofs.add(wrong));
        }
        Some(probes) => proofs.add(&probes),
        None => {}
    }
    let failed = proofs.failed();
    if !failed.is_empty() {
        diagnostics::warn(format!(
            "this build of Godot keeps its {} in a way that WSRF does not know. WSRF goes on with \
             public calls alone, and rebuilds a changed actor rather than restoring it in place. \
             Look for a newer WSRF",
            failed.join(", ")
        ));
    }
    proofs
}

impl Proofs {
    fn add(&mut self, probes: &Probes) {
        self.birth = self.birth.or_else(|| birth::prove(probes));
        self.containers = self.containers.or_else(|| containers::prove(probes));
        self.instances = self.instances.or_else(|| instances::prove(probes));
        self.coroutines = self.coroutines.or_else(|| coroutines::prove(probes, self.instances?));
        self.inner_classes = self.inner_classes.or_else(|| inner_classes::prove(probes));
    }

    fn failed(&self) -> Vec<&'static str> {
        let all = [
            ("instance ids", self.birth.is_some()),
            ("arrays", self.containers.is_some()),
            ("script variables", self.instances.is_some()),
            ("coroutines", self.coroutines.is_some()),
            ("inner classes", self.inner_classes.is_some()),
        ];
        all.into_iter().filter(|(_, is_proved)| !is_proved).map(|(name, _)| name).collect()
    }
}
