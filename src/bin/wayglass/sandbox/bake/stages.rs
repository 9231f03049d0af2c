//! Records what each stage of the bake makes, and lists the stages with their times.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use wayglass::plugin::BakeState;
use wayglass::slices::bake_stages_in_slices;
use wayglass::{BakeStage, Pathfinder};

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::shared::{Job, LastInputs, Tab, TestId};

#[derive(Resource, Default)]
pub struct BakeStages {
    pub all: Vec<BakeStage>,
    /// The index of the stage that is shown in the world.
    pub selected: Option<usize>,
    pub job: Job<Vec<BakeStage>>,
    inputs: LastInputs<()>,
}

/// The plugin keeps only the finished world, so the level is baked once more, with each stage kept.
pub fn record(
    tab: Res<Tab>,
    current: Res<CurrentLevel>,
    pathfinder: Res<Pathfinder>,
    state: Res<BakeState>,
    mut stages: ResMut<BakeStages>,
) {
    if let Some(all) = stages.job.take() {
        stages.all = all;
    }
    let is_wanted =
        *tab == Tab::Bake && current.level.ready_made.is_none() && !current.is_streamed() && *state == BakeState::Ready;
    if is_wanted && !current.is_changed() && stages.inputs.update(&pathfinder, ()) {
        let solid = current.level.parts.iter().filter(|part| part.solid);
        let triangles: Vec<_> = solid.flat_map(|part| part.triangles_to_bake().into_owned()).collect();
        let settings = *pathfinder.world().settings();
        stages.all = Vec::new();
        stages.job = Job::start_in_slices(|progress| async move {
            bake_stages_in_slices(&triangles, &settings, &progress).await.ok()
        });
    }
}

pub fn stages_section(InMut(ui): InMut<Ui>, mut stages: ResMut<BakeStages>, current: Res<CurrentLevel>) {
    let BakeStages { all, selected, job, .. } = &mut *stages;
    if all.is_empty() {
        ui.weak(match current.level.ready_made {
            Some(_) => "This file gives its walkable space ready-made, so there are no stages.",
            None if current.is_streamed() => "An open world is too large to keep each stage of.",
            None => "Baking again, to keep each stage…",
        });
        job.fraction().map(|done| ui.add(egui::ProgressBar::new(done).show_percentage()));
        return;
    }
    let total: f32 = all.iter().map(|stage| stage.elapsed.as_secs_f32()).sum();
    egui::Grid::new("stages").show(ui, |ui| {
        for (index, stage) in all.iter().enumerate() {
            let is_selected = *selected == Some(index);
            if ui.selectable_label(is_selected, stage.name).on_hover_text(stage.summary).test_id(stage.name).clicked() {
                *selected = (!is_selected).then_some(index);
            }
            let seconds = stage.elapsed.as_secs_f32();
            ui.add(egui::ProgressBar::new(seconds / total).desired_width(110.0).desired_height(8.0));
            ui.label(format!("{:.1} ms", seconds * 1e3)).on_hover_text("Over all tiles, on one thread");
            ui.end_row();
        }
    });
    let selected = selected.and_then(|index| all.get(index));
    ui.weak(selected.map_or("Click a stage to see what it made.", |stage| stage.summary));
}
