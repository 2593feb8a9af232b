//! Reads containers and resources that are written out where they are held, as all are in format 1.
//!
//! Such a value does not say which object it is. It is restored into the baseline's object at the
//! same place only where that cannot change what another variable holds.

use super::{Reader, imported};
use crate::state::value::table::Row;
use crate::state::value::{self, Items, ObjectRef, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use wsrf_core::snapshot::datum::{self, Token};

/// Which of the baseline's objects have been given a saved value.
#[derive(Default)]
pub(super) struct Pairing {
    /// Some value has named one of the save's objects.
    pub has_objects: bool,
    /// The components and fields that have an entry.
    saved_fields: Vec<(usize, usize)>,
    /// The objects that the other fields lead to, which must stay as they are.
    kept: Option<FxHashSet<ObjectRef>>,
    used: FxHashMap<ObjectRef, Vec<u8>>,
}

impl Reader<'_> {
    /// Call before the first value is read, with the component and field of each entry.
    pub fn expect(&mut self, mut fields: Vec<(usize, usize)>) {
        fields.sort_unstable();
        self.pairing.saved_fields = fields;
    }

    /// `start` is the bytes from `token` on, and `bytes` those after it.
    pub(super) fn inline<'b>(
        &mut self,
        token: &Token,
        start: &'b [u8],
        bytes: &mut &'b [u8],
        like: &Value,
        in_place: bool,
    ) -> Result<Value, String> {
        let is_container = !matches!(token, Token::Private { .. });
        if is_container && !in_place {
            let empty = self.empty(token, like);
            let is_authored = crate::save::site::first_pairs(like).is_some();
            let like = if let Value::Array(it) | Value::Dictionary(it) = like {
                &it.values[..]
            } else {
                &[]
            };
            let count = token.contents().unwrap_or(0) as usize;
            let items = Rc::new(Items {
                values: self.items(bytes, count, &empty, (like, is_authored), false, true)?.into(),
                empty,
            });
            return Ok(if matches!(token, Token::Array { .. }) {
                Value::Array(items)
            } else {
                Value::Dictionary(items)
            });
        }
        let old = if let Value::Object(old) = like { Some(old) } else { None };
        let old = old
            .filter(|old| self.is_kind_of(token, &old.live()) && !value::is_read_only(&old.live()));
        let (objects, table) = (&self.baseline.objects, old.and_then(|old| Some(old.row()?.0)));
        let is_own = table.as_ref().is_some_and(|table| objects.has(table) && !table.is_in_file);
        let own_bytes = if old.is_some() { datum::take(&mut { start }) } else { &[] };
        let is_same = |old| self.pairing.used.get(old).is_some_and(|used| used == own_bytes);
        if let Some(old) =
            old.filter(|old| is_same(old) || (!is_own && !is_container && table.is_some()))
        {
            // It is the object that has been read already, or one that belongs to another actor.
            *bytes = &start[own_bytes.len()..];
            return Ok(Value::Object(old.clone()));
        }
        let old =
            old.filter(|old| is_own && !self.pairing.used.contains_key(*old) && !self.is_kept(old));
        if let Some(old) = old {
            self.pairing.used.insert(old.clone(), own_bytes.to_vec());
        }
        let object = old.cloned().map_or_else(|| self.instantiate(token, like, None), Ok)?;
        let contents = self.contents(token, bytes, (&object, like), false, true)?;
        if old.is_some() && table.is_some_and(|table| !objects.has_alone(&table)) {
            imported::with(|imported| {
                imported.pending.push(Row { object: object.clone(), contents })
            });
        } else {
            self.changes.insert(object.clone(), contents);
        }
        Ok(Value::Object(object))
    }

    fn is_kept(&mut self, object: &ObjectRef) -> bool {
        let Pairing { saved_fields, kept, .. } = &mut self.pairing;
        let find = || {
            self.baseline
                .objects_held_by(&Default::default(), |at| saved_fields.binary_search(&at).is_err())
        };
        kept.get_or_insert_with(|| find().into_keys().collect()).contains(object)
    }
}
