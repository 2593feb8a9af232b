//! Keeps what has been written of the levels that are away, so that the next snapshot need not.

use super::objects::rows;
use crate::runtime::runtime;
use crate::state::value::Table;
use crate::world::{self, World};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use wsrf_core::snapshot::{Kept, SavedRecord, Snapshot, Taken};
use wsrf_core::{ContainerId, Key};

#[derive(Default)]
pub struct AwayLevels {
    levels: BTreeMap<ContainerId, Level>,
    game_version: i64,
}

#[derive(Default)]
struct Level {
    /// With the level's note, unless it has `others`.
    kept: Arc<Kept>,
    /// The records that lead to shared objects, which the game may change while the level is away.
    others: Vec<Key>,
    /// The shared objects of the kept records. A change to one would have to be saved with them.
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
    /// which a shared object was looked at, or which have a warning.
    pub(super) fn keep(mut self, taken: &mut Taken, unsettled: &FxHashSet<Key>) {
        world::with(|world| {
            let mut new = self.take_new(world, &mut taken.fresh, unsettled);
            add_objects(world, &mut new, &taken.fresh);
            add_notes(world, &mut new, &mut taken.fresh);
            for (id, (mut level, kept)) in new {
                level.tables.sort_unstable_by_key(Weak::as_ptr);
                level.tables.dedup_by_key(|it| it.as_ptr());
                self.levels.insert(id, Level { kept: kept.into(), ..level });
            }
            // Writing the snapshot has looked at the records, but has not changed them.
            world.records.take_changed_containers();
        });
        taken.kept = self.levels.values().map(|level| level.kept.clone()).collect();
        runtime().save.away.set(self);
    }

    fn take_new(
        &self,
        world: &World,
        fresh: &mut Snapshot,
        unsettled: &FxHashSet<Key>,
    ) -> NewLevels {
        let (mut new, mut is_new) = (NewLevels::new(), HashMap::new());
        for saved in std::mem::take(&mut fresh.records) {
            let id = saved.container;
            let is_new = *is_new
                .entry(id)
                .or_insert_with(|| !self.levels.contains_key(&id) && can_be_kept(world, id));
            let key = is_new.then(|| world.records.find(saved.id)).flatten();
            let Some((key, record)) = key.and_then(|key| Some((key, world.records.get(key)?)))
            else {
                fresh.records.push(saved);
                continue;
            };
            let (level, kept) = new.entry(id).or_default();
            // Its entries are partly its own and partly a load's, and so would its objects be.
            let is_mixed = record.data.extra().is_some_and(|it| !it.imported.unapplied.is_empty());
            if record.has_node() || unsettled.contains(&key) || is_mixed {
                level.others.push(key);
                fresh.records.push(saved);
                continue;
            }
            if let Some(objects) = record.data.first.as_ref().map(|it| &it.baseline.objects) {
                level.tables.extend(
                    objects.tables().filter(|it| !objects.writes(it, true)).map(Rc::downgrade),
                );
            }
            kept.records.push(saved);
        }
        new
    }
}

type NewLevels = HashMap<ContainerId, (Level, Kept)>;

/// The fresh snapshot keeps these rows too, since its other records may lead to them.
fn add_objects(world: &World, new: &mut NewLevels, fresh: &Snapshot) {
    let written =
        LazyCell::new(|| HashMap::<_, _>::from_iter(fresh.objects.iter().map(|it| (it.key(), it))));
    let is_unread = |saved: &&SavedRecord| {
        world
            .records
            .find(saved.id)
            .and_then(|key| world.records.get(key))
            .is_some_and(|it| it.data.saved().is_some())
    };
    for (_, kept) in new.values_mut() {
        let (unread, read): (Vec<_>, Vec<_>) = kept.records.iter().partition(is_unread);
        kept.own = rows::reached(read, false, |_| false, |key| written.get(key).copied());
        kept.loaded = rows::loaded_for(unread, |_| false);
    }
}

fn add_notes(world: &World, new: &mut NewLevels, fresh: &mut Snapshot) {
    let is_whole = |id: &&ContainerId| new[*id].0.others.is_empty();
    let notes: HashMap<_, _> =
        new.keys().filter(is_whole).map(|&id| (super::notes::id_of(id), id)).collect();
    for (id, (level, kept)) in new.iter_mut() {
        level.scenes = super::levels::scenes_without_uid(world, &kept.records, [id]);
    }
    for note in fresh.records.extract_if(.., |it| notes.contains_key(&it.id)) {
        new.entry(notes[&note.id]).or_default().1.records.push(note);
    }
}

/// One that the last load had loaded is about to enter.
fn can_be_kept(world: &World, id: ContainerId) -> bool {
    world.records.kind_of(id).is_some()
        && !world.records.is_loaded(id)
        && world.containers.saved(id).is_none()
}
