//! What a save has of the engine itself, which is in no actor.

mod held_input;
mod tree;

use super::entries::{structure, value_of};
use crate::actor::actions;
use crate::runtime::runtime;
use crate::world::World;
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::snapshot::Entry;

const TIME_SCALE: &str = "@time_scale";

pub struct Moment {
    time_scale: f64,
    input: held_input::HeldInput,
    tree: tree::TreeState,
}

pub(super) fn write(world: &World) -> Vec<Entry> {
    let (mut entries, time_scale) = (Vec::new(), Engine::singleton().get_time_scale());
    // A game that is saved while its time stands still has to run after the load.
    if time_scale != 1.0 && time_scale > 0.0 {
        entries.push(structure(".", TIME_SCALE, &time_scale.to_variant()));
    }
    entries.extend(held_input::write());
    entries.extend(tree::write(world));
    entries
}

/// `note` is that of the tree's root. It is `None` for a new game, and for a save of an older format.
pub(super) fn accept(note: Option<&[Entry]>) {
    runtime().save.moment.set(note.map(|note| {
        Moment {
            time_scale: value_of(note, TIME_SCALE)
                .and_then(|it| it.try_to().ok())
                .filter(|it: &f64| it.is_normal() && *it > 0.0)
                .unwrap_or(1.0),
            input: held_input::HeldInput::read(note),
            tree: tree::TreeState::read(note),
        }
    }));
}

/// Call when a load has ended, and its scene has entered.
pub fn resume() {
    let moment = runtime().save.moment.take();
    // A replayed function may read the tree's metadata, and may move the focus.
    if let Some(moment) = &moment {
        Engine::singleton().set_time_scale(moment.time_scale);
        moment.tree.resume_metadata();
    }
    actions::replay::run();
    if let Some(moment) = moment {
        moment.tree.resume_focus_and_pause();
        moment.input.release();
    }
}
