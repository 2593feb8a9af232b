//! Has an actor's baseline follow the set-up of its new nodes. What play changed is told against
//! that, and so is written on top of it.
//!
//! When a level returns, everybody's set-up runs again, and the baseline is simply taken anew. In a
//! respawn only the actor's own does, so the baseline takes in just what that has chosen otherwise.

use crate::state::capture::SparePlace;
use std::rc::Rc;

use wsrf_core::Key;

use super::baseline;
use crate::actor::added::{AddedNode, Origin};
use crate::actor::set_up::own;
use crate::engine::Diagnostics;
use crate::state::capture::Translation;
use crate::world::{self, FirstBaseline, State};

/// Whether the actor's nodes have entered along with those of its level.
pub(super) fn is_returning(key: Key) -> bool {
    world::with(|world| {
        world
            .records
            .get(key)
            .is_some_and(|it| world.containers.changed().contains(&it.container()))
    })
}

fn first_of(key: Key) -> Option<Rc<FirstBaseline>> {
    world::data(key, |data| data.first.clone())?
}

/// Call when the baseline has been taken of the nodes, or pointed at them by a return.
pub(super) fn keep_own_writes(key: Key) {
    let written = world::nodes(key).and_then(|nodes| own::take_written(nodes.actor.id()));
    let writes = written
        .zip(first_of(key))
        .map(|(written, first)| Rc::new(first.baseline.locate_writes(written)));
    world::data(key, |data| data.own_writes = writes);
}

/// For the nodes of a respawn, once the baseline points at them.
pub(super) fn follow(key: Key) {
    let written = world::nodes(key).and_then(|nodes| own::take_written(nodes.actor.id()));
    let old = world::data(key, |data| data.own_writes.clone()).flatten();
    let (Some(written), Some(old), Some(first)) = (written, old, first_of(key)) else {
        return;
    };
    if first.is_stand_in {
        first.baseline.restore_only(&old);
        return own::put_back_written(first.baseline.components[0].handle(), written);
    }
    let new = first.baseline.locate_writes(written);
    if new != *old {
        let mut first = FirstBaseline::clone(&first);
        if first.baseline.follow(&old, &new) {
            let first = Some(Rc::new(first));
            world::data(key, |data| {
                (data.first.set(first.clone()), data.own_writes = Some(Rc::new(new)))
            });
        }
    }
}

/// For a respawned actor whose baseline was taken of a dead copy, once it has all its nodes and connections.
pub fn replace_stand_in(key: Key) {
    retake(key);
    keep_own_writes(key);
}

/// Whether a quick look shows that the nodes of a return are as the baseline has them.
pub(super) fn is_same(key: Key) -> bool {
    first_of(key).is_some_and(|first| {
        let baseline = &first.baseline;
        !first.is_stand_in
            && !baseline.has_interface
            && baseline.restore_work(&Default::default()).is_some_and(|it| it.is_unchanged())
            && !first.own_nodes.has_extras(baseline)
    })
}

/// For the nodes of a return, once the baselines of all of them point at them.
pub(super) fn retake_if_changed(key: Key) {
    let fits = |first: Rc<FirstBaseline>| {
        let is_same = || {
            first.baseline.diff(&mut Diagnostics::default()).is_empty()
                && !first.own_nodes.has_extras(&first.baseline)
        };
        // What its set-up has counted would not fit the wave that it is given back.
        !first.is_stand_in && (is_same() || super::ties::first_wave::has_other_size(key))
    };
    if !is_same(key) && !first_of(key).is_some_and(fits) {
        retake(key);
    }
}

/// Takes another first baseline of the nodes that the present one points at.
pub fn retake(key: Key) {
    let (Some(old), Some(own_writes)) =
        (first_of(key), world::data(key, |data| data.own_writes.clone()))
    else {
        return;
    };
    baseline::take_values(key);
    let Some(new) = first_of(key).filter(|new| !Rc::ptr_eq(new, &old)) else {
        return;
    };
    let translation = Translation::new(&old.baseline, &new.baseline);
    let states =
        world::data(key, |data| [data.replaced_baseline.clone(), data.stored_state.clone()])
            .unwrap_or_default();
    let [replaced, stored] = states
        .each_ref()
        .map(|state| state.as_ref().map(|it| Rc::new(translate(it, &translation, &new))));
    let own_writes = own_writes.map(|writes| Rc::new(writes.translated(&translation)));
    world::record(key, |record| {
        record.data.own_writes = own_writes;
        record.data.replaced_baseline.set(replaced.clone());
        record.data.stored_state.set(stored.clone());
    });
}

fn translate(state: &State, translation: &Translation, new: &FirstBaseline) -> State {
    // The new set-up may make a node that play had to add before, such as a quest's marker.
    let mut made: Vec<_> = new
        .own_nodes
        .made_in_code()
        .iter()
        .filter(|it| !translation.had(it.component as u32))
        .collect();
    let mut node = |added: &Rc<AddedNode>| {
        let parent = translation.component(added.parent)?;
        let origin = match &added.origin {
            Origin::Held(place) => Origin::Held(SparePlace {
                component: translation.component(place.component)?,
                ..place.clone()
            }),
            Origin::Made(source) => {
                let twin = made.iter().position(|it| {
                    it.source == *source && new.baseline.parent_of(it.component) == parent
                });
                if let Some(twin) = twin {
                    made.remove(twin);
                    return None;
                }
                Origin::Made(source.clone())
            }
        };
        Some(Rc::new(AddedNode::new(
            parent,
            added.name.clone(),
            added.index,
            origin,
            added.contents(),
        )))
    };
    State {
        delta: translation.delta(&state.delta),
        added: state.added.iter().filter_map(&mut node).collect(),
        late: state.late.as_ref().map(|late| Rc::new(late.translated(translation))),
        ..state.clone()
    }
}
