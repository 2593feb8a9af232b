//! Finds the properties that an actor's own animations drive.

use crate::runtime::runtime;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Driven {
    Property(StringName),
    Bone { bone: String, part: &'static str },
}

/// A set of animations, each with its track count, in case it is edited.
pub type Animations = Vec<(InstanceId, i32)>;
pub type Tracks = Rc<[(NodePath, Driven)]>;

const MAX_REMEMBERED: usize = 256;

/// Each driven node, with a property.
pub fn animated(mixer: &Gd<Node>) -> Vec<(InstanceId, StringName)> {
    let mixer = mixer.clone().cast::<AnimationMixer>();
    let Some(root) = mixer.get_node_or_null(&mixer.get_root_node()) else {
        return Vec::new();
    };
    let names = mixer.get_animation_list();
    let animations: Vec<_> = names
        .as_slice()
        .iter()
        .filter_map(|name| mixer.get_animation(&StringName::from(name)))
        .collect();
    let key = animations
        .iter()
        .map(|animation| (animation.instance_id(), animation.get_track_count()))
        .collect();
    let tracks = runtime().capture.tracks.with(|known| {
        if known.len() == MAX_REMEMBERED {
            known.clear();
        }
        known.entry(key).or_insert_with(|| distinct_tracks(&animations)).clone()
    });
    let resolve = |(path, driven): &(NodePath, Driven)| {
        let node = root.get_node_or_null(path)?;
        let property = match driven {
            Driven::Property(name) => name.clone(),
            Driven::Bone { bone, part } => super::bones::property(&node, bone, part)?,
        };
        Some((node.instance_id(), property))
    };
    tracks.iter().filter_map(resolve).collect()
}

fn distinct_tracks(animations: &[Gd<Animation>]) -> Tracks {
    let mut seen = FxHashSet::default();
    let tracks = animations.iter().flat_map(|animation| {
        (0..animation.get_track_count()).filter_map(|track| driven(animation, track))
    });
    let distinct = tracks.filter(|track| seen.insert(track.clone()));
    distinct.map(|(path, driven)| (NodePath::from(path.as_str()), driven)).collect()
}

/// A track into a value or a resource, as `modulate:a`, counts as driving the whole of it.
fn driven(animation: &Gd<Animation>, track: i32) -> Option<(String, Driven)> {
    let path = animation.track_get_path(track).to_string();
    let mut parts = path.split(':');
    let (node, first) = (parts.next()?, parts.next().unwrap_or_default().to_owned());
    let driven = match animation.track_get_type(track) {
        TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D
            if first.is_empty() =>
        {
            Driven::Property("transform".into())
        }
        _ if first.is_empty() => return None,
        TrackType::VALUE | TrackType::BEZIER => {
            let is_written = !super::is_structure(&first)
                && !["script", "assigned_animation"].contains(&first.as_str());
            is_written.then(|| Driven::Property(first.as_str().into()))?
        }
        TrackType::BLEND_SHAPE => Driven::Property(format!("blend_shapes/{first}").as_str().into()),
        TrackType::POSITION_3D => Driven::Bone { bone: first, part: "position" },
        TrackType::ROTATION_3D => Driven::Bone { bone: first, part: "rotation" },
        TrackType::SCALE_3D => Driven::Bone { bone: first, part: "scale" },
        _ => return None,
    };
    Some((if node.is_empty() { "." } else { node }.to_owned(), driven))
}
