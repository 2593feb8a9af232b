//! All the getters of one class, laid out to be compared with earlier readings as fast as can be.

use super::method::{Method, Pointer, ReturnKind, at};
use super::{Class, Getter};

#[derive(Default)]
pub struct Probe {
    class: Option<Class>,
    getters: Vec<Getter>,
    // A loop for each of the commonest kinds saves the processor a branch at every getter.
    flags: Vec<Step<Method>>,
    numbers: Vec<Step<Method>>,
    others: Vec<Step<Getter>>,
}

struct Step<T> {
    read: T,
    /// The position of its reading among all readings.
    word: u32,
    mark: u16,
}

impl Probe {
    /// Each getter comes with the bits that [`Self::compare`] sets if it reads differently.
    pub fn new(getters: impl IntoIterator<Item = (Getter, u16)>) -> Self {
        let (mut probe, mut word) = (Self::default(), 0);
        for (getter, mark) in getters {
            assert!(*probe.class.get_or_insert(getter.class) == getter.class);
            match getter.kind() {
                ReturnKind::Bool => probe.flags.push(Step { read: getter.method, word, mark }),
                ReturnKind::Int | ReturnKind::Float => {
                    probe.numbers.push(Step { read: getter.method, word, mark })
                }
                _ => probe.others.push(Step { read: getter, word, mark }),
            }
            word += getter.kind().words() as u32;
            probe.getters.push(getter);
        }
        probe
    }

    pub(super) fn getters(&self) -> &[Getter] {
        &self.getters
    }

    /// # Safety
    /// `object` is alive, and `class` is its class.
    pub(super) unsafe fn compare(&self, object: Pointer, class: Class, expected: &[u64]) -> u16 {
        assert!(self.class.is_none_or(|own| own == class));
        let mut changed = 0;
        let mut note = |is_same: bool, mark: u16| {
            changed |= if is_same { 0 } else { mark };
        };
        // SAFETY: the class has these getters, and each is given room for its kind.
        unsafe {
            for Step { read, word, mark } in &self.flags {
                note(
                    u64::from(read.call(object, &[at(&read.argument)], 0_u8))
                        == expected[*word as usize],
                    *mark,
                );
            }
            for Step { read, word, mark } in &self.numbers {
                note(
                    read.call(object, &[at(&read.argument)], 0_u64) == expected[*word as usize],
                    *mark,
                );
            }
            for Step { read, word, mark } in &self.others {
                let expected = &expected[*word as usize..];
                note(
                    read.read(object, class, |words| {
                        words.iter().zip(expected).all(|(a, b)| a == b)
                    }),
                    *mark,
                );
            }
        }
        changed
    }
}
