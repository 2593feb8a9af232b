//! Names for containers, whose ids tell a reader nothing.

use crate::runtime::runtime;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::ContainerId;

use crate::engine;
use crate::world::World;

/// A name for each container.
pub type Names = FxHashMap<ContainerId, String>;

/// The editor knows the id of each scene file as a level, loaded or not.
pub fn learn(names: &VarDictionary) {
    let named = names
        .iter_shared()
        .filter_map(|(id, name)| Some((id.to_string().parse().ok()?, name.to_string())));
    runtime().debug.names_of_files.set(named.collect());
}

/// Of each container that has records: its file's name, else its root's, else the start of its id.
pub fn names(world: &World) -> Names {
    let mut before = runtime().debug.names_last_shown.take();
    let mut names = Names::default();
    for (key, record) in world.records.iter() {
        let id = record.container();
        names.entry(id).or_insert_with(|| {
            runtime()
                .debug
                .names_of_files
                .read(|files| files.get(&id).cloned())
                .or_else(|| Some(engine::node(world.root_of(key)?)?.get_name().to_string()))
                .or_else(|| before.remove(&id))
                .unwrap_or_else(|| id.to_string().chars().take(8).collect())
        });
    }
    runtime().debug.names_last_shown.set(names.clone());
    names
}
