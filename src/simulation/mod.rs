//! A level brought to life with no engine.

use glam::Vec3;

use crate::bake::BakeError;
use crate::bake::Baker;
use crate::behaviour::Director;
use crate::common::progress::Progress;
use crate::crowd::{AgentId, AgentSpec, Crowd, Event};
use crate::level::{Door, Level, Mover};
use crate::pathfinder::Pathfinder;

/// A level's NPCs, doors and movers, in steps of a thirtieth of a second.
///
/// Searches have a budget in expansions and rebakes come at fixed steps, so the same seed gives the same run on any
/// number of threads. A game with more of its own to do uses a [`Baker`], a [`Crowd`] and a [`Director`] directly.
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
    /// At first, the level's NPCs in order.
    pub crowd: Crowd,
    /// What they do, and the time of day.
    pub director: Director,
    /// `None` for a ready-made level, which has no triangles to bake again.
    baker: Option<Baker>,
    doors: Vec<Door>,
    movers: Vec<Mover>,
    /// The time for which the doors and movers were last baked.
    baked_at: f64,
    steps: u64,
}

const BUDGET: u64 = 10_000;
const STEPS_BETWEEN_BAKES: u64 = 6;

impl Simulation {
    /// How many steps there are in a second.
    pub const RATE: u32 = 30;

    /// Bakes a level, and puts its NPCs in it.
    pub fn new(level: &Level, seed: u64) -> Result<Self, BakeError> {
        let mut baker = level.ready_made.is_none().then(|| level.baker()).transpose()?;
        let world = match &mut baker {
            Some(baker) => baker.bake(&Progress::default())?,
            None => level.bake()?,
        };
        let (mut crowd, mut director) = (Crowd::new(&Pathfinder::new(world), seed), Director::new(seed));
        director.clock = level.clock.unwrap_or_default();
        let spec = |npc: &crate::level::Npc| AgentSpec {
            size: npc.size,
            filter: npc.filter,
            speed: npc.speed,
            ..AgentSpec::default()
        };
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

    /// How many seconds have passed.
    pub fn seconds(&self) -> f64 {
        self.steps as f64 / f64::from(Self::RATE)
    }

    /// Takes one step, and says what happened in it. It fails only if a mover takes the level past a bake's limits.
    pub fn step(&mut self) -> Result<Vec<(AgentId, Event)>, BakeError> {
        if self.steps.is_multiple_of(STEPS_BETWEEN_BAKES) {
            self.rebake()?;
        }
        let seconds = 1.0 / Self::RATE as f32;
        self.director.update(&mut self.crowd, seconds);
        self.crowd.plan(BUDGET);
        self.crowd.step(seconds);
        self.steps += 1;
        Ok(self.crowd.take_events())
    }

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
