use crate::actor::apply::added;
use crate::actor::lifecycle::{self, containers};
use crate::engine::{self, marker_index};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

/// Marks its parent as a level: a scene whose actors are all remembered while it is away, and
/// saved.
///
/// The current scene is a level without one. Any other scene that code loads is temporary: it is
/// saved while it is loaded, and afterwards only its changed Persistent and OneShot actors are
/// remembered. Add this to its root if its dead enemies should stay dead, or if it is the same room
/// wherever it stands.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct WsrfLevel {
    /// Tells copies of one scene apart, so that each has its own records. Set it before the level
    /// enters the tree.
    #[export]
    instance_key: GString,
    /// The reasons for which a reset frees what play has added to the level and is not an actor,
    /// such as arrows, loot and corpses. Nodes in the group `wsrf_keep` stay.
    #[export]
    clear_spawned_on: PackedStringArray,
    marked: Option<InstanceId>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WsrfLevel {
    // Notifications, because a script that extends this class would override the virtual methods.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => {
                self.marked = marker_index::LEVELS.add(&self.base(), false)
            }
            NodeNotification::UNPARENTED | NodeNotification::PREDELETE => {
                marker_index::LEVELS.remove(self.marked.take(), self.base().instance_id());
            }
            NodeNotification::ENTER_TREE if engine::is_game() => {
                let marker = self.base_mut();
                if let Some(level) = marker.get_parent().filter(|_| lifecycle::start())
                    && let Some((id, _)) = containers::locate(&level)
                {
                    added::note_level(marker.instance_id(), &level, id);
                }
            }
            _ => {}
        }
    }

    #[cfg(feature = "editor")]
    fn get_configuration_warnings(&self) -> PackedStringArray {
        crate::tools::editor::warnings_for(&self.base())
    }
}
