//! Timing, memory, and the table.

use std::time::Instant;

use crate::recast::heap_bytes;

/// Both sides take turns for this many rounds, and each query keeps its quickest time. That leaves out most of what
/// else the machine is doing.
pub const ROUNDS: usize = 5;

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (std::hint::black_box(work()), began.elapsed().as_secs_f64())
}

/// What it took to get ready: seconds, and the bytes that are still held.
#[derive(Clone, Copy, Default)]
pub struct Preparation(pub f64, pub usize);

pub fn prepared<T>(work: impl FnOnce() -> T) -> (T, Preparation) {
    let before = heap_bytes();
    let (result, seconds) = timed(work);
    (result, Preparation(seconds, heap_bytes().saturating_sub(before)))
}

/// One side's times, in seconds.
#[derive(Clone, Default)]
pub struct Times {
    pub each: Vec<f64>,
    pub preparation: Preparation,
}

impl Times {
    pub fn mean(&self) -> f64 {
        self.each.iter().sum::<f64>() / self.each.len() as f64
    }

    fn p99(&self) -> f64 {
        let mut sorted = self.each.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * 99).div_ceil(100) - 1]
    }

    fn cells(&self) -> String {
        let Preparation(seconds, bytes) = self.preparation;
        let preparation = if bytes < 10_000 {
            "–".to_owned()
        } else {
            format!("{}, {:.1} MB", duration(seconds), bytes as f64 / 1e6)
        };
        format!("{} | {} | {preparation}", duration(self.mean()), duration(self.p99()))
    }
}

/// Something that answers numbered queries with a path's length.
pub struct Contestant<'a> {
    pub name: String,
    pub preparation: Preparation,
    pub answer: Box<dyn Fn(usize) -> Option<f32> + 'a>,
    /// Whether an answer is right.
    pub check: &'a dyn Fn(usize, f32) -> bool,
}

pub fn race(queries: usize, contestants: &[Contestant]) -> Vec<Times> {
    let start =
        |contestant: &Contestant| Times { each: vec![f64::INFINITY; queries], preparation: contestant.preparation };
    let mut all: Vec<Times> = contestants.iter().map(start).collect();
    for _ in 0..ROUNDS {
        for (contestant, times) in contestants.iter().zip(&mut all) {
            for (query, least) in times.each.iter_mut().enumerate() {
                let (length, seconds) = timed(|| (contestant.answer)(query));
                let is_right = length.is_some_and(|length| (contestant.check)(query, length));
                assert!(is_right, "{} answers query {query} with {length:?}", contestant.name);
                *least = least.min(seconds);
            }
        }
    }
    all
}

pub fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", usize::from(value < 10.0))
}

pub fn header(title: &str, rival: &str) {
    println!(
        "\n### {title}\n\n| on | ours | mean | p99 | prepared | {rival}: mean | p99 | prepared | ratio |\n|---|---|--:|--:|--:|--:|--:|--:|--:|"
    );
}

/// Prints a row, and returns how many times faster ours is.
pub fn row(place: &str, name: &str, ours: &Times, rival: &Times) -> f64 {
    let ratio = rival.mean() / ours.mean();
    println!("| `{place}` | {name} | {} | {} | {} |", ours.cells(), rival.cells(), times(ratio));
    ratio
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.*}×", if ratio < 3.0 { 2 } else { usize::from(ratio < 30.0) })
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

pub fn summary(place: &str, name: &str, ratios: impl ExactSizeIterator<Item = f64>) {
    println!("| **{place}** | {name} | | | | | | | **{}** |", times(geometric_mean(ratios)));
}
