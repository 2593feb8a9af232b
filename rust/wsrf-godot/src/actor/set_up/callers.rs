//! Tells what an actor's own set-up has begun from what its level's has begun in it, as by
//! `$Guard.patrol()`. A new copy of the actor would begin only the first kind again.

use crate::engine::{self, Birth, name};
use crate::runtime::runtime;
use godot::prelude::*;

/// For each actor that has entered along with its parent, until its actions have been looked for.
pub type Watched = engine::IdMap<OwnTime>;

/// When an actor's own set-up ran.
#[derive(Clone, Copy, Default)]
pub struct OwnTime {
    until: Birth,
    deferred: [Birth; 2],
}

impl OwnTime {
    pub fn has(self, birth: Birth) -> bool {
        birth < self.until || (self.deferred[0]..self.deferred[1]).contains(&birth)
    }
}

/// Call before the actor's `_ready`.
pub(super) fn watch(actor: &Gd<Node>) {
    let Some(last) =
        actor.get_child_ex(-1).include_internal(true).done().filter(|it| !it.is_node_ready())
    else {
        return;
    };
    let id = actor.instance_id();
    let end = move || {
        let own = OwnTime { until: Birth::now(), ..OwnTime::default() };
        runtime().set_up.callers.with(|all| all.insert(id, own));
    };
    // By then each component that awaits the actor's `ready` has connected, and so comes first.
    engine::once(&last, name!("ready"), move || {
        engine::node(id).inspect(|actor| engine::once(actor, name!("ready"), end));
    });
}

/// Call as the actor's deferred calls start, with 0, and as they end, with 1.
pub(super) fn note_deferred(actor: InstanceId, edge: usize) {
    runtime()
        .set_up
        .callers
        .with(|all| all.get_mut(&actor).map(|own| own.deferred[edge] = Birth::now()));
}

/// Takes the times of all the actors that have entered.
pub fn take() -> Watched {
    runtime().set_up.callers.take()
}
