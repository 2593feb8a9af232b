//! Puts each job after those that it needs, as far as cycles allow.

/// `jobs`, and all that they need, once each. Otherwise they keep their order.
pub fn order(jobs: impl IntoIterator<Item = usize>, needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; needs.len()]);
    // A stack rather than recursion, since a chain may be as long as the world is large.
    let mut open = Vec::new();
    for job in jobs {
        open.push((job, 0));
        while let Some((job, next)) = open.pop() {
            if next == 0 && std::mem::replace(&mut seen[job], true) {
                continue;
            }
            match needs[job].get(next) {
                Some(&needed) => open.extend([(job, next + 1), (needed, 0)]),
                None => order.push(job),
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::order;

    #[test]
    fn a_job_comes_after_what_it_needs_and_the_others_keep_their_order() {
        assert_eq!(order(0..4, &[vec![], vec![3], vec![], vec![0]]), [0, 3, 1, 2]);
    }

    #[test]
    fn a_cycle_is_broken_at_its_first_job() {
        assert_eq!(order(0..3, &[vec![1, 0], vec![2], vec![0]]), [2, 1, 0]);
    }

    #[test]
    fn a_long_chain_needs_no_deep_stack() {
        let needs: Vec<_> = (1..=200_000).map(|next| vec![next % 200_000]).collect();
        assert!(order(0..200_000, &needs).into_iter().eq((0..200_000).rev()));
    }
}
