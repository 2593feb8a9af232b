//! Puts a fresh manifest into an exported game, and keeps the editor's files out of it.

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use super::manifest_builder;
use crate::manifest;

const EDITOR_ONLY: [&str; 3] =
    ["res://addons/wsrf/editor/", "res://addons/wsrf/icons/", "res://addons/wsrf/cli.gd"];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct WsrfExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for WsrfExportPlugin {
    /// Plugins run in the order of their names, and a script that "GDScript" has taken is exported.
    fn get_name(&self) -> GString {
        "Addon WSRF".into()
    }

    /// No scene refers to the manifest, so an export of chosen scenes would leave it out.
    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        manifest_builder::rebuild_if_in_use();
        if let Some(path) = manifest::path().filter(|path| FileAccess::file_exists(path)) {
            let bytes = FileAccess::get_file_as_bytes(&path);
            self.base_mut().add_file(&path, &bytes, false);
        }
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        let added_already = manifest::path().is_some_and(|manifest| manifest == path);
        if added_already || EDITOR_ONLY.iter().any(|start| path.begins_with(*start)) {
            self.base_mut().skip();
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
