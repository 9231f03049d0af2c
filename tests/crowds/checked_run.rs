//! Runs a crowd, and checks the manual's promises after every step, from the agents' positions alone.

use wayglass::crowd::{Agent, AgentId, AgentSpec, Control, Crossing, Event};
use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::level::LinkKind;
use wayglass::{Level, Simulation};

pub use crate::common::*;

/// Steps in a second.
pub const RATE: f32 = Simulation::RATE as f32;

/// An agent has arrived once it has come this many metres from its goal, as in `wayglass simulate`.
pub const ARRIVAL_DISTANCE: f32 = 0.5;

/// Positions are in single precision, which blurs an overlap by up to this share of the sum of the radii.
const OVERLAP_ROUNDING: f32 = 1e-4;

/// The crowd rounds positions to 1/4096 of a cell, which can lengthen a step by up to this many metres.
const STEP_ROUNDING: f32 = 2e-4;

/// Agents whose feet differ in height by more than this many metres are on different storeys.
const STOREY: f32 = 1.5;

/// The most agents that are looked up on the mesh in one step, so that a large crowd is no slower to check than to run.
const FLOOR_CHECKS_PER_STEP: usize = 50;

/// A level for agents of radius 0.5, on cells of 0.25.
pub fn wide_level(objects: &str) -> Level {
    scene(&format!("settings: (radius: 0.5), objects: [{objects}]"))
}

pub struct CheckedRun {
    pub simulation: Simulation,
    pub events: Vec<(AgentId, Event)>,
    /// Set this while agents may step out from under an obstacle, which takes them off the mesh.
    pub allows_stepping_out: bool,
    /// Set this while agents that started on top of each other move apart.
    pub allows_overlap: bool,
    /// The deepest overlap in any step so far, as a share of the sum of the two radii.
    pub deepest_overlap: f32,
    seed: u64,
    steps: usize,
}

impl CheckedRun {
    pub fn new(level: &Level, seed: u64) -> Self {
        Self {
            simulation: Simulation::new(level, seed).unwrap(),
            events: Vec::new(),
            allows_stepping_out: false,
            allows_overlap: false,
            deepest_overlap: 0.0,
            seed,
            steps: 0,
        }
    }

    pub fn send(&mut self, start: Vec3, goal: Vec3) -> AgentId {
        self.simulation.send(start, goal, AgentSpec::default())
    }

    pub fn agent(&self, id: AgentId) -> &Agent {
        self.simulation.crowd.agent(id).unwrap()
    }

    pub fn agent_mut(&mut self, id: AgentId) -> &mut Agent {
        self.simulation.crowd.agent_mut(id).unwrap()
    }

    fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.simulation.crowd.agents().map(|(_, agent)| agent)
    }

    pub fn ids(&self) -> Vec<AgentId> {
        self.simulation.crowd.agents().map(|(id, _)| id).collect()
    }

    pub fn positions(&self) -> Vec<Vec3> {
        self.agents().map(Agent::position).collect()
    }

    pub fn events_of(&self, id: AgentId) -> Vec<Event> {
        self.events.iter().filter(|&&(agent, _)| agent == id).map(|&(_, event)| event).collect()
    }

    /// The deepest overlap at this moment, as a share of the sum of the two radii.
    pub fn overlap(&self) -> f32 {
        let mut discs: Vec<(Vec3, f32)> = self.agents().map(|agent| (agent.position(), agent.radius())).collect();
        discs.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let widest = discs.iter().map(|&(_, radius)| radius).fold(0.0, f32::max);
        let mut deepest = 0.0f32;
        for (index, &(a, a_radius)) in discs.iter().enumerate() {
            let near = discs[index + 1..].iter().take_while(|(b, _)| b.x - a.x < a_radius + widest);
            for (b, b_radius) in near.filter(|(b, _)| (a.y - b.y).abs() < STOREY) {
                deepest = deepest.max(1.0 - a.xz().distance(b.xz()) / (a_radius + b_radius));
            }
        }
        deepest
    }

    pub fn step(&mut self) {
        let before: Vec<(Vec3, bool)> = self.agents().map(|agent| (agent.position(), is_walking(agent))).collect();
        self.events.extend(self.simulation.step().unwrap());
        self.steps += 1;
        let overlap = self.overlap();
        self.deepest_overlap = self.deepest_overlap.max(overlap);
        if !self.allows_overlap {
            assert_at_most(overlap, MAX_OVERLAP + OVERLAP_ROUNDING);
        }
        if !self.allows_stepping_out {
            self.assert_on_mesh();
        }
        // "Speed keeps to `speed`."
        for (agent, (from, was_walking)) in self.agents().zip(before) {
            let speed = agent.spec().speed;
            if was_walking && is_walking(agent) {
                assert_at_most(from.xz().distance(agent.position().xz()) - speed / RATE, STEP_ROUNDING);
            }
        }
    }

    /// "An agent's centre stays on the mesh", unless it is on a link.
    fn assert_on_mesh(&self) {
        let world = self.simulation.crowd.pathfinder().world();
        let stride = self.agents().count().div_ceil(FLOOR_CHECKS_PER_STEP).max(1);
        let sample = self.agents().skip(self.steps % stride).step_by(stride);
        for position in sample.filter(|agent| agent.crossing().is_none()).map(Agent::position) {
            // On the very edge of a stair, the floor on either side will do.
            let beside = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| side * STEP_ROUNDING);
            let mut floors = beside.into_iter().filter_map(|offset| world.nearest_point(position + offset));
            assert!(floors.any(|floor| floor.distance(position) <= ROUNDING), "an agent is off the mesh at {position}");
        }
    }

    /// Runs for some seconds, and calls `check` after each step.
    pub fn check_for(&mut self, seconds: f32, mut check: impl FnMut(&Self)) {
        for _ in 0..(seconds * RATE).round() as u32 {
            self.step();
            check(self);
        }
    }

    pub fn run_for(&mut self, seconds: f32) {
        self.check_for(seconds, |_| {});
    }

    /// Runs until a condition holds, and returns the seconds that this took. `None` if it took too long.
    #[must_use]
    pub fn until(&mut self, max_seconds: f32, mut condition: impl FnMut(&Self) -> bool) -> Option<f32> {
        let steps = (1..=(max_seconds * RATE) as u32).find(|_| {
            self.step();
            condition(self)
        });
        steps.map(|steps| steps as f32 / RATE)
    }

    /// Everyone comes to rest within some seconds, and then stays exactly there.
    #[track_caller]
    pub fn assert_all_settle(&mut self, max_seconds: f32) {
        let is_still = |agent: &Agent| agent.is_settled() && agent.velocity() == Vec3::ZERO;
        let has_settled =
            self.agents().all(is_still) || self.until(max_seconds, |run| run.agents().all(is_still)).is_some();
        let restless: Vec<_> =
            self.agents().filter(|agent| !is_still(agent)).map(|agent| (agent.position(), agent.state())).collect();
        assert!(has_settled, "seed {}: these have not settled: {restless:?}", self.seed);
        let positions = self.positions();
        assert_eq!(self.until(3.0, |run| run.positions() != positions), None, "seed {}: someone fidgets", self.seed);
    }

    #[track_caller]
    pub fn assert_all_settle_at_goals(&mut self, max_seconds: f32) {
        self.assert_all_settle(max_seconds);
        for agent in self.agents() {
            let distance = agent.goal().map_or(0.0, |goal| goal.xz().distance(agent.position().xz()));
            assert!(distance <= ARRIVAL_DISTANCE, "seed {}: one is {distance} m from its goal", self.seed);
        }
    }

    /// Where an agent is in each step, until its next arrival or failure.
    #[track_caller]
    pub fn trail(&mut self, id: AgentId, max_seconds: f32) -> Vec<Vec3> {
        let outcomes = |run: &Self| run.events_of(id).iter().filter(|&&event| event != Event::TookOff).count();
        let (known, mut trail) = (outcomes(self), vec![self.agent(id).position()]);
        let time = self.until(max_seconds, |run| {
            trail.push(run.agent(id).position());
            outcomes(run) > known
        });
        assert!(time.is_some(), "still {:?} at {}", self.agent(id).state(), self.agent(id).position());
        trail
    }
}

/// Whether the agent moves by its own walking or jumping, and is not carried or teleported.
fn is_walking(agent: &Agent) -> bool {
    let is_carried =
        |link: Crossing| agent.spec().hands_over_links || matches!(link.kind, LinkKind::Teleport | LinkKind::Ride);
    agent.spec().control == Control::Crowd && !agent.crossing().is_some_and(is_carried)
}
