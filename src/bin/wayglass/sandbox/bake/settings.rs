//! The side panel's "Agent and bake" section: the agent's size, the bake's settings, and the last bake's outcome.

use wayglass::plugin::Rebake;

use super::bounds;
use super::pending::PendingSettings;
use super::pruning::{self, PruningPreview};
use crate::cli::counted;
use crate::sandbox::editor::RebakedTiles;
use crate::sandbox::levels::BakedLevel;
use crate::sandbox::prelude::*;

pub fn settings_section(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<BakeSettings>,
    mut pending: ResMut<PendingSettings>,
    BakedLevel { current, pathfinder, state }: BakedLevel,
    (view, preview, rebaked): (Res<NavOverlays>, Res<PruningPreview>, Res<RebakedTiles>),
    mut rebakes: MessageWriter<Rebake>,
) {
    let pending: &mut BakeSettings = &mut pending;
    if current.level.ready_made.is_some() {
        ui.weak("This level is ready-made. The agent's size does not change it, and a .map keeps its own cells.");
    }
    egui::Grid::new("settings").show(ui, |ui| sliders(ui, pending));
    pruning::controls(ui, pending, &current, pathfinder.world(), &preview);
    if current.level.ready_made.is_none() {
        ui.checkbox(&mut pending.two_sided, "Two-sided")
            .on_hover_text("Take a face as floor whichever way it is wound.");
        bounds::controls(ui, &mut pending.bounds, &current, &view);
    }

    let invalid = pending.validate().err();
    ui.horizontal(|ui| {
        let rebake = ui
            .add_enabled(invalid.is_none(), egui::Button::new("Rebake").selected(*pending != *settings))
            .on_hover_text("Bake again with these settings")
            .on_disabled_hover_text("A setting is out of range");
        if rebake.test_id("rebake").clicked() {
            *settings = *pending;
            rebakes.write(Rebake);
        }
        if ui.button("Reset").on_hover_text("Go back to the settings that the level was opened with").clicked() {
            *pending = current.level.settings;
        }
        match *state {
            BakeState::Baking(done) => _ = ui.add(egui::ProgressBar::new(done).show_percentage()),
            BakeState::Ready => _ = ui.weak(format!("took {} ms", rebaked.bake_time.as_millis())),
            _ => {}
        }
    });

    let world = pathfinder.world();
    let error = match (invalid, &*state, world.emptiness()) {
        (Some(invalid), ..) => Some(format!("The {invalid}.")),
        (_, BakeState::Failed(error), _) => Some(format!("Not baked: {error}.")),
        (_, BakeState::Ready, Some(reason)) => Some(format!("Nothing is walkable: {reason}.")),
        _ => None,
    };
    if let Some(error) = error {
        theme::error(ui, error);
    }
    let counts = [(world.nodes().len(), "cell"), (world.polygons().len(), "polygon"), (world.island_count(), "island")];
    ui.weak(counts.map(|(count, noun)| counted(count, noun)).join(", "));
    let [mesh, grid] = [world.mesh_bytes(), world.grid_bytes()].map(weight);
    ui.weak(format!("The mesh takes {mesh}, and the grid {grid}."))
        .on_hover_text("A game that uses only mesh algorithms can bake mesh-only, and have no grid.");
}

fn weight(bytes: usize) -> String {
    match bytes {
        0..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

fn sliders(ui: &mut Ui, settings: &mut BakeSettings) {
    ui.spacing_mut().slider_width = 138.0;
    let mut row = |name: &'static str, value: &mut f32, range, unit: &str, tip: &str| {
        let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Never).max_decimals(3);
        theme::slider_row(ui, name, slider.suffix(unit), tip);
    };
    let (old_cell, old_tile) = (settings.cell_size(), settings.tile.unwrap_or(settings.tile_size()));
    let (mut cell, mut tile, agent) = (old_cell, old_tile, &mut settings.agent);
    let tip = "How far agents keep from walls and drops. Too large, and doors close.";
    row("Radius", &mut agent.radius, 0.1..=1.5, " m", tip);
    row("Height", &mut agent.height, 0.5..=4.0, " m", "The headroom that agents need.");
    let tip = "The tallest step that agents take. Too high, and crates become stairs.";
    row("Step", &mut agent.step, 0.0..=1.5, " m", tip);
    row("Slope", &mut agent.slope, 0.0..=80.0, "°", "The steepest floor that agents can stand on.");
    row("Drop", &mut settings.drop, 0.0..=6.0, " m", "The highest ledge that gets links to drop from it.");
    row("Jump", &mut settings.jump, 0.0..=3.0, " m", "The widest gap that gets links to jump across it.");
    row("Climb", &mut settings.jump_up, 0.0..=3.0, " m", "The highest ledge that gets links to jump up it.");
    let tip = "A cell's side: half the radius until set. Halving it is four times the work.";
    row("Cell", &mut cell, 0.05..=1.0, " m", tip);
    row("Tile", &mut tile, 2.0..=40.0, " m", "A tile's side. It changes the polygons, and barely moves their walls.");
    let tip = "Islands with less area are dropped, unless a link joins them to one that stays.";
    row("Island", &mut settings.min_island, 0.0..=50.0, " m²", tip);
    // The cell and the tile follow the radius until their own sliders are moved.
    settings.cell = (cell != old_cell).then_some(cell).or(settings.cell);
    settings.tile = (tile != old_tile).then_some(tile).or(settings.tile);
}
