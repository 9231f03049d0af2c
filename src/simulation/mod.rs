//! Runs a level's NPCs, doors and movers without a game engine.

use std::time::Duration;

use web_time::Instant;

use glam::Vec3;

use crate::bake::BakeError;
use crate::behaviour::Director;
use crate::common::link::{Link, LinkKind};
use crate::common::obstacle::NavObstacle;
use crate::crowd::{AgentId, AgentSpec, Crowd, Event};
use crate::level_types::{Door, Level, Npc};
use crate::pathfinder::Pathfinder;

/// Runs a level's NPCs, doors and movers, in fixed steps of a thirtieth of a second.
///
/// Searches have a budget in node expansions, and obstacles move at fixed steps. So the same seed gives the same run on
/// any number of threads. For more control, use a [`Baker`](crate::Baker), a [`Crowd`] and a [`Director`] directly.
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
    /// What the last step spent its time on.
    pub times: StepTimes,
    /// Only the level's props, doors and movers.
    moving: Level,
    /// What those carved last.
    carved: Vec<NavObstacle>,
    /// For each door, its link if NPCs open it, and the time until which it is held open.
    doors: Vec<(Option<Link>, f64)>,
    steps: u64,
}

/// How long each part of a [`Simulation`]'s step took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepTimes {
    /// Carving doors and movers, and checking the agents' paths against the new world.
    pub rebuilds: Duration,
    /// Choosing goals, and finding paths to them.
    pub searches: Duration,
    /// Avoidance, and the rest of moving the agents.
    pub avoidance: Duration,
}

/// The node expansions that all searches together may use in one step. It keeps a burst of requests from stalling a
/// step.
const EXPANSIONS_PER_STEP: u64 = 10_000;

/// A large crowd gets more than that, so that all its agents can have new paths in this many steps.
const STEPS_TO_SERVE_ALL: usize = 20;

/// The steps between carvings. Five a second keep up with doors and slow movers.
const STEPS_BETWEEN_CARVINGS: u64 = 6;

impl Simulation {
    /// The number of steps in a second.
    pub const RATE: u32 = 30;

    /// Bakes a level, and adds its NPCs to the crowd.
    pub fn new(level: &Level, seed: u64) -> Result<Self, BakeError> {
        let mut crowd = Crowd::new(&Pathfinder::new(level.bake()?), seed);
        let mut director = Director::new(seed);
        director.clock = level.clock.unwrap_or_default();
        let spec = |&Npc { size, filter, speed, priority, holds_ground, stop_distance, .. }: &Npc| AgentSpec {
            size,
            filter,
            speed,
            priority,
            holds_ground,
            stop_distance,
            ..AgentSpec::default()
        };
        let ids: Vec<AgentId> = level.npcs.iter().map(|npc| crowd.add(npc.start, spec(npc))).collect();
        for (npc, &id) in level.npcs.iter().zip(&ids) {
            director.assign(id, npc.route.clone().renamed(|other| ids.get(other).copied()));
        }
        let (obstacles, doors, movers) = (level.obstacles.clone(), level.doors.clone(), level.movers.clone());
        Ok(Self {
            crowd,
            director,
            times: StepTimes::default(),
            moving: Level { obstacles, doors, movers, ..Level::default() },
            carved: level.obstacles_at(0.0, level.shut_doors(0.0))?,
            doors: level.doors.iter().map(|door| (door.link(&level.settings), 0.0)).collect(),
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

    /// Advances by one step, and returns the step's events. It fails only if a mover goes absurdly far.
    pub fn step(&mut self) -> Result<Vec<(AgentId, Event)>, BakeError> {
        let mut lap_began = Instant::now();
        let mut lap = || std::mem::replace(&mut lap_began, Instant::now()).elapsed();
        if self.steps.is_multiple_of(STEPS_BETWEEN_CARVINGS) {
            self.carve()?;
        }
        // The platforms are where they will be at the end of the step, as the agents are.
        let end = (self.steps + 1) as f64 / f64::from(Self::RATE);
        let platforms = self.crowd.pathfinder().world().platforms.clone();
        for (platform, mover) in platforms.iter().zip(self.moving.movers.iter().filter(|mover| mover.rideable)) {
            self.crowd.move_platform(platform, mover.transform_at(end), mover.stays_for(end));
        }
        let rebuilds = lap();
        let seconds = 1.0 / Self::RATE as f32;
        self.director.update(&mut self.crowd, seconds);
        self.crowd.plan_at_least(EXPANSIONS_PER_STEP, self.crowd.capacity() / STEPS_TO_SERVE_ALL);
        let searches = lap();
        self.crowd.step(seconds);
        self.times = StepTimes { rebuilds, searches, avoidance: lap() };
        self.steps += 1;
        Ok(self.crowd.take_events())
    }

    /// Carves the doors and movers again, if any has changed.
    fn carve(&mut self) -> Result<(), BakeError> {
        let now = self.seconds();
        for wanted in self.crowd.agents().filter_map(|(_, agent)| agent.door_ahead()) {
            let doors = self.doors.iter_mut().filter(|(link, _)| link.is_some_and(|link| link.id() == wanted));
            doors.for_each(|(_, open_until)| *open_until = now + Door::HELD_OPEN);
        }
        let shut =
            self.moving.doors.iter().zip(&self.doors).filter(|(door, own)| own.1 <= now && !door.is_open_at(now));
        let obstacles = self.moving.obstacles_at(now, shut.clone().map(|(door, _)| door))?;
        if obstacles != self.carved {
            let mut pathfinder = self.crowd.pathfinder().clone();
            let mut world = pathfinder.world().clone();
            let others = world.given_links.iter().copied().filter(|link| link.kind != LinkKind::Door);
            let links: Vec<Link> = others.chain(shut.filter_map(|(_, own)| own.0)).collect();
            if *links != *world.given_links {
                world = world.with_links(&links);
            }
            pathfinder.set_world(world.with_obstacles(&obstacles));
            self.crowd.set_pathfinder(&pathfinder);
            self.carved = obstacles;
        }
        Ok(())
    }
}
