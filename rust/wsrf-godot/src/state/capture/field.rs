//! One captured value of a component: how it is read and written.

use super::builtin;
use super::external::External;
use super::rules::{ClassRule, Probe, PropertyRule, ReadFn, Role, Write};
use crate::engine::raw::{Getter, ReturnKind};
use crate::engine::variables::{self, Access};
use crate::engine::{self, Diagnostics, name, reflect};
use crate::state::value::{Comparison, Value, Walker, items_of};
use godot::classes::Script;
use godot::prelude::*;
use std::{rc::Rc, sync::Arc};
use wsrf_core::cells::Grid;

/// The order of restoring. Script variables come first, so that whatever their setters do to the
/// nodes is corrected afterwards. The rest goes from structure to motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Script,
    Tree,
    Placement,
    Looks,
    Physics,
    Playback,
    Other,
    /// A game's capturer.
    External,
    /// `_wsrf_capture_state`.
    Custom,
}

impl Stage {
    /// The bits of the stages that no comparison of the built-in fields covers.
    pub(super) const NOT_BUILT_IN: u16 = u16::MAX << Self::External as u16;

    pub(super) const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// One value that is captured of a kind of component.
#[derive(Clone)]
pub struct Field {
    pub name: StringName,
    /// The name again, as saves hold it.
    pub label: Arc<str>,
    pub capturer: Arc<str>,
    pub stage: Stage,
    /// Nil if it may hold anything.
    pub declared: VariantType,
    pub external: Option<Rc<External>>,
    /// Reading it gives the stored array or dictionary, which can then be restored in place.
    pub is_direct: bool,
    /// A save holds it even while it has the first baseline's value.
    pub is_always_saved: bool,
    pub is_exported: bool,
    pub(super) access: Access,
    /// Writing it is sure to run no code.
    pub(super) is_inert: bool,
    /// The script whose static variable it is.
    pub(super) class: Option<Gd<Script>>,
    pub(super) rule: Option<&'static ClassRule>,
    pub(super) role: Role,
    /// A reset writes it even if it reads the same.
    pub(super) starts_over: bool,
    pub(super) is_optional: bool,
    pub(super) cells: Option<Grid>,
    pub(super) read: Option<ReadFn>,
    pub(super) write: Write,
    pub(super) getter: Option<Getter>,
    /// Where the getter's reading lies among those of its [`Self::part`].
    pub(super) word: usize,
    /// Where it lies among a component's values, unless the reading is the value.
    pub(super) slot: Option<usize>,
}

impl Field {
    pub(super) fn new(name: StringName, capturer: &str, stage: Stage) -> Self {
        Self {
            label: name.to_string().into(),
            name,
            capturer: capturer.into(),
            stage,
            declared: VariantType::NIL,
            external: None,
            is_direct: false,
            is_always_saved: false,
            is_exported: false,
            access: Access::Accessors,
            class: None,
            is_inert: false,
            rule: None,
            role: Role::State,
            starts_over: false,
            is_optional: false,
            cells: None,
            read: None,
            write: Write::Property,
            getter: None,
            word: 0,
            slot: None,
        }
    }

    pub(super) fn from_variable(script: &Gd<Script>, variable: &reflect::Property) -> Self {
        let access = variables::access(script, &variable.name);
        Self {
            declared: variable.declared,
            is_direct: access != Access::Accessors,
            is_exported: variable.is_stored(),
            is_inert: !variables::may_have_setter(script, &variable.name),
            access,
            ..Self::new(variable.name.clone(), super::builtin::SCRIPT, Stage::Script)
        }
    }

    pub(super) fn from_static(script: &Gd<Script>, variable: &reflect::Property) -> Self {
        let plain = Self::new(variable.name.clone(), super::builtin::SCRIPT, Stage::Script);
        Self { declared: variable.declared, is_direct: true, class: Some(script.clone()), ..plain }
    }

    pub(super) fn from_constant(name: StringName) -> Self {
        Self { role: Role::Fixed, ..Self::new(name, super::builtin::SCRIPT, Stage::Script) }
    }

    pub(super) fn from_rule(
        node: &Gd<Node>,
        property_rule: &PropertyRule,
        capturer: &str,
        rule: &'static ClassRule,
    ) -> Self {
        let getter = match property_rule.probe {
            Probe::None => None,
            Probe::Getter(name) => Getter::find(node, name),
            Probe::Slots(count, slot) => Getter::find_slots(node, count, slot),
        };
        let plain = Self::new(property_rule.name.into(), capturer, rule.stage);
        Self {
            rule: Some(rule),
            role: property_rule.role,
            is_optional: property_rule.is_optional,
            cells: property_rule.cells,
            read: property_rule.read,
            write: property_rule.write,
            getter,
            ..plain
        }
    }

    /// Whether a reset writes it as part of the automatic state of the built-in capturers.
    pub(super) fn is_built_in(&self) -> bool {
        self.stage < Stage::External
    }

    /// Whether the getter's reading is the whole value.
    pub(super) fn is_words(&self) -> bool {
        let is_value = |kind| {
            !matches!(
                kind,
                ReturnKind::StringName
                    | ReturnKind::NodePath
                    | ReturnKind::Resource
                    | ReturnKind::Node
                    | ReturnKind::List
            )
        };
        self.read.is_none() && self.getter.is_some_and(|getter| is_value(getter.kind()))
    }

    /// Which of a component's readings have it. Neighbours mostly differ in nothing but their
    /// placement, so that is kept apart.
    #[inline]
    pub(super) fn part(&self) -> usize {
        usize::from(self.stage == Stage::Placement)
    }

    /// Its getter's reading, among those of its part. Empty if it has no getter.
    #[inline]
    pub(super) fn words_in<'a>(&self, readings: &'a [u64]) -> &'a [u64] {
        &readings[self.word..][..self.getter.map_or(0, |it| it.kind().words())]
    }

    /// The reading of a list tells its names, which is all that there is to groups.
    pub(super) fn is_groups(&self) -> bool {
        self.stage == Stage::Tree && &*self.label == "groups"
    }

    fn is_metadata(&self) -> bool {
        self.stage == Stage::Tree && &*self.label == "metadata"
    }

    /// Whether it runs on by itself, so that a difference is not a change.
    pub fn is_progress(&self) -> bool {
        self.role == Role::Progress
    }

    /// Whether it never holds a resource, so that a save may not give it one.
    pub fn is_plain(&self) -> bool {
        self.external.is_some() || self.cells.is_some()
    }

    pub fn version(&self) -> u32 {
        self.external.as_ref().map_or(1, |external| external.version)
    }

    /// The type that a saved value must have, given the baseline's. Nil if any will do.
    pub fn expected_type(&self, baseline: &Value) -> VariantType {
        match (self.stage, baseline, self.getter.map(|getter| getter.kind())) {
            (Stage::Script | Stage::External, ..) => self.declared,
            (Stage::Custom, ..) => VariantType::DICTIONARY,
            _ if self.is_optional => VariantType::NIL,
            (_, _, Some(ReturnKind::Resource)) => VariantType::OBJECT,
            (_, Value::Plain(value), kind)
                if kind != Some(ReturnKind::List) && self.stage != Stage::Other =>
            {
                value.get_type()
            }
            _ => VariantType::NIL,
        }
    }

    /// Whether a value that `capturer` saved under this field's name belongs to it. A property
    /// that was saved as an extra, animated or stored one may have another capturer by now.
    pub fn is_saved_by(&self, capturer: &str) -> bool {
        let is_engine_property = self.is_built_in() && self.stage != Stage::Script;
        let by_name = [builtin::ANIMATED, builtin::EXTRA, builtin::STORED];
        *self.capturer == *capturer || (is_engine_property && by_name.contains(&capturer))
    }

    /// What a save holds for a value that differs from the first baseline's.
    pub fn to_saved(&self, baseline: &Value, value: Value) -> Value {
        match (self.cells, baseline, &value) {
            (Some(grid), Value::Plain(old), Value::Plain(new)) => {
                Value::Plain(builtin::cells::to_changes(grid, old, new))
            }
            (_, _, Value::Object(it)) if builtin::is_animations_stream(self, &it.live()) => {
                Value::Skipped
            }
            _ => value,
        }
    }

    /// The reverse of [`Self::to_saved`]. It also takes a value that was saved whole.
    pub fn complete_saved(&self, baseline: &Value, saved: Value) -> Value {
        match (self.cells, baseline) {
            (Some(grid), Value::Plain(old)) => {
                builtin::cells::from_saved(grid, old, &saved.build(&Variant::nil()))
                    .map_or_else(|| baseline.clone(), Value::Plain)
            }
            _ => saved,
        }
    }

    /// Reads a field that is not [`Self::is_words`].
    pub fn read(&self, node: &Gd<Node>) -> Variant {
        match (self.read, &self.class) {
            (Some(read), _) if node.is_instance_valid() => read(node, &self.name),
            (_, Some(class)) => engine::get(class, &self.name),
            _ => (self.getter.filter(|it| it.kind().is_text()))
                .and_then(|getter| engine::raw::look(node, |it| it.handle())?.read_text(&getter))
                .unwrap_or_else(|| variables::read_as(node, &self.name, self.access)),
        }
    }

    /// Compares a field that is not [`Self::is_words`]. A variable is compared where it lies.
    pub(super) fn holds(&self, node: &Gd<Node>, value: &Value, comparison: Comparison) -> bool {
        let in_place =
            |slots: &[Variant]| Some(value.compare(self.access.slot_in(slots)?, comparison));
        let is_variable = matches!(self.access, Access::Slot(..));
        is_variable
            .then(|| engine::internals::with_variables(node.instance_id_unchecked(), in_place))
            .flatten()
            .unwrap_or_else(|| value.compare(&self.read(node), comparison))
    }

    pub(super) fn capture(
        &self,
        actor: &Gd<Node>,
        node: &Gd<Node>,
        walker: &mut Walker,
        diagnostics: &mut Diagnostics,
    ) -> Value {
        if self.is_metadata() && node.is_instance_valid() {
            builtin::report_uncapturable_metadata(node, diagnostics);
        }
        match (&self.external, self.stage) {
            (Some(external), _) => external.capture(actor, node, diagnostics),
            (_, Stage::Custom) => capture_custom(node, diagnostics),
            _ => walker
                .member(&self.read(node), self.stage == Stage::Script, self.is_direct)
                .unwrap_or_else(|cause| {
                    let name = &self.name;
                    diagnostics.past_limit(format!(
                        "\"{name}\" {cause}, so it is left alone. List it in excluded_properties"
                    ));
                    Value::Skipped
                }),
        }
    }

    pub(super) fn write(&self, node: &Gd<Node>, value: &Variant) {
        match self.write {
            Write::Property => match &self.class {
                Some(class) => engine::set(class, &self.name, value),
                None => engine::set(node, &self.name, value),
            },
            Write::Setter(setter) => {
                drop(engine::call(node, &setter.into(), std::slice::from_ref(value)))
            }
            Write::With(write) if node.is_instance_valid() => write(node, &self.name, value),
            Write::Item(write, at) => write(node, at, value),
            Write::With(_) | Write::ByFinish => {}
        }
    }
}

/// A key that cannot be captured is reported, and the other keys are kept.
fn capture_custom(node: &Gd<Node>, diagnostics: &mut Diagnostics) -> Value {
    let method = name!("_wsrf_capture_state");
    let defined = node.is_instance_valid() && node.has_method(method);
    let state = if defined {
        engine::try_call(node, method, &[])
    } else {
        Ok(VarDictionary::new().to_variant())
    };
    let state = match state {
        Ok(state) if state.get_type() == VariantType::DICTIONARY => state,
        Ok(_) if !node.is_instance_valid() => return Value::Skipped,
        other => {
            diagnostics.error(
                other.err().unwrap_or(format!("{method}() returned no Dictionary. Return one")),
            );
            return Value::Skipped;
        }
    };
    let mut values = Vec::new();
    for pair in items_of(&state).chunks_exact(2) {
        let capture = |live| Walker::flat().inside(1).member(live, false, false);
        let captured = pair.iter().map(capture).collect::<Result<Vec<_>, _>>();
        let has =
            |pair: &[Value], test: fn(&Value) -> bool| pair.iter().any(|value| value.any(test));
        let pathless = |value: &Value| matches!(value, Value::Object(_));
        let fault: &str = match captured {
            Err(cause) => {
                diagnostics.past_limit(format!(
                    "the key \"{}\" from {method}() {cause}. Store less",
                    pair[0]
                ));
                continue;
            }
            Ok(pair) if has(&pair, |value| matches!(value, Value::Node(_))) => {
                "holds a node. Store its Stable ID, from WorldStateSubsystem.get_stable_id()"
            }
            Ok(pair)
                if has(&pair, pathless) || has(&pair, |value| matches!(value, Value::Skipped)) =>
            {
                "holds neither plain data nor a resource that has a path. Store its values"
            }
            Ok(pair) => {
                values.extend(pair);
                continue;
            }
        };
        diagnostics.error(format!("the key \"{}\" from {method}() {fault}", pair[0]));
    }
    let items = crate::state::value::Items {
        empty: crate::state::value::emptied(&state),
        values: values.into(),
    };
    Value::Dictionary(Rc::new(items))
}
