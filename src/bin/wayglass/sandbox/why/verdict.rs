//! Keeps a survey of the level, and shows its verdict on the surface under the pointer.

use wayglass::explain::{ExplainError, Survey, Verdict};

use crate::sandbox::levels::BakedLevel;
use crate::sandbox::prelude::*;
use crate::sandbox::view::Picker;

#[derive(Resource, Default, Deref, DerefMut)]
pub struct LevelSurvey {
    /// It has no value while it is out of date.
    #[deref]
    survey: Computed<(), Result<Survey, ExplainError>>,
    /// The verdict on the surface under the pointer.
    pub verdict: Option<Verdict>,
}

fn shows_verdicts(tab: Tab) -> bool {
    matches!(tab, Tab::Why | Tab::Bake)
}

pub fn survey(tab: Res<Tab>, baked: BakedLevel, mut survey: ResMut<LevelSurvey>) {
    survey.poll();
    if shows_verdicts(*tab) && baked.is_ready() && survey.restart_if_outdated(&baked.pathfinder, ()) {
        let (level, pathfinder) = (baked.current.level.clone(), baked.pathfinder.clone());
        survey.job = Job::start_in_slices(|_| async move { Some(level.survey_in_slices(pathfinder.world()).await) });
    }
}

pub fn point(tab: Res<Tab>, picker: Picker, mut survey: ResMut<LevelSurvey>) {
    let point = picker.cursor().filter(|_| shows_verdicts(*tab)).and_then(|cursor| picker.point_at(cursor));
    survey.verdict = point.and_then(|point| survey.value.as_mut()?.as_mut().ok()?.verdict(point));
}

pub fn show(mut contexts: EguiContexts, survey: Res<LevelSurvey>) {
    let (Ok(context), Some(verdict)) = (contexts.ctx_mut(), survey.verdict) else { return };
    let text = egui::RichText::new(verdict.to_string());
    let is_walkable = matches!(verdict, Verdict::Walkable { .. });
    theme::beside_pointer(context, |ui| _ = ui.label(if is_walkable { text } else { text.color(theme::ERROR) }));
}
