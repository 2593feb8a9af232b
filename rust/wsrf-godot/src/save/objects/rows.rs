//! Follows saved values to the rows of the objects that they name.

use super::imported::{self, RowKey};
use std::borrow::Borrow;
use std::collections::HashSet;
use wsrf_core::snapshot::datum::{self, Token};
use wsrf_core::snapshot::{ObjectName, SavedObject, SavedRecord, Source};

/// The rows of the last load that the records lead to. It stops at each that `is_written`.
pub fn loaded_for<'a>(
    records: impl IntoIterator<Item = &'a SavedRecord>,
    is_written: impl Fn(&RowKey) -> bool,
) -> Vec<SavedObject> {
    imported::with(|imported| match imported.rows.keys().all(&is_written) {
        true => Vec::new(),
        false => reached(records, true, is_written, |key| imported.rows.get(key).cloned()),
    })
}

/// The rows that the records lead to, of those that `find` has. `with_copies` takes in those that
/// stand in for built-in resources.
pub fn reached<'a, R: Borrow<SavedObject>>(
    records: impl IntoIterator<Item = &'a SavedRecord>,
    with_copies: bool,
    is_passed: impl Fn(&RowKey) -> bool,
    find: impl Fn(&RowKey) -> Option<R>,
) -> Vec<SavedObject> {
    let lists = records
        .into_iter()
        .flat_map(|it| [(&it.content.baseline, true), (&it.content.state, false)]);
    let mut waiting = Vec::from_iter(lists.flat_map(|(list, is_baseline)| {
        list.iter().flat_map(move |entry| named(&entry.value, is_baseline, with_copies))
    }));
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    while let Some(key) = waiting.pop() {
        if is_passed(&key) || !seen.insert(key) {
            continue;
        }
        match find(&key).as_ref().map(R::borrow) {
            Some(row) => {
                waiting.extend(named(&row.value, key.1, with_copies));
                if let Source::File(file) = &row.source {
                    waiting.push((ObjectName::COPY.then(&file.path), false));
                }
                rows.push(row.clone());
            }
            None if key.1 => waiting.push((key.0, false)),
            None => {}
        }
    }
    rows
}

fn named(value: &[u8], is_baseline: bool, with_copies: bool) -> impl Iterator<Item = RowKey> {
    datum::tokens(value).filter_map(move |token| match token {
        Token::Object(name) => Some((name, is_baseline)),
        Token::Shared { path, .. } if with_copies => Some((ObjectName::COPY.then(path), false)),
        _ => None,
    })
}
