//! A quick look at an actor that has no baseline yet, to learn what some code writes to it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHasher;

use super::layout::Layout;
use super::rules::{Role, Write};
use super::{Baseline, Delta, Field, Scope, Stage, scan};
use crate::engine::raw::{self, ReturnKind};
use crate::engine::{self, Handle};
use crate::state::value::{self, Value, Walker};

pub struct Glance(Vec<Seen>);

struct Seen {
    handle: Handle,
    layout: Rc<Layout>,
    words: Box<[u64]>,
    /// The digest of each followed field that is not [`Field::is_words`].
    digests: Vec<u64>,
}

/// The fields that some code has written, by node.
pub struct Written {
    start: Start,
    fields: Vec<(InstanceId, StringName, [u64; 2])>,
}

/// Digests of the values that the code began with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Start {
    all: u64,
    /// Only the plain values of exported variables, so it is the same in every run.
    pub exported: u64,
}

/// [`Written`], told by the components of a baseline.
#[derive(Clone, Default, PartialEq)]
pub struct Writes {
    pub start: Start,
    /// Each with the digests of its value before and after.
    fields: Vec<((u32, u32), [u64; 2])>,
}

/// Whether a plain write restores the field, whatever other fields hold.
fn is_followed(field: &Field) -> bool {
    let is_plain = matches!(field.write, Write::Property) || field.stage == Stage::Placement;
    field.is_built_in() && field.role == Role::State && field.read.is_none() && is_plain
}

/// Such a container stands for itself, as a file does. Otherwise each holder would read all of it.
fn is_shared_table(live: &Variant) -> bool {
    const FEW_HOLDERS: u32 = 4;
    const FEW_ITEMS: usize = 32;
    value::is_container(live)
        && value::count_holders(live) > FEW_HOLDERS
        && value::len_of(live) > FEW_ITEMS
}

/// An object that each copy of the actor has its own of counts as the same as any other.
fn digest(live: &Variant) -> u64 {
    match engine::internals::object_id(live) {
        Some(id) if id.is_ref_counted() && value::path_of(live).is_some() => id.to_i64() as u64,
        Some(_) => u64::MAX,
        None if live.get_type() == VariantType::OBJECT => Variant::nil().hash_u32().into(),
        None if is_shared_table(live) => {
            rustc_hash::FxBuildHasher.hash_one((value::LiveKey::of(live), value::len_of(live)))
        }
        None if value::is_container(live) => {
            let mut hasher = FxHasher::default();
            let shallow = |it: &Variant| {
                if value::is_container(it) {
                    (value::len_of(it) as i64).to_variant()
                } else {
                    it.clone()
                }
            };
            value::items_of(live).iter().for_each(|it| digest(&shallow(it)).hash(&mut hasher));
            hasher.finish()
        }
        None if live.get_type() == VariantType::CALLABLE => u64::from(live.booleanize()),
        None => live.hash_u32().into(),
    }
}

impl Seen {
    fn unprobed(&self) -> impl Iterator<Item = &Field> {
        self.layout.glanced.iter().map(|&at| &self.layout.fields[at as usize])
    }

    fn read_digests(&self, node: &Gd<Node>) -> Vec<u64> {
        let mut digests = Vec::with_capacity(self.layout.glanced.len());
        if self.layout.traits.scripted {
            engine::internals::with_variables(self.handle.id(), |live| {
                digests
                    .extend(self.unprobed().map_while(|field| Some(digest(field.stored_in(live)?))))
            });
        }
        digests.extend(self.unprobed().skip(digests.len()).map(|field| digest(&field.read(node))));
        digests
    }

    fn word_digest(field: &Field, words: &[u64]) -> Option<u64> {
        let getter = field.getter.filter(|_| is_followed(field))?;
        Some(match getter.kind() {
            ReturnKind::Resource => {
                let resource = InstanceId::try_from_i64(words[field.word] as i64)
                    .and_then(engine::signals::object);
                digest(&resource.to_variant())
            }
            _ if field.is_words() => digest(&raw::from_words(getter.kind(), &words[field.word..])),
            _ => return None,
        })
    }
}

/// The fields that a glance has to read one by one.
pub(super) fn glanced(fields: &[Field]) -> Box<[u32]> {
    let is_unprobed = |it: &Field| it.getter.is_none_or(|getter| getter.kind().is_text());
    (0..)
        .zip(fields)
        .filter(|(_, it)| is_followed(it) && is_unprobed(it))
        .map(|(at, _)| at)
        .collect()
}

impl Glance {
    pub fn of(actor: &Gd<Node>) -> Self {
        let see = |found: scan::Found| {
            let layout = Layout::of(&found.node, found.handle, Scope::Standard);
            let words = found.handle.read_all(&layout.probe)?[..].into();
            let mut seen = Seen { handle: found.handle, layout, words, digests: Vec::new() };
            seen.digests = seen.read_digests(&found.node);
            Some(seen)
        };
        Self(scan::scan(actor).into_iter().filter_map(see).collect())
    }

    pub fn written_since(&self) -> Written {
        let (mut all, mut exported, mut fields) =
            (FxHasher::default(), FxHasher::default(), Vec::new());
        self.0.iter().for_each(|seen| seen.handle.prefetch(&seen.layout.probe));
        for seen in &self.0 {
            let (id, layout) = (seen.handle.id(), &seen.layout);
            for range in &layout.lasting_words {
                seen.words[range.clone()].hash(&mut all);
            }
            seen.digests.hash(&mut all);
            let Some(node) = seen.handle.node() else {
                continue;
            };
            for ((field, &before), after) in
                seen.unprobed().zip(&seen.digests).zip(seen.read_digests(&node))
            {
                if field.is_exported
                    && !matches!(
                        field.declared,
                        VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY
                    )
                {
                    before.hash(&mut exported);
                }

                fields.extend((after != before).then(|| (id, field.name.clone(), [before, after])));
            }
            let is_same = seen
                .handle
                .examine(&layout.probe, &seen.words)
                .is_none_or(|(_, stages)| stages == 0);
            let Some(now) = (!is_same).then(|| seen.handle.read_all(&layout.probe)).flatten()
            else {
                continue;
            };
            for field in &layout.fields {
                let count = field.getter.map_or(0, |it| it.kind().words());
                if now[field.word..][..count] != seen.words[field.word..][..count] {
                    let digests =
                        Seen::word_digest(field, &seen.words).zip(Seen::word_digest(field, &now));
                    fields.extend(digests.map(|digests| (id, field.name.clone(), digests.into())));
                }
            }
        }
        Written { start: Start { all: all.finish(), exported: exported.finish() }, fields }
    }
}

/// The words that are the same for two equal copies of a node, which those of objects are not.
pub(super) fn lasting_words(fields: &[Field]) -> Box<[std::ops::Range<usize>]> {
    let mut ranges = Vec::<std::ops::Range<usize>>::new();
    for field in fields.iter().filter(|it| it.is_words() && is_followed(it)) {
        let end = field.word + field.getter.map_or(0, |it| it.kind().words());
        match ranges.last_mut().filter(|last| last.end == field.word) {
            Some(last) => last.end = end,
            None => ranges.push(field.word..end),
        }
    }
    ranges.into()
}

impl Writes {
    pub fn translated(&self, translation: &super::Translation) -> Self {
        let field = |&((at, field), digests)| Some((translation.field(at, field)?, digests));
        Self { start: self.start, fields: self.fields.iter().filter_map(field).collect() }
    }
    /// Each component and field.
    pub fn fields(&self) -> impl Iterator<Item = (usize, usize)> {
        self.fields.iter().map(|((at, field), _)| (*at as usize, *field as usize))
    }
}

impl Baseline {
    /// A digest of these components' kinds and plain values, which is the same in every run.
    pub fn digest_of(&self, components: impl Iterator<Item = usize>) -> i64 {
        let mut hasher = FxHasher::default();
        for captured in components.map(|at| &self.components[at].captured) {
            captured.layout.class.hash(&mut hasher);
            for (at, _) in captured.fields().filter(|(_, field)| is_followed(field)) {
                if let Value::Plain(value) = captured.value(at) {
                    value.hash_u32().hash(&mut hasher);
                }
            }
        }
        hasher.finish() as i32 as i64
    }

    pub fn locate_writes(&self, written: Written) -> Writes {
        let locate = |(node, name, digests): (InstanceId, StringName, _)| {
            let at = self.components.iter().position(|it| it.handle.id() == node)?;
            let (field, _) = self.components[at]
                .captured
                .fields()
                .find(|(_, it)| it.name == name && is_followed(it))?;
            Some(((at as u32, field as u32), digests))
        };
        Writes {
            start: written.start,
            fields: written.fields.into_iter().filter_map(locate).collect(),
        }
    }

    /// Takes in what the set-up of new nodes has chosen otherwise than that of the first ones, except
    /// where somebody else wrote over the first choice. Returns whether it has taken in their set-up:
    /// if that began with other values, it lacks something that was done to the first nodes.
    pub fn follow(&mut self, old: &Writes, new: &Writes) -> bool {
        if old.start.all != new.start.all {
            return false;
        }
        let chosen_now =
            new.fields.iter().filter(|(place, _)| old.fields.iter().all(|it| it.0 != *place));
        let first_choices = old.fields.iter().map(|(place, [_, after])| (place, after));
        for (&(at, index), &first) in
            first_choices.chain(chosen_now.map(|(place, [before, _])| (place, before)))
        {
            let (component, index) = (&mut self.components[at as usize], index as usize);
            let Some(node) = component.node() else {
                continue;
            };
            let (was, live) = (
                component.captured.value(index),
                component.captured.live(index, component.handle, &node),
            );
            let is_simple = |it: &Value| match it {
                Value::Object(object) => object.is_in_file(),
                _ => matches!(it, Value::Plain(_) | Value::Shared(_)),
            };
            if is_simple(&was)
                && digest(&live) != first
                && digest(&was.to_variant()) == first
                && let Some(value) =
                    Walker::deep().member(&live, false, false).ok().filter(is_simple)
            {
                Rc::make_mut(&mut component.captured).reread(index, component.handle, value);
            }
        }
        true
    }

    /// Gives the nodes the baseline's values in just these fields.
    pub fn restore_only(&self, writes: &Writes) {
        for (at, index) in writes.fields() {
            let (component, first) = (&self.components[at], Delta::default());
            let Some(node) = component.node() else {
                continue;
            };
            let (field, value) =
                (&component.captured.layout.fields[index], component.captured.value(index));
            value.objects(|object| {
                _ = self.objects.contents(object, &first.objects).map(|it| it.write(&object.live()))
            });
            if !self.is_at_target(&first, at, index, &node) {
                value.assign(&field.read(&node), |value| field.write(&node, value));
            }
        }
    }
}
