//! Which camera is current, and a 2D camera's smoothing.

use crate::engine::{self, name};
use crate::runtime::runtime;
use crate::state::capture::Stage;
use crate::state::capture::rules::{ClassRule, PropertyRule, Target, When, computed, property};
use godot::classes::object::ConnectFlags;
use godot::classes::{Camera2D, RemoteTransform2D};
use godot::prelude::*;

const CURRENT: PropertyRule = computed("current", read_current).written_by_finish();

/// The camera would glide after a write to any of these.
pub const CAMERA_2D: ClassRule = ClassRule::new(
    &["Camera2D"],
    Stage::Other,
    &[
        property("enabled"),
        property("zoom"),
        property("limit_left"),
        property("limit_top"),
        property("limit_right"),
        property("limit_bottom"),
        CURRENT,
    ],
)
.finish(finish_2d, When::Moved);

pub const CAMERA_3D: ClassRule =
    ClassRule::new(&["Camera3D"], Stage::Other, &[CURRENT]).finish(finish_3d, When::Differs);

/// A player often leads the level's camera through one of these.
pub const REMOTE: ClassRule =
    ClassRule::new(&["RemoteTransform2D"], Stage::Other, &[]).finish(finish_remote, When::Moved);

/// The camera that a viewport had as this frame began.
pub struct Watched {
    viewport: InstanceId,
    getter: &'static StringName,
    camera: Option<InstanceId>,
}

fn camera_of(viewport: InstanceId, getter: &StringName) -> Option<InstanceId> {
    engine::call(&engine::node(viewport)?, getter, &[]).object_id_unchecked()
}

fn watch_next_frame() {
    let on_frame = |_: &[&Variant]| {
        let is_needed = runtime().capture.cameras.with(|all| {
            all.iter_mut().for_each(|it| it.camera = camera_of(it.viewport, it.getter));
            all.retain(|watched| watched.viewport.lookup_validity());
            !all.is_empty()
        });
        if is_needed {
            watch_next_frame();
        }
    };
    if let Some(mut tree) = engine::tree() {
        let callback = Callable::from_fn("WSRF", on_frame);
        tree.connect_flags("process_frame", &callback, ConnectFlags::ONE_SHOT);
    }
}

/// While a level leaves the tree, each camera that goes makes another one current. That is not the
/// game's doing, so a camera that has just left still counts as the current one.
fn read_current(camera: &Gd<Node>, _: &StringName) -> Variant {
    let id = camera.instance_id();
    let Some(viewport) = camera.get_viewport().map(|viewport| viewport.instance_id()) else {
        return runtime()
            .capture
            .cameras
            .read(|all| all.iter().any(|it| it.camera == Some(id)))
            .to_variant();
    };
    let is_flat = engine::cast::<Camera2D>(camera).is_some();
    let getter = if is_flat { name!("get_camera_2d") } else { name!("get_camera_3d") };
    runtime().capture.cameras.with(|all| {
        if all.is_empty() {
            watch_next_frame();
        }
        let at = all.iter().position(|it| it.viewport == viewport && it.getter == getter);
        let at = at.unwrap_or_else(|| {
            all.push(Watched { viewport, getter, camera: None });
            all.len() - 1
        });
        let noted = all[at].camera.and_then(engine::node);
        if noted.is_none_or(|noted| noted.is_inside_tree()) {
            all[at].camera = camera_of(viewport, getter);
        }
        (all[at].camera == Some(id)).to_variant()
    })
}

/// If no other camera takes over, this one stays current, since the screen would show nothing.
fn finish_3d(camera: &Gd<Node>, target: &Target) {
    let Some(is_current) = target.get::<bool>("current") else {
        return;
    };
    let viewport = camera.get_viewport().map(|viewport| viewport.instance_id());
    engine::set(camera, name!("current"), &is_current.to_variant());
    if viewport.and_then(|viewport| camera_of(viewport, name!("get_camera_3d"))).is_none() {
        engine::call(camera, name!("make_current"), &[]);
    }
}

fn finish_2d(node: &Gd<Node>, target: &Target) {
    let mut camera = node.clone().cast::<Camera2D>();
    match (target.get("current"), camera.is_current()) {
        (Some(true), false) if camera.is_enabled() => camera.make_current(),
        (Some(false), true) => {
            // Disabling it hands over to the next camera. If there is none, enabling takes it back.
            camera.set_enabled(false);
            camera.set_enabled(true);
        }
        _ => {}
    }
    snap(camera);
}

fn finish_remote(node: &Gd<Node>, _: &Target) {
    let mut remote = node.clone().cast::<RemoteTransform2D>();
    let camera = remote.get_node_or_null(&remote.get_remote_node());
    if let Some(camera) = camera.and_then(|camera| engine::cast::<Camera2D>(&camera)) {
        remote.force_update_transform();
        snap(camera);
    }
}

fn snap(mut camera: Gd<Camera2D>) {
    let turns_smoothly = camera.is_rotation_smoothing_enabled();
    camera.set_rotation_smoothing_enabled(false);
    camera.align();
    camera.reset_smoothing();
    camera.reset_physics_interpolation();
    camera.force_update_scroll();
    camera.set_rotation_smoothing_enabled(turns_smoothly);
}
