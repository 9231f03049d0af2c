//! `wayglass path`

use std::fmt;
use std::process::ExitCode;

use wayglass::glam::Vec3;
use wayglass::streaming::{OpenWorld, Route};
use wayglass::{Algorithm, Counters, Level, NavWorld, Path, PathRequest, PathStatus, Pathfinder};

use super::common::Common;
use super::explanation::Explanation;
use super::files::has_extension;
use super::options::point;
use super::{Failure, Options, algorithm_parser, output};

#[derive(clap::Args)]
pub struct FindPath {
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
    /// Read only the tiles of a .wgnav that the path needs
    #[arg(long, conflicts_with = "explain")]
    stream: bool,
    #[command(flatten)]
    common: Common,
}

impl FindPath {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        let report = if self.stream { self.find_streamed(options)? } else { self.find(options)? };
        output::print(&report, &report, self.common.json)?;
        Ok(if report.status == PathStatus::Complete.name() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn request(&self, start: Vec3, goal: Vec3) -> PathRequest {
        PathRequest::new(start, goal)
            .with_algorithm(self.algorithm)
            .with_partial(self.partial)
            .with_corners(self.corners)
    }

    fn ends(&self, level: &Level) -> Result<(Vec3, Vec<Vec3>), Failure> {
        Ok((point(&self.from, level)?, self.to.iter().map(|goal| point(goal, level)).collect::<Result<_, _>>()?))
    }

    fn find(&self, options: &Options) -> Result<Report, Failure> {
        let level = self.common.load(options)?;
        let (start, goals) = self.ends(&level)?;
        let pathfinder = self.common.bake(&level, options, &[self.algorithm])?;
        if self.algorithm == Algorithm::MeshLabels {
            pathfinder.prepare(self.algorithm);
        }
        let path = pathfinder.find_nearest(&self.request(start, goals[0]), &goals);
        let request = PathRequest::new(start, goals[path.goal]);
        let explain = || match path.is_complete() {
            true => Explanation::NONE,
            false => Explanation::new(&mut level.survey(pathfinder.world()), &request),
        };
        Ok(Report { breaks: self.explain.then(explain), ..Report::new(&path, &pathfinder, &self.to) })
    }

    fn find_streamed(&self, options: &Options) -> Result<Report, Failure> {
        if !has_extension(&self.common.level, "wgnav") {
            let advice = "--stream reads a baked world; save one with `wayglass bake LEVEL --mesh-only -o FILE.wgnav`";
            return Err(format!("{}: {advice}", self.common.level.display()).into());
        }
        let world = OpenWorld::open(&self.common.level)?;
        // The options see a level that has the file's settings and no floor.
        let mut level = Level::default();
        (level.settings, level.ready_made) = (*world.settings(), Some(NavWorld::default().into()));
        options.apply_to(&mut level, &self.common.level)?;
        if level.settings.with_mesh_only(true) != world.settings().with_mesh_only(true) {
            return Err("--stream cannot drop islands; drop them when the world is baked".into());
        }
        let world = world.with_obstacles(&self.common.obstacle).with_costs(level.costs);
        let (start, goals) = self.ends(&level)?;

        let request = |goal: Vec3| {
            let mut request = self.request(start, goal);
            request.radius = self.common.agent_radius;
            request
        };
        let routes = goals.iter().map(|&goal| world.load_route(&request(goal))).enumerate();
        let rank =
            |route: &Route| (route.status != PathStatus::Complete, route.waypoints.is_empty(), route.cost.to_bits());
        let (goal, (route, tiles)) = routes.min_by_key(|(_, (route, _))| rank(route)).ok_or("there is no goal")?;
        let mut pathfinder = self.common.widen(&Pathfinder::new(tiles))?;
        pathfinder.set_options(options.search.for_level(&level)?)?;
        let mut path = pathfinder.find(&self.request(start, goals[goal]));
        (path.goal, path.is_cheapest) = (goal, false);
        if route.waypoints.is_empty() {
            path.status = route.status;
        }
        world.damage().into_iter().for_each(output::warn);
        Ok(Report {
            tiles_read: Some(world.tiles_read()),
            tiles: Some(world.tile_count()),
            ..Report::new(&path, &pathfinder, &self.to)
        })
    }
}

#[derive(Default, serde::Serialize)]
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
    waypoints: Vec<Vec3>,
    /// The index of the waypoint at which each link takes off.
    links: Vec<usize>,
    caveats: Vec<String>,
    start_moved: bool,
    goal_moved: bool,
    #[serde(flatten)]
    counters: Counters,
    microseconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiles_read: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiles: Option<usize>,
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
            waypoints: path.waypoints.clone(),
            links: path.links.iter().map(|link| link.takeoff).collect(),
            caveats: pathfinder.options().caveats(path.algorithm).iter().map(ToString::to_string).collect(),
            start_moved: path.start_moved,
            goal_moved: path.goal_moved,
            counters: path.counters,
            microseconds: path.elapsed.as_nanos() as f64 / 1e3,
            ..Self::default()
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "status     {}: {}", self.status, self.explanation)?;
        let reason = self.handover.as_ref().map(|reason| format!(", because {reason}"));
        writeln!(formatter, "algorithm  {}{}", self.algorithm, reason.unwrap_or_default())?;
        write!(formatter, "search     {} nodes expanded in {:.0} µs", self.counters.expanded, self.microseconds)?;
        if let Some((read, all)) = self.tiles_read.zip(self.tiles) {
            write!(formatter, "\ntiles      {read} of {all} read")?;
        }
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
        self.waypoints.iter().enumerate().try_for_each(|(index, Vec3 { x, y, z })| {
            let note = if self.links.contains(&index) { "  then by a link" } else { "" };
            write!(formatter, "\n{x:>10.3} {y:>9.3} {z:>9.3}{note}")
        })
    }
}
