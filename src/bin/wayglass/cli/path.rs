//! `wayglass path`

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use wayglass::glam::Vec3;
use wayglass::{Algorithm, Path, PathRequest, Pathfinder};

use super::changes::Changes;
use super::explanation::Explanation;
use super::options::point;
use super::{Failure, Options, algorithm_parser, output};

#[derive(clap::Args)]
pub struct FindPath {
    /// A built-in scene's name, or a level's file
    level: PathBuf,
    /// Where the path starts
    #[arg(long, value_name = "X,Y,Z|PLACE", allow_hyphen_values = true)]
    from: String,
    /// Where it should end. Repeat it for the path to whichever goal is nearest
    #[arg(long, value_name = "X,Y,Z|PLACE", allow_hyphen_values = true, required = true)]
    to: Vec<String>,
    /// How to search
    #[arg(long, value_name = "NAME", default_value_t, value_parser = algorithm_parser())]
    algorithm: Algorithm,
    /// If the goal cannot be reached, go as near to it as possible
    #[arg(long)]
    partial: bool,
    /// Give waypoints only at turns and links, without following the floor
    #[arg(long)]
    corners: bool,
    /// If the goal cannot be reached, say where the way breaks and why
    #[arg(long)]
    explain: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

impl FindPath {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        let level = self.changes.add_obstacles(options.load(&self.level)?);
        let start = point(&self.from, &level)?;
        let goals = self.to.iter().map(|goal| point(goal, &level)).collect::<Result<Vec<_>, _>>()?;
        let pathfinder = self.changes.widen(&options.pathfinder(&level, &[self.algorithm])?)?;
        if self.algorithm == Algorithm::MeshLabels {
            pathfinder.prepare(self.algorithm);
        }
        let request = PathRequest::new(start, goals[0]).with_algorithm(self.algorithm);
        let path = pathfinder.find_nearest(&request.with_partial(self.partial).with_corners(self.corners), &goals);
        let explain = || match path.is_complete() {
            true => Explanation::NONE,
            false => {
                Explanation::new(&mut level.survey(pathfinder.world()), &PathRequest::new(start, goals[path.goal]))
            }
        };
        let report = Report { breaks: self.explain.then(explain), ..Report::new(&path, &pathfinder, &self.to) };
        output::print(&report, &report, self.json)?;
        Ok(if path.is_complete() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

#[derive(serde::Serialize)]
struct Report {
    status: &'static str,
    #[serde(skip)]
    explanation: &'static str,
    algorithm: &'static str,
    /// Why the algorithm that was asked for did not answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    handover: Option<String>,
    guaranteed_cheapest: bool,
    /// Which `--to` the path leads to, or null if there is no path.
    goal: Option<usize>,
    /// That goal as it was typed, if there was a choice.
    #[serde(skip)]
    chosen_goal: Option<String>,
    length: f32,
    cost: f32,
    waypoints: Vec<[f32; 3]>,
    /// The index of the waypoint at which each link takes off.
    links: Vec<usize>,
    caveats: Vec<String>,
    start_moved: bool,
    goal_moved: bool,
    expanded: u32,
    generated: u32,
    open_peak: u32,
    closed: u32,
    scanned: u64,
    microseconds: f64,
    #[serde(flatten)]
    breaks: Option<Explanation>,
}

impl Report {
    fn new(path: &Path, pathfinder: &Pathfinder, goals: &[String]) -> Self {
        let goal = (!path.waypoints.is_empty()).then_some(path.goal);
        Self {
            status: path.status.name(),
            explanation: path.status.explanation(),
            algorithm: path.algorithm.name(),
            handover: path.handover.map(|handover| handover.to_string()),
            guaranteed_cheapest: path.is_cheapest,
            goal,
            chosen_goal: goal.filter(|_| goals.len() > 1).map(|goal| goals[goal].clone()),
            length: path.length,
            cost: path.cost,
            waypoints: path.waypoints.iter().map(Vec3::to_array).collect(),
            links: path.links.iter().map(|link| link.takeoff).collect(),
            caveats: pathfinder.options().caveats(path.algorithm).iter().map(ToString::to_string).collect(),
            start_moved: path.start_moved,
            goal_moved: path.goal_moved,
            expanded: path.counters.expanded,
            generated: path.counters.generated,
            open_peak: path.counters.open_peak,
            closed: path.counters.closed,
            scanned: path.counters.scanned,
            microseconds: path.elapsed.as_nanos() as f64 / 1e3,
            breaks: None,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "status     {}: {}", self.status, self.explanation)?;
        let reason = self.handover.as_ref().map(|reason| format!(", because {reason}"));
        writeln!(formatter, "algorithm  {}{}", self.algorithm, reason.unwrap_or_default())?;
        write!(formatter, "search     {} nodes expanded in {:.0} µs", self.expanded, self.microseconds)?;
        self.breaks.iter().try_for_each(|breaks| write!(formatter, "{breaks}"))?;
        if self.waypoints.is_empty() {
            return Ok(());
        }
        if let Some(goal) = &self.chosen_goal {
            write!(formatter, "\ngoal       {goal}")?;
        }
        write!(formatter, "\nlength     {:.3} m", self.length)?;
        let guarantee =
            if self.guaranteed_cheapest { "the least on its grid or mesh" } else { "not guaranteed to be the least" };
        write!(formatter, "\ncost       {:.3}, which is {guarantee}", self.cost)?;
        for (end, _) in [("start", self.start_moved), ("goal", self.goal_moved)].into_iter().filter(|&(_, moved)| moved)
        {
            write!(formatter, "\nnote       the {end} was moved to the nearest floor that will do")?;
        }
        write!(formatter, "\nwaypoints  {}", self.waypoints.len())?;
        self.waypoints.iter().enumerate().try_for_each(|(index, [x, y, z])| {
            let note = if self.links.contains(&index) { "  then by a link" } else { "" };
            write!(formatter, "\n{x:>10.3} {y:>9.3} {z:>9.3}{note}")
        })
    }
}
