//! `wayglass simulate`

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use wayglass::crowd::{Agent, AgentId, AgentSpec, Event};
use wayglass::glam::Vec3;
use wayglass::{Algorithm, Level, Simulation, StepTimes};

use super::common::Common;
use super::times::mean_p99_and_worst;
use super::{Failure, Options, advice, algorithm_parser, files, output};

#[derive(clap::Args)]
pub struct Simulate {
    /// A start and a goal on each line, in place of the scene's NPCs
    #[arg(long, value_name = "FILE")]
    agents: Option<PathBuf>,
    /// In metres a second, for everyone [default: 2, or each NPC's own]
    #[arg(long, allow_hyphen_values = true, value_parser = |text: &str| number(text, MAX_SPEED))]
    speed: Option<f32>,
    /// How long to run, at 30 ticks a second
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = |text: &str| number(text, MAX_SECONDS))]
    seconds: f32,
    /// How the agents search
    #[arg(long, value_name = "NAME", default_value_t, value_parser = algorithm_parser())]
    algorithm: Algorithm,
    /// Write every agent's position in every tick
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

fn number(text: &str, most: f32) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
    number.ok_or(format!("it must be a number from 0 to {most}"))
}

/// An agent has arrived once it has come this near to its goal, in metres.
const ARRIVAL_DISTANCE: f32 = 0.5;

/// An agent has settled if it ends the run by standing still for this many seconds, with nowhere more to go.
const SETTLING_SECONDS: u32 = 2;

/// It stands still if it stays within this many metres of one point.
const STILL: f32 = 0.01;

/// In metres a second. Anything faster is a slip of the keyboard.
const MAX_SPEED: f32 = 1e3;

/// The longest run, which is over eleven days. The time of every tick is kept in memory.
const MAX_SECONDS: f32 = 1e6;

/// The most lines in `--agents`. It is also the most NPCs that a scene may have.
const MAX_AGENTS: usize = 100_000;

#[derive(Default, serde::Serialize)]
struct Report {
    agents: usize,
    arrived: usize,
    last_arrival_s: Option<f64>,
    settled: usize,
    deepest_overlap: f32,
    mean_tick_ms: f64,
    p99_tick_ms: f64,
    worst_tick_ms: f64,
    searches: PartTimes,
    rebuilds: PartTimes,
    avoidance: PartTimes,
}

/// What one part of the work took in a tick.
#[derive(Default, serde::Serialize)]
struct PartTimes {
    mean_ms: f64,
    p99_ms: f64,
    worst_ms: f64,
}

impl PartTimes {
    fn new(ticks: &[StepTimes], part: fn(&StepTimes) -> Duration) -> Self {
        let [mean_ms, p99_ms, worst_ms] =
            mean_p99_and_worst(ticks.iter().map(|tick| part(tick).as_secs_f64() * 1e3).collect());
        Self { mean_ms, p99_ms, worst_ms }
    }
}

impl fmt::Display for PartTimes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean_ms, p99_ms, worst_ms } = self;
        write!(formatter, "{mean_ms:.3} ms on average, {p99_ms:.3} ms at p99, {worst_ms:.3} ms at worst")
    }
}

impl Simulate {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        if let Some(trace) = &self.trace {
            files::refuse_to_replace(trace, &self.common.level)?;
            self.agents.iter().try_for_each(|agents| files::refuse_to_replace(trace, agents))?;
        }
        let mut simulation = self.set_up(self.common.load(options)?, options)?;
        let report = match &self.trace {
            Some(path) => files::write_atomically_by(path, |file| {
                let mut trace = csv::Writer::from_writer(file);
                trace.write_record(["tick", "agent", "x", "y", "z"])?;
                let report = self.step_to_end(&mut simulation, |tick, agent, position| {
                    // `Display` never uses an exponent or a trailing `.0`, unlike the writer's own format.
                    let [x, y, z] = position.to_array().map(|coordinate| coordinate.to_string());
                    Ok(trace.serialize((tick, agent, x, y, z))?)
                })?;
                trace.flush().map(|()| report)
            })?,
            None => self.step_to_end(&mut simulation, |_, _, _| Ok(()))?,
        };
        output::print(&report, &report, self.common.json)?;
        Ok(ExitCode::SUCCESS)
    }

    fn set_up(&self, mut level: Level, options: &Options) -> Result<Simulation, Failure> {
        let mut pairs = Vec::new();
        if let Some(path) = &self.agents {
            pairs = level.read_pairs(path)?.pairs;
            if pairs.len() > MAX_AGENTS {
                let path = path.display();
                return Err(format!("{path}: there are more than {MAX_AGENTS} agents, which is the limit").into());
            }
            level.npcs.clear();
        } else if level.npcs.is_empty() {
            output::warn("the level has no NPCs; name a file of starts and goals with --agents");
        }
        level.npcs.iter_mut().for_each(|npc| npc.speed = self.speed.unwrap_or(npc.speed));
        let mut simulation =
            Simulation::new(&level, options.seed).map_err(|error| advice::on_refusal(&error, &level, options))?;
        let mut pathfinder = options.configure(simulation.crowd.pathfinder().clone(), &level, &[self.algorithm])?;
        pathfinder.set_algorithm(self.algorithm);
        self.common.widen(&pathfinder)?.prepare(self.algorithm);
        simulation.crowd.set_pathfinder(&pathfinder);
        let spec = AgentSpec::default();
        for [start, goal] in pairs {
            simulation.send(start, goal, spec.with_speed(self.speed.unwrap_or(spec.speed)));
        }
        if let Some(radius) = self.common.agent_radius {
            let ids: Vec<AgentId> = simulation.crowd.agents().map(|(id, _)| id).collect();
            for id in ids {
                let Some(agent) = simulation.crowd.agent_mut(id) else { continue };
                let mut size = agent.spec().size.unwrap_or(pathfinder.world().settings().agent);
                size.radius = radius;
                agent.set_spec(agent.spec().with_size(size));
            }
        }
        Ok(simulation)
    }

    /// Runs every tick, and passes each agent's position to `record`. Tick 0 is before the first step.
    fn step_to_end(
        &self,
        simulation: &mut Simulation,
        mut record: impl FnMut(u32, usize, Vec3) -> std::io::Result<()>,
    ) -> std::io::Result<Report> {
        let mut report = Report { agents: simulation.crowd.agents().count(), ..Report::default() };
        let mut has_arrived = vec![false; report.agents];
        let mut times = Vec::new();
        let last_tick = (self.seconds * Simulation::RATE as f32).round() as u32;
        // Where each agent stood when the last seconds began, if it has not left there.
        let mut stands = vec![None; report.agents];
        for tick in 0..=last_tick {
            if tick > 0 {
                let events = simulation.step().map_err(std::io::Error::other)?;
                times.push(simulation.times);
                self.warn_of_failures(simulation, &events);
            }
            report.deepest_overlap = report.deepest_overlap.max(simulation.crowd.deepest_overlap());
            for (number, (_, agent)) in simulation.crowd.agents().enumerate() {
                record(tick, number, agent.position())?;
                if tick + SETTLING_SECONDS * Simulation::RATE == last_tick {
                    stands[number] = Some(agent.position());
                }
                stands[number].take_if(|stand| stand.distance(agent.position()) > STILL);
                if is_at_goal(agent) && !std::mem::replace(&mut has_arrived[number], true) {
                    (report.arrived, report.last_arrival_s) = (report.arrived + 1, Some(simulation.seconds()));
                }
            }
        }
        let agents = simulation.crowd.agents().zip(stands);
        report.settled = agents.filter(|((_, agent), stand)| stand.is_some() && agent.is_settled()).count();
        PartTimes { mean_ms: report.mean_tick_ms, p99_ms: report.p99_tick_ms, worst_ms: report.worst_tick_ms } =
            PartTimes::new(&times, |tick| tick.searches + tick.rebuilds + tick.avoidance);
        report.searches = PartTimes::new(&times, |tick| tick.searches);
        report.rebuilds = PartTimes::new(&times, |tick| tick.rebuilds);
        report.avoidance = PartTimes::new(&times, |tick| tick.avoidance);
        Ok(report)
    }

    /// Only agents from `--agents` get a warning. A scene's NPCs choose another goal when one is out of reach.
    fn warn_of_failures(&self, simulation: &Simulation, events: &[(AgentId, Event)]) {
        if self.agents.is_none() || events.is_empty() {
            return;
        }
        let ids: Vec<AgentId> = simulation.crowd.agents().map(|(id, _)| id).collect();
        for (id, event) in events {
            if let (Event::Failed(status), Ok(number)) = (event, ids.binary_search(id)) {
                output::warn(format_args!("agent {number} has no path: {}", status.explanation()));
            }
        }
    }
}

fn is_at_goal(agent: &Agent) -> bool {
    let Some(offset) = agent.goal().map(|goal| goal - agent.position()) else { return false };
    // A goal is often given a little above or below its floor. The end of the path then shows that this is its storey.
    let is_at_path_end = agent.path().is_some() && agent.remaining_distance() <= ARRIVAL_DISTANCE;
    offset.with_y(0.0).length() <= ARRIVAL_DISTANCE && (offset.y.abs() <= ARRIVAL_DISTANCE || is_at_path_end)
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { agents, arrived, last_arrival_s, settled, deepest_overlap, searches, rebuilds, avoidance, .. } =
            self;
        let tick = PartTimes { mean_ms: self.mean_tick_ms, p99_ms: self.p99_tick_ms, worst_ms: self.worst_tick_ms };
        let last = last_arrival_s.map(|seconds| format!(", the last after {seconds:.1} s")).unwrap_or_default();
        writeln!(formatter, "agents           {agents}")?;
        writeln!(formatter, "arrived          {arrived}{last}")?;
        writeln!(formatter, "settled          {settled}")?;
        writeln!(formatter, "deepest overlap  {deepest_overlap:.3} m")?;
        writeln!(formatter, "tick             {tick}")?;
        writeln!(formatter, "  searches       {searches}")?;
        writeln!(formatter, "  rebuilds       {rebuilds}")?;
        write!(formatter, "  avoidance      {avoidance}")
    }
}
