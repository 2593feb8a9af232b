//! What becomes of each state node, from its notifications.
//!
//! gdext locks a node whenever one of its fields is read, which takes a system call. So what is asked
//! of every state node is kept here. Any thread may make one, so it is not part of the world.

use super::{deaths, departure, refused, registration};
use crate::actor::{implicit, statics};
use crate::engine::{self, marker_index::ACTORS};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use std::sync::{LazyLock, Mutex, PoisonError};

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub role: Role,
    /// Only a node that has entered a game's tree can have a record.
    pub has_entered: bool,
    /// One of the properties that say what is captured has been assigned.
    pub has_selection: bool,
    /// One of the others has.
    pub has_settings: bool,
    /// The parent that it is listed under.
    marked: Option<InstanceId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Explicit,
    Implicit,
    /// It was implicit, and waits to be freed.
    Retired,
}

fn with_all<T>(work: impl FnOnce(&mut engine::IdMap<Facts>) -> T) -> T {
    static ALL: LazyLock<Mutex<engine::IdMap<Facts>>> = LazyLock::new(Mutex::default);
    work(&mut ALL.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn facts(state: InstanceId) -> Facts {
    with_all(|all| all.get(&state).copied().unwrap_or_default())
}

pub fn change<T>(state: InstanceId, change: impl FnOnce(&mut Facts) -> T) -> T {
    with_all(|all| change(all.entry(state).or_default()))
}

/// Call after its last notification.
pub fn forget(state: InstanceId) {
    with_all(|all| all.remove(&state));
}

/// No others reach [`notify`].
pub const NOTIFICATIONS: [NodeNotification; 6] = [
    NodeNotification::PARENTED,
    NodeNotification::UNPARENTED,
    NodeNotification::ENTER_TREE,
    NodeNotification::EXIT_TREE,
    NodeNotification::PAUSED,
    NodeNotification::PREDELETE,
];

/// Notifications serve, because a script that extends the class would override the virtual methods.
pub fn notify(state: &Gd<Node>, what: NodeNotification) {
    let id = state.instance_id_unchecked();
    let (Facts { role, has_entered, .. }, [entered, exiting]) =
        (facts(id), implicit::child_signals());
    match what {
        NodeNotification::ENTER_TREE if role != Role::Explicit => {
            implicit::hide_from_listeners(state, entered)
        }
        NodeNotification::EXIT_TREE if role != Role::Explicit => {
            implicit::hide_from_listeners(state, exiting)
        }
        NodeNotification::PAUSED => implicit::game_pause::note_paused(),
        _ => {}
    }
    match what {
        _ if role == Role::Retired => {}
        NodeNotification::PARENTED => {
            let marked = ACTORS.add(state, role == Role::Implicit);
            change(id, |it| it.marked = marked);
            refused::note_state_node(id);
            statics::note_before_entering(marked);
        }
        NodeNotification::UNPARENTED => ACTORS.remove(change(id, |it| it.marked.take()), id),
        NodeNotification::ENTER_TREE if engine::is_game() => {
            registration::state_entered(state, !has_entered);
            change(id, |it| it.has_entered = true);
        }
        NodeNotification::EXIT_TREE if has_entered => departure::state_exiting(state),
        NodeNotification::PREDELETE => {
            if has_entered {
                deaths::state_freed(state);
                facts(id).marked.into_iter().for_each(crate::state::value::makers::forget);
            }
            ACTORS.remove(change(id, |it| it.marked.take()), id);
        }
        _ => {}
    }
}
