//! The independent choices that say how an actor answers resets and saves.

use crate::{Tags, numbered};

numbered!(Mode {
    #[default]
    Resettable = "MODE_RESETTABLE",
    Persistent = "MODE_PERSISTENT",
    OneShot = "MODE_ONE_SHOT",
});

numbered!(Strategy {
    #[default]
    AutomaticThenInterface = "STRATEGY_AUTOMATIC_THEN_INTERFACE",
    Automatic = "STRATEGY_AUTOMATIC",
    InterfaceOnly = "STRATEGY_INTERFACE_ONLY",
});

numbered!(RuntimeBehavior {
    #[default]
    Remove = "RUNTIME_REMOVE_ON_MATCHING_RESET",
    Preserve = "RUNTIME_PRESERVE",
    Restore = "RUNTIME_RESTORE_TO_CAPTURED_STATE",
    Ignore = "RUNTIME_IGNORE",
});

numbered!(Recreate {
    #[default]
    IfIncomplete = "RECREATE_IF_INCOMPLETE",
    IfChanged = "RECREATE_IF_CHANGED",
    Never = "RECREATE_NEVER",
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    pub triggers: Tags,
    pub mode: Mode,
    pub strategy: Strategy,
    pub runtime: RuntimeBehavior,
    pub recreate: Recreate,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            triggers: Tags::shipped_reasons(),
            mode: Mode::default(),
            strategy: Strategy::default(),
            runtime: RuntimeBehavior::default(),
            recreate: Recreate::default(),
        }
    }
}

impl Policy {
    /// From the numbers that scripts, manifests and saves use. `None` if one stands for nothing.
    pub fn from_numbers(
        triggers: Tags,
        [mode, strategy, runtime, recreate]: [i64; 4],
    ) -> Option<Self> {
        Some(Self {
            triggers,
            mode: Mode::from_number(mode)?,
            strategy: Strategy::from_number(strategy)?,
            runtime: RuntimeBehavior::from_number(runtime)?,
            recreate: Recreate::from_number(recreate)?,
        })
    }

    /// When a living placed actor is swapped for a new one.
    pub fn effective_recreate(&self) -> Recreate {
        match self.strategy {
            Strategy::InterfaceOnly => Recreate::Never,
            _ => self.recreate,
        }
    }

    pub fn answers_no_reset(&self) -> bool {
        self.mode == Mode::Resettable && self.triggers.is_empty()
    }
}
