//! Where the engine loads and unloads the library.

#![allow(unsafe_code, reason = "an entry point is a C function")]

use crate::{api, engine};
use godot::init::InitStage;
use godot::prelude::*;
use godot::sys;

struct Wsrf;

/// The symbol that `wsrf.gdextension` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn wsrf_init(
    interface: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: the engine's arguments for an entry point.
    unsafe { gdext_rust_init(engine::raw::interface::wrap(interface), library, initialization) }
}

#[gdextension]
unsafe impl ExtensionLibrary for Wsrf {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            api::register_enums();
        }
        #[cfg(feature = "editor")]
        if stage == InitStage::Editor {
            crate::tools::editor::prepare();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            crate::runtime::runtime().close();
        }
    }
}
