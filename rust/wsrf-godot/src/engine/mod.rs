//! The engine, made safe to use around game code, which may free any object at any call.

pub mod deferred;
pub mod diagnostics;
mod discard;
pub mod input;
pub mod internals;
pub mod marker_index;
pub mod navigation;
mod once;
pub mod panics;
pub mod raw;
pub mod reflect;
pub mod refused_nodes;
pub mod signals;
pub mod spawners;
pub mod tree_busy;
pub mod variables;

pub use diagnostics::Diagnostics;
pub use discard::{discard, discard_unheard, free_discarded, free_if_discarded, is_discarded};
pub use internals::Birth;
pub use internals::IdMap;
pub use once::once;
pub use raw::{Handle, IsA, child_nodes as children, get, without_errors};

use crate::runtime::runtime;
use godot::classes::GDScript;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;
use std::sync::LazyLock;

crate::runtime::part! {
    /// What is known of the engine's classes and scripts, and of its tree.
    pub struct Memory {
        /// It is needed for every actor, and a cast is slow.
        tree: Option<Gd<SceneTree>>,
        classes: raw::Known, spots: raw::Spots,
        /// Holds each script, so that a level that is loaded again finds the same one.
        variables: FxHashMap<InstanceId, reflect::Variables>,
        /// The last frame in which a script may have been reloaded.
        reload_frame: u64,
        /// How many [`deferred::Mark`]s there have been.
        marks: i64,
        stored: FxHashMap<StringName, Rc<[reflect::Property]>>,
        usual: FxHashMap<(raw::Class, Option<InstanceId>), Rc<[reflect::Property]>>,
        ancestries: FxHashMap<StringName, Rc<[String]>>,
        signals: FxHashMap<(raw::Class, Option<InstanceId>), Rc<[StringName]>>,
        script_signals: FxHashMap<InstanceId, Rc<[StringName]>>, busy_checks: tree_busy::Checks,
        muted: signals::Muted,
        once: once::Connections,
        callable_kinds: Option<signals::Kinds>,
        busy_work: Option<Box<dyn FnOnce()>>,
        discarded: discard::Discarded,
        object_maker: Option<Gd<GDScript>>,
        refusal_logger: Option<Gd<GDScript>>,
        access: FxHashMap<InstanceId, Rc<variables::Variables>>,
    }
}

/// A `&'static StringName`, made once: making one costs more than most engine calls.
macro_rules! name {
    ($text:literal) => {{
        static NAME: std::sync::LazyLock<godot::builtin::StringName> =
            std::sync::LazyLock::new(|| $text.into());
        &*NAME
    }};
}
pub(crate) use name;

pub fn node(id: InstanceId) -> Option<Gd<Node>> {
    raw::find(id)
}

/// `None` if `node` is freed, or of another class.
pub fn cast<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    raw::find(node.instance_id_unchecked())
}

/// False in the editor, where scenes enter a tree too.
pub fn is_game() -> bool {
    static IS_GAME: LazyLock<bool> = LazyLock::new(|| !Engine::singleton().is_editor_hint());
    *IS_GAME
}

pub fn current_scene() -> Option<Gd<Node>> {
    tree()?.get_current_scene()
}

pub fn tree() -> Option<Gd<SceneTree>> {
    runtime().engine.tree.with(|known| {
        if known.is_none() {
            *known = Engine::singleton().get_main_loop()?.try_cast().ok();
        }
        known.as_ref().filter(|tree| tree.is_instance_valid()).cloned()
    })
}

/// Fails if the method does not take these arguments. Nil if the object has been freed.
pub fn try_call<T: Inherits<Object>>(
    object: &Gd<T>,
    method: &StringName,
    arguments: &[Variant],
) -> Result<Variant, String> {
    if !object.is_instance_valid() {
        return Ok(Variant::nil());
    }
    let mut object = object.clone().upcast::<Object>();
    runtime().run_game_code(|| object.try_call(method, arguments)).map_err(|_| {
        format!("{method}() could not be called. Declare it with {} argument(s)", arguments.len())
    })
}

/// For native methods, above all those that 2D and 3D classes share by name only.
pub fn call<T: Inherits<Object>>(
    object: &Gd<T>,
    method: &StringName,
    arguments: &[Variant],
) -> Variant {
    try_call(object, method, arguments).unwrap_or_default()
}

/// Does nothing if the object has been freed.
#[inline]
pub fn set<T: Inherits<Object>>(object: &Gd<T>, property: &StringName, value: &Variant) {
    runtime().run_game_code(|| raw::set(object, property, value));
}

/// Does nothing if the node has been freed, or nothing listens.
pub fn emit(node: Handle, signal: &StringName, arguments: &[Variant]) {
    if let Some(mut node) = node.has_listeners(signal).then(|| node.node()).flatten() {
        runtime().run_game_code(|| node.emit_signal(signal, arguments));
    }
}

/// Has `work` run after the calls that have been deferred so far.
pub fn defer(mut work: impl FnMut() + 'static) {
    Callable::from_fn("WSRF", move |_| work()).call_deferred(&[]);
}

/// Runs `work` while `object` emits no signals.
pub fn without_signals<T: Inherits<Object>, R>(object: &Gd<T>, work: impl FnOnce() -> R) -> R {
    let was_blocking = call(object, name!("is_blocking_signals"), &[]);
    call(object, name!("set_block_signals"), &[true.to_variant()]);
    let result = work();
    call(object, name!("set_block_signals"), &[was_blocking]);
    result
}

pub fn in_tree(node: &Gd<Node>) -> bool {
    raw::look(node, |it| it.is_inside_tree()) == Some(true)
}

/// A parent was setting up or removing children, and refused a change.
#[derive(Clone, Copy, Debug)]
pub struct Busy;

/// Takes `node` from its parent, if it has one.
pub fn detach(node: &Gd<Node>) -> Result<(), Busy> {
    let Some(mut parent) = node.is_instance_valid().then(|| node.get_parent()).flatten() else {
        return Ok(());
    };
    tree_busy::check_movable(node)?;
    let before = parent.instance_id();
    runtime().run_game_code(|| parent.remove_child(node));
    let stayed = node.is_instance_valid()
        && node.get_parent().is_some_and(|parent| parent.instance_id() == before);
    if stayed { Err(Busy) } else { Ok(()) }
}

/// Makes `node` a child of `parent`. Game code that runs on the way may free either.
pub fn move_under(
    parent: &Gd<Node>,
    node: &Gd<Node>,
    name: Option<&StringName>,
) -> Result<(), Busy> {
    detach(node)?;
    if !node.is_instance_valid() || !parent.is_instance_valid() || node.get_parent().is_some() {
        return Ok(());
    }
    if let Some(name) = name {
        node.clone().set_name(name);
    }
    let was_ready = node.is_node_ready();
    runtime().run_game_code(|| parent.clone().add_child(node));
    // A node that got ready has entered, even if it has taken itself out again.
    let refused = node.is_instance_valid()
        && node.get_parent().is_none()
        && node.is_node_ready() == was_ready;
    if refused { Err(Busy) } else { Ok(()) }
}

/// `node` and its ancestors.
pub fn ancestry(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(raw::look(node, |it| it.node()), raw::parent)
}

/// Visits `node` and its descendants in tree order, except those below a node that `enter` refuses.
pub fn walk(node: &Gd<Node>, mut enter: impl FnMut(&Gd<Node>) -> bool) {
    let mut waiting: SmallVec<[_; 16]> = smallvec::smallvec![node.clone()];
    while let Some(node) = waiting.pop() {
        if enter(&node) {
            raw::look(&node, |it| {
                waiting.extend(it.children().into_iter().rev().map(raw::Living::node))
            });
        }
    }
}

/// Whether `node` or any node below it passes `test`.
pub fn holds(node: &Gd<Node>, test: impl Fn(&Gd<Node>) -> bool) -> bool {
    let mut is_found = false;
    walk(node, |below| {
        is_found = is_found || test(below);
        !is_found
    });
    is_found
}

/// Tells the servers now where `top` and the nodes below it are. Godot does that only at fixed
/// points of a frame, and the deferred calls that follow a change of scene come after the last.
pub fn flush_transforms(top: &Gd<Node>) {
    // A script may hear of its new transform, and change the tree.
    walk(top, |node| raw::look(node, |it| it.handle()).map(Handle::flush_transform).is_some());
}

/// Takes out a dying node that has this name, since the engine would make up another name beside it.
/// Returns whether there was one, in which case game code may have run.
pub fn make_room(parent: &Gd<Node>, name: &StringName) -> bool {
    let namesake = (!name.is_empty()).then(|| parent.get_node_or_null(&NodePath::from(name)));
    let Some(namesake) = namesake.flatten().filter(|node| node.is_queued_for_deletion()) else {
        return false;
    };
    // A parent that refuses this refuses the new node too, and that is handled.
    _ = discard(namesake.instance_id());
    true
}

/// The nearest of `node` and its ancestors that is queued for deletion.
pub fn queued_above(node: &Gd<Node>) -> Option<InstanceId> {
    Handle::of(node).ancestry(None).iter().find(|(_, is_queued)| *is_queued).map(|(it, _)| *it)
}

/// Whether the object is freed, or queued for deletion with or without an ancestor.
pub fn is_dying(id: InstanceId) -> bool {
    match node(id) {
        Some(node) => {
            raw::look(&node, |it| it.ancestry().any(raw::Living::is_queued)) != Some(false)
        }
        None => !raw::is_alive(id),
    }
}

/// `name`, unless the engine made it up.
pub fn own_name(name: &StringName) -> Option<&StringName> {
    (!wsrf_core::address::is_made_up(&String::from(name))).then_some(name)
}

pub fn is_autoload(node: &Gd<Node>) -> bool {
    node.get_parent().is_some_and(|parent| parent.get_parent().is_none())
        && ProjectSettings::singleton().has_setting(&format!("autoload/{}", node.get_name()))
}

pub fn setting(name: &str) -> Variant {
    let settings = ProjectSettings::singleton();
    if settings.has_setting(name) {
        settings.get_setting_with_override(name)
    } else {
        Variant::nil()
    }
}

/// A string, or each entry of an array of any kind, as text.
pub fn strings(value: &Variant) -> Vec<GString> {
    match value.get_type() {
        VariantType::NIL => Vec::new(),
        VariantType::PACKED_STRING_ARRAY => value.to::<PackedStringArray>().to_vec(),
        VariantType::ARRAY => {
            let entries = value.to::<AnyArray>();
            entries
                .iter_shared()
                .filter(|entry| !entry.is_nil())
                .map(|entry| entry.stringify())
                .collect()
        }
        _ => vec![value.stringify()],
    }
}

pub fn texts(value: &Variant) -> Vec<String> {
    strings(value).iter().map(String::from).collect()
}

/// As `get_path_to`, for `top` or a descendant of it, at a fraction of the cost.
pub fn path_from(top: &Gd<Node>, node: &Gd<Node>) -> String {
    let top = top.instance_id_unchecked();
    let names = |node: raw::Living| {
        node.ancestry().take_while(|it| it.id() != top).map(raw::Living::name).collect()
    };
    let names: SmallVec<[_; 8]> = raw::look(node, names).unwrap_or_default();
    let mut path = String::with_capacity(32);
    for name in names.iter().rev() {
        path.extend((!path.is_empty()).then_some('/'));
        path.extend(GString::from(name).chars());
    }
    if path.is_empty() { ".".into() } else { path }
}

pub fn packed<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> PackedStringArray {
    texts.into_iter().map(|text| GString::from(text.as_ref())).collect()
}
