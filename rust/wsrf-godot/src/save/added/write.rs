//! Writes the entries of added nodes.

use super::{
    CAPTURER, HELD, MADE, NAME, NODE, OWN_PARTS, PARENT, SCENE, declare, root_script,
    with_component,
};
use crate::actor::added::{self, AddedNode, Captured, Contents, Origin, OwnNodes};
use crate::build::Source;
use crate::engine::{self, Diagnostics};
use crate::refs::connection::Connection;
use crate::save::classes::ActorClasses;
use crate::save::entries::Writer;
use crate::save::objects::List;
use crate::save::{plain, resources};
use crate::state::capture::Baseline;
use crate::world::{FirstBaseline, State};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Address, Entry};
use wsrf_core::{ContainerId, StableId};

/// Why an added node cannot be saved.
#[derive(Debug, thiserror::Error)]
enum Unsaved {
    #[error(
        "a save may not name its script. Give that a class_name, preload it in a constant of the actor's script, or put the node in a scene"
    )]
    Script,
    #[error("its scene is not a file under res://. Move the scene there")]
    Scene,
}

/// The entries for the added nodes of `state`. With `whole`, a baseline's list also says how to
/// make the actor's own components that its scene does not have.
pub fn write_added(
    writer: &mut Writer,
    first: &FirstBaseline,
    state: &State,
    record: (StableId, ContainerId, List),
    whole: bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    let paths = std::cell::LazyCell::new(|| first.baseline.paths());
    if whole && record.2 == List::Baseline {
        let mut sources = Sources { actor: &first.baseline, classes: ActorClasses::default() };
        // One that cannot be named is most likely made by the actor's own `_ready`. If it is not,
        // a load warns that it is missing.
        for (_, part) in
            added::parts_of(&first.baseline, &first.own_nodes, |made| !made.is_deferred)
        {
            let path = format!("{OWN_PARTS}{}", part.path);
            if let Ok(source) = sources.write(&path, &part.source) {
                entries.extend(
                    [entry(&path, NODE, &part.index.to_variant())].into_iter().chain(source),
                );
            }
        }
    }
    for (number, added) in state.added.iter().enumerate() {
        let mut sources = Sources { actor: &first.baseline, classes: ActorClasses::default() };
        let mut own = match root_entries(added, &paths, &mut sources) {
            Ok(own) => own,
            Err(cause) => {
                diagnostics.warn(not_saved(&added.name.to_string(), &cause));
                continue;
            }
        };
        match added.contents() {
            Contents::Saved(saved) => own = saved.entries.clone(),
            Contents::Captured(captured) => {
                own.extend(node_entries(added, &captured, &mut sources, diagnostics));
                own.extend(value_entries(writer, first, &captured, record, diagnostics));
            }
        }
        let numbered = |entry: &Entry| {
            with_component(entry, &format!("+{number}:{}", entry.address.component))
        };
        entries.extend(own.iter().map(numbered));
    }
    entries
}

fn not_saved(path: &str, cause: &Unsaved) -> String {
    format!(
        "its added node \"{path}\" is not saved, because {cause}. If it need not be saved, add it to the group wsrf_keep"
    )
}

fn entry(path: &str, property: &str, value: &Variant) -> Entry {
    let mut entry = empty_entry(path, "", property);
    plain::write(value, &mut entry.value);
    entry
}

fn empty_entry(path: &str, class: &str, property: &str) -> Entry {
    let address = Address {
        component: path.into(),
        class: class.into(),
        capturer: CAPTURER.into(),
        version: 1,
        property: property.into(),
        game_version: 0,
    };
    Entry { address: Arc::new(address), value: Vec::new() }
}

struct Sources<'a> {
    actor: &'a Baseline,
    classes: ActorClasses,
}

impl Sources<'_> {
    fn write(&mut self, path: &str, source: &Source) -> Result<Vec<Entry>, Unsaved> {
        let mut entries = Vec::new();
        let mut script = source.script.clone();
        if !source.scene.is_empty() {
            let scene =
                resources::name_of(&source.scene.to_string()).map_err(|_| Unsaved::Scene)?;
            let mut entry = empty_entry(path, "", SCENE);
            Token::Shared { uid: scene.uid, path: &scene.path }.write(&mut entry.value);
            entries.push(entry);
            script = script.filter(|script| root_script(&source.scene).as_ref() != Some(script));
        }
        let name = script
            .as_ref()
            .map(|script| self.classes.name_of(script, self.actor))
            .unwrap_or_default();
        if script.is_some() && self.classes.find(&name, self.actor).is_none() {
            return Err(Unsaved::Script);
        }
        declare(&mut self.classes, source);
        let mut made = empty_entry(path, &source.class.to_string(), MADE);
        Token::String(&name).write(&mut made.value);
        entries.push(made);
        Ok(entries)
    }
}

/// Where the added node goes, and where it comes from.
fn root_entries(
    added: &AddedNode,
    paths: &[String],
    sources: &mut Sources,
) -> Result<Vec<Entry>, Unsaved> {
    let mut entries = vec![
        entry(".", NODE, &added.index.to_variant()),
        entry(".", PARENT, &paths[added.parent as usize].to_variant()),
    ];
    entries.extend(engine::own_name(&added.name).map(|name| entry(".", NAME, &name.to_variant())));
    match &added.origin {
        Origin::Made(source) => entries.extend(sources.write(".", source)?),
        Origin::Held(place) => {
            let holder = engine::packed([
                &paths[place.component as usize],
                &place.variable.to_string(),
                &place.nth.to_string(),
            ]);
            entries.push(entry(".", HELD, &holder.to_variant()));
        }
    }
    Ok(entries)
}

/// The nodes below the added one.
fn node_entries(
    added: &AddedNode,
    captured: &Captured,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Vec<Entry> {
    let parts: FxHashMap<_, _> =
        added::parts_of(&captured.baseline, &captured.own, |_| true).into_iter().collect();
    let mut entries = Vec::new();
    for (at, path) in captured.baseline.paths().iter().enumerate().skip(1) {
        entries.push(entry(path, NODE, &parts.get(&at).map_or(0, |part| part.index).to_variant()));
        match parts.get(&at).map(|part| sources.write(path, &part.source)) {
            Some(Ok(source)) => entries.extend(source),
            Some(Err(cause)) => {
                diagnostics.warn(not_saved(&format!("{}/{path}", added.name), &cause))
            }
            None => {}
        }
    }
    entries
}

fn value_entries(
    writer: &mut Writer,
    actor: &FirstBaseline,
    captured: &Captured,
    record: (StableId, ContainerId, List),
    diagnostics: &mut Diagnostics,
) -> Vec<Entry> {
    let own = captured.baseline.positions();
    // The scene makes the editor's connections again, and the node's own `_ready` its lambdas.
    let is_due = |connection: &&Connection| {
        let ends = [connection.source.id(), connection.target.id()];
        let is_own_lambda = connection.method().is_none() && own.contains_key(&ends[1]);
        !connection.is_from_editor()
            && !is_own_lambda
            && !ends.iter().any(|end| end.is_ref_counted())
    };
    let mut state = State { delta: captured.delta.clone(), ..State::default() };
    state.delta.connected.extend(captured.connections.iter().filter(is_due).cloned());
    writer.write(
        &as_actor(captured, actor),
        &state,
        record,
        &crate::save::entries::Extent::Whole,
        diagnostics,
    )
}

/// An added node's values are written and read as those of an actor that has no place.
pub(super) fn as_actor(captured: &Captured, actor: &FirstBaseline) -> FirstBaseline {
    let (baseline, state_owner) = (captured.baseline.clone(), actor.state_owner);
    FirstBaseline {
        baseline,
        home: None,
        state_owner,
        own_nodes: OwnNodes::default(),
        is_stand_in: false,
    }
}
