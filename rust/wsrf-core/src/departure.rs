//! Works out why an actor left the tree, from the nodes above it.

/// Why an actor's node left the tree, or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    /// The game freed that very actor.
    Freed,
    /// It was freed along with an ancestor, which may be its level.
    FreedWithAncestor,
    /// It left with its level. Its node may live on, off the tree.
    StreamedOut(Left),
    /// It had been carried into another level, and that one has left.
    LeftWithOtherLevel,
    /// It is alive, and its level did not leave.
    Detached(Left),
}

/// How a living node left the tree. If it is freed there, this tells whose death that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    /// It was taken from its parent.
    Alone,
    /// An ancestor was. The number is the engine's id of the actor's parent.
    WithParent(i64),
    /// It is its container's root, or the whole game is ending.
    WithContainer,
}

/// The actor's own node, or a node above it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ancestor {
    /// The engine's id of the node.
    pub id: i64,
    pub is_queued_for_deletion: bool,
    /// It is the root of the actor's container.
    pub is_own_root: bool,
    /// It is the root of any level.
    pub is_level_root: bool,
}

/// `chain` starts at the actor, and ends at its container's root or at a node with no parent.
pub fn why_it_left(chain: &[Ancestor]) -> Departure {
    let left = match chain {
        [own, ..] if own.is_own_root => Left::WithContainer,
        [_, parent, ..] => Left::WithParent(parent.id),
        _ => Left::Alone,
    };
    let reaches_own_root = chain.last().is_some_and(|last| last.is_own_root);
    let cause = |(height, node): (usize, &Ancestor)| match node.is_queued_for_deletion {
        _ if node.is_own_root => Some(Departure::StreamedOut(left)),
        true if height == 0 => Some(Departure::Freed),
        _ if node.is_level_root && !reaches_own_root => Some(Departure::LeftWithOtherLevel),
        true => Some(Departure::FreedWithAncestor),
        false => None,
    };
    chain.iter().enumerate().find_map(cause).unwrap_or(Departure::Detached(left))
}

/// Why a node ended that was freed off the tree. It died in its own right if its parent outlives it.
///
/// `parent_lives` answers `None` while the parent may be in the middle of being freed. The answer
/// is then `None` too, and the question has to be asked again later.
pub fn why_it_ended(
    left: Option<Left>,
    was_queued: bool,
    parent_lives: impl FnOnce(i64) -> Option<bool>,
) -> Option<Departure> {
    let is_own_death = match left {
        Some(Left::Alone) => true,
        Some(Left::WithParent(parent)) => was_queued || parent_lives(parent)?,
        Some(Left::WithContainer) | None => false,
    };
    Some(if is_own_death { Departure::Freed } else { Departure::FreedWithAncestor })
}

impl Departure {
    /// Whether the actor can come back with the state that it has now.
    pub fn keeps_state(self) -> bool {
        !matches!(self, Self::Freed | Self::Detached(Left::Alone))
    }

    /// Whether the record goes on using these nodes.
    pub fn keeps_nodes(self) -> bool {
        matches!(self, Self::StreamedOut(_) | Self::Detached(_))
    }
}
