//! Everything that WSRF knows of the engine beyond its public calls. It is only ever read.
//!
//! | Trick | Tells | If its proof fails |
//! |---|---|---|
//! | [`birth`] | Which of two objects was made first | No object counts as newer than another |
//! | [`containers`] | Which array a value is, and how many hold it | Arrays are restored as copies |
//! | [`connections`] | What is connected to and from an object | The engine's slow lists are used |
//! | [`coroutines`] | The functions of an object that wait at an `await`, at which, and with what arguments | A changed actor is rebuilt |
//! | [`timers`] | The timers of the scene tree | The same |
//! | [`tweens`] | What a tween is bound to, what it does, and how far it has got | The same |
//! | [`next_scene`] | The scene that the tree is changing to | A second change during one leaks its scene |
//! | [`queue`] | Which deferred calls lie between two | The actors are read to find out |
//! | [`instances`] | A script's variables, without running their getters | The getters run |
//! | [`classes`], [`nodes`], [`items`] | An object's class, a node's place and a container's items, without a call | The calls are made |
//! | [`spots`], [`cells`], [`variants`] | That a value is as it was, without a call | The same |
//! | [`setters`] | That writing a variable runs no code | The actor is read again |
//! | [`inner_classes`] | The script that an inner class is written in | Only the actor's scripts name it |
//!
//! No offset is written down, since they differ between builds of the engine. Each trick finds its
//! offsets at start, in [`probes`] whose contents are known, and has to get the right answer for
//! more than one. That search reads through [`memory::peek`], which cannot crash. Only an offset
//! that has been proved is read directly.
#![allow(unsafe_code, reason = "reading the engine's memory is this module's job")]

mod birth;
mod cells;
mod classes;
mod connections;
mod containers;
mod coroutines;
mod inner_classes;
mod instances;
mod items;
mod memory;
mod next_scene;
mod nodes;
mod probes;
mod queue;
mod setters;
mod spots;
mod timers;
mod tween_proof;
mod tweens;
mod variants;

pub use birth::{Birth, IdMap, newest_ids};
pub use cells::Cells;
pub use classes::{ClassKey, class_key};
pub use connections::{
    RawLink, callable_kind, custom_part, has_incoming, has_listeners, inner_callable,
    last_listener, method_of, visit_all, visit_connection_memory, visit_incoming, visit_outgoing,
};
pub use containers::{container, knows_containers, storage_of};
pub use coroutines::{call_of, coroutines, function_of, position_of, present_state, with_locals};
pub use inner_classes::outermost_class;
pub use instances::{id_at, script_at, variable_slots, visit_memory, with_variables};
pub use items::{Items, is_read_only, items};
pub use memory::Located;
pub use next_scene::NextScene;
pub use nodes::{NodeFields, prove_nodes};
pub use queue::all_calls_until;
pub use setters::without_setters;
pub use spots::{Shape, Spot, Trial, find_spot};
pub use timers::{timer_flags, timers};
pub use tweens::{PropertyWork, TweenFields, Tweener, Work, tween_fields, tween_of};
pub use variants::{is_same_value, object_id};

use super::diagnostics;
use crate::runtime::runtime;
use godot::prelude::*;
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
    connections: Option<connections::Layout>,
    classes: Option<classes::Layout>,
    variants: Option<variants::Layout>,
    setters: Option<setters::Layout>,
    items: Option<items::Layout>,
}

static PROOFS: std::sync::OnceLock<Proofs> = std::sync::OnceLock::new();

/// Runs the proofs, unless that has been done.
#[inline]
pub fn proofs() -> &'static Proofs {
    PROOFS.get_or_init(prove)
}

/// `None` also while the proofs run, which use the engine themselves.
#[inline(always)]
fn proven() -> Option<&'static Proofs> {
    PROOFS.get()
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
    warn_of(&proofs.failed());
    proofs
}

/// The proofs that need the scene tree, which comes later than the first use of the others.
pub struct TreeProofs {
    timers: Option<timers::Layout>,
    tweens: Option<tweens::Layout>,
}

fn tree_proofs() -> &'static TreeProofs {
    runtime().tree_proofs.get_or_init(|| {
        let found = super::tree().map(prove_with_tree);
        let found = found.unwrap_or(TreeProofs { timers: None, tweens: None });
        if proofs().failed().is_empty() {
            let all = [("timers", found.timers.is_none()), ("tweens", found.tweens.is_none())];
            warn_of(&Vec::from_iter(all.into_iter().filter(|it| it.1).map(|it| it.0)));
        }
        found
    })
}

fn prove_with_tree(mut tree: Gd<SceneTree>) -> TreeProofs {
    let own = tree.instance_id();
    let mut timers = timers::FLAGS.map(|[always, in_physics, ignores_scale]| {
        let timer = tree.create_timer_ex(0.0).process_always(always).process_in_physics(in_physics);
        timer.ignore_time_scale(ignores_scale).done().map_or(own, |it| it.instance_id())
    });
    let probes: Vec<_> = (0..4).filter_map(|at| tween_proof::Probe::new(&mut tree, at)).collect();
    let mut used = probes.clone();
    if super::setting(WRONG_PROBES).booleanize() {
        for probe in &mut used {
            probe.tweeners.rotate_left(1);
            (probe.inner, timers[0]) = (timers[0], probe.node);
        }
    }
    let tweens = used.try_into().ok().and_then(|used| tween_proof::prove(&used));
    probes.into_iter().for_each(tween_proof::Probe::free);
    TreeProofs { timers: timers::prove(own, timers), tweens }
}

/// Whether WSRF can see all that an actor has under way.
pub fn knows_actions() -> bool {
    let with_tree = tree_proofs();
    proofs().coroutines.is_some() && with_tree.timers.is_some() && with_tree.tweens.is_some()
}

fn warn_of(failed: &[&str]) {
    if !failed.is_empty() {
        diagnostics::warn(format!(
            "this build of Godot keeps its {} in a way that WSRF does not know. WSRF goes on with \
             public calls alone, and rebuilds a changed actor rather than restoring it in place. \
             Look for a newer WSRF",
            failed.join(", ")
        ));
    }
}

impl Proofs {
    fn add(&mut self, probes: &Probes) {
        self.birth = self.birth.or_else(|| birth::prove(probes));
        self.containers = self.containers.or_else(|| containers::prove(probes));
        self.instances = self.instances.or_else(|| instances::prove(probes));
        self.coroutines = self.coroutines.or_else(|| coroutines::prove(probes, self.instances?));
        self.inner_classes = self.inner_classes.or_else(|| inner_classes::prove(probes));
        // It makes its own probes, so it goes by another proof to tell an engine that is unknown.
        self.connections =
            self.connections.or_else(|| self.instances.and_then(|_| connections::prove()));
        self.classes = self.classes.or_else(|| self.instances.and_then(|_| classes::prove()));
        self.setters = self.setters.or_else(|| self.instances.and_then(|_| setters::prove(probes)));
        self.variants = self.variants.or_else(|| self.instances.and_then(|_| variants::prove()));
        self.items = self.items.or_else(|| self.variants.and_then(|_| items::prove()));
    }

    fn failed(&self) -> Vec<&'static str> {
        let all = [
            ("instance ids", self.birth.is_some()),
            ("arrays", self.containers.is_some()),
            ("script variables", self.instances.is_some()),
            ("coroutines", self.coroutines.is_some()),
            ("inner classes", self.inner_classes.is_some()),
            ("connections", self.connections.is_some()),
        ];
        all.into_iter().filter(|(_, is_proved)| !is_proved).map(|(name, _)| name).collect()
    }
}
