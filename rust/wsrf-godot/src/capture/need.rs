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
    /// `None` unless every component is there, under its parent. `ahead` is soon to be asked too.
    pub fn need(&self, target: &Delta, ahead: Option<&Self>) -> Option<Need> {
        let (mut dirty, mut restarts) = (0, false);
        let mut is_simple = self.components.len() <= u64::BITS as usize && target.is_intact();
        for (at, component) in self.components.iter().enumerate() {
            let ahead = ahead.and_then(|ahead| ahead.components.get(at)).map(|twin| twin.handle);
            let (standing, is_same) = component.sheet.examine(component.handle()?, ahead)?;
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

    /// Asks for its own memory, one link of the chain at each `step` from 0 to 2.
    pub fn prefetch(&self, step: usize) {
        match step {
            0 => raw::prefetch_value(&*self.components),
            1 => raw::prefetch_value(&*self.components[0].sheet),
            _ => self.components[0].sheet.prefetch(),
        }
    }
}
