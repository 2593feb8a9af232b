//! Puts what WSRF needs into an exported game, and keeps the editor's files out of it.

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{
    DirAccess, EditorExportPlugin, FileAccess, IEditorExportPlugin, ProjectSettings,
    ResourceLoader, ResourceUid,
};
use godot::prelude::*;

use super::manifest_builder;
use crate::ops::manifest;

const EDITOR_ONLY: [&str; 4] = [
    "res://addons/wsrf/check/",
    "res://addons/wsrf/editor/",
    "res://addons/wsrf/icons/",
    "res://addons/wsrf/cli.gd",
];

/// No game that uses WSRF starts without these.
const ESSENTIAL: [&str; 2] =
    ["res://addons/wsrf/wsrf.gdextension", "res://addons/wsrf/world_state_subsystem.gd"];

/// A game's scripts may name any file in these folders, and Godot does not follow what scripts name.
const RUNTIME_FOLDERS: [&str; 3] =
    ["res://addons/wsrf", "res://addons/wsrf/presets", "res://addons/wsrf/ui"];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct WsrfExportPlugin {
    base: Base<EditorExportPlugin>,
    /// The project settings that exist only during this export.
    temporary_settings: Vec<GString>,
    /// The essential files that this export has not reached. `None` until it reaches any file.
    missing: Option<Vec<&'static str>>,
}

impl WsrfExportPlugin {
    /// Adds a file, with its dependencies, to an export of selected scenes or resources.
    ///
    /// `add_file` would not do: Godot loads only the extensions that it chose to export itself. All
    /// that it adds to a selection are the autoloads, so the file is one until the export ends.
    fn select(&mut self, path: &GString) {
        let name = GString::from(&format!("autoload/WsrfExport{}", self.temporary_settings.len()));
        let mut project = ProjectSettings::singleton();
        project.set_setting(&name, &path.to_variant());
        // A setting that has its initial value is saved neither in the project nor in the game.
        project.set_initial_value(&name, &path.to_variant());
        self.temporary_settings.push(name);
    }

    fn complain(&self, message: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(ExportMessageType::ERROR, "WSRF", message);
        }
    }
}

/// The addon's files, and those that its project settings name, such as capturer providers.
fn runtime_files() -> Vec<GString> {
    let mut paths = Vec::new();
    for folder in RUNTIME_FOLDERS {
        let names = DirAccess::get_files_at(folder);
        paths.extend(names.as_slice().iter().map(|name| format!("{folder}/{name}")));
    }
    let project = ProjectSettings::singleton();
    for property in project.get_property_list().iter_shared() {
        let name = property.at("name").to_string();
        if name.starts_with("wsrf/") {
            let value = project.get_setting(&name);
            paths.extend(value.try_to::<String>());
            let list = value.try_to_relaxed::<PackedStringArray>().unwrap_or_default();
            paths.extend(list.as_slice().iter().map(GString::to_string));
        }
    }
    let paths = paths.iter().map(|path| ResourceUid::ensure_path(path.trim()));
    paths.filter(|path| !path.is_empty() && ResourceLoader::singleton().exists(path)).collect()
}

#[godot_api]
impl IEditorExportPlugin for WsrfExportPlugin {
    /// Plugins run in the order of their names, and a script that "GDScript" has taken is exported.
    fn get_name(&self) -> GString {
        "Addon WSRF".into()
    }

    fn export_begin(&mut self, features: PackedStringArray, _: bool, _: GString, _: u32) {
        if features.contains("web_noextensions") {
            self.complain(
                "The export preset lacks Extensions Support, so WSRF cannot load and this game will \
                 not start. In the preset's Options tab, turn on Variant > Extensions Support.",
            );
        }
        manifest_builder::rebuild_if_in_use();
        // The manifest is added whatever the preset's filters say, since nobody chose to have it.
        if let Some(path) = manifest::path().filter(|path| FileAccess::file_exists(path)) {
            let bytes = FileAccess::get_file_as_bytes(&path);
            self.base_mut().add_file(&path, &bytes, false);
        }
        for path in runtime_files() {
            self.select(&path);
        }
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        self.missing.get_or_insert_with(|| ESSENTIAL.into()).retain(|&needed| path != needed);
        let added_already = manifest::path().is_some_and(|manifest| manifest == path);
        if added_already || EDITOR_ONLY.iter().any(|start| path.begins_with(*start)) {
            self.base_mut().skip();
        }
    }

    fn export_end(&mut self) {
        for name in self.temporary_settings.drain(..) {
            ProjectSettings::singleton().set_setting(&name, &Variant::nil());
        }
        let missing = self.missing.take().unwrap_or_default();
        if !missing.is_empty() {
            self.complain(&format!(
                "The export preset excludes {}, so WSRF will not work in this game. In the \
                 preset's Resources tab, keep res://addons/wsrf/ and take it out of the filters.",
                missing.join(" and ")
            ));
        }
    }

    // The bindings demand these three. The editor calls them only on plugins that ask for it.

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
