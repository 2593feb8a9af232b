//! Meshes, sprites and lights.

use crate::engine::{self, name};
use crate::state::capture::Stage;
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, Role, Target, When, computed, property, read_slots, slots,
    write_slots,
};
use godot::prelude::*;

pub const MESH: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.Mesh",
    rules: &[ClassRule::new(
        &["MeshInstance3D"],
        Stage::Looks,
        &[
            property("mesh"),
            property("skin"),
            property("material_override"),
            property("material_overlay"),
            slots(
                "surface_material_override",
                "get_surface_override_material_count",
                "get_surface_override_material",
                |node, _| {
                    read_slots(
                        node,
                        name!("get_surface_override_material_count"),
                        name!("get_surface_override_material"),
                    )
                },
            )
            .write(|node, _, value| {
                write_slots(
                    node,
                    name!("get_surface_override_material_count"),
                    name!("set_surface_override_material"),
                    value,
                );
            }),
            property("layers"),
            property("cast_shadow"),
            property("transparency"),
        ],
    )],
};

pub const SPRITE: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.Sprite",
    rules: &[
        ClassRule::new(
            &["Sprite2D", "Sprite3D"],
            Stage::Looks,
            &[property("texture"), property("hframes"), property("vframes"), property("frame")],
        ),
        ClassRule::new(
            &["Sprite2D", "AnimatedSprite2D", "SpriteBase3D"],
            Stage::Looks,
            &[property("flip_h"), property("flip_v")],
        ),
        ClassRule::new(
            &["SpriteBase3D"],
            Stage::Looks,
            &[property("modulate"), property("material_override")],
        ),
        ClassRule::new(
            &["AnimatedSprite2D", "AnimatedSprite3D"],
            Stage::Playback,
            &[
                property("sprite_frames"),
                property("animation"),
                property("speed_scale"),
                property("frame").written_by_finish(),
                property("playing").probe("is_playing").written_by_finish(),
                computed("custom_speed", super::animation::read_custom_speed).written_by_finish(),
                computed("frame_progress", engine::get).role(Role::Progress),
            ],
        )
        .finish(finish_sprite, When::Target(|target| target.get("playing") == Some(true))),
    ],
};

pub const LIGHT: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.Light",
    rules: &[
        ClassRule::new(
            &["Light3D"],
            Stage::Looks,
            &[property("light_color"), property("light_energy")],
        ),
        ClassRule::new(
            &["Light2D"],
            Stage::Looks,
            &[property("color"), property("energy"), property("enabled")],
        ),
        ClassRule::new(&["PointLight2D"], Stage::Looks, &[property("texture")]),
    ],
};

/// The frame comes last, since `play` rewinds an animation that has ended.
fn finish_sprite(node: &Gd<Node>, target: &Target) {
    let speed = target.get("custom_speed").unwrap_or(1.0_f64).to_variant();
    match target.get("playing") {
        Some(true) => {
            drop(engine::call(node, name!("play"), &[StringName::default().to_variant(), speed]))
        }
        Some(false) => drop(engine::call(node, name!("pause"), &[])),
        None => {}
    }
    if let Some(frame) = (target.values)("frame") {
        let progress = target.get("frame_progress").unwrap_or(0.0_f64);
        engine::call(node, name!("set_frame_and_progress"), &[frame, progress.to_variant()]);
    }
}
