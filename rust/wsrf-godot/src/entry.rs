//! Where the engine loads and unloads the library.

#![allow(unsafe_code, reason = "gdext's entry point is an unsafe trait")]

use crate::{api, blueprint, capture, engine, events, reset, value, world};
use godot::init::InitStage;
use godot::prelude::*;

struct Wsrf;

#[gdextension]
unsafe impl ExtensionLibrary for Wsrf {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            api::register_enums();
            api::register_readers();
            events::on_wake(reset::scheduler::flush);
        }
        #[cfg(feature = "editor")]
        if stage == InitStage::Editor {
            crate::editor::prepare();
        }
    }

    // Scripts and resources must be let go while their languages and servers still run.
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            reset::scheduler::clear();
            world::close();
            blueprint::clear();
            capture::clear();
            crate::lifecycle::settings::clear();
            value::tracked::take_stale();
            engine::reflect::clear();
        }
    }
}
