//! The static variables of the scripts that actors use. Saves hold them, and resets leave them.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::{ContainerId, LocalId, StableId};

use crate::actor::added::OwnNodes;
use crate::engine::{self, Diagnostics, reflect, variables};
use crate::runtime::runtime;
use crate::state::capture::{self, Baseline, Delta, external};
use crate::world::{self, FirstBaseline, StateOwner};

#[derive(Default)]
pub struct Statics {
    seen: FxHashSet<InstanceId>,
    classes: BTreeMap<StableId, Class>,
}

#[derive(Clone)]
pub struct Class {
    script: InstanceId,
    /// The id that it had in saves from before its file had a UID.
    pub former_id: StableId,
    /// Taken before the first `_ready` of an actor that uses the script.
    pub first: Rc<FirstBaseline>,
    /// What they were once that actor was set up.
    pub after_set_up: Option<Delta>,
    pub excluded: Vec<String>,
}

fn with<T>(work: impl FnOnce(&mut Statics) -> T) -> T {
    runtime().statics.with(work)
}

/// Each with the id that saves know it by.
pub fn all() -> Vec<(StableId, Class)> {
    with(|statics| statics.classes.iter().map(|(id, class)| (*id, class.clone())).collect())
}

/// A process that begins with a load never sees a set-up of a new game, so it takes the save's word.
pub fn accept_set_up(id: StableId, saved: Delta) {
    drop(with(|statics| statics.classes.get_mut(&id)?.after_set_up.replace(saved)));
}

/// Call for a script that an actor uses. Runs game code, if a loaded save has values for it.
pub fn note(script: &Gd<Script>) {
    if !with(|statics| statics.seen.insert(script.instance_id()))
        || !external::is_enabled(capture::SCRIPT)
    {
        return;
    }
    if let Some(base) = script.get_base_script() {
        note(&base);
    }
    let constants = script.get_script_constant_map().values_array();
    constants
        .iter_shared()
        .filter_map(|it| it.try_to::<Gd<Script>>().ok())
        .filter(|it| it.get_path().is_empty())
        .for_each(|inner| note(&inner));
    let declared = variables::statics(script);
    let Some(([id, former_id], root)) =
        (!declared.is_empty()).then(|| ids_of(script).zip(engine::tree()?.get_root())).flatten()
    else {
        return;
    };

    if let Some(baseline) = Baseline::of_statics(id, &root.upcast(), script, &declared) {
        let (state_owner, own_nodes) = (StateOwner::Nobody, OwnNodes::default());
        let first = Rc::new(FirstBaseline {
            baseline,
            home: None,
            state_owner,
            own_nodes,
            is_stand_in: false,
        });
        let class = Class {
            script: script.instance_id(),
            former_id,
            first,
            after_set_up: None,
            excluded: Vec::new(),
        };
        drop(with(|statics| statics.classes.insert(id, class.clone())));
        crate::save::statics::apply_saved(id, &class);
    }
}

/// Call on any thread as a node gets its state node. Its `_enter_tree` may change them already.
pub fn note_before_entering(actor: Option<InstanceId>) {
    if godot::init::is_main_thread()
        && !runtime().is_closed()
        && let Some(actor) = actor.and_then(engine::node)
        && engine::raw::script_id(&actor)
            .is_some_and(|it| !with(|statics| statics.seen.contains(&it)))
        && engine::is_game()
        && engine::tree().is_some()
        && let Some(script) = reflect::script_of(&actor)
    {
        note(&script);
    }
}

/// The first outlasts a move of the file, if that has a UID. The second goes by its path.
fn ids_of(script: &Gd<Script>) -> Option<[StableId; 2]> {
    let outer = engine::internals::outermost_class(script);
    let (path, inner) = (
        Some(outer.get_path().to_string()).filter(|it| !it.is_empty())?,
        variables::way_to(&outer, script)?,
    );
    let id = |file| {
        ContainerId::of_notes()
            .child(&LocalId::path([vec![file], inner.clone()].concat().join("::")))
    };
    Some([reflect::scene_identity(&path), path].map(id))
}

/// Call when an actor has its first baseline. `excluded` is what its state node lists.
pub fn note_actor(baseline: &Baseline, excluded: &[String]) {
    if !baseline.is_scripted() {
        return;
    }
    let objects = baseline
        .objects
        .scripted(&Default::default())
        .into_iter()
        .filter_map(engine::signals::object);
    let unseen = baseline.script_ids().filter(|id| !with(|statics| statics.seen.contains(id)));
    unseen
        .filter_map(|id| Gd::try_from_instance_id(id).ok())
        .chain(objects.filter_map(|it| reflect::script_of(&it)))
        .for_each(|script| note(&script));
    let is_due = with(|statics| {
        statics.classes.values().any(|it| !excluded.is_empty() || it.after_set_up.is_none())
    });
    for (id, mut class) in all().into_iter().filter(|_| is_due) {
        class.after_set_up.get_or_insert_with(|| class.first.baseline.diff_values());
        let users = baseline
            .components
            .iter()
            .filter(|it| it.node().is_some_and(|it| class.is_used_by(&it)));
        let named = users.flat_map(|it| it.captured.layout.excluded.iter());
        let new: Vec<_> = named.filter(|it| !class.excluded.contains(it)).cloned().collect();
        class.excluded.extend(new);
        drop(with(|statics| statics.classes.insert(id, class)));
    }
}

impl Class {
    fn is_used_by(&self, node: &Gd<Node>) -> bool {
        std::iter::successors(reflect::script_of(node), |it| it.get_base_script())
            .any(|it| it.instance_id() == self.script)
    }

    /// Runs game code.
    pub fn write(&self, mut target: Delta) {
        let (baseline, present) =
            (&self.first.baseline, self.first.baseline.diff(&mut Diagnostics::default()));
        if !self.excluded.is_empty() {
            let is_excluded = |field: usize| {
                self.excluded
                    .iter()
                    .any(|it| *baseline.components[0].captured.layout.fields[field].label == **it)
            };
            target.changes.retain(|it| !is_excluded(it.field as usize));
            let mut kept = Delta::default();
            kept.changes.extend(
                present.changes.iter().filter(|it| is_excluded(it.field as usize)).cloned(),
            );
            for object in
                baseline.objects_held_by(&present, |(_, field)| is_excluded(field)).into_keys()
            {
                if let Some(contents) = baseline.objects.contents(&object, &present.objects) {
                    kept.objects.insert(object, contents);
                }
            }
            target.merge(kept);
        }
        baseline.undo_changes(&target);
    }

    /// For a new game. Living actors will not be set up again, so what that did to them stays.
    pub fn put_back(&self) {
        let is_in_use = world::scripted_components().iter().any(|node| self.is_used_by(node));
        self.write(self.after_set_up.clone().filter(|_| is_in_use).unwrap_or_default());
    }
}
