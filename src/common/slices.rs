//! Long work that does not hold up a frame, with or without threads.
//!
//! The work is an `async` function that calls [`pause`] between its steps. Where there are threads, it gets one and
//! never pauses. A browser has none, so there it runs for a slice of time in each frame.

use std::cell::Cell;
use std::pin::pin;
use std::sync::OnceLock;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

thread_local! {
    /// When the slice that is running ends, if one is.
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Gives way until the next frame, if the work runs in slices and this one is over.
pub async fn pause() {
    let mut is_over = DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline);
    std::future::poll_fn(|_| if std::mem::take(&mut is_over) { Poll::Pending } else { Poll::Ready(()) }).await;
}

/// [Pauses](pause) after every thousand or so steps of a loop, where reading the clock would cost more than a step.
#[inline]
pub(crate) async fn pause_rarely(step: usize) {
    if step.is_multiple_of(1 << 10) {
        pause().await;
    }
}

/// Maps items in batches, which run in parallel, or else with a pause before each.
pub(crate) async fn map<T: Sync, U: Send>(items: &[T], batch: usize, work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    if !is_sliced() {
        return items.par_iter().with_min_len(batch).with_max_len(2 * batch - 1).map(&work).collect();
    }
    let mut results = Vec::with_capacity(items.len());
    for batch in items.chunks(batch) {
        pause().await;
        results.extend(batch.iter().map(&work));
    }
    pause().await;
    results
}

/// Whether the caller runs in slices, and so must take its steps one after another.
pub(crate) fn is_sliced() -> bool {
    DEADLINE.get().is_some()
}

/// Does all the work now.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// How long some work takes, without its pauses.
pub(crate) async fn timed(work: impl Future<Output = ()>) -> Duration {
    let (mut work, mut total) = (pin!(work), Duration::ZERO);
    let run = |context: &mut Context| {
        let began = Instant::now();
        let state = work.as_mut().poll(context);
        total += began.elapsed();
        state.map(|()| total)
    };
    std::future::poll_fn(run).await
}

/// Like `get_or_init`. Two threads may both do the work, since one that pauses cannot hold a lock.
pub(crate) async fn init_once<T>(cell: &OnceLock<T>, work: impl Future<Output = T>) {
    if cell.get().is_none() {
        _ = cell.set(work.await);
    }
}

/// Runs the work until it pauses after a deadline.
#[cfg(any(test, feature = "bevy"))]
pub(crate) fn run_slice<T>(work: std::pin::Pin<&mut (impl Future<Output = T> + ?Sized)>, deadline: Instant) -> Poll<T> {
    DEADLINE.set(Some(deadline));
    let result = work.poll(&mut Context::from_waker(Waker::noop()));
    DEADLINE.set(None);
    result
}

/// Does the work in slices that end at every pause, and counts them.
#[cfg(test)]
pub(crate) fn count_slices<T>(work: impl Future<Output = T>) -> (T, usize) {
    let (mut work, mut slices) = (pin!(work), 1);
    loop {
        match run_slice(work.as_mut(), Instant::now()) {
            Poll::Ready(result) => return (result, slices),
            Poll::Pending => slices += 1,
        }
    }
}
