//! Confirms all the [`Spot`]s of a node in one sweep over the words that they lie in.

use super::memory;
use super::spots::{Spot, half};
use smallvec::SmallVec;

const CELL_BYTES: usize = size_of::<u64>();

/// Some words of a node. One sweep tells of as many as a word has bits.
#[derive(Default)]
pub struct Cells {
    offsets: Vec<u16>,
    /// The bits of each that belong to a spot.
    masks: Vec<u64>,
    parts: Vec<Part>,
}

/// The bits that a reading gives to one cell.
struct Part {
    cell: u8,
    shift: u8,
    source: Source,
    /// Where the reading starts among all readings.
    word: u16,
}

enum Source {
    Bits(u64),
    Single,
    Half(u8),
}

impl Cells {
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    /// An offset beyond them all.
    pub fn reach(&self) -> usize {
        self.offsets.iter().max().map_or(0, |&last| usize::from(last) + CELL_BYTES)
    }

    /// Takes in the spot of the reading that starts at `word`. Returns the cells that it lies in, or
    /// `None` if there is no room for it.
    pub fn add(&mut self, spot: Spot, word: usize) -> Option<SmallVec<[usize; 4]>> {
        let in_half =
            |at: usize, source| (at, (at % CELL_BYTES * 8) as u8, u32::MAX.into(), source);
        let parts: SmallVec<[(usize, u8, u64, Source); 4]> = match spot {
            Spot::Bits { offset, shift, mask } => {
                [(offset.into(), shift, mask, Source::Bits(mask))].into_iter().collect()
            }
            Spot::Single { offset } => {
                [in_half(offset.into(), Source::Single)].into_iter().collect()
            }
            Spot::Row { offset, count } => (0..count)
                .map(|at| in_half(usize::from(offset) + 4 * usize::from(at), Source::Half(at)))
                .collect(),
        };
        (self.len() + parts.len() <= u64::BITS as usize).then_some(())?;
        let mut cells = SmallVec::new();
        for (at, shift, mask, source) in parts {
            let (offset, mask) = ((at - at % CELL_BYTES) as u16, mask << shift);
            // A mask may take in unused bits that another getter has too, and then needs its own cell.
            let has_room =
                |cell: &usize| self.offsets[*cell] == offset && self.masks[*cell] & mask == 0;
            let cell = (0..self.len()).find(has_room).unwrap_or_else(|| {
                self.offsets.push(offset);
                self.masks.push(0);
                self.len() - 1
            });
            self.masks[cell] |= mask;
            self.parts.push(Part { cell: cell as u8, shift, source, word: word as u16 });
            cells.extend((!cells.contains(&cell)).then_some(cell));
        }
        Some(cells)
    }

    /// Works out what the cells hold in a node whose getters read `readings`.
    pub fn fill(&self, readings: &[u64], cells: &mut [u64]) {
        cells.fill(0);
        for part in &self.parts {
            let reading = &readings[usize::from(part.word)..];
            let bits = match part.source {
                Source::Bits(mask) => reading[0] & mask,
                Source::Single => (f64::from_bits(reading[0]) as f32).to_bits().into(),
                Source::Half(at) => half(reading, at.into()).into(),
            };
            cells[usize::from(part.cell)] |= bits << part.shift;
        }
    }

    /// A bit for each cell that does not hold what [`Self::fill`] has worked out.
    ///
    /// # Safety
    /// A living node lies at `address`, whose class has the getters of all the spots.
    #[inline(always)]
    pub unsafe fn differing(&self, address: usize, expected: &[u64]) -> u64 {
        let cells = self.offsets.iter().zip(&self.masks).zip(expected).enumerate();
        cells.fold(0, |differing, (at, ((&offset, mask), expected))| {
            // SAFETY: the search has shown a field there, and a node starts and ends at a whole word.
            let held = unsafe { memory::read::<u64>(address + usize::from(offset)) };
            differing | u64::from(held & mask != *expected) << (at as u32 % u64::BITS)
        })
    }
}
