//! Crowds, behaviours and the simulation.

use std::fmt::Debug;
use std::hash::Hash;

use wayglass::behaviour::{Behaviour, Clock, Director};
use wayglass::crowd::{Agent, AgentId, AgentSpec, AgentState, Control, Crossing, Crowd, Event};
use wayglass::glam::Vec3;
use wayglass::level::LinkKind;
use wayglass::{AgentSize, Algorithm, BakeError, Filter, Level, Path, PathStatus, Pathfinder, Simulation};

implements!(Simulation: Debug + Send + Sync);
fields!(Simulation { crowd: Crowd, director: Director });
const _: u32 = Simulation::RATE;
methods!(Simulation {
    fn new(level: &Level, seed: u64) -> Result<Simulation, BakeError>;
    fn send(&mut self, start: Vec3, goal: Vec3, spec: AgentSpec) -> AgentId;
    fn seconds(&self) -> f64;
    fn step(&mut self) -> Result<Vec<(AgentId, Event)>, BakeError>;
});

implements!(Director: Debug + Send + Sync);
fields!(Director { clock: Clock });
methods!(Director {
    fn new(seed: u64) -> Director;
    fn assign(&mut self, agent: AgentId, behaviour: Behaviour<AgentId>);
    fn dismiss(&mut self, agent: AgentId);
    fn suspend(&mut self, agent: AgentId, is_suspended: bool);
    fn update(&mut self, crowd: &mut Crowd, seconds: f32);
});

implements!(Agent: Clone + Debug + Default + Send + Sync);
methods!(Agent {
    fn spec(&self) -> &AgentSpec;
    fn set_spec(&mut self, spec: AgentSpec);
    fn state(&self) -> AgentState;
    fn goal(&self) -> Option<Vec3>;
    fn set_goal(&mut self, goal: Option<Vec3>);
    fn drive(&mut self, velocity: Option<Vec3>);
    fn set_pace(&mut self, share: f32);
    fn position(&self) -> Vec3;
    fn set_position(&mut self, position: Vec3);
    fn radius(&self) -> f32;
    fn velocity(&self) -> Vec3;
    fn desired_velocity(&self) -> Vec3;
    fn facing(&self) -> Vec3;
    fn path(&self) -> Option<&Path>;
    fn waypoints_ahead(&self) -> &[Vec3];
    fn remaining_distance(&self) -> f32;
    fn searches(&self) -> u32;
    fn is_waiting(&self) -> bool;
    fn crossing(&self) -> Option<Crossing>;
    fn finish_crossing(&mut self);
});

implements!(AgentId: Clone + Copy + Debug + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync);

implements!(AgentSpec: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(AgentSpec {
    speed: f32, acceleration: f32, turn_speed: f32, size: Option<AgentSize>, filter: Filter,
    algorithm: Option<Algorithm>, partial: bool, is_solid: bool, hands_over_links: bool, control: Control,
});
methods!(AgentSpec {
    fn with_speed(self, metres_per_second: f32) -> AgentSpec;
    fn with_size(self, size: AgentSize) -> AgentSpec;
    fn with_filter(self, filter: Filter) -> AgentSpec;
    fn with_control(self, control: Control) -> AgentSpec;
});

implements!(AgentState: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
variants!(AgentState { Idle, Planning, Moving, Arrived, Failed(PathStatus) });

implements!(Control: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
variants!(Control { Crowd, Steered { arrival_tolerance: f32, braking_time: f32 }, Free });

implements!(Crossing: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Crossing { kind: LinkKind, from: Vec3, to: Vec3, share: f32 });

implements!(Crowd: Debug + Send + Sync);
methods!(Crowd {
    fn plan(&mut self, budget: u64);
    fn step(&mut self, seconds: f32);
    fn new(pathfinder: &Pathfinder, seed: u64) -> Crowd;
    fn pathfinder(&self) -> &Pathfinder;
    fn set_pathfinder(&mut self, pathfinder: &Pathfinder);
    fn add(&mut self, position: Vec3, spec: AgentSpec) -> AgentId;
    fn remove(&mut self, id: AgentId);
    fn agent(&self, id: AgentId) -> Option<&Agent>;
    fn agent_mut(&mut self, id: AgentId) -> Option<&mut Agent>;
    fn agents(&self) -> impl Iterator<Item = (AgentId, &Agent)>;
    fn neighbours(&self) -> impl Iterator<Item = [&Agent; 2]>;
    fn deepest_overlap(&self) -> f32;
    fn take_events(&mut self) -> Vec<(AgentId, Event)>;
});

implements!(Event: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
variants!(Event { Arrived, Failed(PathStatus), TookOff });
