//! Keeps what has been written of the levels that are away, so that the next snapshot need not.

use crate::runtime::runtime;
use crate::state::value::Table;
use crate::world::{self, World};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use wsrf_core::snapshot::datum::{self, Token};
use wsrf_core::snapshot::{SavedRecord, Taken};
use wsrf_core::{ContainerId, Key};

#[derive(Default)]
pub struct AwayLevels {
    levels: BTreeMap<ContainerId, Level>,
    game_version: i64,
}

#[derive(Default)]
struct Level {
    /// With the level's note, unless it has `others`.
    records: Arc<[SavedRecord]>,
    /// The records that lead to objects, which the game may change while the level is away.
    others: Vec<Key>,
    /// The shared objects of `records`. A change to one would have to be saved with them.
    tables: Vec<Weak<Table>>,
    /// The scenes that have no UID, and that ids in the level come from.
    scenes: BTreeSet<String>,
}

impl AwayLevels {
    /// Those that are still as they were written. Give it back with [`Self::keep`].
    pub(super) fn take(mut is_changed: impl FnMut(&Rc<Table>) -> bool) -> Self {
        let (mut away, game_version) = (runtime().save.away.take(), super::game_version());
        let changed = world::with(|world| world.records.take_changed_containers());
        let is_same_game = std::mem::replace(&mut away.game_version, game_version) == game_version;
        away.levels.retain(|id, level| {
            is_same_game
                && !changed.contains(id)
                && world::with(|world| can_be_kept(world, *id))
                && !level.tables.iter().filter_map(Weak::upgrade).any(|it| is_changed(&it))
        });
        away
    }

    /// The records that have to be written, in the order of a snapshot.
    pub(super) fn to_write(&self, world: &World, with_resettable: bool) -> Vec<Key> {
        let mut keys =
            world.records.stored_in(with_resettable, |id| !self.levels.contains_key(&id));
        let count = keys.len();
        keys.extend(self.levels.values().flat_map(|level| &level.others));
        if keys.len() > count {
            keys.sort_by_key(|&key| world.records.get(key).map(|it| it.id()));
        }
        keys
    }

    pub(super) fn scenes(&self) -> impl Iterator<Item = &String> {
        self.levels.values().flat_map(|level| &level.scenes)
    }

    /// Moves the records that can be kept out of the fresh part of `taken`. `unsettled` are those for
    /// which an object was looked at, or which have a warning.
    pub(super) fn keep(mut self, taken: &mut Taken, unsettled: &FxHashSet<Key>) {
        let mut new = HashMap::<_, (Level, Vec<SavedRecord>)>::default();
        world::with(|world| {
            let mut is_new = HashMap::new();
            for saved in std::mem::take(&mut taken.fresh.records) {
                let id = saved.container;
                let is_new = *is_new
                    .entry(id)
                    .or_insert_with(|| !self.levels.contains_key(&id) && can_be_kept(world, id));
                let key = is_new.then(|| world.records.find(saved.id)).flatten();
                let Some((key, record)) = key.and_then(|key| Some((key, world.records.get(key)?)))
                else {
                    taken.fresh.records.push(saved);
                    continue;
                };
                let (level, records) = new.entry(id).or_default();
                if record.has_node() || unsettled.contains(&key) || names_objects(&saved) {
                    level.others.push(key);
                    taken.fresh.records.push(saved);
                    continue;
                }
                if let Some(objects) = record.data.first.as_ref().map(|it| &it.baseline.objects) {
                    level.tables.extend(
                        objects.tables().filter(|it| !objects.writes(it, true)).map(Rc::downgrade),
                    );
                }
                records.push(saved);
            }
            let is_whole = |id: &&ContainerId| new[*id].0.others.is_empty();
            let notes: HashMap<_, _> =
                new.keys().filter(is_whole).map(|&id| (super::notes::id_of(id), id)).collect();
            for (id, (level, records)) in &mut new {
                level.scenes = super::levels::scenes_without_uid(world, records, [id]);
            }
            for note in taken.fresh.records.extract_if(.., |it| notes.contains_key(&it.id)) {
                new.entry(notes[&note.id]).or_default().1.push(note);
            }
            // Writing the snapshot has looked at the records, but has not changed them.
            world.records.take_changed_containers();
        });
        for (id, (mut level, records)) in new {
            level.tables.sort_unstable_by_key(Weak::as_ptr);
            level.tables.dedup_by_key(|it| it.as_ptr());
            self.levels.insert(id, Level { records: records.into(), ..level });
        }
        taken.kept = self.levels.values().map(|level| level.records.clone()).collect();
        runtime().save.away.set(self);
    }
}

/// One that the last load had loaded is about to enter.
fn can_be_kept(world: &World, id: ContainerId) -> bool {
    world.records.kind_of(id).is_some()
        && !world.records.is_loaded(id)
        && world.containers.saved(id).is_none()
}

/// Entries that a load has brought and that nothing has read yet take their objects along.
fn names_objects(saved: &SavedRecord) -> bool {
    let mut tokens = saved
        .content
        .baseline
        .iter()
        .chain(&saved.content.state)
        .flat_map(|it| datum::tokens(&it.value));
    tokens.any(|token| match token {
        Token::Shared { path, .. } => path.contains("::"),
        token => matches!(token, Token::Object(_)),
    })
}
