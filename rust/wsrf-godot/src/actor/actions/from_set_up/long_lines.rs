//! What a replay needs of the lines that are too long to join a baseline.

use super::lines::Line;
use super::stretches::Stretch;
use crate::actor::actions::action::{Action, Kind};
use crate::actor::actions::dials;
use crate::engine::internals;
use wsrf_core::Key;
use wsrf_core::actions::SHORT;

/// The line of a waiting function, if set-up began it.
pub fn line_of(call: &Action) -> Option<usize> {
    let Kind::Coroutine { state, .. } = call.kind else {
        return None;
    };
    super::with(|set_ups| {
        let own = set_ups.all.get(&call.actor).filter(|own| own.has(call))?;
        let function = Some(internals::function_of(state));
        let followed = own.followed.iter().find(|it| it.id == call.id);
        Some(followed.or_else(|| own.followed.iter().find(|it| it.function == function))?.line)
    })
}

/// Whether it is too late for the line to join the baseline.
pub fn is_long(actor: Key, line: usize) -> bool {
    let now = dials::game_time();
    let is_long = |own: &super::SetUp| own.lines[line].written.is_none() || now - own.began > SHORT;
    super::with(|set_ups| set_ups.all.get(&actor).is_some_and(is_long))
}

/// What `work` begins counts as a long line of the actor's set-up.
pub fn begin_long_line(actor: Key, work: impl FnOnce()) {
    begin_line(actor, false, work);
}

/// With `may_join`, it is a line like those that the actor's `_ready` begins.
pub(super) fn begin_line(actor: Key, may_join: bool, work: impl FnOnce()) {
    let began = dials::game_time();
    let line = super::with(|set_ups| {
        let lines = &mut set_ups
            .all
            .entry(actor)
            .or_insert_with(|| super::SetUp { began, ..Default::default() })
            .lines;
        // The first line is that of the tweens.
        lines.resize_with(lines.len().max(1), || Line::new(false));
        lines.push(Line::new(false));
        lines.len() - 1
    });
    let stretch = Stretch::begin(actor, line, may_join);
    work();
    stretch.into_iter().for_each(Stretch::end);
    if may_join {
        // What runs before the first `await` is no stretch of a line of `_ready` either.
        super::with(|set_ups| {
            if let Some(line) = set_ups.all.get_mut(&actor).and_then(|it| it.lines.get_mut(line)) {
                line.stretches = 0;
            }
        });
    }
}

/// If set-up began the call, its line is a long one from now on, and has what `work` begins.
pub fn run_as_long_line(call: &Action, work: impl FnOnce()) {
    let stretch = line_of(call).and_then(|line| Stretch::begin(call.actor, line, false));
    work();
    stretch.into_iter().for_each(Stretch::end);
}
