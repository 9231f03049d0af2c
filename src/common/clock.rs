//! Times work that may be quicker than the clock's tick. A browser's clock ticks only every 0.1 or 1 ms.

use std::sync::LazyLock;
use std::time::Duration;

use web_time::Instant;

/// A time is trusted if it spans this many ticks.
const LEAST_TICKS: u32 = 10;

/// The least of a few steps of the clock.
static TICK: LazyLock<Duration> = LazyLock::new(|| {
    let step = |_| {
        let began = Instant::now();
        std::iter::repeat_with(|| began.elapsed()).find(|elapsed| !elapsed.is_zero())
    };
    (0..3).filter_map(step).min().unwrap_or_default()
});

/// `measured`, or if that is too short for the clock, the mean time of as many runs of `again` as the clock needs.
pub fn resolved_time(measured: Duration, again: impl FnMut()) -> Duration {
    let origin = Instant::now();
    resolve(measured, *TICK, || origin.elapsed(), again)
}

fn resolve(measured: Duration, tick: Duration, now: impl Fn() -> Duration, mut again: impl FnMut()) -> Duration {
    if measured >= tick * LEAST_TICKS {
        return measured;
    }
    let (began, mut runs) = (now(), 0);
    loop {
        // Reading a browser's clock takes about as long as a short search, so the batches double.
        (0..=runs).for_each(|_| again());
        runs = 2 * runs + 1;
        let elapsed = now() - began;
        if elapsed >= tick * LEAST_TICKS {
            return elapsed / runs;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn work_far_quicker_than_the_tick_is_timed_to_within_a_tenth() {
        for micros in [1, 7, 130, 999, 4_400] {
            let (time, tick) = (Cell::new(350), Duration::from_millis(1));
            let now = || Duration::from_millis(time.get() / 1000);
            let found = resolve(Duration::ZERO, tick, now, || time.set(time.get() + micros));
            assert!((found.as_secs_f64() * 1e6 / micros as f64 - 1.0).abs() <= 0.1, "{found:?} for {micros} µs");
        }
    }
}
