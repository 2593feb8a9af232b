//! The part of a layout that comes from the node's class, which all its scripts share.

use super::rules::ClassRule;
use super::{Field, builtin, external};
use crate::engine::{Handle, IsA, name};
use crate::runtime::runtime;
use godot::prelude::*;

#[derive(Clone)]
pub struct NativeFields {
    pub(super) fields: Vec<Field>,
    pub(super) rules: Vec<&'static ClassRule>,
    pub(super) has_stored: bool,
}

impl NativeFields {
    pub(super) fn of(node: &Gd<Node>) -> Self {
        // A script may add to the properties that the node lists, or change them.
        if [name!("_get_property_list"), name!("_validate_property")]
            .into_iter()
            .any(|it| node.has_method(it))
        {
            return Self::find(node);
        }
        let (cache, class) = (&runtime().capture.native_fields, Handle::of(node).class());
        cache.read(|known| known.get(&class).cloned()).unwrap_or_else(|| {
            let found = Self::find(node);
            cache.with(|known| known.insert(class, found.clone()));
            found
        })
    }

    fn find(node: &Gd<Node>) -> Self {
        let (mut fields, mut rules) = (Vec::new(), Vec::new());
        for capturer in builtin::ALL.iter().filter(|capturer| external::is_enabled(capturer.id)) {
            for rule in capturer
                .rules
                .iter()
                .filter(|rule| rule.classes.iter().any(|class| node.is_a(class)))
            {
                fields.extend(
                    rule.properties.iter().map(|property_rule| {
                        Field::from_rule(node, property_rule, capturer.id, rule)
                    }),
                );
                rules.push(rule);
            }
        }
        let stored = external::is_enabled(builtin::STORED).then(|| builtin::stored::fields(node));
        let has_stored = stored.as_ref().is_some_and(|stored| !stored.is_empty());
        fields.extend(stored.into_iter().flatten());

        Self { fields, rules, has_stored }
    }
}
