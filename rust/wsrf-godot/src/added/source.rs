//! What a node that code made was made from, so that another can be made.

use crate::engine::{self, name, raw, reflect};
use godot::classes::{ClassDb, Script};
use godot::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Source {
    pub class: StringName,
    /// Empty unless it is the root of a scene.
    pub scene: GString,
    pub script: Option<Gd<Script>>,
}

/// Why a node cannot be made again. Each message goes on from the node's name.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("its scene \"{0}\" cannot be loaded. Restore that file")]
    Scene(GString),
    #[error("{0} is not a node class that can be instantiated. Use a concrete class")]
    Class(StringName),
    #[error("its script is abstract, or its _init has required arguments. Give them defaults")]
    Init,
    #[error("its script does not extend {0}. Give it a script that does")]
    Base(StringName),
    #[error("its script freed it while it was being made")]
    Freed,
}

impl Source {
    pub fn of(node: &Gd<Node>) -> Self {
        Self {
            class: raw::class_name(node),
            scene: node.get_scene_file_path(),
            script: reflect::script_of(node),
        }
    }

    /// A new node that has not entered the tree. Runs game code.
    pub fn make(&self) -> Result<Gd<Node>, SourceError> {
        let node = if self.scene.is_empty() { self.construct()? } else { self.instantiate()? };
        if !node.is_instance_valid() {
            return Err(SourceError::Freed);
        }
        if let Some(script) = &self.script
            && reflect::script_of(&node).as_ref() != Some(script)
        {
            if let Err(error) = check_script(script, &node) {
                node.free();
                return Err(error);
            }
            engine::set(&node, name!("script"), &script.to_variant());
        }
        if node.is_instance_valid() { Ok(node) } else { Err(SourceError::Freed) }
    }

    fn construct(&self) -> Result<Gd<Node>, SourceError> {
        let (classes, class) = (ClassDb::singleton(), &self.class);
        let can = classes.class_exists(class)
            && classes.is_parent_class(class, "Node")
            && classes.can_instantiate(class);
        let node = can.then(|| classes.instantiate(class).try_to().ok()).flatten();
        node.ok_or_else(|| SourceError::Class(class.clone()))
    }

    fn instantiate(&self) -> Result<Gd<Node>, SourceError> {
        let scene = try_load::<PackedScene>(&self.scene).ok();
        scene
            .and_then(|scene| scene.instantiate())
            .ok_or_else(|| SourceError::Scene(self.scene.clone()))
    }
}

fn check_script(script: &Gd<Script>, node: &Gd<Node>) -> Result<(), SourceError> {
    if !node.is_class(&GString::from(&script.get_instance_base_type())) {
        return Err(SourceError::Base(raw::class_name(node)));
    }
    if reflect::can_attach(script) { Ok(()) } else { Err(SourceError::Init) }
}
