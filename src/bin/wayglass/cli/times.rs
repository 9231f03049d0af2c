//! Statistics for the times of ticks or frames.

/// All three are 0 if there are no times.
pub fn mean_p99_and_worst(mut times: Vec<f64>) -> [f64; 3] {
    times.sort_unstable_by(f64::total_cmp);
    let percentile = |percent: usize| times.get((times.len() * percent).div_ceil(100).saturating_sub(1));
    let [p99, worst] = [99, 100].map(|percent| percentile(percent).copied().unwrap_or(0.0));
    [times.iter().fold(0.0, |sum, time| sum + time) / times.len().max(1) as f64, p99, worst]
}
