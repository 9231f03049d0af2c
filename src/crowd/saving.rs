//! Saves a crowd, and restores it so that it goes on exactly as it would have.
//!
//! The agents are saved as they are. A search or a flow field is saved as its request and its count of expansions, and is
//! run again that far. What each step works out afresh is not saved.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::deadlocks::Deadlocks;
use super::planning::{Job, Search};
use super::renumbering::Renumbering;
use super::resting::Gatherings;
use super::rides::{Deck, DeckState};
use super::terrain::Terrain;
use super::{Agent, AgentId, Crowd, CrowdSettings, Event, Slot, members};
use crate::common::saved::{RestoreError, Saved};
use crate::pathfinder::{FieldRecipe, FlowField, Pathfinder, SizeKey};

#[derive(Serialize, Deserialize)]
pub(crate) struct CrowdState {
    /// The terrain's sizes, each with the fingerprint of its world.
    sizes: Vec<Option<(SizeKey, u32)>>,
    has_new_sizes: bool,
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    touched: Vec<u32>,
    decks: Vec<DeckState>,
    queue: VecDeque<AgentId>,
    held: Vec<AgentId>,
    job: Option<JobState>,
    fields: Vec<FieldRecipe>,
    deadlocks: Deadlocks,
    gatherings: Gatherings,
    events: Vec<(AgentId, Event)>,
    seed: u64,
    steps: u64,
    settings: CrowdSettings,
}

#[derive(Serialize, Deserialize)]
enum JobState {
    /// With the expansions made so far.
    Search(Search, u64),
    MakeField(FieldRecipe, Vec<AgentId>),
    ReadField(FieldRecipe, Vec<AgentId>),
    /// A job that began on an earlier world, which is not saved. These agents ask again.
    Outdated(Vec<AgentId>),
}

impl Crowd {
    /// The crowd's whole state, without its world. Saving changes nothing.
    pub fn save(&self) -> Saved<Self> {
        Saved::seal(&self.state())
    }

    /// The crowd that was saved, with the same [`AgentId`]s.
    ///
    /// If the pathfinder has the same world and options as the original's, the same calls give exactly the same run. The
    /// world may have been baked or loaded afresh. In any other world, the agents keep their goals and plan again.
    pub fn restore(saved: &Saved<Self>, pathfinder: &Pathfinder) -> Result<Self, RestoreError> {
        Ok(Self::from_state(saved.open()?, pathfinder))
    }

    pub(crate) fn state(&self) -> CrowdState {
        let (mut slots, numbers) = (self.slots.clone(), Renumbering::to_places(&self.terrain));
        members(&mut slots).for_each(|(_, agent)| agent.renumber(&self.terrain, &numbers));
        let fields = self.flow_fields().map(|(field, _)| field).filter(|field| self.is_current(field.pathfinder()));
        CrowdState {
            sizes: self.terrain.sizes().map(|size| size.map(|(key, world)| (key, world.fingerprint()))).collect(),
            has_new_sizes: self.terrain.has_grown,
            slots,
            vacant: self.vacant.clone(),
            touched: self.touched.clone(),
            decks: self.decks.iter().map(Deck::state).collect(),
            queue: self.planner.queue.clone(),
            held: self.planner.held.clone(),
            job: self.planner.running.as_ref().map(|job| self.job_state(job, &numbers)),
            fields: fields.map(FlowField::recipe).collect(),
            deadlocks: self.deadlocks.clone(),
            gatherings: self.gatherings.clone(),
            events: self.events.clone(),
            seed: self.seed,
            steps: self.steps,
            settings: self.settings(),
        }
    }

    fn is_current(&self, pathfinder: &Pathfinder) -> bool {
        self.terrain.sizes().flatten().any(|(_, world)| std::ptr::eq(world, pathfinder.world()))
    }

    fn job_state(&self, job: &Job, numbers: &Renumbering) -> JobState {
        match job {
            Job::Search(search, pending, pathfinder) if self.is_current(pathfinder) => {
                JobState::Search(Search::clone(search).renumbered(numbers), pending.effort)
            }
            Job::MakeField(field, horde) if self.is_current(field.pathfinder()) => {
                JobState::MakeField(field.recipe(), horde.clone())
            }
            Job::ReadField(field, horde) if self.is_current(field.pathfinder()) => {
                JobState::ReadField(field.recipe(), horde.clone())
            }
            Job::Search(search, ..) => JobState::Outdated(vec![search.agent]),
            Job::MakeField(_, horde) | Job::ReadField(_, horde) => JobState::Outdated(horde.clone()),
        }
    }

    pub(crate) fn from_state(mut state: CrowdState, pathfinder: &Pathfinder) -> Self {
        let terrain = state.terrain_on(pathfinder);
        let CrowdState { slots, vacant, touched, deadlocks, gatherings, events, seed, steps, .. } = state;
        let mut crowd =
            Self { slots, vacant, touched, deadlocks, gatherings, events, steps, ..Self::new(pathfinder, seed) };
        crowd.set_settings(state.settings);
        crowd.decks.iter_mut().for_each(|deck| deck.restore(&mut state.decks));
        crowd.return_stranded_riders();
        let Some(terrain) = terrain else {
            members(&mut crowd.slots).for_each(|(_, agent)| agent.forget_world());
            (0..crowd.slots.len() as u32).for_each(|slot| crowd.touch(slot));
            crowd.take_orders();
            return crowd;
        };

        let numbers = Renumbering::to_ids(&terrain);
        for (_, agent) in members(&mut crowd.slots) {
            agent.renumber(&terrain, &numbers);
            if let Some(goal) = agent.goal.filter(|_| agent.destination.is_some()) {
                crowd.planner.hordes.join(agent, goal);
            }
        }
        for field in state.fields.into_iter().map(|recipe| recipe.make(pathfinder)) {
            let mut agents = crowd.slots.iter().map(|slot| &slot.agent);
            if let Some(agent) = agents.find(|agent| agent.is_served_by(&field, terrain.of(agent))) {
                crowd.planner.hordes.keep(Arc::new(field), agent);
            }
        }
        (crowd.terrain, crowd.planner.queue, crowd.planner.held) = (terrain, state.queue, state.held);
        crowd.planner.running = state.job.and_then(|job| crowd.resume(job, &numbers));
        crowd
    }

    fn resume(&mut self, job: JobState, numbers: &Renumbering) -> Option<Job> {
        Some(match job {
            JobState::Search(search, effort) => search.renumbered(numbers).begin(&self.terrain, effort),
            JobState::MakeField(recipe, horde) => Job::MakeField(recipe.make(self.pathfinder()).into(), horde),
            JobState::ReadField(recipe, horde) => Job::ReadField(recipe.make(self.pathfinder()).into(), horde),
            JobState::Outdated(agents) => {
                for &id in agents.iter().rev() {
                    if let Some(agent) = self.agent_mut(id) {
                        agent.reconsider();
                        agent.is_queued = true;
                        self.planner.queue.push_front(id);
                    }
                }
                return None;
            }
        })
    }
}

impl CrowdState {
    /// The terrain that was saved, if a pathfinder has the same worlds.
    fn terrain_on(&self, pathfinder: &Pathfinder) -> Option<Terrain> {
        self.sizes.iter().flatten().all(|&(key, _)| pathfinder.has_size(key)).then_some(())?;
        let mut terrain = Terrain::with_sizes(pathfinder, self.sizes.iter().map(|&size| Some(size?.0)));
        terrain.has_grown = self.has_new_sizes;
        let sizes = terrain.sizes().map(|size| size.map(|(key, world)| (key, world.fingerprint())));
        sizes.eq(self.sizes.iter().copied()).then_some(terrain)
    }

    /// Whether the crowd was saved on a pathfinder's world.
    #[cfg(feature = "bevy")]
    pub(crate) fn is_on(&self, pathfinder: &Pathfinder) -> bool {
        self.terrain_on(pathfinder).is_some()
    }
}

impl Search {
    fn renumbered(mut self, numbers: &Renumbering) -> Self {
        self.request.polygons.iter_mut().flatten().for_each(|polygon| numbers.polygon(self.size, polygon));
        self.jam.iter_mut().flat_map(|jam| &mut jam.portals).for_each(|portal| numbers.edge(self.size, portal));
        self
    }
}

impl Agent {
    fn renumber(&mut self, terrain: &Terrain, numbers: &Renumbering) {
        if let Some(spot) = &mut self.spot {
            numbers.polygon(self.size.unwrap_or(0), &mut spot.polygon);
        }
        self.renumber_gates(terrain, numbers);
    }

    /// Drops all that it knows of polygons and searches, so that it is placed afresh and plans again.
    fn forget_world(&mut self) {
        (self.size, self.spot, self.manoeuvre, self.is_queued, self.needs_placing) = (None, None, None, false, true);
        self.reconsider();
    }
}
