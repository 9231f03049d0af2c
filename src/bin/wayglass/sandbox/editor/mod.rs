//! Editing the level: its draft, the history of that, and the tools.

mod brush;
mod drags;
mod items;
mod leaving;
mod marks;
mod saving;
mod tools;

use bevy::prelude::*;
use wayglass::level::{Draft, Edit};

pub use leaving::{Departure, Leaving};
pub use saving::Saving;
pub use tools::{Tool, Toolbox, WANDERING};

use super::lab::is_alive;
use super::notice::Notice;
use super::opening::{Opening, Reloaded};
use super::pointer::{is_control_down, is_shift_down, world_has_keys};
use super::stage::Revision;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<Editor>()
        .add_message::<Request>()
        .add_plugins((tools::plugin, marks::plugin, saving::plugin, leaving::plugin))
        .add_systems(
            Update,
            (
                open.run_if(resource_changed::<Stage>.or_eager(on_message::<Reloaded>)).in_set(Phase::Share),
                undo_by_keys.run_if(world_has_keys).run_if(is_alive).in_set(Phase::Input),
                serve.in_set(Phase::Act),
            ),
        );
}

#[derive(Message, Clone)]
pub enum Request {
    Do(Edit),
    /// Shows an edit in place of the last preview. A drag is many of these and then one `Keep`, and one step to undo.
    Preview(Edit),
    Keep,
    Undo,
    Redo,
}

#[derive(Resource)]
pub struct Editor {
    /// Or why the level cannot be edited.
    draft: Result<Draft, String>,
    preview: Option<Draft>,
    past: Vec<Draft>,
    future: Vec<Draft>,
    /// As it was opened, or last saved.
    saved: Option<Draft>,
}

impl Default for Editor {
    fn default() -> Self {
        Self { draft: Err(String::new()), preview: None, past: Vec::new(), future: Vec::new(), saved: None }
    }
}

impl Editor {
    pub fn refusal(&self) -> Option<&str> {
        self.draft.as_ref().err().map(String::as_str)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.draft.as_ref().ok() != self.saved.as_ref()
    }

    /// Whether everything is saved, and no drag is under way.
    pub fn has_nothing_to_lose(&self) -> bool {
        !self.has_unsaved_edits() && self.preview.is_none()
    }

    /// The level to show, if that has changed.
    fn serve(&mut self, request: Request) -> Result<Option<wayglass::Level>, String> {
        let draft = self.draft.as_mut().map_err(|refusal| refusal.clone())?;
        let level = match request {
            Request::Do(edit) => {
                let level = self.serve(Request::Preview(edit))?;
                self.serve(Request::Keep)?;
                return Ok(level);
            }
            Request::Preview(edit) => {
                let mut edited = draft.clone();
                edited.apply(edit).inspect(|_| self.preview = Some(edited))
            }
            Request::Keep => {
                if let Some(edited) = self.preview.take().filter(|edited| edited != draft) {
                    self.past.push(std::mem::replace(draft, edited));
                    self.future.clear();
                }
                return Ok(None);
            }
            Request::Undo | Request::Redo => {
                let (from, to) = if matches!(request, Request::Undo) {
                    (&mut self.past, &mut self.future)
                } else {
                    (&mut self.future, &mut self.past)
                };
                let Some(other) = from.pop() else { return Ok(None) };
                to.push(std::mem::replace(draft, other));
                self.preview = None;
                draft.level()
            }
        };
        level.map(Some).map_err(|error| error.to_string())
    }
}

fn open(stage: Res<Stage>, mut editor: ResMut<Editor>) {
    *editor = Editor { saved: stage.draft.clone().ok(), draft: stage.draft.clone(), ..default() };
}

fn undo_by_keys(keys: Res<ButtonInput<KeyCode>>, mut requests: MessageWriter<Request>) {
    let by_z =
        keys.just_pressed(KeyCode::KeyZ).then(|| if is_shift_down(&keys) { Request::Redo } else { Request::Undo });
    requests.write_batch(
        by_z.or(keys.just_pressed(KeyCode::KeyY).then_some(Request::Redo)).filter(|_| is_control_down(&keys)),
    );
}

fn serve(
    mut requests: MessageReader<Request>,
    mut editor: ResMut<Editor>,
    mut stage: ResMut<Stage>,
    mut revision: ResMut<Revision>,
    opening: Res<Opening>,
    mut notice: ResMut<Notice>,
) {
    for request in requests.read() {
        // The level that is on its way would take the edit's place.
        if opening.under_way.is_some() {
            notice.complain("Not done: a level is being opened.".to_owned(), None);
            continue;
        }
        match editor.serve(request.clone()) {
            Ok(Some(mut level)) => {
                // Options from the command line are laid over these, and no edit changes them.
                (level.settings, level.costs) = (stage.level.settings, stage.level.costs);
                stage.bypass_change_detection().level = level;
                revision.set_changed();
            }
            Ok(None) => {}
            Err(refusal) => notice.complain(format!("Not done: {refusal}."), None),
        }
    }
}
