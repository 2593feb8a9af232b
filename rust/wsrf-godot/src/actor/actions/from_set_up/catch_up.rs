//! A load gives the game as it was saved. So the short actions of set-up that were over by then run
//! to their end before the actors get their state, and not on top of it.

use super::repeats;
use super::stretches::Stretch;
use crate::actor::actions::action::Action;
use crate::actor::actions::{dials, finish};
use crate::world;
use godot::obj::InstanceId;
use wsrf_core::{Key, Target};

/// The line of an action or tween, if it had ended in the state that the actor is due.
fn ended_line(actor: Key, id: InstanceId) -> Option<usize> {
    let late = world::data(actor, |data| data.state(Target::Stored)?.late.clone())??;
    let line =
        super::with(|it| Some(it.all.get(&actor)?.followed.iter().find(|it| it.id == id)?.line));
    line.filter(|&line| late.lines & repeats::bit(line) != 0)
}

/// Returns whether any of the actors had such an action.
pub fn catch_up(actors: &[Key]) -> bool {
    let followed = super::among(actors, |actor, own| {
        Vec::from_iter(own.followed.iter().map(|it| (actor, it.id)))
    });
    let mut due = Vec::from_iter(
        followed.into_iter().filter(|&(actor, id)| ended_line(actor, id).is_some()).map(|it| it.0),
    );
    due.dedup();
    for &actor in &due {
        world::data(actor, |data| {
            data.extra_mut().late_to_repeat =
                data.state(Target::Stored).and_then(|it| it.late.clone());
        });
    }
    let select = |mut found: Vec<Action>| {
        super::adopt_arrivals();
        found.retain(|it| ended_line(it.actor, it.id).is_some());
        found
    };
    !due.is_empty() && !finish::in_order(&due, select, finish_in_stretch).is_empty()
}

fn finish_in_stretch(action: &Action) {
    // A wait that ends by its signal has the listeners that watch it.
    let (actor, object) = (action.actor, action.finished_object().0);
    let is_watched = action.wait().is_some_and(|it| it.ends_by_signal(actor));
    let line = ended_line(actor, if is_watched { object } else { action.id });
    let stretch = line.and_then(|line| Stretch::begin(actor, line, true));
    let stretch =
        stretch.map(|it| if is_watched || action.wait().is_none() { it } else { it.with_dice() });
    action.finish();
    stretch.into_iter().for_each(Stretch::end);
}

/// Call before a dead actor's new nodes go. Its level may have called a function in them that has
/// paused or slowed the game for a moment, and nothing else would end that.
pub fn finish_if_it_holds_the_game(actor: Key) {
    if dials::is_any_changed() {
        let select =
            |found: Vec<Action>| Vec::from_iter(found.into_iter().filter(dials::has_changed_with));
        finish::in_order(&[actor], select, Action::finish);
    }
}
