//! Work in the background: on a thread where there are threads, and in a slice of each frame in a browser.

use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::Poll;
use std::thread::JoinHandle;
use std::time::Duration;

use web_time::Instant;

use crate::common::slices::{finish, run_slice};

const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));

/// A slice is as long as the rest of the frame, within these limits, so that slow drawing does not starve the work.
const SHORTEST_SLICE: Duration = Duration::from_millis(8);
const LONGEST_SLICE: Duration = Duration::from_millis(50);

/// Work in the background. Its owner must call [`poll`](Self::poll) in every frame.
pub struct Task<T>(Option<Runner<T>>);

enum Runner<T> {
    Thread(JoinHandle<T>),
    /// The mutex is never locked. It lets a task be kept in a resource.
    Slices {
        work: Mutex<Pin<Box<dyn Future<Output = T> + Send>>>,
        paused_at: Instant,
    },
}

impl<T: Send + 'static> Task<T> {
    /// Each task has a thread of its own. A pool may have only one, and a long study must not hold up a bake.
    pub fn start(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Some(match HAS_THREADS {
            true => Runner::Thread(std::thread::spawn(|| finish(work))),
            false => Runner::Slices { work: Mutex::new(Box::pin(work)), paused_at: Instant::now() },
        }))
    }

    /// Returns the result once, when the work has ended. It is an error if the work panicked.
    pub fn poll(&mut self) -> Option<std::thread::Result<T>> {
        match self.0.as_mut()? {
            Runner::Thread(thread) => thread.is_finished().then(|| self.wait())?,
            Runner::Slices { work, paused_at } => {
                let deadline = Instant::now() + paused_at.elapsed().clamp(SHORTEST_SLICE, LONGEST_SLICE);
                let result = run_slice(work.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut(), deadline);
                *paused_at = Instant::now();
                let Poll::Ready(result) = result else { return None };
                self.0 = None;
                Some(Ok(result))
            }
        }
    }

    /// Like [`poll`](Self::poll), but waits for the end.
    pub fn wait(&mut self) -> Option<std::thread::Result<T>> {
        Some(match self.0.take()? {
            Runner::Thread(thread) => thread.join(),
            Runner::Slices { work, .. } => Ok(finish(work.into_inner().unwrap_or_else(PoisonError::into_inner))),
        })
    }
}
