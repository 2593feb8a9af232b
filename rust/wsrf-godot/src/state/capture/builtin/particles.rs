//! Particle emitters.

use crate::engine::IsA;
use crate::engine::{self, name};
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, Target, When, property, read_slots, slots, write_slots,
};
use crate::state::capture::{Pace, Stage};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

/// A cycle with no particles ends in two steps, or in more if `fixed_fps` is below the frame rate.
const MOST_STEPS: usize = 64;

pub const PARTICLES: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.Particles",
    rules: &[
        ClassRule::new(
            &["GPUParticles3D", "GPUParticles2D"],
            Stage::Looks,
            &[property("process_material")],
        ),
        ClassRule::new(&["CPUParticles3D"], Stage::Looks, &[property("mesh")]),
        ClassRule::new(&["GPUParticles2D", "CPUParticles2D"], Stage::Looks, &[property("texture")]),
        ClassRule::new(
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
        // This always runs, because particles outlive `emitting`, which a live one-shot may report as false.
        ClassRule::new(
            &["GPUParticles3D", "GPUParticles2D", "CPUParticles3D", "CPUParticles2D"],
            Stage::Playback,
            &[
                property("amount"),
                property("lifetime"),
                property("one_shot"),
                property("emitting").written_by_finish(),
            ],
        )
        .finish(finish, When::Target(|_| true)),
    ],
};

fn finish(node: &Gd<Node>, target: &Target) {
    let Some(emitting) = target.get::<bool>("emitting") else {
        return;
    };
    let resumes = target.pace == Pace::Resume;
    let is_spent = resumes && engine::get(node, name!("one_shot")).booleanize();
    if resumes && !is_spent {
        return engine::set(node, name!("emitting"), &emitting.to_variant());
    }
    if emitting && !is_spent {
        engine::call(node, name!("restart"), &[]);
    } else if node.is_a("CPUParticles3D") || node.is_a("CPUParticles2D") {
        stop_cpu(node);
    } else {
        stop_gpu(node);
    }
}

/// Only a restart clears live particles. It also begins a cycle, whose `finished` games act on.
fn clear(node: &Gd<Node>) {
    engine::call(node, name!("restart"), &[]);
    engine::set(node, name!("emitting"), &false.to_variant());
}

fn stop_cpu(node: &Gd<Node>) {
    if is_running(node) || engine::get(node, name!("emitting")).booleanize() {
        run_out_cycle(node, || {
            clear(node);
            // It lets its first particles out as it restarts. Setting the amount ends them.
            engine::set(node, name!("amount"), &engine::get(node, name!("amount")));
        });
    }
}

fn stop_gpu(node: &Gd<Node>) {
    if !engine::get(node, name!("one_shot")).booleanize() {
        return clear(node);
    }
    // A cycle's length is fixed as it begins.
    let lifetime = engine::get(node, name!("lifetime"));
    run_out_cycle(node, || {
        engine::set(node, name!("lifetime"), &f32::EPSILON.to_variant());
        engine::call(node, name!("restart"), &[]);
        // While time stands still the cycle cannot run out. Asking for a second cancels its signal.
        for emitting in [true, false] {
            engine::set(node, name!("emitting"), &emitting.to_variant());
        }
        engine::set(node, name!("lifetime"), &lifetime);
    });
}

/// Steps to the end of the cycle that `begin` starts, without emitting `finished`.
fn run_out_cycle(node: &Gd<Node>, begin: impl FnOnce()) {
    engine::without_signals(node, || {
        begin();
        let step = i32::from(NodeNotification::INTERNAL_PROCESS).to_variant();
        for _ in (0..MOST_STEPS).take_while(|_| is_running(node)) {
            engine::call(node, name!("notification"), std::slice::from_ref(&step));
        }
    });
}

fn is_running(node: &Gd<Node>) -> bool {
    engine::in_tree(node) && node.is_processing_internal()
}
