//! Checks what scripts pass in. A refusal is the cause, then the fix.

use crate::engine::diagnostics;
use crate::{actor::lifecycle, world};
use godot::prelude::*;
use wsrf_core::Key;

pub type Checked<T> = Result<T, String>;

pub const OTHER_THREAD: &str =
    "it was called from another thread. Call it on the main thread, as with call_deferred()";

/// Call before anything else. It brings the records up to date.
pub fn enter() -> Checked<()> {
    if !godot::init::is_main_thread() {
        return Err(OTHER_THREAD.into());
    }
    if !lifecycle::start() {
        return Err("the game is shutting down".into());
    }
    lifecycle::update_records();
    Ok(())
}

/// Runs a method that has no report. A refusal goes to the log, and gives an empty answer.
pub fn answer<T: Default>(method: &str, work: impl FnOnce() -> Checked<T>) -> T {
    enter().and_then(|()| work()).unwrap_or_else(|cause| {
        refuse(method, &cause);
        T::default()
    })
}

pub fn refuse(method: &str, cause: &str) {
    diagnostics::error(format!("{method}() is refused: {cause}"));
}

/// Logs why a method did not change a save file, and returns the number that scripts get for that.
pub fn refuse_save(method: &str, error: &crate::ops::slots::SaveError) -> godot::global::Error {
    refuse(method, &error.to_string());
    error.code()
}

pub fn key_of(stable_id: &str) -> Option<Key> {
    let id = stable_id.parse().ok()?;
    world::with(|world| world.records.find(id))
}

pub fn known_key(stable_id: &str) -> Checked<Key> {
    key_of(stable_id).ok_or_else(|| {
        format!("no record has the Stable ID \"{stable_id}\". Take one from get_stable_id()")
    })
}

/// Checks what was passed for an [`Expected`](super::expected::Expected) node.
pub fn node(argument: &Variant) -> Checked<Option<Gd<Node>>> {
    match argument.object_id_unchecked() {
        Some(id) if !id.lookup_validity() => {
            Err("its node has been freed. Check is_instance_valid() first".into())
        }
        _ => argument.try_to().map_err(|_| format!("{argument} is no Node. Pass one")),
    }
}

/// The record of an actor that is given by its node, its state node or its Stable ID.
pub fn actor(argument: &Variant) -> Checked<Key> {
    if [VariantType::STRING, VariantType::STRING_NAME].contains(&argument.get_type()) {
        return known_key(&argument.to_string());
    }
    let node = node(argument)?.ok_or("its actor is null. Pass its node or its Stable ID")?;
    let id = node.instance_id();
    let known = world::with(|world| world.registration(id).or(world.registry.get(id)));
    known
        .map(|it| it.key)
        .ok_or_else(|| format!("\"{}\" is no actor. Give it a WsrfStateNode", node.get_name()))
}

pub fn in_tree(argument: &Variant) -> Checked<Gd<Node>> {
    match node(argument)? {
        Some(node) if node.is_inside_tree() => Ok(node),
        Some(node) => Err(format!("\"{}\" is not in the tree. Add it first", node.get_name())),
        None => Err("its node is null. Pass a node that is in the tree".into()),
    }
}

/// For a setter, whose object is borrowed. The old value goes with the deferred calls, since a
/// script's destructor may use that object.
pub fn replace<T: ToGodot>(field: &mut T, value: T) {
    let old = std::mem::replace(field, value).to_variant();
    if old.booleanize() && godot::init::is_main_thread() {
        crate::engine::defer(move || _ = &old);
    }
}
