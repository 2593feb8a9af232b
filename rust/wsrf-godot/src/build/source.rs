//! What a node that code made was made from, so that another can be made.

use super::{BuildError, attach, bundle, construct, instantiate, instantiate_file};
use crate::engine::{self, name, raw, reflect};
use godot::classes::Script;
use godot::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Source {
    pub class: StringName,
    /// Empty unless it is the root of a scene, or a placeholder for one.
    pub scene: GString,
    /// `None` leaves a scene's root the script that it has.
    pub script: Option<Gd<Script>>,
}

impl Source {
    pub fn of(node: &Gd<Node>) -> Self {
        let class = raw::class_name(node);
        let scene = match class == *name!("InstancePlaceholder") {
            true => engine::call(node, name!("get_instance_path"), &[]).to(),
            false => node.get_scene_file_path(),
        };
        Self { class, scene, script: reflect::script_of(node) }
    }

    /// What two nodes have in common if one can stand for the other. A scene's root may get
    /// another class in a later version of the game.
    pub fn kind(&self) -> GString {
        if self.scene.is_empty() { (&self.class).into() } else { self.scene.clone() }
    }

    /// A new node that has not entered the tree. Runs game code.
    pub fn make(&self) -> Result<Gd<Node>, BuildError> {
        // The variables that it is given make up for the arguments of its `_init`.
        let needs_arguments =
            |it: &&Gd<Script>| self.scene.is_empty() && !super::cache::can_attach(it);
        let bare = self
            .script
            .as_ref()
            .filter(needs_arguments)
            .filter(|it| it.get_instance_base_type() == self.class);
        let is_node = || godot::classes::ClassDb::singleton().is_parent_class(&self.class, "Node");
        let node = if let Some(made) =
            bare.filter(|_| is_node()).and_then(engine::variables::make_without_init)
        {
            made.to()
        } else if self.scene.is_empty() {
            construct(&self.class)?
        } else if self.class == *name!("InstancePlaceholder") {
            instantiate(&bundle::placeholder_scene(&self.scene))?
        } else {
            instantiate_file(&self.scene)?
        };
        let is_other = |it: &&Gd<Script>| reflect::script_of(&node).as_ref() != Some(*it);
        let script = self.script.as_ref().filter(|_| node.is_instance_valid()).filter(is_other);
        if let Some(Err(error)) = script.map(|script| attach(&node, Some(script))) {
            node.free();
            return Err(error);
        }
        if node.is_instance_valid() { Ok(node) } else { Err(BuildError::Freed) }
    }
}
