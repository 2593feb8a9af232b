use crate::state::capture::external::FIRST_SORT_ORDER;
use godot::prelude::*;

/// Captures and restores component state that the built-in capturers lack.
///
/// Extend it in a script, and hand it to WSRF through a [WsrfCapturerProvider]. A capturer touches
/// only its component, and never calls the subsystem.
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfCapturer {
    base: Base<RefCounted>,
}

// These declare what a script may define. `capture::external` calls the script's methods by name,
// so that one with a wrong signature is an error rather than a panic.
#[godot_api]
#[allow(dead_code, unused_variables, reason = "declarations for scripts")]
impl WsrfCapturer {
    /// The default and the least value of [method _get_sort_order]. Lower ones are reserved.
    #[constant]
    const FIRST_EXTERNAL_SORT_ORDER: i64 = FIRST_SORT_ORDER;

    /// A name such as [code]"MyGame.Path"[/code]. Saves hold it, so it must never change.
    #[func(virtual)]
    fn get_id(&self) -> GString {
        GString::new()
    }

    /// The version of the payload, 1 or more. Raise it when the payload changes shape.
    #[func(virtual)]
    fn get_version(&self) -> i64 {
        0
    }

    /// The native class or [code]class_name[/code] of the components to capture. Subclasses match
    /// too.
    #[func(virtual)]
    fn get_supported_class(&self) -> GString {
        GString::new()
    }

    /// Orders the capturers of one provider; lower runs first.
    #[func(virtual)]
    fn get_sort_order(&self) -> i64 {
        FIRST_SORT_ORDER
    }

    /// Returns the component's state as plain data: no objects, callables, signals or RIDs.
    #[func(virtual)]
    fn capture(&self, actor: Gd<Node>, component: Gd<Node>) -> Variant {
        Variant::nil()
    }

    /// Writes a payload back. Returns an empty string, or an error that becomes a warning in the
    /// report.
    #[func(virtual)]
    fn restore(
        &self,
        actor: Gd<Node>,
        component: Gd<Node>,
        payload: Variant,
        version: i64,
    ) -> GString {
        GString::new()
    }

    /// Whether [method _restore] understands a saved payload of that version. By default it
    /// understands only its own. A declined payload stays in the save untouched.
    #[func(virtual)]
    fn can_restore_version(&self, version: i64) -> bool {
        version == self.get_version()
    }
}

/// Hands a group of capturers to WSRF.
///
/// List its script in the project setting [code]wsrf/capture/providers[/code], or pass one to
/// [method WsrfSubsystem.register_capturer_provider] before the first baseline is taken.
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfCapturerProvider {
    base: Base<RefCounted>,
}

#[godot_api]
#[allow(dead_code, reason = "declarations for scripts")]
impl WsrfCapturerProvider {
    /// A name of its own. Providers run in the alphabetical order of these.
    #[func(virtual)]
    fn get_provider_id(&self) -> GString {
        GString::new()
    }

    /// Its capturers. It is asked once.
    #[func(virtual)]
    fn get_capturers(&self) -> Array<Gd<WsrfCapturer>> {
        Array::new()
    }
}
