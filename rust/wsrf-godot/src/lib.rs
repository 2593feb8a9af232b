//! The World State Reset Framework as a Godot extension. `docs/architecture.md` has the map.

mod api;
mod apply;
mod blueprint;
mod capture;
mod debug;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod events;
mod inspect;
mod lifecycle;
mod manifest;
mod reset;
mod save;
mod value;
mod world;

use godot::init::InitStage;
use godot::prelude::*;

struct Wsrf;

#[allow(unsafe_code, reason = "gdext's entry point is an unsafe trait")]
#[gdextension]
unsafe impl ExtensionLibrary for Wsrf {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            api::register_enums();
            events::on_wake(reset::scheduler::flush);
        }
        #[cfg(feature = "editor")]
        if stage == InitStage::Editor {
            editor::prepare();
        }
    }

    // Scripts and resources must be let go while their languages and servers still run.
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            reset::scheduler::clear();
            world::close();
            blueprint::clear();
            capture::clear();
            value::tracked::take_stale();
            engine::reflect::clear();
        }
    }
}
