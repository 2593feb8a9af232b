//! How to make an actor again, as its author placed it.

mod bundle;
mod cache;
mod index;
mod layer;
mod locals;
pub mod recipe;
mod recording;
mod scene;
mod source;

pub use index::is_actor_scene;
pub use recipe::{Part, Recipe};
pub use source::Source;

use crate::engine::marker_index::Marker;
use crate::engine::{self, reflect};
use crate::refs::connection::Connection;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use recording::Recording;
use rustc_hash::{FxHashMap, FxHashSet};
use scene::Placement;
use std::rc::Rc;
use std::rc::Weak;

crate::runtime::part! {
    /// What is known of the scenes and scripts that actors are built from.
    pub struct Memory {
        scenes: FxHashMap<String, Rc<cache::CachedScene>>,
        attachable_scripts: FxHashSet<InstanceId>,
        property_lists: recording::property_list::Kinds,
        /// Actors enter scene by scene, so the last owner is nearly always the next.
        last_owner: Weak<scene::Owner>,
    }
}

/// What an actor's nodes can be made from.
#[derive(Clone, Default)]
pub enum Blueprint {
    /// A container's root, an autoload, or a runtime actor with no scene file.
    #[default]
    None,
    /// A runtime actor's scene.
    File(GString),
    /// A scene, and the actor's path in it. A save names this for an actor that has changed level.
    Branch(GString, String),
    /// A scene file describes it. This costs nothing until it is needed.
    Placed(Placement),
    /// Its nodes were noted as they entered.
    Recorded(Rc<Recording>),
}

/// Why a node cannot be made. Each message gives the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(
        "it is an autoload, a level's root or a spawned actor with no scene file, which cannot be made again. Keep it alive, or call unregister_actor() before freeing it"
    )]
    NoBlueprint,
    #[error("its scene \"{0}\" cannot be loaded. Restore that file")]
    Load(GString),
    #[error("its scene \"{0}\" cannot be instantiated. Open it to see why")]
    Instantiate(GString),
    #[error("a scene that it uses is missing. Restore that file")]
    MissingScene,
    #[error("the scene \"{0}\" no longer describes it. Reload the level")]
    NotDescribed(String),
    #[error("{0} is not a node class that can be instantiated. Use a concrete class")]
    Class(StringName),
    #[error(
        "its script \"{0}\" is abstract, or its _init has required arguments. Give them defaults"
    )]
    Init(GString),
    #[error("its script does not extend {0}. Give it a script that does")]
    Base(StringName),
    #[error("a script freed one of its nodes while it was being made")]
    Freed,
}

/// A new actor that has not entered the tree.
pub struct Built {
    pub root: Gd<Node>,
    /// Nodes whose owner lies outside the actor, and so can only be set once it has a parent.
    pub owned: Vec<(InstanceId, InstanceId)>,
    /// The connections that a respawn makes once it is certain that the actor will enter.
    pub connections: Vec<Connection>,
}

/// Drops what was kept for a level that has left.
pub fn release(level: InstanceId) {
    cache::release(level);
    recording::clear();
}

impl Blueprint {
    /// Call as the actor enters the tree.
    pub fn for_placed(actor: &Gd<Node>, marker: Marker) -> Self {
        let placed = engine::raw::owner(actor).and_then(|owner| {
            let placement = Placement::of(actor, &owner)?;
            // Looking into the scene would mean loading its file again, so that is the last resort.
            let is_described = if [&owner, actor].into_iter().any(engine::raw::is_ready) {
                placement.is_described()
            } else {
                marker.from_scene || placement.is_instance()
            };
            is_described.then_some(placement)
        });
        placed.map_or_else(|| Self::Recorded(Rc::new(Recording::of(actor))), Self::Placed)
    }

    /// A runtime actor can be made again only from its scene file.
    pub fn for_runtime(actor: &Gd<Node>) -> Self {
        let file = actor.get_scene_file_path();
        if file.is_empty() { Self::None } else { Self::File(file) }
    }

    /// The scene and the path in it by which a save can make the actor anywhere. The path is empty
    /// for a scene's root.
    pub fn origin(&self) -> Option<(String, String)> {
        match self {
            Self::File(file) => Some((file.to_string(), String::new())),
            Self::Branch(file, path) => Some((file.to_string(), path.clone())),
            Self::Placed(placement) => Some(placement.origin()),
            Self::Recorded(recording) => Some((recording.scene()?, String::new())),
            Self::None => None,
        }
    }

    /// Whether a node that no scene owns is made again anyway.
    pub fn has_recorded(&self, node: InstanceId) -> bool {
        matches!(self, Self::Recorded(recording) if recording.has(node))
    }

    /// Runs game code.
    pub fn build(&self) -> Result<Built, BuildError> {
        match self {
            Self::None => Err(BuildError::NoBlueprint),
            Self::File(path) => Ok(Built::of(instantiate_file(path)?)),
            Self::Branch(file, path) => Ok(Built::of(instantiate_branch(file, path)?)),
            Self::Placed(placement) => placement.build(),
            Self::Recorded(recording) => recording.build(),
        }
    }
}

impl Built {
    fn of(root: Gd<Node>) -> Self {
        Self { root, owned: Vec::new(), connections: Vec::new() }
    }
}

fn instantiate_file(path: &GString) -> Result<Gd<Node>, BuildError> {
    instantiate(&cache::load(&path.to_string()).ok_or_else(|| BuildError::Load(path.clone()))?)
}

/// The path comes from a save, so it has to lead down to an actor.
fn instantiate_branch(file: &GString, path: &str) -> Result<Gd<Node>, BuildError> {
    let whole = instantiate_file(file)?;
    let found = crate::refs::address::follow(&whole, path)
        .filter(|it| *it != whole && engine::marker_index::ACTORS.has(it));
    if let Some((branch, mut parent)) = found.as_ref().and_then(|it| Some((it, it.get_parent()?))) {
        let mut owned = Vec::new();
        engine::walk(branch, |node| {
            owned.extend((node.get_owner().as_ref() == Some(&whole)).then(|| node.clone()));
            true
        });
        owned.iter_mut().for_each(|node| node.set_owner(Gd::null_arg()));
        parent.remove_child(branch);
        // So that its % names work, and a lost node is noticed.
        owned.iter_mut().filter(|node| *node != branch).for_each(|node| node.set_owner(branch));
    }
    whole.free();
    found.ok_or_else(|| BuildError::NotDescribed(file.to_string()))
}

fn instantiate(scene: &Gd<PackedScene>) -> Result<Gd<Node>, BuildError> {
    scene.instantiate().ok_or_else(|| BuildError::Instantiate(scene.get_path()))
}

fn construct(class: &StringName) -> Result<Gd<Node>, BuildError> {
    let classes = ClassDb::singleton();
    let can = classes.class_exists(class)
        && classes.is_parent_class(class, "Node")
        && classes.can_instantiate(class);
    let node = can.then(|| classes.instantiate(class).try_to().ok()).flatten();
    node.ok_or_else(|| BuildError::Class(class.clone()))
}

/// Gives a node another script, or none.
fn attach(node: &Gd<Node>, script: Option<&Gd<Script>>) -> Result<(), BuildError> {
    if let Some(script) = script {
        if !node.is_class(&GString::from(&script.get_instance_base_type())) {
            return Err(BuildError::Base(engine::raw::class_name(node)));
        }
        if !cache::can_attach(script) {
            return Err(BuildError::Init(script.get_path()));
        }
    }
    // As in the engine, the new script gets the exported values that the old one had.
    let variables =
        reflect::script_of(node).map(|old| reflect::variables(&old)).unwrap_or_default();
    let stored = variables.iter().filter(|variable| variable.is_stored());
    let values: Vec<_> =
        stored.map(|variable| (&variable.name, engine::get(node, &variable.name))).collect();
    engine::set(node, engine::name!("script"), &script.cloned().to_variant());
    values.iter().for_each(|(name, value)| engine::set(node, name, value));
    Ok(())
}

/// Frees a half-built actor if `finish` fails.
fn complete(
    mut built: Built,
    finish: impl FnOnce(&mut Built) -> Result<(), BuildError>,
) -> Result<Built, BuildError> {
    match finish(&mut built) {
        _ if !built.root.is_instance_valid() => Err(BuildError::Freed),
        Ok(()) => Ok(built),
        Err(cause) => {
            built.root.free();
            Err(cause)
        }
    }
}
