//! Runs the checks on scene files.

use std::cell::OnceCell;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::checks::{self, CheckedScene};
use super::outline::{At, Files, Outline, ROOT};
use super::{manifest_builder, project};
use crate::ops::manifest;

/// One problem in a scene file.
#[derive(Clone, PartialEq)]
pub struct Finding {
    /// The path from the scene's root.
    pub node: String,
    pub message: String,
}

impl Finding {
    fn of_file(message: String) -> Self {
        Self { node: ".".to_owned(), message }
    }
}

/// A scene's findings, except those that one of its instances has in its own file too.
pub fn of_scene(scene: &str) -> Vec<Finding> {
    let mut files = Files::default();
    let checked = match load_scene(&mut files, scene) {
        Ok(checked) => checked,
        Err(findings) => return findings,
    };
    let outline = &checked.outline;
    let mut of_instances = FxHashMap::default();
    let mut findings = Vec::new();
    if outline.level_marker(ROOT).is_none() && is_level_with_actors(outline) {
        findings.extend(checks::lacks_uid(scene).map(Finding::of_file));
    }
    for (at, message) in problems(&checked) {
        let owners = std::iter::successors(outline[at].owner, |&at| outline[at].owner);
        if let Some(instance) = owners.filter(|&owner| owner != ROOT).last() {
            let file = outline[instance].scene.as_str();
            let inner = of_instances.entry(file).or_insert_with(|| all_of(&mut files, file));
            let node = outline.path(instance, at);
            if inner.iter().any(|it| it.node == node && it.message == message) {
                continue;
            }
        }
        let node = outline.path(ROOT, at);
        findings.push(Finding { node, message });
    }
    findings
}

/// `None` if the manifest is not in use, or is up to date.
pub fn of_manifest() -> Option<Finding> {
    let path = manifest::path()?;
    let fix = "Use Project > Tools > WSRF > Rebuild Manifest, or the manifest command of cli.gd.";
    let message = match (manifest::read(&path), manifest_builder::build()) {
        (None, _) => format!("The manifest is missing. {fix}"),
        (Some(stored), Ok(fresh)) if stored != fresh => format!("The manifest is stale. {fix}"),
        // A scene that does not load has a finding of its own.
        _ => return None,
    };
    Some(Finding::of_file(message))
}

fn load_scene(files: &mut Files, scene: &str) -> Result<CheckedScene, Vec<Finding>> {
    let mut missing = project::dependencies(scene);
    missing.retain(|path| !project::exists(path));
    if !missing.is_empty() {
        let describe = |path| {
            format!(
                "\"{path}\" is missing, so what needs it could not be loaded or respawned. Restore the file, or open the scene and fix its dependencies."
            )
        };
        return Err(missing.iter().map(describe).map(Finding::of_file).collect());
    }
    let unloadable = "The scene does not load. Godot's log says why; fix or delete it.";
    let outline = files.outline(scene);
    outline.map(CheckedScene::new).ok_or_else(|| vec![Finding::of_file(unloadable.to_owned())])
}

fn all_of(files: &mut Files, scene: &str) -> Vec<Finding> {
    let Ok(checked) = load_scene(files, scene) else {
        return Vec::new();
    };
    let found = problems(&checked)
        .into_iter()
        .map(|(at, message)| Finding { node: checked.outline.path(ROOT, at), message });
    found.collect()
}

/// Instantiates the scene only if it has property paths to check, and never adds it to the tree.
fn problems(checked: &CheckedScene) -> Vec<(At, String)> {
    let outline = &checked.outline;
    let instance = OnceCell::new();
    let instantiate = || try_load::<PackedScene>(&outline[ROOT].scene).ok()?.instantiate();
    let node_at = |at: At| {
        let root = instance.get_or_init(instantiate).as_ref()?;
        root.get_node_or_null(&outline.path(ROOT, at))
    };
    let found = outline.in_tree_order().into_iter().flat_map(|at| {
        let messages = checked.problems(at, &node_at);
        messages.into_iter().map(move |message| (at, message))
    });
    let found = found.collect();
    if let Some(root) = instance.into_inner().flatten() {
        root.free();
    }
    found
}

fn is_level_with_actors(outline: &Outline) -> bool {
    let mut order = outline.in_tree_order().into_iter();
    manifest_builder::is_level(outline) && order.any(|at| outline.is_actor(at))
}
