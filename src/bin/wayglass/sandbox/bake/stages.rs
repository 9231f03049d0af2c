//! Records what each stage of the bake makes, and lists the stages with their times.

use wayglass::BakeStage;
use wayglass::slices::bake_stages_in_slices;

use crate::sandbox::levels::{BakedLevel, CurrentLevel};
use crate::sandbox::prelude::*;

#[derive(Resource, Default)]
pub struct BakeStages {
    pub recorded: Computed<(), Vec<BakeStage>>,
    /// The index of the stage that is shown in the world.
    pub selected: Option<usize>,
}

impl BakeStages {
    pub fn all(&self) -> &[BakeStage] {
        self.recorded.value.as_deref().unwrap_or_default()
    }
}

/// The plugin keeps only the finished world, so the level is baked once more, with each stage kept.
pub fn record(tab: Res<Tab>, baked: BakedLevel, mut stages: ResMut<BakeStages>) {
    stages.recorded.poll();
    let has_stages = baked.current.level.ready_made.is_none() && !baked.current.is_streamed();
    let is_wanted = *tab == Tab::Bake && has_stages && baked.is_ready();
    if is_wanted && stages.recorded.restart_if_outdated(&baked.pathfinder, ()) {
        let (triangles, settings) = (baked.current.baked_triangles(), *baked.pathfinder.world().settings());
        stages.recorded.job = Job::start_in_slices(|progress| async move {
            bake_stages_in_slices(&triangles, &settings, &progress).await.ok()
        });
    }
}

pub fn stages_section(InMut(ui): InMut<Ui>, mut stages: ResMut<BakeStages>, current: Res<CurrentLevel>) {
    let BakeStages { recorded: Computed { value, job, .. }, selected } = &mut *stages;
    let Some(all) = value.as_ref().filter(|all| !all.is_empty()) else {
        ui.weak(match current.level.ready_made {
            Some(_) => "This file gives its walkable space ready-made, so there are no stages.",
            None if current.is_streamed() => "An open world is too large to keep each stage of.",
            None => "Baking again, to keep each stage…",
        });
        job.fraction().map(|done| ui.add(egui::ProgressBar::new(done).show_percentage()));
        return;
    };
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
