//! What a running game shows of its records: to the editor's debugger, and on its own screen.

mod changes;
mod debugger_messages;
mod ghost;
mod history;
mod levels;
mod markers;
mod monitors;
mod overlay;
mod page;
mod value_text;

use godot::classes::{Engine, Os};
use godot::prelude::*;

crate::runtime::part! {
    /// What the debugger is shown.
    pub struct Memory {
        history: history::History,
        names_of_files: levels::Names,
        names_last_shown: levels::Names,
    }
}

/// Called as the subsystem enters the tree. A release export gets none of this.
pub fn attach(subsystem: Gd<Node>) {
    if Os::singleton().is_debug_build() && !Engine::singleton().is_editor_hint() {
        history::follow(&subsystem);
        monitors::add();
        debugger_messages::open(subsystem.instance_id());
    }
}

/// The engine's singletons outlive the library, so they must not keep its callables.
pub fn detach() {
    debugger_messages::close();
    monitors::remove();
}
