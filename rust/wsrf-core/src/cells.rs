//! The cells of a tile layer or a grid map, and the changes between two sets of them.
//!
//! Both are a header of two bytes followed by records of one size. A record starts with the cell's
//! coordinates. A whole set has the layout of a tile layer's `tile_map_data`.

use std::collections::BTreeMap;

pub const RECORD_BYTES: usize = 12;
const WHOLE: [u8; 2] = [0, 0];
const CHANGES: [u8; 2] = [0xFF, 0xFF];

pub type Record = [u8; RECORD_BYTES];

/// How many bytes of a record are coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    Tiles = 4,
    GridMap = 8,
}

/// The records that follow the header. An incomplete one at the end is left out.
pub fn records(data: &[u8]) -> &[Record] {
    data.get(WHOLE.len()..).unwrap_or_default().as_chunks().0
}

impl Grid {
    /// Whether the record stands for an empty cell: its source or item is -1.
    pub fn is_erased(self, record: &Record) -> bool {
        record[self as usize..].starts_with(&[0xFF, 0xFF])
    }

    /// A whole set that is the same for the same cells, in whatever order they were set.
    /// Of two records for one cell, the later wins.
    pub fn whole<'a>(self, records: impl IntoIterator<Item = &'a Record>) -> Vec<u8> {
        let cells = self.by_coordinates(records).into_values();
        WHOLE.iter().chain(cells.filter(|cell| !self.is_erased(cell)).flatten()).copied().collect()
    }

    /// The cells that must be set or erased to turn the whole set `from` into `to`.
    pub fn changes(self, from: &[u8], to: &[u8]) -> Vec<u8> {
        let mut old = self.by_coordinates(records(from));
        let mut changes = CHANGES.to_vec();
        for record in records(to) {
            if old.remove(&record[..self as usize]) != Some(record) {
                changes.extend(record);
            }
        }
        for coordinates in old.into_keys() {
            changes.extend(coordinates);
            changes.resize(changes.len() + RECORD_BYTES - coordinates.len(), 0xFF);
        }
        changes
    }

    /// The whole set that `saved` stands for. It is either changes to `baseline`, or a whole set.
    pub fn apply(self, baseline: &[u8], saved: &[u8]) -> Vec<u8> {
        let start = if saved.starts_with(&CHANGES) { records(baseline) } else { &[] };
        self.whole(start.iter().chain(records(saved)))
    }

    fn by_coordinates<'a>(
        self,
        records: impl IntoIterator<Item = &'a Record>,
    ) -> BTreeMap<&'a [u8], &'a Record> {
        records.into_iter().map(|record| (&record[..self as usize], record)).collect()
    }
}
