//! The agent's size, the bake's settings, and what came of the last bake.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::{BakeState, Baked, NavOverlays, Rebake};
use wayglass::{BakeSettings, Pathfinder};

use super::{Landmark, bounds, theme};
use crate::cli::counted;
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
        let counts =
            [(world.nodes().len(), "cell"), (world.polygons().len(), "polygon"), (world.island_count(), "island")];
        ui.weak(counts.map(|(count, noun)| counted(count, noun)).join(", "));
    }
}

fn sliders(ui: &mut egui::Ui, draft: &mut BakeSettings) {
    ui.spacing_mut().slider_width = 138.0;
    let before = [draft.cell_size(), draft.tile.unwrap_or(draft.tile_size())];
    let ([mut cell, mut tile], agent) = (before, &mut draft.agent);
    let rows = [
        (
            "Radius",
            &mut agent.radius,
            0.1..=1.5,
            "How far agents keep from walls and drops. Too large, and doors close.",
        ),
        ("Height", &mut agent.height, 0.5..=4.0, "The headroom that agents need."),
        ("Step", &mut agent.step, 0.0..=1.5, "The tallest step that agents take. Too high, and crates become stairs."),
        ("Slope", &mut agent.slope, 0.0..=80.0, "The steepest floor that agents can stand on."),
        ("Drop", &mut draft.drop, 0.0..=6.0, "The highest ledge that gets links to drop from it."),
        ("Jump", &mut draft.jump, 0.0..=3.0, "The widest gap that gets links to jump across it."),
        ("Cell", &mut cell, 0.05..=1.0, "A cell's side: half the radius until set. Halving it is four times the work."),
        ("Tile", &mut tile, 2.0..=40.0, "A tile's side. It changes the polygons, but not what is walkable."),
    ];
    for (name, value, range, tip) in rows {
        ui.label(name).on_hover_text(tip);
        let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Never).max_decimals(3);
        ui.add(slider.suffix(if name == "Slope" { "°" } else { " m" })).on_hover_text(tip).landmark(name);
        ui.end_row();
    }
    // Until they are touched, these two follow the radius.
    draft.cell = (cell != before[0]).then_some(cell).or(draft.cell);
    draft.tile = (tile != before[1]).then_some(tile).or(draft.tile);
}
