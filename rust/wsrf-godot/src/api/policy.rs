use super::enums::Choice;
use crate::engine;
use godot::prelude::*;
use wsrf_core::tag::SHIPPED_REASONS;
use wsrf_core::{Mode, OnReturn, Policy, Recreate, RuntimeBehavior, Strategy};

/// Says which resets an actor answers, how it is restored and whether it is saved.
///
/// The choices are independent. Ready-made policies are in [code]addons/wsrf/presets/[/code].
///
/// A record reads its policy when the actor registers. To change it in play, assign
/// [member WsrfStateNode.reset_policy].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct WsrfResetPolicy {
    /// The reasons that reset the actor. A reason must match exactly, apart from letter case and
    /// the root [code]WSRF.Reset.[/code]. An empty list answers no reset.
    #[export]
    #[init(val = engine::packed(SHIPPED_REASONS))]
    reset_triggers: PackedStringArray,
    /// Whether resets select the actor, and whether it can be consumed.
    #[export]
    #[var(get, set)]
    persistence_mode: Choice<Mode>,
    /// Which kinds of state a reset writes to a living actor. A respawn, a level's return and an
    /// import always apply both kinds.
    #[export]
    #[var(get, set)]
    restore_strategy: Choice<Strategy>,
    /// What a reset does to the actor if code spawned it.
    #[export]
    #[var(get, set)]
    runtime_actor_behavior: Choice<RuntimeBehavior>,
    /// When a reset or a load replaces a living placed actor with a respawned one, whose
    /// [code]_ready[/code] runs. Otherwise it is restored in place. Its tweens and coroutines end
    /// either way.
    #[export]
    #[var(get, set)]
    recreate: Choice<Recreate>,
    /// How a living actor that answers resets comes back with its level. A level that was loaded
    /// when a save was made comes back as it was saved.
    #[export]
    #[var(get, set)]
    on_return: Choice<OnReturn>,
}

#[godot_api]
impl WsrfResetPolicy {
    #[func]
    fn get_persistence_mode(&self) -> Choice<Mode> {
        self.persistence_mode
    }

    #[func]
    fn set_persistence_mode(&mut self, value: Choice<Mode>) {
        self.persistence_mode.set(value, "persistence_mode");
    }

    #[func]
    fn get_restore_strategy(&self) -> Choice<Strategy> {
        self.restore_strategy
    }

    #[func]
    fn set_restore_strategy(&mut self, value: Choice<Strategy>) {
        self.restore_strategy.set(value, "restore_strategy");
    }

    #[func]
    fn get_runtime_actor_behavior(&self) -> Choice<RuntimeBehavior> {
        self.runtime_actor_behavior
    }

    #[func]
    fn set_runtime_actor_behavior(&mut self, value: Choice<RuntimeBehavior>) {
        self.runtime_actor_behavior.set(value, "runtime_actor_behavior");
    }

    #[func]
    fn get_recreate(&self) -> Choice<Recreate> {
        self.recreate
    }

    #[func]
    fn set_recreate(&mut self, value: Choice<Recreate>) {
        self.recreate.set(value, "recreate");
    }

    #[func]
    fn get_on_return(&self) -> Choice<OnReturn> {
        self.on_return
    }

    #[func]
    fn set_on_return(&mut self, value: Choice<OnReturn>) {
        self.on_return.set(value, "on_return");
    }
}

impl WsrfResetPolicy {
    pub fn read(resource: &Variant) -> Option<(PackedStringArray, Policy)> {
        let policy = resource.try_to::<Option<Gd<Self>>>().ok()??;
        let policy = policy.bind();
        let choices = [
            policy.persistence_mode.number(),
            policy.restore_strategy.number(),
            policy.runtime_actor_behavior.number(),
            policy.recreate.number(),
            policy.on_return.number(),
        ];
        let choices = Policy::from_numbers(Policy::default().triggers, choices)?;
        Some((policy.reset_triggers.clone(), choices))
    }
}
