//! The `.uid` and `.import` files that Godot writes beside scripts and assets.
//!
//! The addon's and the demo's are committed, so that their UIDs are the same for everyone.

use std::path::Path;

use anyhow::Result;

use crate::files::{self, Tree};
use crate::godot::Godot;
use crate::library::{Builder, Library};
use crate::project::Project;
use crate::workspace::{self, ADDON, DEMO};

pub fn run(builder: Builder) -> Result<()> {
    let godot = Godot::find()?;
    builder.provide(&[Library::Debug])?;
    let missing = missing(&Project::stage(&godot, DEMO, "lint")?)?;
    for name in missing.keys() {
        println!("Added {}", name.display());
    }
    files::copy_all(&missing, &workspace::root())
}

/// Those of the imported demo that the checkout lacks, by their place in the checkout.
pub fn missing(demo: &Project) -> Result<Tree> {
    let mut missing = Tree::new();
    for (name, path) in files::list(&demo.folder(), &[".godot"])? {
        let place = if name.starts_with(ADDON) { name } else { Path::new(DEMO).join(name) };
        if files::is_sidecar(&place) && !workspace::root().join(&place).exists() {
            missing.insert(place, path);
        }
    }
    Ok(missing)
}
