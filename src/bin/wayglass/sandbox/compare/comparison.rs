//! Runs the chosen algorithms between the pins whenever those move, and shows their paths and statistics.

use std::time::Duration;

use wayglass::Path;
use wayglass::slices::{pause, resolved_time};
use wayglass::study::Report;

use super::algorithms::{ChosenAlgorithms, algorithm_colour};
use super::pins::{OtherGoals, PIN_HINTS, Pins};
use super::radius::WideAgent;
use super::table::statistics_table;
use crate::sandbox::prelude::*;

pub const COMPARE_HINTS: &[Hint] = &[
    PIN_HINTS[0],
    PIN_HINTS[1],
    PIN_HINTS[2],
    ("Ctrl-click", "add or remove a goal"),
    ("Point at a row", "see its path alone"),
];

/// How many more times a quick search is run, since the time of a single run is mostly noise.
const REPEATS: usize = 3;

/// A search that takes this long is not repeated, so that the paths keep up with a drag.
const SLOW_SEARCH: Duration = Duration::from_millis(25);

/// Each path floats this much higher than the last, as a share of the camera's distance, so that equal paths all show.
const PATH_SPACING: f32 = 0.0036;

/// The start, the goals and the algorithms.
type Inputs = (Vec3, Vec<Vec3>, ChosenAlgorithms);

#[derive(Resource, Default)]
pub struct Comparison {
    pub results: Computed<Inputs, (Vec<Path>, Report)>,
    /// The algorithm whose row the pointer is on. Its path is drawn alone.
    hovered: Option<Algorithm>,
}

pub fn refresh(
    tab: Res<Tab>,
    (baked, wide): (Res<Pathfinder>, Res<WideAgent>),
    (pins, other_goals): (Res<Pins>, Res<OtherGoals>),
    chosen: Res<ChosenAlgorithms>,
    mut comparison: ResMut<Comparison>,
) {
    let pathfinder = wide.pathfinder(&baked);
    comparison.results.poll();
    let Some([start, goal]) = pins.0.filter(|_| *tab == Tab::Compare) else { return };
    let goals = [&[goal], &other_goals.0[..]].concat();
    if comparison.results.is_due(pathfinder, (start, goals.clone(), chosen.clone())) {
        let (mut pathfinder, algorithms) = (pathfinder.clone(), chosen.0.clone());
        pathfinder.set_cache_capacity(0);
        let request = PathRequest::new(start, goal);
        comparison.results.job = Job::start_in_slices(|_| async move {
            let mut paths = Vec::new();
            for algorithm in algorithms {
                pathfinder.prepare_in_slices(algorithm).await;
                paths.push(quickest_run(&pathfinder, request.with_algorithm(algorithm), &goals));
                pause().await;
            }
            let report = Report::of_one_query(&paths, pathfinder.options());
            Some((paths, report))
        });
    }
}

fn quickest_run(pathfinder: &Pathfinder, request: PathRequest, goals: &[Vec3]) -> Path {
    let search = || pathfinder.find_nearest(&request, goals);
    let mut path = search();
    let repeats = if path.elapsed < SLOW_SEARCH { REPEATS } else { 0 };
    let least = (0..repeats).map(|_| search().elapsed).fold(path.elapsed, Duration::min);
    path.elapsed = resolved_time(least, || _ = search());
    path
}

pub fn draw(comparison: Res<Comparison>, overlays: Res<NavOverlays>, mut markers: Markers) {
    for (index, path) in comparison.results.value.iter().flat_map(|(paths, _)| paths).enumerate() {
        if comparison.hovered.is_none_or(|hovered| hovered == path.requested()) {
            let lift = Vec3::Y * index as f32 * PATH_SPACING * overlays.view_distance;
            markers.linestrip(path.waypoints.iter().map(|&point| point + lift), algorithm_colour(path.requested()));
        }
    }
}

pub fn results_panel(
    InMut(ui): InMut<Ui>,
    (chosen, pins): (Res<ChosenAlgorithms>, Res<Pins>),
    mut comparison: ResMut<Comparison>,
    mut questions: MessageWriter<AskWhy>,
) {
    let Comparison { results, hovered } = &mut *comparison;
    let Some((paths, report)) = results.value.as_ref().filter(|(paths, _)| !paths.is_empty()) else {
        ui.weak(if chosen.0.is_empty() { "Choose some algorithms on the left." } else { "Searching…" });
        *hovered = None;
        return;
    };
    *hovered = statistics_table(ui, report);
    if let Some(failed) = paths.iter().find(|path| !path.is_complete()) {
        ui.horizontal_wrapped(|ui| {
            theme::error(ui, format!("No path for {}: {}.", failed.algorithm, failed.status.explanation()));
            if ui.button("Why not?").on_hover_text("See where the way breaks").test_id("why not").clicked() {
                questions.write_batch(pins.0.map(AskWhy));
            }
        });
    }
}
