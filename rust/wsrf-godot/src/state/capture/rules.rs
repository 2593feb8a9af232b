//! How a built-in capturer is declared. A property is named once, here, and capture, comparison,
//! restoring, exclusion and saving all follow from that line.

use super::{Pace, Stage};
use crate::engine;
use godot::prelude::*;
use wsrf_core::cells::Grid;

/// Reads the named value of a node.
pub type ReadFn = fn(&Gd<Node>, &StringName) -> Variant;
/// Writes the named value of a node.
pub type WriteFn = fn(&Gd<Node>, &StringName, &Variant);

/// The rules that one id in `disabled_capturers` turns off.
pub struct BuiltinCapturer {
    pub id: &'static str,
    pub rules: &'static [ClassRule],
}

/// What a capturer reads of some classes and their subclasses.
pub struct ClassRule {
    pub classes: &'static [&'static str],
    pub stage: Stage,
    pub properties: &'static [PropertyRule],
    pub finish: Option<Finish>,
}

/// Restores what no plain write can, after the rule's other properties.
#[derive(Clone, Copy)]
pub struct Finish {
    pub run: fn(&Gd<Node>, &Target),
    pub when: When,
}

/// When a [`Finish`] runs. It always does if one of its rule's properties differs.
#[derive(Clone, Copy)]
pub enum When {
    Differs,
    /// The actor has been moved.
    Moved,
    /// Always, if the state to restore passes this test: playback starts over.
    Target(fn(&Target) -> bool),
}

/// The state that a component is being given.
pub struct Target<'a> {
    pub values: &'a dyn Fn(&str) -> Option<Variant>,
    pub pace: Pace,
}

impl Target<'_> {
    /// `None` if the property is excluded.
    pub fn get<T: FromGodot>(&self, name: &str) -> Option<T> {
        (self.values)(name)?.try_to().ok()
    }
}

/// How one value is read, compared and written.
#[derive(Clone, Copy)]
pub struct PropertyRule {
    pub name: &'static str,
    pub probe: Probe,
    pub read: Option<ReadFn>,
    pub write: Write,
    pub role: Role,
    /// The value is nil when there is nothing to tell, so a save may hold either.
    pub is_optional: bool,
    /// The value is a set of cells, which is saved as its changes.
    pub cells: Option<Grid>,
}

/// The native getter that tells cheaply whether the value has changed.
#[derive(Clone, Copy)]
pub enum Probe {
    None,
    Getter(&'static str),
    /// A count, and the getter of the resource slots that it counts.
    Slots(&'static str, &'static str),
}

/// How a value is written.
#[derive(Clone, Copy)]
pub enum Write {
    Property,
    Setter(&'static str),
    With(WriteFn),
    /// One of a row of items, with its index.
    Item(fn(&Gd<Node>, i32, &Variant), i32),
    /// The rule's [`Finish`] does it.
    ByFinish,
}

/// What a difference in a value means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    State,
    /// It cannot differ while this earlier flag is set, so it need not be read then.
    StateUnless(&'static str),
    /// It runs on by itself, so a difference is not a change. It is kept for resuming.
    Progress,
    /// It is nil until the node has been processed once, and is read again then.
    Late,
    /// It is never compared or written. It is captured for the resources that it leads to.
    Fixed,
}

impl ClassRule {
    pub const fn new(
        classes: &'static [&'static str],
        stage: Stage,
        properties: &'static [PropertyRule],
    ) -> Self {
        Self { classes, stage, properties, finish: None }
    }

    pub const fn finish(self, run: fn(&Gd<Node>, &Target), when: When) -> Self {
        Self { finish: Some(Finish { run, when }), ..self }
    }
}

/// A property that is read through its native getter, and written by name.
pub const fn property(name: &'static str) -> PropertyRule {
    PropertyRule {
        name,
        probe: Probe::Getter(name),
        read: None,
        write: Write::Property,
        role: Role::State,
        is_optional: false,
        cells: None,
    }
}

/// State that has methods but no property.
pub const fn accessors(
    name: &'static str,
    getter: &'static str,
    setter: &'static str,
) -> PropertyRule {
    PropertyRule { write: Write::Setter(setter), ..property(name).probe(getter) }
}

/// A value that `read` works out. With no probe, it is read in every comparison.
pub const fn computed(name: &'static str, read: ReadFn) -> PropertyRule {
    PropertyRule { probe: Probe::None, read: Some(read), ..property(name) }
}

/// A row of resource slots, as one array. Nil if all are empty.
pub const fn slots(
    name: &'static str,
    count: &'static str,
    slot: &'static str,
    read: ReadFn,
) -> PropertyRule {
    PropertyRule { probe: Probe::Slots(count, slot), ..computed(name, read) }
}

impl PropertyRule {
    pub const fn probe(self, getter: &'static str) -> Self {
        Self { probe: Probe::Getter(getter), ..self }
    }

    pub const fn write(self, write: WriteFn) -> Self {
        Self { write: Write::With(write), ..self }
    }

    pub const fn written_by_finish(self) -> Self {
        Self { write: Write::ByFinish, ..self }
    }

    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub const fn cells(self, grid: Grid) -> Self {
        Self { cells: Some(grid), ..self }
    }
}

/// Reads the value of a [`slots`] rule.
pub fn read_slots(node: &Gd<Node>, count: &StringName, slot: &StringName) -> Variant {
    let count = engine::call(node, count, &[]).try_to::<i64>().unwrap_or(0);
    let slots: VarArray =
        (0..count).map(|at| engine::call(node, slot, &[at.to_variant()])).collect();
    let is_empty = slots.iter_shared().all(|slot| slot.object_id_unchecked().is_none());
    if is_empty { Variant::nil() } else { slots.to_variant() }
}

/// Writes the value of a [`slots`] rule.
pub fn write_slots(node: &Gd<Node>, count: &StringName, set_slot: &StringName, value: &Variant) {
    let slots = crate::state::value::items_of(value);
    for at in 0..engine::call(node, count, &[]).try_to::<i64>().unwrap_or(0) {
        let resource = slots.get(at as usize).cloned().unwrap_or_default();
        engine::call(node, set_slot, &[at.to_variant(), resource]);
    }
}
