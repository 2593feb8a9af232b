//! Tells a first baseline whose it is, and who was there before it.

use crate::capture::Component;
use crate::value::Claimant;
use crate::world;
use godot::prelude::*;
use wsrf_core::Key;

pub(super) fn claimant(key: Key) -> Option<Claimant> {
    world::record(key, |record| Claimant {
        id: record.id(),
        older_components: record.data.first.is_none().then_some(older_components),
    })
}

fn older_components() -> Vec<Gd<Node>> {
    world::with(|world| {
        let baselines = world.records.iter().filter_map(|(_, record)| record.data.first.as_ref());
        let scripted = baselines.filter(|first| first.baseline.is_scripted());
        scripted.flat_map(|first| &first.baseline.components).filter_map(Component::node).collect()
    })
}
