//! Writes the fields of one stage that differ from a state, and runs the last step of each rule.

use super::rules::{ClassRule, Finish, Role, Target, When, Write};
use super::{Baseline, Component, Delta, Pace, Stage, builtin};
use crate::engine;
use crate::runtime::runtime;
use crate::state::value::Value;
use godot::prelude::*;
use smallvec::SmallVec;

/// The components to go through, in order.
pub(super) type Dirty = SmallVec<[Suspect; 8]>;

/// A component that may differ from the state.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub at: usize,
    /// A bit for each stage in which it may.
    pub stages: u16,
    /// Those in which it differed from the baseline, if it was examined just before the pass.
    pub changed: Option<u16>,
}

/// One round of writing, and what its writes may have set off.
pub(super) struct Pass<'a> {
    pub baseline: &'a Baseline,
    pub target: &'a Delta,
    pub pace: Pace,
    /// Some transform has been written, so the bodies must follow.
    pub moved: bool,
    /// Playback starts over only once.
    pub first: bool,
    /// Playback is set going even where it reads the same.
    pub restarts: bool,
    /// The nodes are new, so their playback need not start over unless it stands elsewhere.
    pub is_fresh: bool,
    /// No [`Baseline::settle`] follows.
    pub is_last: bool,
    /// Game code may have run for what has been written.
    pub was_heard: bool,
    /// The engine passes nothing that has been written on to a node that is not `touched`.
    pub is_local: bool,
    /// The components in which the engine may have changed a value along with another.
    pub touched: SmallVec<[usize; 8]>,
    /// Something has been written since the suspects were examined.
    pub has_written: bool,
}

impl<'a> Pass<'a> {
    pub fn new(baseline: &'a Baseline, target: &'a Delta, pace: Pace) -> Self {
        Self {
            baseline,
            target,
            pace,
            moved: false,
            first: true,
            restarts: true,
            is_fresh: false,
            is_last: baseline.actor.is_none()
                || !crate::runtime::runtime().capture.will_settle.get(),
            was_heard: false,
            is_local: true,
            touched: SmallVec::new(),
            has_written: false,
        }
    }

    /// Returns whether anything was written.
    pub fn write_stage(&mut self, stage: Stage, dirty: &Dirty) -> bool {
        let (mut wrote, bit) = (false, stage.bit());
        let mut suspects = dirty.iter().filter(|it| it.stages & bit != 0).peekable();
        let is_first_restart = self.first && self.pace == Pace::StartOver;
        let reaches_all = (is_first_restart && self.baseline.has_blend_tree)
            || ((self.moved || self.first) && self.baseline.finishing & bit != 0);
        let all =
            if reaches_all || suspects.peek().is_some() { &*self.baseline.components } else { &[] };
        for (at, component) in all.iter().enumerate() {
            let suspect = suspects.next_if(|it| it.at == at);
            if suspect.is_none() && !reaches_all && !self.moved {
                continue;
            }
            let starts_over = is_first_restart && component.captured.layout.traits.is_blend_tree;
            let is_dirty = starts_over || suspect.is_some();
            let finishes = |rule: &&&ClassRule| rule.stage == stage && rule.finish.is_some();
            let rules = || component.captured.layout.rules.iter().filter(finishes);
            let is_due = is_dirty || self.moved || (self.first && component.captured.restarts);
            let has_fields = is_dirty && component.captured.fields_in(stage).next().is_some();
            let is_finished = component.captured.layout.finishing & bit != 0;
            if !is_due || !(has_fields || is_finished) || self.target.lacks(at) {
                continue;
            }
            // Until something is written, only the target's own changes need a look in such a stage.
            let examine = || {
                let known = suspect.and_then(|it| it.changed).filter(|_| !self.has_written);
                known.or_else(|| Some(component.captured.examine_stages(component.handle, bit)?.1))
            };
            let mut is_as_captured =
                has_fields && !starts_over && examine().is_some_and(|it| it & bit == 0);
            let has_fields =
                has_fields && (!is_as_captured || self.target.stages(at, component) & bit != 0);
            let Some(node) = (has_fields || is_finished).then(|| component.node()).flatten() else {
                continue;
            };
            let wrote_before = std::mem::take(&mut wrote);
            let mut differing: SmallVec<[*const ClassRule; 4]> = SmallVec::new();
            for (index, field) in component.captured.fields_in(stage).filter(|_| has_fields) {
                if is_as_captured && self.target.change(at, index).is_none() {
                    continue;
                }
                let is_forced = starts_over
                    && field.starts_over
                    && !component.captured.live(index, component.handle, &node).is_nil();
                // What its rule is about to write need not be compared.
                let is_left_to_finish = self.moved
                    && matches!(
                        (field.write, field.rule.and_then(|rule| rule.finish)),
                        (Write::ByFinish, Some(Finish { when: When::Moved, .. }))
                    );
                if field.role == Role::Progress
                    || is_left_to_finish
                    || (!is_forced && self.baseline.is_at_target(self.target, at, index, &node))
                {
                    continue;
                }
                let live = component.captured.live(index, component.handle, &node);
                self.baseline
                    .target_value(self.target, at, index)
                    .assign(&live, |value| field.write(&node, value));
                differing.extend(field.rule.map(std::ptr::from_ref));
                self.moved |= builtin::is_placement(field);
                (wrote, is_as_captured) = (true, false);
                self.was_heard |= stage == Stage::Script && !field.is_inert;
                // Children hear of their parent's visibility, and a property with no rule may do anything.
                let is_passed_on =
                    || &*field.label == "visible" && engine::raw::child_count(&node) > 0;
                self.is_local &= stage == Stage::Script
                    || (field.rule.is_some() && is_local(component, stage) && !is_passed_on());
            }
            if wrote && matches!(stage, Stage::Looks | Stage::Physics | Stage::Playback) {
                self.touched.push(at);
            }
            for &rule in rules().take_while(|_| is_finished) {
                let runs = runtime().game_code_runs();
                if !self.finish(at, &node, rule, differing.contains(&std::ptr::from_ref(rule))) {
                    continue;
                }
                wrote = true;
                if component.captured.layout.traits.is_mixer {
                    self.is_local &= runs == runtime().game_code_runs()
                        && !all.iter().any(|it| it.captured.layout.traits.is_animated_loudly);
                    let animated = all.iter().map(|it| it.captured.layout.traits.is_animated);
                    self.touched.extend(animated.enumerate().filter(|it| it.1).map(|it| it.0));
                } else {
                    self.is_local &= is_local(component, stage);
                }
            }
            self.was_heard = self.was_heard || (wrote && may_be_heard(component, stage));
            self.has_written |= wrote;
            wrote |= wrote_before;
        }
        wrote
    }

    fn finish(&self, at: usize, node: &Gd<Node>, rule: &ClassRule, differs: bool) -> bool {
        let values = |name: &str| {
            let field = self.baseline.components[at].captured.position(name)?;
            match self.baseline.target_value(self.target, at, field) {
                Value::Plain(value) => Some(value),
                _ => None,
            }
        };
        let target = Target { values: &values, pace: self.pace };
        let is_in_step = || {
            let mut progress = self.baseline.components[at]
                .captured
                .fields_in(rule.stage)
                .filter(|(_, it)| it.is_progress())
                .peekable();
            self.pace == Pace::StartOver
                && progress.peek().is_some()
                && progress
                    .all(|(field, _)| self.baseline.is_at_target(self.target, at, field, node))
        };
        let is_due = |when| match when {
            When::Differs => differs,
            When::Moved => differs || self.moved,
            // Playback that has been set once may differ by design, as a sound that is not replayed.
            When::Target(test) => {
                self.first
                    && (differs
                        || (self.restarts && test(&target) && !(self.is_fresh && is_in_step())))
            }
        };
        let finish = rule.finish.filter(|finish| is_due(finish.when) && engine::in_tree(node));
        finish.map(|finish| (finish.run)(node, &target)).is_some()
    }
}

/// Whether what the built-in rules of that stage write stays in the node.
fn is_local(component: &Component, stage: Stage) -> bool {
    let traits = component.captured.layout.traits;
    match stage {
        Stage::Looks => true,
        Stage::Placement => !traits.has_loud_writes,
        Stage::Physics => traits.is_body,
        Stage::Playback => !traits.is_blend_tree,
        _ => false,
    }
}

/// Whether game code may run at once when the engine's properties of that stage are written.
fn may_be_heard(component: &Component, stage: Stage) -> bool {
    let traits = component.captured.layout.traits;
    let may_signal = match stage {
        Stage::Script => false,
        Stage::Placement | Stage::Physics | Stage::Playback => traits.has_loud_writes,
        _ => true,
    };
    may_signal && (traits.scripted || !engine::signals::outgoing(component.handle.id()).is_empty())
}
