//! The project's scene files.

use godot::classes::{DirAccess, FileAccess, ProjectSettings, ResourceLoader, ResourceUid};
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use crate::engine::reflect;

/// Where the zip puts the demo.
const DEMO: &str = "res://wsrf_demo/";

/// The game's scene files that the editor would show, sorted.
///
/// The demo's levels would count in the game's manifest, so they are left out unless the project
/// starts with the demo.
pub fn scenes() -> Vec<String> {
    let mut found = Vec::new();
    let mut folders = vec![GString::from("res://")];
    while let Some(folder) = folders.pop() {
        let files = DirAccess::get_files_at(&folder).to_vec();
        let holds = |name: &str| FileAccess::file_exists(&folder.path_join(name));
        if holds(".gdignore") || (folder != "res://" && holds("project.godot")) {
            continue;
        }
        let paths = files.iter().map(|name| folder.path_join(name).to_string());
        found.extend(paths.filter(|path| is_scene(path)));
        let inner = DirAccess::get_directories_at(&folder).to_vec();
        let visible = inner.iter().filter(|name| !name.begins_with("."));
        folders.extend(visible.map(|name| folder.path_join(name)));
    }
    if !main_scene().is_some_and(|main| main.starts_with(DEMO)) {
        found.retain(|path| !path.starts_with(DEMO));
    }
    found.sort();
    found
}

/// Whether the project starts with this scene.
pub fn is_main_scene(path: &str) -> bool {
    !path.is_empty() && main_scene().is_some_and(|main| main == path)
}

fn main_scene() -> Option<String> {
    let main = ProjectSettings::singleton().get_setting("application/run/main_scene");
    resolve(&main.stringify().to_string())
}

/// `None` if the file has no UID.
pub fn uid_of(path: &str) -> Option<i64> {
    Some(reflect::uid_of(path)).filter(|&uid| uid >= 0)
}

/// The paths of the files that a scene refers to, found without loading it.
pub fn dependencies(scene: &str) -> Vec<String> {
    let entries = ResourceLoader::singleton().get_dependencies(scene).to_vec();
    let paths = entries.iter().filter_map(|entry| {
        // Either a path, or `uid::type::path`.
        let entry = entry.to_string();
        let (first, last) = (entry.split("::").next()?, entry.rsplit("::").next()?);
        Some(resolve(first).unwrap_or_else(|| last.to_owned()))
    });
    paths.collect()
}

/// Whether one of `scenes` refers to `wanted`, itself or through other scenes.
pub fn any_depends_on(mut scenes: Vec<String>, wanted: &str) -> bool {
    let mut seen = FxHashSet::default();
    while let Some(scene) = scenes.pop() {
        if scene == wanted {
            return true;
        }
        if is_scene(&scene) && exists(&scene) && seen.insert(scene.clone()) {
            scenes.extend(dependencies(&scene));
        }
    }
    false
}

/// The resource loader would also say yes to a deleted file that is still in its cache.
pub fn exists(path: &str) -> bool {
    FileAccess::file_exists(path)
}

/// Writes `project.godot`.
pub fn save_settings() -> Result<(), String> {
    match ProjectSettings::singleton().save() {
        Error::OK => Ok(()),
        error => Err(format!("cannot save project.godot ({error:?}). Make the file writable.")),
    }
}

/// `None` for a UID that names no file.
fn resolve(path_or_uid: &str) -> Option<String> {
    if !path_or_uid.starts_with("uid://") {
        return Some(path_or_uid.to_owned());
    }
    let uids = ResourceUid::singleton();
    let uid = uids.text_to_id(path_or_uid);
    uids.has_id(uid).then(|| uids.get_id_path(uid).to_string())
}

fn is_scene(path: &str) -> bool {
    let path = path.to_lowercase();
    path.ends_with(".tscn") || path.ends_with(".scn")
}
