//! What a state node and a policy say. Their classes hand it over in one piece, because gdext
//! locks the instance for each property that is read from one of them.

use super::settings::ActorOrigin;
use crate::api::{WsrfResetPolicy, WsrfStateNode};
use crate::state::capture::Selection;
use godot::prelude::*;

#[derive(Default)]
pub struct Settings {
    pub regions: PackedStringArray,
    pub policy: Variant,
    pub priority: i64,
    pub is_implicit: bool,
    pub origin: ActorOrigin,
    pub selection: Selection,
}

pub fn settings(state: &Gd<Node>) -> Settings {
    WsrfStateNode::settings(state).unwrap_or_default()
}

/// Gives the triggers as they were written, beside the other choices.
pub fn policy(resource: &Variant) -> Option<(PackedStringArray, wsrf_core::Policy)> {
    WsrfResetPolicy::read(resource)
}
