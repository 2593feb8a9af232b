//! References from one thing to another, and how they follow a node that is replaced.
//!
//! A node has one [`address`]. When a respawn or a reload gives it a new copy, that is noted among
//! the [`successors`]. WSRF's own [`NodeRef`]s and [`connection`]s then follow by themselves, and
//! the game's variables are given to [`rewrite`].

pub mod address;
mod cached_nodes;
pub mod connection;
pub mod holders;
pub mod node_ref;
pub mod relays;
mod rewrite;
pub mod successors;

pub use node_ref::NodeRef;

use crate::engine::raw::Class;
use godot::obj::InstanceId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::{Rc, Weak};

crate::runtime::part! {
    /// Which nodes are referred to, by whom, and what has replaced them.
    pub struct Memory {
        slots: crate::engine::IdMap<SmallVec<[Weak<node_ref::Slot>; 1]>>,
        /// The references that have been located, by the node that each had then.
        former: crate::engine::IdMap<Weak<node_ref::Slot>>,
        read_actor: Option<InstanceId>, old_signals: relays::OldSignals,
        all_signals: relays::AllSignals,
        successors: successors::Successors,
        holders: holders::Holders,
        lookups: FxHashMap<Class, Rc<cached_nodes::ClassLookups>>,
        candidates: FxHashMap<InstanceId, Rc<rewrite::Candidates>>,
        /// A text that no other run of the game has.
        this_run: OnceCell<String>,
    }
}
