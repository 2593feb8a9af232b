//! Tells in one pass over an actor's components how much a restore has to do.

use super::{Baseline, Delta};
use crate::engine::raw;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// Only values of the components whose bits are set, and playback that starts over.
    Values(u64),
    /// It takes a closer look.
    Anything,
}

impl Baseline {
    /// `None` unless every component is there, under its parent.
    pub fn need(&self, target: &Delta) -> Option<Need> {
        let (mut dirty, mut restarts) = (0, false);
        let mut is_simple = self.components.len() <= u64::BITS as usize && target.is_intact();
        for (at, component) in self.components.iter().enumerate() {
            let (standing, is_same) = component.sheet.examine(component.handle()?)?;
            let parent = self.components[component.parent as usize].handle.id();
            if at > 0 && (standing.queued || standing.parent != Some(parent)) {
                return None;
            }
            dirty |= u64::from(!is_same || target.touches(at)).wrapping_shl(at as u32);
            restarts |= component.sheet.restarts;
            is_simple &= !component.sheet.layout.traits.has_external;
        }
        Some(match dirty {
            _ if !is_simple || self.wires.iter().any(|wire| wire.is_cut()) => Need::Anything,
            0 if !restarts => Need::Nothing,
            dirty => Need::Values(dirty),
        })
    }

    /// Asks for the memory that [`Self::prefetch_nodes`] reads.
    pub fn prefetch_components(&self) {
        raw::prefetch(self.components.as_ptr() as usize, size_of_val(&*self.components));
    }

    /// Asks for the memory that [`Self::need`] reads.
    pub fn prefetch_nodes(&self) {
        self.components.iter().for_each(|component| component.handle.prefetch());
        self.components[0].sheet.prefetch();
    }
}
