//! Finds out why little or nothing is walkable, and offers the fixes in a banner.

use wayglass::plugin::Baked;
use wayglass::{Diagnosis, Emptiness};

use crate::sandbox::levels::{BakedLevel, CurrentLevel, LeaveRequest, OpenLevel};
use crate::sandbox::prelude::*;
use crate::sandbox::view::{FrameCamera, OverlaySwitches};

#[derive(Resource, Default)]
pub struct LevelDiagnosis {
    pub problems: Vec<Diagnosis>,
    is_dismissed: bool,
    has_started: bool,
    job: Job<Vec<Diagnosis>>,
}

impl LevelDiagnosis {
    pub fn is_ready(&self) -> bool {
        self.has_started && !self.job.is_running()
    }
}

pub fn update(
    mut diagnosis: ResMut<LevelDiagnosis>,
    mut bakes: MessageReader<Baked>,
    BakedLevel { current, pathfinder, state }: BakedLevel,
    settings: Res<BakeSettings>,
) {
    if let Some(problems) = diagnosis.job.take() {
        diagnosis.problems = problems;
    }
    // The loaded tiles say nothing about the whole level.
    if current.is_streamed() {
        diagnosis.has_started = true;
        return;
    }
    // An edit may have fixed a problem. A level with none is not checked again, or a mover would keep a thread busy.
    let may_be_fixed =
        bakes.read().count() > 0 && !diagnosis.problems.is_empty() && !diagnosis.is_dismissed && diagnosis.is_ready();
    let is_baked = *state == BakeState::Ready;
    if (!diagnosis.has_started || may_be_fixed) && (is_baked || matches!(*state, BakeState::Failed(_))) {
        let (mut level, pathfinder) = (current.level.clone(), pathfinder.clone());
        level.settings = *settings;
        diagnosis.job = Job::start_in_slices(|_| async move {
            Some(level.diagnose_in_slices(is_baked.then(|| pathfinder.world())).await)
        });
        diagnosis.has_started = true;
    }
}

/// Applies the remedy of every problem.
fn apply_fixes(
    diagnosis: Res<LevelDiagnosis>,
    current: Res<CurrentLevel>,
    mut settings: ResMut<BakeSettings>,
    mut leave: ResMut<LeaveRequest>,
    mut frame: MessageWriter<FrameCamera>,
) {
    let (mut options, mut fixed) = (current.load_options, *settings);
    diagnosis.problems.iter().for_each(|problem| problem.apply(&mut options, &mut fixed));
    if options != current.load_options {
        leave.open(OpenLevel::converted(&current, options, fixed));
    } else {
        frame.write_batch((fixed.bounds != settings.bounds).then_some(FrameCamera::Level));
        *settings = fixed;
    }
}

pub fn diagnosis_banner(
    InMut(ui): InMut<Ui>,
    mut diagnosis: ResMut<LevelDiagnosis>,
    BakedLevel { pathfinder, state, .. }: BakedLevel,
    mut switches: OverlaySwitches,
    mut commands: Commands,
) {
    let causes: Vec<String> = diagnosis.problems.iter().map(Diagnosis::to_string).collect();
    let is_unfinished = matches!(*state, BakeState::Waiting | BakeState::Baking(_));
    let (title, symptom) = match (&*state, pathfinder.world().emptiness()) {
        _ if diagnosis.is_dismissed || !diagnosis.is_ready() => return,
        (_, reason) if causes.is_empty() && (is_unfinished || reason == Some(Emptiness::NotLoaded)) => return,
        (BakeState::Failed(error), _) => ("The level was not baked", error.to_string()),
        (_, Some(reason)) => ("Nothing is walkable", reason.to_string()),
        _ if causes.is_empty() => return,
        _ => ("This level may need a fix", String::new()),
    };
    theme::banner(ui, theme::error_text(title), |ui| {
        ui.label(as_sentence(&if causes.is_empty() { symptom } else { causes.join(", and ") }));
        ui.horizontal_wrapped(|ui| {
            let remedies: Vec<String> = diagnosis.problems.iter().map(Diagnosis::remedy).collect();
            if !remedies.is_empty() {
                let button = ui.add(egui::Button::new(remedies.join("; ")).selected(true));
                let tip = "Your file is not changed, and the Bake tab can undo this";
                if button.on_hover_text(tip).test_id("mend").clicked() {
                    commands.run_system_cached(apply_fixes);
                }
            }
            if !switches.shown.has(OverlayKind::RejectedFloor) && !matches!(*state, BakeState::Failed(_)) {
                let tip = "What is too steep, too low or too narrow (X)";
                if ui.button("Show rejected floor").on_hover_text(tip).clicked() {
                    switches.toggle(OverlayKind::RejectedFloor);
                }
            }
            diagnosis.is_dismissed |= ui.button("Dismiss").on_hover_text("Leave the level as it is").clicked();
        });
    });
}
