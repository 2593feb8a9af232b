//! The plugin that the editor starts with the extension.

use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

use super::checks::Edited;
use super::export::WsrfExportPlugin;
use super::{manifest_builder, pinning, setup};

const PANELS: &str = "res://addons/wsrf/editor/panels.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct WsrfEditorPlugin {
    export: Option<Gd<WsrfExportPlugin>>,
    early_nodes: Vec<InstanceId>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl WsrfEditorPlugin {
    #[func]
    fn after_scan(&mut self, _sources_exist: bool) {
        setup::free_superseded(&std::mem::take(&mut self.early_nodes));
        setup::add_autoload(&mut self.base_mut());
    }
}

#[godot_api]
impl IEditorPlugin for WsrfEditorPlugin {
    fn enter_tree(&mut self) {
        setup::wait_for_help();
        let export = WsrfExportPlugin::new_gd();
        self.export = Some(export.clone());

        self.base_mut().add_export_plugin(&export);

        let must_wait = setup::must_wait_for_scan();
        let early_nodes =
            if must_wait { Vec::new() } else { setup::add_autoload(&mut self.base_mut()) };
        if (must_wait || !early_nodes.is_empty())
            && let Some(mut files) = EditorInterface::singleton().get_resource_filesystem()
        {
            self.early_nodes = early_nodes;
            let after_scan = self.base().callable("after_scan");
            files.connect_flags("sources_changed", &after_scan, ConnectFlags::ONE_SHOT);
        }

        let panels = load::<GDScript>(PANELS).instantiate(&[]);
        self.base_mut().add_child(&panels.to::<Gd<Node>>());
    }

    fn exit_tree(&mut self) {
        Edited::forget();
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }

    /// The editor calls this just before it packs a scene, without saying which.
    fn apply_changes(&mut self) {
        let roots = EditorInterface::singleton().get_open_scene_roots();
        roots.iter_shared().for_each(|root| pinning::pin(&root));
    }

    /// A manifest that cannot be rebuilt is no reason to stop the game from running.
    fn build(&mut self) -> bool {
        let _reentrant = self.base_mut();
        manifest_builder::rebuild_if_in_use();
        true
    }
}
