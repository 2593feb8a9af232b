//! Answers the core's questions about an actor's nodes, for a job and for `explain_reset` alike.

use crate::actor::actions::Difference;
use crate::actor::apply::{self, Obstacle};
use crate::world;
use wsrf_core::decide::{Method, Surroundings};
use wsrf_core::{Goal, Key, Target};

/// What the same operation does to other actors.
pub trait OtherGoals {
    /// `None` if the operation does not handle that actor.
    fn goal_of(&mut self, key: Key) -> Option<Goal>;

    /// False spares a look at each actor's ancestors.
    fn may_replace_any(&self) -> bool;
}

pub struct Examiner<'a, Others> {
    pub key: Key,
    pub method: Method,
    pub difference: Option<Difference>,
    pub others: &'a mut Others,
}

impl<Others: OtherGoals> Surroundings for Examiner<'_, Others> {
    fn parent_stays_destroyed(&mut self) -> bool {
        stays_inside_destroyed(self.key, self.method.target, self.others)
    }

    fn outer_is_replaced(&mut self) -> bool {
        self.others.may_replace_any() && is_inside_replaced(self.key, self.others)
    }

    fn must_be_recreated(&mut self) -> bool {
        let can_respawn = world::is(self.key, |record| record.data.can_respawn());
        // New nodes would have no place, and whoever keeps it out of the tree knows only the old ones.
        let view =
            world::view(self.key, self.method.target).filter(|it| can_respawn && !it.is_detached());
        let (recreate, with_custom) = (self.method.recreate, self.method.writes_custom_state());
        let actions_replace_it = self.difference.is_some_and(|it| it.replaces_under(recreate));
        view.is_some_and(|view| {
            actions_replace_it || apply::is_recreated(&view, recreate, with_custom)
        })
    }
}

/// Whether the operation replaces a living actor around this one.
pub fn is_inside_replaced(key: Key, others: &mut impl OtherGoals) -> bool {
    let outer: Vec<_> = world::with(|world| {
        let nodes = world.records.get(key).and_then(|record| record.nodes());
        let above = nodes.into_iter().flat_map(|nodes| nodes.actor.ancestry(None)).skip(1);
        above.filter_map(|(node, _)| world.key_of(node)).collect()
    });
    // The outermost is asked first, since it decides for all those inside it.
    outer.into_iter().rev().any(|outer| others.goal_of(outer) == Some(Goal::Respawn))
}

fn stays_inside_destroyed(key: Key, target: Target, others: &mut impl OtherGoals) -> bool {
    let place = apply::place_to_respawn(key, target);
    let Some(place) = place.filter(|it| matches!(apply::parent_of(it), Err(Obstacle::Inside)))
    else {
        return false;
    };
    let outer = world::with(|world| {
        let outer = world.outer_of(&place)?;
        let (record, depth) = (world.records.get(outer)?, world.records.get(key)?.depth);
        Some((outer, !record.is_destroyed() && record.depth < depth))
    });
    let Some((outer, may_come_along)) = outer else {
        return true;
    };
    match others.goal_of(outer) {
        Some(goal) => !matches!(goal, Goal::Respawn | Goal::Follow | Goal::Restore),
        // An outer actor that is itself brought along by another has no task yet.
        None => !may_come_along || stays_inside_destroyed(outer, Target::Stored, others),
    }
}
