//! Everything that WSRF remembers, in one object that belongs to the main thread.
//!
//! Each module declares its part with [`part!`], and keeps the fields to itself. Each field is a
//! cell of its own, so code that has borrowed one may call code that needs another. No game code
//! may run while a cell is borrowed, since it may call WSRF again.

use crate::{
    actor::actions, actor::lifecycle, actor::set_up, build, engine, events, refs, state::capture,
    tools::debug,
};
use crate::{ops::reset, ops::slots, save, state::value, world};
use std::cell::{Cell, OnceCell, RefCell};

/// The part of each module.
#[derive(Default)]
pub struct Runtime {
    pub slots: Part<slots::Slots>,
    pub scheduler: Part<reset::scheduler::Scheduler>,
    pub events: Part<events::Events>,
    pub actions: actions::Memory,
    pub world: world::Memory,
    pub lifecycle: lifecycle::Memory,
    pub build: build::Memory,
    pub set_up: set_up::Memory,
    pub implicit: crate::actor::implicit::Memory,
    pub statics: Part<crate::actor::statics::Statics>,
    pub refs: refs::Memory,
    pub capture: capture::Memory,
    pub value: value::Memory,
    pub save: save::Memory,
    pub debug: debug::Memory,
    #[cfg(feature = "editor")]
    pub editor: crate::tools::editor::Memory,
    pub engine: engine::Memory,
    /// What [`world::with`] has let go of during its borrow.
    pub drop_queue: world::DropQueue,
    pub tree_proofs: OnceCell<engine::internals::TreeProofs>,
    game_code_runs: Cell<u64>,
    is_closed: Cell<bool>,
}

/// It is never dropped, because the engine is gone by the time that the thread ends.
#[inline]
pub fn runtime() -> &'static Runtime {
    thread_local!(static RUNTIME: &'static Runtime = Box::leak(Box::default()));
    RUNTIME.with(|runtime| *runtime)
}

impl Runtime {
    /// Lets go of every script and resource, which must happen while their languages and servers
    /// still run. All parts are emptied before any is dropped, so no order matters to a destructor.
    pub fn close(&self) {
        self.is_closed.set(true);
        lifecycle::taken_out::free_all();
        #[cfg(feature = "editor")]
        drop(self.editor.take());
        drop((
            (self.slots.take(), self.scheduler.take(), self.actions.take(), self.world.take()),
            (self.lifecycle.take(), self.build.take(), self.refs.take(), self.capture.take()),
            (self.value.take(), self.save.take(), self.debug.take(), self.implicit.take()),
            (self.statics.take(), self.set_up.take(), self.engine.take()),
        ));
    }

    /// Whether the engine is shutting down.
    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    /// Runs work in which game code may run, which makes whatever has been seen of the world stale.
    /// Every write, call and signal of [`engine`] comes through here, and so does each step of a job.
    #[inline]
    pub fn run_game_code<T>(&self, work: impl FnOnce() -> T) -> T {
        self.game_code_runs.set(self.game_code_runs.get() + 1);
        work()
    }

    /// Runs work that is known to reach no script, although it writes to nodes.
    pub fn run_engine_code<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.game_code_runs.get();
        let result = work();
        self.game_code_runs.set(before);
        result
    }

    /// A number that changes whenever game code may have run.
    pub fn game_code_runs(&self) -> u64 {
        self.game_code_runs.get()
    }
}

/// One cell of the runtime.
#[derive(Default)]
pub struct Part<T>(RefCell<T>);

impl<T> Part<T> {
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.0.borrow_mut())
    }

    #[inline]
    pub fn read<R>(&self, work: impl FnOnce(&T) -> R) -> R {
        work(&self.0.borrow())
    }

    #[inline]
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        *self.0.borrow()
    }

    /// The old value is dropped once the cell is free again.
    pub fn set(&self, value: T) {
        drop(self.replace(value));
    }

    pub fn replace(&self, value: T) -> T {
        self.0.replace(value)
    }

    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.0.take()
    }
}

/// Declares a module's part of the [`Runtime`], with a [`Part`] around each field.
macro_rules! part {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Default)]
        pub struct $name {
            $($(#[$doc])* $field: $crate::runtime::Part<$type>,)+
        }

        impl $name {
            /// Empties every cell, and returns what they held.
            pub fn take(&self) -> impl Sized + use<> {
                ($(self.$field.take(),)+)
            }
        }
    };
}
pub(crate) use part;
