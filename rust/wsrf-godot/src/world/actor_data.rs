//! The engine's side of a record: the actor's states, and how to build it again.

use super::{Held, Place};
use crate::actor::added::{AddedNode, OwnNodes};
use crate::actor::{actions::Late, set_up::dice::Rolls};
use crate::build::Blueprint;
use crate::engine::Handle;
use crate::engine::raw::prefetch_value;
use crate::refs::connection::Connection;
use crate::state::capture::Writes;
use crate::state::capture::{Baseline, Delta};
use crate::state::value::NodeRef;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::snapshot::{Content, Entry};
use wsrf_core::{Key, LocalId, Mode, Policy, StableId, Target};

#[derive(Default)]
pub struct ActorData {
    pub first: Held<Option<Rc<FirstBaseline>>>,
    /// The baseline, if `capture_baseline()` has replaced the first one.
    pub replaced_baseline: Held<Option<Rc<State>>>,
    /// The state that the actor left with, or that an import brought.
    pub stored_state: Held<Option<Rc<State>>>,
    pub blueprint: Held<Blueprint>,
    /// The root that its container had when its node entered. It is `None` until a node has.
    pub root: Option<InstanceId>,
    /// Its index among its siblings when they were last in order.
    pub index: i32,
    /// What its own `_ready`s wrote to the nodes that the first baseline was taken of.
    pub own_writes: Option<Rc<Writes>>,
    /// Its present node, from when that enters until the calls that its `_ready`s defer have run.
    pub setting_up: Option<InstanceId>,
    extra: Option<Box<Extra>>,
}

#[derive(Clone, Copy)]
pub struct Nodes {
    pub actor: Handle,
    pub state: Handle,
}

/// The actor as it was first captured. Every other state is told as what differs from this.
#[derive(Clone)]
pub struct FirstBaseline {
    pub baseline: Baseline,
    /// `None` for a container's root, whose place is not its own to keep.
    pub home: Option<Place>,
    pub state_owner: StateOwner,
    pub own_nodes: OwnNodes,
    /// It was taken of a dead actor whose scripts did not run, or of one that has rolled otherwise than
    /// a save has it, so a respawn takes another. Then
    /// [`ActorData::own_writes`] is what others wrote.
    pub is_stand_in: bool,
}

/// The `owner` of the actor's state node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateOwner {
    Nobody,
    /// The actor, which is the root of a scene.
    Actor,
    /// The scene around the actor.
    Outer,
}

/// An actor's state, as what differs from its first baseline.
#[derive(Clone, Default)]
pub struct State {
    pub delta: Delta,
    pub place: Option<Place>,
    /// The nodes that play has added inside it, in tree order.
    pub added: Vec<Rc<AddedNode>>,
    pub tweens: Vec<crate::actor::actions::remains::RecordedTween>,
    pub late: Option<Rc<Late>>,
    /// The game has taken it out of the tree.
    pub is_detached: bool,
    /// Why one of its values could not be captured, if that was too large.
    pub excess: Option<Box<str>>,
}

/// What few records need. It is allocated apart, so that the others do not pay for it.
#[derive(Default)]
pub struct Extra {
    /// The baseline with what the set-up of the present nodes has written since.
    pub joined_baseline: Held<Option<Rc<State>>>,
    pub imported: Imported,
    pub respawn: RespawnData,
    pub nesting: Nesting,
    pub overrides: Held<Overrides>,
    pub listing: Listing,
    /// The request of the reset that selected the actor while it was away.
    pub pending_request: Held<Option<Variant>>,
    /// What a runtime actor's Stable ID was derived from. It is empty if that is random.
    pub wsrf_id: String,
    /// The scene that a placed actor is an instance of, if it has moved to another level.
    pub own_scene: String,
    /// The variables of a runtime actor that may be null, but were not before its first `_ready`.
    pub given: Vec<StringName>,
    pub is_scene_tile: bool,
    /// Its path in [`Self::own_scene`], unless it is the root of that.
    pub path_in_scene: String,
    /// An autoload has made it, so it belongs to no level.
    pub is_global: bool,
    /// How the level that placed it makes it, and where, if its baseline was taken in another.
    pub home_copy: Held<Option<(Blueprint, Place)>>,
    pub rolls: Rolls,
    /// How many tweens of its set-up had taken a step when the first baseline was taken.
    pub started_tweens: usize,
    pub late_rolls: crate::actor::set_up::dice::LateRolls,
    pub level_calls: crate::actor::actions::LevelCalls,
    pub wave: Wave,
    /// What the coroutines of its present nodes' set-up have written, and which of those have ended.
    pub late_writes: Held<(Delta, u64)>,
    /// What its deferred calls wrote after the first baseline had been taken. It counts for all nodes.
    pub deferred_writes: Held<Option<Delta>>,
    /// The node that the first baseline was taken of, if its deferred calls had yet to run. That
    /// baseline is incomplete until those of a copy in the tree have.
    pub early_baseline: Option<InstanceId>,

    /// What those of its earlier nodes did, which the present ones are about to do again.
    pub late_to_repeat: Option<Rc<Late>>,
    /// The regions that it had before play set others: the record's, the override, and the state node's.
    pub regions_before_play:
        Option<(wsrf_core::Tags, Option<PackedStringArray>, PackedStringArray)>,
}

/// The first wave that an actor's present nodes have spawned.
#[derive(Default)]
pub struct Wave {
    /// How many of each kind it has.
    pub counts: rustc_hash::FxHashMap<String, u32>,
    /// They have spawned more than the nodes before them.
    pub is_larger: bool,
    /// They are the actor's first nodes, and it had its baseline before their deferred calls ran.
    pub is_late: bool,
}

/// What an import brought that has not been applied.
#[derive(Default)]
pub struct Imported {
    /// The saved entries, until there is a baseline to read them against.
    pub content: Option<Content>,
    /// The mode that it was saved in, if its node entered with another. `_ready` may still set that.
    pub mode: Option<Mode>,
    /// Entries that this build cannot apply. The next export writes them again.
    pub unapplied: Vec<Entry>,
}

/// What a respawn needs of the nodes that it replaces.
#[derive(Default)]
pub struct RespawnData {
    /// The connections that crossed the actor's boundary, each with the actor at its other end.
    pub connections: Held<Vec<(Connection, Option<Key>)>>,
    pub authorities: Vec<(NodeRef, i32)>,
    /// The two lists above have been read from the actor's nodes.
    pub is_noted: bool,
    /// Keeps the signals known that others may pass theirs on to.
    pub old_signals: Option<Rc<()>>,
    /// The nodes that it had last. They may live until the frame ends, and hold its name.
    pub old_nodes: Option<Nodes>,
}

/// How the actor relates to those inside and around it.
#[derive(Default)]
pub struct Nesting {
    /// The placed actors that its scene puts inside it, by their paths from it.
    pub inner: Vec<(NodePath, Key)>,
    /// The runtime actors that came inside it.
    pub parts: FxHashSet<Key>,
    /// The actors that were freed along with it.
    pub freed_with_it: Vec<Key>,
    /// The actor that it was inside as it last left the tree.
    pub left_with: Option<Key>,
    /// It is a runtime actor that was part of the actor around it from the start.
    pub came_inside: bool,
}

/// Settings that were made in play. They win over what a new state node says.
#[derive(Clone, Default)]
pub struct Overrides {
    pub policy: Option<Variant>,
    pub regions: Option<PackedStringArray>,
    pub priority: Option<i64>,
}

/// What is known of an actor that has no baseline, as from the manifest.
#[derive(Default)]
pub struct Listing {
    pub path: String,
    pub policy: Option<Policy>,
}

impl ActorData {
    /// Whether it has a baseline in which some node has a script.
    pub fn is_scripted(&self) -> bool {
        self.first.as_ref().is_some_and(|it| it.baseline.is_scripted())
    }

    /// Has the processor fetch what it points at.
    pub(super) fn prefetch(&self) {
        self.first.as_deref().into_iter().for_each(prefetch_value);
        self.stored_state.as_deref().into_iter().for_each(prefetch_value);
        self.extra.as_deref().into_iter().for_each(prefetch_value);
    }

    pub fn extra(&self) -> Option<&Extra> {
        self.extra.as_deref()
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    /// Takes something out of the [`Extra`], without allocating that if there is none.
    pub fn take<T: Default>(&mut self, part: impl FnOnce(&mut Extra) -> &mut T) -> T {
        self.extra.as_deref_mut().map(|extra| std::mem::take(part(extra))).unwrap_or_default()
    }

    /// Makes the next node take a first baseline. The other states depend on the old one, and go too.
    pub fn drop_baseline(&mut self) {
        if let Some(first) = &*self.first {
            let path = first.home.as_ref().map(Place::label).unwrap_or_default();
            self.extra_mut().listing.path = path;
            self.take(|extra| &mut extra.nesting.inner);
        }
        self.take(|extra| &mut extra.joined_baseline);
        self.take(|extra| &mut extra.late_writes);
        self.take(|extra| &mut extra.deferred_writes);
        self.take(|extra| &mut extra.late_to_repeat);
        self.own_writes = None;
        self.first.clear();
        self.replaced_baseline.clear();
        self.stored_state.clear();
    }

    /// The actor that this one came as a part of, and whether it has no scene of its own.
    pub fn outer(&self) -> Option<(StableId, bool)> {
        LocalId::whole_of(&self.extra()?.wsrf_id)
    }

    /// What an import brought, if that has not been read yet.
    pub fn saved(&self) -> Option<&Content> {
        self.extra()?.imported.content.as_ref()
    }

    /// Whether what an import brought, and has not been read yet, names a parent for the actor.
    pub fn is_saved_elsewhere(&self) -> bool {
        let mut entries = self.saved().into_iter().flat_map(|saved| &saved.state);
        entries
            .any(|entry| &*entry.address.component == "." && &*entry.address.property == "@parent")
    }

    /// `None` stands for the first baseline.
    pub fn state(&self, target: Target) -> Option<&Rc<State>> {
        match target {
            Target::Baseline => self
                .extra()
                .and_then(|it| it.joined_baseline.as_ref())
                .or(self.replaced_baseline.as_ref()),
            Target::Stored => self.stored_state.as_ref(),
        }
    }

    /// The state whose place new nodes get before their `_ready`. A set-up that goes on after that may
    /// move them again, so it has to begin where it first did.
    pub fn state_to_enter_with(&self, target: Target) -> Option<&Rc<State>> {
        let state =
            if target == Target::Stored { &self.stored_state } else { &self.replaced_baseline };
        [state, &self.replaced_baseline]
            .into_iter()
            .map_while(|it| it.as_ref())
            .find(|it| it.late.is_none())
    }

    /// `None` stands for the first baseline. What set-up has written late stays joined to it, unless
    /// it was taken after that.
    pub fn replace_baseline(&mut self, state: Option<Rc<State>>) {
        self.replaced_baseline.set(state.clone());
        let Some(extra) = self.extra() else {
            return;
        };
        let mut written = extra.late_writes.0.clone();
        if let Some(known) = state.as_ref().and_then(|it| it.late.as_ref()) {
            written.changes.retain(|it| !known.has(it));
            written.objects = Default::default();
        }
        let joined = (!written.is_empty()).then(|| {
            let mut joined = state.as_deref().cloned().unwrap_or_default();
            joined.delta.merge(written);
            Rc::new(joined)
        });
        self.extra_mut().joined_baseline.set(joined);
    }

    /// Whether there is a baseline to make it from, or a save that names its scene.
    pub fn can_be_built(&self) -> bool {
        let names_scene = |saved: &Content| {
            saved.spawn.is_some() || matches!(*self.blueprint, Blueprint::File(_))
        };
        self.first.is_some()
            || self.saved().is_some_and(names_scene)
            || self.place_of_home_copy().is_some()
    }

    /// Where to make an actor that has come home without a baseline.
    pub fn place_of_home_copy(&self) -> Option<&Place> {
        let (_, place) = self.extra()?.home_copy.as_ref()?;
        (self.first.is_none() && self.saved().is_none_or(|it| it.spawn.is_none())).then_some(place)
    }

    pub fn can_respawn(&self) -> bool {
        !matches!(*self.blueprint, Blueprint::None)
    }

    /// Where the actor stands in that state.
    pub fn place(&self, target: Target) -> Option<&Place> {
        let own = self.state(target).and_then(|state| state.place.as_ref());
        own.or(self.first.as_ref()?.home.as_ref())
    }

    /// The baseline's place.
    pub fn home(&self) -> Option<&Place> {
        self.place(Target::Baseline)
    }
}
