//! Keeps a short coroutine of set-up from doing its work twice.
//!
//! A state that is given to new nodes already has what that coroutine did to the old ones, and the
//! new ones are about to run it again. So each of its stretches is shown the values that it expects.
//! Afterwards, what play had changed is put back, and the nodes that it has added once more go.

use crate::actor::lifecycle::baseline::DEFERRED_LINE;
use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::Key;

use crate::actor::actions::action::actor_of;
use crate::actor::lifecycle::{departure, ties};
use crate::engine;
use crate::state::capture::{Baseline, Change, Delta, Translation};
use crate::state::value::Value;
use crate::world;

/// What the ended lines of an actor's set-up have done.
#[derive(Clone, Default)]
pub struct Late {
    /// A bit for each line.
    pub lines: u64,
    /// Each component and field that they wrote, with whether play has left it so.
    pub fields: Vec<((u32, u32), bool)>,
    pub has_objects: bool,
    /// How far the first tweens had got, if any was still running.
    pub tween_times: Vec<f64>,
}

pub(super) fn bit(line: usize) -> u64 {
    1_u64.checked_shl(line as u32).unwrap_or(0)
}

impl Late {
    /// For the present state of an actor.
    pub fn of(actor: Key, baseline: &Baseline) -> Option<Rc<Self>> {
        let ended = Self::of_ended(actor, baseline);
        // Tweens that only run again have done all their work in the state.
        let has_ended = ended.as_ref().is_some_and(|it| it.lines & bit(super::lines::TWEENS) != 0);
        let tween_times = if has_ended { Vec::new() } else { super::first_tweens::times(actor) };
        match ended.filter(|it| it.lines != 0) {
            None if tween_times.is_empty() => None,
            Some(ended) if ended.tween_times == tween_times => Some(ended),
            ended => {
                Some(Rc::new(Self { tween_times, ..ended.as_deref().cloned().unwrap_or_default() }))
            }
        }
    }

    fn of_ended(actor: Key, baseline: &Baseline) -> Option<Rc<Self>> {
        let ((written, lines), pending) = world::data(actor, |data| {
            data.extra().map(|extra| (extra.late_writes.clone(), extra.late_to_repeat.clone()))
        })??;
        if pending.as_ref().is_some_and(|pending| pending.lines & !lines != 0) || lines == 0 {
            // What the deferred calls spawn is not given back before they have run.
            let to_come = DEFERRED_LINE & !lines;
            return pending
                .map(|it| Rc::new(Self { lines: it.lines & !to_come, ..Self::clone(&it) }));
        }
        let field = |change: &Change| {
            let (place, is_plain) =
                ((change.component, change.field), matches!(change.value, Value::Plain(_)));
            (place, is_plain && baseline.holds(&written, place.0 as usize, place.1 as usize))
        };
        Some(Rc::new(Self {
            lines,
            fields: written.changes.iter().map(field).collect(),
            has_objects: !written.objects.is_empty(),
            tween_times: Vec::new(),
        }))
    }

    pub fn translated(&self, translation: &Translation) -> Self {
        let field = |&((at, field), follows)| Some((translation.field(at, field)?, follows));
        Self { fields: self.fields.iter().filter_map(field).collect(), ..self.clone() }
    }

    /// Whether the lines have written the field that `change` is for.
    pub fn has(&self, change: &Change) -> bool {
        self.follows(change).is_some()
    }

    fn follows(&self, change: &Change) -> Option<bool> {
        self.fields
            .iter()
            .find(|(place, _)| *place == (change.component, change.field))
            .map(|it| it.1)
    }
}

/// One stretch that is running again.
pub(super) struct Repeat {
    late: Rc<Late>,
    present: Delta,
    /// `None` for tweens, which may well end on the value that they were shown.
    shown: Option<Delta>,
    /// The spawns and added nodes that the actor has been given back.
    given_back: Vec<InstanceId>,
}

fn spawned_and_added(actor: Key) -> Vec<InstanceId> {
    let first = world::data(actor, |data| data.first.clone()).flatten();
    let added = first.into_iter().flat_map(|it| it.own_nodes.extras(&it.baseline));
    let spawned = world::with(|world| Vec::from_iter(world.records.tied_to(actor)));
    let nodes = added.map(|it| it.node).chain(spawned.into_iter().filter_map(world::actor));
    nodes.map(|it| it.instance_id()).filter(|&it| stands(it)).collect()
}

fn stands(node: InstanceId) -> bool {
    engine::node(node).is_some_and(|it| it.is_inside_tree()) && !engine::is_dying(node)
}

/// Has an actor that a load has yet to give its state come back, which the stretch has taken out or
/// queued for deletion. Returns false for any other node.
fn bring_back(node: InstanceId) -> bool {
    let key = world::with(|world| world.key_of(node))
        .filter(|&key| world::is(key, |it| it.is_imported()));
    if let Some(key) = key.filter(|_| engine::is_dying(node)) {
        departure::drop_nodes(key);
        world::with(|world| world.arrivals.recall(key));
        crate::events::schedule_flush();
    }
    key.is_some()
}

impl Repeat {
    /// `so_far` is what the line has written in this copy of the actor.
    pub fn begin(actor: Key, line: usize, baseline: &Baseline, so_far: &Delta) -> Option<Self> {
        let (late, written, given) = world::data(actor, |data| {
            let extra = data.extra()?;
            Some((
                extra.late_to_repeat.clone()?,
                extra.late_writes.0.clone(),
                data.replaced_baseline.clone(),
            ))
        })??;
        (late.lines & bit(line) != 0).then_some(())?;
        let present = baseline.diff_values();
        // A spawn that a load has made has in its baseline what its spawner gave it.
        let mut shown = given.as_ref().map(|it| it.delta.clone()).unwrap_or_default();
        if let Some(earlier) = given.as_ref().and_then(|it| it.late.as_ref()) {
            shown.changes.retain(|it| !earlier.has(it));
        }
        shown.merge(written);
        shown.merge(so_far.clone());
        shown.changes.retain(|it| late.has(it));
        shown.changes.extend(present.changes.iter().filter(|it| !late.has(it)).cloned());
        let objects =
            if late.has_objects { shown.objects.clone() } else { present.objects.clone() };
        let mut shown = Delta { changes: shown.changes, objects, ..present.clone() };
        shown.sort();
        baseline.undo_changes(&shown);
        Some(Self {
            late,
            present,
            shown: (line != super::lines::TWEENS).then_some(shown),
            given_back: spawned_and_added(actor),
        })
    }

    /// `added` are the nodes that have entered the tree meanwhile.
    pub fn end(self, actor: Key, baseline: &Baseline, added: &[InstanceId]) {
        let Self { late, mut present, shown, given_back } = self;
        // Code that clears the old nodes away before it adds its own has doubled nothing.
        let cleared = given_back.into_iter().filter(|&it| !stands(it) && !bring_back(it)).count();
        let added = if cleared == 0 { added } else { &[] };
        for &node in added.iter().filter(|&&it| !engine::is_dying(it)) {
            match world::with(|world| world.key_of(node)) {
                Some(spawn) => {
                    ties::note_spawn(spawn);
                    ties::update(|key, _| key == spawn);
                    if world::is(spawn, |it| it.owner() == Some(actor) || !it.is_resettable()) {
                        ties::withdraw(spawn);
                    }
                }
                None if actor_of(node) == Some(actor)
                    && crate::actor::actions::can_be_rebuilt(actor) =>
                {
                    _ = engine::discard(node)
                }
                None => {}
            }
        }
        let now = baseline.diff_values();
        // Another line may have written the field, and this stretch has then only been shown a value.
        let is_played = |it: &Change| {
            late.follows(it).is_some_and(|follows| {
                !follows
                    || shown.as_ref().is_some_and(|shown| {
                        baseline.holds(shown, it.component as usize, it.field as usize)
                    })
            })
        };
        present.changes.retain(is_played);
        present.changes.extend(now.changes.iter().filter(|it| !is_played(it)).cloned());
        let objects = if late.has_objects { present.objects } else { now.objects.clone() };
        let mut target = Delta { changes: present.changes, objects, ..now };
        target.sort();
        baseline.undo_changes(&target);
    }
}
