//! Several algorithms' paths between the start and the goal, which follow them as they move.

use bevy::prelude::*;
use wayglass::plugin::NavOverlays;
use wayglass::study::Report;
use wayglass::{Algorithm, Path, PathRequest, Pathfinder};

use super::asked::Asked;
use super::{Chosen, Ends, Tab, colour};
use crate::sandbox::Phase;
use crate::sandbox::job::Job;
use crate::sandbox::marks::Marks;

pub fn plugin(app: &mut App) {
    app.init_resource::<Comparison>().add_systems(
        Update,
        (
            (|mut comparison: ResMut<Comparison>| *comparison = default()).in_set(Phase::Populate),
            refresh.in_set(Phase::Act),
            draw.run_if(resource_equals(Tab::Compare)).in_set(Phase::Show),
        ),
    );
}

#[derive(Resource, Default)]
pub struct Comparison {
    pub paths: Vec<Path>,
    pub report: Option<Report>,
    /// The algorithm whose row the pointer is on. Its path is drawn alone.
    pub singled_out: Option<Algorithm>,
    pub(super) job: Job<Vec<Path>>,
    asked: Asked<([Vec3; 2], Chosen)>,
}

/// A query that is under way is left to finish, so that paths keep coming during a drag.
fn refresh(
    tab: Res<Tab>,
    pathfinder: Res<Pathfinder>,
    ends: Res<Ends>,
    chosen: Res<Chosen>,
    mut comparison: ResMut<Comparison>,
) {
    if let Some(paths) = comparison.job.take() {
        comparison.report = Some(Report::of_one_query(&paths, pathfinder.options()));
        comparison.paths = paths;
    }
    let Some([start, goal]) = ends.0.filter(|_| *tab == Tab::Compare && !comparison.job.is_running()) else { return };
    if comparison.asked.is_new(&pathfinder, ([start, goal], chosen.clone())) {
        let (mut pathfinder, algorithms) = (pathfinder.clone(), chosen.0.clone());
        pathfinder.set_cache_capacity(0);
        let request = PathRequest::new(start, goal);
        comparison.job = Job::start(move |_| {
            algorithms.into_iter().map(|algorithm| timed(&pathfinder, request.with_algorithm(algorithm))).collect()
        });
    }
}

/// The quickest of a few runs, since one alone is mostly noise. Slow searches need fewer.
fn timed(pathfinder: &Pathfinder, request: PathRequest) -> Option<Path> {
    if let Some(algorithm) = request.algorithm {
        pathfinder.prepare(algorithm);
    }
    let first = pathfinder.find(&request);
    let repeats = if first.elapsed.as_millis() < 25 { 3 } else { 0 };
    (0..repeats).map(|_| pathfinder.find(&request)).chain([first]).min_by_key(|path| path.elapsed)
}

fn draw(comparison: Res<Comparison>, overlays: Res<NavOverlays>, mut marks: Gizmos<Marks>) {
    /// Each path floats this much higher than the last, as a share of the camera's distance, so equal ones all show.
    const SPACING: f32 = 0.0036;

    let paths = comparison.paths.iter().enumerate();
    for (place, path) in paths.filter(|(_, path)| comparison.singled_out.is_none_or(|only| only == path.requested())) {
        let lift = Vec3::Y * place as f32 * SPACING * overlays.view_distance;
        marks.linestrip(path.waypoints.iter().map(|&point| point + lift), colour(path.requested()));
    }
}
