//! The choice of algorithm for every NPC. The best-known algorithms have buttons, and the rest are folded away.

use wayglass::Neighbours;

use crate::sandbox::levels::PATH_CACHE_CAPACITY;
use crate::sandbox::prelude::*;
use crate::sandbox::shared::search_widgets::caveats;

/// The rows of the table of buttons. Its columns are A*, Theta* and JPS.
const BUTTON_ROWS: [(&str, [Algorithm; 3]); 2] = [
    ("Grid", [Algorithm::GridAStar, Algorithm::GridTheta, Algorithm::GridJps]),
    ("Mesh", [Algorithm::MeshAStar, Algorithm::MeshTheta, Algorithm::MeshJps]),
];

pub fn algorithm_section(InMut(ui): InMut<Ui>, mut pathfinder: ResMut<Pathfinder>, mut agents: Query<&mut NavAgent>) {
    let current = pathfinder.algorithm();
    let mut chosen = main_buttons(ui, current);
    if pathfinder.options().neighbours == Neighbours::Four {
        chosen = cautious_theta_button(ui, &mut pathfinder).or(chosen);
    }
    ui.weak(format!("{current}: {}", current.summary()));
    caveats(ui, pathfinder.options(), &[current]);
    let more = ui.collapsing("More algorithms", |ui| other_buttons(ui, current));
    more.header_response.on_hover_text("The other five");
    if let Some(algorithm) = chosen.or(more.body_returned.flatten()) {
        pathfinder.set_algorithm(algorithm);
        agents.iter_mut().for_each(|mut agent| agent.algorithm = None);
    }
    cache_row(ui, &mut pathfinder);
}

fn main_buttons(ui: &mut Ui, current: Algorithm) -> Option<Algorithm> {
    let mut chosen = None;
    let mut button = |ui: &mut Ui, algorithm: Algorithm, title: &str, width: f32| {
        let button = egui::Button::new(title).selected(algorithm == current).min_size(egui::vec2(width, 0.0));
        if ui.add(button).on_hover_text(algorithm.summary()).test_id(algorithm.name()).clicked() {
            chosen = Some(algorithm);
        }
    };
    button(ui, Algorithm::default(), "The default: Polyanya", ui.available_width());
    egui::Grid::new("algorithms").show(ui, |ui| {
        for (graph, algorithms) in BUTTON_ROWS {
            ui.label(graph);
            for (algorithm, title) in algorithms.into_iter().zip(["A*", "Theta*", "JPS"]) {
                button(ui, algorithm, title, 66.0);
            }
            ui.end_row();
        }
    });
    chosen
}

fn other_buttons(ui: &mut Ui, current: Algorithm) -> Option<Algorithm> {
    let has_main_button = |algorithm: &Algorithm| {
        *algorithm == Algorithm::default() || BUTTON_ROWS.iter().any(|(_, row)| row.contains(algorithm))
    };
    let mut chosen = None;
    for &algorithm in Algorithm::ALL.iter().filter(|algorithm| !has_main_button(algorithm)) {
        let button = egui::Button::new(algorithm.name()).selected(algorithm == current);
        if ui.add(button).on_hover_text("Use it for every NPC").clicked() {
            chosen = Some(algorithm);
        }
        ui.weak(algorithm.summary());
    }
    chosen
}

/// Switches between A* and cautious Theta*, which is the next thing to try after A* on four neighbours.
fn cautious_theta_button(ui: &mut Ui, pathfinder: &mut ResMut<Pathfinder>) -> Option<Algorithm> {
    let mut options = pathfinder.options().clone();
    let is_on = options.cautious && pathfinder.algorithm() == Algorithm::GridTheta;
    let button = egui::Button::new("Cautious Theta*").selected(is_on).min_size(egui::vec2(ui.available_width(), 0.0));
    if !ui.add(button).on_hover_text("Any angle in the open, but square through doors").test_id("cautious").clicked() {
        return None;
    }
    options.cautious = !is_on;
    pathfinder.set_options(options).ok()?;
    Some(if is_on { Algorithm::GridAStar } else { Algorithm::GridTheta })
}

fn cache_row(ui: &mut Ui, pathfinder: &mut ResMut<Pathfinder>) {
    let stats = pathfinder.cache_stats();
    let tip = format!(
        "Remember the last {PATH_CACHE_CAPACITY} paths. If every link is two-way, each serves its return trip too."
    );
    ui.horizontal(|ui| {
        let mut is_on = stats.capacity > 0;
        if ui.checkbox(&mut is_on, "Cache paths").on_hover_text(tip).changed() {
            pathfinder.set_cache_capacity(if is_on { PATH_CACHE_CAPACITY } else { 0 });
        }
        if is_on {
            ui.weak(format!("{:.0}% hits, {} of {}", 100.0 * stats.hit_rate(), stats.hits, stats.hits + stats.misses));
        }
    });
}
