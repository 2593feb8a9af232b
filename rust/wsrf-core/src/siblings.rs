//! Puts actors back among siblings that may have come and gone since the baseline.

#[derive(Clone, Copy, Debug)]
pub struct Sibling {
    /// Its place in the baseline order, if it was there.
    pub rank: Option<f64>,
    /// Whether the operation may move it. The others keep their order.
    pub movable: bool,
}

/// The indices of `children` in their new order. Each movable child goes right behind the siblings
/// that came before it in the baseline, so newcomers stay behind it.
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
