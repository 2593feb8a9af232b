//! The independent choices that say how an actor answers resets and saves.

use crate::tag::TagKind;
use crate::{Tags, numbered};
use std::sync::LazyLock;

numbered!(Mode {
    #[default]
    Resettable = "MODE_RESETTABLE",
    Persistent = "MODE_PERSISTENT",
    OneShot = "MODE_ONE_SHOT",
    UntilDestroyed = "MODE_UNTIL_DESTROYED",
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

numbered!(OnReturn {
    #[default]
    Auto = "RETURN_AUTO",
    AsLeft = "RETURN_AS_LEFT",
    AtBaseline = "RETURN_AT_BASELINE",
    WherePlaced = "RETURN_WHERE_PLACED",
});

/// What marks an implicit actor's policy, in a save too.
const IMPLICIT_TRIGGER: &str = "@implicit";

impl Mode {
    /// Whether a reset can select a living actor of this mode.
    pub fn answers_resets(self) -> bool {
        matches!(self, Self::Resettable | Self::UntilDestroyed)
    }

    /// Whether the game uses up an actor of this mode by freeing it.
    pub fn can_be_consumed(self) -> bool {
        matches!(self, Self::OneShot | Self::UntilDestroyed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    pub triggers: Tags,
    pub mode: Mode,
    pub strategy: Strategy,
    pub runtime: RuntimeBehavior,
    pub recreate: Recreate,
    pub on_return: OnReturn,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            triggers: Tags::shipped_reasons(),
            mode: Mode::default(),
            strategy: Strategy::default(),
            runtime: RuntimeBehavior::default(),
            recreate: Recreate::default(),
            on_return: OnReturn::default(),
        }
    }
}

impl Policy {
    /// From the numbers that scripts, manifests and saves use. `None` if one stands for nothing.
    pub fn from_numbers(
        triggers: Tags,
        [mode, strategy, runtime, recreate, on_return]: [i64; 5],
    ) -> Option<Self> {
        Some(Self {
            triggers,
            mode: Mode::from_number(mode)?,
            strategy: Strategy::from_number(strategy)?,
            runtime: RuntimeBehavior::from_number(runtime)?,
            recreate: Recreate::from_number(recreate)?,
            on_return: OnReturn::from_number(on_return)?,
        })
    }

    /// The policy of an actor that has no state node, and is tracked only for saves. No reset selects
    /// it, and a level that is left forgets it.
    pub fn implicit() -> Self {
        static TRIGGERS: LazyLock<Tags> =
            LazyLock::new(|| Tags::parse(TagKind::Reason, [IMPLICIT_TRIGGER]).0);
        Self { triggers: TRIGGERS.clone(), ..Self::default() }
    }

    /// Whether this is [`Self::implicit`].
    pub fn is_implicit(&self) -> bool {
        self.triggers.iter().next().is_some_and(|it| it.key() == IMPLICIT_TRIGGER)
    }

    /// When a living placed actor is swapped for a new one.
    pub fn effective_recreate(&self) -> Recreate {
        match self.strategy {
            Strategy::InterfaceOnly => Recreate::Never,
            _ => self.recreate,
        }
    }

    /// Whether a living actor comes back at its baseline when its level returns.
    pub fn returns_at_baseline(&self) -> bool {
        let is_recreated = self.effective_recreate() == Recreate::IfChanged;
        self.mode.answers_resets()
            && match self.on_return {
                OnReturn::Auto => is_recreated,
                OnReturn::AsLeft | OnReturn::WherePlaced => false,
                OnReturn::AtBaseline => true,
            }
    }

    pub fn answers_no_reset(&self) -> bool {
        self.mode.answers_resets() && self.triggers.is_empty()
    }
}
