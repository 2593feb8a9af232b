//! Goes through many actors in the order that is fastest for reading their nodes.

use super::with;
use crate::engine::Birth;
use wsrf_core::Key;

/// How many actors ahead memory is asked for.
const LOOKAHEAD: usize = 2;

/// Those of the records that have nodes, in the order that the nodes were made in. That is about
/// how they lie in memory. Most of the time goes into waiting for that, so it is asked for early.
pub fn by_age(keys: &[Key]) -> impl Iterator<Item = Key> + use<> {
    let mut actors: Vec<_> = with(|world| {
        let describe = |&key: &Key| {
            let record = world.records.get(key)?;
            Some((Birth::of(record.nodes()?.actor.id()), key, Option::clone(&record.data.first)))
        };
        keys.iter().filter_map(describe).collect()
    });
    actors.sort_unstable_by_key(|(birth, ..)| *birth);
    (0..actors.len()).map(move |at| {
        let ahead = |steps: usize| Some(&actors.get(at + steps * LOOKAHEAD)?.2.as_ref()?.baseline);
        (0..3).for_each(|step| _ = ahead(3 - step).inspect(|later| later.prefetch(step)));
        let later = ahead(1).into_iter().flat_map(|later| &later.components);
        later.filter_map(|it| it.handle()).for_each(|node| node.prefetch_head());
        actors[at].1
    })
}
