//! Meshes, sprites and lights.

use crate::capture::Stage;
use crate::capture::family::{
    Family, Part, Role, Target, When, computed, property, read_slots, slots, write_slots,
};
use crate::engine::{self, name};
use godot::prelude::*;

pub static MESH: Family = Family {
    id: "WSRF.Mesh",
    parts: &[Part::new(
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

pub static SPRITE: Family = Family {
    id: "WSRF.Sprite",
    parts: &[
        Part::new(
            &["Sprite2D", "Sprite3D"],
            Stage::Looks,
            &[property("texture"), property("hframes"), property("vframes"), property("frame")],
        ),
        Part::new(
            &["Sprite2D", "AnimatedSprite2D", "SpriteBase3D"],
            Stage::Looks,
            &[property("flip_h"), property("flip_v")],
        ),
        Part::new(
            &["SpriteBase3D"],
            Stage::Looks,
            &[property("modulate"), property("material_override")],
        ),
        Part::new(
            &["AnimatedSprite2D", "AnimatedSprite3D"],
            Stage::Playback,
            &[
                property("sprite_frames"),
                property("animation"),
                property("speed_scale"),
                property("frame").settled(),
                property("playing").probe("is_playing").settled(),
                computed("custom_speed", super::animation::read_custom_speed).settled(),
                computed("frame_progress", engine::get).role(Role::Progress),
            ],
        )
        .settle(settle_sprite, When::Target(|target| target.get("playing") == Some(true))),
    ],
};

pub static LIGHT: Family = Family {
    id: "WSRF.Light",
    parts: &[
        Part::new(&["Light3D"], Stage::Looks, &[property("light_color"), property("light_energy")]),
        Part::new(
            &["Light2D"],
            Stage::Looks,
            &[property("color"), property("energy"), property("enabled")],
        ),
        Part::new(&["PointLight2D"], Stage::Looks, &[property("texture")]),
    ],
};

/// The frame comes last, since `play` rewinds an animation that has ended.
fn settle_sprite(node: &Gd<Node>, target: &Target) {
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
