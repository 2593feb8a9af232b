//! The static variables of scripts, to and from a save's records.

use wsrf_core::snapshot::{Content, SavedRecord};
use wsrf_core::{ContainerId, StableId};

use super::PastLimit;
use super::entries::Extent;
use super::entries::{self, Writer};
use super::objects::List;
use crate::actor::statics::{self, Class};
use crate::engine::{Diagnostics, diagnostics};
use crate::runtime::runtime;
use crate::world::State;

/// They are saved whole, since the game may have written to them before WSRF saw their script.
pub(super) fn write(writer: &mut Writer) -> Result<Vec<SavedRecord>, PastLimit> {
    let known = statics::all();
    let is_unknown = |it: &&SavedRecord| {
        known.iter().all(|(id, class)| ![*id, class.former_id].contains(&it.id))
    };
    let mut records = runtime()
        .save
        .statics
        .read(|saved| Vec::from_iter(saved.iter().filter(is_unknown).cloned()));
    for (id, Class { first, excluded, after_set_up, .. }) in known {
        // A static variable often holds a cache that no save could, and that is no fault.
        let ignored = &mut Diagnostics::default();
        let present = first.baseline.diff(ignored);
        if let Some(note) = ignored
            .excess
            .take()
            .or(first.baseline.excess.as_deref().map(String::from))
            .filter(|_| excluded.is_empty())
        {
            return Err(PastLimit(format!("a script's static variables: {note}")));
        }
        let whole = |list| if list == List::State { Extent::Statics } else { Extent::Changes };
        let mut write = |delta, list| {
            let state = State { delta, ..State::default() };
            let mut entries = writer.write(
                &first,
                &state,
                (id, ContainerId::of_notes(), list),
                &whole(list),
                ignored,
            );
            entries.retain(|entry| excluded.iter().all(|name| **name != *entry.address.property));
            entries
        };
        let (baseline, state) =
            (write(after_set_up.unwrap_or_default(), List::Baseline), write(present, List::State));
        records.push(super::notes::record(id, Content { baseline, state, spawn: None }));
    }
    Ok(records)
}

/// Takes the records of a save that is being loaded. They wait for scripts that no actor has used yet.
pub(super) fn accept(records: Vec<SavedRecord>) {
    runtime().save.statics.set(records);
}

/// Gives every script what the last load has for it, or else what a new game has. Runs game code.
pub fn restore_all() {
    for (id, class) in statics::all() {
        if !apply_saved(id, &class) {
            class.put_back();
        }
    }
}

/// Returns whether the last load has anything for the script. Runs game code.
pub fn apply_saved(id: StableId, class: &Class) -> bool {
    let saved = runtime().save.statics.read(|saved| {
        saved.iter().find(|it| [id, class.former_id].contains(&it.id)).map(|it| it.content.clone())
    });
    let Some(saved) = saved else {
        return false;
    };
    let mut found = Diagnostics::default();
    let mut read = |entries, list| {
        entries::read(
            entries,
            &class.first,
            ContainerId::of_notes(),
            list,
            &mut Vec::new(),
            &mut found,
        )
    };
    if class.after_set_up.is_none() {
        statics::accept_set_up(id, read(saved.baseline, List::Baseline).delta);
    }
    let state = read(saved.state, List::State);
    super::write_pending_objects();
    class.write(state.delta);
    found
        .warnings
        .iter()
        .for_each(|note| diagnostics::warn(format!("a script's static variables: {note}")));
    true
}
