//! Keeps a survey of the level, and shows its verdict on the surface under the pointer.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::Pathfinder;
use wayglass::explain::{ExplainError, Survey, Verdict};
use wayglass::plugin::BakeState;

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::shared::{Job, LastInputs, Tab, theme};
use crate::sandbox::view::Picker;

#[derive(Resource, Default)]
pub struct LevelSurvey {
    /// It is `None` while it is out of date.
    pub survey: Option<Result<Survey, ExplainError>>,
    /// The verdict on the surface under the pointer.
    pub verdict: Option<Verdict>,
    pub job: Job<Result<Survey, ExplainError>>,
    inputs: LastInputs<()>,
}

impl LevelSurvey {
    /// Whether the survey, once it is there, is of this pathfinder's world.
    pub fn is_of(&self, pathfinder: &Pathfinder) -> bool {
        self.inputs.are(pathfinder, &())
    }
}

fn shows_verdicts(tab: Tab) -> bool {
    matches!(tab, Tab::Why | Tab::Bake)
}

pub fn survey(
    (tab, state): (Res<Tab>, Res<BakeState>),
    (current, pathfinder): (Res<CurrentLevel>, Res<Pathfinder>),
    mut survey: ResMut<LevelSurvey>,
) {
    if let Some(new) = survey.job.take() {
        survey.survey = Some(new);
    }
    let is_wanted = shows_verdicts(*tab) && *state == BakeState::Ready && !current.is_changed();
    if is_wanted && survey.inputs.update(&pathfinder, ()) {
        let (level, pathfinder) = (current.level.clone(), pathfinder.clone());
        survey.job = Job::start_in_slices(|_| async move { Some(level.survey_in_slices(pathfinder.world()).await) });
        survey.survey = None;
    }
}

pub fn point(tab: Res<Tab>, picker: Picker, mut survey: ResMut<LevelSurvey>) {
    let point = picker.cursor().filter(|_| shows_verdicts(*tab)).and_then(|cursor| picker.point_at(cursor));
    survey.verdict = point.and_then(|point| survey.survey.as_mut()?.as_mut().ok()?.verdict(point));
}

pub fn show(mut contexts: EguiContexts, survey: Res<LevelSurvey>) {
    let (Ok(context), Some(verdict)) = (contexts.ctx_mut(), survey.verdict) else { return };
    let text = egui::RichText::new(verdict.to_string());
    let is_walkable = matches!(verdict, Verdict::Walkable { .. });
    theme::beside_pointer(context, |ui| _ = ui.label(if is_walkable { text } else { text.color(theme::ERROR) }));
}
