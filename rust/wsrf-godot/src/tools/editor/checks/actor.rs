//! What can be wrong with an actor.

use godot::classes::ClassDb;
use godot::prelude::*;
use wsrf_core::{Mode, TagKind, Tags};

use super::CheckedScene;
use crate::engine;
use crate::tools::editor::outline::{At, Outline, ROOT};
use crate::tools::editor::{manifest_builder, project};

const MOVERS: [&str; 11] = [
    "RigidBody2D",
    "RigidBody3D",
    "CharacterBody2D",
    "CharacterBody3D",
    "AnimatableBody2D",
    "AnimatableBody3D",
    "PathFollow2D",
    "PathFollow3D",
    "PhysicalBone3D",
    "BoneAttachment3D",
    "SpringArm3D",
];

/// The messages for one actor, whose state node is `state`.
pub fn problems(
    checked: &CheckedScene,
    actor: At,
    state: At,
    node_at: &dyn Fn(At) -> Option<Gd<Node>>,
) -> Vec<String> {
    let outline = &checked.outline;
    let mut problems = bad_tags(outline, actor, state);
    if outline[state].policy().answers_no_reset() {
        problems.push(
            "Its policy has no reset triggers, so no reset selects it. Add a trigger, or make it Persistent."
                .to_owned(),
        );
    }
    problems.extend(checked.duplicate_id(actor));
    problems.extend(inherited_id(outline, actor, state));

    let extra = outline[state].texts("extra_properties");
    let excluded = outline[state].texts("excluded_properties");
    let owned = outline[state].texts("owned_resources");
    if !(extra.is_empty() && excluded.is_empty() && owned.is_empty())
        && let Some(node) = node_at(actor)
    {
        let unmatched = crate::state::capture::unmatched_paths(&node, extra, excluded);
        problems.extend(unmatched.iter().map(|cause| with_fix(cause)));
        // These entries are written as extra properties are, and so are checked as those.
        let unmatched = crate::state::capture::unmatched_paths(&node, owned, Vec::new());
        let renamed = unmatched.iter().map(|it| it.replace("extra_properties", "owned_resources"));
        problems.extend(renamed.map(|cause| with_fix(&cause)));
    }

    for component in outline.components(actor) {
        problems.extend(cannot_respawn(checked, actor, component));
    }
    problems.extend(moving_parent(checked, actor));
    problems
}

/// The cause ends in a question if it suggests a name.
fn with_fix(cause: &str) -> String {
    let end = if cause.ends_with(['.', '?']) { "" } else { "." };
    format!("{cause}{end} Correct or remove that entry.")
}

fn bad_tags(outline: &Outline, actor: At, state: At) -> Vec<String> {
    let policy = outline[state].policy_resource();
    let triggers = engine::texts(&policy.map(|it| it.get("reset_triggers")).unwrap_or_default());
    let lists = [
        ("regions", outline.regions(actor).1),
        ("reset triggers", Tags::parse(TagKind::Reason, triggers).1),
    ];
    let described = lists.into_iter().flat_map(|(list, errors)| {
        errors.into_iter().map(move |error| format!("In its {list}, {error}."))
    });
    described.collect()
}

/// A Persistent or OneShot scene may name its one runtime instance this way on purpose.
fn inherited_id(outline: &Outline, actor: At, state: At) -> Option<String> {
    let pin = outline[actor].pin()?;
    let is_instanced = actor == ROOT && !manifest_builder::is_level(outline);
    (is_instanced && outline[state].policy().mode == Mode::Resettable).then(|| {
        format!(
            "The scene's root has the wsrf_id \"{}\", which every instance that code spawns would claim. Remove that metadata from the root.",
            pin.as_str()
        )
    })
}

fn cannot_respawn(checked: &CheckedScene, actor: At, component: At) -> Option<String> {
    let item = &checked.outline[component];
    let is_missing =
        |path: &str| !path.is_empty() && !path.contains("::") && !project::exists(path);
    let script = item.script();
    let file = script.as_ref().map(|script| script.get_path().to_string());
    let file = file.unwrap_or_default();
    let cause = if is_missing(&item.scene) {
        format!("scene \"{}\" is missing. Restore the file", item.scene)
    } else if is_missing(&file) {
        format!("script \"{file}\" is missing. Restore the file")
    } else {
        let facts = checked.scripts.facts(&script?);
        if facts.is_abstract {
            format!("script \"{file}\" is abstract. Attach one that extends it")
        } else if !facts.can_attach {
            format!("script \"{file}\" has an _init with required arguments. Give them defaults")
        } else {
            return None;
        }
    };
    let place = if component == actor {
        "its".to_owned()
    } else {
        format!("on \"{}\", the", checked.outline.path(actor, component))
    };
    Some(format!("It could not be respawned: {place} {cause}."))
}

/// Nodes between the actor and its level are restored only as components of another actor.
fn moving_parent(checked: &CheckedScene, actor: At) -> Option<String> {
    let outline = &checked.outline;
    let classes = ClassDb::singleton();
    let moves = |at: &At| {
        let class = outline[*at].class.as_str();
        classes.class_exists(class)
            && MOVERS.iter().any(|mover| classes.is_parent_class(class, *mover))
    };
    let above: Vec<_> = outline.ancestry(actor).skip(1).collect();
    let unmanaged = above.iter().rev().take_while(|&&at| !outline.is_actor(at));
    // A level takes its baselines along, so one that moves is not a mistake.
    let level = checked.ids.get(actor)?.level;
    let inside = |at: &At| outline.ancestry(*at).skip(1).any(|outer| outer == level);
    let is_plain_root = |at: &At| *at == level && outline.level_marker(level).is_none();
    let mover =
        unmanaged.copied().filter(|at| inside(at) || is_plain_root(at)).filter(moves).last()?;
    Some(format!(
        "It is under the {} \"{}\", which moves and is never reset, so it would return to wherever that has gone. Give that node a WsrfStateNode too, or move the actor out of it.",
        outline[mover].class, outline[mover].name
    ))
}
