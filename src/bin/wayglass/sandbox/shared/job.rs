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

/// A value that is computed in the background, and again only when it could differ.
pub struct Computed<Inputs, Value> {
    /// The latest result.
    pub value: Option<Value>,
    pub job: Job<Value>,
    /// What the latest job was started for.
    basis: Option<(Pathfinder, Inputs)>,
}

impl<Inputs, Value> Default for Computed<Inputs, Value> {
    fn default() -> Self {
        Self { value: None, job: Job::default(), basis: None }
    }
}

impl<Inputs: PartialEq, Value: Send + 'static> Computed<Inputs, Value> {
    /// Takes in the job's result, if it has finished.
    pub fn poll(&mut self) {
        self.value = self.job.take().or(self.value.take());
    }

    /// Whether these were the world, the search options and the inputs of the latest job.
    pub fn is_for(&self, pathfinder: &Pathfinder, inputs: &Inputs) -> bool {
        self.basis.as_ref().is_some_and(|(last, last_inputs)| {
            last.shares_world_with(pathfinder) && last.options() == pathfinder.options() && last_inputs == inputs
        })
    }

    /// Whether the caller must start a job for these inputs now. A running job is left to finish, so that results keep
    /// coming during a drag.
    pub fn is_due(&mut self, pathfinder: &Pathfinder, inputs: Inputs) -> bool {
        let is_due = !self.job.is_running() && !self.is_for(pathfinder, &inputs);
        if is_due {
            self.basis = Some((pathfinder.clone(), inputs));
        }
        is_due
    }

    /// Like [`is_due`](Self::is_due), for a value that is of no use once it is outdated. That and its job are dropped.
    pub fn restart_if_outdated(&mut self, pathfinder: &Pathfinder, inputs: Inputs) -> bool {
        if !self.is_for(pathfinder, &inputs) {
            *self = Self::default();
        }
        self.is_due(pathfinder, inputs)
    }
}
