//! Tells what a resource has that its file has not, which is all that a save holds of it.

use godot::classes::{ResourceLoader, resource_loader::CacheMode};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::table::Table;
use super::{Comparison, Contents, ObjectRef, Value, items_of};
use crate::engine::raw;

/// The file's resource as it was authored, whatever has become of the loaded one.
pub(super) fn load_copy(path: &str) -> Option<Variant> {
    let mut loader = ResourceLoader::singleton();
    let copy = loader
        .exists(path)
        .then(|| loader.load_ex(path).cache_mode(CacheMode::IGNORE).done())??;
    Some(copy.to_variant())
}

impl Table {
    /// Whether a new run of the game would not have it as it is now.
    pub fn is_worth_saving(&self) -> bool {
        self.has_changed() || !self.unlike_file().is_empty()
    }

    /// Whether the object in that row was as its file has it when its baseline was taken.
    pub fn is_authored(&self, row: usize) -> bool {
        self.unlike_file().iter().all(|(unlike, _)| *unlike != row)
    }

    /// The game may have written to its own data before any baseline was taken, as a title screen
    /// does to a hero's stats.
    fn unlike_file(&self) -> &FxHashSet<(usize, usize)> {
        if self.unlike_file.get().is_none() {
            let first =
                self.rows().first().filter(|_| self.is_in_file).map(|row| row.object.live());
            let is_scripted = |it: &Variant| {
                it.try_to::<Gd<Object>>().is_ok_and(|it| raw::script_id(&it).is_some())
            };
            let path = first
                .filter(is_scripted)
                .and_then(|it| super::path_of(&it))
                .filter(|it| !it.contains("::"));
            let found = path.and_then(|path| load_copy(&path)).map(|copy| self.compare_with(copy));
            _ = self.unlike_file.set(found.unwrap_or_default());
        }
        self.unlike_file.get_or_init(FxHashSet::default)
    }

    fn compare_with(&self, copy: Variant) -> FxHashSet<(usize, usize)> {
        let (mut waiting, mut seen, mut unlike) =
            (vec![(0, copy)], FxHashSet::from_iter([0]), FxHashSet::default());
        while let Some((row, copy)) = waiting.pop() {
            let contents = &self.rows()[row].contents;
            let authored = match (&contents.members, copy.try_to::<Gd<Object>>()) {
                (Some(members), Ok(copy)) => members.iter().map(|it| it.read(&copy)).collect(),
                _ => items_of(&copy),
            };
            if authored.len() != contents.values.len() {
                unlike.insert((row, 0));
            }
            for (at, (value, authored)) in contents.values.iter().zip(authored).enumerate() {
                match self.row_of(value) {
                    Some(inner) if super::is_alike(&value.to_variant(), &authored) => {
                        waiting.extend(seen.insert(inner).then_some((inner, authored)));
                    }
                    None if value.compare(&authored, Comparison::ToCapture) => {}
                    _ => _ = unlike.insert((row, at)),
                }
            }
        }
        unlike
    }

    fn row_of(&self, value: &Value) -> Option<usize> {
        let Value::Object(object) = value else {
            return None;
        };
        object.row().filter(|(table, _)| std::ptr::eq(&**table, self)).map(|(_, row)| row)
    }
}

impl Contents {
    /// Leaves out the members that the object has in its file too, so that an update can change
    /// those. One that leads to other objects stays, since they may have changed.
    pub fn without_authored(self, object: &ObjectRef) -> Self {
        let found = object.row().filter(|(table, _)| table.is_in_file && object.is_in_file());
        let (Some((table, row)), Some(members)) = (found, &self.members) else {
            return self;
        };
        let (first, unlike) = (&table.rows()[row].contents, table.unlike_file());
        let is_authored = |at: usize| {
            let is_same_member = first
                .members
                .iter()
                .any(|all| all.get(at).is_some_and(|it| it.name == members[at].name));
            is_same_member
                && !unlike.contains(&(row, at))
                && !self.values[at].any(|it| matches!(it, Value::Object(_)))
                && first.values[at].compare(&self.values[at].to_variant(), Comparison::ToCapture)
        };
        let kept = (0..members.len()).filter(|&at| !is_authored(at));
        let (members, values): (Vec<_>, Vec<_>) =
            kept.map(|at| (members[at].clone(), self.values[at].clone())).unzip();
        Self { members: Some(members.into()), values: values.into(), ..self }
    }
}
