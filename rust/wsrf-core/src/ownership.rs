//! Whose a spawned actor is, and whose an object is. The engine's side gathers the evidence.

bitflags::bitflags! {
    /// What an actor does with a spawned one. A higher bit outweighs all the lower ones together.
    ///
    /// A spawn that listens to an actor is no evidence: every minion may listen to the player.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Evidence: u8 {
        /// The spawn is inside the actor.
        const CONTAINS = 1;
        /// The actor listens for the spawn's exit from the tree, and so hears of any removal.
        const HEARS_EXIT = 1 << 1;
        /// The actor listens to another signal of the spawn, such as `died`.
        const LISTENS = 1 << 2;
        /// A variable of the actor holds the spawn.
        const HOLDS = 1 << 3;
    }
}

impl Evidence {
    /// Whether the owner would go on counting a spawn that a reset has removed.
    pub fn would_miss_removal(self) -> bool {
        self.contains(Self::LISTENS) && !self.contains(Self::HEARS_EXIT)
    }
}

/// The actor with the most evidence, and all of that. An actor may be named several times. Of two
/// with the same evidence, the one that is named first wins.
pub fn owner<Actor: Copy + PartialEq>(
    evidence: impl IntoIterator<Item = (Actor, Evidence)>,
) -> Option<(Actor, Evidence)> {
    let mut sums: Vec<(Actor, Evidence)> = Vec::new();
    for (actor, found) in evidence {
        match sums.iter_mut().find(|(known, _)| *known == actor) {
            Some((_, sum)) => *sum |= found,
            None => sums.push((actor, found)),
        }
    }
    sums.into_iter().rev().max_by_key(|(_, sum)| *sum)
}

/// What is known of an object that an actor's baseline has met, and that no baseline has yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectEvidence {
    /// It is a resource of a file.
    InFile,
    /// Nothing holds it but the place where it was met.
    SoleHolder,
    /// Nothing outside the actor held it during the actor's set-up.
    MadeByActor,
    /// Another actor has made it, or somebody who was there before the actor holds it.
    HeldByOthersFirst,
    /// Others hold it too, and nothing tells who had it first.
    Shared,
}

/// The object in which another was met, if several actors may have that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedHolder {
    InFile,
    InMemory,
}

/// Who writes to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectOwner {
    /// The actor alone. Others that point at the object leave it as it is.
    Actor,
    /// Whoever has the object in which it was met.
    Holder,
    /// All the actors whose baselines lead to it, together.
    AllHolders,
    /// As `AllHolders`, and the object outlives them.
    File,
    /// Not this actor.
    Others,
}

pub fn owner_of_object(evidence: ObjectEvidence, holder: Option<SharedHolder>) -> ObjectOwner {
    match (evidence, holder) {
        (ObjectEvidence::InFile, Some(SharedHolder::InFile)) => ObjectOwner::Holder,
        (ObjectEvidence::InFile, _) => ObjectOwner::File,
        (ObjectEvidence::HeldByOthersFirst, _) => ObjectOwner::Others,
        (ObjectEvidence::MadeByActor, _) | (ObjectEvidence::SoleHolder, None) => ObjectOwner::Actor,
        (ObjectEvidence::SoleHolder | ObjectEvidence::Shared, Some(_)) => ObjectOwner::Holder,
        (ObjectEvidence::Shared, None) => ObjectOwner::AllHolders,
    }
}
