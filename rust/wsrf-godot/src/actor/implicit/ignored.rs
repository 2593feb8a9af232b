//! The nodes that `wsrf/tracking/everything` leaves out, and that a save cannot name.

use super::is_on;
use crate::engine::{self, diagnostics, name};
use crate::runtime::runtime;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use wsrf_core::suggest;

pub const SETTING: &str = "wsrf/tracking/ignored_autoloads";

#[derive(Default)]
pub struct Ignored {
    autoloads: Vec<StringName>,
}

fn group() -> &'static StringName {
    name!("wsrf_ignore")
}

pub(super) fn read_setting() {
    let settings = ProjectSettings::singleton().get_property_list();
    let name =
        |it: VarDictionary| Some(it.at("name").to_string().strip_prefix("autoload/")?.to_owned());
    let known: Vec<_> = settings.iter_shared().filter_map(name).collect();
    let mut autoloads = Vec::new();
    for typed in engine::texts(&engine::setting(SETTING))
        .iter()
        .map(|it| it.trim())
        .filter(|it| !it.is_empty())
    {
        let alike = || known.iter().find(|it| it.to_lowercase() == typed.to_lowercase());
        match known.iter().find(|it| *it == typed).or_else(alike) {
            Some(name) => autoloads.push(name.into()),
            None => diagnostics::warn(format!(
                "\"{typed}\" in {SETTING} is no autoload.{}",
                suggest::hint(typed, &known)
            )),
        }
    }
    runtime().implicit.ignored.set(Ignored { autoloads });
}

/// Whether the node is left out in its own right, with all below it.
pub fn is_top(node: &Gd<Node>) -> bool {
    let is_listed =
        |it: &Ignored| !it.autoloads.is_empty() && it.autoloads.contains(&engine::raw::name(node));
    is_on()
        && (node.is_in_group(group())
            || (runtime().implicit.ignored.read(is_listed) && engine::is_autoload(node)))
}

/// Whether the node is left out. An actor with a state node keeps its meaning wherever it is.
pub fn has(node: &Gd<Node>) -> bool {
    let is_tracked = |it: &Gd<Node>| engine::marker_index::ACTORS.has_explicit(it);
    is_on() && engine::ancestry(node).take_while(|it| !is_tracked(it)).any(|it| is_top(&it))
}

/// Whether the root of the scene at `path` would be left out.
pub(super) fn is_scene(path: &str) -> bool {
    let state = try_load::<PackedScene>(path).ok().and_then(|scene| scene.get_state());
    let window = engine::tree().and_then(|tree| tree.get_root());
    let mut autoloads = window.into_iter().flat_map(|it| engine::children(&it.upcast()));
    state.is_some_and(|it| {
        it.get_node_count() > 0 && it.get_node_groups(0).contains(&GString::from(group()))
    }) || autoloads.any(|it| it.get_scene_file_path() == path && is_top(&it))
}

/// A node may join the group at any time, so this is called before it matters.
pub fn release_all() {
    if let Some(tree) = engine::tree().filter(|_| is_on()) {
        tree.get_nodes_in_group(group()).iter_shared().for_each(|it| super::release(&it));
    }
}
