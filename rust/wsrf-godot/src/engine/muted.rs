//! Keeps some signals from one listener for a short time, while other listeners still hear them.
//!
//! The engine has no way to do that but to disconnect. WSRF must not take such a connection for
//! one that the game has cut, so whatever looks at connections calls [`interrupt`] first.

use crate::runtime::runtime;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// One connection to a listener.
#[derive(Clone)]
pub struct Listening {
    pub source: InstanceId,
    pub signal: StringName,
    pub callable: Callable,
    pub flags: ConnectFlags,
}

#[derive(Default)]
pub struct Muted {
    /// By listener, the connections that are disconnected now.
    disconnected: FxHashMap<InstanceId, Vec<Listening>>,
    /// By listener, those that [`interrupt`] has made again.
    interrupted: FxHashMap<InstanceId, Vec<Listening>>,
}

impl Listening {
    pub fn is_connected(&self) -> bool {
        self.live_source().is_some_and(|source| source.is_connected(&self.signal, &self.callable))
    }

    pub fn disconnect(&self) {
        if let Some(mut source) = self.live_source().filter(|_| self.is_connected()) {
            source.disconnect(&self.signal, &self.callable);
        }
    }

    fn connect(&self) {
        if let Some(mut source) = self.live_source().filter(|_| !self.is_connected()) {
            source.connect_flags(&self.signal, &self.callable, self.flags);
        }
    }

    fn live_source(&self) -> Option<Gd<Node>> {
        super::node(self.source).filter(|_| self.callable.is_valid())
    }
}

/// Disconnects `connections` until [`unmute`] is called for their listener.
pub fn mute(listener: InstanceId, mut connections: Vec<Listening>) {
    connections.retain(Listening::is_connected);
    connections.iter().for_each(Listening::disconnect);
    runtime()
        .engine
        .muted
        .with(|muted| muted.disconnected.entry(listener).or_default().append(&mut connections));
}

/// Gives the listener its connections back.
pub fn unmute(listener: InstanceId) {
    let (disconnected, _interrupted) = runtime()
        .engine
        .muted
        .with(|muted| (muted.disconnected.remove(&listener), muted.interrupted.remove(&listener)));
    disconnected.iter().flatten().for_each(Listening::connect);
}

/// Makes all muted connections again, until [`resume`] or the next deferred calls.
#[inline]
pub fn interrupt() {
    if runtime().engine.muted.read(|muted| muted.disconnected.is_empty()) {
        return;
    }
    for (listener, mut all) in
        runtime().engine.muted.with(|muted| std::mem::take(&mut muted.disconnected))
    {
        all.iter().for_each(Listening::connect);
        runtime()
            .engine
            .muted
            .with(|muted| muted.interrupted.entry(listener).or_default().append(&mut all));
    }
    Callable::from_fn("WSRF", |_| resume()).call_deferred(&[]);
}

/// Ends an interruption.
pub fn resume() {
    for (listener, all) in
        runtime().engine.muted.with(|muted| std::mem::take(&mut muted.interrupted))
    {
        mute(listener, all);
    }
}
