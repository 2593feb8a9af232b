//! Frees the nodes that a busy parent refuses while an action is finished. The game takes them for
//! added and forgets them, so they would leak.
//!
//! Only the engine's error tells of a refusal, and it does not say of which node. But that has just
//! been made, and an instance id is no more than a slot and a count of the objects made so far.

use super::internals::{self, Birth};
use super::{call, discard, name};
use godot::classes::{GDScript, Os};
use godot::prelude::*;

/// A script, since an error on any thread calls a logger, and gdext's classes belong to one.
const LOGGER: &str = "extends Logger
var on_refusal: Callable
func _log_error(function: String, _file: String, _line: int, _code: String, rationale: String, _notify: bool, _type: int, _traces: Array[ScriptBacktrace]) -> void:
	if function.begins_with(\"add_\") and \"busy\" in rationale and Thread.is_main_thread():
		on_refusal.call()
";

/// Runs `work`. What is refused in it, and still has no parent after the deferred calls, is freed.
pub fn freeing_them(work: impl FnOnce()) {
    let compile = || {
        let mut script = GDScript::new_gd();
        script.set_source_code(LOGGER);
        script.reload();
        script
    };
    let script = crate::runtime::runtime()
        .engine
        .refusal_logger
        .with(|it| it.get_or_insert_with(compile).clone());
    let (logger, since) = (call(&script, name!("new"), &[]), Birth::now());
    if let Ok(object) = logger.try_to::<Gd<Object>>() {
        super::set(
            &object,
            name!("on_refusal"),
            &Callable::from_fn("WSRF", move |_| note_refusal(since)).to_variant(),
        );
    }
    let os = Os::singleton();
    call(&os, name!("add_logger"), std::slice::from_ref(&logger));
    work();
    call(&os, name!("remove_logger"), &[logger]);
}

fn note_refusal(since: Birth) {
    let loose_root = |id| {
        let root = super::ancestry(&super::node(id)?).last()?;
        (!root.is_inside_tree() && Birth::of(root.instance_id()) > since)
            .then(|| root.instance_id())
    };
    if let Some(root) = internals::newest_ids(since).find_map(loose_root) {
        super::defer(move || {
            if super::node(root).is_some_and(|node| node.get_parent().is_none()) {
                _ = discard(root);
            }
        });
    }
}
