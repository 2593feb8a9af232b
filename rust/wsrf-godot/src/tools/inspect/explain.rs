//! Says what a reset would do to an actor. It asks the same rules that the reset does.

use crate::actor::apply::{self, Obstacle};
use crate::actor::lifecycle::ties;
use crate::ops::reset::surroundings::{self, Examiner, OtherGoals};
use crate::{actor::actions, world};
use rustc_hash::FxHashMap;
use wsrf_core::decide::{Facts, Method, decide};
use wsrf_core::{Cause, Goal, Key, Presence, Recreate, Request};

/// A reset that is worked out actor by actor, and never run.
struct DryRun<'a> {
    request: &'a Request,
    goals: FxHashMap<Key, Option<Goal>>,
}

impl OtherGoals for DryRun<'_> {
    fn goal_of(&mut self, key: Key) -> Option<Goal> {
        if let Some(known) = self.goals.get(&key) {
            return *known;
        }
        // Replaced baselines can make two actors each other's parent, and this ends such a cycle.
        self.goals.insert(key, None);
        let (facts, method) = world::with(|world| {
            world.records.would_take_along(key, self.request).ok()?;
            let facts = facts(world, key)?;
            Some((facts, Method::of(&facts, world.records.get(key)?.policy())))
        })?;
        let difference = actions::difference_of(key);
        let goal = decide(&facts, &mut Examiner { key, method, difference, others: self });
        self.goals.insert(key, Some(goal));
        Some(goal)
    }

    fn may_replace_any(&self) -> bool {
        true
    }
}

/// A reset would first notice a deletion that is queued.
fn facts(world: &world::World, key: Key) -> Option<Facts> {
    Some(Facts {
        presence: super::presence(world, key),
        ..crate::ops::reset::plan::facts(world, key, Cause::Reset)?
    })
}

/// What `request` would do to the actor, and why. This runs game code.
pub fn explain(key: Key, request: &Request) -> String {
    ties::update(|other, _| other == key);
    let Some((label, selected, facts, profile)) = world::with(|world| {
        let (profile, facts) = (world.records.get(key)?.profile().clone(), facts(world, key)?);
        Some((world.label(key), world.records.would_take_along(key, request), facts, profile))
    }) else {
        return String::new();
    };
    let (policy, mut run) = (&profile.policy, DryRun { request, goals: FxHashMap::default() });
    if let Err(cause) = selected {
        let (title, regions) = (request.title(), &profile.regions);
        let mut text = format!(
            "\"{label}\" would not be selected by a {title}: {cause}. Its regions are {regions}"
        );
        if policy.mode.answers_resets() && !policy.is_implicit() {
            text += &format!("; its triggers are {}", policy.triggers);
        }
        if surroundings::is_inside_replaced(key, &mut run) {
            text += ". The actor around it would be replaced, and it would keep its state";
        }
        return text + ".";
    }
    if crate::ops::reset::coop::is_remote(key, &Default::default()) {
        return format!(
            "\"{label}\" would be skipped: a MultiplayerSpawner of another peer made it."
        );
    }
    let home = world::data(key, |data| data.home().cloned()).flatten();
    let outcome = match (run.goal_of(key), facts.presence) {
        (Some(Goal::Defer), _) => {
            "left pending, and restored when its level returns: it is streamed out".into()
        }
        (Some(Goal::Respawn), Presence::Destroyed) => match home.map(|it| apply::parent_of(&it)) {
            Some(Err(Obstacle::Failed(cause))) => {
                return format!("\"{label}\" would fail to respawn: {cause}.");
            }
            _ => "respawned: it is destroyed".into(),
        },
        (Some(Goal::Respawn), _) => {
            let choice = Recreate::CONSTANTS[policy.effective_recreate() as usize];
            format!("respawned: it has changed, and its policy says {choice}")
        }
        (Some(Goal::Follow), _)
            if world::with(|world| apply::remove::is_in_its_outer(world, key)) =>
        {
            "respawned: the actor around it would be replaced".into()
        }
        (Some(Goal::Restore | Goal::Follow), _) => {
            "restored to its baseline: the request selects it".into()
        }
        (Some(Goal::Remove), _) => "removed: it was spawned at run time".into(),
        _ if facts.is_placed => {
            "skipped: it is inside a destroyed actor that the request does not select".into()
        }
        (_, Presence::Detached) => {
            "skipped: it was spawned at run time and is detached, as in a pool".into()
        }
        (_, Presence::Destroyed) => "skipped: it was spawned at run time and has been freed".into(),
        _ => "skipped: it was spawned at run time and its policy is RUNTIME_PRESERVE".to_owned(),
    };
    format!("\"{label}\" would be {outcome}.")
}
