//! The running game's side of the debugging tools.

use godot::prelude::*;

pub fn attach(_subsystem: Gd<Node>) {}

pub fn detach() {}
