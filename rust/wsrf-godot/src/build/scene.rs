//! Makes one actor from the rows that the scenes around it have for it. The order is the engine's:
//! first the scene that placed the actor, then each scene that inherits or edits that one.

use super::BuildError;
use super::layer::Layer;
use super::locals::SharedLocals;
use super::{Built, cache, complete, instantiate_file};
use crate::engine;
use crate::runtime::runtime;
use crate::state::value::NodeRef;
use godot::classes::ResourceLoader;
use godot::prelude::*;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::rc::{Rc, Weak};

/// Where a scene file has put an actor.
#[derive(Clone)]
pub struct Placement {
    owner: Rc<Owner>,
    path: Box<str>,
    /// Its own scene, if it is an instance.
    file: GString,
}

/// The root of a loaded scene.
pub struct Owner {
    node: NodeRef,
    file: String,
    outer: Option<Placement>,
    shared_locals: SharedLocals,
}

impl Placement {
    /// `None` if the owner, or a scene around it, has no file to load.
    pub(super) fn of(node: &Gd<Node>, owner: &Gd<Node>) -> Option<Self> {
        let last = runtime()
            .build
            .last_owner
            .read(Weak::upgrade)
            .filter(|last| last.node.id() == owner.instance_id_unchecked());
        let described = last.or_else(|| {
            let file = owner.get_scene_file_path();
            if file.is_empty() || !ResourceLoader::singleton().exists(&file) {
                return None;
            }
            let outer = match owner.get_owner() {
                Some(outer) => Some(Self::of(owner, &outer)?),
                None => None,
            };
            Some(Rc::new(Owner {
                node: NodeRef::new(owner.instance_id()),
                file: file.to_string(),
                outer,
                shared_locals: SharedLocals::default(),
            }))
        })?;
        runtime().build.last_owner.set(Rc::downgrade(&described));
        Some(Self {
            owner: described,
            path: engine::path_from(owner, node).into(),
            file: engine::raw::scene_file(node),
        })
    }

    pub(super) fn is_instance(&self) -> bool {
        !self.file.is_empty()
    }

    pub(super) fn origin(&self) -> (String, String) {
        match self.is_instance() && super::is_actor_scene(&self.file.to_string()) == Some(true) {
            true => (self.file.to_string(), String::new()),
            false => (self.owner.file.clone(), self.path.to_string()),
        }
    }

    pub(super) fn is_described(&self) -> bool {
        self.layers().iter().any(|layer| layer.row_of_actor().is_some())
    }

    fn layers(&self) -> SmallVec<[Layer<'_>; 2]> {
        let mut layers = SmallVec::new();
        let (mut owner, mut path) = (&self.owner, Cow::from(&*self.path));
        loop {
            let start = layers.len();
            let own = cache::index(&owner.file, owner.node.id());
            layers.extend(std::iter::successors(own, |index| index.base.clone()).map(|index| {
                Layer {
                    index,
                    owner: owner.node.id(),
                    path: path.clone(),
                    shared_locals: &owner.shared_locals,
                }
            }));
            layers[start..].reverse();
            let Some(outer) = &owner.outer else {
                return layers;
            };
            (owner, path) = (&outer.owner, format!("{}/{path}", outer.path).into());
        }
    }

    pub(super) fn build(&self) -> Result<Built, BuildError> {
        let layers = self.layers();
        let first = layers.iter().find_map(|layer| Some((layer, layer.row_of_actor()?)));
        let (root, is_set_up) = match first {
            Some((layer, row)) => layer.create(row)?,
            // Code put the instance into its level before that entered the tree.
            None if self.is_instance() => (instantiate_file(&self.file)?, false),
            None => return Err(BuildError::NotDescribed(self.owner.file.clone())),
        };
        complete(Built::of(root), |built| {
            layers.iter().try_for_each(|layer| layer.apply(built, is_set_up))
        })
    }
}
