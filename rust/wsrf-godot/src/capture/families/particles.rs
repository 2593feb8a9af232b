//! Particle emitters.

use crate::capture::Stage;
use crate::capture::family::{
    Family, Part, Target, When, property, read_slots, slots, write_slots,
};
use crate::engine::{self, name};
use godot::prelude::*;

pub static PARTICLES: Family = Family {
    id: "WSRF.Particles",
    parts: &[
        Part::new(
            &["GPUParticles3D", "GPUParticles2D"],
            Stage::Looks,
            &[property("process_material")],
        ),
        Part::new(&["CPUParticles3D"], Stage::Looks, &[property("mesh")]),
        Part::new(&["GPUParticles2D", "CPUParticles2D"], Stage::Looks, &[property("texture")]),
        Part::new(
            &["GPUParticles3D"],
            Stage::Looks,
            &[
                property("draw_passes"),
                slots("draw_pass", "get_draw_passes", "get_draw_pass_mesh", |node, _| {
                    read_slots(node, name!("get_draw_passes"), name!("get_draw_pass_mesh"))
                })
                .write(|node, _, value| {
                    write_slots(node, name!("get_draw_passes"), name!("set_draw_pass_mesh"), value)
                }),
            ],
        ),
        // Always settled: particles outlive `emitting`, which a live one-shot may report as false.
        Part::new(
            &["GPUParticles3D", "GPUParticles2D", "CPUParticles3D", "CPUParticles2D"],
            Stage::Playback,
            &[
                property("amount"),
                property("lifetime"),
                property("one_shot"),
                property("emitting").settled(),
            ],
        )
        .settle(settle, When::Target(|_| true)),
    ],
};

fn settle(node: &Gd<Node>, target: &Target) {
    let Some(emitting) = target.get::<bool>("emitting") else {
        return;
    };
    let is_spent = target.resume && engine::get(node, name!("one_shot")).booleanize();
    if target.resume && !is_spent {
        return engine::set(node, name!("emitting"), &emitting.to_variant());
    }
    engine::call(node, name!("restart"), &[]);
    if !emitting || is_spent {
        engine::set(node, name!("emitting"), &false.to_variant());
        // A CPU emitter lets its first particles out as it restarts. Setting the amount ends them.
        if node.is_instance_valid()
            && (node.is_class("CPUParticles3D") || node.is_class("CPUParticles2D"))
        {
            engine::set(node, name!("amount"), &engine::get(node, name!("amount")));
        }
    }
}
