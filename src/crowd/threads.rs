//! Spreads a step over the cores.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The agents that a thread takes at a time. Fewer are done sooner than another thread wakes up.
const BATCH: usize = 128;

/// Steps have threads of their own. In the global pool a step would wait for any bake that is running.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    builder.thread_name(|index| format!("crowd {index}")).build().ok()
});

/// Runs the step of a crowd of some size. A caller that is already in a pool keeps to that.
pub(super) fn run_step(agents: usize, step: impl FnOnce() + Send) {
    let wants_pool = agents > BATCH && rayon::current_thread_index().is_none() && rayon::current_num_threads() > 1;
    match wants_pool.then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(step),
        None => step(),
    }
}

/// Calls `work` with each item and its index. Returns what the calls added to their lists, in the items' order.
pub(super) fn for_each<T: Send, Out: Send>(
    items: &mut [T],
    work: impl Fn(usize, &mut T, &mut Vec<Out>) + Sync,
) -> Vec<Out> {
    for_each_pair(items, &mut vec![(); items.len()], |index, item, (), list| work(index, item, list))
}

/// Like [`for_each`], for two slices side by side.
pub(super) fn for_each_pair<A: Send, B: Send, Out: Send>(
    first: &mut [A],
    second: &mut [B],
    work: impl Fn(usize, &mut A, &mut B, &mut Vec<Out>) + Sync,
) -> Vec<Out> {
    let do_batch = |(batch, (first, second)): (usize, (&mut [A], &mut [B]))| {
        let mut list = Vec::new();
        (batch * BATCH..).zip(first.iter_mut().zip(second)).for_each(|(index, (a, b))| work(index, a, b, &mut list));
        list
    };
    if rayon::current_thread_index().is_none() {
        return do_batch((0, (first, second)));
    }
    let lists: Vec<_> =
        first.par_chunks_mut(BATCH).zip(second.par_chunks_mut(BATCH)).enumerate().map(do_batch).collect();
    lists.into_iter().flatten().collect()
}
