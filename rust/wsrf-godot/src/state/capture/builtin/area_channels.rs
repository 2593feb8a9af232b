//! A listener's connections to areas, and what those areas have in them.

use super::shape_pairs::{self, Shapes};
use crate::engine::IsA;
use crate::engine::signals::{self, Link};
use crate::engine::{self, name};
use crate::state::value::items_of;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

/// The signals and the method of an area that are about one kind of node.
pub(super) struct Kind {
    name: &'static str,
    pub(super) entered: &'static str,
    pub(super) exited: &'static str,
    /// `None` for pairs of shapes, of which the area has no list.
    list: Option<fn() -> &'static StringName>,
    /// The getter that tells whether that list has any.
    has_any: Option<&'static str>,
}

const KINDS: [Kind; 4] = [
    Kind {
        name: "body",
        entered: "body_entered",
        exited: "body_exited",
        list: Some(|| name!("get_overlapping_bodies")),
        has_any: Some("has_overlapping_bodies"),
    },
    Kind {
        name: "area",
        entered: "area_entered",
        exited: "area_exited",
        list: Some(|| name!("get_overlapping_areas")),
        has_any: Some("has_overlapping_areas"),
    },
    Kind {
        name: "body_shape",
        entered: "body_shape_entered",
        exited: "body_shape_exited",
        list: None,
        has_any: None,
    },
    Kind {
        name: "area_shape",
        entered: "area_shape_entered",
        exited: "area_shape_exited",
        list: None,
        has_any: None,
    },
];

/// A listener's connections to one area, for one kind of node.
pub(super) struct Channel {
    pub(super) area: Gd<Node>,
    pub(super) kind: &'static Kind,
    pub(super) connections: Vec<Link>,
}

/// A node in an area, with the indices of its shape and the area's if those are asked for.
pub(super) type Visitor = (Gd<Node>, Option<Shapes>);

pub fn is_area(node: &Gd<Node>) -> bool {
    node.is_a("Area2D") || node.is_a("Area3D")
}

/// A rigid body announces its contacts by the same signals.
fn is_rigid(node: &Gd<Node>) -> bool {
    node.is_a("RigidBody2D") || node.is_a("RigidBody3D")
}

fn kind_of(signal: &StringName) -> Option<&'static Kind> {
    static SIGNALS: std::sync::LazyLock<[[StringName; 2]; 4]> =
        std::sync::LazyLock::new(|| KINDS.map(|kind| [kind.entered.into(), kind.exited.into()]));
    let at = SIGNALS.as_flattened().iter().position(|it| engine::raw::is_same_name(it, signal))?;
    Some(&KINDS[at / 2])
}

/// False if the area is sure to have no node of that kind in it, as most have not.
pub(super) fn may_have_visitors(area: InstanceId, kind: &Kind) -> bool {
    let ask = |getter| {
        let area = engine::node(area).filter(is_area)?;
        engine::raw::look(&area, |it| it.flag("is_monitoring") && it.flag(getter))
    };
    kind.has_any.and_then(ask).unwrap_or(true)
}

pub(super) fn channels(listener: &Gd<Node>) -> Vec<Channel> {
    channels_where(listener, |_, _| true)
}

pub(super) fn channels_where(
    listener: &Gd<Node>,
    is_wanted: fn(InstanceId, &Kind) -> bool,
) -> Vec<Channel> {
    let is_wanted =
        |area, signal: &StringName| kind_of(signal).is_some_and(|it| is_wanted(area, it));
    let mut channels = Vec::<Channel>::new();
    // A method of a value, such as an array's `append`, has no node, so the area stands for that.
    let id = listener.instance_id_unchecked();
    let incoming =
        engine::raw::script_id(listener).map(|_| signals::games_incoming_where(id, is_wanted));
    let to_values = (is_area(listener) || is_rigid(listener))
        .then(|| signals::outgoing_to_values(id, |signal| is_wanted(id, signal)));
    for connection in incoming.into_iter().chain(to_values).flatten() {
        let kind = kind_of(&connection.signal);
        let area = kind.and_then(|_| engine::node(connection.source));
        let area = area.filter(|area| is_area(area) || is_rigid(area));
        let (Some(kind), Some(area)) = (kind, area) else {
            continue;
        };
        if kind.list.is_none() {
            shape_pairs::watch(&area, kind.entered, kind.exited);
        }
        match channels.iter_mut().rfind(|old| old.area == area && old.kind.name == kind.name) {
            Some(channel) => channel.connections.push(connection),
            None => channels.push(Channel { area, kind, connections: vec![connection] }),
        }
    }
    channels
}

impl Channel {
    /// The kind and the area's path, without the numbers in names that the engine made up.
    pub(super) fn key(&self, listener: &Gd<Node>) -> String {
        let path = listener.get_path_to(&self.area).to_string();
        let names = path.split('/').map(|name| wsrf_core::address::stem_of(name).unwrap_or(name));
        format!("{} {}", self.kind.name, names.collect::<Vec<_>>().join("/"))
    }

    /// The area goes on listing a node that has left the tree, but has announced its exit.
    pub(super) fn present(&self) -> Vec<Visitor> {
        let is_rigid = engine::in_tree(&self.area) && is_rigid(&self.area);
        let flag = if is_rigid { name!("contact_monitor") } else { name!("monitoring") };
        if !engine::in_tree(&self.area) || !engine::get(&self.area, flag).booleanize() {
            return Vec::new();
        }
        let all: Vec<_> = match self.kind.list {
            Some(list) => {
                let list = if is_rigid { name!("get_colliding_bodies") } else { list() };
                let nodes = items_of(&engine::call(&self.area, list, &[]));
                nodes.iter().filter_map(|node| Some((node.object_id_unchecked()?, None))).collect()
            }
            None => shape_pairs::present(&self.area, self.kind.entered)
                .into_iter()
                .map(|(it, shapes)| (it, Some(shapes)))
                .collect(),
        };
        all.into_iter()
            .filter_map(|(node, shapes)| {
                Some((engine::node(node).filter(engine::in_tree)?, shapes))
            })
            .collect()
    }

    /// Calls the listener as the area's signal would.
    pub(super) fn announce(&self, signal: &str, (node, shapes): &Visitor) {
        for connection in self.connections.iter().filter(|it| it.signal == signal) {
            if !connection.is_heard() || !node.is_instance_valid() {
                continue;
            }
            let mut arguments = vec![node.to_variant()];
            if let Some(shapes) = shapes {
                let rid =
                    node.has_method("get_rid").then(|| engine::call(node, name!("get_rid"), &[]));
                arguments.insert(0, rid.unwrap_or(Rid::Invalid.to_variant()));
                arguments.extend(shapes.map(|index| index.to_variant()));
            }
            if connection.has(ConnectFlags::APPEND_SOURCE_OBJECT) {
                let is_unbound = signals::unbound_count(&connection.callable) > 0;
                arguments
                    .insert(if is_unbound { 0 } else { arguments.len() }, self.area.to_variant());
            }
            if connection.has(ConnectFlags::ONE_SHOT) {
                connection.disconnect();
            }
            if connection.has(ConnectFlags::DEFERRED) {
                connection.callable.call_deferred(&arguments);
            } else {
                connection.call(&arguments);
            }
        }
    }
}
