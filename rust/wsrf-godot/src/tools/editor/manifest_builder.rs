//! Builds the manifest from the project's scene files, with nothing instantiated.

use godot::classes::{
    DirAccess, EditorInterface, Engine, FileAccess, ProjectSettings, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::outline::{Files, Ids, Outline, ROOT};
use super::project;
use crate::ops::manifest::{self, Listed, WsrfWorldManifest};

const DEFAULT_PATH: &str = "res://wsrf_manifest.tres";

/// Whether the manifest lists this scene, unless it is placed in another that it lists.
///
/// Any scene may be made current, but nothing in its file says so.
pub fn is_level(outline: &Outline) -> bool {
    outline.level_marker(ROOT).is_some() || project::is_main_scene(&outline[ROOT].scene)
}

/// The placed actors of a level, and of the levels placed in it.
pub fn actors_of(outline: &Outline) -> Vec<Listed> {
    let ids = Ids::of(outline);
    let order = outline.in_tree_order().into_iter();
    let listed = order.filter(|&at| !ids.is_runtime(at)).filter_map(|at| {
        let identity = ids.get(at)?;
        Some(Listed {
            id: identity.id,
            container: identity.container,
            profile: outline.profile(at)?,
            path: outline.path(identity.level, at),
        })
    });
    listed.collect()
}

/// What the manifest should hold now.
pub fn build() -> Result<VarDictionary, String> {
    let mut files = Files::default();
    let mut levels = Vec::new();
    let mut placed = FxHashSet::default();
    for scene in project::scenes() {
        let outline = files.outline(&scene).ok_or_else(|| {
            format!("cannot build the manifest: \"{scene}\" does not load. Fix or delete it.")
        })?;
        if is_level(&outline) {
            let inner = outline.in_tree_order().into_iter().skip(1);
            placed.extend(inner.map(|at| outline[at].scene.clone()));
            levels.push((scene, actors_of(&outline)));
        }
    }
    let standing_alone = levels.iter().filter(|(scene, actors)| {
        !actors.is_empty() && (!placed.contains(scene) || project::is_main_scene(scene))
    });
    let mut all = VarDictionary::new();
    for (scene, actors) in standing_alone {
        all.set(scene.as_str(), &manifest::encode(actors));
    }
    Ok(all)
}

/// Writes the manifest if it has changed, puts it into use, and says what it did.
pub fn rebuild() -> Result<String, String> {
    let path = manifest::path().unwrap_or(DEFAULT_PATH.into());
    if !path.begins_with("res://") || !path.ends_with(".tres") {
        return Err(format!(
            "cannot write the manifest to \"{path}\". Set {} to a .tres file under res://.",
            manifest::PATH_SETTING
        ));
    }
    let levels = build()?;
    let stored = manifest::read(&path);
    if stored.is_none() && FileAccess::file_exists(&path) {
        return Err(format!(
            "\"{path}\" is not a manifest, so it was left alone. Delete it, or set {} to another path.",
            manifest::PATH_SETTING
        ));
    }
    let changed = stored.as_ref() != Some(&levels);
    if changed {
        write(&path, &levels)?;
    }
    if manifest::path().is_none() {
        ProjectSettings::singleton().set_setting(manifest::PATH_SETTING, &path.to_variant());
        project::save_settings()?;
    }
    let sizes = levels.iter_shared().map(|(_, actors)| actors.to::<VarDictionary>().len());
    Ok(format!(
        "{} {path}. Levels: {}. Actors: {}.",
        if changed { "Wrote" } else { "No change to" },
        levels.len(),
        sizes.sum::<usize>()
    ))
}

/// Rebuilds the manifest if the project has one, and logs a failure.
pub fn rebuild_if_in_use() {
    if manifest::path().is_some()
        && let Err(error) = rebuild()
    {
        godot_error!("WSRF: {error}");
    }
}

fn write(path: &GString, levels: &VarDictionary) -> Result<(), String> {
    let uid = project::uid_of(&path.to_string());
    let mut saver = ResourceSaver::singleton();
    let mut error = DirAccess::make_dir_recursive_absolute(&path.get_base_dir());
    if error == Error::OK {
        let resource = WsrfWorldManifest::holding(levels.clone());
        error = saver.save_ex(&resource).path(path).done();
    }
    if error != Error::OK {
        return Err(format!(
            "cannot write the manifest \"{path}\" ({error:?}). Make it and its folder writable."
        ));
    }
    if Engine::singleton().is_editor_hint() {
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            files.update_file(path);
        }
    } else if let Some(uid) = uid {
        // Outside the editor, saving drops a file's UID.
        saver.set_uid(path, uid);
    }
    Ok(())
}
