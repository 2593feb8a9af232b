//! Stable IDs and container ids. Saves hold them, so these derivations never change.

use std::{fmt, str::FromStr};
use uuid::Uuid;

const NAMESPACE: Uuid = Uuid::from_u128(0x7f3b_9c52_6d1e_4a08_b5c4_2e90_d8a1_f637);

macro_rules! uuid_id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(Uuid);

        impl $name {
            pub fn from_bytes(bytes: [u8; 16]) -> Self {
                Self(Uuid::from_bytes(bytes))
            }

            pub fn to_bytes(self) -> [u8; 16] {
                self.0.into_bytes()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Uuid::parse_str(text.trim()).map(Self)
            }
        }
    };
}

uuid_id!(
    /// Names an actor, or a scene instance around one.
    StableId
);
uuid_id!(
    /// Names the loaded scene that actors belong to.
    ContainerId
);

/// What tells a node from the others of its scene: its `wsrf_id`, else its path from its owner.
///
/// The two share one space, so writing a node's path into its `wsrf_id` keeps its Stable ID.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(String);

impl LocalId {
    /// `None` if the metadata is blank.
    pub fn pinned(wsrf_id: &str) -> Option<Self> {
        let text = wsrf_id.trim();
        (!text.is_empty()).then(|| Self(text.to_owned()))
    }

    /// A container's root has the path `.`.
    pub fn path(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    /// The `wsrf_id` of a runtime actor that came as a part of another. `is_inline` says that it has
    /// no scene of its own.
    pub fn part(whole: StableId, local: &Self, is_inline: bool) -> Self {
        Self(format!("{whole}{}{}", if is_inline { ':' } else { '/' }, local.0))
    }

    /// What [`Self::part`] was given, if that made `wsrf_id`.
    pub fn whole_of(wsrf_id: &str) -> Option<(StableId, bool)> {
        let (whole, rest) = wsrf_id.split_at_checked(uuid::fmt::Hyphenated::LENGTH)?;
        rest.starts_with([':', '/']).then_some((whole.parse().ok()?, rest.starts_with(':')))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl ContainerId {
    /// The tree's root, which holds the autoloads.
    pub fn tree_root() -> Self {
        Self(Uuid::new_v5(&NAMESPACE, b"root"))
    }

    /// `scene` is the level's `uid://` text, else its path. `place` is the id that its root has as
    /// a node of the scene it was placed in, if it was.
    pub fn level(scene: &str, instance_key: &str, place: Option<StableId>) -> Self {
        let name = format!("level\0{scene}\0{}", instance_key.trim().to_lowercase());
        let outer = place.map_or(NAMESPACE, |place| place.0);
        Self(Uuid::new_v5(&outer, name.as_bytes()))
    }

    /// Stands for no node. A save's records in it tell of a container, or of a script's static variables.
    pub fn of_notes() -> Self {
        Self(Uuid::new_v5(&NAMESPACE, b"notes"))
    }

    /// A scene that code has loaded, and that is no level. `attempt` counts up until the id is free.
    pub fn temporary(place: StableId, attempt: u32) -> Self {
        let name = format!("temporary\0{attempt}");
        Self(Uuid::new_v5(&place.0, name.as_bytes()))
    }

    /// The id of a node that the container's root owns.
    pub fn child(self, local: &LocalId) -> StableId {
        StableId(self.0).child(local)
    }

    /// The id of a runtime actor that has a `wsrf_id`.
    pub fn spawned(self, local: &LocalId) -> StableId {
        let name = format!("spawned\0{}", local.0);
        StableId(Uuid::new_v5(&self.0, name.as_bytes()))
    }
}

impl StableId {
    /// The id of a node that this scene instance owns.
    pub fn child(self, local: &LocalId) -> Self {
        Self(Uuid::new_v5(&self.0, local.0.as_bytes()))
    }

    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }
}
