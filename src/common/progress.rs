//! Watching and cancelling long work from another thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::slices::{is_sliced, pause};

/// Lets one thread watch and cancel a bake or a study that runs on another.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// The fraction of the work that is finished, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }

    /// Cancels the work. Tiles or queries that have already started still finish.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn begin(&self, steps: usize) {
        self.done.store(0, Relaxed);
        self.total.store(steps, Relaxed);
    }

    /// Runs a step for each item, in parallel or in slices. Returns `None` if the work is cancelled.
    pub(crate) async fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Option<Vec<U>> {
        self.begin(items.len());
        if !is_sliced() {
            return items.par_iter().with_max_len(1).map(|item| self.run_step(|| work(item))).collect();
        }
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            pause().await;
            results.push(self.run_step(|| work(item))?);
        }
        pause().await;
        Some(results)
    }

    /// Runs one step of the work and counts it. Returns `None` without running it if the work has been cancelled.
    pub(crate) fn run_step<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.cancelled.load(Relaxed) {
            return None;
        }
        let result = work();
        self.done.fetch_add(1, Relaxed);
        Some(result)
    }
}
