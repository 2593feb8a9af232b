//! The list of actors in levels that have never been loaded.

use wsrf_core::{ContainerId, Profile, StableId};

pub struct Listed {
    pub id: StableId,
    pub container: ContainerId,
    pub profile: Profile,
    pub path: String,
}

pub fn load() -> Vec<Listed> {
    Vec::new()
}
