//! Which id and which origin a node gets from its place in a tree.
//!
//! The running game and the editor both ask here, so an id that the editor shows, pins or lists in
//! the manifest is the id that the game derives. Saves hold these ids, so the rules never change.

use crate::{ContainerId, LocalId, StableId, numbered};

numbered!(
    /// The origin that a state node asks for.
    ActorOrigin {
        #[default]
        Auto = "ORIGIN_AUTO",
        Placed = "ORIGIN_PLACED",
        RuntimeSpawned = "ORIGIN_RUNTIME_SPAWNED",
    }
);

/// What decides whether an actor is placed or was spawned at run time.
#[derive(Clone, Copy, Debug)]
pub struct OriginFacts {
    /// What its state node asks for.
    pub chosen: ActorOrigin,
    /// It is a container's root or an autoload, so the game cannot spawn or remove it as an actor.
    pub is_fixed: bool,
    /// A scene owns its node.
    pub has_owner: bool,
    /// The nearest actor around it, within its container, is a runtime actor.
    pub is_in_runtime_actor: bool,
}

impl OriginFacts {
    /// Whether the actor is placed. If not, it is a runtime actor.
    pub fn is_placed(self) -> bool {
        self.is_fixed
            || match self.chosen {
                ActorOrigin::Auto => self.has_owner && !self.is_in_runtime_actor,
                ActorOrigin::Placed => true,
                ActorOrigin::RuntimeSpawned => false,
            }
    }
}

/// What the rules need to know of a tree of nodes: the game's own, or a scene file's.
pub trait Tree {
    /// A handle to one node.
    type Node: Clone + PartialEq;

    /// `None` for the top of the tree.
    fn parent(&self, node: &Self::Node) -> Option<Self::Node>;
    /// The root of the scene that the node is saved with. It is always an ancestor.
    fn owner(&self, node: &Self::Node) -> Option<Self::Node>;
    /// Whether the node has a state node.
    fn is_actor(&self, node: &Self::Node) -> bool;
    /// The node's `wsrf_id` metadata.
    fn pinned_id(&self, node: &Self::Node) -> Option<LocalId>;
    /// The path from `top` down to `node`, or `.` if they are the same.
    fn path(&self, top: &Self::Node, node: &Self::Node) -> String;
    /// The id that an actor was given, or `None` for any other node. It may differ from the id
    /// that its place gives now: that one was taken, or the actor has been moved since.
    fn given_id(&self, node: &Self::Node) -> Option<StableId>;

    /// Whether `node` is a descendant of `top`.
    fn is_below(&self, top: &Self::Node, node: &Self::Node) -> bool {
        std::iter::successors(self.parent(node), |above| self.parent(above))
            .any(|above| above == *top)
    }
}

/// An id that a placed node may get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The `wsrf_id` that would give the node this id.
    pub local: LocalId,
    /// The Stable ID that follows from it.
    pub id: StableId,
}

/// One container in a tree. Every node that it is asked about must be its root or below that.
pub struct Container<'a, T: Tree> {
    /// The tree that holds it.
    pub tree: &'a T,
    /// Its own id, from which those of its nodes are derived.
    pub id: ContainerId,
    /// Its root node.
    pub root: &'a T::Node,
}

impl<T: Tree> Container<'_, T> {
    /// The id that a placed node claims: by its `wsrf_id`, or else by its path.
    pub fn claimed_id(&self, node: &T::Node) -> StableId {
        self.candidate(node, 0).id
    }

    /// The ids that a placed node tries in turn, until one is free. The list has no end.
    pub fn candidates(&self, node: &T::Node) -> impl Iterator<Item = Candidate> {
        (0..).map(move |attempt| self.candidate(node, attempt))
    }

    /// Attempt 0 is the id that the node claims, 1 is by its path, and the others number that path.
    pub fn candidate(&self, node: &T::Node, attempt: u32) -> Candidate {
        let instance = self.instance_around(node);
        // The `wsrf_id` of a root tells it from its siblings, which are in another container.
        let uses_pin = attempt == 0 && node != self.root;
        let pinned = uses_pin.then(|| self.tree.pinned_id(node)).flatten();
        let local = pinned.unwrap_or_else(|| {
            let path = self.tree.path(instance.as_ref().unwrap_or(self.root), node);
            LocalId::path(if attempt > 1 { format!("{path}#{attempt}") } else { path })
        });
        let id = match &instance {
            Some(instance) => {
                let given = self.tree.given_id(instance);
                given.unwrap_or_else(|| self.claimed_id(instance)).child(&local)
            }
            None => self.id.child(&local),
        };
        Candidate { local, id }
    }

    /// The nearest actor around `node`, which may be the root.
    pub fn enclosing_actor(&self, node: &T::Node) -> Option<T::Node> {
        let parent = |below: &T::Node| (below != self.root).then(|| self.tree.parent(below))?;
        std::iter::successors(parent(node), parent).find(|above| self.tree.is_actor(above))
    }

    /// The scene instance that owns `node`, if that lies below the root.
    fn instance_around(&self, node: &T::Node) -> Option<T::Node> {
        let owner = self.tree.owner(node);
        owner.filter(|owner| owner != self.root && self.tree.is_below(self.root, owner))
    }
}
