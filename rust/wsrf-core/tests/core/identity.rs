use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::collections::HashSet;
use wsrf_core::identity::{ActorOrigin, Container, OriginFacts, Tree};
use wsrf_core::{ContainerId, LocalId, StableId};

#[derive(Clone, Debug, Default)]
struct Node {
    name: String,
    parent: Option<usize>,
    owner: Option<usize>,
    pin: Option<LocalId>,
    is_actor: bool,
    given: Option<StableId>,
}

/// Parents come before their children, and node 0 is the top.
#[derive(Clone, Debug)]
struct Scene(Vec<Node>);

impl Tree for Scene {
    type Node = usize;

    fn parent(&self, &node: &usize) -> Option<usize> {
        self.0[node].parent
    }

    fn owner(&self, &node: &usize) -> Option<usize> {
        self.0[node].owner
    }

    fn is_actor(&self, &node: &usize) -> bool {
        self.0[node].is_actor
    }

    fn pinned_id(&self, &node: &usize) -> Option<LocalId> {
        self.0[node].pin.clone()
    }

    fn path(&self, top: &usize, &node: &usize) -> String {
        let mut steps = self.ancestry(node);
        steps.truncate(steps.iter().position(|step| step == top).unwrap());
        let names: Vec<_> = steps.iter().rev().map(|&step| &*self.0[step].name).collect();
        if names.is_empty() { ".".into() } else { names.join("/") }
    }

    fn given_id(&self, &node: &usize) -> Option<StableId> {
        self.0[node].given
    }
}

fn level() -> ContainerId {
    ContainerId::level("res://cellar.tscn", "", None)
}

impl Scene {
    fn new() -> Self {
        Self(vec![Node::default()])
    }

    fn add(&mut self, name: &str, parent: usize, owner: usize) -> usize {
        let (parent, owner) = (Some(parent), Some(owner));
        self.0.push(Node { name: name.into(), parent, owner, ..Node::default() });
        self.0.len() - 1
    }

    fn ancestry(&self, node: usize) -> Vec<usize> {
        std::iter::successors(Some(node), |node| self.parent(node)).collect()
    }

    fn container<'a>(&'a self, root: &'a usize) -> Container<'a, Self> {
        Container { tree: self, id: level(), root }
    }

    /// Gives each actor its first free id, as the game does when the level enters.
    /// Returns the id and the local id of every node.
    fn enter(&self) -> Vec<(StableId, LocalId)> {
        let (mut scene, mut taken, mut all) = (self.clone(), HashSet::new(), Vec::new());
        for node in 0..scene.0.len() {
            let is_actor = scene.is_actor(&node);
            let container = scene.container(&0);
            let found = container.candidates(&node).find(|it| !is_actor || taken.insert(it.id));
            let found = found.unwrap();
            scene.0[node].given = is_actor.then_some(found.id);
            all.push((found.id, found.local));
        }
        all
    }
}

/// Scenes with nested instances, and with few different pins, so that many of them clash.
fn scenes() -> impl Strategy<Value = Scene> {
    let pin = proptest::option::weighted(0.4, "n[1-3]|n1#2|rat");
    let node = (any::<Index>(), any::<Index>(), pin, any::<bool>());
    proptest::collection::vec(node, 1..24).prop_map(|nodes| {
        let mut scene = Scene::new();
        for (parent, owner, pin, is_actor) in nodes {
            let parent = parent.index(scene.0.len());
            let number = scene.0.iter().filter(|it| it.parent == Some(parent)).count() + 1;
            let owner = *owner.get(&scene.ancestry(parent));
            let node = scene.add(&format!("n{number}"), parent, owner);
            scene.0[node].pin = pin.as_deref().and_then(LocalId::pinned);
            scene.0[node].is_actor = is_actor;
        }
        scene
    })
}

#[test]
fn a_node_is_known_by_its_path_from_the_instance_that_owns_it() {
    let mut scene = Scene::new();
    let wing = scene.add("Wing", 0, 0);
    let nest = scene.add("Nest", wing, 0);
    let (pup, added) = (scene.add("Pup", nest, nest), scene.add("Egg", nest, 0));
    let id_of = |node| scene.container(&0).claimed_id(&node);
    assert_eq!(id_of(0), level().child(&LocalId::path(".")));
    assert_eq!(id_of(nest), level().child(&LocalId::path("Wing/Nest")));
    assert_eq!(id_of(pup), id_of(nest).child(&LocalId::path("Pup")));
    assert_eq!(id_of(added), level().child(&LocalId::path("Wing/Nest/Egg")));
    // An owner outside the container is not an instance inside it.
    assert_eq!(scene.container(&nest).claimed_id(&added), level().child(&LocalId::path("Egg")));
}

#[test]
fn a_node_tries_its_pin_then_its_path_then_numbered_paths_and_a_root_ignores_its_pin() {
    let mut scene = Scene::new();
    let rat = scene.add("Rat", 0, 0);
    scene.0[rat].pin = LocalId::pinned("king");
    let tried = |root| -> Vec<_> {
        scene.container(&root).candidates(&rat).take(4).map(|it| it.local).collect()
    };
    assert_eq!(tried(0), ["king", "Rat", "Rat#2", "Rat#3"].map(LocalId::path));
    assert_eq!(tried(rat)[0], LocalId::path("."));
}

#[test]
fn a_node_inside_an_actor_follows_the_id_that_the_actor_was_given() {
    let mut scene = Scene::new();
    let nest = scene.add("Nest", 0, 0);
    let pup = scene.add("Pup", nest, nest);
    let given = StableId::random();
    scene.0[nest].given = Some(given);
    assert_eq!(scene.container(&0).claimed_id(&pup), given.child(&LocalId::path("Pup")));
}

#[test]
fn the_origin_follows_the_state_node_then_the_owner_and_the_actor_around_it() {
    use ActorOrigin::*;
    let is_placed = |chosen, is_fixed, has_owner, is_in_runtime_actor| {
        OriginFacts { chosen, is_fixed, has_owner, is_in_runtime_actor }.is_placed()
    };
    assert!(is_placed(Auto, false, true, false));
    assert!(!is_placed(Auto, false, false, false), "code added it");
    assert!(!is_placed(Auto, false, true, true), "it came inside a runtime actor");
    assert!(is_placed(Placed, false, false, true));
    assert!(!is_placed(RuntimeSpawned, false, true, false));
    assert!(is_placed(RuntimeSpawned, true, false, true), "a root is always placed");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn pinning_each_node_to_its_local_id_keeps_all_ids_through_any_renaming(scene in scenes()) {
        let before = scene.enter();
        let mut edited = scene.clone();
        for (node, (_, local)) in edited.0.iter_mut().zip(&before).skip(1) {
            node.pin = Some(local.clone());
            node.name += " renamed";
        }
        prop_assert_eq!(edited.enter(), before);
    }

    #[test]
    fn without_pins_no_two_nodes_claim_one_id(mut scene in scenes()) {
        scene.0.iter_mut().for_each(|node| node.pin = None);
        let ids: HashSet<_> =
            (0..scene.0.len()).map(|node| scene.container(&0).claimed_id(&node)).collect();
        prop_assert_eq!(ids.len(), scene.0.len());
    }

    #[test]
    fn nothing_outside_a_container_changes_its_ids(scene in scenes(), root: Index) {
        let root = root.index(scene.0.len());
        let is_inside = |node: &usize| scene.is_below(&root, node);
        let mut other = scene.clone();
        for node in (0..scene.0.len()).filter(|node| !is_inside(node)) {
            other.0[node].name += " renamed";
            other.0[node].pin = LocalId::pinned("other");
            other.0[node].given = Some(StableId::random());
        }
        for node in (0..scene.0.len()).filter(is_inside).chain([root]) {
            let id_in = |scene: &Scene| scene.container(&root).claimed_id(&node);
            prop_assert_eq!(id_in(&scene), id_in(&other));
        }
    }

    #[test]
    fn the_enclosing_actor_is_the_nearest_within_the_container(
        scene in scenes(), node: Index, root: Index,
    ) {
        let ancestry = scene.ancestry(node.index(scene.0.len()));
        let depth = root.index(ancestry.len());
        let nearest = ancestry[1..=depth].iter().copied().find(|above| scene.is_actor(above));
        prop_assert_eq!(scene.container(&ancestry[depth]).enclosing_actor(&ancestry[0]), nearest);
    }
}
