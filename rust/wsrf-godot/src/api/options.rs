use super::enums::Choice;
use super::policy::WsrfResetPolicy;
use crate::actor::lifecycle::commands::Options;
use crate::actor::lifecycle::settings::ActorOrigin;
use godot::prelude::*;

/// Settings for [method WsrfSubsystem.register_actor].
///
/// Each one that is left at its default keeps what the actor's [WsrfStateNode] says.
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfRegistrationOptions {
    /// Becomes the actor's [code]wsrf_id[/code] metadata, from which its Stable ID is derived.
    #[var]
    id: GString,
    /// Replaces all of the actor's regions.
    #[var]
    regions: PackedStringArray,
    /// Replaces [member WsrfStateNode.reset_policy].
    #[var(set)]
    policy: Option<Gd<WsrfResetPolicy>>,
    /// Replaces [member WsrfStateNode.reset_priority].
    #[var]
    reset_priority: i64,
    /// Replaces [member WsrfStateNode.actor_origin].
    #[var(get, set)]
    actor_origin: Choice<ActorOrigin>,
}

#[godot_api]
impl WsrfRegistrationOptions {
    /// Sets [member policy].
    #[func]
    fn set_policy(&mut self, policy: Option<Gd<WsrfResetPolicy>>) {
        super::arguments::replace(&mut self.policy, policy);
    }

    #[func]
    fn get_actor_origin(&self) -> Choice<ActorOrigin> {
        self.actor_origin
    }

    #[func]
    fn set_actor_origin(&mut self, value: Choice<ActorOrigin>) {
        self.actor_origin.set(value, "actor_origin");
    }
}

impl WsrfRegistrationOptions {
    pub(super) fn options(&self) -> Options {
        Options {
            id: wsrf_core::LocalId::pinned(&self.id.to_string()),
            regions: Some(self.regions.clone())
                .filter(|all| all.as_slice().iter().any(|one| !one.to_string().trim().is_empty())),
            policy: self.policy.as_ref().map(ToGodot::to_variant),
            priority: Some(self.reset_priority).filter(|&priority| priority != 0),
            origin: ActorOrigin::from_number(self.actor_origin.number()).unwrap_or_default(),
        }
    }
}
