//! A navigation agent's target, and whether it is on its way there.

use crate::engine::{self, name};
use crate::state::capture::Stage;
use crate::state::capture::rules::{ClassRule, Target, When, computed, property};
use godot::prelude::*;

/// Further than any level is wide.
const FAR: f64 = 1e18;

/// An agent that has been moved needs a new path, even to the same target.
pub const AGENT: ClassRule = ClassRule::new(
    &["NavigationAgent2D", "NavigationAgent3D"],
    Stage::Other,
    &[
        property("target_position").written_by_finish(),
        computed("navigating", |agent, _| is_navigating(agent).to_variant()).written_by_finish(),
    ],
)
.finish(finish, When::Moved);

/// `is_navigation_finished` would tell, but it moves the agent along its path and emits signals.
/// An agent that never had a target has one of zero, and no path.
fn is_navigating(agent: &Gd<Node>) -> bool {
    let ask = |method| engine::call(agent, method, &[]);
    let has_path_left = || {
        let points = ask(name!("get_current_navigation_path")).call(name!("size"), &[]);
        ask(name!("get_current_navigation_path_index")).to::<i64>() + 1 < points.to()
    };
    !ask(name!("is_target_reached")).booleanize()
        && (engine::get(agent, name!("target_position")).booleanize() || has_path_left())
}

fn finish(agent: &Gd<Node>, target: &Target) {
    let Some(position) = (target.values)("target_position") else {
        return;
    };
    let property = name!("target_position");
    let navigates = target.get("navigating").unwrap_or(true);
    if navigates || is_navigating(agent) || engine::get(agent, property) != position {
        engine::set(agent, property, &position);
        if !navigates {
            end_navigation(agent, position.booleanize());
        }
    }
}

/// Setting a target always sends the agent off, and nothing calls it back. So for a moment every
/// point of its path counts as near, with nobody hearing of that.
fn end_navigation(agent: &Gd<Node>, is_reached: bool) {
    let distances = [name!("path_desired_distance"), name!("target_desired_distance")];
    let before = distances.map(|distance| engine::get(agent, distance));
    engine::set(agent, distances[0], &FAR.to_variant());
    engine::set(agent, distances[1], &if is_reached { FAR } else { -1.0 }.to_variant());
    engine::without_signals(agent, || {
        engine::call(agent, name!("is_navigation_finished"), &[]);
    });
    distances.iter().zip(&before).for_each(|(distance, value)| engine::set(agent, distance, value));
}
