//! `wayglass check`

use std::cell::LazyCell;
use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use wayglass::Algorithm;
use wayglass::glam::Vec3;
use wayglass::level::{Check, Expectation};

use super::common::Common;
use super::explanation::{Explanation, coordinates};
use super::output::{self, counted, escape_controls};
use super::{Failure, Options};

#[derive(clap::Args)]
pub struct RunChecks {
    /// Check that each pair in this file is connected, in place of the scene's own checks
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(serde::Serialize)]
struct Report {
    passed: usize,
    failed: usize,
    checks: Vec<CheckReport>,
}

#[derive(serde::Serialize)]
struct CheckReport {
    name: String,
    from: Vec3,
    to: Vec3,
    must_be: String,
    passed: bool,
    status: &'static str,
    /// These two are null or empty if there is no path.
    length: Option<f32>,
    waypoints: Vec<Vec3>,
    #[serde(flatten)]
    explanation: Explanation,
    #[serde(skip)]
    found: String,
}

impl RunChecks {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        let mut level = self.common.load(options)?;
        if let Some(file) = &self.queries {
            let check = |(query, [from, to]): (usize, [Vec3; 2])| {
                let name = format!("query {query}, {} to {}", coordinates(from), coordinates(to));
                Check::new(name, from, to, Expectation::Open)
            };
            level.checks = level.read_pairs(file)?.pairs.into_iter().enumerate().map(check).collect();
        }
        if level.checks.is_empty() {
            let advice = "list them under `checks` in a scene, or name a file of pairs with --queries";
            return Err(format!("{}: there is nothing to check; {advice}", self.common.level.display()).into());
        }
        let pathfinder = self.common.bake(&level, options, &[Algorithm::MeshPolyanya])?;
        let mut survey = LazyCell::new(|| level.survey(pathfinder.world()));
        let report_on = |check: &Check| {
            let outcome = check.run(&pathfinder);
            let is_broken = !outcome.has_passed && !outcome.path.is_complete() && check.must_be != Expectation::Shut;
            let explanation =
                if is_broken { Explanation::new(&mut survey, &outcome.request) } else { Explanation::NONE };
            CheckReport {
                name: check.name.clone(),
                from: check.from,
                to: check.to,
                must_be: check.must_be.to_string(),
                passed: outcome.has_passed,
                status: outcome.path.status.name(),
                length: outcome.path.is_complete().then_some(outcome.path.length),
                waypoints: outcome.path.waypoints.clone(),
                explanation,
                found: outcome.to_string(),
            }
        };
        let checks: Vec<CheckReport> = level.checks.iter().map(report_on).collect();
        let passed = checks.iter().filter(|check| check.passed).count();
        let report = Report { passed, failed: checks.len() - passed, checks };
        output::print(&report, &report, self.common.json)?;
        Ok(if report.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for CheckReport { name, must_be, passed, waypoints, explanation, found, .. } in &self.checks {
            if *passed {
                writeln!(formatter, "passed     {}: {found}", escape_controls(name))?;
                continue;
            }
            write!(formatter, "FAILED     {}: it must be {must_be}, but is {found}", escape_controls(name))?;
            if !waypoints.is_empty() {
                let points: Vec<String> = waypoints.iter().copied().map(coordinates).collect();
                write!(formatter, "\nway        {}", points.join("  "))?;
            }
            writeln!(formatter, "{explanation}")?;
        }
        write!(formatter, "{} of {} passed", self.passed, counted(self.checks.len(), "check"))
    }
}
