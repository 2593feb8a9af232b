//! The engine's nodes that look another node up by its path once, and then keep it.

use crate::engine::IsA;
use crate::engine::raw::{self, Class, Getter};
use crate::engine::{self, Handle, name, reflect};
use crate::runtime::runtime;
use godot::classes::{AnimationLibrary, AnimationMixer};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::rc::Rc;

/// Where a class has its paths, and how it is made to look them up again.
#[derive(Clone, Copy, PartialEq)]
enum Lookup {
    /// The property's setter looks the path up.
    Set(&'static str),
    /// The setter ignores a path that it has already.
    ClearAndSet(&'static str),
    /// As `ClearAndSet`. A joint also notes the poses of its bodies, which the reset has changed.
    Joint(&'static str),
    ExternalSkeleton,
    Tracks,
    /// A texture that may be a `ViewportTexture`.
    ViewportTexture,
    Modifications,
    /// The attachments of a soft body's pinned points.
    Attachments,
}

use Lookup::{ClearAndSet, Joint, Set};

/// Classes that few levels have many of. Their paths may be assigned at any time.
const DEDICATED: &[(&str, Lookup)] = &[
    ("AnimationMixer", Lookup::Tracks),
    ("AnimationTree", Set("anim_player")),
    ("BoneAttachment3D", Lookup::ExternalSkeleton),
    ("CSGPolygon3D", Set("path_node")),
    ("Joint2D", Joint("node_a")),
    ("Joint2D", Joint("node_b")),
    ("Joint3D", Joint("node_a")),
    ("Joint3D", Joint("node_b")),
    ("MultiplayerSpawner", Set("spawn_path")),
    ("MultiplayerSynchronizer", ClearAndSet("root_path")),
    ("RemoteTransform2D", ClearAndSet("remote_path")),
    ("RemoteTransform3D", ClearAndSet("remote_path")),
    ("Skeleton2D", Lookup::Modifications),
    ("SkeletonIK3D", Set("target_node")),
    ("SoftBody3D", Lookup::Attachments),
    ("VisibleOnScreenEnabler2D", ClearAndSet("enable_node_path")),
    ("VisibleOnScreenEnabler3D", ClearAndSet("enable_node_path")),
    ("XRFaceModifier3D", Set("target")),
];

/// Classes whose nodes rarely have such a path. One that has none when it is first read is dropped.
const COMMON: &[(&str, Lookup)] = &[
    ("Area3D", Set("wind_source_path")),
    ("GPUParticles2D", Set("sub_emitter")),
    ("GPUParticles3D", Set("sub_emitter")),
    ("MeshInstance3D", Set("skeleton")),
    ("Node3D", Set("visibility_parent")),
    ("Polygon2D", ClearAndSet("skeleton")),
    ("Sprite2D", Lookup::ViewportTexture),
    ("Sprite3D", Lookup::ViewportTexture),
    ("TextureRect", Lookup::ViewportTexture),
];

pub struct ClassLookups {
    /// Each with the name of its property and its getter, if it has them.
    all: Vec<(Lookup, StringName, Option<Getter>)>,
    is_dedicated: bool,
}

fn lookups_of(node: &Gd<Node>, class: Class) -> Rc<ClassLookups> {
    let read = || {
        let applies = |(class, _): &&(&'static str, Lookup)| node.is_a(class);
        let all = DEDICATED.iter().chain(COMMON).filter(applies).map(|&(_, lookup)| {
            let property = match lookup {
                Set(property) | ClearAndSet(property) | Joint(property) => property,
                Lookup::ExternalSkeleton => "external_skeleton",
                Lookup::ViewportTexture => "texture",
                Lookup::Tracks | Lookup::Modifications | Lookup::Attachments => "",
            };
            let write =
                |node: &Gd<Node>, value: &Variant| engine::set(node, &property.into(), value);
            (lookup, property.into(), Getter::find(node, property).map(|it| it.with_spot(write)))
        });
        let is_dedicated = DEDICATED.iter().any(|entry| applies(&entry));
        Rc::new(ClassLookups { all: all.collect(), is_dedicated })
    };
    runtime().refs.lookups.read(|classes| classes.get(&class).cloned()).unwrap_or_else(|| {
        let found: Rc<ClassLookups> = read();
        runtime().refs.lookups.with(|classes| classes.insert(class, found.clone()));
        found
    })
}

/// Stands for the child of `parent` with this name, whichever node that is. The target of a path
/// may be freed before the path is read, so its id cannot be used.
pub(super) fn place_key(parent: Option<InstanceId>, name: &StringName) -> u64 {
    FxBuildHasher.hash_one((parent, name.hash_u32()))
}

/// Follows the paths of one node after another.
#[derive(Default)]
pub(super) struct PathSearch {
    /// The nodes that each library animates. Instances of a scene share their libraries.
    tracks: FxHashMap<InstanceId, Rc<[Route]>>,
    /// The [`place_key`] of each step on the last holder's paths.
    pub places: Vec<u64>,
}

/// The node that the routes start from, and those routes.
type RoutesFrom = (Gd<Node>, Rc<[Route]>);

impl PathSearch {
    /// Refreshes the paths that lead into an actor for which `is_new` holds. Returns whether the
    /// node is worth reading again after later respawns.
    pub fn repair(&mut self, holder: &Gd<Node>, is_new: &dyn Fn(InstanceId) -> bool) -> bool {
        self.places.clear();
        let Some(handle) = raw::look(holder, |it| it.handle()) else {
            return false;
        };
        let lookups = lookups_of(holder, handle.class());
        for (lookup, property, getter) in &lookups.all {
            // A freed node reads as anything.
            if getter.is_some_and(|it| handle.reads_as(&it, &[0])) || !handle.is_alive() {
                continue;
            }
            let (mut needs_refresh, around) = (false, handle.ancestry(None));
            for (start, routes) in self.routes(holder, *lookup, property) {
                for target in routes.iter().filter_map(|route| self.follow(start.clone(), route)) {
                    // A path within one new actor was looked up when that entered the tree.
                    let is_apart = |(node, _): &&(InstanceId, bool)| {
                        matches!(lookup, Joint(_)) || around.iter().all(|(above, _)| above != node)
                    };
                    let way_up = Handle::of(&target).ancestry(None);
                    needs_refresh =
                        needs_refresh || way_up.iter().take_while(is_apart).any(|it| is_new(it.0));
                }
            }
            if needs_refresh && holder.is_inside_tree() {
                refresh(holder, *lookup, property);
            }
        }
        (lookups.is_dedicated || !self.places.is_empty()) && handle.is_alive()
    }

    /// The paths, with the node that they start from.
    fn routes(
        &mut self,
        holder: &Gd<Node>,
        lookup: Lookup,
        property: &StringName,
    ) -> Vec<(Gd<Node>, Rc<[Route]>)> {
        let from = |start: &Gd<Node>, path: Variant| {
            let path = path.try_to::<NodePath>().ok().filter(|path| !path.is_empty())?;
            Some((start.clone(), [route_of(&path)].into()))
        };
        match lookup {
            Lookup::Tracks => self.track_paths(holder).unwrap_or_default(),
            Lookup::ViewportTexture => {
                let texture = engine::get(holder, property).object_id_unchecked();
                let texture = texture
                    .filter(|&it| raw::is_of_class(it, "ViewportTexture"))
                    .and_then(engine::signals::object);
                let path = texture.map(|texture| engine::get(&texture, name!("viewport_path")));
                let path = path.filter(|path| !path.is_nil());
                Vec::from_iter(path.and_then(|path| from(&holder.get_owner()?, path)))
            }
            Lookup::Modifications | Lookup::Attachments => {
                let properties = path_properties(holder, lookup).into_iter();
                properties.filter_map(|(on, name)| from(holder, engine::get(&on, &name))).collect()
            }
            _ => Vec::from_iter(from(holder, engine::get(holder, property))),
        }
    }

    fn track_paths(&mut self, holder: &Gd<Node>) -> Option<Vec<RoutesFrom>> {
        let mixer = engine::cast::<AnimationMixer>(holder)?;
        let root = self.follow(holder.clone(), &route_of(&mixer.get_root_node()))?;
        let mut paths = Vec::new();
        for name in mixer.get_animation_library_list().iter_shared() {
            let library = mixer.get_animation_library(&name)?;
            let tracks = self.tracks.entry(library.instance_id());
            paths.push((root.clone(), tracks.or_insert_with(|| animated_nodes(&library)).clone()));
        }
        Some(paths)
    }

    /// The node that `route` leads to. Notes the places on the way, up to the first that is empty.
    fn follow(&mut self, node: Gd<Node>, route: &Route) -> Option<Gd<Node>> {
        route.iter().try_fold(node, |node, step| match step {
            Step::Top => engine::ancestry(&node).last(),
            Step::Up => raw::parent(&node),
            Step::Down { name, is_unique, path } => {
                self.places
                    .push(place_key((!is_unique).then(|| node.instance_id_unchecked()), name));
                node.get_node_or_null(path)
            }
        })
    }
}

type Route = Box<[Step]>;

enum Step {
    Top,
    Up,
    /// `path` has this step alone.
    Down {
        name: StringName,
        is_unique: bool,
        path: NodePath,
    },
}

fn route_of(path: &NodePath) -> Route {
    let step = |name: StringName| {
        if raw::is_same_name(&name, name!("..")) {
            return Some(Step::Up);
        }
        let (text, path) = (GString::from(&name), NodePath::from(&name));
        let (is_unique, name) = (text.begins_with("%"), (&text.trim_prefix("%")).into());
        (text != ".").then_some(Step::Down { name, is_unique, path })
    };
    let names =
        (usize::from(path.is_absolute())..path.get_name_count()).map(|at| path.get_name(at));
    path.is_absolute().then_some(Step::Top).into_iter().chain(names.filter_map(step)).collect()
}

/// The paths of the nodes that a library's tracks change, each once.
fn animated_nodes(library: &Gd<AnimationLibrary>) -> Rc<[Route]> {
    let mut paths = FxHashSet::default();
    let names = library.get_animation_list();
    for animation in names.iter_shared().filter_map(|name| library.get_animation(&name)) {
        let tracks = 0..animation.get_track_count();
        paths.extend(tracks.map(|track| animation.track_get_path(track).get_concatenated_names()));
    }
    paths.iter().map(|path| route_of(&path.into())).collect()
}

/// The properties with paths, for the classes that have any number of them.
fn path_properties(holder: &Gd<Node>, lookup: Lookup) -> Vec<(Gd<Object>, StringName)> {
    let mut objects = vec![holder.clone().upcast::<Object>()];
    if lookup == Lookup::Modifications {
        let stack = engine::get(holder, name!("modification_stack")).try_to::<Gd<Object>>().ok();
        let modifications = stack.iter().flat_map(|stack| {
            let count = engine::get(stack, name!("modification_count")).to::<i64>();
            (0..count).map(|at| engine::call(stack, name!("get_modification"), &[at.to_variant()]))
        });
        objects = modifications.filter_map(|modification| modification.try_to().ok()).collect();
    }
    let is_path = |property: &reflect::Property| {
        property.declared == VariantType::NODE_PATH
            && (lookup == Lookup::Modifications || property.name.begins_with("attachments/"))
    };
    let of_object = |object: Gd<Object>| {
        let paths = reflect::properties(&object).into_iter().filter(is_path);
        paths.map(move |property| (object.clone(), property.name))
    };
    objects.into_iter().flat_map(of_object).collect()
}

fn refresh(holder: &Gd<Node>, lookup: Lookup, property: &StringName) {
    let set_again = |name: &StringName| engine::set(holder, name, &engine::get(holder, name));
    let clear_and_set = |object: Gd<Object>, name: &StringName| {
        let path = engine::get(&object, name);
        engine::set(&object, name, &NodePath::default().to_variant());
        engine::set(&object, name, &path);
    };
    match lookup {
        Set(_) => set_again(property),
        ClearAndSet(_) | Joint(_) => clear_and_set(holder.clone().upcast(), property),
        Lookup::ExternalSkeleton => set_again(name!("use_external_skeleton")),
        Lookup::Tracks => _ = engine::call(holder, name!("clear_caches"), &[]),
        Lookup::ViewportTexture => {
            if let Ok(texture) = engine::get(holder, property).try_to() {
                clear_and_set(texture, name!("viewport_path"));
            }
        }
        Lookup::Modifications | Lookup::Attachments => {
            for (object, name) in path_properties(holder, lookup) {
                engine::set(&object, &name, &engine::get(&object, &name));
            }
        }
    }
}
