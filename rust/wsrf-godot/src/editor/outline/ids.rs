//! The ids that the running game will derive, if the outline's root is its level.

use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::{ContainerId, LocalId, StableId};

use super::{At, Outline, ROOT};
use crate::engine::reflect;

pub struct Ids {
    of: FxHashMap<At, Identity>,
}

/// What is derived for a node that an id depends on: an actor, a level, or a scene instance around
/// either.
#[derive(Clone)]
pub struct Identity {
    /// The root of the level it is in, which may be itself.
    pub level: At,
    pub container: ContainerId,
    /// An actor's Stable ID.
    pub id: StableId,
    /// The `wsrf_id` that would leave its ids as they are.
    pub local: LocalId,
    /// An earlier node that claims the same id.
    pub rival: Option<At>,
}

/// Who has each id. Actors and other nodes do not compete, so the flag tells them apart.
type Claims = FxHashMap<(StableId, bool), At>;

impl Ids {
    pub fn of(outline: &Outline) -> Self {
        let mut needed = FxHashSet::from_iter([ROOT]);
        let order = outline.in_tree_order();
        for &at in &order {
            if outline.is_actor(at) || outline.level_marker(at).is_some() {
                needed.extend(std::iter::successors(Some(at), |&at| outline[at].owner));
            }
        }
        let mut ids = Self { of: FxHashMap::default() };
        let mut taken = FxHashMap::default();
        for at in order.into_iter().filter(|at| needed.contains(at)) {
            let identity = ids.derive(outline, at, &mut taken);
            ids.of.insert(at, identity);
        }
        ids
    }

    pub fn get(&self, at: At) -> Option<&Identity> {
        self.of.get(&at)
    }

    fn derive(&self, outline: &Outline, at: At, taken: &mut Claims) -> Identity {
        let placed = (at != ROOT).then(|| self.in_outer_level(outline, at, taken));
        let marker = outline.level_marker(at);
        if let (Some(placed), None) = (&placed, marker) {
            return placed.clone();
        }
        let key = marker.map(|marker| outline[marker].texts("instance_key").concat());
        let container = ContainerId::level(
            &reflect::scene_identity(&outline[at].scene),
            &key.unwrap_or_default(),
            placed.as_ref().map(|placed| placed.id),
        );
        let dot = LocalId::path(".");
        Identity {
            level: at,
            container,
            id: container.child(&dot),
            rival: placed.as_ref().and_then(|placed| placed.rival),
            local: placed.map_or(dot, |placed| placed.local),
        }
    }

    fn in_outer_level(&self, outline: &Outline, at: At, taken: &mut Claims) -> Identity {
        let mut around = outline.ancestry(at).skip(1).filter_map(|at| self.get(at));
        let around = around.next().expect("the root has an identity");
        let (level, container) = (around.level, around.container);
        let mut inside = outline.ancestry(at).take_while(|&at| at != level);
        let instance = inside.find(|&inner| Some(inner) == outline[at].owner);
        let id_for = |local: &LocalId| match instance {
            Some(instance) => self.of[&instance].id.child(local),
            None => container.child(local),
        };

        let path = outline.path(instance.unwrap_or(level), at);
        let wanted = outline[at].pin().unwrap_or(LocalId::path(&path));
        let is_actor = outline.is_actor(at) && outline.level_marker(at).is_none();
        let wanted_id = id_for(&wanted);
        let rival = taken.get(&(wanted_id, is_actor)).copied();
        let numbered = (2..).map(|number| LocalId::path(format!("{path}#{number}")));
        let mut choices = [wanted, LocalId::path(&path)].into_iter().chain(numbered);
        let local = choices.find(|local| !taken.contains_key(&(id_for(local), is_actor)));
        let local = local.expect("the choices never end");
        taken.insert((id_for(&local), is_actor), at);
        // In the game only actors fall back. Those inside a clashing instance do so one by one.
        let id = if is_actor { id_for(&local) } else { wanted_id };
        Identity { level, container, id, local, rival }
    }
}
