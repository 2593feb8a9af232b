//! Tells in one pass over an actor's components how much a restore has to do.

use super::{Baseline, Delta, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestoreWork {
    Nothing,
    /// Only values, and playback that starts over.
    Values(Changed),
    /// It takes a closer look.
    Anything,
}

/// Where values differ, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changed {
    pub(super) components: u32,
    pub(super) stages: u16,
}

impl RestoreWork {
    pub fn is_unchanged(self) -> bool {
        self == Self::Nothing || self == Self::Values(Changed::default())
    }
}

impl Baseline {
    /// Whether writing those values may run game code, through a script or a signal.
    pub fn may_run_scripts(&self, changed: Changed) -> bool {
        let silent = Stage::Placement.bit() | Stage::Physics.bit() | Stage::Playback.bit();
        changed.stages & !silent != 0
            || self
                .components
                .iter()
                .any(|component| component.captured.layout.traits.writes_run_scripts)
    }

    /// `None` unless every component is there, under its parent.
    pub fn restore_work(&self, target: &Delta) -> Option<RestoreWork> {
        let (mut changed, mut restarts) = (Changed::default(), false);
        let mut is_simple = self.components.len() <= u32::BITS as usize && target.is_only_values();
        for (at, component) in self.components.iter().enumerate() {
            let (parent_status, stages) = match is_simple {
                true => component.captured.examine(component.handle()?)?,
                false => (component.handle()?.parent_status()?, u16::MAX),
            };
            let parent = self.components[component.parent as usize].handle.id();
            if at > 0 && (parent_status.queued || parent_status.parent != Some(parent)) {
                return None;
            }
            let stages = if target.touches(at) { u16::MAX } else { stages };
            changed.components |= u32::from(stages != 0).wrapping_shl(at as u32);
            changed.stages |= stages;
            restarts |= component.captured.restarts;
            is_simple &= !component.captured.layout.traits.has_external;
        }
        Some(match changed.components {
            _ if !is_simple
                || !self.objects.matches(&target.objects)
                || !self.has_first_connections(&target.objects) =>
            {
                RestoreWork::Anything
            }
            0 if !restarts => RestoreWork::Nothing,
            _ => RestoreWork::Values(changed),
        })
    }
}
