//! Applies edits to the level's draft, and keeps the earlier drafts for undo and redo.

use wayglass::level::Draft;
use wayglass::plugin::AreaCosts;

use crate::sandbox::levels::{CurrentLevel, EditRequest, EditStatus, LevelLoader, LevelRevision};
use crate::sandbox::prelude::*;

#[derive(Resource)]
pub struct History {
    /// The current draft, or the reason why the level cannot be edited.
    pub draft: Result<Draft, String>,
    /// The draft as it was opened or last saved.
    pub saved: Option<Draft>,
    /// The draft with the edit of a drag that is under way.
    preview: Option<Draft>,
    undo_stack: Vec<Draft>,
    redo_stack: Vec<Draft>,
}

impl FromWorld for History {
    fn from_world(world: &mut World) -> Self {
        Self::new(world.resource())
    }
}

impl History {
    fn new(current: &CurrentLevel) -> Self {
        let draft = current.draft.clone();
        Self { saved: draft.clone().ok(), draft, preview: None, undo_stack: Vec::new(), redo_stack: Vec::new() }
    }

    /// The draft that the level on the screen was built from.
    pub fn shown(&self) -> Option<&Draft> {
        self.preview.as_ref().or(self.draft.as_ref().ok())
    }

    pub fn has_preview(&self) -> bool {
        self.preview.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Returns the level to show, if that has changed.
    fn apply(&mut self, request: EditRequest) -> Result<Option<Level>, String> {
        let draft = self.draft.as_mut().map_err(|reason| reason.clone())?;
        let level = match request {
            EditRequest::Apply(edit) => {
                let level = self.apply(EditRequest::Preview(edit))?;
                self.apply(EditRequest::Commit)?;
                return Ok(level);
            }
            EditRequest::Preview(edit) => {
                let mut edited = draft.clone();
                edited.apply(edit).inspect(|_| self.preview = Some(edited))
            }
            EditRequest::Commit => {
                if let Some(edited) = self.preview.take().filter(|edited| edited != draft) {
                    self.undo_stack.push(std::mem::replace(draft, edited));
                    self.redo_stack.clear();
                }
                return Ok(None);
            }
            EditRequest::Undo | EditRequest::Redo => {
                let (from, to) = match request {
                    EditRequest::Undo => (&mut self.undo_stack, &mut self.redo_stack),
                    _ => (&mut self.redo_stack, &mut self.undo_stack),
                };
                let Some(restored) = from.pop() else { return Ok(None) };
                to.push(std::mem::replace(draft, restored));
                self.preview = None;
                draft.level()
            }
        };
        level.map(Some).map_err(|error| error.to_string())
    }
}

pub fn restart(current: Res<CurrentLevel>, mut history: ResMut<History>) {
    *history = History::new(&current);
}

pub fn apply(
    mut requests: MessageReader<EditRequest>,
    mut history: ResMut<History>,
    mut current: ResMut<CurrentLevel>,
    mut revision: ResMut<LevelRevision>,
    mut costs: ResMut<AreaCosts>,
    loader: Res<LevelLoader>,
    mut notice: ResMut<Notice>,
) {
    for request in requests.read() {
        // The level that is being loaded would overwrite the edit.
        if loader.is_loading() {
            notice.error("Not done: a level is being opened.");
            continue;
        }
        match history.apply(request.clone()) {
            Ok(Some(mut level)) => {
                let current = current.bypass_change_detection();
                // Settings and costs from the command line stay, until an edit changes that very cost.
                let before = std::mem::replace(&mut current.file_costs, level.costs);
                for area in AreaType::all().filter(|&area| level.costs.cost(area) != before.cost(area)) {
                    costs.0 = costs.0.with_cost(area, level.costs.cost(area).unwrap_or(area.default_cost()));
                }
                (level.settings, level.costs) = (current.level.settings, costs.0);
                // Saving may have renamed the level.
                level.name = std::mem::take(&mut current.level.name);
                current.level = level;
                revision.set_changed();
            }
            Ok(None) => {}
            Err(reason) => notice.error(format!("Not done: {reason}.")),
        }
    }
}

pub fn publish_status(history: Res<History>, mut status: ResMut<EditStatus>) {
    if history.is_changed() {
        status.has_unsaved_edits = history.draft.as_ref().ok() != history.saved.as_ref();
        status.has_preview = history.has_preview();
    }
}
