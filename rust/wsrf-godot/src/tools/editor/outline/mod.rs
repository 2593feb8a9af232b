//! A scene reduced to what WSRF reads of it.
//!
//! An outline comes from a scene file, with nothing instantiated, or from the nodes being edited.
//! Ids, checks, pinning and the manifest work on outlines, so all of them agree.

mod ids;
mod read;

use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::identity::ActorOrigin;
use wsrf_core::{LocalId, Policy, Profile, TagError, TagKind, Tags};

pub use ids::Ids;
pub use read::Files;

use crate::actor::lifecycle::{metadata, settings};
use crate::engine::{self, Diagnostics};

/// An item's place in its outline. The root's is [`ROOT`].
pub type At = usize;
/// The place of the scene's root.
pub const ROOT: At = 0;

/// The metadata that pins a node's local id.
pub const ID_META: &str = "wsrf_id";

/// One node.
#[derive(Default)]
pub struct Item {
    pub name: String,
    pub class: String,
    /// The file of a root or of a scene instance, else empty.
    pub scene: String,
    pub parent: Option<At>,
    pub owner: Option<At>,
    pub children: Vec<At>,
    /// In an outline of edited nodes.
    pub node: Option<Gd<Node>>,
    properties: FxHashMap<&'static str, Variant>,
    /// Its first child of each kind, noted once because a level may have thousands of children.
    state_node: Option<At>,
    level_marker: Option<At>,
}

/// The nodes of one scene, with those of its instances.
pub struct Outline {
    items: Vec<Item>,
}

impl Item {
    /// Whether it is a `WsrfStateNode`.
    pub fn is_state_node(&self) -> bool {
        self.class == "WsrfStateNode"
    }

    /// Whether it is a `WsrfLevel`.
    pub fn is_level_marker(&self) -> bool {
        self.class == "WsrfLevel"
    }

    /// The script that is attached to it.
    pub fn script(&self) -> Option<Gd<Script>> {
        self.get("script")
    }

    /// Its `wsrf_id`, if that is text or a whole number.
    pub fn pin(&self) -> Option<LocalId> {
        let pin = self.properties.get("metadata/wsrf_id").filter(|pin| metadata::is_id(pin))?;
        LocalId::pinned(&pin.stringify().to_string())
    }

    /// A property that holds a string or an array of them.
    pub fn texts(&self, property: &str) -> Vec<String> {
        self.properties.get(property).map(engine::texts).unwrap_or_default()
    }

    /// What a state node's `actor_origin` asks for.
    pub fn origin(&self) -> ActorOrigin {
        self.get("actor_origin").and_then(ActorOrigin::from_number).unwrap_or_default()
    }

    /// A state node's `reset_policy`.
    pub fn policy_resource(&self) -> Option<Gd<Resource>> {
        self.get("reset_policy")
    }

    /// A state node's policy, which is the default one if it has none.
    pub fn policy(&self) -> Policy {
        settings::read_policy(&self.policy_resource().to_variant(), &mut Diagnostics::default())
            .unwrap_or_default()
    }

    fn get<T: FromGodot>(&self, property: &str) -> Option<T> {
        self.properties.get(property)?.try_to().ok()
    }
}

impl std::ops::Index<At> for Outline {
    type Output = Item;

    fn index(&self, at: At) -> &Item {
        &self.items[at]
    }
}

impl Outline {
    fn new(mut items: Vec<Item>) -> Self {
        for at in 0..items.len() {
            let first = |accepts: fn(&Item) -> bool| {
                let mut children = items[at].children.iter().copied();
                children.find(|&child| accepts(&items[child]))
            };
            let found = (first(Item::is_state_node), first(Item::is_level_marker));
            (items[at].state_node, items[at].level_marker) = found;
        }
        Self { items }
    }

    /// All items, each parent before its children.
    pub fn in_tree_order(&self) -> Vec<At> {
        self.below(ROOT, |_| true)
    }

    /// An actor's node and its descendants, down to but not into another actor.
    pub fn components(&self, actor: At) -> Vec<At> {
        self.below(actor, |at| !self.is_actor(at))
    }

    /// The item itself, then each ancestor.
    pub fn ancestry(&self, at: At) -> impl Iterator<Item = At> {
        std::iter::successors(Some(at), |&at| self[at].parent)
    }

    /// The path from an ancestor down to `to`.
    pub fn path(&self, from: At, to: At) -> String {
        let steps = self.ancestry(to).take_while(|&at| at != from);
        let mut names: Vec<_> = steps.map(|at| self[at].name.as_str()).collect();
        names.reverse();
        if names.is_empty() { ".".to_owned() } else { names.join("/") }
    }

    /// The first state node among the children. Only that one counts.
    pub fn state_node(&self, actor: At) -> Option<At> {
        self[actor].state_node
    }

    /// The first `WsrfLevel` among the children.
    pub fn level_marker(&self, level: At) -> Option<At> {
        self[level].level_marker
    }

    /// Whether the node has a state node.
    pub fn is_actor(&self, at: At) -> bool {
        self.state_node(at).is_some()
    }

    /// The state node's regions, and the metadata of the node and its ancestors.
    pub fn regions(&self, at: At) -> (Tags, Vec<TagError>) {
        let own = self.state_node(at).map(|state| self[state].texts("regions"));
        let inherited =
            self.ancestry(at).filter_map(|at| self[at].properties.get("metadata/wsrf_regions"));
        let inherited =
            inherited.filter(|value| metadata::is_regions(value)).flat_map(engine::texts);
        Tags::parse(TagKind::Region, own.into_iter().flatten().chain(inherited))
    }

    /// What the actor's record will say of its policy, regions and priority.
    pub fn profile(&self, actor: At) -> Option<Profile> {
        let state = &self[self.state_node(actor)?];
        Some(Profile {
            policy: state.policy(),
            regions: self.regions(actor).0.or_default_region(),
            priority: state.get("reset_priority").unwrap_or_default(),
        })
    }

    fn below(&self, top: At, enters: impl Fn(At) -> bool) -> Vec<At> {
        let (mut found, mut pending) = (Vec::new(), vec![top]);
        while let Some(at) = pending.pop() {
            found.push(at);
            pending.extend(self[at].children.iter().rev().filter(|&&child| enters(child)));
        }
        found
    }
}
