//! Keeps the lab from working out the same answer twice.

use wayglass::Pathfinder;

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
