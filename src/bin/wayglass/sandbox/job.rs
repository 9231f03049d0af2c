//! Work that runs off the frame.
//!
//! Each job has a thread of its own. Bevy's pool may have only one, and a long study must not hold up a bake.

use std::sync::Arc;
use std::thread::JoinHandle;

use wayglass::Progress;

/// At most one piece of work. Starting another, or dropping this, cancels it.
pub struct Job<T>(Option<(JoinHandle<Option<T>>, Arc<Progress>)>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Option<T> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        Self(Some((std::thread::spawn(move || work(&shared)), progress)))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub fn fraction(&self) -> Option<f32> {
        self.0.as_ref().map(|(_, progress)| progress.fraction())
    }

    /// The result, once, when there is one.
    pub fn take(&mut self) -> Option<T> {
        self.0.take_if(|(thread, _)| thread.is_finished())?.0.join().ok().flatten()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        if let Some((_, progress)) = &self.0 {
            progress.cancel();
        }
    }
}
