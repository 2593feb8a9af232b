//! An actor's script variables alone.

use super::{Baseline, Change, Delta, Stage};
use crate::engine::Diagnostics;

impl Baseline {
    pub fn is_scripted(&self) -> bool {
        self.components.iter().any(|component| component.captured.layout.traits.scripted)
    }

    pub fn diff_variables(&self) -> Delta {
        let mut delta = Delta::default();
        for (at, component) in self.components.iter().enumerate() {
            for (index, field) in component.captured.fields_in(Stage::Script) {
                let changed = component.node().filter(|node| {
                    !component.captured.field_matches(index, component.handle, node)
                });
                let value =
                    changed.map(|node| field.capture(&node, &node, &mut Diagnostics::default()));
                delta.changes.extend(value.map(|value| Change {
                    component: at as u32,
                    field: index as u32,
                    value,
                    version: 1,
                }));
            }
        }
        delta
    }

    pub fn restore_variables(&self, target: &Delta) {
        for (at, field, node) in self.present_fields(target, Stage::Script) {
            let name = &self.components[at].captured.layout.fields[field].name;
            self.target_value(target, at, field).restore(&node, name);
        }
    }
}
