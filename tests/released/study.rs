//! Studies that compare algorithms.

use std::fmt::Debug;

use serde::Serialize;
use wayglass::glam::Vec3;
use wayglass::study::{Figures, Report, Study, random_pairs, smoothness};
use wayglass::{Algorithm, Handover, Path, Pathfinder, Progress, SearchOptions};

functions! {
    fn random_pairs(pathfinder: &Pathfinder, count: usize, seed: u64) -> Vec<[Vec3; 2]>;
    fn smoothness(waypoints: &[Vec3]) -> f64;
}

implements!(Figures: Clone + Debug + PartialEq + Serialize + Send + Sync);
fields!(Figures {
    algorithm: Algorithm, ran_as: Option<Algorithm>, handover: Option<Handover>, handed_over: usize, queries: usize,
    found: usize, prepare_ms: f64, mean_us: Option<f64>, p99_us: Option<f64>, mean_expanded: Option<f64>,
    mean_open_peak: Option<f64>, mean_closed: Option<f64>, mean_length: Option<f64>, mean_excess: Option<f64>,
    smoothness: Option<f64>, return_mean_us: Option<f64>, return_p99_us: Option<f64>, return_hit_rate: Option<f64>,
    caveats: Vec<String>, lengths: Vec<Option<f32>>, sorted_us: Vec<f64>,
});

implements!(Report: Clone + Debug + PartialEq + Serialize + Send + Sync);
fields!(Report { algorithms: Vec<Figures> });
methods!(Report {
    fn of_one_query(paths: &[Path], options: &SearchOptions) -> Report;
    fn to_csv(&self) -> String;
});

implements!(Study: Clone + Debug + PartialEq + Send + Sync);
fields!(Study {
    pairs: Vec<[Vec3; 2]>, algorithms: Vec<Algorithm>, cold: bool, return_trips: bool, snap_range: Option<f32>,
});
methods!(Study {
    fn new(pairs: Vec<[Vec3; 2]>, algorithms: impl IntoIterator<Item = Algorithm>) -> Study;
    fn run(&self, pathfinder: &Pathfinder, progress: &Progress) -> Option<Report>;
});
