//! Scripts make unique names from `get_instance_id()`. A new node must keep its own.

use super::Stage;
use super::baseline::Component;
use crate::state::value::Value;
use godot::prelude::*;
use std::rc::Rc;

impl Component {
    /// Puts `new` in the place of the old node's id, in the variables that hold it as a number or
    /// within a text. Call before the component is bound to the new node.
    pub(super) fn follow_instance_id(&mut self, new: InstanceId) {
        let (old, new) = (self.handle.id().to_i64(), new.to_i64());
        if old == new || !self.captured.layout.traits.scripted {
            return;
        }
        let with_new_id = |value: &Variant| match value.get_type() {
            VariantType::INT => (value.to::<i64>() == old).then(|| new.to_variant()),
            kind @ (VariantType::STRING | VariantType::STRING_NAME) => {
                // An id has more digits than most texts have letters.
                let text = Some(value.stringify())
                    .filter(|it| it.len() > old.unsigned_abs().ilog10() as usize)?;
                let old = GString::from(&old.to_string());
                let text = text.contains(&old).then(|| text.replace(&old, &new.to_string()))?;
                let is_name = kind == VariantType::STRING_NAME;
                Some(if is_name { StringName::from(&text).to_variant() } else { text.to_variant() })
            }
            _ => None,
        };
        let variables = self.captured.held().take_while(|(field, _)| field.stage == Stage::Script);
        let renewed = |(at, (_, value)): (usize, (_, &Value))| match value {
            Value::Plain(value) => Some((at, with_new_id(value)?)),
            _ => None,
        };
        for (at, value) in Vec::from_iter(variables.enumerate().filter_map(renewed)) {
            Rc::make_mut(&mut self.captured).replace(at, &value);
        }
    }
}
