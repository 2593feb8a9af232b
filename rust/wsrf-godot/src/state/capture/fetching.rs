//! Has the processor fetch an actor's memory ahead of a pass, which would otherwise wait for each
//! part in turn.

use super::Baseline;
use crate::engine::{internals, raw};
use std::cell::OnceCell;

/// The addresses and sizes of the variables of the present nodes. It is only a hint,
/// so it does no harm once those have moved.
#[derive(Default)]
pub(super) struct Trail(OnceCell<Box<[(usize, u32)]>>);

/// A baseline is copied to be turned to other nodes.
impl Clone for Trail {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Trail {
    fn prefetch(&self) {
        for &(address, bytes) in self.0.get().into_iter().flatten() {
            raw::prefetch(address, bytes as usize);
        }
    }
}

impl Baseline {
    /// Call before a pass over the components.
    pub fn prefetch(&self) {
        self.components.iter().for_each(|it| raw::prefetch_value(&*it.captured));
        self.components.iter().for_each(|it| it.captured.prefetch(it.handle));
        if !self.is_scripted {
            return;
        }
        self.trail.prefetch();
        self.trail.0.get_or_init(|| {
            let mut trail = Vec::new();
            for component in self.components.iter().filter(|it| it.captured.layout.traits.scripted)
            {
                internals::visit_memory(component.handle.id(), |address, bytes| {
                    trail.push((address, bytes as u32))
                });
            }
            trail.into()
        });
    }

    /// Call before only the scripts of the components are looked at.
    pub fn prefetch_scripts(&self) {
        self.components.iter().for_each(|it| it.handle.prefetch_object());
        self.trail.prefetch();
    }
}
