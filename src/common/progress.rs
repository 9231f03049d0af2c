//! Watching and cancelling long work from another thread.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::slices::{self, finish};

/// Lets one thread watch and cancel a bake or a study that runs on another.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
    /// The bits of the shares of the whole that come before the steps that are being counted, and after them.
    margins: [AtomicU32; 2],
}

impl Progress {
    /// The fraction of the work that is finished, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        let [before, after] = self.margins.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)));
        before + (1.0 - before - after) * (self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32)
    }

    /// Cancels the work. Tiles or queries that have already started still finish.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Makes the next steps stand for one stage of the work, between two fractions of it.
    pub(crate) fn narrow_to(&self, from: f32, to: f32) {
        self.begin(0);
        self.margins.iter().zip([from, 1.0 - to]).for_each(|(bits, share)| bits.store(share.to_bits(), Relaxed));
    }

    pub(crate) fn begin(&self, steps: usize) {
        self.done.store(0, Relaxed);
        self.total.store(steps, Relaxed);
    }

    /// Runs a step for each item, in parallel or in slices. Returns `None` if the work is cancelled.
    pub(crate) async fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Option<Vec<U>> {
        self.begin(items.len());
        slices::map(items, 1, |item| self.run_step(|| work(item))).await.into_iter().collect()
    }

    /// Runs one step of the work and counts it. Returns `None` without running it if the work has been cancelled.
    pub(crate) fn run_step<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        finish(self.run_long_step(async { work() }))
    }

    /// Like [`run_step`](Self::run_step), for a step that pauses.
    pub(crate) async fn run_long_step<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        if self.cancelled.load(Relaxed) {
            return None;
        }
        let result = work.await;
        self.done.fetch_add(1, Relaxed);
        Some(result)
    }
}
