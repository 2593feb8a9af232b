//! Makes one actor from the rows that the scenes around it have for it, as the engine makes a
//! whole scene: the one that placed it first, then each that inherits or edits that one.

use super::index::{SceneIndex, plain};
use super::stored::{Locals, copy_typed};
use super::{Built, attach, complete, construct, instantiate, instantiate_file};
use crate::engine::{self, name, reflect};
use crate::value::{self, NodeRef, connection::Connection};
use godot::classes::{ResourceLoader, SceneState};
use godot::prelude::*;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

#[derive(Clone)]
pub struct Placement {
    owner: Rc<Owner>,
    path: Box<str>,
    /// Its own scene, if it is an instance.
    file: GString,
}

/// The root of a loaded scene.
struct Owner {
    node: NodeRef,
    file: String,
    outer: Option<Placement>,
}

thread_local! {
    /// Actors enter scene by scene, so the last owner is nearly always the next.
    static LAST_OWNER: RefCell<Weak<Owner>> = RefCell::default();
}

impl Placement {
    /// `None` if the owner, or a scene around it, has no file to load.
    pub(super) fn of(node: &Gd<Node>, owner: &Gd<Node>) -> Option<Self> {
        let last = LAST_OWNER
            .with_borrow(Weak::upgrade)
            .filter(|last| last.node.id() == owner.instance_id());
        let described = last.or_else(|| {
            let file = owner.get_scene_file_path();
            if file.is_empty() || !ResourceLoader::singleton().exists(&file) {
                return None;
            }
            let outer = match owner.get_owner() {
                Some(outer) => Some(Self::of(owner, &outer)?),
                None => None,
            };
            Some(Rc::new(Owner {
                node: NodeRef::new(owner.instance_id()),
                file: file.to_string(),
                outer,
            }))
        })?;
        LAST_OWNER.set(Rc::downgrade(&described));
        Some(Self {
            owner: described,
            path: engine::path_from(owner, node).into(),
            file: node.get_scene_file_path(),
        })
    }

    pub(super) fn is_instance(&self) -> bool {
        !self.file.is_empty()
    }

    pub(super) fn is_described(&self) -> bool {
        self.layers().iter().any(|layer| layer.creating_row().is_some())
    }

    fn layers(&self) -> Vec<Layer> {
        let mut layers = Vec::new();
        let (mut placement, mut path) = (self, self.path.to_string());
        loop {
            let start = layers.len();
            let indexes = std::iter::successors(SceneIndex::of(&placement.owner.file), |index| {
                index.base.clone()
            });
            let owner = placement.owner.node.node();
            layers.extend(indexes.map(|index| Layer {
                rows: index.rows(&path),
                index,
                owner: owner.clone(),
                path: path.clone(),
            }));
            layers[start..].reverse();
            let Some(outer) = &placement.owner.outer else {
                return layers;
            };
            (placement, path) = (outer, format!("{}/{path}", outer.path));
        }
    }

    pub(super) fn build(&self) -> Result<Built, String> {
        let layers = self.layers();
        let root = match layers.iter().find_map(|layer| Some((layer, layer.creating_row()?))) {
            Some((layer, row)) => create(&layer.index.state, row)?,
            // Code put the instance into its level before that entered the tree.
            None if self.is_instance() => instantiate_file(&self.file)?,
            None => {
                return Err(format!(
                    "the scene \"{}\" no longer describes it. Reload the level",
                    self.owner.file
                ));
            }
        };
        complete(Built::of(root), |built| layers.iter().try_for_each(|layer| layer.apply(built)))
    }
}

/// One scene's say about the actor.
struct Layer {
    index: Rc<SceneIndex>,
    rows: Vec<i32>,
    owner: Option<Gd<Node>>,
    /// The actor's, from that scene's root.
    path: String,
}

fn creates(state: &Gd<SceneState>, row: i32) -> bool {
    !state.get_node_type(row).is_empty()
        || state.is_node_instance_placeholder(row)
        || state.get_node_instance(row).is_some()
}

fn create(state: &Gd<SceneState>, row: i32) -> Result<Gd<Node>, String> {
    let mut node = match state.get_node_instance(row) {
        Some(scene) => instantiate(&scene)?,
        // Only the engine can make a placeholder, so the scene that it stood for takes its place.
        None if state.is_node_instance_placeholder(row) => {
            instantiate_file(&state.get_node_instance_placeholder(row))?
        }
        None => construct(&state.get_node_type(row))?,
    };
    node.set_name(&state.get_node_name(row));
    Ok(node)
}

impl Layer {
    fn creating_row(&self) -> Option<i32> {
        let state = &self.index.state;
        self.rows
            .first()
            .copied()
            .filter(|&row| self.index.path(row) == self.path && creates(state, row))
    }

    /// A node of the new actor, or a living one outside it.
    fn find(&self, built: &Built, path: &str) -> Option<Gd<Node>> {
        let root = Some(&built.root).filter(|root| root.is_instance_valid())?;
        let owner = self.owner.as_ref().filter(|owner| owner.is_instance_valid());
        match path.strip_prefix(&self.path) {
            Some("") => Some(root.clone()),
            Some(rest) if rest.starts_with('/') => root.get_node_or_null(&rest[1..]),
            _ if path.is_empty() => owner.cloned(),
            _ => owner?.get_node_or_null(path).filter(|node| !engine::is_dying(node.instance_id())),
        }
    }

    fn apply(&self, built: &mut Built) -> Result<(), String> {
        let state = &self.index.state;
        let mut locals = Locals::default();
        let mut references = Vec::new();
        for &row in &self.rows {
            let path = self.index.path(row);
            let Some(mut node) = self.node_for(built, row, path)? else {
                continue;
            };
            for at in 0..state.get_node_property_count(row) {
                let (property, value) =
                    (state.get_node_property_name(row, at), state.get_node_property_value(row, at));
                if property == *name!("script") {
                    value.try_to().map_or(Ok(()), |script| attach(&node, &script))?;
                } else if is_reference(&node, &property, &value) {
                    references.push((node.clone(), path, property, value));
                } else if node.is_instance_valid() {
                    locals.write(node.clone().upcast(), property, &value);
                }
            }
            for group in state
                .get_node_groups(row)
                .as_slice()
                .iter()
                .filter(|_| node.is_instance_valid())
                .collect::<Vec<_>>()
            {
                node.add_to_group_ex(&StringName::from(group)).persistent(true).done();
            }
        }
        for (node, path, property, value) in references {
            let mut resolve = |value: &Variant| match value.try_to::<NodePath>() {
                Ok(target) if target.is_empty() => Variant::nil(),
                Ok(target) => self.find(built, &join(path, &target.to_string())).to_variant(),
                Err(_) => value.clone(),
            };
            engine::set(
                &node,
                &property,
                &copy_typed(&value, &engine::get(&node, &property), &mut resolve),
            );
        }
        locals.show_viewports(|path| self.find(built, &plain(path)));
        self.connect(built);
        Ok(())
    }

    /// Makes the row's node, or finds the one whose properties the row overrides.
    fn node_for(
        &self,
        built: &mut Built,
        row: i32,
        path: &str,
    ) -> Result<Option<Gd<Node>>, String> {
        let state = &self.index.state;
        if path == self.path || !creates(state, row) {
            return Ok(self.find(built, path));
        }
        let Some(mut parent) =
            self.find(built, path.rsplit_once('/').map_or("", |(parent, _)| parent))
        else {
            return Ok(None);
        };
        let node = create(state, row)?;
        parent.add_child(&node);
        let index = state.get_node_index(row);
        if (0..parent.get_child_count()).contains(&index) {
            parent.move_child(&node, index);
        }
        built.owned.extend(
            self.owner.as_ref().map(|owner| (node.instance_id(), owner.instance_id_unchecked())),
        );
        Ok(Some(node))
    }

    fn connect(&self, built: &mut Built) {
        let state = &self.index.state;
        for at in self.index.connections(&self.path) {
            let ends = [state.get_connection_source(at), state.get_connection_target(at)]
                .map(|end| self.find(built, &plain(&end)));
            let [Some(source), Some(target)] = ends else {
                continue;
            };
            let connection = Connection::to_method(
                [source.instance_id(), target.instance_id()],
                state.get_connection_signal(at),
                state.get_connection_method(at),
                &state.get_connection_binds(at),
                state.get_connection_unbinds(at) as usize,
                i64::from(state.get_connection_flags(at)) | Connection::FROM_EDITOR,
            );
            if [source, target]
                .iter()
                .all(|end| *end == built.root || built.root.is_ancestor_of(end))
            {
                connection.make();
            } else {
                built.connections.push(connection);
            }
        }
    }
}

/// A scene stores an exported node as its path, and does not say so through its API.
fn is_reference(node: &Gd<Node>, property: &StringName, stored: &Variant) -> bool {
    let is_path = |value: &Variant| value.get_type() == VariantType::NODE_PATH;
    if !is_path(stored) && !value::items_of(stored).iter().any(is_path) {
        return false;
    }
    let live = engine::get(node, property);
    let holds_objects =
        |question| live.call(question, &[]) == VariantType::OBJECT.ord().to_variant();
    match live.get_type() {
        VariantType::ARRAY => holds_objects(name!("get_typed_builtin")),
        VariantType::DICTIONARY => {
            holds_objects(name!("get_typed_key_builtin"))
                || holds_objects(name!("get_typed_value_builtin"))
        }
        VariantType::NIL | VariantType::OBJECT if node.is_instance_valid() => {
            let variables = reflect::script_of(node).map(|script| reflect::variables(&script));
            let declared = variables
                .iter()
                .flat_map(|all| all.iter())
                .find(|variable| variable.name == *property);
            declared.map_or(!property.begins_with("metadata/"), |variable| {
                variable.declared == VariantType::OBJECT
            })
        }
        _ => false,
    }
}

/// Follows `relative` from the node at `path`.
fn join(path: &str, relative: &str) -> String {
    let mut parts: Vec<_> = path.split('/').collect();
    for part in relative.split('/').filter(|part| *part != ".") {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            _ = parts.pop()
        } else {
            parts.push(part)
        }
    }
    if relative.starts_with('/') { relative.to_owned() } else { parts.join("/") }
}
