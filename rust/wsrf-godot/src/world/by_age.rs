//! Goes through many actors in the order that is fastest for reading their nodes.

use super::with;
use crate::engine::Birth;
use crate::engine::raw::prefetch_value;
use wsrf_core::Key;

/// Those of the records that have nodes, in the order that the nodes were made in. That is about
/// how they lie in memory. Most of the time goes into waiting for that.
pub fn by_age(keys: &[Key]) -> impl Iterator<Item = Key> + use<> {
    let mut actors: Vec<_> = with(|world| {
        let describe = |&key: &Key| {
            let record = world.records.get(key)?;
            Some((Birth::of(record.nodes()?.actor.id()), key))
        };
        keys.iter().filter_map(describe).collect()
    });
    actors.sort_unstable_by_key(|(birth, ..)| *birth);
    fetching(actors.into_iter().map(|(_, key)| key).collect())
}

/// The keys as they are. It has the processor fetch the baselines of those that come next.
pub fn fetching(keys: Vec<Key>) -> impl Iterator<Item = Key> {
    (0..keys.len()).map(move |at| {
        fetch_ahead(|steps| keys.get(at + steps).copied());
        keys[at]
    })
}

/// Call before each actor of a pass. `ahead` gives the one that comes so many steps later.
pub fn fetch_ahead(ahead: impl Fn(usize) -> Option<Key>) {
    with(|world| {
        // Each step leads to memory that the step before has fetched by then.
        let data = |steps| Some(&world.records.get(ahead(steps)?)?.data);
        data(4).into_iter().for_each(prefetch_value);
        data(3).inspect(|it| it.prefetch());
        let baseline = |steps| Some(&data(steps)?.first.as_ref()?.baseline);
        baseline(2).inspect(|it| it.prefetch_lists());
        baseline(1).inspect(|it| it.prefetch_captured());
    });
}
