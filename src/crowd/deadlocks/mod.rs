//! Sorts out agents that block each other where there is no room to pass.
//!
//! Pushing cannot help in a corridor, a maze or a dead end, since someone has to back into a junction. So the agents
//! there get one plan. `samples` and `roadmap` make a small graph of the floor, `planning` and `solver` find the moves on
//! it, and `schedule` carries them out.
//!
//! After Dergachev and Yakovlev, "Distributed Multi-Agent Navigation Based on Reciprocal Collision Avoidance and Locally
//! Confined Multi-Agent Path Finding", 2021.

mod planning;
mod roadmap;
mod samples;
mod schedule;
mod solver;

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

pub(super) use schedule::Manoeuvre;

use super::avoidance::Role;
use super::terrain::Terrain;
use super::{Agent, Slot};
use crate::crowd::scales::{STANDOFF, STUCK};
use samples::Samples;
use schedule::Schedule;

/// The samples of a first plan. They cover about 200 m of corridor, and take a few milliseconds.
const FIRST_SAMPLES: usize = 5_000;

/// How many times the samples may double. They then cover about 3 km of corridor.
const MOST_DOUBLINGS: u32 = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Deadlocks {
    schedules: Vec<Schedule>,
    /// The slots that a plan was lately tried for, each with the seconds until the next try.
    tried: rustc_hash::FxHashMap<usize, f32>,
    /// Plans for parts of one maze undo each other. So while plans follow one another, each covers twice the floor.
    doublings: u32,
    /// The calls to skip after a large try, so that on average a call takes no longer than a first plan.
    pause: usize,
}

impl Deadlocks {
    pub(super) fn advance(&mut self, slots: &mut [Slot], terrain: &Terrain) {
        self.schedules.retain_mut(|schedule| schedule.advance(slots, terrain));
    }

    /// Tries a plan for the first of some pairs of slots, each an agent and its blocker, that needs one. There is only
    /// one try for each call, which bounds the time of a step. `seconds` have passed since the last call.
    pub(super) fn undo_one(
        &mut self,
        slots: &mut [Slot],
        terrain: &Terrain,
        blocked: &[[u32; 2]],
        seed: u64,
        seconds: f32,
    ) {
        self.tried.values_mut().for_each(|delay| *delay -= seconds);
        self.tried.retain(|_, delay| *delay > 0.0);
        if self.pause > 0 {
            return self.pause -= 1;
        } else if self.tried.is_empty() && self.schedules.is_empty() {
            self.doublings = 0;
        }
        let is_deadlock = |pair: &[usize; 2]| {
            let [agent, blocker] = pair.map(|slot| &slots[slot].agent);
            let is_free_to_plan =
                (Role::Returning..=Role::Passing).contains(&agent.role()) && blocker.role() < Role::Urgent;
            is_free_to_plan && !self.tried.contains_key(&pair[0]) && needs_plan(agent, blocker, terrain)
        };
        let Some(pair) = blocked.iter().map(|pair| pair.map(|slot| slot as usize)).find(is_deadlock) else { return };
        self.tried.extend(pair.map(|slot| (slot, STUCK)));
        let [agent, blocker] = pair.map(|slot| &slots[slot].agent);
        let slimmer = if agent.radius < blocker.radius { agent } else { blocker };
        let Some(spot) = slimmer.spot else { return };
        let (mut ground, mut random) = (terrain.under(slimmer), StdRng::seed_from_u64(seed));
        let (radius, most) = (agent.radius.max(blocker.radius), FIRST_SAMPLES << self.doublings);
        let samples = Samples::flood(&mut ground, spot, radius, slimmer.height, most, &mut random);
        self.pause = (samples.all.len() - 1) / FIRST_SAMPLES;
        let Some(members) = planning::members(slots, &samples) else { return self.doublings = 0 };
        self.doublings = (self.doublings + u32::from(samples.all.len() == most)).min(MOST_DOUBLINGS);
        self.tried.extend(members.iter().map(|member| (member.slot, STUCK)));

        // An earlier plan is replaced only by one that takes over all its agents, or the two would undo each other.
        let is_member = |id: super::AgentId| members.iter().any(|member| member.slot == id.slot as usize);
        let is_split = |schedule: &Schedule| schedule.agents().any(is_member) && !schedule.agents().all(is_member);
        if self.schedules.iter().any(is_split) {
            return;
        }
        if let Some(schedule) = planning::plan(slots, terrain, &mut ground, &samples, &members, &mut random) {
            self.schedules.extract_if(.., |old| old.agents().any(is_member)).for_each(|old| old.abandon(slots));
            schedule.begin(slots);
            self.schedules.push(schedule);
        }
    }
}

/// Whether an agent's blocker is in a narrow place, and pushing it will not do or has not done.
fn needs_plan(agent: &Agent, blocker: &Agent, terrain: &Terrain) -> bool {
    let (mut ground, radius) = (terrain.under(blocker), agent.radius.max(blocker.radius));
    let has_pushed_in_vain = agent.progress.is_stuck();
    let Some(spot) = blocker.spot.filter(|_| has_pushed_in_vain || !agent.passage.goes_with(&blocker.passage)) else {
        return false;
    };
    // A short push clears a door, but not a corridor.
    let pushed = ground.slide(spot, blocker.at + (blocker.at - agent.at).normalize_or_zero() * STANDOFF * radius);
    ground.measure(spot, radius).1 && (has_pushed_in_vain || ground.measure(pushed, radius).1)
}
