//! Has the processor fetch an actor's memory ahead of a pass, which would otherwise wait for each
//! part in turn.

use super::Baseline;
use crate::engine::{internals, raw};
use crate::state::value::Value;
use std::cell::OnceCell;

/// The addresses of all that a pass reaches only through something else: the variables and the
/// connections of the present nodes, and what the captured values lead to. It is only a hint, so it
/// does no harm once those have moved.
#[derive(Default)]
pub(super) struct Trail {
    lines: OnceCell<Box<[usize]>>,
    pub was_read: std::cell::Cell<bool>,
}

/// A baseline is copied to be turned to other nodes.
impl Clone for Trail {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Trail {
    fn prefetch(&self) {
        self.lines.get().into_iter().flatten().for_each(|&address| raw::prefetch(address, 1));
    }
}

impl Baseline {
    /// The first step of [`Self::prefetch`], for a pass that knows well ahead whom it will come to.
    pub fn prefetch_lists(&self) {
        raw::prefetch_value(&*self.components);
        self.trail.lines.get().inspect(|trail| raw::prefetch_value(&***trail));
    }

    /// Its second step.
    pub fn prefetch_captured(&self) {
        self.components.iter().for_each(|it| raw::prefetch_value(&*it.captured));
    }

    /// Call before a pass over the components.
    pub fn prefetch(&self) {
        self.prefetch_lists();
        self.prefetch_captured();
        self.trail.prefetch();
        self.components.iter().for_each(|it| it.captured.prefetch(it.handle));
    }

    /// Call after a pass, for an actor that will have more of them. All that it reads is at hand then.
    pub fn note_trail(&self) {
        self.trail.lines.get_or_init(|| self.find_trail());
    }

    fn find_trail(&self) -> Box<[usize]> {
        let mut trail = Vec::with_capacity(16 * self.components.len());
        let mut add = |address: usize, bytes: usize| {
            trail.extend(raw::lines(address, bytes).take(MOST_LINES))
        };
        for component in self.components.iter().filter(|it| it.captured.layout.traits.scripted) {
            internals::visit_memory(component.handle.id(), &mut add);
            component
                .captured
                .held()
                .for_each(|(_, value): (_, &Value)| value.visit_memory(&mut add));
        }
        self.objects.visit_memory(&mut add);
        internals::visit_connection_memory(
            self.components.iter().map(|it| (it.handle.id(), self.is_scripted)),
            &mut add,
        );
        trail.truncate(MOST_LINES * self.components.len());
        trail.into()
    }

    /// Call before only the captured values are looked at.
    pub fn prefetch_values(&self) {
        raw::prefetch_value(&*self.components);
        raw::prefetch_value(&*self.connections);
        self.prefetch_captured();
        self.components.iter().for_each(|it| it.captured.prefetch_values());
        let scripted = self.components.iter().filter(|it| it.captured.layout.traits.scripted);
        scripted
            .flat_map(|it| it.captured.held())
            .for_each(|(_, value)| value.visit_memory(&mut raw::prefetch));
    }

    /// Call before only the scripts of the components, and their places in the tree, are looked at.
    pub fn prefetch_scripts(&self) {
        self.trail.prefetch();
        self.prefetch_places();
    }

    /// Call before only those places are.
    pub(super) fn prefetch_places(&self) {
        self.components.iter().for_each(|it| it.handle.prefetch_place());
    }
}

/// For one place, and for each component in all. More would push the first out of the cache again.
const MOST_LINES: usize = 32;
