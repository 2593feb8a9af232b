//! The named enums. gdext's `#[constant]` makes only bare integers.

#[cfg(feature = "editor")]
mod help;

use super::policy::WsrfResetPolicy;
use super::state_node::WsrfStateNode;
use super::subsystem::WsrfSubsystem;
use crate::capture::Scope;
use crate::lifecycle::settings::ActorOrigin;
use godot::prelude::*;
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};
use wsrf_core::{Mode, Phase, Presence, Recreate, RuntimeBehavior, Strategy};

pub fn register_enums() {
    register::<WsrfSubsystem>("Phase", Phase::CONSTANTS);
    register::<WsrfSubsystem>("Presence", Presence::CONSTANTS);
    register::<WsrfStateNode>("ActorOrigin", ActorOrigin::CONSTANTS);
    register::<WsrfStateNode>("CaptureScope", Scope::CONSTANTS);
    register::<WsrfResetPolicy>("PersistenceMode", Mode::CONSTANTS);
    register::<WsrfResetPolicy>("RestoreStrategy", Strategy::CONSTANTS);
    register::<WsrfResetPolicy>("RuntimeActorBehavior", RuntimeBehavior::CONSTANTS);
    register::<WsrfResetPolicy>("Recreate", Recreate::CONSTANTS);
}

fn register<Class: GodotClass>(name: &str, constants: &[&str]) {
    let numbered = constants.iter().enumerate();
    let enumerators = numbered.map(|(value, name)| IntegerConstant::new(name, value)).collect();
    ExportConstant::new(Class::class_id(), ConstantKind::Enum { name: name.into(), enumerators })
        .register();
    #[cfg(feature = "editor")]
    help::describe::<Class>(constants);
}
