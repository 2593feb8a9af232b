//! All the getters of one class, laid out to be compared with earlier readings as fast as can be.

use std::rc::Rc;

use smallvec::SmallVec;

use super::getter::Getter;
use super::method::Pointer;
use super::object::Class;
use crate::engine::internals::Cells;

#[derive(Default)]
pub struct Probe {
    class: Option<Class>,
    steps: Vec<Step>,
    /// The words of a node in which the getters have their spots.
    cells: Cells,
    /// The steps that have a spot, by each cell that it lies in.
    in_cell: Vec<SmallVec<[u16; 8]>>,
    /// The steps that have none, each with its mark.
    others: Vec<(u16, u16)>,
    /// How many words all readings take.
    words: usize,
    /// The marks of all steps.
    marks: u16,
}

struct Step {
    getter: Getter,
    /// The position of its reading among all readings.
    word: usize,
    mark: u16,
}

/// What the getters of a probe have read, one after another. Then follows what the probe's cells
/// hold in a node that reads so.
#[derive(Clone, Default)]
pub struct Readings(Rc<[u64]>);

impl Readings {
    /// False tells nothing.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::ops::Deref for Readings {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl Probe {
    /// Each getter comes with the bits that [`Self::compare`] sets if it reads differently.
    pub fn new(getters: impl IntoIterator<Item = (Getter, u16)>) -> Self {
        let mut probe = Self::default();
        for (at, (getter, mark)) in (0..).zip(getters) {
            assert!(*probe.class.get_or_insert(getter.class) == getter.class);
            let cells = getter.spot.map(|spot| probe.cells.add(spot, probe.words));
            match cells.flatten() {
                Some(cells) => {
                    probe.in_cell.resize(probe.cells.len(), SmallVec::new());
                    cells.into_iter().for_each(|cell| probe.in_cell[cell].push(at));
                }
                None => probe.others.push((at, mark)),
            }
            probe.steps.push(Step { getter, word: probe.words, mark });
            probe.words += getter.kind().words();
            probe.marks |= mark;
        }
        probe
    }

    /// How far into a node its spots lie.
    pub(super) fn reach(&self) -> usize {
        self.cells.reach()
    }

    /// Other readings, which `change` makes of a copy of these.
    pub fn edit(&self, readings: &Readings, change: impl FnOnce(&mut [u64])) -> Readings {
        let mut all = Rc::<[u64]>::from(&**readings);
        let (words, cells) = Rc::make_mut(&mut all).split_at_mut(self.words);
        change(words);
        self.cells.fill(words, cells);
        Readings(all)
    }

    /// Shows `see` each step with a `wanted` mark that reads otherwise than `expected`, with its reading.
    ///
    /// # Safety
    /// `object` is alive, and `class` is its class.
    #[inline(always)]
    unsafe fn visit_changes(
        &self,
        (object, class): (Pointer, Class),
        expected: &Readings,
        wanted: u16,
        mut see: impl FnMut(&Step, &[u64]),
    ) {
        assert!(self.class.is_none_or(|own| own == class));
        let (address, (words, cells)) = (object.expose_provenance(), expected.split_at(self.words));
        let mut ask = |step: &Step| {
            // SAFETY: the class has this getter.
            unsafe {
                step.getter.call(object, class, |read| {
                    if read.iter().zip(&words[step.word..]).any(|(a, b)| a != b) {
                        see(step, read);
                    }
                })
            }
        };
        // SAFETY: the class has the getters whose spots these are.
        let mut differing = unsafe { self.cells.differing(address, cells) };
        while differing != 0 {
            for &at in &self.in_cell[differing.trailing_zeros() as usize] {
                let step = &self.steps[usize::from(at)];
                // SAFETY: as above.
                let holds = |spot: super::Spot| unsafe { spot.holds(address, &words[step.word..]) };
                if step.mark & wanted != 0 && !step.getter.spot.is_some_and(holds) {
                    ask(step);
                }
            }
            differing &= differing - 1;
        }
        for &(at, mark) in &self.others {
            if mark & wanted != 0 {
                ask(&self.steps[usize::from(at)]);
            }
        }
    }

    /// The marks among `wanted` of the getters that no longer read as `expected`.
    ///
    /// # Safety
    /// `object` is alive, and `class` is its class.
    #[inline]
    pub(super) unsafe fn compare(
        &self,
        object: Pointer,
        class: Class,
        expected: &Readings,
        wanted: u16,
    ) -> u16 {
        let mut changed = 0;
        if wanted & self.marks != 0 {
            let note = |step: &Step, _: &[u64]| changed |= step.mark;
            unsafe { self.visit_changes((object, class), expected, wanted, note) };
        }
        changed
    }

    /// # Safety
    /// `object` is alive, and `class` is its class.
    pub(super) unsafe fn read(
        &self,
        object: Pointer,
        class: Class,
        like: Option<&Readings>,
    ) -> Readings {
        let blank = || Readings(vec![0; self.words + self.cells.len()].into());
        let like = like.cloned().unwrap_or_else(|| self.edit(&blank(), |_| ()));
        let mut changes = SmallVec::<[(usize, u64); 32]>::new();
        let note =
            |step: &Step, read: &[u64]| changes.extend((step.word..).zip(read.iter().copied()));
        unsafe { self.visit_changes((object, class), &like, u16::MAX, note) };
        if changes.is_empty() {
            return like;
        }
        self.edit(&like, |words| changes.into_iter().for_each(|(at, word)| words[at] = word))
    }
}
