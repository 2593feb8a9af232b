use wsrf_core::queue::{Queue, Turn};

/// Runs an operation whose callbacks each ask for `fan_out` more. Counts those run, those
/// refused in turn and those refused on the spot.
fn run_loop(queue: &mut Queue<()>, fan_out: usize) -> [usize; 3] {
    let mut counts = [0; 3];
    queue.push((), false).unwrap();
    while let Some(turn) = queue.next_turn() {
        counts[usize::from(turn == Turn::Refuse(()))] += 1;
        assert!(counts[0] + counts[1] < 10_000, "the loop goes on");
        counts[2] += (0..fan_out).filter(|_| queue.push((), true).is_err()).count();
    }
    counts
}

#[test]
fn operations_run_first_in_first_out() {
    let mut queue = Queue::default();
    for (item, nested) in [('a', false), ('b', true), ('c', false)] {
        queue.push(item, nested).unwrap();
    }
    assert_eq!(queue.waiting().collect::<String>(), "abc");
    for item in "abc".chars() {
        assert!(!queue.is_empty());
        assert_eq!(queue.next_turn(), Some(Turn::Run(item)));
    }
    assert_eq!(queue.next_turn(), None);
    assert!(queue.is_empty());
}

#[test]
fn a_loop_stops_after_64_nested_operations() {
    assert_eq!(run_loop(&mut Queue::default(), 1), [1 + 64, 1, 1]);
}

#[test]
fn a_loop_that_fans_out_stops_too_and_all_left_over_are_refused() {
    let left_over = 65 * 3 - 64;
    let counts = run_loop(&mut Queue::default(), 3);
    assert_eq!(counts, [65, left_over, left_over * 3]);
}

#[test]
fn the_queue_is_as_new_after_a_loop() {
    let mut queue = Queue::default();
    assert_eq!(run_loop(&mut queue, 2), run_loop(&mut queue, 2));
}

#[test]
fn operations_that_the_game_asked_for_have_no_cap() {
    let mut queue = Queue::default();
    (0..500).for_each(|number| queue.push(number, false).unwrap());
    (0..500).for_each(|number| assert_eq!(queue.next_turn(), Some(Turn::Run(number))));
}
