//! A record's nodes and one of its states, in a form that stays valid while game code runs.

use super::{FirstBaseline, Nodes, Place, Record, State, StateOwner};
use crate::actor::added::AddedNode;
use crate::state::capture::Delta;
use std::rc::Rc;
use wsrf_core::Target;

pub struct View {
    pub nodes: Nodes,
    pub first: Rc<FirstBaseline>,
    state: Option<Rc<State>>,
}

impl View {
    /// `None` if the record has no nodes or no baseline.
    pub fn of(record: &Record, target: Target) -> Option<Self> {
        let (nodes, first) = (record.nodes()?, record.data.first.clone()?);
        Some(Self { nodes, first, state: record.data.state(target).cloned() })
    }

    pub fn with_delta<T>(&self, work: impl FnOnce(&Delta) -> T) -> T {
        match &self.state {
            Some(state) => work(&state.delta),
            None => work(&Delta::default()),
        }
    }

    /// The nodes that were added inside the actor, in this state.
    pub fn added(&self) -> &[Rc<AddedNode>] {
        self.state.as_ref().map_or(&[], |state| &state.added)
    }

    /// As the first step of being freed, a node loses its owner and stops owning others. So this
    /// cannot be told of an actor whose state node never had an owner.
    pub fn is_being_freed(&self) -> bool {
        let Nodes { actor, state } = self.nodes;
        match self.first.state_owner {
            StateOwner::Actor => state.owner().is_none(),
            StateOwner::Outer => state.owner().is_some() && actor.owner().is_none(),
            StateOwner::Nobody => false,
        }
    }

    pub fn is_detached(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.is_detached)
    }

    /// Whether the state has a place of its own.
    pub fn is_elsewhere(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.place.is_some() || state.is_detached)
    }

    pub fn place(&self) -> Option<&Place> {
        self.state.as_ref().and_then(|state| state.place.as_ref()).or(self.first.home.as_ref())
    }
}
