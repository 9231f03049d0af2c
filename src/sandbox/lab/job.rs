//! Work that runs off the frame.
//!
//! Each job has a thread of its own. Bevy's pool may have only one, and a long study must not hold up a bake.

use std::sync::Arc;
use std::thread::JoinHandle;

use wayglass::{Pathfinder, Progress};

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
        self.0.iter().for_each(|(_, progress)| progress.cancel());
    }
}

/// What a job was last asked, so that it runs again only when the answer could differ.
pub struct Asked<Question>(Option<(Pathfinder, Question)>);

impl<Question> Default for Asked<Question> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Question: PartialEq> Asked<Question> {
    /// Notes the question, and says whether it, the world or the options have changed.
    pub fn is_new(&mut self, pathfinder: &Pathfinder, question: Question) -> bool {
        let is_known = self.0.as_ref().is_some_and(|(known, asked)| {
            known.shares_world_with(pathfinder) && known.options() == pathfinder.options() && *asked == question
        });
        if !is_known {
            self.0 = Some((pathfinder.clone(), question));
        }
        !is_known
    }
}
