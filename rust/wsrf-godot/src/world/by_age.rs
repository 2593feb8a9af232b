//! Goes through many actors in the order that is fastest for reading their nodes.

use super::with;
use crate::engine::Birth;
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
    actors.into_iter().map(|(_, key)| key)
}
