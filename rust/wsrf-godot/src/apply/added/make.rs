//! Makes nodes again that code had added inside an actor.

use super::{SavedReader, check_idle, detach};
use crate::added::{
    self, AddedNode, Captured, Contents, MadeInCode, Origin, Part, Saved, variables,
};
use crate::apply::{make_room, remove};
use crate::capture::{self, Delta, Selection};
use crate::engine::{self, Busy, Diagnostics};
use crate::events;
use crate::lifecycle::added_nodes;
use crate::world::{self, View};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::Key;

/// Makes the components that code had added before the baseline, if they are lost and `is_wanted`.
pub(super) fn lost_components(
    key: Key,
    is_wanted: impl Fn(&MadeInCode) -> bool,
    diagnostics: &mut Diagnostics,
) -> Result<(), Busy> {
    let first = world::data(key, |data| data.first.clone()).flatten();
    let Some((first, actor)) = first.zip(world::actor(key)) else {
        return Ok(());
    };
    let baseline = &first.baseline;
    let lost = added::parts_of(baseline, &first.own_nodes, |made| {
        is_wanted(made) && baseline.has_lost(made.component)
    });
    if lost.is_empty() {
        return Ok(());
    }
    let parts: Vec<_> = lost.iter().map(|(_, part)| part.clone()).collect();
    let prepare = |at: usize, node: &Gd<Node>| {
        variables::write_early(baseline, &Delta::default(), lost[at].0, node)
    };
    let made = missing_parts(&actor, &parts, prepare, diagnostics);
    // The nodes below a lost one have come back with it.
    let paths = baseline.paths();
    let lost: rustc_hash::FxHashSet<_> = parts.iter().map(|part| part.path.as_str()).collect();
    added_nodes::rebind_lost(key, |at| {
        let mut above =
            std::iter::successors(Some(paths[at].as_str()), |path| Some(path.rsplit_once('/')?.0));
        above.any(|path| lost.contains(path))
    });
    made
}

/// Puts `added` under its parent, and makes it if it has no node.
pub(super) fn added_node(
    added: &Rc<AddedNode>,
    view: &View,
    reader: &dyn SavedReader,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Gd<Node>>, Busy> {
    let baseline = &view.first.baseline;
    let Some(parent) = baseline.components[added.parent as usize].node() else {
        return Ok(None);
    };
    let is_inside = |node: &Gd<Node>| {
        engine::ancestry(node).any(|above| above.instance_id() == view.nodes.actor.id())
    };
    let (node, is_new) = match (added.node().filter(is_inside), &added.origin) {
        (Some(node), _) => (Some(node), false),
        (None, Origin::Held { component, variable }) => {
            let holder = baseline.components[*component as usize].node();
            let held = holder.and_then(|holder| variables::held_by(&holder, variable));
            (held.filter(|held| held.get_parent().is_none() || is_inside(held)), false)
        }
        (None, Origin::Made(source)) => {
            check_idle(&parent)?;
            (
                source
                    .make()
                    .inspect_err(|cause| cannot_make(&added.name.to_string(), cause, diagnostics))
                    .ok(),
                true,
            )
        }
    };
    let Some(node) = node else {
        return Ok(None);
    };
    if is_new {
        match &added.contents() {
            Contents::Captured(captured) => {
                variables::write_early(&captured.baseline, &captured.delta, 0, &node)
            }
            Contents::Saved(saved) => reader.write_early(saved, ".", &node),
        }
    }
    place(&parent, &node, engine::own_name(&added.name), added.index, is_new)?;
    if is_new {
        world::with(|world| world.added.remade.push(added.clone()));
    }
    Ok(Some(node))
}

/// Makes `added` stand for `root`, and gives that the nodes that `added` has below it.
pub(super) fn bind(
    added: &AddedNode,
    root: &Gd<Node>,
    view: &View,
    reader: &dyn SavedReader,
    diagnostics: &mut Diagnostics,
) -> Result<(), Busy> {
    match added.contents() {
        Contents::Captured(captured) => bind_captured(added, &captured, root, diagnostics),
        Contents::Saved(saved) => {
            bind_saved(added, &saved, root, &added_nodes::selection(view), reader, diagnostics)
        }
    }
}

pub(super) fn bind_captured(
    added: &AddedNode,
    captured: &Captured,
    root: &Gd<Node>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Busy> {
    let Captured { baseline, delta, own, .. } = captured;
    let (components, parts): (Vec<_>, Vec<_>) =
        added::parts_of(baseline, own, |_| true).into_iter().unzip();
    missing_parts(
        root,
        &parts,
        |at, node| variables::write_early(baseline, delta, components[at], node),
        diagnostics,
    )?;
    if !root.is_instance_valid() {
        return Ok(());
    }
    let mut rebound = captured.clone();
    if baseline.components[0].node().as_ref() == Some(root) {
        rebound.baseline.unbind_lost(|_| true);
        rebound.baseline.rebind(root, true);
    } else {
        rebound.baseline.rebind(root, false);
        rebound.own.rebind(&rebound.baseline);
    }
    let extras = rebound.own.extras(&rebound.baseline);
    added.bind(rebound);
    extras
        .iter()
        .filter(|extra| !extra.is_older)
        .try_for_each(|extra| remove::discard(extra.node.instance_id_unchecked()))
}

fn bind_saved(
    added: &AddedNode,
    saved: &Saved,
    root: &Gd<Node>,
    selection: &Selection,
    reader: &dyn SavedReader,
    diagnostics: &mut Diagnostics,
) -> Result<(), Busy> {
    let prepare =
        |at: usize, node: &Gd<Node>| reader.write_early(saved, &saved.parts[at].path, node);
    missing_parts(root, &saved.parts, prepare, diagnostics)?;
    if !root.is_instance_valid() {
        return Ok(());
    }
    let mut surplus: Vec<_> = capture::nodes_by_path(root)
        .into_iter()
        .filter(|(path, _)| path != "." && !saved.paths.contains(path))
        .collect();
    surplus.sort_by(|a, b| a.0.cmp(&b.0));
    surplus.iter().try_for_each(|(_, node)| remove::discard(node.instance_id_unchecked()))?;
    let captured = root.is_instance_valid().then(|| Captured::of(root, selection, diagnostics));
    if let Some(mut captured) = captured.flatten() {
        reader.read(saved, &mut captured, diagnostics);
        added.bind(captured);
    }
    Ok(())
}

/// Makes those of `parts` that `root` does not have. `prepare` gets each before it enters the tree.
pub fn missing_parts(
    root: &Gd<Node>,
    parts: &[Part],
    prepare: impl Fn(usize, &Gd<Node>),
    diagnostics: &mut Diagnostics,
) -> Result<(), Busy> {
    let mut waiting = Vec::from_iter(parts.iter().enumerate());
    // A new node's scene or `_ready` may make some of those below it, so each level has its own round.
    while !waiting.is_empty() && root.is_instance_valid() {
        let present = capture::nodes_by_path(root);
        waiting.retain(|(_, part)| !present.contains_key(&part.path));
        let due: Vec<_> =
            waiting.extract_if(.., |(_, part)| present.contains_key(split(&part.path).0)).collect();
        if due.is_empty() {
            break;
        }
        for (at, part) in due {
            let (parent, name) = split(&part.path);
            let Ok(node) =
                part.source.make().inspect_err(|cause| cannot_make(&part.path, cause, diagnostics))
            else {
                continue;
            };
            prepare(at, &node);
            place(&present[parent], &node, engine::own_name(&name.into()), part.index, true)?;
        }
    }
    Ok(())
}

/// The path of the parent, and the name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((".", path))
}

/// A new node that does not get there is freed.
pub(super) fn place(
    parent: &Gd<Node>,
    node: &Gd<Node>,
    name: Option<&StringName>,
    index: i32,
    is_new: bool,
) -> Result<(), Busy> {
    let is_there = || {
        node.is_instance_valid()
            && parent.is_instance_valid()
            && node.get_parent().as_ref() == Some(parent)
    };
    let mut result = Ok(());
    if is_new {
        world::with(|world| world.added.made.insert(node.instance_id_unchecked()));
        events::schedule_flush();
    }
    if !is_there()
        && parent.is_instance_valid()
        && node.is_instance_valid()
        && !node.is_ancestor_of(parent)
    {
        result = check_idle(parent).and_then(|()| detach(node)).and_then(|()| {
            name.filter(|_| parent.is_instance_valid()).inspect(|name| _ = make_room(parent, name));
            engine::move_under(parent, node, name)
        });
    }
    if is_there() {
        let index = index.clamp(0, parent.get_child_count() - 1);
        if node.get_index() != index {
            parent.clone().move_child(node, index);
        }
    } else if is_new && node.is_instance_valid() && node.get_parent().is_none() {
        node.clone().queue_free();
    }
    result
}

fn cannot_make(path: &str, cause: &impl std::fmt::Display, diagnostics: &mut Diagnostics) {
    diagnostics.warn(format!("its added node \"{path}\" cannot be made again: {cause}, or add the node to the group wsrf_keep"));
}
