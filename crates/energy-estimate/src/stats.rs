//! Weighted statistics in linear time.

/// The mean of `(value, weight)` pairs, or `None` when nothing has weight.
///
/// It averages offsets from the first value, so equal values give exactly that value.
pub(crate) fn weighted_mean(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs = pairs.into_iter();
    let (origin, mut total) = pairs.next()?;
    let mut offsets = 0.0;
    for (value, weight) in pairs {
        offsets += (value - origin) * weight;
        total += weight;
    }
    (total > 0.0).then(|| origin + offsets / total)
}

/// The middle value, or the mean of the middle two.
pub(crate) fn median(values: &mut [f64]) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    let mut nth = |index| *values.select_nth_unstable_by(index, f64::total_cmp).1;
    Some(nth(last / 2).midpoint(nth(last.div_ceil(2))))
}

/// Of ten weights or more, lowers the heaviest until none is over a tenth of the total.
pub(crate) fn cap_weights(weights: &mut [f64]) {
    const SHARES: usize = 10;
    let Some(light_count) = weights.len().checked_sub(SHARES) else { return };
    let mut order = weights.to_vec();
    order.select_nth_unstable_by(light_count, f64::total_cmp);
    let (light, heavy) = order.split_at_mut(light_count);
    heavy.sort_unstable_by(f64::total_cmp);
    // Each capped weight takes one share. The others together fill the shares that are left, so
    // they are taken in, lightest first, for as long as each fits in one.
    let (mut uncapped, mut cap) = (light.iter().sum::<f64>(), 0.0);
    for (index, weight) in heavy.iter().enumerate() {
        uncapped += weight;
        let share = uncapped / (index + 1) as f64;
        if *weight > share {
            break;
        }
        cap = share;
    }
    weights.iter_mut().for_each(|weight| *weight = weight.min(cap));
}

/// The lowest value of `(value, weight)` pairs that has over half the weight at or below it.
pub(crate) fn weighted_median(mut pairs: &mut [(f64, f64)]) -> Option<f64> {
    let weight_of = |pairs: &[(f64, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>();
    let mut remaining = weight_of(pairs) / 2.0;
    let mut median = None;
    while !pairs.is_empty() {
        let (below, &mut (value, weight), above) =
            pairs.select_nth_unstable_by(pairs.len() / 2, |a, b| a.0.total_cmp(&b.0));
        median = Some(value);
        let weight_below = weight_of(below);
        if remaining < weight_below {
            pairs = below;
        } else if remaining < weight_below + weight {
            break;
        } else {
            remaining -= weight_below + weight;
            pairs = above;
        }
    }
    median
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_follows_the_weight() {
        for heavy in 0..9 {
            let mut pairs: Vec<_> =
                (0..9).rev().map(|n| (f64::from(n), if n == heavy { 9.0 } else { 1.0 })).collect();
            assert_eq!(weighted_median(&mut pairs), Some(f64::from(heavy)));
        }
        assert_eq!(weighted_median(&mut [(1.0, 1.0), (2.0, 1.0)]), Some(2.0));
        assert_eq!(weighted_median(&mut []), None);
    }

    #[test]
    fn no_weight_of_ten_or_more_stays_over_a_tenth() {
        let capped = |light: usize, heavy: &[f64]| {
            let mut weights = [&vec![1.0; light], heavy].concat();
            cap_weights(&mut weights);
            weights.split_off(light)
        };
        assert_eq!(capped(8, &[50.0]), [50.0]);
        assert_eq!(capped(9, &[50.0]), [1.0]);
        assert_eq!(capped(18, &[50.0]), [2.0]);
        assert_eq!(capped(24, &[50.0, 9.0]), [3.0, 3.0]);
        assert_eq!(capped(25, &[50.0, 2.0]), [3.0, 2.0]);
        assert_eq!(capped(40, &[4.0]), [4.0]);
    }

    #[test]
    fn a_mean_needs_weight() {
        assert_eq!(weighted_mean([(1.0, 1.0), (5.0, 3.0)]), Some(4.0));
        assert_eq!(weighted_mean([(1.0, 0.0)]), None);
    }
}
