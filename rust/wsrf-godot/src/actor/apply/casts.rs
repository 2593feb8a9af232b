//! Has the rays of an actor that goes on from a stored state see what is there, in its first step.
//!
//! A cast looks only after its parent's `_physics_process`. So a patrol would find no floor in the
//! first step after a load, and turn round.

use crate::engine::{self, IsA, name};
use crate::world;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wsrf_core::Key;

pub fn note(actors: impl Iterator<Item = Key>) {
    let actors = Vec::from_iter(actors);
    world::with(|world| world.resumed.extend(actors));
}

/// Call at the start of each physics step.
pub fn update() {
    let mut methods = FxHashMap::default();
    for key in world::with(|world| std::mem::take(&mut world.resumed)) {
        let first = world::data(key, |data| data.first.clone())
            .flatten()
            .filter(|it| it.baseline.is_scripted());
        for component in first.iter().flat_map(|it| &it.baseline.components) {
            let method =
                *methods.entry(Rc::as_ptr(&component.captured.layout)).or_insert_with(|| {
                    let is = |classes: [&'static str; 2]| {
                        component
                            .node()
                            .is_some_and(|it| classes.iter().any(|class| it.is_a(class)))
                    };
                    let ray =
                        is(["RayCast2D", "RayCast3D"]).then_some(name!("force_raycast_update"));
                    ray.or_else(|| {
                        is(["ShapeCast2D", "ShapeCast3D"])
                            .then_some(name!("force_shapecast_update"))
                    })
                });
            let is_on =
                |it: &_| engine::in_tree(it) && engine::get(it, name!("enabled")).booleanize();
            if let Some((method, cast)) =
                method.and_then(|method| Some((method, component.node().filter(is_on)?)))
            {
                engine::call(&cast, method, &[]);
            }
        }
    }
}
