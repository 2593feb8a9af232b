//! Tells the classes of objects apart without asking for their names, which takes a lock.
//!
//! An object starts with a pointer to the functions of its native class, and has another to the
//! extension's class that it is an instance of, if any.

use godot::classes::{ClassDb, Node};
use godot::obj::{Gd, Singleton};

use super::memory::{self, Images};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    extension: usize,
}

/// Two objects have the same one only if they are of the same class.
pub type ClassKey = (usize, usize);

/// # Safety
/// A living object lies at `address`.
#[inline]
pub unsafe fn class_key(address: usize) -> Option<ClassKey> {
    let layout = super::proven()?.classes?;
    // SAFETY: the proof has shown both fields.
    Some(unsafe { (memory::read(address), memory::read(address + layout.extension)) })
}

pub(super) fn prove() -> Option<Layout> {
    let classes = ["Node", "Timer", "WsrfStateNode", "WsrfStateNode", "WsrfLevel"];
    let nodes =
        classes.map(|class| ClassDb::singleton().instantiate(class).try_to::<Gd<Node>>().ok());
    let ids: Option<Vec<_>> = nodes.iter().map(|node| Some(node.as_ref()?.instance_id())).collect();
    let images = ids.and_then(|ids| Images::<5>::of(ids.try_into().ok()?));
    nodes.into_iter().flatten().for_each(Gd::free);
    let images = images?;
    let [node, timer, others @ ..] = images.get::<usize>(0)?;
    let is_extension = |_, [node, timer, one, same, other]: [usize; 5]| {
        [node, timer] == [0; 2] && one == same && one != other && one != 0 && other != 0
    };
    let extension = images.find_by(0, is_extension)?;
    (node != timer && others == [node; 3]).then_some(Layout { extension })
}
