//! Makes nodes again that code had added inside an actor.

use super::{SavedReader, check_idle};
use crate::actor::added::{
    self, AddedNode, Captured, Contents, MadeInCode, Origin, Saved, variables,
};
use crate::actor::lifecycle::added_nodes;
use crate::build::recipe::{self, Recipe, Step};
use crate::engine::{self, Busy, Diagnostics};
use crate::events;
use crate::state::capture::{self, Delta, Selection};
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
    let recipe = Recipe(lost.iter().map(|(_, part)| part.clone()).collect());
    let own = baseline.positions();
    let prepare = |at: usize, node: &Gd<Node>| {
        variables::write_early(baseline, &Delta::default(), lost[at].0, node)
    };
    let made = complete(
        &actor,
        &recipe,
        |node| !own.contains_key(&node.instance_id()),
        prepare,
        diagnostics,
    );
    // The nodes below a lost one have come back with it.
    let paths = baseline.paths();
    let lost: rustc_hash::FxHashSet<_> = recipe.0.iter().map(|part| part.path.as_str()).collect();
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
        (None, Origin::Held(place)) => (
            baseline.spare_at(place).filter(|held| held.get_parent().is_none() || is_inside(held)),
            false,
        ),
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
    if is_new {
        note_made(&node);
    }
    recipe::place(&parent, &node, engine::own_name(&added.name), added.index, is_new)?;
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
    complete(
        root,
        &Recipe(parts),
        |_| true,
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
        .try_for_each(|extra| engine::discard(extra.node.instance_id_unchecked()))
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
        |at: usize, node: &Gd<Node>| reader.write_early(saved, &saved.recipe.0[at].path, node);
    complete(root, &saved.recipe, |_| true, prepare, diagnostics)?;
    if !root.is_instance_valid() {
        return Ok(());
    }
    let mut surplus: Vec<_> = capture::nodes_by_path(root)
        .into_iter()
        .filter(|(path, _)| path != "." && !saved.paths.contains(path))
        .collect();
    surplus.sort_by(|a, b| a.0.cmp(&b.0));
    surplus.iter().try_for_each(|(_, node)| engine::discard(node.instance_id_unchecked()))?;
    let captured = root.is_instance_valid().then(|| Captured::of(root, selection, diagnostics));
    if let Some(mut captured) = captured.flatten() {
        reader.read(saved, &mut captured, diagnostics);
        added.bind(captured);
    }
    Ok(())
}

/// Makes the parts that `root` does not have. `prepare` gets each before it enters the tree.
pub fn complete(
    root: &Gd<Node>,
    recipe: &Recipe,
    is_free: impl Fn(&Gd<Node>) -> bool,
    prepare: impl Fn(usize, &Gd<Node>),
    diagnostics: &mut Diagnostics,
) -> Result<(), Busy> {
    let is_free = |node: &Gd<Node>| is_free(node) && !engine::marker_index::ACTORS.has(node);
    recipe.complete(root, is_free, |at, step| match step {
        Step::Found(_) => {}
        Step::Made(node) => {
            note_made(node);
            prepare(at, node);
        }
        Step::Failed(cause) => cannot_make(&recipe.0[at].path, &cause, diagnostics),
    })
}

/// Until the deferred calls are over, a node that the game makes may take this one's place.
fn note_made(node: &Gd<Node>) {
    world::with(|world| world.added.made.insert(node.instance_id_unchecked()));
    events::schedule_flush();
}

fn cannot_make(path: &str, cause: &impl std::fmt::Display, diagnostics: &mut Diagnostics) {
    diagnostics.warn(format!("its added node \"{path}\" cannot be made again: {cause}, or add the node to the group wsrf_keep"));
}
