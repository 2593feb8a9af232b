//! Names the resources that the game ships, and finds them again.

use crate::engine::IsA;
use crate::engine::reflect;
use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;
use wsrf_core::snapshot::{ResourceName, SnapshotError, check_resource_path};

fn split(path: &str) -> (&str, &str) {
    path.split_at(path.find("::").unwrap_or(path.len()))
}

pub fn name_of(path: &str) -> Result<ResourceName, SnapshotError> {
    check_resource_path(path)?;
    Ok(ResourceName { uid: reflect::uid_of(split(path).0), path: path.to_owned() })
}

/// Where the resource is in this build. Nothing is loaded.
pub fn resolve(uid: i64, path: &str) -> Result<String, SnapshotError> {
    let uids = ResourceUid::singleton();
    let moved = (uid >= 0 && uids.has_id(uid))
        .then(|| format!("{}{}", uids.get_id_path(uid), split(path).1));
    let path = moved.unwrap_or_else(|| path.to_owned());
    check_resource_path(&path).map(|()| path)
}

/// False if the game has given this `uid://` text to a file outside the project.
pub fn is_own_uid(text: &str) -> bool {
    resolve(ResourceUid::singleton().text_to_id(text), "res://unknown").is_ok()
}

pub fn exists(path: &str) -> bool {
    ResourceLoader::singleton().exists(path)
}

pub fn find(uid: i64, path: &str) -> Option<Gd<Resource>> {
    let path = resolve(uid, path).ok()?;
    let (file, built_in) = split(&path);
    let mut loader = ResourceLoader::singleton();
    let found = loader.get_cached_ref(&path).or_else(|| {
        // A built-in resource can be had only while its file is loaded.
        let whole = loader.exists(file).then(|| loader.load(file)).flatten()?;
        if built_in.is_empty() { Some(whole) } else { loader.get_cached_ref(&path) }
    });
    found.filter(|resource| !resource.is_a("Script"))
}
