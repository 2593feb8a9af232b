//! A quick look at an actor that has no baseline yet, to learn what some code writes to it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHasher;

use super::layout::Layout;
use super::rules::{Role, Write};
use super::{Baseline, Delta, Field, Scope, Stage, scan};
use crate::engine::raw::{self, Readings, ReturnKind};
use crate::engine::{self, Handle};
use crate::state::value::{self, Value, Walker};

pub struct Glance {
    nodes: Vec<Seen>,
    /// The digests of each node's [`Layout::glanced`] fields, one node after another.
    digests: Vec<u64>,
}

struct Seen {
    handle: Handle,
    layout: Rc<Layout>,
    place: Readings,
    look: Rc<Look>,
}

/// What a node's getters read, apart from its placement.
pub(super) struct Look {
    readings: Readings,
    /// The value of each of [`texts`]. Holding it keeps its reading from coming to mean another.
    texts: Box<[Variant]>,
    /// A digest of it all that is the same for two equal copies of the node.
    digest: u64,
    /// The placement of the first node that looked so.
    place: Readings,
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
    value::len_of(live) > FEW_ITEMS && value::count_holders(live) > FEW_HOLDERS
}

/// An object that each copy of the actor has its own of counts as the same as any other.
fn digest(live: &Variant) -> u64 {
    match engine::internals::object_id(live) {
        Some(id) if id.is_ref_counted() && value::has_path(live) => id.to_i64() as u64,
        Some(_) => u64::MAX,
        None => match live.get_type() {
            VariantType::NIL | VariantType::OBJECT => 0,
            VariantType::ARRAY | VariantType::DICTIONARY if is_shared_table(live) => {
                rustc_hash::FxBuildHasher.hash_one((value::LiveKey::of(live), value::len_of(live)))
            }
            VariantType::ARRAY | VariantType::DICTIONARY => {
                let mut hasher = FxHasher::default();
                let shallow = |it: &Variant| {
                    if value::is_container(it) { value::len_of(it) as u64 } else { digest(it) }
                };
                value::with_items(live, |items| items.for_each(|it| shallow(it).hash(&mut hasher)));
                hasher.finish()
            }
            VariantType::CALLABLE => u64::from(live.booleanize()),
            _ => live.hash_u32().into(),
        },
    }
}

/// The followed fields that have no getter, and that a glance has to read one by one.
pub(super) fn glanced(fields: &[Field]) -> Box<[u32]> {
    let is_read = |(_, it): &(u32, &Field)| is_followed(it) && it.getter.is_none();
    (0..).zip(fields).filter(is_read).map(|(at, _)| at).collect()
}

/// The followed fields that are names or paths.
fn texts(layout: &Layout) -> impl Iterator<Item = &Field> {
    let is_text = |it: &&Field| it.getter.is_some_and(|getter| getter.kind().is_text());
    layout.fields.iter().filter(is_text).filter(|it| is_followed(it))
}

/// Adds the digest of each of the layout's [`glanced`] fields. `None` if the node has been freed.
fn read_digests(handle: Handle, layout: &Layout, digests: &mut Vec<u64>) -> Option<()> {
    let (start, fields) =
        (digests.len(), layout.glanced.iter().map(|&at| &layout.fields[at as usize]));
    if layout.traits.scripted {
        engine::internals::with_variables(handle.id(), |live| {
            digests
                .extend(fields.clone().map_while(|field| Some(digest(field.access.slot_in(live)?))))
        });
    }
    let mut rest = fields.skip(digests.len() - start).peekable();
    if rest.peek().is_some() {
        let node = handle.node()?;
        digests.extend(rest.map(|field| digest(&field.read(&node))));
    }
    Some(())
}

impl Look {
    fn of(handle: Handle, layout: &Layout, [readings, place]: [Readings; 2]) -> Self {
        let read =
            |field: &Field| field.getter.and_then(|it| handle.read_text(&it)).unwrap_or_default();
        let (texts, mut hasher) = (Box::from_iter(texts(layout).map(read)), FxHasher::default());
        let is_lasting =
            |it: &&Field| it.is_words() && is_followed(it) && it.stage != Stage::Placement;
        for field in layout.fields.iter().filter(is_lasting) {
            field.words_in(&readings).hash(&mut hasher);
        }
        texts.iter().for_each(|it| digest(it).hash(&mut hasher));
        Self { readings, texts, digest: hasher.finish(), place }
    }
}

impl Seen {
    fn of(found: &scan::Found) -> Option<Self> {
        let (handle, layout) = (found.handle, Layout::of(found, Scope::Standard)?);
        let last = layout.last_glanced.get(found.path);
        let [readings, place] = handle
            .look(|node| layout.read(node, last.as_ref().map(|it| [&it.readings, &it.place])))?;
        let look = last.filter(|last| last.readings.is(&readings)).unwrap_or_else(|| {
            let look = Rc::new(Look::of(handle, &layout, [readings, place.clone()]));
            layout.last_glanced.set(found.path, look.clone());
            look
        });
        Some(Self { handle, layout, place, look })
    }

    /// Shows `see` each field with a getter that reads otherwise now, with its digests then and now.
    fn visit_written(&self, mut see: impl FnMut(&Field, [u64; 2])) {
        let (layout, before) = (&self.layout, [&self.look.readings, &self.place]);
        let now = self.handle.look(|node| layout.read(node, Some(before)));
        let Some(now) = now.filter(|now| !now[0].is(before[0]) || !now[1].is(before[1])) else {
            return;
        };
        let of_resource = |words: &[u64]| {
            let id = InstanceId::try_from_i64(words[0] as i64);
            digest(&id.and_then(engine::signals::object).to_variant())
        };
        for field in &layout.fields {
            let both = [before[field.part()], &now[field.part()]].map(|it| field.words_in(it));
            let is_written = both[0].iter().zip(both[1]).any(|(a, b)| a != b) && is_followed(field);
            match field.getter.filter(|_| is_written).map(|it| (it, it.kind())) {
                Some((_, ReturnKind::Resource)) => see(field, both.map(of_resource)),
                Some((getter, kind)) if kind.is_text() => {
                    let old =
                        texts(layout).zip(&self.look.texts).find(|it| std::ptr::eq(it.0, field));
                    let digests = old
                        .map(|it| digest(it.1))
                        .zip(self.handle.read_text(&getter).as_ref().map(digest));
                    digests
                        .filter(|(old, new)| old != new)
                        .into_iter()
                        .for_each(|it| see(field, it.into()));
                }
                Some((_, kind)) if field.is_words() => {
                    see(field, both.map(|words| digest(&raw::from_words(kind, words))))
                }
                _ => {}
            }
        }
    }
}

impl Glance {
    pub fn of(actor: &Gd<Node>) -> Self {
        let found = scan::scan(actor);
        let mut glance = Self {
            nodes: Vec::with_capacity(found.len()),
            digests: Vec::with_capacity(4 * found.len()),
        };
        for seen in found.iter().filter_map(Seen::of) {
            let start = glance.digests.len();
            match read_digests(seen.handle, &seen.layout, &mut glance.digests) {
                Some(()) => glance.nodes.push(seen),
                None => glance.digests.truncate(start),
            }
        }
        glance
    }

    pub fn written_since(&self) -> Written {
        let (mut all, mut exported) = (FxHasher::default(), FxHasher::default());
        let (mut fields, mut now, mut rest) = (Vec::new(), Vec::new(), &self.digests[..]);
        self.digests.hash(&mut all);
        for seen in &self.nodes {
            let (id, layout, before);
            (id, layout, (before, rest)) =
                (seen.handle.id(), &seen.layout, rest.split_at(seen.layout.glanced.len()));
            (seen.look.digest, &*seen.place).hash(&mut all);
            now.clear();
            read_digests(seen.handle, layout, &mut now);
            for ((&at, &before), &after) in layout.glanced.iter().zip(before).zip(&now) {
                let field = &layout.fields[at as usize];
                let is_plain = !matches!(
                    field.declared,
                    VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY
                );
                if field.is_exported && is_plain {
                    before.hash(&mut exported);
                }
                fields.extend((after != before).then(|| (id, field.name.clone(), [before, after])));
            }
            seen.visit_written(|field, digests| fields.push((id, field.name.clone(), digests)));
        }
        Written { start: Start { all: all.finish(), exported: exported.finish() }, fields }
    }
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
                .find(|(_, it)| raw::is_same_name(&it.name, &name) && is_followed(it))?;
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
