//! Encloses one stretch of a node's set-up between two calls.
//!
//! Deferred calls run in the order in which they were made, and a signal calls its listeners in the
//! order in which they connected. So one call from before a `_ready` and one from after it enclose
//! exactly the code that this `_ready` has left waiting.

use crate::engine::deferred::Mark;
use crate::engine::{self, name, signals};
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(super) enum Stretch {
    /// From now until the bracket is closed.
    Now,
    Deferred,
    /// As `Deferred`, but its edges may go unreported if only the engine has deferred anything.
    DeferredByGame(Mark),
    /// What awaits this signal of this object.
    Awaiting(InstanceId, &'static StringName),
}

#[derive(Clone, Copy)]
pub(super) enum Edge {
    Start,
    End,
}

/// Neither edge is reported of a later stretch unless the bracket has been closed by then.
pub(super) struct Bracket {
    stretch: Stretch,
    work: Rc<dyn Fn(Edge)>,
    is_closed: Rc<Cell<bool>>,
    has_started: Rc<Cell<bool>>,
}

impl Stretch {
    pub fn frames() -> impl Iterator<Item = Self> {
        let tree = engine::tree().map(|tree| tree.instance_id());
        let signals = [name!("process_frame"), name!("physics_frame")];
        signals.into_iter().filter_map(move |signal| Some(Self::Awaiting(tree?, signal)))
    }

    fn join(self, edge: Edge, mut work: impl FnMut() + 'static) {
        match (self, edge) {
            (Self::Now, _) => work(),
            (Self::Deferred, _) => engine::defer(work),
            (Self::DeferredByGame(end), Edge::Start) => Mark::next().defer(move |queue| {
                if !queue.is_quiet_until(end) {
                    work()
                }
            }),
            (Self::DeferredByGame(end), Edge::End) => end.defer(move |_| work()),
            (Self::Awaiting(source, signal), _) => {
                signals::object(source).inspect(|source| engine::once(source, signal, work));
            }
        }
    }
}

impl Bracket {
    pub fn open(stretch: Stretch, work: impl Fn(Edge) + 'static) -> Self {
        let is_closed = Rc::new(Cell::new(matches!(stretch, Stretch::Now)));
        let bracket = Self { stretch, work: Rc::new(work), is_closed, has_started: Rc::default() };
        let (work, is_closed, has_started) =
            (bracket.work.clone(), bracket.is_closed.clone(), bracket.has_started.clone());
        stretch.join(Edge::Start, move || {
            if is_closed.get() {
                has_started.set(true);
                work(Edge::Start);
            }
        });
        bracket
    }

    pub fn close(&self) {
        self.is_closed.set(true);
        let (work, has_started) = (self.work.clone(), self.has_started.clone());
        self.stretch.join(Edge::End, move || {
            if has_started.get() {
                work(Edge::End);
            }
        });
    }
}
