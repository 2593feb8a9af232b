//! What can be wrong with a level.

use godot::prelude::*;

use super::CheckedScene;
use crate::ops::manifest;
use crate::tools::editor::outline::{At, Files, ROOT};
use crate::tools::editor::{manifest_builder, project};

/// The messages for a node that has a level marker.
pub fn problems(checked: &CheckedScene, level: At) -> Vec<String> {
    let scene = &checked.outline[level].scene;
    let mut problems = Vec::from_iter(lacks_uid(scene));
    if !checked.outline.is_actor(level) {
        problems.extend(checked.duplicate_id(level));
    }
    // Validation compares the whole manifest instead, in one finding.
    let is_edited = checked.outline[ROOT].node.is_some();
    if level == ROOT && is_edited && is_listed_wrongly(scene) {
        problems.push(
            "The manifest is stale: it does not match this level as it was last saved. Run the project, or use Project > Tools > WSRF > Rebuild Manifest."
                .to_owned(),
        );
    }
    problems
}

/// The message for a level whose file has no UID.
pub fn lacks_uid(scene: &str) -> Option<String> {
    (!scene.is_empty() && project::uid_of(scene).is_none()).then(|| {
        format!(
            "The level \"{scene}\" has no UID, so moving the file would change its Stable IDs and break saves. Save it in the editor before you ship."
        )
    })
}

fn is_listed_wrongly(scene: &str) -> bool {
    let Some(path) = manifest::path().filter(|_| !scene.is_empty()) else {
        return false;
    };
    let Some(saved) = Files::default().outline(scene).filter(manifest_builder::is_level) else {
        return false;
    };
    let actors = manifest_builder::actors_of(&saved);
    let Some(levels) = manifest::read(&path) else {
        return true;
    };
    match levels.get(scene) {
        Some(listed) => listed != manifest::encode(&actors).to_variant(),
        None => !actors.is_empty() && !is_placed_in_any(scene, &levels),
    }
}

/// A level that is placed in another is listed only there.
fn is_placed_in_any(scene: &str, levels: &VarDictionary) -> bool {
    let outer = levels.iter_shared().map(|(outer, _)| outer.stringify().to_string());
    project::any_depends_on(outer.collect(), scene)
}
