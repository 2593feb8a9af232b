//! Tells what a baseline does not have, for the warnings of missed state.

use super::layout::Layout;
use super::{Component, Stage, builtin};
use crate::engine::reflect;
use godot::prelude::*;

/// A scene stores these only once they have been set.
const STORED_WHEN_SET: [&str; 2] = ["blend_shapes/", "instance_shader_parameters/"];
/// Animations, skeleton modifiers and the physics engine write these, or another field has them.
const DRIVEN: [&str; 4] = ["bones/", "parameters/", "libraries", "attachments/"];

impl Layout {
    fn covers(&self, node: &Gd<Node>, property: &str) -> bool {
        let fields = self.fields.iter().filter(|field| field.stage != Stage::Audit);
        // A capturer that the project has turned off is the project's choice, as an exclusion is.
        let mut names = (fields.map(|field| &*field.label))
            .chain(self.excluded.iter().map(String::as_str))
            .chain(builtin::names_for(node).map(|name| -> &str { name }));
        names.any(|name| builtin::is_same_state(node, name, property))
    }
}

impl Component {
    /// The stored properties of its node that are neither captured nor excluded.
    pub fn uncaptured_properties(&self) -> Vec<StringName> {
        let Some(node) = self.node().filter(|_| super::external::is_enabled(builtin::STORED))
        else {
            return Vec::new();
        };
        let layout = &self.captured.layout;
        let has_items = layout.fields.iter().any(|field| &*field.label == builtin::stored::ITEMS);
        let is_uncaptured = |property: &reflect::Property| {
            let name = property.name.to_string();
            let starts_with = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
            let is_stored = property.is_stored() || starts_with(&STORED_WHEN_SET);
            let is_item = has_items && name.contains('/');
            is_stored
                && !property.is_variable()
                && !property.is_read_only()
                && !starts_with(&DRIVEN)
                && !is_item
                && !builtin::is_structure(&name)
                && !builtin::stored::is_not_state(&node, &name)
                && !layout.covers(&node, &name)
        };
        reflect::properties(&node).into_iter().filter(is_uncaptured).map(|it| it.name).collect()
    }

    /// Whether the game's own code saves some of this component's state.
    pub fn has_custom_state(&self) -> bool {
        let mut fields = self.captured.layout.fields.iter();
        fields.any(|field| matches!(field.stage, Stage::External | Stage::Custom))
    }
}
