//! The fields of one kind of component, worked out once for all that are alike.

use super::builtin::overlaps;
use super::component_values::ComponentValues;
use super::native_fields::NativeFields;
use super::recent::Recent;
use super::rules::{ClassRule, Role};
use super::scan::Found;
use super::{Field, Scope, Stage, builtin, external};
use crate::engine::IsA;
use crate::engine::raw::{Class, Living, Probe, Readings};
use crate::engine::variables;
use crate::engine::{name, raw, reflect};
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

pub struct Layout {
    pub class: Arc<str>,
    /// In the order of their stages.
    pub fields: Box<[Field]>,
    pub has_always_saved: bool,
    /// Where the fields of each label lie. Only variables and the game's capturers may have another's.
    by_label: FxHashMap<Arc<str>, smallvec::SmallVec<[u32; 2]>>,
    /// A component that passes the quick comparison has the same values throughout.
    pub(super) can_share_values: bool,
    /// A reset writes some field even if it reads the same.
    pub(super) starts_over: bool,
    /// The properties that the state node excludes.
    pub excluded: Box<[String]>,
    /// One for each [`Field::part`].
    pub(super) probes: [Probe; 2],
    /// The fields without a getter that a [`super::Glance`] reads.
    pub(super) glanced: Box<[u32]>,
    /// The fields that have a slot among a component's values.
    pub(super) held: Box<[u32]>,
    /// The fields with [`Role::Progress`].
    pub(super) progress: Box<[u32]>,
    /// The field that tells which overlaps the node's script has heard of.
    pub(super) known_overlaps: Option<usize>,
    /// The getters of the node's own materials, and that of its mesh.
    materials: Box<[raw::Getter]>,
    mesh: Option<raw::Getter>,
    /// Where the fields of each stage start, and where the last end.
    pub(super) stage_starts: [u16; Stage::Custom as usize + 2],
    /// A bit for each stage in which some rule has a last step.
    pub(super) finishing: u16,
    pub(super) rules: Box<[&'static ClassRule]>,
    pub(super) traits: Traits,
    pub(super) last_captured: Recent<Weak<ComponentValues>>,
    pub(super) last_glanced: Recent<Rc<super::glance::Look>>,
    variants: RefCell<FxHashMap<LayoutOverrides, Rc<Layout>>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub scripted: bool,
    pub script: Option<InstanceId>,
    pub has_started_callback: bool,
    pub has_completed_callback: bool,
    /// Writing its place or its playback may run game code.
    pub writes_run_scripts: bool,
    /// It emits signals, or its script is told, when its place or its playback is written.
    pub has_loud_writes: bool,
    pub has_external: bool,
    pub is_mixer: bool,
    pub is_blend_tree: bool,
    /// One of the actor's animations writes to it.
    pub is_animated: bool,
    /// What such an animation writes may reach game code or another node.
    pub is_animated_loudly: bool,
    /// One of its setters may undo the work of another, as a `max_length` does to a `text`.
    pub has_stored: bool,
    pub is_body: bool,
    pub is_area: bool,
    pub is_joint: bool,
    pub is_drawn: bool,
}

/// How one component's fields differ from those of its class and script.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct LayoutOverrides {
    pub added: Vec<(StringName, Source)>,
    pub excluded: Vec<StringName>,
    /// Only the named ones among `added` are captured.
    pub is_listed_only: bool,
}

/// Why a property is captured that not every node of its class has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Animated,
    Parameter,
    /// `extra_properties` lists it.
    Named,
    /// `owned_resources` lists it.
    Owned,
    /// Only some instances list it, as they do a blend shape.
    Instance,
    Overlaps,
    /// The materials of its mesh.
    MeshMaterials,
}

/// A class, a script, and whether only exported variables count.
pub type LayoutKey = (Class, Option<InstanceId>, bool);
/// What a layout was made from. A script that is reloaded has others.
type Variables = Rc<[reflect::Property]>;
pub type CachedLayout = (Rc<Layout>, Option<Variables>);

const SIGNALLING_CLASSES: [&str; 4] =
    ["Control", "AnimationMixer", "AnimatedSprite2D", "AnimatedSprite3D"];

const HEARING_METHODS: [&str; 2] = ["_notification", "_set"];

impl Layout {
    /// `None` if the node has been freed.
    pub(super) fn of(found: &Found, scope: Scope) -> Option<Rc<Self>> {
        let key = (found.handle.class(), found.script, scope == Scope::Exported);
        if (key.1.is_none() || !reflect::may_reload())
            && let Some(known) =
                runtime().capture.layouts.read(|all| Some(all.get(&key)?.0.clone()))
        {
            return Some(known);
        }
        // The game's code may have given it another script since it was found.
        let node = &found.handle.node()?;
        let key = (key.0, raw::script_id(node), key.2);
        let variables = reflect::script_of(node).as_ref().map(reflect::variables);
        let address = |variables: &Option<Variables>| variables.as_ref().map(|it| it.as_ptr());
        let known = runtime().capture.layouts.read(|layouts| {
            layouts
                .get(&key)
                .filter(|(_, old)| address(old) == address(&variables))
                .map(|(it, _)| it.clone())
        });
        Some(known.unwrap_or_else(|| {
            let layout = Rc::new(Self::build(node, scope));
            runtime()
                .capture
                .layouts
                .with(|layouts| layouts.insert(key, (layout.clone(), variables)));
            layout
        }))
    }

    /// The fields that have this label, each with its place.
    pub fn named(&self, label: &str) -> impl Iterator<Item = (usize, &Field)> {
        let places = self.by_label.get(label).into_iter().flatten();
        places.map(|&at| (at as usize, &self.fields[at as usize]))
    }

    /// What the node's getters read, for each [`Field::part`].
    #[inline]
    pub(super) fn read(&self, node: Living, like: Option<[&Readings; 2]>) -> [Readings; 2] {
        node.read(&self.probes, like)
    }

    fn build(node: &Gd<Node>, scope: Scope) -> Self {
        let externals = external::matching(node);
        let NativeFields { mut fields, rules, has_stored } = NativeFields::of(node);
        let script = reflect::script_of(node);
        if let Some(script) = &script {
            let wanted = |variable: &&reflect::Property| {
                external::is_enabled(builtin::SCRIPT)
                    && (scope != Scope::Exported || variable.is_stored())
            };
            fields.extend(
                reflect::variables(script)
                    .iter()
                    .filter(wanted)
                    .map(|it| Field::from_variable(script, it)),
            );
            let constants = variables::resource_constants(script).into_iter();
            fields.extend(
                constants
                    .filter(|_| external::is_enabled(builtin::SCRIPT))
                    .map(Field::from_constant),
            );
        }
        for external in externals {
            let field = Field::new(StringName::default(), &external.id, Stage::External);
            fields.push(Field { external: Some(external), ..field });
        }
        if node.has_method(name!("_wsrf_capture_state"))
            || node.has_method(name!("_wsrf_restore_state"))
        {
            fields.push(Field::new(StringName::default(), builtin::CUSTOM, Stage::Custom));
        }
        let traits = Traits {
            scripted: script.is_some(),
            script: script.as_ref().map(Gd::instance_id),
            has_started_callback: node.has_method(name!("_wsrf_reset_started")),
            has_completed_callback: node.has_method(name!("_wsrf_reset_completed")),
            writes_run_scripts: script.is_some()
                || SIGNALLING_CLASSES.iter().any(|class| node.is_a(class)),
            has_loud_writes: SIGNALLING_CLASSES.iter().any(|class| node.is_a(class))
                || (script.is_some() && HEARING_METHODS.iter().any(|it| node.has_method(*it))),
            is_animated: false,
            is_animated_loudly: false,
            has_external: fields.iter().any(|field| field.external.is_some()),
            is_mixer: node.is_a("AnimationMixer") && external::is_enabled(builtin::ANIMATED),
            is_blend_tree: node.is_a("AnimationTree") && external::is_enabled(builtin::ANIMATION),
            has_stored,
            is_body: node.is_a("PhysicsBody3D") || node.is_a("PhysicsBody2D"),
            is_area: overlaps::is_area(node),
            is_joint: builtin::joints::is_joint(node),
            is_drawn: builtin::drawn::is_drawn(node),
        };
        Self::assemble(raw::class_name(node).to_string().into(), fields, rules.into(), traits)
    }

    pub(super) fn of_statics(script: &Gd<godot::classes::Script>, fields: Vec<Field>) -> Self {
        let traits = Traits { script: Some(script.instance_id()), ..Traits::default() };
        Self::assemble("".into(), fields, Box::default(), traits)
    }

    fn assemble(
        class: Arc<str>,
        mut fields: Vec<Field>,
        rules: Box<[&'static ClassRule]>,
        traits: Traits,
    ) -> Self {
        fields.sort_by_key(|field| field.stage);
        let (mut words, mut slots) = ([0; 2], 0..);
        for field in &mut fields {
            field.getter =
                field.getter.map(|it| it.with_spot(|node, value| field.write(node, value)));
            field.word = words[field.part()];
            words[field.part()] += field.getter.map_or(0, |getter| getter.kind().words());
            field.slot = if field.is_words() { None } else { slots.next() };
        }
        let probes = [0, 1].map(|part| {
            let own = fields.iter().filter(|field| field.part() == part);
            Probe::new(own.filter_map(|field| Some((field.getter?, field.stage.bit()))))
        });
        let progress = (0..)
            .zip(&fields)
            .filter(|(_, field)| field.role == Role::Progress)
            .map(|(at, _)| at)
            .collect();
        let finishing = rules
            .iter()
            .filter(|rule| rule.finish.is_some())
            .fold(0, |bits, rule| bits | rule.stage.bit());
        let (last_captured, last_glanced, variants) = Default::default();
        let mut by_label = FxHashMap::<_, smallvec::SmallVec<_>>::default();
        (0..)
            .zip(&fields)
            .for_each(|(at, it)| by_label.entry(it.label.clone()).or_default().push(at));
        Self {
            by_label,
            can_share_values: fields.iter().all(|it| it.is_built_in() && it.role != Role::Late),
            starts_over: fields.iter().any(|field| field.starts_over),
            has_always_saved: fields.iter().any(|field| field.is_always_saved),
            class,
            known_overlaps: fields.iter().position(|field| &*field.label == overlaps::LABEL),
            materials: fields
                .iter()
                .filter(|it| builtin::drawn::MATERIALS.contains(&&*it.label))
                .filter_map(|it| it.getter)
                .collect(),
            mesh: fields.iter().find(|it| &*it.label == "mesh").and_then(|it| it.getter),
            stage_starts: std::array::from_fn(|stage| {
                fields.partition_point(|it| (it.stage as usize) < stage) as u16
            }),
            excluded: Box::default(),
            glanced: super::glance::glanced(&fields),
            held: (0..)
                .zip(&fields)
                .filter(|(_, it)| it.slot.is_some())
                .map(|(at, _)| at)
                .collect(),
            fields: fields.into(),
            probes,
            last_glanced,
            progress,
            finishing,
            rules,
            traits,
            last_captured,
            variants,
        }
    }

    pub(super) fn with_overrides(
        self: Rc<Self>,
        node: &Gd<Node>,
        mut overrides: LayoutOverrides,
    ) -> Rc<Self> {
        if (self.traits.scripted || self.traits.is_area)
            && overlaps::may_listen(node, self.traits.scripted)
            && external::is_enabled(builtin::COLLISION)
        {
            overrides.added.push((overlaps::label().clone(), Source::Overlaps));
        }
        if self.traits.is_drawn && external::is_enabled(builtin::STORED) {
            overrides.added.extend(builtin::drawn::properties(node, &self.materials, self.mesh));
        }
        if overrides.is_listed_only {
            overrides.added.retain(|(_, source)| matches!(source, Source::Named | Source::Owned));
        } else if overrides.added.is_empty() && overrides.excluded.is_empty() {
            return self;
        }
        let mut variants = self.variants.borrow_mut();
        variants
            .entry(overrides)
            .or_insert_with_key(|overrides| Rc::new(self.apply_overrides(node, overrides)))
            .clone()
    }

    fn apply_overrides(&self, node: &Gd<Node>, overrides: &LayoutOverrides) -> Self {
        let excluded: Vec<String> = overrides.excluded.iter().map(StringName::to_string).collect();
        let is_excluded = |name: &str| {
            excluded.iter().any(|excluded| builtin::is_same_state(node, excluded, name))
        };
        let mut fields = self.fields.to_vec();
        fields.retain(|field| !field.is_built_in() || !is_excluded(&field.label));
        if overrides.is_listed_only {
            let listed: Vec<_> = overrides.added.iter().map(|(name, _)| name.to_string()).collect();
            fields.retain(|field| {
                !field.is_built_in() || listed.iter().any(|name| builtin::goes_with(field, name))
            });
        }
        for remainder in builtin::remainder(node, &excluded).filter(|_| !overrides.is_listed_only) {
            let whole = self.fields.iter().find(|field| &*field.label == "transform");
            fields.extend(whole.map(|whole| Field {
                rule: whole.rule,
                write: whole.write,
                ..Field::new(remainder.into(), &whole.capturer, whole.stage)
            }));
        }
        let from_builtin = fields.len();
        let (mut added, mut is_animated_loudly) = (rustc_hash::FxHashSet::default(), false);
        for (name, source) in &overrides.added {
            let label = name.to_string();
            if *source == Source::Named {
                let variable =
                    fields.iter_mut().find(|it| it.stage == Stage::Script && it.name == *name);
                if let Some(variable) = variable {
                    variable.is_always_saved = true;
                }
            }
            let covering = fields[..from_builtin]
                .iter()
                .find(|field| builtin::is_same_state(node, &field.label, &label));
            is_animated_loudly |=
                *source == Source::Animated && !covering.is_some_and(|it| self.is_quiet(it));
            if covering.is_some() || label.is_empty() || is_excluded(&label) || !added.insert(label)
            {
                continue;
            }
            fields.push(match source {
                Source::Animated => builtin::bones::with_accessors(
                    node,
                    Field::new(name.clone(), builtin::ANIMATED, Stage::Other),
                ),
                Source::Parameter => builtin::parameter(node, name),
                Source::Instance => Field {
                    is_optional: true,
                    ..Field::new(name.clone(), builtin::STORED, Stage::Other)
                },
                Source::Named | Source::Owned => {
                    Field::new(name.clone(), builtin::EXTRA, Stage::Other)
                }
                Source::Overlaps => overlaps::field(),
                Source::MeshMaterials => builtin::drawn::mesh_materials(),
            });
        }
        let is_used = |rule: &&ClassRule| {
            let is_its = |field: &Field| field.rule.is_some_and(|it| std::ptr::eq(it, *rule));
            !overrides.is_listed_only || rule.properties.is_empty() || fields.iter().any(is_its)
        };
        let rules = self.rules.iter().copied().filter(is_used).collect();
        let is_animated = overrides.added.iter().any(|(_, source)| *source == Source::Animated);
        let traits = Traits { is_animated, is_animated_loudly, ..self.traits };
        let layout = Self::assemble(self.class.clone(), fields, rules, traits);
        Self { excluded: excluded.into(), ..layout }
    }

    /// Whether an animation that writes the field changes nothing else. One that holds an object may
    /// have a track into that.
    fn is_quiet(&self, field: &Field) -> bool {
        if field.stage == Stage::Script {
            return field.is_inert
                && !matches!(field.declared, VariantType::NIL | VariantType::OBJECT);
        }
        let is_plain = field.rule.is_some() && field.slot.is_none();
        is_plain && !self.traits.has_loud_writes && &*field.label != "visible"
    }
}
