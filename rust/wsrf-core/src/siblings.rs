//! Puts actors back among siblings that may have come and gone since the baseline.

#[derive(Clone, Copy, Debug)]
pub struct Sibling {
    /// Its place in the baseline order, if it was there.
    pub rank: Option<f64>,
    /// Whether the operation may move it. The others keep their order.
    pub movable: bool,
}

/// The indices of `children` in their new order. Each movable child goes right after the siblings
/// that came before it in the baseline, so newer siblings stay after it.
pub fn arrange(children: &[Sibling]) -> Vec<usize> {
    let rank = |index: usize| children[index].rank.unwrap_or(f64::INFINITY);
    let (mut movable, fixed): (Vec<usize>, Vec<usize>) =
        (0..children.len()).partition(|&index| children[index].movable);
    movable.sort_by(|&a, &b| rank(a).total_cmp(&rank(b)));

    let mut order = Vec::with_capacity(children.len());
    for index in fixed.into_iter().rev() {
        while let Some(later) = movable.pop_if(|last| rank(*last) > rank(index)) {
            order.push(later);
        }
        order.push(index);
    }
    order.extend(movable.into_iter().rev());
    order.reverse();
    order
}

/// The rank for a child that joins its siblings after their baselines were taken, between the
/// nearest two that have a rank.
///
/// The first baselines have whole ranks. Games insert again and again at one end of such a gap, so
/// the new rank leaves most of the gap free at that end.
pub fn rank_between(before: Option<f64>, after: f64) -> f64 {
    const SMALL_STEP: f64 = 1.0 / 1024.0;
    let Some(before) = before.filter(|&before| before < after) else {
        return after.floor() - 1.0;
    };
    let share = match (before.fract() == 0.0, after.fract() == 0.0) {
        (false, true) => SMALL_STEP,
        (true, false) => 1.0 - SMALL_STEP,
        _ => 0.5,
    };
    before + (after - before) * share
}

/// A child as it stands now, for [`ranks_that_keep`].
#[derive(Clone, Copy, Debug)]
pub struct Child {
    /// Its place in the baseline order, if it was there.
    pub rank: Option<f64>,
    pub is_actor: bool,
}

/// A rank for each child that keeps the present order, or `None` if the baseline's ranks do that.
/// Only actors can be given a new rank, so they are fitted between the other children.
pub fn ranks_that_keep(children: &[Child]) -> Option<Vec<f64>> {
    if children.iter().filter_map(|child| child.rank).is_sorted() {
        return None;
    }
    let (step, mut rank) = (1.0 / (children.len() + 1) as f64, -1.0);
    let next = |child: &Child| {
        rank = child.rank.filter(|_| !child.is_actor).unwrap_or(rank + step);
        rank
    };
    Some(children.iter().map(next).collect())
}
