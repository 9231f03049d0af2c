//! Work that runs in the background, and tells how far it has got.

use std::sync::Arc;

use wayglass::slices::Task;
use wayglass::{Pathfinder, Progress};

/// Holds at most one running task. Replacing or dropping the job cancels the task.
pub struct Job<T>(Option<(Task<Option<T>>, Arc<Progress>)>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    /// For work that is short enough for a browser to do in one frame.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::start_in_slices(|_| async { Some(work()) })
    }

    /// For work that pauses between its steps.
    pub fn start_in_slices<Work>(work: impl FnOnce(Arc<Progress>) -> Work) -> Self
    where
        Work: Future<Output = Option<T>> + Send + 'static,
    {
        let progress = Arc::new(Progress::default());
        Self(Some((Task::start(work(progress.clone())), progress)))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The share of the work that is done, while the job is running.
    pub fn fraction(&self) -> Option<f32> {
        self.0.as_ref().map(|(_, progress)| progress.fraction())
    }

    /// Takes the result, if the task has finished. In a browser, the task works only while this is called.
    pub fn take(&mut self) -> Option<T> {
        let result = self.0.as_mut()?.0.poll()?;
        self.0 = None;
        result.ok().flatten()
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
    /// Whether these were the inputs, the world and the search options of the last run.
    pub fn are(&self, pathfinder: &Pathfinder, inputs: &T) -> bool {
        self.0.as_ref().is_some_and(|(last, last_inputs)| {
            last.shares_world_with(pathfinder) && last.options() == pathfinder.options() && last_inputs == inputs
        })
    }

    /// Stores the inputs. Returns whether they, the world or the search options have changed.
    pub fn update(&mut self, pathfinder: &Pathfinder, inputs: T) -> bool {
        let has_changed = !self.are(pathfinder, &inputs);
        if has_changed {
            self.0 = Some((pathfinder.clone(), inputs));
        }
        has_changed
    }
}
