//! Takes back what replayed functions have done, since the loaded state has it already.

use super::record::{Origin, Waiting};
use crate::actor::actions::action::{self, Action, Kind, Reach};
use crate::actor::actions::waits::Clock;
use crate::actor::actions::{ending, recorded};
use crate::actor::set_up;
use crate::actor::shared::Noted;
use crate::engine::{self, internals::Birth};
use crate::state::capture::Delta;
use crate::world::{self, View};
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;
use wsrf_core::{Key, Target};

#[derive(Default)]
pub struct Undo {
    /// It is read only if some function has to run.
    before: Option<Before>,
    added: Vec<InstanceId>,
    /// The nodes that the function which is being replayed has added.
    just_added: Vec<InstanceId>,
    /// When play's functions ran. What set-up's have begun is in no save, so that goes on.
    spans: Vec<Range<Birth>>,
    /// The listeners and tweens that the replayed calls wait with.
    spared: FxHashSet<InstanceId>,
    /// The actors with a function that has taken another way than before, and needs what it wrote.
    strayed: FxHashSet<Key>,
    /// Each loaded node that gives way to one which a function of that actor has made.
    replaced: Vec<(Key, InstanceId, InstanceId)>,
}

struct Before {
    actors: Vec<(Key, View, Delta)>,
    shared: Noted,
    is_paused: bool,
    time_scale: f64,
}

impl Before {
    fn read() -> Self {
        let mut keys = world::with(|world| world.records.stored(true));
        keys.retain(|&key| action::is_in_play(key));
        let read = |&key: &Key| {
            let view = world::view(key, Target::Baseline)?;
            let values = view.first.baseline.diff_values();
            Some((key, view, values))
        };
        Self {
            actors: keys.iter().filter_map(read).collect(),
            shared: Noted::of(&keys, false),
            is_paused: engine::tree().is_some_and(|tree| tree.is_paused()),
            time_scale: Engine::singleton().get_time_scale(),
        }
    }
}

impl Undo {
    /// Call before a function runs, and give the result to [`Self::note`] afterwards.
    pub fn begin(&mut self) -> Birth {
        self.before.get_or_insert_with(Before::read);
        Birth::now()
    }

    /// Runs some of that function's code.
    pub fn watch(&mut self, work: impl FnOnce()) {
        set_up::watch_added();
        work();
        self.just_added.extend(set_up::take_added());
    }

    /// `arrived` is the call, if it has come to the saved `await`.
    pub fn note(&mut self, began: Birth, actor: Key, saved: &Waiting, arrived: Option<&Action>) {
        let mut added = std::mem::take(&mut self.just_added);
        let Some(wait) = arrived.and_then(Action::wait) else {
            self.strayed.insert(actor);
            return;
        };
        // A box that it has made and now waits for may be in a local variable, so that one has to stay.
        let emitter = engine::node(wait.link.source);
        let made = emitter.iter().flat_map(engine::ancestry).map(|it| it.instance_id());
        let made = Vec::from_iter(made.take_while(|it| added.contains(it)));
        if let Some(&top) = made.last() {
            let is_inside = |it: Gd<Node>| engine::ancestry(&it).any(|it| it.instance_id() == top);
            added.retain(|&it| !engine::node(it).is_some_and(is_inside));
            let loaded = saved.emitter.as_ref().filter(|it| it.is_instance_valid());
            let loaded = loaded.and_then(|it| engine::ancestry(it).nth(made.len() - 1));
            let parent = engine::node(top).and_then(|it| it.get_parent());
            let loaded = loaded.filter(|it| it.get_parent() == parent && it.get_owner().is_none());
            self.replaced.extend(loaded.map(|it| (actor, it.instance_id(), top)));
        }
        self.added.extend(added.into_iter().filter(|&it| Birth::of(it) >= began));
        self.spans.extend((saved.origin == Origin::Play).then(|| began..Birth::now()));
    }

    pub fn spare(&mut self, call: &Action) {
        if let Some(wait) = call.wait() {
            self.spared.extend(wait.link.target);
            if let Clock::Tween(tween, _) = &wait.clock {
                self.spared.insert(tween.instance_id());
            }
        }
    }

    pub fn end(self) {
        let Some(before) = self.before else {
            return;
        };
        let keys = Vec::from_iter(before.actors.iter().map(|it| it.0));
        let is_extra = |it: &Action| {
            let listener = it.wait().and_then(|wait| wait.link.target);
            !matches!(it.kind, Kind::Node(..))
                && self.spans.iter().any(|span| span.contains(&it.birth()))
                && !self.spared.contains(&listener.unwrap_or(it.id))
        };
        if let Some(first) = self.spans.first() {
            let actions = action::find_since(&keys, Reach::Present, first.start);
            actions.into_iter().filter(is_extra).for_each(|it| ending::end(&it));
        }
        self.added.into_iter().for_each(|node| engine::discard_unheard(node, |_| true));
        for (_, view, values) in before.actors.iter().filter(|it| !self.strayed.contains(&it.0)) {
            view.first.baseline.undo_changes(values);
        }
        if self.strayed.is_empty() {
            before.shared.restore(Vec::new());
        }
        for (actor, loaded, made) in self.replaced {
            let made = engine::node(made).to_variant();
            for (node, variable) in recorded::holders(actor, loaded) {
                engine::set(&node, &variable, &made);
            }
            engine::discard_unheard(loaded, |_| true);
        }
        Engine::singleton().set_time_scale(before.time_scale);
        engine::tree().into_iter().for_each(|mut tree| tree.set_pause(before.is_paused));
    }
}
