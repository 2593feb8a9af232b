//! The cell in which gdext keeps each instance of an extension class.
//!
//! gdext's own cell for several threads wakes possible waiters whenever a borrow ends. That is a
//! system call for every notification and property of every state node. This one is gdext's cell for
//! one thread behind a lock, which calls the system only when two threads really meet.

/// The names are those that gdext imports.
pub mod blocking {
    use one_thread::panicking as inner;
    use parking_lot::{ReentrantMutex, ReentrantMutexGuard};
    use std::error::Error;
    use std::ops::{Deref, DerefMut};

    pub use inner::InaccessibleGuard;
    pub type RefGuard<'a, T> = Locked<'a, inner::RefGuard<'a, T>>;
    pub type MutGuard<'a, T> = Locked<'a, inner::MutGuard<'a, T>>;

    /// A borrow waits while another thread has one, and fails if it conflicts with its own thread's.
    pub struct GdCell<T> {
        value: inner::GdCell<T>,
        lock: ReentrantMutex<()>,
    }

    /// The fields are dropped in this order, so the borrow ends before another thread goes on.
    #[derive(Debug)]
    pub struct Locked<'a, Borrow> {
        borrow: Borrow,
        _lock: ReentrantMutexGuard<'a, ()>,
    }

    impl<T> GdCell<T> {
        pub fn new(value: T) -> Self {
            Self { value: inner::GdCell::new(value), lock: ReentrantMutex::new(()) }
        }

        pub fn borrow(&self) -> Result<RefGuard<'_, T>, Box<dyn Error>> {
            Ok(Locked { _lock: self.lock.lock(), borrow: self.value.borrow()? })
        }

        pub fn borrow_mut(&self) -> Result<MutGuard<'_, T>, Box<dyn Error>> {
            Ok(Locked { _lock: self.lock.lock(), borrow: self.value.borrow_mut()? })
        }

        /// Lets this thread borrow again. `borrowed` comes from a guard, which keeps the lock.
        pub fn make_inaccessible<'cell: 'value, 'value>(
            &'cell self,
            borrowed: &'value mut T,
        ) -> Result<InaccessibleGuard<'value, T>, Box<dyn Error>> {
            self.value.make_inaccessible(borrowed)
        }

        pub fn is_currently_bound(&self) -> bool {
            self.value.is_currently_bound()
        }
    }

    impl<Borrow: Deref> Deref for Locked<'_, Borrow> {
        type Target = Borrow::Target;

        fn deref(&self) -> &Self::Target {
            &self.borrow
        }
    }

    impl<Borrow: DerefMut> DerefMut for Locked<'_, Borrow> {
        fn deref_mut(&mut self) -> &mut Self::Target {
            &mut self.borrow
        }
    }
}
