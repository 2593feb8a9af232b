use crate::support::seeded;
use proptest::prelude::*;
use wsrf_core::history::History;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn it_moves_along_one_line_of_states(steps in prop::collection::vec(0..3_u8, 0..40), most in 1..6_usize) {
        let (mut history, mut present) = (History::default(), 0);
        let (mut line, mut at) = (vec![0], 0_usize);
        for (fresh, step) in (1..).zip(steps) {
            prop_assert_eq!((history.can_undo(), history.can_redo()), (at > 0, at + 1 < line.len()));
            match step {
                0 => {
                    history.record(std::mem::replace(&mut present, fresh));
                    history.keep(most);
                    line.splice(at + 1.., [fresh]);
                    line.drain(..line.len().saturating_sub(most + 1));
                    at = line.len() - 1;
                }
                1 => (present, at) = (history.undo(present).unwrap_or(present), at.saturating_sub(1)),
                _ => (present, at) = (history.redo(present).unwrap_or(present), (at + 1).min(line.len() - 1)),
            }
            prop_assert_eq!(present, line[at]);
        }
    }
}
