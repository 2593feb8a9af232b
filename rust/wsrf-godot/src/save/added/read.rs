//! Reads the entries of added nodes. They can name only a scene that the game ships, a native node
//! class, or a script that the game has declared.

use super::write::as_actor;
use super::{CAPTURER, HELD, MADE, NAME, NODE, OWN_PARTS, PARENT, SCENE, declare, with_component};
use crate::actor::added::{AddedNode, Captured, Contents, Origin, Saved, variables};
use crate::actor::apply::added::{self, SavedReader};
use crate::build;
use crate::build::{Part, Recipe, Source};
use crate::engine::{self, Diagnostics, name, reflect};
use crate::save::classes::ActorClasses;
use crate::save::defaults::Defaults;
use crate::save::entries::{self, plain_value};
use crate::save::objects::{List, Reader};
use crate::save::resources;
use crate::state::capture::{self, Baseline, Selection};
use crate::world;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;
use wsrf_core::Key;
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::Token;

/// Why a saved node is not made.
#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("the game has no scene \"{0:.200}\" that could be added there")]
    Scene(String),
    #[error("the script \"{0:.200}\" has no class_name, and the actor's scripts do not preload it")]
    Script(String),
    #[error("a save may not add a {0:.64}")]
    Class(String),
    #[error("the actor no longer has the component \"{0:.200}\"")]
    Component(String),
    #[error("its entries are incomplete")]
    Incomplete,
}

/// The entries that say what each node is, by path and then by property.
struct Nodes<'a>(BTreeMap<&'a str, FxHashMap<&'a str, &'a Entry>>);

impl<'a> Nodes<'a> {
    fn of(entries: &'a [Entry], prefix: &str) -> Self {
        let mut nodes = BTreeMap::<_, FxHashMap<_, _>>::new();
        for entry in entries.iter().filter(|entry| &*entry.address.capturer == CAPTURER) {
            if let Some(path) = entry.address.component.strip_prefix(prefix) {
                nodes.entry(path).or_default().insert(&*entry.address.property, entry);
            }
        }
        Self(nodes)
    }

    fn value(&self, path: &str, property: &str) -> Option<Variant> {
        plain_value(self.0.get(path)?.get(property)?)
    }

    fn index(&self, path: &str) -> i32 {
        self.value(path, NODE).and_then(|index| index.try_to().ok()).unwrap_or(i32::MAX)
    }

    fn source(
        &self,
        path: &str,
        actor: &Baseline,
        classes: &mut ActorClasses,
    ) -> Result<Source, Refused> {
        let entries = self.0.get(path).ok_or(Refused::Incomplete)?;
        let class = &*entries.get(MADE).ok_or(Refused::Incomplete)?.address.class;
        if class.starts_with("Wsrf") || class == "InstancePlaceholder" {
            return Err(Refused::Class(class.into()));
        }
        let scene =
            entries.get(SCENE).map(|entry| scene_of(entry)).transpose()?.unwrap_or_default();
        let name = Some(self.value(path, MADE).unwrap_or_default().to_string())
            .filter(|name| !name.is_empty());
        let script = name
            .map(|name| {
                classes
                    .find(&name, actor)
                    .ok_or(Refused::Script(crate::save::classes::shown(&name).into()))
            })
            .transpose()?;
        let source = Source {
            class: class.into(),
            scene: scene.as_str().into(),
            script: script.map(|class| class.script),
        };
        declare(classes, &source);
        Ok(source)
    }

    /// The nodes below the root that code made, parents first, and siblings in their order.
    fn recipe(
        &self,
        actor: &Baseline,
        classes: &mut ActorClasses,
        mut refuse: impl FnMut(&str, Refused),
    ) -> Recipe {
        let mut made: Vec<_> = self
            .0
            .iter()
            .filter(|(path, entries)| **path != "." && entries.contains_key(MADE))
            .map(|(path, _)| *path)
            .collect();
        made.sort_by_cached_key(|path| (path.matches('/').count(), self.index(path)));
        let part = |path: &str| {
            let source =
                self.source(path, actor, classes).map_err(|cause| refuse(path, cause)).ok()?;
            Some(Part { path: path.into(), index: self.index(path), source })
        };
        Recipe(made.into_iter().filter_map(part).collect())
    }
}

fn scene_of(entry: &Entry) -> Result<String, Refused> {
    let Ok(Token::Shared { uid, path }) = Token::read(&mut &entry.value[..]) else {
        return Err(Refused::Incomplete);
    };
    let is_plain_scene = |path: &String| build::is_actor_scene(path) == Some(false);
    resources::resolve(uid, path)
        .ok()
        .filter(is_plain_scene)
        .ok_or_else(|| Refused::Scene(path.into()))
}

fn refusal(path: &str, cause: &Refused) -> String {
    format!("the save has the added node \"{path:.200}\", which is left out because {cause}")
}

/// Takes the entries of added nodes out of `entries`, and returns those nodes.
pub fn take_added(
    entries: &mut Vec<Entry>,
    actor: &world::FirstBaseline,
    list: List,
    diagnostics: &mut Diagnostics,
) -> Vec<Rc<AddedNode>> {
    let mut by_number = BTreeMap::<u32, Vec<Entry>>::new();
    // A node's name cannot hold a colon, so no component's path is taken for one of these.
    entries.retain(|entry| {
        let split = entry.address.component.strip_prefix('+').and_then(|rest| rest.split_once(':'));
        if let Some((Ok(number), path)) = split.map(|(number, path)| (number.parse(), path)) {
            by_number.entry(number).or_default().push(with_component(entry, path));
        }
        split.is_none()
    });
    if by_number.is_empty() {
        return Vec::new();
    }
    if !actor.own_nodes.is_enabled() {
        diagnostics.warn("the save has nodes that were added inside it, which are left out. It is a level's root now, so give those nodes a WsrfStateNode");
        return Vec::new();
    }
    let components: FxHashMap<_, _> = actor.baseline.paths().iter().cloned().zip(0..).collect();
    let read = |entries| read_node(entries, &actor.baseline, &components, list, diagnostics);
    by_number.into_values().filter_map(read).map(Rc::new).collect()
}

fn read_node(
    entries: Vec<Entry>,
    actor: &Baseline,
    components: &FxHashMap<String, u32>,
    list: List,
    diagnostics: &mut Diagnostics,
) -> Option<AddedNode> {
    let (nodes, mut classes) = (Nodes::of(&entries, ""), ActorClasses::default());
    // A name that starts with @ stands for one that the engine makes up.
    let name = nodes.value(".", NAME).map(|name| name.to_string()).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| "@unnamed".into());
    let component =
        |path: &str| components.get(path).copied().ok_or_else(|| Refused::Component(path.into()));
    let origin = match &engine::texts(&nodes.value(".", HELD).unwrap_or_default())[..] {
        [holder, variable, nth @ ..] => component(holder).map(|component| {
            let nth = nth.first().and_then(|nth| nth.parse().ok()).unwrap_or(0);
            Origin::Held(capture::SparePlace { component, variable: variable.as_str().into(), nth })
        }),
        _ => nodes.source(".", actor, &mut classes).map(Origin::Made),
    };
    let parent = nodes
        .value(".", PARENT)
        .ok_or(Refused::Incomplete)
        .and_then(|path| component(&path.to_string()));
    let found = parent.and_then(|parent| Ok((parent, origin?)));
    let (parent, origin) =
        found.inspect_err(|cause| diagnostics.warn(refusal(&name, cause))).ok()?;
    let recipe = nodes.recipe(actor, &mut classes, |path, cause| {
        diagnostics.warn(refusal(&format!("{name}/{path}"), &cause))
    });
    let (index, paths) = (nodes.index("."), nodes.0.keys().map(|&path| path.to_owned()).collect());
    let mut variables = FxHashMap::<String, Vec<usize>>::default();
    for (at, entry) in
        entries.iter().enumerate().filter(|(_, entry)| &*entry.address.capturer == capture::SCRIPT)
    {
        variables.entry(entry.address.component.to_string()).or_default().push(at);
    }
    let saved = Saved { paths, recipe, variables, entries, is_of_baseline: list == List::Baseline };
    Some(AddedNode::new(
        parent,
        name.as_str().into(),
        index,
        origin,
        Contents::Saved(Rc::new(saved)),
    ))
}

/// Reads the values of one actor's added nodes, once those have been made.
pub struct AddedReader(pub Key);

fn list_of(saved: &Saved) -> List {
    if saved.is_of_baseline { List::Baseline } else { List::State }
}

impl SavedReader for AddedReader {
    fn write_early(&self, saved: &Saved, path: &str, node: &Gd<Node>) {
        let entries = saved.variables.get(path).into_iter().flatten().map(|&at| &saved.entries[at]);
        if let Some(actor) = world::data(self.0, |data| data.first.clone()).flatten() {
            write_early(entries, &actor.baseline, list_of(saved), node);
        }
    }

    fn read(&self, saved: &Saved, captured: &mut Captured, diagnostics: &mut Diagnostics) {
        let found =
            world::record(self.0, |record| Some((record.data.first.clone()?, record.container())));
        let Some((actor, container)) = found.flatten() else {
            return;
        };
        let values = saved
            .entries
            .iter()
            .filter(|entry| &*entry.address.capturer != CAPTURER)
            .cloned()
            .collect();
        let first = as_actor(captured, &actor);
        captured.delta =
            entries::read(values, &first, container, list_of(saved), &mut Vec::new(), diagnostics)
                .delta;
        crate::save::write_pending_objects();
        // The others were made by its `_ready`, and would be saved twice.
        captured.delta.connected.retain(|connection| connection.is_cut());
    }
}

/// Writes the variables among `entries` that [`variables::can_write_early`]. What is wrong with one
/// is reported when they are all read again.
fn write_early<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    actor: &Baseline,
    list: List,
    node: &Gd<Node>,
) {
    let script = node.is_instance_valid().then(|| reflect::script_of(node)).flatten();
    let declared = script.map(|script| reflect::variables(&script)).unwrap_or_default();
    for entry in entries {
        let name = StringName::from(&*entry.address.property);
        if declared.iter().any(|variable| variable.name == name)
            && variables::can_write_early(node, &name)
            && let Some(value) = Reader::new(actor, list)
                .read_alone(&entry.value, Defaults::of_node(node, &entry.address.property))
        {
            value.restore(node, &name);
        }
    }
}

/// Has a runtime actor that is made from a save get the components that code had given it, after
/// its own `_ready` and before its baseline is taken.
pub fn make_parts_when_ready(key: Key, actor: &Gd<Node>) {
    let has_parts = |entries: &&Vec<Entry>| {
        entries.iter().any(|entry| entry.address.component.starts_with(OWN_PARTS))
    };
    let entries = world::data(key, |data| {
        data.saved().map(|saved| &saved.baseline).filter(has_parts).cloned()
    });
    let Some(entries) = entries.flatten() else {
        return;
    };
    let id = actor.instance_id();
    engine::once(actor, name!("ready"), move || {
        let mut diagnostics = Diagnostics::default();
        if let Some(actor) = engine::node(id) {
            make_parts(&actor, &entries, &mut diagnostics);
        }
        diagnostics.log(|| world::label(key));
    });
}

fn make_parts(actor: &Gd<Node>, entries: &[Entry], diagnostics: &mut Diagnostics) {
    let (nodes, present) = (Nodes::of(entries, OWN_PARTS), capture::nodes_by_path(actor));
    if nodes.0.keys().all(|&path| present.contains_key(path)) {
        return;
    }
    // It has no baseline yet that could tell which scripts it names.
    let Some(so_far) =
        Baseline::capture(actor, &Selection::default(), |_| false, &mut Diagnostics::default())
    else {
        return;
    };
    let recipe = nodes.recipe(&so_far, &mut ActorClasses::default(), |path, cause| {
        diagnostics.warn(refusal(path, &cause))
    });
    let mut variables = FxHashMap::<&str, Vec<&Entry>>::default();
    for entry in entries.iter().filter(|entry| &*entry.address.capturer == capture::SCRIPT) {
        variables.entry(&entry.address.component).or_default().push(entry);
    }
    let prepare = |at: usize, node: &Gd<Node>| {
        let entries = variables.get(recipe.0[at].path.as_str()).into_iter().flatten().copied();
        write_early(entries, &so_far, List::Baseline, node);
    };
    _ = added::complete(actor, &recipe, |_| true, prepare, diagnostics);
}
