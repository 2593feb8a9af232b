//! Gives a script object's `_wsrf_migrate` the variables that an earlier version of the game saved.

use super::{Reader, imported};
use crate::engine::{self, name};
use crate::save::slot::Slot;
use crate::state::value::table::Row;
use crate::state::value::{self, Contents, ObjectChanges, Value, Walker};
use godot::prelude::*;

/// The saved variables of one object.
pub(super) struct Migration {
    pub object: Gd<Object>,
    pub from_version: i64,
    pub saved: Vec<(String, Value)>,
}

impl Reader<'_> {
    /// An empty migration, if the object that is being read is due one.
    pub(super) fn migration_of(&self, object: &Gd<Object>) -> Option<Migration> {
        let is_due = self.version < self.game_version && object.has_method(name!("_wsrf_migrate"));
        is_due.then(|| Migration {
            object: object.clone(),
            from_version: self.version,
            saved: Vec::new(),
        })
    }

    /// Call when all that the objects lead to has been read. This runs game code.
    pub(super) fn migrate_objects(&mut self) {
        if self.migrations.is_empty() {
            return;
        }
        let start = imported::count_written();
        self.write_objects();
        // Inner objects go first, so that a script finds them migrated.
        for migration in std::mem::take(&mut self.migrations).into_iter().rev() {
            migration.run().into_iter().for_each(|lost| self.lose(lost));
        }
        let read_again = |row: &mut Row| {
            if !row.contents.matches(&row.object.live())
                && let Ok(contents) = Contents::read(&row.object.live(), &mut Walker::deep())
            {
                row.contents = contents;
            }
        };
        imported::change_written(start, read_again);
        let mut changes = ObjectChanges::default();
        for mut row in self.changes.rows().to_vec() {
            read_again(&mut row);
            changes.insert(row.object, row.contents);
        }
        self.changes = changes;
    }
}

impl Migration {
    /// Writes what the script returns. Gives a clause for each thing that cannot be written.
    fn run(self) -> Vec<String> {
        let mut values = VarDictionary::new();
        for (name, value) in self.saved.iter().filter(|(_, it)| !matches!(it, Value::Skipped)) {
            values.set(name.as_str(), &value.to_variant());
        }
        let returned = engine::call(
            &self.object,
            name!("_wsrf_migrate"),
            &[values.to_variant(), self.from_version.to_variant()],
        );
        let Ok(returned) = returned.try_to::<AnyDictionary>() else {
            return vec!["an object whose _wsrf_migrate() does not return a Dictionary".into()];
        };
        let members = value::members_of(&self.object);
        let write = |(name, live): (Variant, Variant)| {
            let name = StringName::from(&name.stringify());
            let Some(member) = members.iter().find(|it| it.is_variable && it.name == name) else {
                return Some(format!(
                    "\"{name}\" from an object's _wsrf_migrate(), which is none of its variables"
                ));
            };
            let (old, slot) = (member.read(&self.object), Slot::of(member.declared));
            let live = crate::save::entries::migrate::with_type_of(&old, live);
            let Some(value) =
                Walker::deep().member(&live, true, true).ok().and_then(|value| slot.coerce(value))
            else {
                return Some(format!(
                    "\"{name}\" from an object's _wsrf_migrate(), which is not of the type {}",
                    slot.describe()
                ));
            };
            value.assign(&old, |value| member.write(&self.object, value));
            None
        };
        returned.iter_shared().filter_map(write).collect()
    }
}
