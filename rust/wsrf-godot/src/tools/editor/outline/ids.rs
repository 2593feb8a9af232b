//! The ids and origins that the running game will derive, if the outline's root is its level.

use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::identity::{Container, OriginFacts, Tree};
use wsrf_core::{ContainerId, LocalId, StableId};

use super::{At, Outline, ROOT};
use crate::engine::reflect;
use crate::tools::editor::project;

/// The identities of one outline's nodes.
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
    pub first_claimant: Option<At>,
    /// It is a runtime actor, so the game gives it another id than `id`.
    pub is_runtime: bool,
}

/// Who has each id. Actors and other nodes do not compete, so the flag tells them apart.
type Claims = FxHashMap<(StableId, bool), At>;

impl Ids {
    /// Goes through the nodes in the order in which they will enter the tree.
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
            let identity = OutlineTree { outline, ids: &ids }.derive(at, &mut taken);
            ids.of.insert(at, identity);
        }
        ids
    }

    /// `None` for a node that no id depends on.
    pub fn get(&self, at: At) -> Option<&Identity> {
        self.of.get(&at)
    }

    /// Whether its `actor_origin`, or that of an actor around it, makes it a runtime actor.
    pub fn is_runtime(&self, at: At) -> bool {
        self.get(at).is_some_and(|identity| identity.is_runtime)
    }
}

/// An outline, with the identities that have been derived so far.
struct OutlineTree<'a> {
    outline: &'a Outline,
    ids: &'a Ids,
}

impl Tree for OutlineTree<'_> {
    type Node = At;

    fn parent(&self, &at: &At) -> Option<At> {
        self.outline[at].parent
    }

    fn owner(&self, &at: &At) -> Option<At> {
        self.outline[at].owner
    }

    fn is_actor(&self, &at: &At) -> bool {
        self.outline.is_actor(at)
    }

    fn pinned_id(&self, &at: &At) -> Option<LocalId> {
        self.outline[at].pin()
    }

    fn path(&self, &top: &At, &at: &At) -> String {
        self.outline.path(top, at)
    }

    fn given_id(&self, &at: &At) -> Option<StableId> {
        self.ids.get(at).filter(|_| self.is_actor(&at)).map(|identity| identity.id)
    }
}

impl OutlineTree<'_> {
    fn derive(&self, at: At, taken: &mut Claims) -> Identity {
        let outline = self.outline;
        let placed = (at != ROOT).then(|| self.in_outer_level(at, taken));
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
        let own = Container { tree: self, id: container, root: &at }.candidate(&at, 0);
        // The root of any other scene is judged as an instance that is placed in some level.
        let is_fixed = marker.is_some() || project::is_main_scene(&outline[at].scene);
        Identity {
            level: at,
            container,
            id: own.id,
            first_claimant: placed.as_ref().and_then(|placed| placed.first_claimant),
            local: placed.map_or(own.local, |placed| placed.local),
            is_runtime: self.is_runtime(at, is_fixed, None),
        }
    }

    fn in_outer_level(&self, at: At, taken: &mut Claims) -> Identity {
        let mut around = self.outline.ancestry(at).skip(1).filter_map(|at| self.ids.get(at));
        let around = around.next().expect("the root has an identity");
        let container = Container { tree: self, id: around.container, root: &around.level };

        let is_actor = self.is_actor(&at) && self.outline.level_marker(at).is_none();
        let claimed = container.claimed_id(&at);
        let first_claimant = taken.get(&(claimed, is_actor)).copied();
        let free = container.candidates(&at).find(|it| !taken.contains_key(&(it.id, is_actor)));
        let free = free.expect("the candidates never end");
        taken.insert((free.id, is_actor), at);
        Identity {
            level: around.level,
            container: around.container,
            // In the game only actors fall back. Those inside a clashing instance do so one by one.
            id: if is_actor { free.id } else { claimed },
            local: free.local,
            first_claimant,
            is_runtime: self.is_runtime(at, false, container.enclosing_actor(&at)),
        }
    }

    fn is_runtime(&self, at: At, is_fixed: bool, enclosing_actor: Option<At>) -> bool {
        self.outline.state_node(at).is_some_and(|state| {
            let facts = OriginFacts {
                chosen: self.outline[state].origin(),
                is_fixed,
                has_owner: true,
                is_in_runtime_actor: enclosing_actor.is_some_and(|at| self.ids.is_runtime(at)),
            };
            !facts.is_placed()
        })
    }
}
