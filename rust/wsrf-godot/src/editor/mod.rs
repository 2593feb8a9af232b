//! The editor's tools. The rules are here; the panels are scripts in `addons/wsrf/editor/`.

mod checks;
mod dump;
mod export;
mod manifest_builder;
mod outline;
mod pinning;
mod plugin;
mod project;
mod setup;
mod tools;
mod validation;

pub use checks::warnings_for;
pub use setup::prepare;
