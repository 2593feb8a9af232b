//! Makes a tween from a record that has been checked.

use super::plan::{Part, Plan};
use crate::engine::{self, name};
use godot::classes::Tween;
use godot::prelude::*;

impl Plan {
    /// Its tween, which has not had a step yet.
    pub fn build(&self, tree: &mut Gd<SceneTree>) -> Option<Gd<Tween>> {
        let tween = tree.create_tween()?;
        add_steps(&tween, &self.rest, tree);
        if self.rest.is_empty() && self.laps != 0 {
            add_steps(&tween, &self.lap, tree);
            engine::call(&tween, name!("set_loops"), &[self.laps.max(0).to_variant()]);
        } else if self.laps != 0 {
            let laps = tree.create_tween()?;
            add_steps(&laps, &self.lap, tree);
            engine::call(&laps, name!("set_loops"), &[self.laps.max(0).to_variant()]);
            engine::call(&tween, name!("tween_subtween"), &[laps.to_variant()]);
        } else if self.rest.iter().all(Vec::is_empty) {
            // A tween without a step is an error, and its listeners have yet to hear of its end.
            engine::call(&tween, name!("tween_interval"), &[0.0.to_variant()]);
        }
        Some(tween)
    }

    pub fn configure(&self, tween: &Gd<Tween>) {
        let [speed, process, pause, ignores_scale, _] = self.settings;
        engine::call(tween, name!("set_speed_scale"), &[speed.to_variant()]);
        engine::call(tween, name!("set_process_mode"), &[(process as i32).to_variant()]);
        engine::call(tween, name!("set_pause_mode"), &[(pause as i32).to_variant()]);
        engine::call(tween, name!("set_ignore_time_scale"), &[(ignores_scale != 0.0).to_variant()]);
    }
}

fn add_steps(tween: &Gd<Tween>, steps: &[Vec<Part>], tree: &mut Gd<SceneTree>) {
    for (at, part) in steps.iter().flat_map(|step| step.iter().enumerate()) {
        let [delay, duration, transition, ease] = part.times;
        let mut arguments = part.arguments.clone();
        if let Some(plan) = &part.inner
            && let Some(inner) = plan.build(tree)
        {
            plan.configure(&inner);
            arguments.push(inner.to_variant());
        } else if part.method != "tween_callback" {
            arguments.push(duration.to_variant());
        }
        if at > 0 {
            engine::call(tween, name!("parallel"), &[]);
        }
        let Ok(tweener) =
            engine::call(tween, &part.method.into(), &arguments).try_to::<Gd<Object>>()
        else {
            continue;
        };
        let options = [
            (name!("set_delay"), Some(vec![delay.to_variant()])),
            (name!("set_trans"), Some(vec![(transition as i32).clamp(0, 11).to_variant()])),
            (name!("set_ease"), Some(vec![(ease as i32).clamp(0, 3).to_variant()])),
            (name!("from"), (!part.from.is_nil()).then(|| vec![part.from.clone()])),
            (name!("as_relative"), part.is_relative.then(Vec::new)),
        ];
        for (option, arguments) in options {
            if let Some(arguments) = arguments.filter(|_| tweener.has_method(option)) {
                engine::call(&tweener, option, &arguments);
            }
        }
    }
}
