use super::arguments::set_enum;
use crate::engine;
use godot::prelude::*;
use wsrf_core::tag::SHIPPED_REASONS;
use wsrf_core::{Mode, Policy, Recreate, RuntimeBehavior, Strategy};

/// Says which resets an actor answers, how it is restored and whether it is saved.
///
/// The five choices are independent. Ready-made policies are in [code]addons/wsrf/presets/[/code].
///
/// A record reads its policy when the actor registers. To change it in play, assign [member WsrfStateNode.reset_policy].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct WsrfResetPolicy {
    /// The reasons that reset the actor. A reason must match exactly, apart from letter case and the root [code]WSRF.Reset.[/code]. An empty list answers no reset.
    #[export]
    #[init(val = engine::packed(SHIPPED_REASONS))]
    reset_triggers: PackedStringArray,
    /// Whether resets select the actor, or saves keep it.
    #[export(enum = (Resettable, Persistent, OneShot))]
    #[var(set)]
    persistence_mode: i64,
    /// Which kinds of state a reset writes to a living actor. A respawn, a level's return and an import always apply both kinds.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Automatic Then Interface,Automatic,Interface Only")]
    restore_strategy: i64,
    /// What a reset does to the actor if code spawned it.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Remove On Matching Reset,Preserve,Restore To Captured State,Ignore")]
    runtime_actor_behavior: i64,
    /// When a reset swaps a living placed actor for a respawned one. Only that ends its tweens and coroutines.
    #[export]
    #[var(set, hint = ENUM, hint_string = "If Incomplete,If Changed,Never")]
    recreate: i64,
}

#[godot_api]
impl WsrfResetPolicy {
    #[func]
    fn set_persistence_mode(&mut self, value: i64) {
        set_enum(&mut self.persistence_mode, value, "persistence_mode", Mode::CONSTANTS);
    }

    #[func]
    fn set_restore_strategy(&mut self, value: i64) {
        set_enum(&mut self.restore_strategy, value, "restore_strategy", Strategy::CONSTANTS);
    }

    #[func]
    fn set_runtime_actor_behavior(&mut self, value: i64) {
        set_enum(
            &mut self.runtime_actor_behavior,
            value,
            "runtime_actor_behavior",
            RuntimeBehavior::CONSTANTS,
        );
    }

    #[func]
    fn set_recreate(&mut self, value: i64) {
        set_enum(&mut self.recreate, value, "recreate", Recreate::CONSTANTS);
    }
}

impl WsrfResetPolicy {
    pub(super) fn read(resource: &Variant) -> Option<(PackedStringArray, Policy)> {
        let policy = resource.try_to::<Option<Gd<Self>>>().ok()??;
        let policy = policy.bind();
        let choices = Policy {
            mode: Mode::from_number(policy.persistence_mode)?,
            strategy: Strategy::from_number(policy.restore_strategy)?,
            runtime: RuntimeBehavior::from_number(policy.runtime_actor_behavior)?,
            recreate: Recreate::from_number(policy.recreate)?,
            ..Policy::default()
        };
        Some((policy.reset_triggers.clone(), choices))
    }
}
