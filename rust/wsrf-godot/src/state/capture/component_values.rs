//! One component's captured values.

use super::layout::Layout;
use super::rules::{Role, Target, When};
use super::{Field, Pace, Stage};
use crate::engine::raw::{self, ParentStatus, ReturnKind};
use crate::engine::{Diagnostics, Handle};
use crate::state::value::Comparison;
use crate::state::value::{Claims, LiveKey, Value};
use godot::prelude::*;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub struct ComponentValues {
    pub layout: Rc<Layout>,
    /// What the layout's getters read. For most fields that is the value.
    words: Box<[u64]>,
    values: Rc<[Value]>,
    /// The fields that may have changed although the words have not.
    unprobed: Rc<[u32]>,
    /// Some playback starts over even if nothing differs.
    pub(super) restarts: bool,
}

impl ComponentValues {
    /// `None` if game code has freed the node.
    pub(super) fn capture(
        layout: Rc<Layout>,
        actor: &Gd<Node>,
        node: &Gd<Node>,
        handle: Handle,
        claims: &mut Claims,
        diagnostics: &mut Diagnostics,
    ) -> Option<Rc<Self>> {
        let words = handle.read_all(&layout.probe)?;
        let last = layout.last_captured.borrow().upgrade();
        if let Some(last) = last.filter(|last| last.is_like(&words, node)) {
            for value in &*last.values {
                value.objects(|resource| claims.walker.meet_again(resource));
            }
            // Neighbours mostly differ in nothing but their place.
            return Some(if *last.words == *words {
                last
            } else {
                Rc::new(Self { words: words[..].into(), ..last.without_words() })
            });
        }
        let capture = |field: &Field| match field.getter {
            Some(getter) if !getter.kind().is_text() && words[field.word] == 0 => {
                Value::Plain(Variant::nil())
            }
            _ => field.capture(actor, node, &mut claims.walker, diagnostics),
        };
        let values =
            layout.fields.iter().filter(|field| field.slot.is_some()).map(capture).collect();
        let mut captured = Self {
            layout,
            words: words[..].into(),
            values,
            unprobed: Rc::default(),
            restarts: false,
        };
        captured.unprobed = (0..captured.layout.fields.len() as u32)
            .filter(|&at| captured.is_unprobed(at as usize))
            .collect();
        let target = Target { values: &|name| captured.by_name(name), pace: Pace::StartOver };
        let restarts = |when| matches!(when, When::Target(test) if test(&target));
        captured.restarts = captured
            .layout
            .rules
            .iter()
            .filter_map(|rule| rule.finish)
            .any(|finish| restarts(finish.when))
            || captured.layout.fields.iter().any(|field| field.starts_over);

        let captured = Rc::new(captured);
        let is_own = |value: &Value| match value {
            Value::Object(object) => !object.is_in_file(),
            _ => matches!(value, Value::Node(_) | Value::Opaque(_) | Value::Skipped),
        };
        if captured.layout.can_share_values()
            && !captured.values.iter().any(|value| value.any(is_own))
        {
            captured.layout.last_captured.replace(Rc::downgrade(&captured));
        }
        Some(captured)
    }

    fn is_unprobed(&self, at: usize) -> bool {
        let field = &self.layout.fields[at];
        let Some(slot) = field.slot.filter(|_| field.is_built_in()) else {
            return false;
        };
        match (field.role, field.getter.map(|getter| getter.kind())) {
            (Role::Progress | Role::Fixed, _) => false,
            (Role::StateUnless(flag), _) => self.by_name(flag) != Some(true.to_variant()),
            (_, Some(ReturnKind::List)) => self.words[field.word] != 0 && !field.is_groups(),
            // The instance changes when an actor that has it gets a new copy.
            (_, Some(_)) => matches!(&self.values[slot], Value::Object(it) if !it.is_in_file()),
            (_, None) => true,
        }
    }

    fn without_words(&self) -> Self {
        let (layout, values, unprobed) =
            (self.layout.clone(), self.values.clone(), self.unprobed.clone());
        Self { layout, words: Box::default(), values, unprobed, restarts: self.restarts }
    }

    /// Whether `node`, whose getters read `words`, has these values apart from its placement.
    fn is_like(&self, words: &[u64], node: &Gd<Node>) -> bool {
        let Range { start, end } = self.layout.placement;
        let moved = self.words[start..end] != words[start..end];
        let stages = if moved { Stage::Placement.bit() } else { 0 };
        let may_differ = |at: &&u32| self.may_differ(&self.layout.fields[**at as usize], stages);
        let mut unread = self.unprobed.iter().chain(self.layout.progress.iter().filter(may_differ));
        self.words[..start] == words[..start]
            && self.words[end..] == words[end..]
            && unread.all(|&at| self.slot_matches(at as usize, node, Comparison::ToCapture))
    }

    fn slot_matches(&self, at: usize, node: &Gd<Node>, comparison: Comparison) -> bool {
        let field = &self.layout.fields[at];
        field.slot.is_none_or(|slot| self.values[slot].compare(&field.read(node), comparison))
    }

    pub(super) fn prefetch(&self, handle: Handle) {
        handle.prefetch(&self.layout.probe);
        raw::prefetch_value(&*self.words);
        raw::prefetch_value(&*self.values);
        raw::prefetch_value(&*self.unprobed);
    }

    /// Whether no built-in field has changed.
    pub(super) fn matches(&self, handle: Handle) -> bool {
        self.changed_stages(handle) == 0
    }

    /// A bit for each stage in which a built-in field has changed. A freed node has them all.
    pub(super) fn changed_stages(&self, handle: Handle) -> u16 {
        self.examine(handle).map_or(u16::MAX, |(_, stages)| stages)
    }

    /// Whether a field has to be read, if only `stages` may have changed.
    pub(super) fn may_differ(&self, field: &Field, stages: u16) -> bool {
        // A node's angles are nil as long as its transform tells them.
        let follows_transform = || {
            let is_nil =
                |slot: usize| matches!(&self.values[slot], Value::Plain(it) if it.is_nil());
            field.stage == Stage::Placement && field.slot.is_some_and(is_nil)
        };
        stages & field.stage.bit() != 0 || (field.role == Role::Progress && !follows_transform())
    }

    /// Where the node stands, and a bit for each stage in which a built-in field has changed.
    pub(super) fn examine(&self, handle: Handle) -> Option<(ParentStatus, u16)> {
        self.examine_stages(handle, u16::MAX)
    }

    /// As [`Self::examine`], and sure only of the `wanted` stages.
    pub(super) fn examine_stages(
        &self,
        handle: Handle,
        wanted: u16,
    ) -> Option<(ParentStatus, u16)> {
        let (parent_status, mut stages) = handle.examine(&self.layout.probe, &self.words)?;
        let mut unprobed = &*self.unprobed;
        // The variables come first, and are compared where they lie for as long as that can be done.
        if self.layout.traits.scripted {
            crate::engine::internals::with_variables(handle.id(), |live| {
                while let Some((&at, rest)) = unprobed.split_first()
                    && let field = &self.layout.fields[at as usize]
                    && let Some((live, slot)) = field.stored_in(live).zip(field.slot)
                {
                    let is_due = wanted & !stages & Stage::Script.bit() != 0;
                    if is_due && !self.values[slot].compare(live, Comparison::ToCapture) {
                        stages |= Stage::Script.bit();
                    }
                    unprobed = rest;
                }
            });
        }
        let mut node = None;
        for &at in unprobed {
            let stage = self.layout.fields[at as usize].stage.bit();
            if wanted & !stages & stage != 0
                && !self.slot_matches(
                    at as usize,
                    node.get_or_insert_with(|| handle.node()).as_ref()?,
                    Comparison::ToCapture,
                )
            {
                stages |= stage;
            }
        }
        Some((parent_status, stages))
    }

    /// Whether one field is as captured. True for a freed node, which cannot be written.
    pub(super) fn field_matches(
        &self,
        at: usize,
        handle: Handle,
        node: &Gd<Node>,
        comparison: Comparison,
    ) -> bool {
        let field = &self.layout.fields[at];
        if field.role == Role::Fixed {
            return true;
        }
        if let Some(getter) = &field.getter {
            let same = handle.reads_as(getter, &self.words[field.word..]);
            if field.slot.is_none() || (same && !self.unprobed.contains(&(at as u32))) {
                return same;
            }
        }
        !handle.is_alive() || self.slot_matches(at, node, comparison)
    }

    pub fn fields(&self) -> impl Iterator<Item = (usize, &Field)> {
        self.layout.fields.iter().enumerate()
    }

    pub(super) fn fields_in(&self, stage: Stage) -> impl Iterator<Item = (usize, &Field)> {
        let [start, end] =
            [0, 1].map(|next| usize::from(self.layout.stage_starts[stage as usize + next]));
        (start..).zip(&self.layout.fields[start..end])
    }

    pub fn value(&self, at: usize) -> Value {
        let field = &self.layout.fields[at];
        match field.slot {
            Some(slot) => self.values[slot].clone(),
            None => Value::Plain(from_words(field, &self.words[field.word..])),
        }
    }

    /// The fields whose values are not in the words, with those values.
    pub fn held(&self) -> impl Iterator<Item = (&Field, &Value)> {
        self.layout.fields.iter().filter_map(|field| Some((field, &self.values[field.slot?])))
    }

    pub(super) fn live(&self, at: usize, handle: Handle, node: &Gd<Node>) -> Variant {
        let field = &self.layout.fields[at];
        match field.getter.filter(|_| field.slot.is_none()) {
            Some(getter) => {
                handle.read(&getter).map(|words| from_words(field, &words)).unwrap_or_default()
            }
            None => field.read(node),
        }
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.layout
            .fields
            .iter()
            .position(|field| field.stage != Stage::Script && &*field.label == name)
    }

    fn by_name(&self, name: &str) -> Option<Variant> {
        match self.value(self.position(name)?) {
            Value::Plain(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn replace_value(&mut self, at: usize, value: Value) {
        if let Some(slot) = self.layout.fields[at].slot {
            Rc::make_mut(&mut self.values)[slot] = value;
        }
    }

    /// Takes the node's present value for one field. `value` is that value, captured.
    pub(super) fn reread(&mut self, at: usize, handle: Handle, value: Value) {
        let field = &self.layout.fields[at];
        if let Some((getter, live)) =
            field.getter.and_then(|getter| Some((getter, handle.read(&getter)?)))
        {
            let count = getter.kind().words();
            self.words[field.word..][..count].copy_from_slice(&live[..count]);
        }
        self.replace_value(at, value);
    }

    /// For a field that is a position, a transform or a late one.
    pub(super) fn replace(&mut self, at: usize, value: &Variant) {
        let field = &self.layout.fields[at];
        match field.slot {
            Some(_) => self.replace_value(at, Value::Plain(value.clone())),
            None => raw::to_words(value, &mut self.words[field.word..]),
        }
    }

    /// The words that should have the id of a resource's present instance, with that id.
    fn object_words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.held().filter_map(|(field, value)| match (value, field.getter) {
            (Value::Object(object), Some(_)) => match object.key() {
                LiveKey::Object(id) => Some((field.word, id.to_i64() as u64)),
                LiveKey::Container(_) => None,
            },
            _ => None,
        })
    }

    pub(super) fn has_stale_words(&self) -> bool {
        self.object_words().any(|(word, id)| self.words[word] != id)
    }

    /// Turns to the private resources of the actor's new nodes.
    pub(super) fn refresh_words(&mut self) {
        for (word, id) in self.object_words().collect::<Vec<_>>() {
            self.words[word] = id;
        }
    }
}

fn from_words(field: &Field, words: &[u64]) -> Variant {
    raw::from_words(field.getter.map_or(ReturnKind::Int, |getter| getter.kind()), words)
}
