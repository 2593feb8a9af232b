//! The autoload's class. Its methods are in the files beside this one, by topic.

mod checkpoints;
mod records;
mod resets;
mod saves;
mod slots;

use super::{WsrfResetReport, WsrfResetRequest};
use crate::actor::lifecycle::{containers, current_scene};
use crate::engine::{Handle, name};
use crate::ops::reset::scheduler;
use crate::{events, tools::debug};
use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

/// Keeps a record of every actor, and resets, saves and loads them.
///
/// Use it through the autoload [code]WorldStateSubsystem[/code], which the addon adds by itself:
/// ```gdscript
/// var report: WsrfResetReport = await WorldStateSubsystem.reset_world(WsrfTags.REST).wait()
/// print(report)
/// ```
/// Tags are compared without regard to letter case. Every method must be called on the main thread.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct WsrfSubsystem {
    /// Unless it is empty, saves and snapshots are encrypted and authenticated with it, slot details
    /// included. Set it before the first save or load. A save that has another key is neither loaded
    /// nor overwritten. A key that ships in the game only deters, since a player can find it there.
    #[var(set = set_encryption_key)]
    encryption_key: GString,
    /// Refuses a save that is not encrypted. While it is off, one from before
    /// [member encryption_key] was set still loads.
    #[var(set = set_requires_encryption)]
    requires_encryption: bool,
    base: Base<Node>,
}

#[godot_api]
impl WsrfSubsystem {
    /// A reset begins. This is its first signal.
    #[signal]
    fn world_reset_started(request: Gd<WsrfResetRequest>);

    /// A reset has ended. From here on the game can be saved again.
    #[signal]
    fn world_reset_completed(request: Gd<WsrfResetRequest>, report: Gd<WsrfResetReport>);

    /// Follows [signal world_reset_started] if the request names a region.
    #[signal]
    fn region_reset_started(request: Gd<WsrfResetRequest>);

    /// Precedes [signal world_reset_completed] if the request names a region.
    #[signal]
    fn region_reset_completed(request: Gd<WsrfResetRequest>, report: Gd<WsrfResetReport>);

    /// A reset enters a [enum Phase]. All seven always run, in order.
    #[signal]
    fn reset_phase_started(phase: i64, request: Gd<WsrfResetRequest>);

    /// A reset has finished a [enum Phase].
    #[signal]
    fn reset_phase_completed(phase: i64, request: Gd<WsrfResetRequest>);

    /// An actor is about to be restored, respawned or removed.
    #[signal]
    fn actor_reset_started(stable_id: GString, request: Gd<WsrfResetRequest>);

    /// Comes once for each [signal actor_reset_started], in the last phase, even if the actor
    /// failed.
    #[signal]
    fn actor_reset_completed(stable_id: GString, request: Gd<WsrfResetRequest>);

    /// An actor has a new node, which has had its [code]_ready[/code]. WSRF repairs the variables
    /// and connections that led to the old node. Repair here what it cannot, such as a lambda that
    /// captured that node, or a tween.
    #[signal]
    fn actor_respawned(stable_id: GString, actor: Gd<Node>);

    /// An actor's [enum Presence] has changed. It comes by the end of that frame.
    #[signal]
    fn actor_presence_changed(stable_id: GString, presence: i64);

    /// A level has entered the tree, and its actors have their state. Its [code]_ready[/code] is
    /// too early to ask whether the boss is dead. It also comes the first time that a level enters.
    #[signal]
    fn level_restored(container_id: GString);

    /// A load, an import or [method clear_session] has ended, or the game has gone back to a
    /// checkpoint, as in an undo.
    #[signal]
    fn snapshot_imported(report: Gd<WsrfResetReport>);

    /// A save of [method save_game] or [method save_to_file] is on the disk, or has failed.
    #[signal]
    fn save_completed(report: Gd<super::save_report::WsrfSaveReport>);

    /// Sets [member encryption_key].
    #[func]
    fn set_encryption_key(&mut self, key: GString) {
        self.set_encryption("set_encryption_key", key, self.requires_encryption);
    }

    /// Sets [member requires_encryption].
    #[func]
    fn set_requires_encryption(&mut self, is_required: bool) {
        self.set_encryption("set_requires_encryption", self.encryption_key.clone(), is_required);
    }
}

impl WsrfSubsystem {
    fn set_encryption(&mut self, method: &str, key: GString, is_required: bool) {
        if !godot::init::is_main_thread() {
            return super::arguments::refuse(method, super::arguments::OTHER_THREAD);
        }
        crate::ops::slots::set_encryption(wsrf_core::snapshot::Encryption::new(
            &key.to_string(),
            is_required,
        ));
        (self.encryption_key, self.requires_encryption) = (key, is_required);
    }
}

#[godot_api]
impl INode for WsrfSubsystem {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if events::subsystem().is_none() => {
                attach(&mut self.base_mut())
            }
            NodeNotification::EXIT_TREE
                if events::subsystem().is_some_and(|first| first == *self.base()) =>
            {
                let _others_may_call_in = self.base_mut();
                crate::ops::slots::close();
                debug::detach();
                events::set_subsystem(None);
            }
            NodeNotification::Unknown(crate::engine::tree_busy::BUSY_WINDOW) => {
                let _others_may_call_in = self.base_mut();
                crate::engine::tree_busy::run_busy_work();
            }
            _ => {}
        }
    }

    #[func(gd_self)]
    fn process(_this: Gd<Self>, delta: f64) {
        scheduler::tick(false, delta);
        crate::ops::slots::tick(delta);
    }

    #[func(gd_self)]
    fn physics_process(_this: Gd<Self>, delta: f64) {
        scheduler::tick(true, delta);
    }
}

fn attach(subsystem: &mut Gd<Node>) {
    events::set_subsystem(Some(Handle::of(subsystem)));
    subsystem.set_process_mode(ProcessMode::ALWAYS);
    // A level that has returned must have its state before any of its nodes ticks.
    subsystem.set_process_priority(i32::MIN);
    subsystem.set_physics_process_priority(i32::MIN);
    let mut tree = subsystem.get_tree();
    let listener = |work: fn()| Callable::from_linked_fn("WSRF", subsystem, move |_| work());
    tree.connect(name!("process_frame"), &listener(crate::actor::actions::begin_callbacks));
    tree.connect(name!("physics_frame"), &listener(scheduler::note_physics_frame));
    if let Some(mut root) = tree.get_root() {
        root.connect(name!("window_input"), &listener(crate::actor::actions::begin_callbacks));
        root.connect(name!("child_entered_tree"), &listener(current_scene::watch));
        containers::locate(&root.clone().upcast());
        crate::actor::implicit::start(&root.upcast());
    }
    debug::attach(subsystem.clone());
}
