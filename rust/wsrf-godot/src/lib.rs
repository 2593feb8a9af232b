//! The World State Reset Framework as a Godot extension. `docs/architecture.md` has the map.

mod actions;
mod added;
mod api;
mod apply;
mod blueprint;
mod capture;
mod debug;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod entry;
mod events;
mod inspect;
mod lifecycle;
mod manifest;
mod missed;
mod refs;
mod reset;
mod runtime;
mod save;
mod set_up;
mod slots;
mod value;
mod world;
