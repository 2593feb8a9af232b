//! An `AnimationTree`'s parameters, which differ from tree to tree.

use super::super::Pace;
use super::super::rules::{ClassRule, Target, When, computed, property};
use crate::engine::name;
use crate::engine::{self, reflect};
use crate::state::capture::rules::{ReadFn, Role, Write, WriteFn};
use crate::state::capture::{Field, Stage};
use godot::classes::AnimationNodeStateMachine as Machine;
use godot::classes::AnimationNodeStateMachinePlayback as Playback;
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::{AnimationMixer, animation::TrackType};
use godot::prelude::*;

pub(super) const TREE: ClassRule = ClassRule::new(
    &["AnimationTree"],
    Stage::Playback,
    &[
        property("tree_root"),
        computed("state_position", read_position).role(Role::Progress).optional(),
    ],
)
.finish(resume_state, When::Target(|target| target.get::<f64>("state_position").is_some()));

/// How far the tree's outermost state machine is in its present state. Nil at the start.
fn read_position(tree: &Gd<Node>, _: &StringName) -> Variant {
    let position =
        playback(tree, name!("parameters/playback")).map(|it| it.get_current_play_position());
    position.filter(|&it| it > 0.0).map(|it| it.to_variant()).unwrap_or_default()
}

/// A machine cannot seek, so it plays up to there, without the keys that have had their turn.
fn resume_state(tree: &Gd<Node>, target: &Target) {
    let position = target
        .get::<f64>("state_position")
        .filter(|it| target.pace == Pace::Resume && it.is_finite());
    let mixer = engine::cast::<AnimationMixer>(tree).filter(|it| it.is_active());
    let (Some(position), Some(mut mixer), Some(mut playback)) =
        (position, mixer, playback(tree, name!("parameters/playback")))
    else {
        return;
    };
    engine::without_signals(tree, || {
        mixer.advance(0.0);
        let machine = engine::get(tree, name!("tree_root")).try_to::<Gd<Machine>>().ok()?;
        let state = Some(playback.get_current_node()).filter(|it| machine.has_node(it))?;
        let name = engine::get(&machine.get_node(&state)?, name!("animation"))
            .try_to::<StringName>()
            .ok()?;
        let is_due = mixer.has_animation(&name)
            && (f64::from(playback.get_current_play_position()) - position).abs() > 1e-4;
        let mut animation = is_due.then(|| mixer.get_animation(&name))??;
        let acts = |track: &i32| {
            [TrackType::METHOD, TrackType::AUDIO].contains(&animation.track_get_type(*track))
                && animation.track_is_enabled(*track)
        };
        let tracks: Vec<_> = (0..animation.get_track_count()).filter(acts).collect();
        // Every mixer that has the animation would drop its caches if it heard of this.
        let mut enable = |is_on| {
            engine::without_signals(&animation.clone(), || {
                tracks.iter().for_each(|&it| animation.track_set_enabled(it, is_on))
            })
        };
        enable(false);
        playback.start(&state);
        for seconds in [0.0, position] {
            engine::call(tree, name!("advance"), &[seconds.to_variant()]);
        }
        enable(true);
        Some(())
    });
}

/// The parameters that hold state.
pub fn parameters(tree: &Gd<Node>) -> impl Iterator<Item = StringName> + use<> {
    let is_state = |property: &reflect::Property| {
        let name = property.name.to_string();
        let is_written =
            property.is_stored() && !property.is_read_only() && !name.ends_with("request");
        let is_requested =
            ["/playback", "/active", "/current_state"].iter().any(|end| name.ends_with(end));
        name.starts_with("parameters/") && (is_written || is_requested)
    };
    reflect::properties(tree).into_iter().filter(is_state).map(|property| property.name)
}

/// What a machine, a one-shot or a transition is doing is read-only, and changed by a request.
pub fn parameter(tree: &Gd<Node>, name: &StringName) -> Field {
    let field = Field::new(name.clone(), super::ANIMATION, Stage::Playback);
    let asked = |read: ReadFn, write: WriteFn, role| Field {
        read: Some(read),
        write: Write::With(write),
        role,
        ..field.clone()
    };
    match field.label.rsplit('/').next() {
        _ if is_grouped(tree, &field.label) => {
            asked(|_, _| Variant::nil(), |_, _, _| {}, Role::State)
        }
        // A call of `travel` cannot be seen until the machine is next processed.
        _ if playback(tree, name).is_some() => {
            Field { starts_over: true, ..asked(read_machine, write_machine, Role::Late) }
        }
        Some("active") if !tree.get(&beside(name, "request")).is_nil() => {
            asked(read_one_shot, write_one_shot, Role::State)
        }
        Some("current_state") => asked(read_transition, write_transition, Role::Late),
        _ => field,
    }
}

/// A grouped machine is driven by its parent, and cannot be started.
fn is_grouped(tree: &Gd<Node>, parameter: &str) -> bool {
    let Some(path) =
        parameter.strip_prefix("parameters/").and_then(|rest| rest.strip_suffix("/playback"))
    else {
        return false;
    };
    let child = |node: Variant, name: &str| {
        let mut node =
            node.try_to::<Gd<Resource>>().ok().filter(|node| node.has_method("has_node"))?;
        node.call("has_node", &[name.to_variant()])
            .booleanize()
            .then(|| node.call("get_node", &[name.to_variant()]))
    };
    let machine = path
        .split('/')
        .try_fold(tree.get("tree_root"), child)
        .and_then(|node| node.try_to::<Gd<Machine>>().ok());
    machine.is_some_and(|machine| machine.get_state_machine_type() == StateMachineType::GROUPED)
}

fn beside(parameter: &StringName, name: &str) -> StringName {
    let path = parameter.to_string();
    format!("{}/{name}", path.rsplit_once('/').map_or("", |(folder, _)| folder)).as_str().into()
}

fn playback(tree: &Gd<Node>, name: &StringName) -> Option<Gd<Playback>> {
    engine::get(tree, name).try_to().ok()
}

fn read_machine(tree: &Gd<Node>, name: &StringName) -> Variant {
    let playback = playback(tree, name).filter(|playback| playback.is_playing());
    let state = playback.map(|playback| {
        playback.get_travel_path().back().unwrap_or_else(|| playback.get_current_node())
    });
    state.filter(|state| !state.is_empty()).map(|state| state.to_variant()).unwrap_or_default()
}

fn write_machine(tree: &Gd<Node>, name: &StringName, state: &Variant) {
    if let Some(mut playback) = playback(tree, name) {
        playback.start(&state.try_to::<StringName>().unwrap_or_else(|_| "Start".into()));
    }
}

fn read_one_shot(tree: &Gd<Node>, name: &StringName) -> Variant {
    match engine::get(tree, &beside(name, "request")).try_to::<OneShotRequest>() {
        Ok(OneShotRequest::NONE) | Err(_) => engine::get(tree, name),
        Ok(request) => (request == OneShotRequest::FIRE).to_variant(),
    }
}

fn write_one_shot(tree: &Gd<Node>, name: &StringName, active: &Variant) {
    let request = if active.booleanize() { OneShotRequest::FIRE } else { OneShotRequest::ABORT };
    engine::set(tree, &beside(name, "request"), &request.to_variant());
}

fn read_transition(tree: &Gd<Node>, name: &StringName) -> Variant {
    let mut states =
        [&beside(name, "transition_request"), name].map(|name| engine::get(tree, name)).into_iter();
    states.find(Variant::booleanize).map(|state| state.stringify().to_variant()).unwrap_or_default()
}

fn write_transition(tree: &Gd<Node>, name: &StringName, state: &Variant) {
    if !state.is_nil() {
        engine::set(tree, &beside(name, "transition_request"), state);
    }
}
