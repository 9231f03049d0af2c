#![doc = include_str!("../../docs/crowds.md")]

mod agent;
mod avoidance;
mod blockers;
mod chokepoints;
mod deadlocks;
mod escape;
mod follower;
mod hordes;
mod links;
mod placing;
mod planning;
mod progress;
mod renumbering;
mod resting;
mod revision;
mod rides;
mod saving;
mod scales;
mod settings;
mod spec;
pub(crate) mod spec_fields;
mod steering;
mod step;
mod terrain;
mod threads;

use std::collections::BTreeMap;

use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

pub use agent::{Agent, AgentState};
#[cfg(feature = "bevy")]
pub(crate) use follower::Follower;
pub use links::Crossing;
#[cfg(feature = "bevy")]
pub(crate) use saving::CrowdState;
pub use settings::CrowdSettings;
pub use spec::{AgentSpec, Control};

use crate::pathfinder::{PathStatus, Pathfinder};
use avoidance::{Avoidance, Disc, DiscGrid, Presence};
use escape::WorldChange;
use revision::Revision;
use terrain::Terrain;

/// Names an agent of one [`Crowd`]. Once that has been removed, it names none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    slot: u32,
    generation: u32,
}

/// Something that has happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// It has reached its goal, or a gathering round it.
    Arrived,
    /// It cannot reach its goal. If it takes partial paths, that is once it has come as near as it can.
    Failed(PathStatus),
    /// It has begun to [cross a link](Agent::crossing).
    TookOff,
}

/// Agents that walk to their goals in one world, and keep out of one another's way.
///
/// The same seed and the same calls give the same run.
pub struct Crowd {
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    terrain: Terrain,
    /// One for each of the world's platforms.
    decks: Vec<rides::Deck>,
    planner: planning::Planner,
    /// The slots whose agents may have new orders. A large crowd cannot afford to ask them all.
    touched: Vec<u32>,
    avoidance: Avoidance,
    /// The slots of the agents that are on a link, or stand ready for one.
    link_takers: Vec<u32>,
    traffic: chokepoints::Traffic,
    deadlocks: deadlocks::Deadlocks,
    gatherings: resting::Gatherings,
    events: Vec<(AgentId, Event)>,
    seed: u64,
    steps: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Slot {
    id: AgentId,
    is_taken: bool,
    is_touched: bool,
    agent: Agent,
}

fn members(slots: &mut [Slot]) -> impl Iterator<Item = (AgentId, &mut Agent)> {
    slots.iter_mut().filter(|slot| slot.is_taken).map(|slot| (slot.id, &mut slot.agent))
}

fn member(slots: &mut [Slot], id: AgentId) -> Option<&mut Agent> {
    slots.get_mut(id.slot as usize).filter(|slot| slot.is_taken && slot.id == id).map(|slot| &mut slot.agent)
}

fn plan_view(vector: Vec3) -> DVec2 {
    DVec2::new(vector.x.into(), vector.z.into())
}

fn level_vector(plan: DVec2) -> Vec3 {
    Vec3::new(plan.x as f32, 0.0, plan.y as f32)
}

impl Crowd {
    /// A crowd with nobody in it. The seed settles who gives way when nothing else does.
    pub fn new(pathfinder: &Pathfinder, seed: u64) -> Self {
        let (slots, vacant, decks, planner, touched, events) = Default::default();
        let (avoidance, link_takers, traffic, deadlocks, gatherings) = Default::default();
        let terrain = Terrain::new(pathfinder);
        let mut crowd = Self {
            slots,
            vacant,
            terrain,
            decks,
            planner,
            touched,
            avoidance,
            link_takers,
            traffic,
            deadlocks,
            gatherings,
            events,
            seed,
            steps: 0,
        };
        crowd.match_decks();
        crowd
    }

    /// How its agents avoid one another.
    pub fn settings(&self) -> CrowdSettings {
        self.avoidance.settings
    }

    /// Changes how its agents avoid one another. Each value is clamped to its range.
    pub fn set_settings(&mut self, settings: CrowdSettings) {
        self.avoidance.settings = settings.clamped();
    }

    /// What its agents ask for their paths.
    pub fn pathfinder(&self) -> &Pathfinder {
        self.terrain.main()
    }

    /// Takes up a pathfinder's world, algorithm, options and cache.
    ///
    /// In a new world, only those plan again whose paths are blocked or might be bettered. One that finds something on
    /// top of it steps out to the nearest floor on its own storey.
    pub fn set_pathfinder(&mut self, pathfinder: &Pathfinder) {
        (0..self.slots.len() as u32).for_each(|slot| self.touch(slot));
        let known = self.terrain.main();
        let has_new_options = known.options() != pathfinder.options();
        for (_, agent) in members(&mut self.slots) {
            if has_new_options || (agent.spec.algorithm.is_none() && known.algorithm() != pathfinder.algorithm()) {
                agent.reconsider();
            }
        }
        if known.shares_world_with(pathfinder) {
            return self.terrain = self.terrain.with_pathfinder(pathfinder);
        }
        let old = std::mem::replace(&mut self.terrain, Terrain::new(pathfinder));
        self.match_decks();
        let (mut revisions, mut exits) = (BTreeMap::new(), Vec::new());
        for (_, agent) in members(&mut self.slots) {
            let (old_size, was_on_floor) = (agent.size, agent.spot.is_some());
            agent.place(&mut self.terrain, Some(WorldChange { old: &old, exits: &mut exits }));
            let sizes = old_size.zip(agent.size).map(|(before, now)| (now, old.size(before), self.terrain.size(now)));
            let revision = sizes.filter(|(_, before, now)| before.0 == now.0 && was_on_floor == agent.spot.is_some());
            let revision = revision.map(|(index, before, now)| {
                &*revisions.entry(index).or_insert_with(|| Revision::between(before.1.world(), now.1.world()))
            });
            if revision.is_none_or(|revision| revision.affects(agent, self.terrain.under(agent).world)) {
                agent.reconsider();
            }
        }
    }

    /// While this is set, an agent with no path waits for another world, and does not report a failure.
    #[cfg(feature = "bevy")]
    pub(crate) fn hold_failures(&mut self, holds: bool) {
        self.planner.holds_failures = holds;
    }

    /// Adds an agent with its feet at a position, which snaps to the floor as a path's start does.
    pub fn add(&mut self, position: Vec3, spec: AgentSpec) -> AgentId {
        let mut agent = Agent::new(position, spec);
        agent.place(&mut self.terrain, None);
        let Some(slot) = self.vacant.pop().map(|slot| &mut self.slots[slot as usize]) else {
            let id = AgentId { slot: self.slots.len() as u32, generation: 0 };
            // Agents are large, so doubling the room for them would waste too much.
            if self.slots.len() == self.slots.capacity() {
                self.slots.reserve_exact(self.slots.len() / 4 + 1);
            }
            self.slots.push(Slot { id, is_taken: true, is_touched: false, agent });
            return id;
        };
        (slot.id.generation, slot.is_taken, slot.agent) = (slot.id.generation.wrapping_add(1), true, agent);
        slot.id
    }

    /// Removes an agent, if it is there.
    pub fn remove(&mut self, id: AgentId) {
        if member(&mut self.slots, id).map(std::mem::take).is_some() {
            self.slots[id.slot as usize].is_taken = false;
            self.vacant.push(id.slot);
        }
    }

    /// One agent.
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.slots.get(id.slot as usize).filter(|slot| slot.is_taken && slot.id == id).map(|slot| &slot.agent)
    }

    /// One agent, to be given orders.
    pub fn agent_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        self.agent(id)?;
        self.touch(id.slot);
        member(&mut self.slots, id)
    }

    fn touch(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.slots[slot as usize].is_touched, true) {
            self.touched.push(slot);
        }
    }

    /// Every agent. Until one has been removed, they are in the order that they were added.
    pub fn agents(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        self.slots.iter().filter(|slot| slot.is_taken).map(|slot| (slot.id, &slot.agent))
    }

    /// The most agents that it has had at once.
    pub(crate) fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// Each agent with each of the others that it heeded in the last step.
    pub fn neighbours(&self) -> impl Iterator<Item = [&Agent; 2]> {
        let agent = |body: &avoidance::Body| {
            let slot = &self.slots[body.slot as usize];
            (slot.is_taken && body.presence == Presence::Solid).then_some(&slot.agent)
        };
        self.avoidance.bodies.iter().filter(move |body| agent(body).is_some()).flat_map(move |body| {
            let others = self.avoidance.neighbours(body);
            others.filter_map(move |other| Some([agent(body)?, agent(other)?]))
        })
    }

    /// How far the two solid agents who overlap most do so at this moment, in metres.
    pub fn deepest_overlap(&self) -> f32 {
        let solid = self.agents().filter(|(_, agent)| agent.spec.is_solid && agent.position.is_finite());
        let disc = |(id, agent): (AgentId, &Agent)| Disc {
            at: plan_view(agent.position),
            radius: agent.radius(),
            heights: [agent.position.y, agent.position.y + agent.height],
            index: id.slot,
        };
        let (discs, mut grid, mut deepest) = (solid.map(disc).collect::<Vec<_>>(), DiscGrid::default(), 0.0f32);
        grid.fill(&discs, discs.iter().map(|disc| 2.0 * disc.radius).fold(0.0, f32::max).into());
        for own in grid.discs() {
            grid.visit_near(own.at, own.heights, own.radius.into(), |other, distance_squared| {
                if other.index != own.index {
                    deepest = deepest.max(own.radius + other.radius - distance_squared.sqrt() as f32);
                }
            });
        }
        deepest
    }

    /// What has happened since this was last called. Call it after each step, or the events pile up.
    pub fn take_events(&mut self) -> Vec<(AgentId, Event)> {
        std::mem::take(&mut self.events)
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Crowd").field("agents", &self.agents().count()).finish_non_exhaustive()
    }
}
