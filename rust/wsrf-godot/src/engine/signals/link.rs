//! One connection, and how it is made, cut and muted.
//!
//! The engine can keep a signal from one listener only by disconnecting it. Such a *muted*
//! connection is listed like any other, so nothing takes it for one that the game has cut.

use super::{Callee, object};
use crate::engine::internals::RawLink;
use crate::runtime::runtime;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// One connection, as the engine has it now.
#[derive(Clone)]
pub struct Link {
    pub source: InstanceId,
    pub signal: StringName,
    /// The callable's object. A lambda must not be asked for that once it has been freed.
    pub target: Option<InstanceId>,
    pub callable: Callable,
    pub flags: ConnectFlags,
}

impl Link {
    pub(super) fn of(raw: &RawLink) -> Option<Self> {
        let (signal, callable) = (raw.signal().clone(), raw.callable().clone());
        Some(Self {
            source: raw.source()?,
            signal,
            target: callable.object_id(),
            callable,
            flags: raw.flags(),
        })
    }

    pub fn callee(&self) -> Callee {
        Callee::of(&self.callable)
    }

    pub fn has(&self, flag: ConnectFlags) -> bool {
        self.flags.ord() & flag.ord() != 0
    }

    /// A muted link counts as connected. The engine passes over bound arguments here.
    pub fn is_connected(&self) -> bool {
        self.is_heard() || self.is_muted()
    }

    /// Whether it is connected and not muted.
    pub fn is_heard(&self) -> bool {
        self.connected_source().is_some()
    }

    /// Does nothing if it is connected already, or if an end is gone.
    pub fn connect(&self) {
        let source = object(self.source).filter(|source| source.has_signal(&self.signal));
        if let Some(mut source) = source.filter(|_| self.has_target() && !self.is_connected()) {
            source.connect_flags(&self.signal, &self.callable, self.flags);
        }
    }

    pub fn disconnect(&self) {
        if let Some(mut source) = self.connected_source() {
            source.disconnect(&self.signal, &self.callable);
        } else if self.is_muted() {
            runtime().engine.muted.with(|muted| muted.remove(self));
        }
    }

    /// Keeps the signal from the listener until [`Self::unmute`].
    pub fn mute(&self) {
        if let Some(mut source) = self.connected_source() {
            source.disconnect(&self.signal, &self.callable);
            runtime().engine.muted.with(|muted| muted.add(self));
        }
    }

    /// A link that has been disconnected meanwhile stays so.
    pub fn unmute(&self) {
        if runtime().engine.muted.with(|muted| muted.remove(self)) {
            self.connect();
        }
    }

    /// Calls the listener as the signal would.
    pub fn call(&self, arguments: &[Variant]) {
        runtime().run_game_code(|| self.callable.call(arguments));
    }

    pub fn has_target(&self) -> bool {
        self.target.is_none_or(|target| target.lookup_validity())
    }

    fn connected_source(&self) -> Option<Gd<Object>> {
        object(self.source).filter(|source| {
            self.has_target()
                && source.has_connections(&self.signal)
                && source.is_connected(&self.signal, &self.callable)
        })
    }

    fn is_muted(&self) -> bool {
        runtime().engine.muted.read(|muted| muted.from(self.source).any(|it| it.is_same(self)))
    }

    /// Unlike equality, the hash passes over bound arguments, as the engine does.
    fn is_same(&self, other: &Self) -> bool {
        (self.source, &self.signal, self.target) == (other.source, &other.signal, other.target)
            && self.callable.hash_u32() == other.callable.hash_u32()
    }
}

/// The muted links, each under both of its ends.
#[derive(Default)]
pub struct Muted {
    by_source: FxHashMap<Option<InstanceId>, Vec<Link>>,
    by_target: FxHashMap<Option<InstanceId>, Vec<Link>>,
}

impl Muted {
    pub(super) fn from(&self, source: InstanceId) -> impl Iterator<Item = &Link> {
        self.by_source.get(&Some(source)).into_iter().flatten().filter(|link| link.has_target())
    }

    pub(super) fn to(&self, target: InstanceId) -> impl Iterator<Item = &Link> {
        self.by_target.get(&Some(target)).into_iter().flatten()
    }

    fn add(&mut self, link: &Link) {
        self.by_source.entry(Some(link.source)).or_default().push(link.clone());
        self.by_target.entry(link.target).or_default().push(link.clone());
    }

    /// Returns whether it was there.
    fn remove(&mut self, link: &Link) -> bool {
        let mut was_there = false;
        let ends = [Some(link.source), link.target];
        for (map, end) in [&mut self.by_source, &mut self.by_target].into_iter().zip(ends) {
            if let Some(links) = map.get_mut(&end) {
                was_there |= links.extract_if(.., |it| it.is_same(link)).count() > 0;
                if links.is_empty() {
                    map.remove(&end);
                }
            }
        }
        was_there
    }
}
