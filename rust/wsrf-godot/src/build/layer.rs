//! Applies one scene's rows to a new actor. The steps and their order are those of the engine's
//! `SceneState::instantiate`.

use super::BuildError;
use super::bundle::{self, Source, StoredProperty};
use super::index::SceneIndex;
use super::locals::{self, Locals, SharedLocals};
use super::{Built, attach, construct, instantiate};
use crate::engine::signals::BoundMethod;
use crate::engine::{self, name};
use crate::refs::connection::Connection;
use crate::state::value;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use std::borrow::Cow;
use std::rc::Rc;

/// What one scene says about the actor.
pub(super) struct Layer<'a> {
    pub index: Rc<SceneIndex>,
    /// The root of that scene's instance.
    pub owner: InstanceId,
    /// The actor's path from that root.
    pub path: Cow<'a, str>,
    pub shared_locals: &'a SharedLocals,
}

impl Layer<'_> {
    /// The actor's own row, if this is the scene that makes it.
    pub fn row_of_actor(&self) -> Option<usize> {
        self.index.row_that_makes(&self.path)
    }

    /// Makes a row's node. Also returns whether the engine has set the row's properties already,
    /// except those that hold nodes.
    pub fn create(&self, row: usize) -> Result<(Gd<Node>, bool), BuildError> {
        let (bundle, row) = (&self.index.bundle, &self.index.bundle.rows[row]);
        let mut is_set_up = false;
        let name = bundle.node_name(row);
        // Only a scene can give a node a name like those that the engine makes up.
        let is_made_up = engine::own_name(name).is_none();
        let mut node = match bundle.source(row) {
            // Only the engine can tell the copy of a resource which scene it is local to.
            Source::Instance(scene)
                if bundle.properties(row).any(|property| locals::needs_scene(&property.value)) =>
            {
                is_set_up = true;
                let values = bundle.properties(row).filter(|property| !property.holds_nodes);
                instantiate(&bundle::inherited_scene(&scene, name, &values.collect::<Vec<_>>()))?
            }
            Source::Instance(scene) if is_made_up => {
                instantiate(&bundle::inherited_scene(&scene, name, &[]))?
            }
            Source::Class(class) if is_made_up => {
                instantiate(&bundle::scene_of_class(class, name))?
            }
            Source::Instance(scene) => instantiate(&scene)?,
            Source::Placeholder(path) => instantiate(&bundle::placeholder_scene(&path))?,
            // The engine too uses a plain node for a class that is missing.
            Source::Class(class) => construct(class).unwrap_or_else(|_| Node::new_alloc()),
            Source::Existing => {
                return Err(BuildError::MissingScene);
            }
        };
        if !is_made_up {
            node.set_name(name);
        }
        Ok((node, is_set_up))
    }

    /// The part of `path` below the actor, or `None` if it leads elsewhere.
    pub fn within_actor<'p>(&self, path: &'p str) -> Option<&'p str> {
        let rest = path.strip_prefix(&*self.path)?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// A node of the new actor, or a living one outside it.
    pub fn find(&self, root: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
        match self.within_actor(path) {
            _ if !root.is_instance_valid() => None,
            Some("") => Some(root.clone()),
            Some(rest) => root.get_node_or_null(rest),
            None if path.is_empty() => engine::node(self.owner),
            None => engine::node(self.owner)?
                .get_node_or_null(path)
                .filter(|node| !engine::is_dying(node.instance_id())),
        }
    }

    /// `is_root_set_up` is what [`Self::create`] returned for the actor's root.
    pub fn apply(&self, built: &mut Built, is_root_set_up: bool) -> Result<(), BuildError> {
        let bundle = &self.index.bundle;
        let root = built.root.clone();
        let mut locals = Locals::new(self, &root);
        let mut references = Vec::new();
        for at in self.index.rows(&self.path) {
            let (row, path) = (&bundle.rows[at], self.index.path(at));
            let is_new = row.makes_node() && path != self.path;
            let (parent_path, _) = path.rsplit_once('/').unwrap_or_default();
            let Some(found) = self.find(&root, if is_new { parent_path } else { path }) else {
                continue;
            };
            let (mut node, is_set_up) = match is_new {
                true => self.create(at)?,
                false => (found.clone(), is_root_set_up && row.makes_node()),
            };
            let written = bundle.properties(row).try_for_each(|property| {
                if !node.is_instance_valid() {
                } else if property.holds_nodes && !node.get_scene_instance_load_placeholder() {
                    references.push((node.clone(), path, property));
                } else if is_set_up {
                    locals.note_copies(&node, &property);
                } else if property.name == name!("script") {
                    return attach(&node, property.value.try_to().ok().as_ref());
                } else if property.name != name!("metadata/_edit_pinned_properties_") {
                    locals.write(&node, &property, row.is_from_other_scene());
                }
                Ok(())
            });
            if node.is_instance_valid() {
                for group in bundle.groups(row) {
                    node.add_to_group_ex(group).persistent(true).done();
                }
                if is_new {
                    built.owned.push((node.instance_id(), self.owner));
                    add_child(found, node, row.index);
                }
            }
            written?;
        }
        for (node, path, property) in references {
            set_nodes(&node, &property, |target| self.find(&root, &join(path, target)));
        }
        locals.finish();
        self.connect(built);
        Ok(())
    }

    fn connect(&self, built: &mut Built) {
        let bundle = &self.index.bundle;
        for (at, paths) in self.index.connections(&self.path) {
            let [Some(source), Some(target)] =
                paths.each_ref().map(|path| self.find(&built.root, path))
            else {
                continue;
            };
            let row = &bundle.connections[at];
            let method = BoundMethod {
                target: target.instance_id(),
                name: bundle.name(row.method).clone(),
                bound: row.binds.iter().map(|&bind| bundle.value(bind)).collect(),
                unbound: row.unbinds as usize,
            };
            let flags = ConnectFlags::from_ord(row.flags as u64) | ConnectFlags::PERSIST;
            let signal = bundle.name(row.signal).clone();
            let connection = Connection::to_method(source.instance_id(), signal, method, flags);
            if paths.iter().all(|path| self.within_actor(path).is_some()) {
                connection.make();
            } else {
                built.connections.push(connection);
            }
        }
    }
}

/// A setter may have freed the parent, and a script may free either node as it is parented.
fn add_child(mut parent: Gd<Node>, node: Gd<Node>, index: i32) {
    if !parent.is_instance_valid() {
        return node.free();
    }
    parent.add_child(&node);
    let both_live = parent.is_instance_valid() && node.is_instance_valid();
    if both_live && (0..parent.get_child_count() - 1).contains(&index) {
        parent.move_child(&node, index);
    }
}

/// Sets a property whose nodes the scene stores as paths.
fn set_nodes(node: &Gd<Node>, property: &StoredProperty, find: impl Fn(&str) -> Option<Gd<Node>>) {
    let resolve = |item: &Variant| match item.try_to::<NodePath>() {
        Ok(path) if !path.is_empty() => find(&path.to_string()).to_variant(),
        _ => Variant::nil(),
    };
    let (kind, items) = (property.value.get_type(), value::items_of(&property.value));
    let live = || Some(engine::get(node, property.name)).filter(|live| live.get_type() == kind);
    let nodes = match kind {
        VariantType::ARRAY => {
            live().map(|live| value::filled(&value::emptied(&live), items.iter().map(resolve)))
        }
        VariantType::DICTIONARY => live().map(|live| {
            let holds_objects = [name!("get_typed_key_builtin"), name!("get_typed_value_builtin")]
                .map(|getter| live.call(getter, &[]) == VariantType::OBJECT.ord().to_variant());
            let entries = items.iter().zip(holds_objects.into_iter().cycle()).map(|(item, may)| {
                let is_node = may && item.get_type() == VariantType::NODE_PATH;
                if is_node { resolve(item) } else { item.clone() }
            });
            // As in the engine, the entries that the script gave it stay.
            value::filled(&live, entries)
        }),
        _ => Some(resolve(&property.value)),
    };
    if let Some(nodes) = nodes {
        engine::set(node, property.name, &nodes);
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
