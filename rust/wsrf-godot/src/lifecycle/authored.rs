//! What a state node and a policy say. Their classes hand it over in one piece, because gdext
//! locks the instance for each property that is read from one of them.

use super::settings::ActorOrigin;
use crate::capture::Selection;
use godot::prelude::*;
use std::sync::OnceLock;

#[derive(Default)]
pub struct Settings {
    pub regions: PackedStringArray,
    pub policy: Variant,
    pub priority: i64,
    pub origin: ActorOrigin,
    pub can_change_level: bool,
    pub selection: Selection,
}

pub struct Readers {
    pub state_node: fn(&Gd<Node>) -> Option<Settings>,
    /// Gives the triggers as they were written, beside the other choices.
    pub policy: fn(&Variant) -> Option<(PackedStringArray, wsrf_core::Policy)>,
}

static READERS: OnceLock<Readers> = OnceLock::new();

pub fn read_with(readers: Readers) {
    READERS.get_or_init(|| readers);
}

pub fn settings(state: &Gd<Node>) -> Settings {
    READERS.get().and_then(|readers| (readers.state_node)(state)).unwrap_or_default()
}

pub fn policy(resource: &Variant) -> Option<(PackedStringArray, wsrf_core::Policy)> {
    (READERS.get()?.policy)(resource)
}
