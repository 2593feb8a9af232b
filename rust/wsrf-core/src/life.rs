//! An actor's life cycle, as one state. `docs/architecture.md` draws it.
//!
//! Only the [`RecordStore`](crate::RecordStore) changes a state, and a record's [`Presence`] is
//! worked out from it. So a record cannot count as loaded while it has no nodes.

use crate::Presence;
use crate::departure::Left;

/// `N` is what the engine's side uses to find the actor's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life<N> {
    /// It has no nodes, and waits for its level.
    Away,
    /// It has no nodes, although its level is in the tree.
    Destroyed,
    /// It was a runtime actor, and an operation has removed it.
    Removed,
    Alive {
        nodes: N,
        location: Location,
        stage: Stage,
    },
}

/// Where a living actor's nodes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    InTree,
    /// It left the tree without its level, as into a pool.
    Detached(Left),
    /// It left the tree with its level, which has not been freed yet.
    WithLevel(Left),
}

/// How far a living actor's nodes are on their way to having the right state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The nodes have entered, and the first baseline is yet to be taken of them.
    NeedsBaseline,
    /// The nodes have entered, and the baseline still points at an earlier copy's.
    NeedsBinding {
        /// The game put the new node in the old one's place itself, so it keeps its own values.
        keeps_values: bool,
    },
    /// The nodes have entered and the baseline points at them, but they are not accepted yet.
    Entered { has_new_nodes: bool, needs_state: bool },
    /// An operation is to give the nodes the record's state. Until then, they are not read.
    NeedsState { has_new_nodes: bool },
    /// The nodes hold the actor's state.
    Current,
}

/// What a record knows when new nodes are bound to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// It has no baseline, or one that does not fit the new nodes.
    First,
    /// The nodes are a new copy of those that the baseline was taken of.
    Copy,
    /// The game has swapped the actor's own node, as `replace_by()` does.
    Replacement,
}

impl Stage {
    /// Whether the nodes have entered the tree and wait to be accepted at the end of the frame.
    pub fn is_entering(self) -> bool {
        !matches!(self, Self::NeedsState { .. } | Self::Current)
    }

    /// Whether the record's state has not reached the nodes, so that reading them would lose it.
    pub fn needs_state(self) -> bool {
        match self {
            Self::NeedsBinding { keeps_values } => !keeps_values,
            Self::Entered { needs_state, .. } => needs_state,
            Self::NeedsState { .. } => true,
            Self::NeedsBaseline | Self::Current => false,
        }
    }

    /// Whether the nodes have had no state since they were made.
    pub fn has_new_nodes(self) -> bool {
        match self {
            Self::NeedsBaseline | Self::NeedsBinding { .. } => true,
            Self::Entered { has_new_nodes, .. } | Self::NeedsState { has_new_nodes } => {
                has_new_nodes
            }
            Self::Current => false,
        }
    }

    pub(crate) fn of_new_nodes(binding: Binding) -> Self {
        match binding {
            Binding::First => Self::NeedsBaseline,
            Binding::Copy => Self::NeedsBinding { keeps_values: false },
            Binding::Replacement => Self::NeedsBinding { keeps_values: true },
        }
    }

    /// The same nodes have come back with their level.
    pub(crate) fn returned(self) -> Self {
        match self {
            Self::NeedsBaseline | Self::NeedsBinding { .. } => self,
            _ => Self::Entered { has_new_nodes: false, needs_state: self.needs_state() },
        }
    }

    /// The baseline has been taken of the nodes before the end of the frame.
    pub(crate) fn with_early_baseline(self) -> Self {
        match self {
            Self::NeedsBaseline | Self::NeedsBinding { .. } => {
                Self::Entered { has_new_nodes: true, needs_state: self.needs_state() }
            }
            _ => self,
        }
    }

    /// `has_work` says that the record has a reset, an import or a death to carry out.
    pub(crate) fn accepted(self, has_work: bool) -> Self {
        if has_work || self.needs_state() {
            Self::NeedsState { has_new_nodes: self.has_new_nodes() }
        } else {
            Self::Current
        }
    }

    /// An operation has a task for the actor.
    pub(crate) fn awaiting_state(self) -> Self {
        match self {
            Self::NeedsBinding { .. } => Self::NeedsBinding { keeps_values: false },
            Self::Entered { has_new_nodes, .. } => {
                Self::Entered { has_new_nodes, needs_state: true }
            }
            Self::Current => Self::NeedsState { has_new_nodes: false },
            Self::NeedsBaseline | Self::NeedsState { .. } => self,
        }
    }

    /// The nodes have been given their state.
    pub(crate) fn restored(self) -> Self {
        if self.is_entering() { self } else { Self::Current }
    }
}

impl<N: Copy> Life<N> {
    pub fn presence(&self) -> Presence {
        match self {
            Self::Away | Self::Alive { location: Location::WithLevel(_), .. } => {
                Presence::StreamedOut
            }
            Self::Destroyed => Presence::Destroyed,
            Self::Removed => Presence::Removed,
            Self::Alive { location: Location::InTree, .. } => Presence::Loaded,
            Self::Alive { location: Location::Detached(_), .. } => Presence::Detached,
        }
    }

    pub fn nodes(&self) -> Option<N> {
        if let Self::Alive { nodes, .. } = self { Some(*nodes) } else { None }
    }

    pub fn stage(&self) -> Option<Stage> {
        if let Self::Alive { stage, .. } = self { Some(*stage) } else { None }
    }

    /// How its nodes left the tree, if they are alive outside it.
    pub fn left(&self) -> Option<Left> {
        match self {
            Self::Alive {
                location: Location::Detached(left) | Location::WithLevel(left), ..
            } => Some(*left),
            _ => None,
        }
    }

    /// A record with no nodes stays as it is.
    pub(crate) fn moved_to(self, location: Location) -> Self {
        match self {
            Self::Alive { nodes, stage, .. } => Self::Alive { nodes, location, stage },
            _ => self,
        }
    }

    /// A record with no nodes stays as it is.
    pub(crate) fn with_stage(self, change: impl FnOnce(Stage) -> Stage) -> Self {
        match self {
            Self::Alive { nodes, location, stage } => {
                Self::Alive { nodes, location, stage: change(stage) }
            }
            _ => self,
        }
    }
}
