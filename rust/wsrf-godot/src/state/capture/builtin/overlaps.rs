//! Keeps what a script has heard from areas in step with its variables.
//!
//! A pressure plate counts the bodies that enter and leave it. Once its counter has been written,
//! the area's next signals would start from the wrong overlaps. So each listener's overlaps are
//! captured with its variables. After a restore it is muted until the physics step has run, and is
//! then told the difference between the overlaps that it knows and the present ones.

pub use super::area_channels::is_area;
use super::area_channels::{Visitor, channels, channels_where, may_have_visitors};
use super::shape_pairs::Shapes;
use crate::engine::signals::Link;
use crate::engine::{self, reflect};
use crate::runtime::runtime;
use crate::state::capture::rules::{Role, Write};
use crate::state::capture::{Baseline, Change, Delta, Field, Stage};
use crate::state::value::{Value, items_of};
use godot::classes::object::ConnectFlags;
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use std::collections::BTreeMap;

/// No property can have this name.
pub const LABEL: &str = "overlaps/known";

pub fn label() -> &'static StringName {
    static NAME: std::sync::LazyLock<StringName> = std::sync::LazyLock::new(|| LABEL.into());
    &NAME
}

/// A node that a listener knows to be in an area. It is text, so that a save can hold it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Overlap {
    /// See [`Channel::key`].
    channel: String,
    /// From the listener. For a pair of shapes, their two indices follow as `:3:0`.
    path: String,
    class: String,
    mark: Mark,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    None,
    /// A variable of the listener held the node, in a save of the first release that has no
    /// references to nodes.
    Held,
    /// The engine was about to announce its exit, and then its entry.
    Anew,
}

/// Each mark as a save has it.
const MARKS: [(Mark, &str); 3] = [(Mark::None, ""), (Mark::Held, "held"), (Mark::Anew, "anew")];

/// A listener that is muted.
struct Waiting {
    known: Vec<Overlap>,
    muted: Vec<Link>,
    /// The physics step has run since it was restored, or will have by the next physics frame.
    has_stepped: bool,
}

#[derive(Default)]
pub struct Listeners {
    waiting: BTreeMap<InstanceId, Waiting>,
    is_scheduled: bool,
}

/// Whether a node needs [`field`]. An area's own script may begin to listen at any time.
pub fn may_listen(node: &Gd<Node>, has_script: bool) -> bool {
    (has_script && is_area(node)) || !channels(node).is_empty()
}

/// Overlaps come and go without the actor having changed, so they are only kept for later.
pub fn field() -> Field {
    Field {
        read: Some(read),
        write: Write::ByFinish,
        role: Role::Progress,
        is_optional: true,
        ..Field::new(LABEL.into(), super::COLLISION, Stage::Other)
    }
}

/// What the engine has announced to the listener so far.
fn heard(listener: &Gd<Node>) -> Vec<Overlap> {
    let channels = channels_where(listener, may_have_visitors);
    let mut overlaps = Vec::new();
    for channel in channels.iter().filter(|_| listener.is_inside_tree()) {
        overlaps.extend(channel.present().iter().map(|(node, shapes)| Overlap {
            channel: channel.key(listener),
            path: listener.get_path_to(node).to_string()
                + &shapes.map(|[a, b]| format!(":{a}:{b}")).unwrap_or_default(),
            class: node.get_class().to_string(),
            mark: Mark::None,
        }));
    }
    overlaps.sort();
    overlaps
}

/// The objects in the listener's variables, or directly in their arrays and dictionaries.
fn held_objects(listener: &Gd<Node>) -> Vec<InstanceId> {
    let variables = reflect::script_of(listener).map(|script| reflect::variables(&script));
    let values = variables.iter().flat_map(|all| all.iter());
    let values = values.map(|variable| engine::variables::read(listener, &variable.name));
    let values = values.flat_map(|value| items_of(&value).into_iter().chain([value]));
    values.filter_map(|value| value.object_id_unchecked()).collect()
}

fn read(listener: &Gd<Node>, _: &StringName) -> Variant {
    let waiting = runtime().capture.area_listeners.read(|listeners| {
        listeners.waiting.get(&listener.instance_id()).map(|waiting| waiting.known.clone())
    });
    to_value(&waiting.unwrap_or_else(|| heard(listener)))
}

fn to_value(known: &[Overlap]) -> Variant {
    if known.is_empty() {
        return Variant::nil();
    }
    let texts =
        known.iter().flat_map(|it| [&*it.channel, &it.path, &it.class, MARKS[it.mark as usize].1]);
    engine::packed(texts).to_variant()
}

impl Overlap {
    fn parse(value: &Value) -> Vec<Self> {
        let texts = if let Value::Plain(value) = value { engine::texts(value) } else { Vec::new() };
        let overlaps = texts.as_chunks().0.iter().cloned().map(|[channel, path, class, mark]| {
            let mark = MARKS.iter().find(|it| it.1 == mark).map_or(Mark::None, |it| it.0);
            Self { channel, path, class, mark }
        });
        overlaps.collect()
    }

    fn node(&self, listener: &Gd<Node>) -> Option<Gd<Node>> {
        let node = engine::in_tree(listener).then(|| listener.get_node_or_null(&self.path))??;
        (node.get_class() == self.class.as_str()).then_some(node)
    }

    fn shapes(&self) -> Option<Shapes> {
        let (other, own) = self.path.split_once(':')?.1.split_once(':')?;
        Some([other.parse().ok()?, own.parse().ok()?])
    }

    fn is_among(&self, objects: &[InstanceId], listener: &Gd<Node>) -> bool {
        self.node(listener).is_some_and(|node| objects.contains(&node.instance_id()))
    }

    /// An empty node to announce the exit of one that no longer exists. A save names the class, so
    /// only those that an area can report are made.
    fn substitute(&self) -> Option<Gd<Node>> {
        let classes = ClassDb::singleton();
        let is_reported = ["CollisionObject2D", "CollisionObject3D"]
            .iter()
            .any(|base| classes.is_parent_class(&self.class, *base));
        let can_make = is_reported && classes.can_instantiate(&self.class);
        let mut node: Gd<Node> =
            can_make.then(|| classes.instantiate(&self.class))?.try_to().ok()?;
        node.queue_free();
        Some(node)
    }
}

impl Baseline {
    /// Call this once the actor's variables have been given their values in `target`.
    pub fn rewind_overlaps(&self, target: &Delta) {
        for (at, field, listener) in self.listeners() {
            rewind(&listener, Overlap::parse(&self.target_value(target, at, field)));
        }
    }

    /// The areas whose `monitoring` has been `written`. The engine then takes their shapes out of the
    /// space and puts them in again, so every other area hears them leave and enter.
    pub fn areas_put_in_anew(&self, written: &Delta) -> impl Iterator<Item = InstanceId> {
        written.changes.iter().filter_map(|change| {
            let (at, field) = change.place();
            let layout = &self.components[at].captured.layout;
            (layout.traits.is_area && &*layout.fields[field].label == "monitoring")
                .then(|| self.components[at].handle.id())
        })
    }

    /// The known overlaps of each listener that is about to hear of one of those areas again.
    pub fn overlaps_to_hear_anew(&self, areas: &[InstanceId]) -> Delta {
        let change = |(at, field, listener): (usize, usize, Gd<Node>)| {
            let mut known = heard(&listener);
            let again = known.iter_mut().filter(|it| it.is_among(areas, &listener));
            (again.map(|it| it.mark = Mark::Anew).count() > 0).then(|| Change {
                component: at as u32,
                field: field as u32,
                value: Value::Plain(to_value(&known)),
                version: 1,
            })
        };
        Delta { changes: self.listeners().filter_map(change).collect(), ..Delta::default() }
    }

    /// The components that have [`field`], each with where that lies and with its node.
    fn listeners(&self) -> impl Iterator<Item = (usize, usize, Gd<Node>)> {
        let components = self.components.iter().enumerate();
        components.filter_map(|(at, it)| Some((at, it.captured.layout.known_overlaps?, it.node()?)))
    }
}

fn rewind(listener: &Gd<Node>, mut known: Vec<Overlap>) {
    let id = listener.instance_id();
    if known.iter().any(|it| it.mark == Mark::Held) {
        // A script that has lost its reference to a node must hear of that node again.
        let held = held_objects(listener);
        known.retain(|it| it.mark != Mark::Held || it.is_among(&held, listener));
        known.iter_mut().for_each(|it| it.mark = Mark::None);
    }
    stop_waiting(id);
    if !engine::in_tree(listener) || heard(listener) == known {
        return;
    }
    let channels = channels(listener);
    channels
        .iter()
        .map(|it| &it.area)
        .filter(|it| is_area(it))
        .for_each(super::bodies::refresh_area);
    let muted: Vec<_> = channels.into_iter().flat_map(|channel| channel.connections).collect();
    muted.iter().for_each(Link::mute);
    let is_paused = listener.get_tree().is_paused();
    let has_stepped = Engine::singleton().is_in_physics_frame() && !is_paused;
    runtime()
        .capture
        .area_listeners
        .with(|listeners| listeners.waiting.insert(id, Waiting { known, muted, has_stepped }));
    schedule();
}

/// Gives the listener its connections back.
fn stop_waiting(listener: InstanceId) -> Option<Waiting> {
    let waiting = runtime().capture.area_listeners.with(|all| all.waiting.remove(&listener))?;
    waiting.muted.iter().for_each(Link::unmute);
    Some(waiting)
}

fn schedule() {
    let was_scheduled = runtime()
        .capture
        .area_listeners
        .with(|listeners| std::mem::replace(&mut listeners.is_scheduled, true));
    if let Some(mut tree) = engine::tree().filter(|_| !was_scheduled) {
        let callback = Callable::from_fn("WSRF", |_| on_physics_frame());
        tree.connect_flags("physics_frame", &callback, ConnectFlags::ONE_SHOT);
    }
}

/// The areas have just announced what the last step found. No step runs while the tree is paused.
fn on_physics_frame() {
    let is_paused = engine::tree().is_none_or(|tree| tree.is_paused());
    let due: Vec<_> = runtime().capture.area_listeners.with(|listeners| {
        listeners.is_scheduled = false;
        let waiting = listeners.waiting.iter_mut().filter(|_| !is_paused);
        waiting
            .filter_map(|(id, it)| std::mem::replace(&mut it.has_stepped, true).then_some(*id))
            .collect()
    });
    for id in due {
        let waiting = stop_waiting(id);
        if let (Some(waiting), Some(listener)) = (waiting, engine::node(id).filter(engine::in_tree))
        {
            announce_difference(&listener, &waiting.known);
        }
    }
    if runtime().capture.area_listeners.read(|listeners| !listeners.waiting.is_empty()) {
        schedule();
    }
}

fn announce_difference(listener: &Gd<Node>, known: &[Overlap]) {
    let channels = channels(listener);
    let (mut exits, mut entries) = (Vec::new(), Vec::new());
    for channel in &channels {
        let key = channel.key(listener);
        let mut new: BTreeMap<_, _> =
            channel.present().into_iter().map(|it| ((it.0.instance_id(), it.1), it)).collect();
        let mut lost = Vec::new();
        for overlap in known.iter().filter(|overlap| overlap.channel == key) {
            match overlap.node(listener) {
                Some(node)
                    if overlap.mark != Mark::Anew
                        && new.remove(&(node.instance_id(), overlap.shapes())).is_some() => {}
                Some(node) => exits.push((channel, channel.kind.exited, (node, overlap.shapes()))),
                None => lost.push(overlap),
            }
        }
        for overlap in lost {
            // A node that was made again by a load may have another name or parent.
            let is_alike = |(node, shapes): &&Visitor| {
                node.get_class() == overlap.class.as_str() && *shapes == overlap.shapes()
            };
            match new.values().find(is_alike).cloned() {
                Some((node, shapes)) => drop(new.remove(&(node.instance_id(), shapes))),
                None => exits.extend(
                    overlap
                        .substitute()
                        .map(|node| (channel, channel.kind.exited, (node, overlap.shapes()))),
                ),
            }
        }
        entries.extend(new.into_values().map(|node| (channel, channel.kind.entered, node)));
    }
    // A handler that asks for a reset may mute the listener again, and then nothing is connected.
    for (channel, signal, node) in exits.into_iter().chain(entries) {
        channel.announce(signal, &node);
    }
}
