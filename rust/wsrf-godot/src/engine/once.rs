//! Has work run when an object next emits a signal.
//!
//! A connection costs more than most such work. So work that would be called right after other work
//! of WSRF's shares the connection of that.

use super::{internals, signals};
use crate::runtime::runtime;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// Only the newest connections are looked for.
const MOST_KNOWN: usize = 16;

type Queue = RefCell<smallvec::SmallVec<[Box<dyn FnOnce()>; 3]>>;

/// Each by its [`internals::custom_part`]. Only the callable keeps its queue alive.
pub type Connections = VecDeque<(usize, Weak<Queue>)>;

pub fn once<T: Inherits<Object>>(
    source: &Gd<T>,
    signal: &StringName,
    work: impl FnOnce() + 'static,
) {
    add(source.instance_id_unchecked(), signal, Box::new(work));
}

fn add(source: InstanceId, signal: &StringName, work: Box<dyn FnOnce()>) {
    // The engine cuts a one-shot connection before it calls any, so one that is listed has yet to run.
    let last =
        internals::last_listener(source, signal, |link| internals::custom_part(link.callable()));
    let known = &runtime().engine.once;
    let queue = last
        .flatten()
        .and_then(|last| known.read(|all| all.iter().rfind(|it| it.0 == last)?.1.upgrade()));
    if let Some(queue) = queue {
        return queue.borrow_mut().push(work);
    }
    let queue = Rc::new(Queue::new(std::iter::once(work).collect()));
    let weak = Rc::downgrade(&queue);
    let listener =
        Callable::from_fn("WSRF", move |_| queue.take().into_iter().for_each(|work| work()));
    known.with(|all| {
        all.extend(internals::custom_part(&listener).map(|part| (part, weak)));
        all.drain(..all.len().saturating_sub(MOST_KNOWN));
    });
    if let Some(mut source) = signals::object(source) {
        source.connect_flags(signal, &listener, ConnectFlags::ONE_SHOT);
    }
}
