//! Writes a state to an actor's components, touching only what differs.

use super::pass::{Dirty, Pass, Suspect};
use super::restore_work::Changed;
use super::rules::Role;
use super::{Baseline, Component, Delta, Stage, builtin};
use crate::engine::{self, Diagnostics, name};
use crate::refs::connection::Connection;
use crate::runtime::runtime;
use crate::world;
use godot::prelude::*;
use std::cell::LazyCell;

/// What becomes of timers, animations, sounds and particles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    StartOver,
    Resume,
}

/// Setters may undo each other's work, but not for ever.
const SCRIPT_ROUNDS: usize = 2;
/// The engine's own setters may do so too.
const ROUNDS: usize = 3;
const NATIVE_STAGES: [Stage; 6] =
    [Stage::Tree, Stage::Placement, Stage::Looks, Stage::Physics, Stage::Playback, Stage::Other];

impl Baseline {
    /// The automatic state. `replaced` says that the actor was just put under another parent, and
    /// `fresh` that its nodes are new, so that deferred calls may yet add components.
    pub fn restore(
        &self,
        target: &Delta,
        pace: Pace,
        replaced: bool,
        fresh: bool,
        diagnostics: &mut Diagnostics,
    ) {
        let restructured = self.restore_structure(target, replaced, fresh, diagnostics);
        let moved = replaced || restructured;
        let had_first = self.has_first_connections(&target.objects);
        let unwanted = if had_first { Vec::new() } else { self.unwanted_connections(target, pace) };

        // An area must have its listener before it is told what that has heard.
        let first =
            (0..).zip(&self.connections).filter(|(at, _)| !had_first && !target.is_cut(*at));
        let all = first.map(|(_, it)| it).chain(&target.connected);
        let has_new_listener =
            all.filter(|it| it.is_from_area() && it.is_cut()).map(Connection::make).count() > 0;
        let wrote_objects = self.restore_objects(target, pace);
        if wrote_objects || has_new_listener {
            runtime().run_engine_code(|| self.rewind_overlaps(target));
        }
        let may_have_run_code = self.write_values(
            Pass { moved, is_fresh: fresh, ..Pass::new(self, target, pace) },
            self.dirty(target),
        );
        self.note_joints(fresh || moved);
        if !had_first || !target.is_intact() || wrote_objects || may_have_run_code {
            self.restore_connections(target, &unwanted);
        }
        self.restore_external(target, diagnostics);
    }

    /// All of [`Self::restore`] that an actor with [`super::RestoreWork::Values`] needs.
    pub fn restore_values(&self, target: &Delta, pace: Pace, changed: Changed, is_fresh: bool) {
        self.prefetch();
        let dirty = (0..self.components.len()).filter(|at| changed.components >> at & 1 != 0);
        let stages = if self.may_run_scripts(changed) { u16::MAX } else { changed.stages };
        let pass = Pass { is_fresh, ..Pass::new(self, target, pace) };
        if self.write_values(pass, dirty.map(|at| Suspect { at, stages, changed: None }).collect())
        {
            // A setter may have cut one.
            self.restore_connections(target, &[]);
        }
        self.note_joints(false);
    }

    /// Writes the values that have changed since `earlier` was read. Playback that has not goes on.
    pub fn undo_changes(&self, earlier: &Delta) {
        self.prefetch();
        self.objects.restore(&earlier.objects, false);
        let mut dirty = self.dirty(earlier);
        if dirty.iter().any(|it| it.stages & Stage::Script.bit() != 0) {
            self.restore_variables(earlier);
            dirty = self.dirty(earlier);
        }
        self.write_values(
            Pass { restarts: false, is_last: true, ..Pass::new(self, earlier, Pace::Resume) },
            dirty,
        );
    }

    /// Writes again what a setter or a listener has changed since the actor was restored. Returns
    /// whether that may have changed something else.
    pub fn settle(&self, target: &Delta, pace: Pace) -> bool {
        self.prefetch();
        let wrote_objects = self.restore_objects(target, pace);
        let (mut pass, dirty) = (
            Pass { first: false, restarts: false, ..Pass::new(self, target, pace) },
            self.dirty(target),
        );
        // Playback and motion are set going by a restore, and so differ by design.
        let stages = [Stage::Script, Stage::Tree, Stage::Placement, Stage::Looks, Stage::Other];
        let write = |pass: &mut Pass, dirty: &Dirty| {
            !dirty.is_empty()
                && stages.into_iter().filter(|&stage| pass.write_stage(stage, dirty)).count() > 0
        };
        let mut wrote = write(&mut pass, &dirty);
        // Writes that reach no other node call for another look at these, but not at every actor.
        if wrote && pass.is_local && !pass.was_heard {
            let again = dirty.iter().map(|&it| Suspect { stages: u16::MAX, ..it });
            wrote = write(&mut pass, &again.collect());
        }
        if pass.moved {
            pass.write_stage(Stage::Physics, &dirty);
        }
        wrote || wrote_objects
    }

    /// Returns whether any object was written to.
    fn restore_objects(&self, target: &Delta, pace: Pace) -> bool {
        self.objects.restore(&target.objects, pace == Pace::Resume)
    }

    /// Returns whether game code may have heard of it. Writes that nobody hears of, and that stay in
    /// their nodes, do not count as a run of game code, and so call for no [`Self::settle`].
    fn write_values(&self, mut pass: Pass, dirty: Dirty) -> bool {
        let was_heard = runtime().run_engine_code(|| self.write_rounds(&mut pass, dirty));
        if was_heard || !pass.is_local {
            runtime().run_game_code(|| ());
        }
        was_heard
    }

    fn write_rounds(&self, pass: &mut Pass, mut dirty: Dirty) -> bool {
        let (target, mut was_heard) = (pass.target, false);
        for round in 0..SCRIPT_ROUNDS {
            if pass.write_stage(Stage::Script, &dirty) && round == 0 {
                self.rewind_overlaps(target);
            }
            if !std::mem::take(&mut pass.was_heard) {
                break;
            }
            // A setter may have changed an object.
            self.restore_objects(target, pass.pace);
            (dirty, was_heard, pass.has_written) = (self.dirty(target), true, false);
        }
        // An animation that was sought, or a setter of the engine, may have written too.
        let may_write_back = || {
            self.components.iter().any(|component| {
                let traits = component.captured.layout.traits;
                traits.scripted || traits.is_mixer || traits.has_stored
            })
        };
        for _ in 0..ROUNDS {
            let wrote =
                NATIVE_STAGES.iter().filter(|&&stage| pass.write_stage(stage, &dirty)).count() > 0;
            was_heard |= pass.was_heard;
            let is_left_to_later = !pass.is_last && !pass.was_heard && !pass.is_local;
            if !wrote || is_left_to_later || !may_write_back() {
                break;
            }
            let (touched, is_quiet) =
                (std::mem::take(&mut pass.touched), pass.is_local && !pass.was_heard);
            dirty = self.dirty_among(target, |at| !is_quiet || touched.contains(&at));
            (pass.first, pass.moved, pass.was_heard, pass.has_written) =
                (false, false, false, false);
            pass.write_stage(Stage::Script, &dirty);
        }
        was_heard
    }

    /// Gives a node that is about to enter the tree the transform it will be restored to.
    pub fn place(&self, target: &Delta, node: &Gd<Node>) {
        let fields = self.components[0].captured.fields_in(Stage::Placement);
        for (at, field) in fields.filter(|(_, field)| builtin::is_placement(field)) {
            let value = self.target_value(target, 0, at);
            let live = (field.role != Role::Progress).then(|| engine::get(node, &field.name));
            if let Some(live) = live.filter(|live| !value.matches(live)) {
                value.assign(&live, |value| engine::set(node, &field.name, value));
            }
        }
    }

    /// Calls every `_wsrf_restore_state`.
    pub fn restore_custom(&self, target: &Delta, diagnostics: &mut Diagnostics) {
        let method = name!("_wsrf_restore_state");
        for (at, field, node) in self
            .present_fields(target, Stage::Custom)
            .filter(|(_, _, node)| node.has_method(method))
        {
            let state =
                self.target_value(target, at, field).build(&VarDictionary::new().to_variant());
            match engine::try_call(&node, method, &[state])
                .map(|result| super::external::failure(&result))
            {
                Ok(None) => {}
                Ok(Some(cause)) => diagnostics
                    .error(format!("{method}() of \"{}\" failed: {cause}", self.paths()[at])),
                Err(cause) => diagnostics.error(cause),
            }
        }
    }

    fn restore_external(&self, target: &Delta, diagnostics: &mut Diagnostics) {
        let mut payloads: Vec<_> = self.present_fields(target, Stage::External).collect();
        let capturer = |at: usize, field: usize| {
            self.components[at].captured.layout.fields[field].external.as_ref()
        };
        payloads.sort_by_key(|(at, field, _)| capturer(*at, *field).map(|external| external.rank));
        for (at, field, node) in payloads {
            let (Some(external), Some(actor)) = (capturer(at, field), self.components[0].node())
            else {
                continue;
            };
            let version =
                target.change(at, field).map_or(external.version, |change| change.version);
            if let Err(cause) =
                external.restore(&actor, &node, &self.target_value(target, at, field), version)
            {
                let (id, path) = (&external.id, &self.paths()[at]);
                diagnostics.warn(format!("the capturer \"{id}\" could not restore the component \"{path}\" ({}): {cause}", self.components[at].name));
                diagnostics.declined.push((at as u32, field as u32));
            }
        }
    }

    /// Each node is looked up only when its turn comes, since the one before may have freed it.
    pub(super) fn present_fields(
        &self,
        target: &Delta,
        stage: Stage,
    ) -> impl Iterator<Item = (usize, usize, Gd<Node>)> {
        let components = self.components.iter().enumerate();
        let fields = components.flat_map(move |(at, component)| {
            component.captured.fields_in(stage).map(move |(field, _)| (at, field))
        });
        fields
            .filter(|(at, _)| !target.lacks(*at))
            .filter_map(|(at, field)| Some((at, field, self.components[at].node()?)))
    }

    fn dirty(&self, target: &Delta) -> Dirty {
        self.dirty_among(target, |_| true)
    }

    fn dirty_among(&self, target: &Delta, is_wanted: impl Fn(usize) -> bool) -> Dirty {
        let examine = |(at, component): (usize, &Component)| {
            let handle = component.handle().filter(|_| is_wanted(at) && !target.lacks(at))?;
            let changed = component.captured.changed_stages(handle);
            let stages = changed | target.stages(at, component);
            // One of the engine's setters may change what a later stage has.
            let first_native = (stages & !Stage::Script.bit()).trailing_zeros();
            let later = u16::MAX.unbounded_shl(first_native);
            (stages != 0).then_some(Suspect { at, stages: stages | later, changed: Some(changed) })
        };
        runtime()
            .run_engine_code(|| self.components.iter().enumerate().filter_map(examine).collect())
    }

    /// Returns whether any component was put back.
    fn restore_structure(
        &self,
        target: &Delta,
        replaced: bool,
        fresh: bool,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let (mut restructured, paths) = (false, LazyCell::new(|| self.paths()));
        for (at, component) in self.components.iter().enumerate().skip(1) {
            let parent_status = component
                .handle()
                .and_then(|handle| handle.parent_status())
                .filter(|parent_status| !parent_status.queued);
            let parent = &self.components[target.parent_of(at, component)];
            match parent_status {
                // Whoever is given a state had heard of this by the time of that state.
                Some(_) if target.lacks(at) => {
                    engine::discard_unheard(component.handle.id(), |listener| {
                        world::actor_around(listener).is_some_and(|key| {
                            world::is(key, |it| {
                                it.data.stored_state.is_some() || Some(it.id()) == self.actor
                            })
                        })
                    })
                }
                _ if component.is_internal => {}
                Some(parent_status) if parent_status.parent != Some(parent.handle.id()) => {
                    restructured |= put_back(component, parent);
                }
                // The warning of its parent speaks for it too.
                None if component.parent != 0
                    && parent.living().is_none()
                    && !target.lacks(component.parent as usize) => {}
                None if !target.lacks(at) && component.authored && fresh => {
                    let path = &paths[at];
                    diagnostics.warn(format!("its set-up has freed its component \"{path}\". Its script may check a note that is kept outside it, as in an autoload. Clear that note before the reset"));
                }
                None if !target.lacks(at) && !fresh => {
                    let path = &paths[at];
                    diagnostics.warn(format!(
                        "its component \"{path}\" is missing, and a lone component is never made up. \
                         Hide it rather than free it, or let the policy's recreate replace the actor"
                    ));
                }
                _ => {}
            }
        }
        if restructured || replaced {
            // Leaving the tree costs a node its owner, and with that its % name.
            for (mut node, owner) in self
                .components
                .iter()
                .skip(1)
                .filter_map(|c| Some((c.node()?, engine::node(c.owner?)?)))
            {
                if node.get_owner().is_none() && owner.is_ancestor_of(&node) {
                    node.set_owner(&owner);
                }
            }
        }
        restructured
    }
}

/// Runs `work`, in which a restore leaves what no script has heard of to a [`Baseline::settle`].
pub fn before_settling<T>(will_settle: bool, work: impl FnOnce() -> T) -> T {
    let outer = runtime().capture.will_settle.replace(will_settle);
    let result = work();
    runtime().capture.will_settle.set(outer);
    result
}

/// Returns whether the node was moved, and has lived through it.
fn put_back(component: &Component, parent: &Component) -> bool {
    let Some((mut node, mut parent)) = component.node().zip(parent.node()) else {
        return false;
    };
    if node == parent || node.is_ancestor_of(&parent) {
        return false;
    }
    if engine::move_under(&parent, &node, engine::own_name(&component.name)).is_err() {
        return false;
    }
    if node.is_instance_valid() && node.get_parent().as_ref() == Some(&parent) {
        let index = (component.index as i32).min(parent.get_child_count() - 1);
        parent.move_child(&node, index);
    }
    let is_alive = node.is_instance_valid();
    if is_alive {
        node.reset_physics_interpolation();
    }
    is_alive
}
