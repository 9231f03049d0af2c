//! The result of each query of a study, and a table with a row for each.

use glam::Vec3;

use super::{Report, Study};
use crate::pathfinder::{PathStatus, Pathfinder};
use crate::search::{Algorithm, Neighbours};

/// How one algorithm did on one query.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryResult {
    /// The algorithm that ran.
    pub algorithm: Algorithm,
    /// Whether it found a path.
    pub status: PathStatus,
    /// The least time of the query's runs.
    pub microseconds: f64,
    /// The number of nodes expanded.
    pub expanded: u32,
    /// The length of a complete path in plan view, in metres.
    pub length: Option<f32>,
}

/// Joins cells into CSV. Rows may differ in length.
pub(super) fn to_csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.for_each(|row| table.write_record(row).expect("writing to memory cannot fail"));
    String::from_utf8_lossy(&table.into_inner().expect("writing to memory cannot fail")).into_owned()
}

impl Study {
    /// The start and the goal of the query that took an algorithm longest, in a report of this study.
    pub fn slowest_pair(&self, report: &Report, algorithm: Algorithm) -> Option<[Vec3; 2]> {
        let results = report.algorithms.iter().find(|row| row.algorithm == algorithm)?.results.iter();
        let slowest = results.zip(&self.pairs).max_by(|a, b| a.0.microseconds.total_cmp(&b.0.microseconds));
        slowest.map(|(_, &pair)| pair)
    }

    /// A report of this study as CSV, with a row for each algorithm and query. Each row has the query's ends, its
    /// time, and the settings of the study and of the pathfinder that it ran on.
    pub fn rows_to_csv(&self, report: &Report, pathfinder: &Pathfinder) -> String {
        let (keys, settings): (Vec<_>, Vec<_>) = self.settings(pathfinder).into_iter().unzip();
        let own = "name,query,start_x,start_y,start_z,goal_x,goal_y,goal_z,ran_as,status,us,expanded,length".split(',');
        let header = own.chain(keys).map(str::to_owned).collect();
        let rows = report.algorithms.iter().flat_map(|figures| {
            figures.results.iter().zip(&self.pairs).enumerate().map(|(query, (result, pair))| {
                let mut row = vec![figures.algorithm.to_string(), query.to_string()];
                row.extend(pair.iter().flat_map(Vec3::to_array).map(|coordinate| coordinate.to_string()));
                row.extend([result.algorithm.to_string(), result.status.to_string(), result.microseconds.to_string()]);
                row.extend([result.expanded.to_string(), result.length.map(|own| own.to_string()).unwrap_or_default()]);
                [row, settings.clone()].concat()
            })
        });
        to_csv([header].into_iter().chain(rows))
    }

    /// Each key is named after its flag.
    fn settings(&self, pathfinder: &Pathfinder) -> Vec<(&'static str, String)> {
        let (bake, search) = (pathfinder.world().settings(), pathfinder.options());
        let settings: [(_, &dyn ToString); _] = [
            ("radius", &bake.agent.radius),
            ("height", &bake.agent.height),
            ("step", &bake.agent.step),
            ("slope", &bake.agent.slope),
            ("cell", &bake.cell_size()),
            ("tile", &bake.tile_size()),
            ("drop", &bake.drop),
            ("jump", &bake.jump),
            ("jump_up", &bake.jump_up),
            ("neighbours", &if search.neighbours == Neighbours::Four { 4 } else { 8 }),
            ("heuristic", &search.heuristic.name()),
            ("weight", &search.weight),
            ("climb_cost", &search.climb_cost),
            ("wall_cost", &search.wall_cost),
            ("smooth", &search.smooth),
            ("funnel", &search.funnel),
            ("cautious", &search.cautious),
            ("corners", &self.corners),
            ("cold", &self.cold),
            ("return_trips", &self.return_trips),
            ("repeats", &self.repeats),
        ];
        settings.map(|(key, value)| (key, value.to_string())).into()
    }
}
