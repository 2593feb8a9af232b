//! An actor's script variables alone, and the objects that they lead to.

use super::{Baseline, Delta, Stage};
use crate::engine::internals::with_variables;
use crate::state::value::{LiveKey, ObjectRef};
use crate::state::value::{Value, outside};
use godot::builtin::Variant;

use rustc_hash::FxHashMap;

impl Baseline {
    pub fn is_scripted(&self) -> bool {
        self.is_scripted
    }

    /// The scripts of its components.
    pub fn script_ids(&self) -> impl Iterator<Item = godot::obj::InstanceId> {
        self.components.iter().filter_map(|component| component.captured.layout.traits.script)
    }

    /// The objects that a state leads to, each with those of them that hold it. It does not look
    /// into objects that other actors have too.
    pub fn held_objects(&self, state: &Delta) -> FxHashMap<ObjectRef, Vec<ObjectRef>> {
        self.objects_held_by(state, |_| true)
    }

    /// As [`Self::held_objects`], starting only from the components and fields that `is_wanted`.
    pub fn objects_held_by(
        &self,
        state: &Delta,
        is_wanted: impl Fn((usize, usize)) -> bool,
    ) -> FxHashMap<ObjectRef, Vec<ObjectRef>> {
        let mut waiting = Vec::new();
        for (at, component) in
            self.components.iter().enumerate().filter(|(at, _)| !state.lacks(*at))
        {
            let fields = component
                .captured
                .fields()
                .filter(|(index, field)| field.slot.is_some() && is_wanted((at, *index)));
            for (index, _) in fields {
                self.target_value(state, at, index)
                    .objects(|object| waiting.push((object.clone(), None)));
            }
        }
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        while let Some((object, holder)) = waiting.pop() {
            let is_own = object.row().is_none_or(|(table, _)| self.objects.has_alone(&table));
            let contents = (is_own && !holders.contains_key(&object))
                .then(|| self.objects.contents(&object, &state.objects));
            for value in contents.flatten().iter().flat_map(|contents| &*contents.values) {
                value.objects(|inner| waiting.push((inner.clone(), Some(object.clone()))));
            }
            holders.entry(object).or_default().extend(holder);
        }
        holders
    }

    /// The actor's own objects that its nodes no longer lead to, and that something else holds.
    pub fn objects_let_go(&self) -> Vec<ObjectRef> {
        let is_object = |value: &Value| {
            value.any(|it| matches!(it, Value::Object(object) if !object.is_in_file()))
        };
        let own = || self.objects.exclusive_rows();
        if own().next().is_none() {
            return Vec::new();
        }
        let variables = || {
            self.components.iter().flat_map(|component| {
                let fields =
                    component.captured.held().take_while(|(field, _)| field.stage == Stage::Script);
                fields.map(move |(field, value)| {
                    (value, move || component.node().map(|it| field.read(&it)).unwrap_or_default())
                })
            })
        };
        let has_lost_any = variables()
            .any(|(value, live)| is_object(value) && !value.matches(&live()))
            || own().any(|row| row.contents.values.iter().any(is_object) && row.has_changed());
        let reached = || {
            outside::reached_through(variables().map(|(_, live)| live()).collect())
                .into_keys()
                .collect()
        };
        if has_lost_any { self.objects.let_go(reached) } else { Vec::new() }
    }

    /// Gives a table to each file that play has put into the actor's variables or objects.
    pub fn note_files(&self) {
        let (mut walker, Some(actor)) =
            (crate::state::value::Walker::deep(), self.components[0].node())
        else {
            return;
        };
        self.prefetch_scripts();
        for component in self.components.iter().filter(|it| it.captured.layout.traits.scripted) {
            let is_new = |it: &&Variant| {
                LiveKey::of(it).is_some() && ObjectRef::find(it).is_none_or(|it| it.row().is_none())
            };
            let new = with_variables(component.handle.id(), |all| {
                Vec::from_iter(all.iter().filter(is_new).cloned())
            });
            new.iter().for_each(|live| _ = walker.member(live, true, true));
        }
        self.objects.diff(walker, &actor, &mut Default::default());
    }

    pub fn restore_variables(&self, target: &Delta) {
        self.objects.restore(&target.objects, false);
        for (at, field, node) in self.present_fields(target, Stage::Script) {
            if !self.is_at_target(target, at, field, &node) {
                let (value, field) = (
                    self.target_value(target, at, field),
                    &self.components[at].captured.layout.fields[field],
                );
                value.assign(&field.read(&node), |value| field.write(&node, value));
            }
        }
    }
}
