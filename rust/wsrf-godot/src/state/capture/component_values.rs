//! One component's captured values.

use super::layout::Layout;
use super::rules::{Role, Target, When};
use super::{Field, Pace, Stage};
use crate::engine::raw::{self, ParentStatus, Readings, ReturnKind};
use crate::engine::{Diagnostics, Handle};
use crate::state::value::Comparison;
use crate::state::value::{Claims, LiveKey, Value, Walker};
use godot::prelude::*;
use std::rc::Rc;

#[derive(Clone)]
pub struct ComponentValues {
    pub layout: Rc<Layout>,
    /// What the layout's getters read, by [`Field::part`]. For most fields that is the value.
    readings: [Readings; 2],
    values: Rc<[Value]>,
    /// The fields that may have changed although the words have not.
    unprobed: Rc<[u32]>,
    /// Some playback starts over even if nothing differs.
    pub(super) restarts: bool,
    /// Another node that passes the quick comparison has the same values throughout.
    can_be_shared: bool,
}

/// Whether the value is one that no other actor's component could have.
fn is_own(value: &Value) -> bool {
    value.any(|value| match value {
        Value::Object(object) => !object.is_in_file(),
        _ => matches!(value, Value::Node(_) | Value::Opaque(_) | Value::Skipped),
    })
}

impl ComponentValues {
    /// `None` if game code has freed the node.
    pub(super) fn capture(
        layout: Rc<Layout>,
        actor: &Gd<Node>,
        (handle, path): (Handle, u64),
        claims: &mut Claims,
        diagnostics: &mut Diagnostics,
    ) -> Option<Rc<Self>> {
        let last = layout.last_captured.get(path).and_then(|it| it.upgrade());
        let like = last.as_ref().map(|it| it.readings.each_ref());
        let readings = handle.look(|node| layout.read(node, like))?;
        if let Some(last) = last.as_ref().filter(|last| last.is_like(&readings, handle)) {
            for value in &*last.values {
                value.objects(|resource| claims.walker.meet_again(resource));
            }
            return Some(match readings[1].is(&last.readings[1]) {
                true => last.clone(),
                false => Rc::new(Self { readings, ..Self::clone(last) }),
            });
        }
        let node = &handle.node()?;
        let simple = |slots: &[Variant]| {
            let fields = layout.fields.iter().take_while(|it| it.stage == Stage::Script);
            fields.map(|it| Walker::simple(it.access.slot_in(slots)?)).collect()
        };
        let simple: smallvec::SmallVec<[_; 16]> = match layout.traits.scripted {
            true => crate::engine::internals::with_variables(handle.id(), simple),
            false => Default::default(),
        };
        let mut simple = simple.into_iter();
        let capture = |&at: &u32| {
            if let Some(value) = simple.next().flatten() {
                return value;
            }
            let field = &layout.fields[at as usize];
            let words = field.words_in(&readings[field.part()]);
            if words == [0] && !field.getter.is_some_and(|it| it.kind().is_text()) {
                return Value::Plain(Variant::nil());
            }
            match last.as_ref().and_then(|last| last.value_for(at, words)) {
                Some(known) => {
                    known.objects(|resource| claims.walker.meet_again(resource));
                    known.clone()
                }
                None => field.capture(actor, node, &mut claims.walker, diagnostics),
            }
        };
        let values: Rc<[Value]> = layout.held.iter().map(capture).collect();
        let can_be_shared = layout.can_share_values && !values.iter().any(is_own);
        let unprobed = last.as_ref().map(|it| it.unprobed.clone()).unwrap_or_default();
        let mut captured =
            Self { layout, readings, values, unprobed, restarts: false, can_be_shared };
        let unprobed =
            || captured.layout.held.iter().filter(|&&at| captured.is_unprobed(at as usize));
        if !unprobed().eq(&*captured.unprobed) {
            captured.unprobed = unprobed().copied().collect();
        }
        let target = Target { values: &|name| captured.by_name(name), pace: Pace::StartOver };
        let restarts = |when| matches!(when, When::Target(test) if test(&target));
        captured.restarts = captured
            .layout
            .rules
            .iter()
            .filter_map(|rule| rule.finish)
            .any(|finish| restarts(finish.when))
            || captured.layout.starts_over;

        let captured = Rc::new(captured);
        captured.layout.last_captured.set(path, Rc::downgrade(&captured));
        Some(captured)
    }

    /// The value of a field, if it is sure to be that of any node whose getter reads `words`.
    fn value_for(&self, at: u32, words: &[u64]) -> Option<&Value> {
        let field = &self.layout.fields[at as usize];
        let is_told = field.role == Role::State && !words.is_empty() && self.words(field) == words;
        let value = &self.values[field.slot.filter(|_| is_told && !self.unprobed.contains(&at))?];
        (!is_own(value)).then_some(value)
    }

    #[inline]
    fn words(&self, field: &Field) -> &[u64] {
        field.words_in(&self.readings[field.part()])
    }

    fn edit_words(&mut self, at: usize, change: impl FnOnce(&mut [u64])) {
        let field = &self.layout.fields[at];
        let (part, count) = (field.part(), self.words(field).len());
        self.readings[part] = self.layout.probes[part]
            .edit(&self.readings[part], |all| change(&mut all[field.word..][..count]));
    }

    fn is_unprobed(&self, at: usize) -> bool {
        let field = &self.layout.fields[at];
        let Some(slot) = field.slot.filter(|_| field.is_built_in()) else {
            return false;
        };
        match (field.role, field.getter.map(|getter| getter.kind())) {
            (Role::Progress | Role::Fixed, _) => false,
            (Role::StateUnless(flag), _) => self.by_name(flag) != Some(true.to_variant()),
            (_, Some(ReturnKind::List)) => self.words(field) != [0] && !field.is_groups(),
            // The instance changes when an actor that has it gets a new copy.
            (_, Some(_)) => matches!(&self.values[slot], Value::Object(it) if !it.is_in_file()),
            (_, None) => true,
        }
    }

    /// Whether the node, whose getters have given `readings`, has these values apart from its placement.
    fn is_like(&self, readings: &[Readings; 2], handle: Handle) -> bool {
        let stages = if readings[1].is(&self.readings[1]) { 0 } else { Stage::Placement.bit() };
        let has_progress = |&at: &u32| {
            !self.may_differ(&self.layout.fields[at as usize], stages)
                || handle
                    .node()
                    .is_some_and(|it| self.slot_matches(at as usize, &it, Comparison::ToCapture))
        };
        self.can_be_shared
            && readings[0].is(&self.readings[0])
            && self.compare_unprobed(handle, u16::MAX, 0) == Some(0)
            && self.layout.progress.iter().all(has_progress)
    }

    fn slot_matches(&self, at: usize, node: &Gd<Node>, comparison: Comparison) -> bool {
        let field = &self.layout.fields[at];
        field.slot.is_none_or(|slot| field.holds(node, &self.values[slot], comparison))
    }

    pub(super) fn prefetch(&self, handle: Handle) {
        handle.prefetch(&self.layout.probes[0]);
        self.prefetch_values();
    }

    pub(super) fn prefetch_values(&self) {
        raw::prefetch_value(&*self.readings[1]);
        raw::prefetch_value(&*self.values);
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
        let (parent_status, stages) = handle.look(|node| {
            let compare = |part: usize| {
                handle.compare(node, &self.layout.probes[part], &self.readings[part], wanted)
            };
            (node.parent_status(), compare(0) | compare(1))
        })?;
        Some((parent_status, self.compare_unprobed(handle, wanted, stages)?))
    }

    /// `stages`, with the `wanted` ones in which a field has changed that no getter tells of.
    #[inline]
    fn compare_unprobed(&self, handle: Handle, wanted: u16, mut stages: u16) -> Option<u16> {
        let mut unprobed = &*self.unprobed;
        // The variables come first, and are compared where they lie for as long as that can be done.
        if self.layout.traits.scripted && wanted & Stage::Script.bit() != 0 {
            crate::engine::internals::with_variables(handle.id(), |live| {
                while let Some((&at, rest)) = unprobed.split_first()
                    && let field = &self.layout.fields[at as usize]
                    && let Some((live, slot)) = field.access.slot_in(live).zip(field.slot)
                {
                    let is_due = stages & Stage::Script.bit() == 0;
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
        Some(stages)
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
            let same = handle.reads_as(getter, self.words(field));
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
            None => Value::Plain(from_words(field, self.words(field))),
        }
    }

    /// A field's value, unless that is in the words.
    pub fn held_value(&self, at: usize) -> Option<&Value> {
        Some(&self.values[self.layout.fields[at].slot?])
    }

    /// The fields whose values are not in the words, with those values.
    pub fn held(&self) -> impl Iterator<Item = (&Field, &Value)> {
        self.layout.held.iter().map(|&at| &self.layout.fields[at as usize]).zip(&*self.values)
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
        self.layout.named(name).find(|(_, field)| field.stage != Stage::Script).map(|(at, _)| at)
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
        if let Some(live) = field.getter.and_then(|getter| handle.read(&getter)) {
            self.edit_words(at, |words| words.copy_from_slice(&live[..words.len()]));
        }
        self.replace_value(at, value);
    }

    /// For a field that is a position, a transform or a late one.
    pub(super) fn replace(&mut self, at: usize, value: &Variant) {
        let field = &self.layout.fields[at];
        match field.slot {
            Some(_) => self.replace_value(at, Value::Plain(value.clone())),
            None => self.edit_words(at, |words| raw::to_words(value, words)),
        }
    }

    /// The fields whose readings lack the id of their resource's present instance, with that id.
    fn stale_words(&self) -> impl Iterator<Item = (usize, u64)> {
        let held = self.layout.held.iter().zip(&*self.values);
        held.filter_map(|(&at, value)| {
            let (Value::Object(object), field) = (value, &self.layout.fields[at as usize]) else {
                return None;
            };
            let (LiveKey::Object(id), &[word]) = (object.key(), self.words(field)) else {
                return None;
            };
            (word != id.to_i64() as u64).then_some((at as usize, id.to_i64() as u64))
        })
    }

    pub(super) fn has_stale_words(&self) -> bool {
        self.stale_words().next().is_some()
    }

    /// Turns to the private resources of the actor's new nodes.
    pub(super) fn refresh_words(&mut self) {
        for (at, id) in self.stale_words().collect::<Vec<_>>() {
            self.edit_words(at, |words| words[0] = id);
        }
    }
}

fn from_words(field: &Field, words: &[u64]) -> Variant {
    raw::from_words(field.getter.map_or(ReturnKind::Int, |getter| getter.kind()), words)
}
