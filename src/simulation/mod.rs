//! Runs a level's NPCs, doors and movers without a game engine.

use glam::Vec3;

use crate::bake::{BakeError, Baker};
use crate::behaviour::Director;
use crate::common::progress::Progress;
use crate::crowd::{AgentId, AgentSpec, Crowd, Event};
use crate::level_types::{Door, Level, Mover, Npc};
use crate::pathfinder::Pathfinder;

/// Runs a level's NPCs, doors and movers, in fixed steps of a thirtieth of a second.
///
/// Searches have a budget in node expansions, and rebakes happen at fixed steps. So the same seed gives the same run on
/// any number of threads. For more control, use a [`Baker`], a [`Crowd`] and a [`Director`] directly.
///
/// ```
/// let mut village = wayglass::Simulation::new(&wayglass::Level::load("village")?, 0)?;
/// for _ in 0..60 {
///     village.step()?;
/// }
/// assert!(village.crowd.agents().any(|(_, agent)| agent.velocity().length() > 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// The agents. It starts with the level's NPCs, in their order in the level.
    pub crowd: Crowd,
    /// The agents' behaviours, and the time of day.
    pub director: Director,
    /// `None` for a ready-made level, which has no triangles to bake again.
    baker: Option<Baker>,
    doors: Vec<Door>,
    movers: Vec<Mover>,
    /// The time at which the doors and movers were last baked, in seconds.
    baked_at: f64,
    steps: u64,
}

/// The node expansions that all searches together may use in one step. It keeps a burst of requests from stalling a
/// step.
const EXPANSIONS_PER_STEP: u64 = 10_000;

/// The steps between rebakes. Five rebakes a second keep up with doors and slow movers.
const STEPS_BETWEEN_BAKES: u64 = 6;

impl Simulation {
    /// The number of steps in a second.
    pub const RATE: u32 = 30;

    /// Bakes a level, and adds its NPCs to the crowd.
    pub fn new(level: &Level, seed: u64) -> Result<Self, BakeError> {
        let mut baker = level.ready_made.is_none().then(|| level.baker()).transpose()?;
        let world = match &mut baker {
            Some(baker) => baker.bake(&Progress::default())?,
            None => level.bake()?,
        };
        let mut crowd = Crowd::new(&Pathfinder::new(world), seed);
        let mut director = Director::new(seed);
        director.clock = level.clock.unwrap_or_default();
        let spec =
            |npc: &Npc| AgentSpec { size: npc.size, filter: npc.filter, speed: npc.speed, ..AgentSpec::default() };
        let ids: Vec<AgentId> = level.npcs.iter().map(|npc| crowd.add(npc.start, spec(npc))).collect();
        for (npc, &id) in level.npcs.iter().zip(&ids) {
            director.assign(id, npc.route.clone().renamed(|other| ids.get(other).copied()));
        }
        Ok(Self {
            crowd,
            director,
            baker,
            doors: level.doors.clone(),
            movers: level.movers.clone(),
            baked_at: 0.0,
            steps: 0,
        })
    }

    /// Adds an agent that walks to a goal and stays there.
    pub fn send(&mut self, start: Vec3, goal: Vec3, spec: AgentSpec) -> AgentId {
        let id = self.crowd.add(start, spec);
        if let Some(agent) = self.crowd.agent_mut(id) {
            agent.set_goal(Some(goal));
        }
        id
    }

    /// The simulated time so far, in seconds.
    pub fn seconds(&self) -> f64 {
        self.steps as f64 / f64::from(Self::RATE)
    }

    /// Advances by one step, and returns the step's events. It fails only if a mover takes the level past a bake's
    /// limits.
    pub fn step(&mut self) -> Result<Vec<(AgentId, Event)>, BakeError> {
        if self.steps.is_multiple_of(STEPS_BETWEEN_BAKES) {
            self.rebake()?;
        }
        let seconds = 1.0 / Self::RATE as f32;
        self.director.update(&mut self.crowd, seconds);
        self.crowd.plan(EXPANSIONS_PER_STEP);
        self.crowd.step(seconds);
        self.steps += 1;
        Ok(self.crowd.take_events())
    }

    /// Rebakes the doors and movers that have changed. Their pieces are numbered with the doors first.
    fn rebake(&mut self) -> Result<(), BakeError> {
        let now = self.seconds();
        let Some(baker) = &mut self.baker else { return Ok(()) };
        let before = std::mem::replace(&mut self.baked_at, now);
        let doors = self.doors.iter().map(|door| {
            let leaf = || if door.is_open_at(now) { Vec::new() } else { door.leaf.triangles.clone() };
            (door.is_open_at(before) != door.is_open_at(now)).then(leaf)
        });
        let movers = self
            .movers
            .iter()
            .map(|mover| (mover.transform_at(before) != mover.transform_at(now)).then(|| mover.obstacle_at(now)));
        let changed: Vec<_> = (0..).zip(doors.chain(movers)).filter_map(|(key, piece)| Some((key, piece?))).collect();
        if !changed.is_empty() {
            changed.into_iter().for_each(|(key, triangles)| baker.set_piece(key, triangles));
            let mut pathfinder = self.crowd.pathfinder().clone();
            pathfinder.set_world(baker.bake(&Progress::default())?);
            self.crowd.set_pathfinder(&pathfinder);
        }
        Ok(())
    }
}
