//! The `await`s that a reset, a level's return or a load would interrupt.

use wsrf_core::{Policy, Recreate, RuntimeBehavior};

use super::CheckedScene;
use super::source::{Await, Awaited};
use crate::tools::editor::outline::At;

const RECREATE: &str =
    "a policy that recreates it If Changed and is not Interface Only, as the enemy preset does";

/// What an actor's policy does to a function that is waiting.
struct Risks {
    /// A reset writes the baseline to the living nodes, and then the function goes on.
    goes_on_after_reset: bool,
    /// New nodes get the state that the old ones had in the wait, and the function never goes on.
    stays_half_done: bool,
}

impl Risks {
    fn of(policy: &Policy, is_runtime: bool) -> Self {
        let is_reset = policy.mode.answers_resets() && !policy.triggers.is_empty();
        let is_restored = is_reset && (!is_runtime || policy.runtime == RuntimeBehavior::Restore);
        let is_never_kept =
            is_runtime && policy.mode.answers_resets() && policy.runtime == RuntimeBehavior::Ignore;
        Self {
            goes_on_after_reset: is_restored && policy.effective_recreate() != Recreate::IfChanged,
            stays_half_done: !is_never_kept && !policy.returns_at_baseline(),
        }
    }
}

/// The problems of the script of one of the actor's components.
pub fn problems(checked: &CheckedScene, actor: At, state: At, component: At) -> Vec<String> {
    let outline = &checked.outline;
    let Some(script) = outline[component].script() else {
        return Vec::new();
    };
    let facts = checked.scripts.facts(&script);
    let policy = outline[state].policy();
    let risks = Risks::of(&policy, checked.ids.is_runtime(actor));
    let is_actor = |receiver: &String| match receiver.as_str() {
        "" | "self" => component == actor,
        "owner" => outline[component].owner == Some(actor),
        "get_parent" => outline[component].parent == Some(actor),
        _ => false,
    };
    let dies_again = |found: &Await| risks.goes_on_after_reset && found.frees.iter().any(is_actor);

    let describe = |(file, found): &(String, Await)| {
        let (what, fix) = cause_and_fix(&found.awaited, &policy)?;
        let effect = if dies_again(found) {
            "A reset during that wait would restore the actor, and the function would then free it"
        } else if found.function == "_ready" {
            // New nodes run it again from the start.
            return None;
        } else if risks.stays_half_done {
            "If the level leaves or the game is saved during that wait, the actor comes back with the rest of the function not done"
        } else if risks.goes_on_after_reset {
            "After a reset during that wait, the rest of the function would run on the restored actor"
        } else {
            return None;
        };
        Some(format!(
            "{}() in \"{file}\", line {}, awaits {what}, which WSRF cannot finish early. {effect}. {fix}.",
            found.function, found.line
        ))
    };
    facts.awaits.iter().filter_map(describe).collect()
}

/// `None` if WSRF finishes the wait.
fn cause_and_fix(awaited: &Awaited, policy: &Policy) -> Option<(&'static str, String)> {
    Some(match awaited {
        Awaited::OwnAction | Awaited::OwnMethod => return None,
        Awaited::TreeTimer(seconds) => (
            "a SceneTreeTimer",
            format!("Write: await create_tween().tween_interval({seconds}).finished"),
        ),
        Awaited::UnboundTween => (
            "a tween that is bound to no node",
            "Write create_tween() instead of get_tree().create_tween()".to_owned(),
        ),
        Awaited::Other => {
            let fix = if policy.mode.answers_resets() {
                format!("Give the actor {RECREATE}, and do not set on_return to As Left")
            } else {
                "Change the actor's state before the await instead of after it".to_owned()
            };
            let ignore = "If the wait does no harm, end its line with \"# wsrf: ignore\"";
            ("a signal that is not the end of the actor's own action", format!("{fix}. {ignore}"))
        }
    })
}
