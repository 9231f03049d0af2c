//! Work that runs in the background.
//!
//! Each job has a thread of its own. Bevy's pool may have only one thread, and a long study must not hold up a bake.

use std::sync::Arc;
use std::thread::JoinHandle;

use wayglass::{Pathfinder, Progress};

/// Holds at most one running task. Replacing or dropping the job cancels the task.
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

    /// The share of the work that is done, while the job is running.
    pub fn fraction(&self) -> Option<f32> {
        self.0.as_ref().map(|(_, progress)| progress.fraction())
    }

    /// Takes the result, if the task has finished. The job is then no longer running.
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

/// The inputs of a job's last run, so that the job runs again only when its result could differ.
pub struct LastInputs<T>(Option<(Pathfinder, T)>);

impl<T> Default for LastInputs<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> LastInputs<T> {
    /// Stores the inputs. Returns whether they, the world or the search options have changed.
    pub fn update(&mut self, pathfinder: &Pathfinder, inputs: T) -> bool {
        let has_changed = self.0.as_ref().is_none_or(|(last, last_inputs)| {
            !last.shares_world_with(pathfinder) || last.options() != pathfinder.options() || *last_inputs != inputs
        });
        if has_changed {
            self.0 = Some((pathfinder.clone(), inputs));
        }
        has_changed
    }
}
