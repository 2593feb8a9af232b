//! Has an actor that goes on from a stored state sense what is there, in its first step.
//!
//! A cast looks only after its parent's `_physics_process`, and a character knows the floor only from
//! its last move. So after a load a patrol would turn round, and a falling player could jump.

use crate::engine::{self, IsA, name};
use crate::world;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wsrf_core::Key;

/// The floor is looked for this many of a body's safe margins below it.
const MARGINS: f64 = 2.0;
/// An upward speed that keeps a character from snapping to a floor, and hardly moves it.
const LIFT: f64 = 1e-3;

type Sense = fn(&Gd<Node>);

const SENSES: [([&str; 2], Sense); 4] = [
    (["RayCast2D", "RayCast3D"], |ray| cast(ray, name!("force_raycast_update"))),
    (["ShapeCast2D", "ShapeCast3D"], |shape| cast(shape, name!("force_shapecast_update"))),
    (["CharacterBody2D", "CharacterBody3D"], feel_floor),
    (["NavigationAgent2D", "NavigationAgent3D"], keep_pace),
];

pub fn note(actors: impl Iterator<Item = Key>) {
    let actors = Vec::from_iter(actors);
    world::with(|world| world.resumed.extend(actors));
}

/// Call at the start of each physics step.
pub fn update() {
    let mut senses = FxHashMap::default();
    for key in world::with(|world| std::mem::take(&mut world.resumed)) {
        let first = world::data(key, |data| data.first.clone())
            .flatten()
            .filter(|it| it.baseline.is_scripted());
        for component in first.iter().flat_map(|it| &it.baseline.components) {
            let sense =
                *senses.entry(Rc::as_ptr(&component.captured.layout)).or_insert_with(|| {
                    let node = component.node()?;
                    SENSES
                        .iter()
                        .find(|it| it.0.iter().any(|class| node.is_a(class)))
                        .map(|it| it.1)
                });
            if let Some(sense) = sense
                && let Some(node) = component.node().filter(engine::in_tree)
            {
                sense(&node);
            }
        }
    }
}

fn cast(node: &Gd<Node>, method: &StringName) {
    if engine::get(node, name!("enabled")).booleanize() {
        engine::call(node, method, &[]);
    }
}

/// Avoidance takes a new agent for one that stands still, so those behind it would brake.
fn keep_pace(agent: &Gd<Node>) {
    if engine::get(agent, name!("avoidance_enabled")).booleanize() {
        engine::call(agent, name!("set_velocity_forced"), &[engine::get(agent, name!("velocity"))]);
    }
}

/// No call sets `is_on_floor()`. So the body makes a move that tells it, and is put back.
fn feel_floor(body: &Gd<Node>) {
    let (get, call) =
        (|name| engine::get(body, name), |name, with: &[_]| engine::call(body, name, with));
    let is_floating = get(name!("motion_mode")).booleanize();
    // A body whose processing is disabled is in no space.
    if is_floating || !body.can_process() {
        return;
    }
    let (up, velocity, margin) =
        (get(name!("up_direction")), get(name!("velocity")), get(name!("safe_margin")));
    let upward =
        |by: f64| up.evaluate(&by.to_variant(), VariantOperator::MULTIPLY).unwrap_or_default();
    let down = upward(-MARGINS * margin.try_to::<f64>().unwrap_or_default());
    let test = [get(name!("global_transform")), down, Variant::nil(), margin, true.to_variant()];
    let is_rising = velocity
        .call(name!("dot"), std::slice::from_ref(&up))
        .try_to::<f64>()
        .is_ok_and(|it| it > 0.0);
    let (touches, is_on_floor) = (
        call(name!("test_move"), &test).booleanize(),
        call(name!("is_on_floor"), &[]).booleanize(),
    );
    let position = get(name!("position"));
    if is_on_floor && !touches {
        engine::set(body, name!("velocity"), &upward(LIFT));
        call(name!("move_and_slide"), &[]);
        engine::set(body, name!("velocity"), &velocity);
    } else if !is_on_floor && touches && !is_rising {
        call(name!("apply_floor_snap"), &[]);
    }
    if get(name!("position")) != position {
        engine::set(body, name!("position"), &position);
    }
}
