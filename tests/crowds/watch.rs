//! Runs a crowd, and checks every step by positions alone.

use wayglass::crowd::{Agent, AgentId, AgentSpec, Event};
use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::{Level, Simulation};

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn level(objects: &str) -> Level {
    scene(&format!("objects: [{objects}]"))
}

/// For an agent of radius 0.5, on cells of 0.25.
pub fn wide_level(objects: &str) -> Level {
    scene(&format!("settings: (radius: 0.5), objects: [{objects}]"))
}

pub fn scene(fields: &str) -> Level {
    Level::from_scene(&format!("(version: 1, {fields})")).unwrap()
}

pub struct Watch {
    pub simulation: Simulation,
    pub deepest_overlap: f32,
    pub events: Vec<(AgentId, Event)>,
    /// Whether to check that everyone is on the mesh. One that steps out from under something is not.
    pub expects_floor: bool,
    steps: usize,
}

impl Watch {
    pub fn new(level: &Level, seed: u64) -> Self {
        Self {
            simulation: Simulation::new(level, seed).unwrap(),
            deepest_overlap: 0.0,
            events: Vec::new(),
            expects_floor: true,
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

    pub fn ids(&self) -> Vec<AgentId> {
        self.simulation.crowd.agents().map(|(id, _)| id).collect()
    }

    pub fn positions(&self) -> Vec<Vec3> {
        self.simulation.crowd.agents().map(|(_, agent)| agent.position()).collect()
    }

    pub fn events_of(&self, id: AgentId) -> Vec<Event> {
        self.events.iter().filter(|&&(agent, _)| agent == id).map(|&(_, event)| event).collect()
    }

    pub fn step(&mut self) {
        self.events.extend(self.simulation.step().unwrap());
        self.steps += 1;
        let crowd = &self.simulation.crowd;
        let mut bodies: Vec<(Vec3, f32)> =
            crowd.agents().map(|(_, agent)| (agent.position(), agent.radius())).collect();
        bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        for (place, &(a, radius)) in bodies.iter().enumerate() {
            let near = bodies[place + 1..]
                .iter()
                .take_while(|(b, _)| b.x - a.x < 2.0)
                .filter(|(b, _)| (a.y - b.y).abs() < 1.5);
            self.deepest_overlap =
                near.map(|(b, other)| radius + other - a.xz().distance(b.xz())).fold(self.deepest_overlap, f32::max);
        }
        // A few in each step, so that a large crowd is no slower to check than to run.
        let sample = crowd
            .agents()
            .skip(self.steps % bodies.len().div_ceil(50).max(1))
            .step_by(bodies.len().div_ceil(50).max(1));
        for (_, agent) in sample.filter(|(_, agent)| self.expects_floor && agent.crossing().is_none()) {
            let (position, floor) = (agent.position(), crowd.pathfinder().world().nearest_point(agent.position()));
            let is_on_floor = floor
                .is_some_and(|floor| floor.xz().distance(position.xz()) < 1e-3 && (floor.y - position.y).abs() < 0.41);
            assert!(is_on_floor, "an agent is at {position}, and the nearest floor at {floor:?}");
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * 30.0).round() as u32).for_each(|_| self.step());
    }

    /// Runs until something is so, and says how many seconds that took.
    pub fn until(&mut self, most_seconds: f32, mut is_so: impl FnMut(&Self) -> bool) -> Option<f32> {
        let found = (1..=(most_seconds * 30.0) as u32).find(|_| {
            self.step();
            is_so(self)
        });
        found.map(|steps| steps as f32 / 30.0)
    }

    /// Where an agent is in each step, until its next arrival or failure.
    #[track_caller]
    pub fn trail(&mut self, id: AgentId, most_seconds: f32) -> Vec<Vec3> {
        let outcomes = |watch: &Self| watch.events_of(id).iter().filter(|&&event| event != Event::TookOff).count();
        let (known, mut trail) = (outcomes(self), vec![self.agent(id).position()]);
        let time = self.until(most_seconds, |watch| {
            trail.push(watch.agent(id).position());
            outcomes(watch) > known
        });
        assert!(time.is_some(), "still {:?} at {}", self.agent(id).state(), self.agent(id).position());
        trail
    }
}
