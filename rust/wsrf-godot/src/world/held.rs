//! Values whose destructors may run game code, kept safely inside the world.
//!
//! A record can be the last holder of a script's object. That object's destructor may call WSRF,
//! which must not happen while the world is borrowed. So such values wait in a queue until then.

use crate::runtime::runtime;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;

/// A value that can be replaced or dropped at any time, even while the world is borrowed.
#[derive(Default)]
pub struct Held<T: Default + 'static>(T);

/// The values that wait for the end of the world's borrow.
#[derive(Default)]
pub struct DropQueue {
    is_borrowed: Cell<bool>,
    waiting: RefCell<Vec<Box<dyn Any>>>,
}

/// Runs `borrow`, and then drops the values that it let go of.
#[inline]
pub(super) fn dropping_afterwards<T>(borrow: impl FnOnce() -> T) -> T {
    /// Ends the borrow even if `borrow` panics.
    struct End;

    impl Drop for End {
        #[inline]
        fn drop(&mut self) {
            let queue = &runtime().drop_queue;
            queue.is_borrowed.set(false);
            if !queue.waiting.borrow().is_empty() {
                drop(queue.waiting.take());
            }
        }
    }

    runtime().drop_queue.is_borrowed.set(true);
    let _end = End;
    borrow()
}

impl<T: Default> Held<T> {
    pub fn set(&mut self, value: T) {
        *self = Self(value);
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// For changes that drop nothing, such as adding to a list.
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }

    /// The caller must not drop the value while the world is borrowed.
    pub fn into_inner(mut self) -> T {
        std::mem::take(&mut self.0)
    }
}

impl<T: Default> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Default> Drop for Held<T> {
    fn drop(&mut self) {
        let queue = &runtime().drop_queue;
        if queue.is_borrowed.get() {
            queue.waiting.borrow_mut().push(Box::new(std::mem::take(&mut self.0)));
        }
    }
}
