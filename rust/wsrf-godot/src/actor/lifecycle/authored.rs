//! What a state node and a policy say. Their classes hand it over in one piece, because gdext
//! locks the instance for each property that is read from one of them.

use super::settings::ActorOrigin;
use super::state_nodes::{self, Role};
use crate::api::{WsrfResetPolicy, WsrfStateNode};
use crate::engine::Handle;
use crate::state::capture::Selection;
use godot::prelude::*;

#[derive(Default)]
pub struct Settings {
    pub regions: PackedStringArray,
    pub policy: Variant,
    pub priority: i64,
    pub is_implicit: bool,
    pub origin: ActorOrigin,
}

pub fn settings(state: &Gd<Node>) -> Settings {
    let facts = state_nodes::facts(state.instance_id_unchecked());
    let own = facts.has_settings.then(|| WsrfStateNode::settings(state)).flatten();
    Settings { is_implicit: facts.role == Role::Implicit, ..own.unwrap_or_default() }
}

pub fn selection(state: Handle) -> Selection {
    let facts = state_nodes::facts(state.id());
    let own = facts.has_selection.then(|| WsrfStateNode::selection(&state.node()?)).flatten();
    Selection { is_implicit: facts.role == Role::Implicit, ..own.unwrap_or_default() }
}

/// Gives the triggers as they were written, beside the other choices.
pub fn policy(resource: &Variant) -> Option<(PackedStringArray, wsrf_core::Policy)> {
    (!resource.is_nil()).then(|| WsrfResetPolicy::read(resource))?
}
