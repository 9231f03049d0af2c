//! `wayglass compare`

use std::path::PathBuf;
use std::process::ExitCode;

use wayglass::Algorithm;
use wayglass::study::{Study, random_pairs};

use super::common::Common;
use super::progress_bar::with_progress_bar;
use super::{Failure, Options, algorithm_parser, output, table};

#[derive(clap::Args)]
pub struct Compare {
    /// A file with `sx sy sz gx gy gz` on each line, or a Moving AI .scen file
    #[arg(long, value_name = "FILE", conflicts_with = "random")]
    queries: Option<PathBuf>,
    /// This many random pairs that have a path
    #[arg(long, value_name = "N", default_value_t = 100, allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    random: u32,
    /// The algorithms to compare [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = algorithm_parser())]
    algorithms: Vec<Algorithm>,
    /// Give each query's length too
    #[arg(long)]
    each: bool,
    /// Print CSV with a row for each algorithm and query, with its ends, its time and the settings
    #[arg(long, conflicts_with_all = ["csv", "json"])]
    rows: bool,
    /// Run every query this many times, and take its least time
    #[arg(long, value_name = "N", default_value_t = 3, allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Do not prepare the algorithms before timing them
    #[arg(long)]
    cold: bool,
    /// Follow each query with its return trip, with the cache on, and report the two apart
    #[arg(long)]
    return_trips: bool,
    /// Find waypoints only at turns and links, without following the floor
    #[arg(long)]
    corners: bool,
    /// Print the result as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    common: Common,
}

/// The snap range for a point that names a cell, in metres. It is too short to reach a neighbour of a blocked cell.
const EXACT_SNAP_RANGE: f32 = 0.002;

impl Compare {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        let level = self.common.load(options)?;
        let given = self.queries.map(|file| level.read_pairs(file)).transpose()?;
        let algorithms = if self.algorithms.is_empty() { Algorithm::ALL } else { &self.algorithms };
        let pathfinder = self.common.bake(&level, options, algorithms)?;

        let snap_range = given.as_ref().is_some_and(|given| given.are_cells).then_some(EXACT_SNAP_RANGE);
        let pairs =
            given.map_or_else(|| random_pairs(&pathfinder, self.random as usize, options.seed), |given| given.pairs);
        if pairs.is_empty() {
            return Err("there is no walkable cell to draw random pairs from".into());
        }
        let mut study = Study::new(pairs, algorithms.iter().copied());
        (study.cold, study.return_trips, study.snap_range) = (self.cold, self.return_trips, snap_range);
        (study.corners, study.repeats) = (self.corners, self.repeats);
        let mut report =
            with_progress_bar(|progress| study.run(&pathfinder, progress)).ok_or("the study did not finish")?;
        let rows = self.rows.then(|| study.rows_to_csv(&report, &pathfinder));

        for figures in &mut report.algorithms {
            if let Some(handover) = table::handover(figures) {
                output::warn(handover);
            }
            if !self.each {
                figures.lengths.clear();
            }
        }
        let text = rows.unwrap_or_else(|| if self.csv { report.to_csv() } else { table::text(&report) });
        output::print(&report, text.trim_end(), self.common.json)?;
        Ok(ExitCode::SUCCESS)
    }
}
