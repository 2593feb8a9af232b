//! Every rule of the World State Reset Framework, and no engine.
//!
//! The [`RecordStore`] holds one [`Record`] per actor and decides what a departure, a reset or an import
//! means for it. The engine's side reports what happened, and carries the decisions out.

#![forbid(unsafe_code)]

pub mod actions;
pub mod address;
pub mod cells;
pub mod decide;
pub mod departure;
pub mod dice;
pub mod history;
pub mod id;
pub mod identity;
pub mod life;
pub mod matching;
pub mod ownership;
pub mod policy;
pub mod precedence;
pub mod queue;
pub mod record;
pub mod report;
pub mod request;
pub mod siblings;
pub mod snapshot;
pub mod store;
pub mod suggest;
pub mod tag;

pub use decide::{Cause, Goal, Target};
pub use departure::{Departure, Left};
pub use id::{ContainerId, LocalId, StableId};
pub use policy::{Mode, OnReturn, Policy, Recreate, RuntimeBehavior, Strategy};
pub use record::{Origin, Presence, Profile, Record};
pub use report::{Outcome, Phase, Report};
pub use request::Request;
pub use store::{ContainerKind, Key, RecordStore, Return};
pub use tag::{Tag, TagError, TagKind, Tags};

/// Declares an enum whose values count up from 0, as the constants that scripts see do.
#[macro_export]
macro_rules! numbered {
    ($(#[$meta:meta])* $name:ident { $($(#[$vmeta:meta])* $variant:ident = $constant:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$vmeta])* $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// The names of the constants that scripts see, in order.
            pub const CONSTANTS: &[&str] = &[$($constant),+];

            pub fn from_number(number: i64) -> Option<Self> {
                Self::ALL.get(usize::try_from(number).ok()?).copied()
            }
        }
    };
}
