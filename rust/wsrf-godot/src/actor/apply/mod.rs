//! Brings one actor to a target state. Resets, stream-in and imports all do their work here.

pub mod added;
mod hidden_exit;
pub mod order;
mod owners;
pub mod prebuilt;
pub mod remove;
pub mod respawn;
pub mod senses;

use crate::engine::make_room;
use crate::engine::panics::Panic;
use crate::engine::tree_busy::check_idle;
use crate::engine::{self, Busy, Diagnostics};
use crate::world::{self, Place, StateOwner, View};
use godot::prelude::*;
use wsrf_core::{Key, Recreate, Target};

/// Why an actor cannot be put in its place.
pub enum Obstacle {
    Busy,
    /// The place is inside an actor that is destroyed or off the tree.
    Inside,
    Failed(Failure),
}

/// Why an actor has failed. Each message gives the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("its parent \"{0}\" was freed. Give that node a WsrfStateNode so that it respawns too")]
    ParentFreed(String),
    #[error("its parent has been moved inside it. Reset that node too, or move it out")]
    ParentInside,
    #[error(
        "its saved parent \"{0}\" does not exist. Spawn such actors under a node that their level always has"
    )]
    SavedParentMissing(String),
    #[error("it is the root of its container, which comes back only when that is loaded again")]
    ContainerRoot,
    #[error("its script freed it while it was being made")]
    FreedWhileBuilt,
    #[error(
        "game code freed or moved its nodes in the middle of a change. Use queue_free() in callbacks"
    )]
    TreeChanged,
    #[error(transparent)]
    Build(crate::build::BuildError),
    #[error(transparent)]
    Panic(Panic),
}

impl Obstacle {
    /// Only a failure is an error. An actor that cannot be placed for now is just skipped.
    pub fn report(self, diagnostics: &mut Diagnostics) {
        if let Self::Failed(failure) = self {
            diagnostics.error(failure.to_string());
        }
    }
}

impl From<Failure> for Obstacle {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Busy> for Obstacle {
    fn from(_: Busy) -> Self {
        Self::Busy
    }
}

/// The living node that `place` is under.
pub fn parent_of(place: &Place) -> Result<Gd<Node>, Obstacle> {
    world::with(|world| {
        // A level that is queued for deletion takes its actors along, which is no death.
        let is_queued_for_deletion = |parent: &Gd<Node>| {
            let ancestry = engine::Handle::of(parent).ancestry(None);
            ancestry
                .iter()
                .take_while(|(node, _)| world.containers.at(*node).is_none())
                .any(|it| it.1)
        };
        if let Some(parent) =
            place.parent.node(world).filter(|parent| !is_queued_for_deletion(parent))
        {
            return Ok(parent);
        }
        let outer = world.outer_of(place).and_then(|key| world.records.get(key));
        let is_gone = |nodes: Option<world::Nodes>| {
            nodes.is_none_or(|nodes| engine::is_dying(nodes.actor.id()))
        };
        Err(match outer {
            Some(outer) if is_gone(outer.nodes()) => Obstacle::Inside,
            _ => Failure::ParentFreed(place.parent.label().to_owned()).into(),
        })
    })
}

/// Where to respawn: where the target state has the actor, if that place is there, and else the
/// baseline's place.
pub fn place_to_respawn(key: Key, target: Target) -> Option<Place> {
    let (own, home) = world::data(key, |data| {
        let home = data.home().or(data.place_of_home_copy());
        (data.state(target).and_then(|state| state.place.clone()), home.cloned())
    })?;
    let own = own.or_else(|| crate::save::unread_place(key, target, home.as_ref()?));
    let waiting_place = |own: &Place| {
        world::with(|world| {
            let record = world.records.get(key)?;
            let is_abroad =
                home.as_ref().is_some_and(|it| it.parent.container != Some(record.container()));
            (is_abroad || record.home_container().is_some()).then_some(())?;
            let parent = world::Anchor::of(world, &engine::node(world.root_of(key)?)?);
            Some(Place { parent, owner: None, ..own.clone() })
        })
    };
    // What is to carry it may itself be outside the level until it has had its turn.
    let is_in_level = |parent: Gd<Node>| {
        let root = world::with(|world| world.root_of(key));
        engine::ancestry(&parent).any(|above| Some(above.instance_id()) == root)
    };
    // The baseline's place of one that has changed level is not in this one.
    own.and_then(|own| {
        if parent_of(&own).is_ok_and(is_in_level) { Some(own) } else { waiting_place(&own) }
    })
    .or(home)
}

/// Play may have taken an inner actor out and put the outer one into it. The outer one's turn comes
/// first, so the inner one waits beside it for its own.
fn move_out_waiting_parent(node: &Gd<Node>, parent: &Gd<Node>) -> Result<(), Busy> {
    let Some(outside) = node.get_parent().filter(|_| node.is_ancestor_of(parent)) else {
        return Ok(());
    };
    let is_due_elsewhere = |inner: &Gd<Node>| {
        let key = world::with(|world| world.key_of(inner.instance_id()));
        let key = key.filter(|&key| world::is(key, |it| it.needs_state()));
        let parent = inner.get_parent().map(|it| it.instance_id());
        let has_to_move = |it: View| it.place().map(|it| it.parent.id()) != parent;
        // Its save has not been read yet if the parent that it names had to be made first.
        key.is_some_and(|key| {
            world::is(key, |it| it.data.is_saved_elsewhere())
                || world::view(key, Target::Stored).is_some_and(has_to_move)
        })
    };
    let Some(inner) = engine::ancestry(parent).take_while(|it| it != node).find(is_due_elsewhere)
    else {
        return Ok(());
    };
    inner.get_parent().iter().chain([&outside]).try_for_each(check_idle)?;
    engine::move_under(&outside, &inner, None)
}

/// Gives a living actor its parent, name and owner. Returns whether it had lost its parent or owner.
pub fn put_back(view: &View, parent_now: Option<InstanceId>) -> Result<bool, Obstacle> {
    let (Some(place), actor) =
        (view.place().filter(|_| parent_now.is_some() || !view.is_detached()), view.nodes.actor)
    else {
        return Ok(false);
    };
    let stays = parent_now == Some(place.parent.id());
    let has_owner = actor.owner() == place.owner.as_ref().map(|owner| owner.id());
    let Some(mut node) =
        (!stays || !has_owner || !actor.is_named(&place.name)).then(|| actor.node()).flatten()
    else {
        return Ok(false);
    };
    let name = engine::own_name(&place.name);
    let parent = match parent_of(place) {
        // It is about to be taken out of the tree, and may have outlived its level that way.
        Err(_) if view.is_detached() => return Ok(false),
        parent => parent?,
    };
    let moves = parent_now != Some(parent.instance_id());
    if moves {
        if !node.is_inside_tree() && view.is_being_freed() && !engine::tree_busy::is_safe_moment() {
            return Err(Obstacle::Busy);
        }
        move_out_waiting_parent(&node, &parent)?;
        if !node.is_instance_valid() || !parent.is_instance_valid() {
            return Ok(false);
        }
        if parent == node || node.is_ancestor_of(&parent) {
            return Err(Failure::ParentInside.into());
        }
        node.get_parent().iter().chain([&parent]).try_for_each(check_idle)?;
        if let Some(name) = name {
            _ = make_room(&parent, name);
        }
        engine::move_under(&parent, &node, name)?;
    }
    if node.is_instance_valid() {
        if let Some(name) = name.filter(|name| !actor.is_named(name)) {
            if let Some(parent) = node.get_parent() {
                _ = make_room(&parent, name);
            }
            rename(&node, name);
        }
        let owner = place.owner.as_ref().and_then(|owner| world::with(|world| owner.node(world)));
        if node.is_instance_valid()
            && owner.as_ref().is_none_or(|owner| owner.is_ancestor_of(&node))
        {
            node.set_owner(owner.as_ref());
            let state =
                view.nodes.state.node().filter(|_| view.first.state_owner == StateOwner::Outer);
            if let Some(mut state) = state.filter(|state| state.get_owner().is_none()) {
                state.set_owner(owner.as_ref());
            }
        }
    }
    Ok(moves || !has_owner)
}

/// Does nothing while a sibling has the name.
pub fn rename(node: &Gd<Node>, name: &StringName) {
    let is_free = |parent: Gd<Node>| parent.get_node_or_null(&NodePath::from(name)).is_none();
    if node.is_instance_valid() && node.get_parent().is_some_and(is_free) {
        node.clone().set_name(name);
    }
}

/// Whether a reset would swap the living actor for a new one. Runs game code.
pub fn is_recreated(view: &View, recreate: Recreate, with_custom: bool) -> bool {
    let (baseline, actor) = (&view.first.baseline, view.nodes.actor);
    let is_displaced = || {
        let is_renamed =
            |name: &StringName| !actor.is_named(name) && engine::own_name(name).is_some();
        let parent = actor.parent_status().and_then(|parent_status| parent_status.parent);
        view.place()
            .is_some_and(|place| parent != Some(place.parent.id()) || is_renamed(&place.name))
    };
    view.with_delta(|target| match recreate {
        Recreate::Never => false,
        Recreate::IfIncomplete => baseline.is_incomplete(target),
        Recreate::IfChanged => {
            baseline.is_incomplete(target)
                || is_displaced()
                || baseline.differs(target, with_custom)
                || added::differs(view, with_custom)
        }
    })
}
