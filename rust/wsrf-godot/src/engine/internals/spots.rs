//! Finds where in a node the value of a getter lies, which is ten times cheaper to look at than the
//! getter is to call.
//!
//! A spare node is given several values, and one place has to follow them all. Such a *spot* only
//! ever confirms a value that the getter has given before. When it does not, the getter is asked.

use godot::obj::InstanceId;

use super::memory::{self, Images};

/// No node of the classes that are searched is larger.
const SEARCHED_BYTES: usize = 3072;

/// How a reading of a getter is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A flag or an integer of at most so many bits, which may share its word with others.
    Bits(u32),
    /// The length of a list, which the engine may keep in two maps.
    Length,
    /// A reading of 64 bits, of which the engine may keep only 32.
    Float,
    /// So many numbers of 32 bits.
    Row(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    /// The mask may take in unused bits above the value, and never leaves out one of its own.
    Bits {
        offset: u16,
        shift: u8,
        mask: u64,
    },
    Single {
        offset: u16,
    },
    Row {
        offset: u16,
        count: u8,
    },
}

impl Spot {
    /// Whether the getter is sure to read as `expected` starts, which it has read before.
    ///
    /// # Safety
    /// A living node of the class that declares the getter lies at `address`.
    #[inline(always)]
    pub unsafe fn holds(self, address: usize, expected: &[u64]) -> bool {
        // SAFETY: the search has shown the field, and a node starts and ends at a whole word.
        unsafe {
            match self {
                Self::Bits { offset, shift, mask } => {
                    ((memory::read::<u64>(address + usize::from(offset)) >> shift) ^ expected[0])
                        & mask
                        == 0
                }
                Self::Single { offset } => {
                    f64::from(memory::read::<f32>(address + usize::from(offset))).to_bits()
                        == expected[0]
                }
                Self::Row { offset, count } => (0..usize::from(count)).all(|at| {
                    memory::read::<u32>(address + usize::from(offset) + 4 * at)
                        == half(expected, at)
                }),
            }
        }
    }
}

#[inline(always)]
pub(super) fn half(words: &[u64], at: usize) -> u32 {
    (words[at / 2] >> (at % 2 * 32)) as u32
}

/// A node's memory at one moment, with what the getter read then.
pub struct Trial {
    image: Images<1>,
    reading: Vec<u64>,
}

impl Trial {
    pub fn of(node: InstanceId, reading: &[u64]) -> Option<Self> {
        Some(Self { image: Images::of([node])?, reading: reading.to_vec() })
    }

    fn get<T: memory::Number>(&self, offset: usize) -> Option<T> {
        self.image.get(offset).map(|[value]| value)
    }
}

/// `None` unless exactly one place has the reading in every trial. A node that `has_twin` keeps each
/// value once, and any later place is in the copy that a server has made right behind it.
pub fn find_spot(shape: Shape, trials: &[Trial], has_twin: bool) -> Option<Spot> {
    super::proofs().instances?;
    let first = trials.first()?;
    let other = trials.iter().find(|it| it.reading != first.reading)?;
    let mut found = Vec::new();
    for word in (0..SEARCHED_BYTES).step_by(8) {
        let Some(changed) = first.get::<u64>(word).zip(other.get::<u64>(word)).map(|(a, b)| a ^ b)
        else {
            break;
        };
        if changed == 0 || (has_twin && !found.is_empty()) {
            continue;
        }
        let all = |test: &dyn Fn(&Trial) -> bool| trials.iter().all(test);
        match shape {
            Shape::Bits(most) => {
                found.extend((0..64).filter_map(|shift| bits_at(word, shift, most, trials)))
            }
            Shape::Length if found.is_empty() => {
                found.extend([0, 32].into_iter().find_map(|shift| bits_at(word, shift, 32, trials)))
            }
            Shape::Length => {}
            Shape::Float => {
                let is_single = |&at: &usize| {
                    all(&|it| {
                        it.get::<f32>(at).map(|it| f64::from(it).to_bits()) == Some(it.reading[0])
                    })
                };
                found.extend(
                    [word, word + 4]
                        .into_iter()
                        .filter(is_single)
                        .map(|at| Spot::Single { offset: at as u16 }),
                );
                let is_double = all(&|it| it.get(word) == Some(it.reading[0]));
                found.extend(is_double.then_some(Spot::Bits {
                    offset: word as u16,
                    shift: 0,
                    mask: u64::MAX,
                }));
            }
            Shape::Row(count) => {
                let is_row = |&at: &usize| {
                    all(&|it| {
                        (0..count).all(|nth| it.get(at + 4 * nth) == Some(half(&it.reading, nth)))
                    })
                };
                found.extend(
                    [word, word + 4]
                        .into_iter()
                        .filter(is_row)
                        .map(|at| Spot::Row { offset: at as u16, count: count as u8 }),
                );
            }
        }
    }
    if let [only] = found[..] { Some(only) } else { None }
}

/// The widest run of bits from `shift` on that has the reading in every trial.
fn bits_at(offset: usize, shift: u8, most: u32, trials: &[Trial]) -> Option<Spot> {
    let mut wrong = 0;
    for trial in trials {
        wrong |= (trial.get::<u64>(offset)? >> shift) ^ trial.reading[0];
    }
    let width = wrong.trailing_zeros().min(64 - u32::from(shift)).min(most);
    let mask = u64::MAX.unbounded_shr(64 - width);
    // A negative number has more bits than the engine keeps of it.
    let is_whole = width >= 32 || trials.iter().all(|it| it.reading[0] & !mask == 0);
    (width > 0 && is_whole).then_some(Spot::Bits { offset: offset as u16, shift, mask })
}
