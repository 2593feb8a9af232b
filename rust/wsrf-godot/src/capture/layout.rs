//! The fields of one kind of component, worked out once for all that are alike.

use super::family::{Part, Role};
use super::sheet::Sheet;
use super::{Field, Scope, Stage, external, families};
use crate::engine::raw::{Class, Probe};
use crate::engine::{Handle, name, raw, reflect};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};
use std::sync::Arc;

pub struct Layout {
    pub class: Arc<str>,
    /// In the order of their stages.
    pub fields: Box<[Field]>,
    pub(super) probe: Probe,
    /// The words of the fields in [`Stage::Placement`].
    pub(super) placement: Range<usize>,
    /// The fields with [`Role::Progress`].
    pub(super) progress: Box<[u32]>,
    /// A bit for each stage in which some part settles.
    pub(super) settling: u16,
    pub(super) parts: Box<[&'static Part]>,
    pub(super) traits: Traits,
    /// Instances of one scene mostly have the same values, and then share one sheet.
    pub(super) last_sheet: RefCell<Weak<Sheet>>,
    variants: RefCell<FxHashMap<Tailoring, Rc<Layout>>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub scripted: bool,
    pub hears_started: bool,
    pub hears_completed: bool,
    /// Writing its place or its playback may run game code.
    pub is_talkative: bool,
    pub has_external: bool,
    pub is_mixer: bool,
    pub is_blend_tree: bool,
}

/// How one component's fields differ from those of its class and script.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Tailoring {
    pub added: Vec<(StringName, Source)>,
    pub excluded: Vec<StringName>,
}

/// Why a property is captured that no family names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Animated,
    Parameter,
    Extra,
    Audit,
}

/// A class, a script, and whether only exported variables count.
type Kind = (Class, Option<InstanceId>, bool);

const TALKATIVE: [&str; 4] = ["Control", "AnimationMixer", "AnimatedSprite2D", "AnimatedSprite3D"];

thread_local! {
    static LAYOUTS: RefCell<FxHashMap<Kind, Rc<Layout>>> = RefCell::default();
}

pub(super) fn clear() {
    drop(LAYOUTS.take());
}

impl Layout {
    pub(super) fn of(node: &Gd<Node>, handle: Handle, scope: Scope) -> Rc<Self> {
        let script = reflect::script_of(node).map(|script| script.instance_id());
        let key = (handle.class(), script, scope == Scope::Exported);
        LAYOUTS.with_borrow(|layouts| layouts.get(&key).cloned()).unwrap_or_else(|| {
            let layout = Rc::new(Self::build(node, scope));
            LAYOUTS.with_borrow_mut(|layouts| layouts.insert(key, layout.clone()));
            layout
        })
    }

    fn build(node: &Gd<Node>, scope: Scope) -> Self {
        let externals = external::matching(node);
        let (mut fields, mut parts) = (Vec::new(), Vec::new());
        for family in families::ALL.iter().filter(|family| external::is_enabled(family.id)) {
            for part in family
                .parts
                .iter()
                .filter(|part| part.classes.iter().any(|class| node.is_class(*class)))
            {
                fields.extend(
                    part.specs.iter().map(|spec| Field::from_spec(node, spec, family.id, part)),
                );
                parts.push(part);
            }
        }
        let script = reflect::script_of(node);
        if let Some(script) = &script {
            let wanted = |variable: &&reflect::Property| {
                external::is_enabled(families::SCRIPT)
                    && (scope != Scope::Exported || variable.is_stored())
            };
            fields.extend(reflect::variables(script).iter().filter(wanted).map(|variable| Field {
                declared: variable.declared,
                ..Field::new(variable.name.clone(), families::SCRIPT, Stage::Script)
            }));
        }
        for external in externals {
            let field = Field::new(StringName::default(), &external.id, Stage::External);
            fields.push(Field { external: Some(external), ..field });
        }
        if node.has_method(name!("_wsrf_capture_state"))
            || node.has_method(name!("_wsrf_restore_state"))
        {
            fields.push(Field::new(StringName::default(), families::CUSTOM, Stage::Custom));
        }
        let traits = Traits {
            scripted: script.is_some(),
            hears_started: node.has_method(name!("_wsrf_reset_started")),
            hears_completed: node.has_method(name!("_wsrf_reset_completed")),
            is_talkative: script.is_some() || TALKATIVE.iter().any(|class| node.is_class(*class)),
            has_external: fields.iter().any(|field| field.external.is_some()),
            is_mixer: node.is_class("AnimationMixer") && external::is_enabled(families::ANIMATED),
            is_blend_tree: node.is_class("AnimationTree")
                && external::is_enabled(families::ANIMATION),
        };
        Self::assemble(raw::class_name(node).to_string().into(), fields, parts.into(), traits)
    }

    fn assemble(
        class: Arc<str>,
        mut fields: Vec<Field>,
        parts: Box<[&'static Part]>,
        traits: Traits,
    ) -> Self {
        fields.sort_by_key(|field| field.stage);
        let (mut words, mut slots) = (0, 0..);
        for field in &mut fields {
            field.word = words;
            words += field.getter.map_or(0, |getter| getter.kind().words());
            field.slot = if field.is_words() { None } else { slots.next() };
        }
        let probe =
            Probe::new(fields.iter().filter_map(|field| Some((field.getter?, field.stage.bit()))));
        let start_of = |stage| {
            fields.iter().find(|field| field.stage >= stage).map_or(words, |field| field.word)
        };
        let placement = start_of(Stage::Placement)..start_of(Stage::Looks);
        let progress = (0..)
            .zip(&fields)
            .filter(|(_, field)| field.role == Role::Progress)
            .map(|(at, _)| at)
            .collect();
        let settling = parts
            .iter()
            .filter(|part| part.settle.is_some())
            .fold(0, |bits, part| bits | part.stage.bit());
        let (last_sheet, variants) = Default::default();
        Self {
            class,
            fields: fields.into(),
            probe,
            placement,
            progress,
            settling,
            parts,
            traits,
            last_sheet,
            variants,
        }
    }

    pub(super) fn tailored(self: Rc<Self>, node: &Gd<Node>, tailoring: Tailoring) -> Rc<Self> {
        if tailoring.added.is_empty() && tailoring.excluded.is_empty() {
            return self;
        }
        let mut variants = self.variants.borrow_mut();
        variants
            .entry(tailoring)
            .or_insert_with_key(|tailoring| Rc::new(self.tailor(node, tailoring)))
            .clone()
    }

    fn tailor(&self, node: &Gd<Node>, tailoring: &Tailoring) -> Self {
        let excluded: Vec<String> = tailoring.excluded.iter().map(StringName::to_string).collect();
        let is_excluded =
            |name: &str| excluded.iter().any(|excluded| families::overlaps(node, excluded, name));
        let mut fields = self.fields.to_vec();
        fields.retain(|field| !field.is_built_in() || !is_excluded(&field.label));
        for remainder in families::remainder(node, &excluded) {
            let whole = self.fields.iter().find(|field| &*field.label == "transform");
            fields.extend(whole.map(|whole| Field {
                part: whole.part,
                write: whole.write,
                ..Field::new(remainder.into(), &whole.capturer, whole.stage)
            }));
        }
        let from_families = fields.len();
        let mut added = rustc_hash::FxHashSet::default();
        for (name, source) in &tailoring.added {
            let label = name.to_string();
            let covered = fields[..from_families]
                .iter()
                .any(|field| families::overlaps(node, &field.label, &label));
            if covered || (*source != Source::Audit && is_excluded(&label)) || !added.insert(label)
            {
                continue;
            }
            fields.push(match source {
                Source::Animated => Field::new(name.clone(), families::ANIMATED, Stage::Other),
                Source::Parameter => families::parameter(node, name),
                Source::Extra => Field::new(name.clone(), families::EXTRA, Stage::Other),
                Source::Audit => Field::new(name.clone(), "", Stage::Audit),
            });
        }
        Self::assemble(self.class.clone(), fields, self.parts.clone(), self.traits)
    }

    /// Whether a sheet that passes the quick comparison has the same values throughout.
    pub(super) fn can_share_sheets(&self) -> bool {
        self.fields.iter().all(|field| field.is_built_in() && field.role != Role::Late)
    }
}
