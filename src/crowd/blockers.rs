//! Plans a way round agents that cannot be moved, such as a line of guards or a player in a doorway.
//!
//! Steering gets round one or two of them. An agent that is still stuck searches in a copy of its world with them carved
//! out. Each such search costs as much as moving an obstacle does, and the budget of `plan` does not count that.

use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::avoidance::Role;
use super::scales::{ELBOW_ROOM, LEEWAY, LOOKAHEAD, MOST_LISTED};
use super::{Agent, AgentId, Crowd, plan_view};
use crate::common::geometry::nearest_on_segment;
use crate::common::obstacle::NavObstacle;
use crate::world::NavWorld;

/// Where an agent stood when another found it in the way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Blocker {
    id: AgentId,
    position: Vec3,
    /// The sum of the two radii.
    reach: f32,
    height: f32,
}

impl Blocker {
    /// Whether a straight walk would run into it. A path round it grazes it, and that does not count.
    pub(super) fn is_between(&self, from: DVec2, to: DVec2) -> bool {
        let centre = plan_view(self.position);
        nearest_on_segment(from, to, centre).distance(centre) < f64::from(self.reach) * (1.0 - LEEWAY)
    }

    fn is_near(&self, position: Vec3) -> bool {
        self.position.distance(position) < LOOKAHEAD as f32 * self.reach
    }
}

/// A world with some blockers carved out of it.
pub(super) fn carved(world: &NavWorld, blockers: &[Blocker]) -> NavWorld {
    // Carving grows an obstacle by the world's radius.
    let radius = |own: &Blocker| (own.reach - world.settings.agent.radius).max(world.settings.cell_size());
    let added = blockers.iter().filter_map(|own| NavObstacle::cylinder(own.position, radius(own), own.height).ok());
    let obstacles: Vec<_> = world.obstacles().iter().cloned().chain(added).collect();
    NavWorld { other_sizes: Vec::new(), ..world.clone() }.without_grid().with_obstacles(&obstacles)
}

impl Agent {
    fn is_immovable(&self) -> bool {
        self.spec.is_solid && self.traversal.is_none() && self.role() == Role::Fixed
    }
}

impl Crowd {
    /// Asks for a way round for the first of some pairs of slots, each an agent and the one in its way, that needs it.
    /// There is only one for each call, which bounds the time of a step.
    pub(super) fn go_round_one(&mut self, blocked: &[[u32; 2]]) {
        let agent = |slot: u32| &self.slots[slot as usize].agent;
        let is_due = |&&[own, other]: &&[u32; 2]| agent(own).progress.wants_way_round() && agent(other).is_immovable();
        let Some(&[slot, _]) = blocked.iter().find(is_due) else { return };
        let Some((own, end)) = agent(slot).follower.as_ref().map(|follower| (agent(slot), follower.end())) else {
            return;
        };
        let blocker = |(id, other): (AgentId, &Agent)| Blocker {
            id,
            position: other.position,
            reach: own.radius() + other.radius(),
            height: other.height,
        };
        let distance = |other: &Blocker| other.position.distance(own.position);
        // One that stands on the goal is for gathering round.
        let is_in_the_way = |other: &Blocker| {
            other.is_near(own.position) && other.position.distance(end) > ELBOW_ROOM as f32 * other.reach
        };
        let mut blockers: Vec<_> =
            self.agents().filter(|(_, other)| other.is_immovable()).map(blocker).filter(is_in_the_way).collect();
        blockers.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        blockers.truncate(MOST_LISTED);

        let agent = &mut self.slots[slot as usize].agent;
        agent.progress.note_try();
        agent.wants_path |= !blockers.is_empty();
        agent.blockers = blockers.into();
    }

    /// Forgets an agent's blockers that have moved, or that it has left behind.
    pub(super) fn review_blockers(&mut self, id: AgentId) {
        let Some(agent) = self.agent(id).filter(|agent| !agent.blockers.is_empty()) else { return };
        let is_there = |own: &&Blocker| {
            own.is_near(agent.position)
                && self.agent(own.id).is_some_and(|other| other.position.distance(own.position) < other.radius())
        };
        self.slots[id.slot as usize].agent.blockers = agent.blockers.iter().filter(is_there).copied().collect();
    }
}
