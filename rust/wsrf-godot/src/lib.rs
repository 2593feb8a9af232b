//! The World State Reset Framework as a Godot extension. `docs/architecture.md` has the map.

mod actor;
mod api;
mod build;
mod engine;
mod entry;
mod events;
mod ops;
mod refs;
mod runtime;
mod save;
mod state;
mod tools;
mod world;
