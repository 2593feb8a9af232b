//! What the addon adds to a project when the editor loads it: its settings and its autoload.

use crate::runtime::runtime;
use godot::classes::FileAccess;

use godot::classes::editor_undo_redo_manager::SpecialHistory;
use godot::classes::{
    EditorInterface, EditorPlugin, Engine, GDScript, ProjectSettings, ResourceUid,
};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::project;
use crate::ops::manifest;

/// The setting with the regions that the pickers offer.
pub const PROJECT_REGIONS: &str = "wsrf/tags/regions";
/// The setting with the reasons that the pickers offer.
pub const PROJECT_REASONS: &str = "wsrf/tags/reasons";

const AUTOLOAD: &str = "WorldStateSubsystem";
const AUTOLOAD_SCRIPT: &str = "res://addons/wsrf/world_state_subsystem.gd";

fn declare_settings() {
    let list = PackedStringArray::new().to_variant();
    let scripts = format!("{}/{}:*.gd", VariantType::STRING.ord(), PropertyHint::FILE_PATH.ord());
    let plain = (PropertyHint::NONE, "");
    let settings = [
        (manifest::PATH_SETTING, "".to_variant(), (PropertyHint::FILE_PATH, "*.tres")),
        (crate::save::GAME_VERSION, 0.to_variant(), plain),
        ("wsrf/capture/providers", list.clone(), (PropertyHint::TYPE_STRING, scripts.as_str())),
        ("wsrf/capture/disabled_capturers", list.clone(), plain),
        (crate::actor::implicit::SETTING, false.to_variant(), plain),
        (crate::actor::implicit::ignored::SETTING, list.clone(), plain),
        (PROJECT_REGIONS, list.clone(), plain),
        (PROJECT_REASONS, list, plain),
    ];

    let mut project = ProjectSettings::singleton();
    for (name, default, (hint, hint_string)) in settings {
        if !project.has_setting(name) {
            project.set_setting(name, &default);
        }
        project.set_initial_value(name, &default);
        project.set_as_basic(name, true);
        let info: VarDictionary = vdict! {
            "name" => name,
            "type" => default.get_type().ord(),
            "hint" => hint.ord(),
            "hint_string" => hint_string,
        };
        project.add_property_info(&info);
    }
}

/// Call this as the library loads. If the editor has yet to start, it will find the autoload among
/// the project's own, in time to compile the scripts that name it.
pub fn prepare() {
    let engine = Engine::singleton();
    declare_settings();
    runtime().editor.is_late.set(engine.get_main_loop().is_some());
    if engine.is_editor_hint() && !runtime().editor.is_late.get() && !has_autoload() {
        write_autoload();
        runtime().editor.is_autoload_unsaved.set(true);
    }
}

/// Adds the autoload to an editor that was running when the library loaded, and saves it in any case.
///
/// Returns the autoloads' nodes that the editor made meanwhile, for [`free_superseded`].
pub fn add_autoload(plugin: &mut Gd<EditorPlugin>) -> Vec<InstanceId> {
    let mut made = Vec::new();
    if !has_autoload() {
        // The editor now compiles all autoloads in order, and the others may name this one.
        write_autoload();
        register_autoload_uids();

        let before = orphans();
        without_undo(|| plugin.add_autoload_singleton(AUTOLOAD, AUTOLOAD_SCRIPT));
        let is_new = |node: &Gd<Node>| !before.contains(node);
        made.extend(orphans().into_iter().filter(is_new).map(|node| node.instance_id()));
        // The editor wrote a UID, which a game cannot resolve before its first import.
        write_autoload();
    } else if !runtime().editor.is_autoload_unsaved.take() {
        return made;
    }
    if let Err(error) = project::save_settings() {
        godot_error!("WSRF: {error}");
    }
    made
}

/// A project's first scan loads the library, then makes every autoload's node afresh and forgets
/// the earlier ones, which would leak.
pub fn free_superseded(made: &[InstanceId]) {
    let is_early = |node: &Gd<Node>| made.contains(&node.instance_id());
    let (early, others): (Vec<_>, Vec<_>) = orphans().into_iter().partition(is_early);
    if others.iter().any(|node| node.get_name() == AUTOLOAD) {
        early.into_iter().for_each(Gd::free);
    }
}

/// An extension that loads late makes the editor rebuild its help on a thread, and Godot 4.6 crashes
/// if that outlasts a headless import. Touching the help of any script waits for the thread.
pub fn wait_for_help() {
    if runtime().editor.is_late.get()
        && let Some(mut scripts) = EditorInterface::singleton().get_script_editor()
    {
        let mut script = GDScript::new_gd();
        script.set_source_code("extends RefCounted");
        script.reload();
        scripts.clear_docs_from_script(&script);
    }
}

/// The editor would take the step for an unsaved change, and ask about it on closing. A history
/// that holds steps of the user's is left as it is.
fn without_undo(change: impl FnOnce()) {
    let global = SpecialHistory::GLOBAL_HISTORY.ord();
    let histories = EditorInterface::singleton().get_editor_undo_redo();
    let unused = histories.filter(|all| {
        all.get_history_undo_redo(global).is_some_and(|history| history.get_history_count() == 0)
    });
    change();
    if let Some(mut all) = unused {
        all.clear_history_ex().id(global).increase_version(false).done();
    }
}

fn has_autoload() -> bool {
    ProjectSettings::singleton().has_setting(&format!("autoload/{AUTOLOAD}"))
}

/// Other autoloads may use the subsystem as they enter the tree, so it goes before them.
fn write_autoload() {
    let setting = format!("autoload/{AUTOLOAD}");
    let mut project = ProjectSettings::singleton();
    project.set_setting(&setting, &format!("*{AUTOLOAD_SCRIPT}").to_variant());
    let first = autoload_settings().iter().map(|name| project.get_order(name)).min();
    project.set_order(&setting, first.unwrap_or_default() - 1);
}

/// Until the editor has made the autoloads' nodes, adding one has it forget their names, and learn each
/// again only once it has compiled it. That fails for any that names a later one. So the subsystem is
/// added after the scan, unless an autoload needs it.
pub fn must_wait_for_scan() -> bool {
    let root = crate::engine::tree().and_then(|tree| tree.get_root());
    let nodes = orphans()
        .into_iter()
        .chain(root.iter().flat_map(|it| crate::engine::children(&it.clone().upcast())));
    let made =
        Vec::from_iter(nodes.map(|it| GString::from(&format!("autoload/{}", it.get_name()))));
    let needs_subsystem = |path: GString| FileAccess::get_file_as_string(&path).contains(AUTOLOAD);
    let settings = autoload_settings();
    !has_autoload()
        && !settings.is_empty()
        && !settings.iter().any(|it| made.contains(it))
        && !autoload_paths().any(needs_subsystem)
}

fn autoload_paths() -> impl Iterator<Item = GString> {
    let value_of = |setting: GString| ProjectSettings::singleton().get_setting(&setting);
    autoload_settings().into_iter().map(move |it| value_of(it).stringify().trim_prefix("*"))
}

/// The editor loads autoloads by UID, and knows a new file's only after its scan.
fn register_autoload_uids() {
    let mut uids = ResourceUid::singleton();
    for path in autoload_paths() {
        if path.begins_with("res://")
            && let Some(uid) = project::uid_of(&path.to_string())
            && !uids.has_id(uid)
        {
            uids.add_id(uid, &path);
        }
    }
}

fn autoload_settings() -> Vec<GString> {
    let properties = ProjectSettings::singleton().get_property_list();
    let names = properties.iter_shared().map(|it| it.at("name").stringify());
    names.filter(|name| name.begins_with("autoload/")).collect()
}

/// The editor keeps the node of an autoload that is not a tool script outside the tree.
fn orphans() -> Vec<Gd<Node>> {
    let ids = Node::get_orphan_node_ids();
    ids.iter_shared()
        .filter_map(InstanceId::try_from_i64)
        .filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok())
        .filter(|node| node.get_parent().is_none())
        .collect()
}
