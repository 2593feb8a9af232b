//! Keeps the game from noticing a copy that is made only to be read.

use crate::actor::set_up::dice::Turn;
use crate::actor::statics;
use crate::engine::{self, Birth, reflect, signals, variables};
use crate::runtime::runtime;
use crate::state::value::{self, Contents, LiveKey, Walker, outside};
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// The initialisers that `work` runs must not use up the game's random numbers, nor count in a static variable.
pub(super) fn without_trace<T>(work: impl FnOnce() -> T) -> T {
    let before: Vec<_> =
        statics::all().into_iter().map(|(_, it)| (it.first.baseline.diff_values(), it)).collect();
    let dice = Turn::begin(Some([0; 2]));
    let result = work();
    dice.map(Turn::end);
    before.iter().for_each(|(values, class)| class.first.baseline.undo_changes(values));
    result
}

/// An `_init` may count its object in an autoload or a node of one, list it there, or announce it by a signal.
pub(super) fn sparing_autoloads<T>(work: impl FnOnce() -> T) -> T {
    let root = engine::tree().and_then(|tree| tree.get_root());
    let mut autoloads = Vec::new();
    for top in root
        .into_iter()
        .flat_map(|root| engine::children(&root.upcast()))
        .filter(engine::is_autoload)
    {
        engine::walk(&top, |node| {
            autoloads.extend(engine::raw::script_id(node).map(|_| node.clone()));
            true
        });
    }
    let mut held = Vec::new();
    for (node, script) in autoloads.iter().filter_map(|it| Some((it, reflect::script_of(it)?))) {
        for variable in reflect::variables(&script).iter() {
            held.push((node, variable.name.clone(), variables::read(node, &variable.name)));
        }
    }
    let read = |live: Variant| Some((Contents::read(&live, &mut Walker::deep()).ok()?, live));
    let reached = outside::reached_through(held.iter().map(|(.., live)| live.clone()).collect());
    let contents = Vec::from_iter(reached.into_values().filter_map(read));
    let emitters = Vec::from_iter(autoloads.iter().filter(|it| !it.is_blocking_signals()));
    let block_signals = |blocks| {
        let living = emitters.iter().filter(|it| it.is_instance_valid());
        living.for_each(|&it| it.clone().set_block_signals(blocks));
    };
    block_signals(true);
    let result = work();
    for (node, variable, before) in held {
        if node.is_instance_valid() && !value::identical(&before, &variables::read(node, &variable))
        {
            engine::set(node, &variable, &before);
        }
    }
    contents.iter().for_each(|(contents, live)| _ = contents.write(live));
    block_signals(false);
    result
}

/// An initialiser may have made a node for `_ready` to add, which nothing else would free.
pub(super) fn free(root: Gd<Object>, since: Birth) {
    let (mut waiting, mut seen, mut loose) = (Vec::new(), FxHashSet::default(), Vec::new());
    let variables = |object| engine::internals::with_variables(object, <[Variant]>::to_vec);
    match engine::node(root.instance_id()) {
        Some(root) => engine::walk(&root, |node| {
            waiting.extend(variables(node.instance_id()));
            true
        }),
        None => waiting.extend(variables(root.instance_id())),
    }
    while let Some(live) = waiting.pop() {
        match live.object_id_unchecked() {
            Some(id) if Birth::of(id) > since && seen.insert(LiveKey::Object(id)) => {
                waiting.extend(variables(id));
                loose.extend((!id.is_ref_counted()).then_some(id));
            }
            None if LiveKey::of(&live).is_some_and(|key| seen.insert(key)) => {
                waiting.extend(value::items_of(&live))
            }
            _ => {}
        }
    }
    // A lambda that it has connected would keep it alive.
    signals::incoming(root.instance_id()).iter().for_each(signals::Link::disconnect);
    runtime().run_game_code(|| {
        if root.instance_id().is_ref_counted() {
            drop(root)
        } else {
            root.free()
        }
        let is_loose =
            |&id: &InstanceId| engine::node(id).is_none_or(|node| node.get_parent().is_none());
        loose.into_iter().filter(is_loose).filter_map(engine::signals::object).for_each(Gd::free);
    });
}
