//! The agent's size, the bake's settings, and what came of the last bake.

use std::ops::RangeInclusive;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::{BakeState, Baked, NavOverlays, Rebake};
use wayglass::{BakeSettings, Pathfinder};

use super::{Landmark, bounds, theme};
use crate::sandbox::Stage;

#[derive(SystemParam)]
pub struct Section<'w> {
    settings: ResMut<'w, BakeSettings>,
    memory: ResMut<'w, Memory>,
    stage: Res<'w, Stage>,
    state: Res<'w, BakeState>,
    pathfinder: Res<'w, Pathfinder>,
    view: Res<'w, NavOverlays>,
    rebakes: MessageWriter<'w, Rebake>,
}

/// Kept apart from the section, which does not run while it is out of sight.
#[derive(Resource, Default)]
pub struct Memory {
    /// The sliders' values, which take effect at the next rebake.
    pub draft: BakeSettings,
    pub last_bake: Option<Baked>,
}

pub fn remember(mut bakes: MessageReader<Baked>, settings: Res<BakeSettings>, mut memory: ResMut<Memory>) {
    if settings.is_changed() {
        memory.draft = *settings;
    }
    if let Some(baked) = bakes.read().last() {
        memory.last_bake = Some(baked.clone());
    }
}

impl Section<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let Memory { draft, last_bake } = &mut *self.memory;
        if self.stage.level.ready_made.is_some() {
            ui.weak("This level is ready-made. The agent's size does not change it, and a .map keeps its own cells.");
        }
        egui::Grid::new("settings").show(ui, |ui| sliders(ui, draft));
        if self.stage.level.ready_made.is_none() {
            bounds::controls(ui, &mut draft.bounds, &self.stage, &self.view);
        }

        let problem = draft.validate().err();
        ui.horizontal(|ui| {
            let rebake = egui::Button::new("Rebake").selected(*draft != *self.settings);
            let rebake = ui
                .add_enabled(problem.is_none(), rebake)
                .on_hover_text("Bake again with these settings")
                .on_disabled_hover_text("A setting is out of range");
            if rebake.landmark("rebake").clicked() {
                *self.settings = *draft;
                self.rebakes.write(Rebake);
            }
            if ui.button("Reset").on_hover_text("Go back to the settings that the level was opened with").clicked() {
                *draft = self.stage.level.settings;
            }
            match (&*self.state, last_bake) {
                (BakeState::Baking(done), _) => drop(ui.add(egui::ProgressBar::new(*done).show_percentage())),
                (BakeState::Ready, Some(baked)) => drop(ui.weak(format!("took {} ms", baked.elapsed.as_millis()))),
                _ => {}
            }
        });

        let world = self.pathfinder.world();
        let trouble = match (problem, &*self.state, world.emptiness()) {
            (Some(problem), ..) => Some(format!("The {problem}.")),
            (_, BakeState::Failed(error), _) => Some(format!("Not baked: {error}.")),
            (_, BakeState::Ready, Some(reason)) => Some(format!("Nothing is walkable: {reason}.")),
            _ => None,
        };
        if let Some(trouble) = trouble {
            ui.colored_label(theme::TROUBLE, trouble);
        }
        ui.weak(format!(
            "{} cells, {} polygons, {} islands",
            world.nodes().len(),
            world.polygons().len(),
            world.island_count()
        ));
    }
}

fn sliders(ui: &mut egui::Ui, draft: &mut BakeSettings) {
    ui.spacing_mut().slider_width = 138.0;
    let mut row = |name: &'static str, value: &mut f32, range: RangeInclusive<f32>, unit: &str, tip: &str| {
        ui.label(name).on_hover_text(tip);
        let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Never).suffix(unit).max_decimals(3);
        let changed = ui.add(slider).on_hover_text(tip).landmark(name).changed();
        ui.end_row();
        changed
    };
    let agent = &mut draft.agent;
    row(
        "Radius",
        &mut agent.radius,
        0.1..=1.5,
        " m",
        "How far agents keep from walls and drops. Too large, and doors close.",
    );
    row("Height", &mut agent.height, 0.5..=4.0, " m", "The headroom that agents need.");
    row(
        "Step",
        &mut agent.step,
        0.0..=1.5,
        " m",
        "The tallest step that agents can take. Too high, and crates become stairs.",
    );
    row("Slope", &mut agent.slope, 0.0..=80.0, "°", "The steepest floor that agents can stand on.");
    row("Drop", &mut draft.drop, 0.0..=6.0, " m", "The highest ledge that gets links to drop from it.");
    row("Jump", &mut draft.jump, 0.0..=3.0, " m", "The widest gap that gets links to jump across it.");
    let (mut cell, mut tile) = (draft.cell_size(), draft.tile.unwrap_or(draft.tile_size()));
    if row(
        "Cell",
        &mut cell,
        0.05..=1.0,
        " m",
        "The side of a cell: half the radius, until you set it. Halving it makes four times the work.",
    ) {
        draft.cell = Some(cell);
    }
    if row(
        "Tile",
        &mut tile,
        2.0..=40.0,
        " m",
        "The side of a tile. It changes the polygons, but not what is walkable.",
    ) {
        draft.tile = Some(tile);
    }
}
