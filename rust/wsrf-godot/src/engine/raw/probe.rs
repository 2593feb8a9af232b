//! All the getters of one class, laid out to be compared with earlier readings as fast as can be.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::getter::Getter;
use super::method::Pointer;
use super::object::Class;
use crate::engine::internals::Spot;

#[derive(Default)]
pub struct Probe {
    class: Option<Class>,
    steps: Vec<Step>,
    /// The steps that have a spot, in the order that suits the processor.
    spots: Vec<(Spot, u16, u16)>,
    /// The steps that have none.
    others: Vec<u16>,
    /// How far into a node its spots lie.
    pub(super) reach: usize,
    /// What was last read in whole. The next node mostly has the same.
    last: RefCell<SmallVec<[u64; 96]>>,
}

struct Step {
    getter: Getter,
    /// The position of its reading among all readings.
    word: usize,
    mark: u16,
}

impl Probe {
    /// Each getter comes with the bits that [`Self::compare`] sets if it reads differently.
    pub fn new(getters: impl IntoIterator<Item = (Getter, u16)>) -> Self {
        let (mut probe, mut word) = (Self::default(), 0);
        for (at, (getter, mark)) in (0..).zip(getters) {
            assert!(*probe.class.get_or_insert(getter.class) == getter.class);
            match getter.spot {
                Some(spot) => probe.spots.push((spot, word as u16, at)),
                None => probe.others.push(at),
            }
            probe.steps.push(Step { getter, word, mark });
            word += getter.kind().words();
        }
        probe.spots.sort_by_key(|(spot, ..)| !matches!(spot, Spot::Bits { .. }));
        probe.last.get_mut().resize(word, 0);
        probe.reach = probe.spots.iter().map(|(spot, ..)| spot.end()).max().unwrap_or(0);
        probe
    }

    /// Shows `see` each step that reads otherwise than `expected`, with its reading.
    ///
    /// # Safety
    /// `object` is alive, and `class` is its class.
    #[inline(always)]
    unsafe fn visit_changes(
        &self,
        object: Pointer,
        class: Class,
        expected: &[u64],
        mut see: impl FnMut(&Step, &[u64]),
    ) {
        assert!(self.class.is_none_or(|own| own == class));
        let address = object.expose_provenance();
        let mut ask = |at: u16| {
            let step = &self.steps[usize::from(at)];
            // SAFETY: the class has this getter.
            unsafe {
                step.getter.call(object, class, |words| {
                    if words.iter().zip(&expected[step.word..]).any(|(a, b)| a != b) {
                        see(step, words);
                    }
                })
            }
        };
        for &(spot, word, at) in &self.spots {
            // SAFETY: the class has the getter whose spot this is.
            if !unsafe { spot.holds(address, &expected[usize::from(word)..]) } {
                ask(at);
            }
        }
        self.others.iter().copied().for_each(ask);
    }

    /// # Safety
    /// `object` is alive, and `class` is its class.
    pub(super) unsafe fn compare(&self, object: Pointer, class: Class, expected: &[u64]) -> u16 {
        let mut changed = 0;
        unsafe { self.visit_changes(object, class, expected, |step, _| changed |= step.mark) };
        changed
    }

    /// # Safety
    /// `object` is alive, and `class` is its class.
    pub(super) unsafe fn read_all(&self, object: Pointer, class: Class) -> SmallVec<[u64; 96]> {
        let mut last = self.last.borrow_mut();
        let mut all = SmallVec::from_slice(&last);
        let take =
            |step: &Step, words: &[u64]| all[step.word..][..words.len()].copy_from_slice(words);
        unsafe { self.visit_changes(object, class, &last, take) };
        last.copy_from_slice(&all);
        all
    }
}
