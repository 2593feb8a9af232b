//! The named enums. gdext's `#[constant]` makes only bare integers.

mod choice;
#[cfg(feature = "editor")]
mod help;

pub use choice::Choice;

use super::policy::WsrfResetPolicy;
use super::state_node::WsrfStateNode;
use super::subsystem::WsrfSubsystem;
use crate::actor::lifecycle::settings::ActorOrigin;
use crate::state::capture::Scope;
use godot::prelude::*;
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};
use wsrf_core::{Mode, OnReturn, Phase, Presence, Recreate, RuntimeBehavior, Strategy};

/// An enum that scripts see.
pub trait Named: Copy + std::fmt::Debug {
    type Class: GodotClass;
    const NAME: &str;
    /// Of its constants, which count up from 0. A number that scenes may have stored, and that
    /// stands
    /// for the default now, has an empty name.
    const NAMES: &[&str];

    fn constants() -> impl Iterator<Item = (usize, &'static str)> {
        Self::NAMES.iter().copied().enumerate().filter(|(_, name)| !name.is_empty())
    }
}

macro_rules! named {
    ($($rust:ident => $class:ident . $name:ident),+ $(,)?) => {
        $(impl Named for $rust {
            type Class = $class;
            const NAME: &str = stringify!($name);
            const NAMES: &[&str] = $rust::CONSTANTS;
        })+

        pub fn register_enums() {
            $(register::<$rust>();)+
        }
    };
}

named! {
    Phase => WsrfSubsystem.Phase,
    Presence => WsrfSubsystem.Presence,
    ActorOrigin => WsrfStateNode.ActorOrigin,
    Scope => WsrfStateNode.CaptureScope,
    Mode => WsrfResetPolicy.PersistenceMode,
    Strategy => WsrfResetPolicy.RestoreStrategy,
    RuntimeBehavior => WsrfResetPolicy.RuntimeActorBehavior,
    Recreate => WsrfResetPolicy.Recreate,
    OnReturn => WsrfResetPolicy.OnReturn,
}

fn register<E: Named>() {
    let enumerators =
        E::constants().map(|(value, name)| IntegerConstant::new(name, value)).collect();
    let kind = ConstantKind::Enum { name: E::NAME.into(), enumerators };
    ExportConstant::new(E::Class::class_id(), kind).register();
    #[cfg(feature = "editor")]
    help::describe::<E::Class>(E::constants());
}
