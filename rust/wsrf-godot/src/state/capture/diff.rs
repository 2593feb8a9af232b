//! Compares an actor's nodes with its baseline, or with another state.

use super::reading::Reading;
use super::rules::Role;
use super::{Baseline, Component, Stage};
use super::{Change, Delta};
use crate::engine::{Diagnostics, Handle};
use crate::refs::connection::Connection;
use crate::state::value::Comparison;
use crate::state::value::table::Row;
use crate::state::value::{self, Value, Walker};
use godot::prelude::*;
use std::cell::LazyCell;
use std::collections::BTreeSet;

/// Looking through more for each reference would take longer than noting where that leads.
const FEW_COMPONENTS: usize = 256;

impl Component {
    /// Its node, unless that is freed or queued for deletion.
    pub(super) fn living(&self) -> Option<Handle> {
        self.handle().filter(|handle| {
            handle.parent_status().is_some_and(|parent_status| !parent_status.queued)
        })
    }
}

impl Baseline {
    /// The actor's present state.
    pub fn diff(&self, diagnostics: &mut Diagnostics) -> Delta {
        let _reading = Reading::start();
        crate::refs::node_ref::reading(self.components[0].handle.id(), || {
            // Many actors are read only once, as they leave.
            let notes_trail = self.trail.was_read.replace(true);
            let mut delta = self.read_values(true, diagnostics);
            if !self.has_first_connections(&delta.objects) {
                let connections = (0..).zip(&self.connections);
                delta.cut = connections.filter(|(_, it)| it.is_cut()).map(|(at, _)| at).collect();
                delta.connected = self
                    .new_connections(&Delta { objects: delta.objects.clone(), ..Delta::default() });
                delta.connected.iter().for_each(Connection::locate);
            }
            delta.locate_nodes(|node| {
                let is_small = self.actor.is_some() && self.components.len() <= FEW_COMPONENTS;
                is_small
                    && delta.is_intact()
                    && self.components.iter().any(|it| it.handle.id() == node)
            });
            if notes_trail {
                self.note_trail();
            }
            delta
        })
    }

    /// Only what the built-in capturers have of it, for [`Self::undo_changes`].
    pub fn diff_values(&self) -> Delta {
        self.read_values(false, &mut Diagnostics::default())
    }

    /// What [`Self::written_since`] compares with. It runs none of the game's capturers.
    pub fn diff_for_joining(&self) -> Delta {
        Delta { connected: self.new_connections(&Delta::default()), ..self.diff_values() }
    }

    /// The values, objects and connections that have changed since `earlier` was read, as they are now.
    pub fn written_since(&self, earlier: &Delta) -> Delta {
        let now = self.diff_values();
        let places: BTreeSet<_> =
            earlier.changes.iter().chain(&now.changes).map(Change::place).collect();
        let change = |(at, index): (usize, usize)| {
            let node = self.components[at].node().filter(|_| !now.lacks(at))?;
            let version = self.components[at].captured.layout.fields[index].version();
            let (value, component, field) =
                (self.target_value(&now, at, index), at as u32, index as u32);
            (!self.is_at_target(earlier, at, index, &node)).then_some(Change {
                component,
                field,
                value,
                version,
            })
        };
        let mut written =
            Delta { changes: places.into_iter().filter_map(change).collect(), ..Delta::default() };
        for Row { object, contents } in now.objects.rows() {
            if earlier.objects.get(object).is_none_or(|before| !before.matches(&object.live())) {
                written.objects.insert(object.clone(), contents.clone());
            }
        }
        written.connected = self.new_connections(earlier);
        written
    }

    fn read_values(&self, with_games_own: bool, diagnostics: &mut Diagnostics) -> Delta {
        let mut delta = Delta::default();
        let Some(actor) = self.components[0].node() else {
            return delta;
        };
        self.prefetch();
        let (mut walker, positions) = (Walker::deep(), LazyCell::new(|| self.positions()));
        for (at, component) in self.components.iter().enumerate() {
            let found = component.handle().and_then(|it| component.captured.examine(it));
            let found = found.filter(|(status, _)| at == 0 || !status.queued);
            let parent = found.and_then(|(status, _)| status.parent);
            if at > 0 {
                let stayed = parent == Some(self.components[component.parent as usize].handle.id());
                let new_parent = (!stayed).then(|| positions.get(&parent?).copied()).flatten();
                let is_inside = || {
                    (component.handle)
                        .ancestry(None)
                        .iter()
                        .any(|(node, _)| *node == actor.instance_id_unchecked())
                };
                let has_left = !stayed && new_parent.is_none() && !is_inside();
                if parent.is_none()
                    || has_left
                    || (stayed && delta.lacks(component.parent as usize))
                {
                    delta.missing.push(at as u32);
                    continue;
                }
                delta.moved.extend(new_parent.map(|parent| (at as u32, parent)));
            }
            if let Some((_, stages)) = found {
                let stages = if with_games_own { stages | Stage::NOT_BUILT_IN } else { stages };
                self.diff_component(at, stages, &actor, &mut delta, &mut walker, diagnostics);
            }
        }
        delta.objects = self.objects.diff(walker, &actor, diagnostics);
        delta
    }

    fn diff_component(
        &self,
        at: usize,
        stages: u16,
        actor: &Gd<Node>,
        delta: &mut Delta,
        walker: &mut Walker,
        diagnostics: &mut Diagnostics,
    ) {
        let (captured, handle) = (&self.components[at].captured, self.components[at].handle);
        let mut node = None;
        // What runs on by itself has to be read even in a stage that has not changed.
        let mut due = smallvec::SmallVec::<[usize; 32]>::new();
        let starts = &captured.layout.stage_starts;
        for stage in (0..starts.len() - 1).filter(|stage| stages >> stage & 1 != 0) {
            due.extend(usize::from(starts[stage])..usize::from(starts[stage + 1]));
        }
        if !captured.layout.progress.is_empty() {
            let progress = captured.layout.progress.iter().map(|&at| at as usize);
            due.extend(progress.filter(|&at| captured.may_differ(&captured.layout.fields[at], 0)));
            due.sort_unstable();
            due.dedup();
        }
        for (index, field) in due.into_iter().map(|at| (at, &captured.layout.fields[at])) {
            let Some(node) = node.get_or_insert_with(|| handle.node()) else {
                return;
            };
            let value = if matches!(field.stage, Stage::External | Stage::Custom) {
                let value = field.capture(actor, node, walker, diagnostics);
                (!captured.value(index).matches(&value.build(&Variant::nil()))).then_some(value)
            } else if captured.field_matches(index, handle, node, Comparison::ToCapture) {
                None
            } else if field.is_words() {
                Some(Value::Plain(captured.live(index, handle, node)))
            } else {
                Some(match field.capture(actor, node, walker, diagnostics) {
                    // Otherwise the variable would return with the node that it had at first.
                    Value::Node(freed) if !freed.id().lookup_validity() => {
                        Value::Plain(Variant::nil())
                    }
                    value => value,
                })
            };
            let change = |value| Change {
                component: at as u32,
                field: index as u32,
                value,
                version: field.version(),
            };
            delta.changes.extend(value.map(change));
        }
    }

    /// Takes out of `delta` what only repeats the baseline.
    pub fn without_repeats(&self, mut delta: Delta) -> Delta {
        let is_same = |first: &Value, it: &Value| {
            matches!(it, Value::Plain(_) | Value::Shared(_) | Value::Object(_))
                && first.compare(&it.to_variant(), Comparison::ToCapture)
        };
        delta.changes.retain(|it| {
            !is_same(&self.components[it.place().0].captured.value(it.place().1), &it.value)
        });
        let names = |it: &value::Contents| {
            it.members.as_ref().map(|all| Vec::from_iter(all.iter().map(|it| it.name.clone())))
        };
        for Row { object, contents } in std::mem::take(&mut delta.objects).rows() {
            let is_repeat =
                self.objects.contents(object, &Default::default()).is_some_and(|first| {
                    let mut pairs = first.values.iter().zip(&*contents.values);
                    (first.values.len(), names(&first)) == (contents.values.len(), names(contents))
                        && pairs.all(|(a, b)| is_same(a, b))
                });
            if !is_repeat {
                delta.objects.insert(object.clone(), contents.clone());
            }
        }
        delta
    }

    /// Whether the actor has lost a component that `target` has and a respawn would bring.
    pub fn is_incomplete(&self, target: &Delta) -> bool {
        self.prefetch_places();
        let mut components = self.components.iter().enumerate().skip(1);
        components.any(|(at, component)| {
            component.authored
                && component.bound
                && component.living().is_none()
                && !target.lacks(at)
        })
    }

    /// Whether any captured value differs from `target`.
    pub fn differs(&self, target: &Delta, with_custom: bool) -> bool {
        let Some(actor) = self.components[0].node() else {
            return true;
        };
        let present = self.components.iter().enumerate().filter(|(at, _)| !target.lacks(*at));
        let mut present =
            present.filter_map(|(at, component)| Some((at, component, component.handle()?)));
        let differs = |(at, component, handle): (usize, &Component, Handle)| {
            let (captured, Some(node)) = (&component.captured, handle.node()) else {
                return true;
            };
            let parent = self.components[target.parent_of(at, component)].handle.id();
            if at > 0
                && handle
                    .parent_status()
                    .is_some_and(|parent_status| parent_status.parent != Some(parent))
            {
                return true;
            }
            let unchanged = !target.touches(at) && captured.matches(handle);
            captured.fields().any(|(index, field)| match field.stage {
                Stage::Custom if !with_custom => false,
                Stage::External | Stage::Custom => {
                    let live = field
                        .capture(&actor, &node, &mut Walker::flat(), &mut Diagnostics::default())
                        .build(&Variant::nil());
                    !self.target_value(target, at, index).matches(&live)
                }
                _ => {
                    !unchanged
                        && field.role != Role::Progress
                        && !self.is_at_target(target, at, index, &node)
                        && !self.is_equal_container(target, at, index, &node)
                }
            })
        };
        present.any(differs)
            || !self.objects.matches(&target.objects)
            || self.connections_differ(target)
    }

    /// Whether the variable has another array or dictionary with the same items, as after `path = []`.
    fn is_equal_container(&self, target: &Delta, at: usize, field: usize, node: &Gd<Node>) -> bool {
        let Value::Object(object) = self.target_value(target, at, field) else {
            return false;
        };
        let Component { captured, handle, .. } = &self.components[at];
        let live = captured.live(field, *handle, node);
        object.is_container()
            && value::is_alike(&object.live(), &live)
            && !value::is_read_only(&live)
            && self.objects.contents(&object, &target.objects).is_some_and(|it| it.matches(&live))
    }

    pub fn target_value(&self, target: &Delta, component: usize, field: usize) -> Value {
        let change = target.change(component, field);
        change.map_or_else(
            || self.components[component].captured.value(field),
            |change| change.value.clone(),
        )
    }

    /// Whether the node has the value that `target` gives the field.
    pub fn holds(&self, target: &Delta, at: usize, field: usize) -> bool {
        self.components[at].node().is_some_and(|node| self.is_at_target(target, at, field, &node))
    }

    pub(super) fn is_at_target(
        &self,
        target: &Delta,
        at: usize,
        field: usize,
        node: &Gd<Node>,
    ) -> bool {
        let Component { captured, handle, .. } = &self.components[at];
        let own = &captured.layout.fields[field];
        match target.change(at, field).filter(|_| own.role != Role::Fixed) {
            Some(change) if own.slot.is_some() => {
                own.holds(node, &change.value, Comparison::ToWrite)
            }
            Some(change) => change.value.matches(&captured.live(field, *handle, node)),
            None => captured.field_matches(field, *handle, node, Comparison::ToWrite),
        }
    }
}
