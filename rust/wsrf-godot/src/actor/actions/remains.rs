//! What an actor still has under way when its state is taken. Tweens go into that state. Anything
//! else ends with the actor's nodes.

use super::action::{self, Action, Kind, Reach};
use super::{from_set_up, recorded, replay};
use crate::engine::{Diagnostics, internals};
use crate::runtime::runtime;
use crate::state::value::Value;
use crate::world::{self, State};
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::decide;
use wsrf_core::{Key, Target};

/// A tween in a state, a timer of the scene tree, or a waiting function.
#[derive(Clone)]
pub struct RecordedTween {
    /// Which of its set-up's loops it is, if it is one.
    pub number: Option<u32>,
    /// Nil for a loop that the game has killed.
    pub record: Value,
}

#[derive(Default)]
pub struct Remains {
    tweens: Vec<RecordedTween>,
    is_half_done: bool,
    warnings: Vec<String>,
}

/// Which of play's actions the actors still have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Left {
    Nothing,
    /// The short ones have been finished.
    Long,
    All,
}

/// Runs `read`, in which the states of these actors have what remains of their actions.
pub(super) fn reading<T>(actors: &[Key], left: Left, read: impl FnOnce() -> T) -> T {
    let (mut all, mut told) = (FxHashMap::<Key, Remains>::default(), FxHashSet::default());
    let searched = if left == Left::Nothing { &[] } else { actors };
    let actions = from_set_up::only_plays(action::find(searched, Reach::Present));
    for action in &actions {
        let record = match &action.kind {
            Kind::Tween(tween) => recorded::record(action.actor, tween),
            Kind::Timer(wait) => recorded::timer::record(action.actor, &wait.link),
            _ => None,
        };
        let remains = all.entry(action.actor).or_default();
        if let Some(record) = record {
            remains.tweens.push(RecordedTween { number: None, record });
        } else if let Some(loss) = describe_loss(action)
            .filter(|_| left == Left::Long && !replay::can_be_replayed(action, &actions))
        {
            remains.is_half_done = starts_over(action.actor);
            let outcome = if remains.is_half_done {
                "comes back at its baseline"
            } else {
                "comes back without the rest of that"
            };
            let warning = format!("{}, so the actor {outcome}. {}", loss.0, loss.1);
            // A field of crops gives one warning.
            remains.warnings.extend(told.insert(warning.clone()).then_some(warning));
        }
    }
    for (actor, number, tween) in from_set_up::loops_of(actors) {
        let record =
            tween.map_or(Some(Value::Plain(<_>::default())), |it| recorded::record(actor, &it));
        let number = Some(number);
        all.entry(actor)
            .or_default()
            .tweens
            .extend(record.map(|record| RecordedTween { number, record }));
    }
    let outer = runtime().actions.remains.replace(all);
    let result = read();
    runtime().actions.remains.set(outer);
    result
}

/// The cause and the fix. `None` if nothing is lost.
fn describe_loss(action: &Action) -> Option<(String, &'static str)> {
    const USE_A_TIMER: &str = "Keep its progress in a variable, and go on from a method that is connected to a Timer or to that signal";
    Some(match &action.kind {
        Kind::Coroutine { state, wait, .. } => {
            let function = internals::function_of(*state);
            (format!("{function}() is still awaiting {}, and a waiting function cannot be kept", wait.link.signal), USE_A_TIMER)
        }
        Kind::Timer(wait) => (
            format!("a long timer of the scene tree is to call {}, which cannot be kept", wait.link.callable),
            "Have it call a method of a script",
        ),
        Kind::Tween(tween) if !action.is_running_code() && !is_awaited(tween) => (
            "a long tween cannot be kept, as when it has a lambda or acts on more than numbers of the actor".into(),
            "Have it call methods of a script",
        ),
        _ => return None,
    })
}

/// The function that awaits a tween has the warning.
fn is_awaited(tween: &godot::obj::Gd<godot::classes::Tween>) -> bool {
    !super::ending::awaiters(tween).is_empty()
}

/// Nothing tells which of the nodes without a state node is the player, so none of them does.
pub(super) fn starts_over(actor: Key) -> bool {
    world::is(actor, |it| {
        it.data.can_respawn()
            && !it.is_implicit()
            && decide::starts_over_if_half_done(it.is_resettable(), it.policy())
    })
}

/// The actor's state, which `read` gives unless the actor is to come back at its baseline.
pub fn complete(
    actor: Key,
    diagnostics: &mut Diagnostics,
    read: impl FnOnce(&mut Diagnostics) -> State,
) -> State {
    let Some(remains) = runtime().actions.remains.with(|all| all.remove(&actor)) else {
        return read(diagnostics);
    };
    diagnostics.warnings.extend(remains.warnings);
    if remains.is_half_done {
        let baseline = world::data(actor, |data| data.replaced_baseline.clone()).flatten();
        return baseline.as_deref().cloned().unwrap_or_default();
    }
    let mut state = read(diagnostics);
    state.tweens.splice(..0, remains.tweens);
    state
}

/// Starts the tweens of the actor's stored state. Call once it has that state.
pub fn resume_tweens(actor: Key, diagnostics: &mut Diagnostics) {
    let stored = world::data(actor, |data| data.state(Target::Stored).cloned()).flatten();
    let all = stored.iter().flat_map(|state| &state.tweens);
    let (calls, tweens): (Vec<_>, Vec<_>) = all.partition(|it| replay::is_record(&it.record));
    replay::note_due(actor, calls.into_iter().map(|it| it.record.clone()).collect());
    for RecordedTween { number, record } in tweens {
        // A later version of the game may have no such loop.
        if number.is_some_and(|number| !from_set_up::has_loop(actor, number)) {
            continue;
        }
        if recorded::timer::resume(actor, record).is_some() {
            continue;
        }
        let is_killed = number.is_some() && matches!(record, Value::Plain(it) if it.is_nil());
        let tween = recorded::resume(actor, record);
        if tween.is_none() && !is_killed {
            diagnostics.warn("a saved tween does not fit it any more, so that is left out");
        } else if let Some(number) = *number {
            from_set_up::replace_loop(actor, number, tween);
        }
    }
}
