//! Keeps the scripts of a dead actor from running as its level returns.
//!
//! Its nodes still enter, so that the level's own code finds them. Each gets a script that extends
//! its own and does nothing as it enters, gets ready or leaves.

use godot::classes::{GDScript, Script};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::{ContainerId, Record, Return, StableId};

use crate::actor::lifecycle::containers;
use crate::engine::IsA;
use crate::engine::marker_index::{ACTORS, LEVELS};
use crate::engine::{self, name, reflect, variables};
use crate::runtime::runtime;
use crate::world::{self, World};

const EMPTY_METHODS: &str = "
func _init() -> void: pass
func _enter_tree() -> void: pass
func _ready() -> void: pass
func _exit_tree() -> void: pass
";

#[derive(Default)]
pub struct Dead {
    /// The silent subclass of each script, if it can have one.
    subclasses: FxHashMap<InstanceId, Option<Gd<Script>>>,
    /// The actors of a level with dead ones that have yet to enter, by their parents.
    coming: FxHashMap<InstanceId, Vec<InstanceId>>,
    muted: FxHashSet<InstanceId>,
    /// The dead among those, and the actors that go with them.
    going: FxHashSet<InstanceId>,
}

fn with<T>(work: impl FnOnce(&mut Dead) -> T) -> T {
    runtime().set_up.dead.with(work)
}

pub fn is_muted(actor: InstanceId) -> bool {
    with(|dead| dead.muted.contains(&actor))
}

/// Call once the frame's actors have been accepted.
pub fn end_all() {
    with(|dead| (dead.coming, dead.muted, dead.going) = Default::default());
}

/// Whether a node for this record would be taken out again. The owner of a living first wave has to
/// run, since nothing else can make that.
fn is_dead(world: &World, id: StableId) -> bool {
    world.records.find(id).is_some_and(|key| {
        let is_due = |it: &Record<_, _>| it.due() == Return::TakeOut;
        let wave = world.records.tied_to(key).filter_map(|it| world.records.get(it));
        world.records.get(key).is_some_and(is_due) && wave.filter(|it| it.is_placed()).all(is_due)
    })
}

/// Whether nothing of an actor inside a dead one outlives that.
fn goes_with_outer(world: &World, id: StableId) -> bool {
    world.records.find(id).is_none_or(|key| {
        let is_inside = |it: &world::Record| {
            let has_moved = it
                .data
                .stored_state
                .as_ref()
                .is_some_and(|it| it.place.is_some() || it.is_detached);
            !has_moved
                && !it.has_node()
                && !it.data.is_saved_elsewhere()
                && it.home_container().is_none()
        };
        world.records.get(key).is_some_and(is_inside) && world.records.tied_to(key).next().is_none()
    })
}

fn is_in_dead(actor: &Gd<Node>) -> bool {
    let outer = || engine::ancestry(actor).skip(1).find(|it| ACTORS.has(it));
    with(|dead| !dead.going.is_empty())
        && outer().is_some_and(|it| with(|dead| dead.going.contains(&it.instance_id())))
}

fn has_dead(level: ContainerId) -> bool {
    world::with(|world| {
        world
            .records
            .members(level)
            .into_iter()
            .filter_map(|it| world.records.get(it))
            .any(Record::is_destroyed)
    })
}

/// Call for each node with children that enters the tree. Those have not entered yet.
pub(super) fn note_added(node: &Gd<Node>) {
    let may_be_root = || {
        let is_on_top = || node.get_parent().is_some_and(|it| it.get_parent().is_none());
        let is_loaded_by_code =
            || engine::Handle::of(node).owner().is_none() && !node.get_scene_file_path().is_empty();
        LEVELS.has(node) || (is_loaded_by_code() && (!ACTORS.has(node) || is_on_top()))
    };
    if world::with(|world| world.records.has_any_died()) && may_be_root() && !node.is_node_ready() {
        list_actors(node);
    }
    for actor in
        with(|dead| dead.coming.remove(&node.instance_id_unchecked())).into_iter().flatten()
    {
        // Any other actor is made again from what its nodes are as they enter.
        let is_described = |it: &Gd<Node>| {
            let is_in_scene = ACTORS.of(actor).is_some_and(|it| it.from_scene)
                || !it.get_scene_file_path().is_empty();
            is_in_scene
                && it.get_owner().is_some_and(|owner| !owner.get_scene_file_path().is_empty())
        };
        if let Some(actor) = engine::node(actor).filter(is_described).filter(|it| !LEVELS.has(it))
            && let Some(id) = containers::id_to_come(&actor)
            && (world::with(|world| is_dead(world, id))
                || is_in_dead(&actor) && world::with(|world| goes_with_outer(world, id)))
        {
            with(|dead| dead.going.insert(actor.instance_id()));
            mute(&actor);
        }
    }
}

fn list_actors(root: &Gd<Node>) {
    let mut actors = Vec::new();
    engine::walk(root, |node| {
        if engine::raw::child_count(node) == 0 && !crate::actor::implicit::is_on() {
            return false;
        }
        actors.extend(
            node.get_parent()
                .filter(|_| ACTORS.has(node))
                .map(|it| (it.instance_id(), node.instance_id())),
        );
        node == root || !LEVELS.has(node)
    });
    if !actors.is_empty() && containers::locate(root).is_some_and(|(level, _)| has_dead(level)) {
        with(|dead| {
            actors
                .into_iter()
                .for_each(|(parent, actor)| dead.coming.entry(parent).or_default().push(actor))
        });
    }
}

/// For an actor that code has spawned, and whose own node has entered already. If that has run any
/// code, the rest must run too, since it may undo that.
pub fn mute_spawn(actor: &Gd<Node>, id: StableId) {
    let has_run = |node: &Gd<Node>| node.is_inside_tree() && node.has_method(name!("_enter_tree"));
    if world::with(|world| is_dead(world, id))
        && !actor.is_node_ready()
        && !engine::holds(actor, has_run)
    {
        mute(actor);
    }
}

fn mute(actor: &Gd<Node>) {
    let hooks = [name!("_enter_tree"), name!("_ready"), name!("_exit_tree")];
    let mut scripted = Vec::new();
    engine::walk(actor, |node| {
        let is_own = node == actor || !ACTORS.has(node);
        let script = reflect::script_of(node)
            .filter(|it| is_own && it.is_a("GDScript") && reflect::can_attach(it));
        scripted.extend(
            script
                .filter(|_| hooks.iter().any(|it| node.has_method(*it)))
                .map(|it| (node.clone(), it)),
        );
        is_own
    });
    if !scripted.is_empty() {
        with(|dead| dead.muted.insert(actor.instance_id()));
    }
    for (node, script) in scripted {
        let all = reflect::variables(&script);
        let values: Vec<_> =
            all.iter().map(|it| (it.name.clone(), variables::read(&node, &it.name))).collect();
        match subclass(&script) {
            Some(silent) => swap(&node, &silent, &values),
            // A script that is built into a scene cannot be extended, so the node does without it.
            None => {
                engine::set(&node, name!("script"), &Variant::nil());
                let own = node.clone();
                engine::once(&node, name!("ready"), move || swap(&own, &script, &values));
            }
        }
    }
}

fn swap(node: &Gd<Node>, script: &Gd<Script>, values: &[(StringName, Variant)]) {
    engine::set(node, name!("script"), &script.to_variant());
    for (name, value) in values {
        if !crate::state::value::identical(value, &variables::read(node, name)) {
            engine::set(node, name, value);
        }
    }
}

fn subclass(script: &Gd<Script>) -> Option<Gd<Script>> {
    let compile = || {
        let path =
            Some(script.get_path()).filter(|path| !path.is_empty() && !path.contains("::"))?;
        let mut silent = GDScript::new_gd();
        silent.set_source_code(&format!("extends \"{}\"{EMPTY_METHODS}", path.c_escape()));
        (silent.reload() == godot::global::Error::OK).then(|| silent.upcast())
    };
    with(|dead| dead.subclasses.get(&script.instance_id()).cloned()).unwrap_or_else(|| {
        let silent = compile();
        with(|dead| dead.subclasses.insert(script.instance_id(), silent.clone()));
        silent
    })
}
