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
            close_after_the_tree();
        }
    }
}

/// On the web, Godot ends the main loop's stage while the tree is still whole, and frees the tree
/// just afterwards. The saves that wait are written as it leaves, and its nodes may ask for more.
fn close_after_the_tree() {
    struct CloseWhenFreed;

    impl Drop for CloseWhenFreed {
        fn drop(&mut self) {
            crate::runtime::runtime().close();
        }
    }

    let closer = CloseWhenFreed;
    // Elsewhere a tree that is still whole means that the library is being unloaded, at once.
    let tree = cfg!(target_family = "wasm").then(engine::tree).flatten();
    if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
        // The root drops its metadata after it has freed every other node.
        let holder = Callable::from_fn("WSRF", move |_| _ = &closer);
        root.set_meta(engine::name!("_wsrf_closer"), &holder.to_variant());
    }
}
