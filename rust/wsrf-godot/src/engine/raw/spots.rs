//! Has [`internals::find_spot`] search for the getters that only return a field.

use godot::classes::{ClassDb, Node};
use godot::obj::{Gd, Singleton};
use godot::prelude::*;

use super::getter::Getter;
use super::handle::Handle;
use super::method::{LENGTH_SHIFT, ReturnKind};
use crate::engine::internals;
use crate::runtime::runtime;

/// In Godot's source, each getter of these classes that a value can be tried on returns a field of
/// the node. Each comes with a class to try it on. Making particles would draw a random number.
const PLAIN: [(&str, &str); 31] = [
    ("Node", "Node"),
    ("Object", "Node"),
    ("CanvasItem", "Node2D"),
    ("Node3D", "Node3D"),
    ("Timer", "Timer"),
    ("Sprite2D", "Sprite2D"),
    ("AnimatedSprite2D", "AnimatedSprite2D"),
    ("SpriteBase3D", "Sprite3D"),
    ("VisualInstance3D", "MeshInstance3D"),
    ("GeometryInstance3D", "MeshInstance3D"),
    ("AnimationMixer", "AnimationPlayer"),
    ("AnimationPlayer", "AnimationPlayer"),
    ("CollisionObject2D", "Area2D"),
    ("CollisionObject3D", "Area3D"),
    ("Area2D", "Area2D"),
    ("Area3D", "Area3D"),
    ("CollisionShape2D", "CollisionShape2D"),
    ("CollisionShape3D", "CollisionShape3D"),
    ("CharacterBody2D", "CharacterBody2D"),
    ("CharacterBody3D", "CharacterBody3D"),
    ("RigidBody2D", "RigidBody2D"),
    ("RigidBody3D", "RigidBody3D"),
    ("PhysicsBody3D", "RigidBody3D"),
    ("RayCast2D", "RayCast2D"),
    ("RayCast3D", "RayCast3D"),
    ("AudioStreamPlayer2D", "AudioStreamPlayer2D"),
    ("AudioStreamPlayer3D", "AudioStreamPlayer3D"),
    ("MeshInstance3D", "MeshInstance3D"),
    ("Light2D", "PointLight2D"),
    ("Light3D", "OmniLight3D"),
    ("Skeleton3D", "Skeleton3D"),
];

/// The getters of those classes that work something out or ask another object, and those whose setter
/// refuses a value that is tried. Its error would reach the debugger even if the log were silenced.
const EXCEPTIONS: &[&str] = &[
    "get_bone_pose_position",
    "get_bone_pose_scale",
    "get_center_of_mass",
    "get_frame",
    "get_constant_force",
    "get_constant_torque",
    "is_contact_monitor_enabled",
    "get_lightmap_scale",
    "get_volume_db",
    "get_pitch_scale",
    "is_autoplay_enabled",
    "get_max_polyphony",
    "get_playback_type",
    "get_stream_paused",
    "has_stream_playback",
    "is_playing",
    "get_stream",
];

/// By the method and its argument.
pub type Spots = rustc_hash::FxHashMap<(usize, i64), Option<internals::Spot>>;

impl Getter {
    /// The same getter, with its spot if it has one. `write` gives a node a value for it.
    pub fn with_spot(self, write: impl Fn(&Gd<Node>, &Variant)) -> Self {
        let key = (self.method.bind.addr(), self.method.argument);
        let known = runtime().engine.spots.read(|known| known.get(&key).copied());
        let spot = known.unwrap_or_else(|| {
            let found = runtime().run_engine_code(|| self.search(write));
            runtime().engine.spots.with(|known| known.insert(key, found));
            found
        });
        Self { spot, ..self }
    }

    fn search(self, write: impl Fn(&Gd<Node>, &Variant)) -> Option<internals::Spot> {
        let (class, name) = self.method.name();
        let (_, class) = PLAIN.iter().find(|it| it.0 == class && !EXCEPTIONS.contains(&name))?;
        let (shape, values) = values_to_try(self.method.kind).filter(|_| self.slots.is_none())?;
        let mut node: Gd<Node> = ClassDb::singleton().instantiate(*class).try_to().ok()?;
        let handle = Handle::of(&node);
        let getter = Self { class: handle.class(), ..self };
        let trial = |value: &Variant| {
            write(&node, value);
            let mut reading = handle.read(&getter)?;
            // The node has a length or an address in place of these readings, so only an empty one is confirmed.
            match self.method.kind {
                ReturnKind::List => reading[0] >>= LENGTH_SHIFT,
                ReturnKind::Resource => {
                    reading[0] = InstanceId::try_from_i64(reading[0] as i64)
                        .and_then(super::look_up)
                        .map_or(0, |it| it.addr() as u64)
                }
                _ => {}
            }
            internals::Trial::of(handle.id(), &reading)
        };
        let trials: Option<Vec<_>> = values.iter().map(trial).collect();
        // Freeing a body makes the physics server wake the new ones that are yet to be captured.
        let has_twin = node.is_class("CollisionObject2D") || node.is_class("CollisionObject3D");
        if has_twin {
            node.queue_free()
        } else {
            node.free()
        }
        internals::find_spot(shape, &trials?, has_twin)
    }
}

fn values_to_try(kind: ReturnKind) -> Option<(internals::Shape, Vec<Variant>)> {
    fn all<T: ToGodot>(values: impl IntoIterator<Item = T>) -> Vec<Variant> {
        values.into_iter().map(|it| it.to_variant()).collect()
    }
    let numbers = [0.25, 0.75, 0.5];
    let row = |bytes| internals::Shape::Row(bytes / 4);
    Some(match kind {
        ReturnKind::Bool => (internals::Shape::Bits(1), all([false, true, false, true])),
        ReturnKind::Int => (internals::Shape::Bits(32), all([1, 2, 1, 2])),
        ReturnKind::Float => (internals::Shape::Float, all(numbers)),
        ReturnKind::Vector2 => {
            (row(size_of::<Vector2>()), all(numbers.map(|it| Vector2::new(it, 1.0 - it / 2.0))))
        }
        ReturnKind::Vector3 => (
            row(size_of::<Vector3>()),
            all(numbers.map(|it| Vector3::new(it, 1.0 - it / 2.0, it / 4.0))),
        ),
        ReturnKind::Color => (
            row(size_of::<Color>()),
            all([0.25, 0.75, 0.5].map(|it| Color::from_rgba(it, 0.125, 1.0 - it, it / 2.0))),
        ),
        ReturnKind::Rect2 => (
            row(size_of::<Rect2>()),
            all(numbers.map(|it| Rect2::from_components(it, -it, 1.0 + it, 2.0 + it))),
        ),
        ReturnKind::Aabb => (
            row(size_of::<Aabb>()),
            all(numbers.map(|it| Aabb::new(Vector3::new(it, -it, 3.0), Vector3::splat(1.0 + it)))),
        ),
        ReturnKind::NodePath => {
            (internals::Shape::Bits(usize::BITS), all(["a", "", "b"].map(NodePath::from)))
        }
        ReturnKind::Resource => {
            let class = [
                "CanvasItemMaterial",
                "PlaceholderMaterial",
                "PlaceholderTexture2D",
                "PlaceholderMesh",
                "Skin",
                "CircleShape2D",
                "PhysicsMaterial",
            ];
            let resources = class
                .into_iter()
                .filter(|it| ClassDb::singleton().class_exists(*it))
                .map(|it| ClassDb::singleton().instantiate(it));
            (internals::Shape::Bits(usize::BITS), resources.chain([Variant::nil()]).collect())
        }
        // Groups are written from an array, and metadata from a dictionary.
        ReturnKind::List => {
            let entries = |count: usize| {
                VarDictionary::from_iter(
                    (0..count).map(|at| (format!("entry{at}").to_variant(), true.to_variant())),
                )
            };
            let both = |it: VarDictionary| [it.keys_array().to_variant(), it.to_variant()];
            (internals::Shape::Length, [0, 2, 3].map(entries).into_iter().flat_map(both).collect())
        }
        _ => return None,
    })
}
