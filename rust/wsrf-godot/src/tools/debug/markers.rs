//! Where on the screen each actor is, or will return.

use super::ghost;
use crate::tools::inspect;
use crate::world::{self, World};
use godot::classes::{CanvasItem, Viewport};
use godot::prelude::*;
use wsrf_core::{Key, Mode, Presence};

/// One actor's mark on the screen.
pub struct Marker {
    pub at: Vector2,
    pub name: GString,
    pub mode: Mode,
    /// The actor is destroyed, and a reset will bring it back here.
    pub is_ghost: bool,
}

/// The markers of the actors that this viewport shows.
pub fn on_screen(viewport: &Gd<Viewport>) -> Vec<Marker> {
    // An engine without 3D lacks this method, so it is called only for a 3D actor.
    let camera = std::cell::LazyCell::new(|| viewport.get_camera_3d());
    let screen = viewport.get_visible_rect();
    let project = |node: &Gd<Node>, global: &Variant| {
        let at = match global.try_to::<Transform3D>().map(|it| it.origin) {
            Ok(point) => camera
                .as_ref()
                .filter(|camera| !camera.is_position_behind(point))?
                .unproject_position(point),
            Err(_) => {
                let canvas = node.clone().try_cast::<CanvasItem>();
                canvas.map_or_else(
                    |_| viewport.get_canvas_transform(),
                    |item| item.get_canvas_transform(),
                ) * global.try_to::<Transform2D>().ok()?.origin
            }
        };
        (node.get_viewport().as_ref() == Some(viewport) && screen.contains_point(at)).then_some(at)
    };
    world::with(|world| {
        let marker = |(key, record): (Key, &world::Record)| {
            let is_ghost = record.presence() == Presence::Destroyed;
            let (node, global) =
                if is_ghost { ghost::home(world, key)? } else { present(world, key)? };
            let at = project(&node, &global)?;
            let name = world.label(key).rsplit('/').next().unwrap_or_default().into();
            Some(Marker { at, name, mode: record.policy().mode, is_ghost })
        };
        world.records.iter().filter_map(marker).collect()
    })
}

fn present(world: &World, key: Key) -> Option<(Gd<Node>, Variant)> {
    let actor = inspect::loaded_actor(world, key).filter(|actor| actor.is_inside_tree())?;
    ghost::global_transform(&actor).map(|transform| (actor, transform))
}
