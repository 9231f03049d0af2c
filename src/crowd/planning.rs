//! Serves the agents that need a path, in turn, from one budget.

use std::collections::VecDeque;

use super::follower::Follower;
use super::revision::Revision;
use super::{AgentId, AgentState, Crowd, Event, Slot};
use crate::pathfinder::{Handover, Path, PathRequest, PathStatus, Pathfinder, PendingPath};

#[derive(Default)]
pub(super) struct Planner {
    queue: VecDeque<AgentId>,
    running: Option<Running>,
    /// Whether a bake is under way, so that a goal with no path may yet get one.
    pub(super) holds_failures: bool,
    held: Vec<AgentId>,
}

struct Running {
    agent: AgentId,
    search: PendingPath,
    /// What it began on. A search is not begun again for each new world, or a long one might never end.
    pathfinder: Pathfinder,
}

impl Crowd {
    /// Searches for the agents that need a path, for as long as `budget` lasts, in
    /// [expansions](PendingPath::advance). A search that needs more goes on in the next call.
    pub fn plan(&mut self, mut budget: u64) {
        if !self.planner.holds_failures {
            for id in std::mem::take(&mut self.planner.held) {
                if let Some(agent) = self.agent_mut(id) {
                    agent.reconsider();
                }
            }
        }
        self.take_orders();
        self.terrain.keep_only(self.slots.iter().filter_map(|slot| slot.agent.size));
        while budget > 0 {
            let Some(mut running) = self.planner.running.take() else {
                let Some(id) = self.planner.queue.pop_front() else { return };
                self.planner.running = self.begin(id);
                continue;
            };
            match self.agent(running.agent).map(|_| running.search.advance(&mut budget)) {
                Some(Some(path)) => self.deliver(running.agent, path, &running.pathfinder),
                Some(None) => self.planner.running = Some(running),
                None => {}
            }
        }
    }

    /// Places the agents that need it, and queues those that need a path.
    pub(super) fn take_orders(&mut self) {
        for slot in self.touched.drain(..) {
            let Slot { id, is_taken, is_touched, agent } = &mut self.slots[slot as usize];
            *is_touched = false;
            if *is_taken && agent.needs_placing {
                agent.place(&mut self.terrain, None);
            }
            if *is_taken && agent.needs_search() && !std::mem::replace(&mut agent.is_queued, true) {
                self.planner.queue.push_back(*id);
            }
        }
    }

    fn begin(&mut self, id: AgentId) -> Option<Running> {
        let agent = super::member(&mut self.slots, id)?;
        agent.is_queued = false;
        let goal = agent.rest.place.or(agent.goal).filter(|_| agent.traversal.is_none())?;
        let is_detour = !std::mem::take(&mut agent.wants_path);
        if agent.size.is_none() {
            self.fail(id, PathStatus::SizeNotBaked);
            return None;
        }
        let exit = agent.spot.filter(|_| agent.escape.is_under_way);
        let (spec, start) = (&agent.spec, exit.map_or(agent.position, |exit| self.terrain.under(agent).position(exit)));
        let request = PathRequest {
            algorithm: spec.algorithm,
            partial: spec.partial,
            filter: spec.filter,
            polygons: [agent.spot.map(|spot| spot.polygon), None],
            ..PathRequest::new(start, goal)
        };
        let pathfinder = self.terrain.of(agent).clone();
        agent.searches += 1;
        let search = if is_detour {
            pathfinder.begin_avoiding(&request, agent.jam(&self.terrain))
        } else {
            pathfinder.begin(&request)
        };
        Some(Running { agent: id, search, pathfinder })
    }

    fn deliver(&mut self, id: AgentId, path: Path, searched: &Pathfinder) {
        let Some(agent) = super::member(&mut self.slots, id).filter(|agent| agent.goal.is_some()) else { return };
        let now = self.terrain.of(agent);
        let revision = (!searched.shares_world_with(now)).then(|| Revision::between(searched.world(), now.world()));
        let is_detour = matches!(path.handover, Some(Handover::Congestion(_)));
        let is_another_way = is_detour && agent.passage.is_avoided_by(&path.waypoints);
        if agent.traversal.is_some() || (!path.is_complete() && revision.is_some()) {
            return agent.reconsider();
        }
        // With a newer goal by now, this answer is only good to be going on with.
        if (is_detour && !(is_another_way && path.is_complete())) || (agent.wants_path && path.waypoints.is_empty()) {
            return;
        }
        if !path.is_complete() && self.planner.holds_failures {
            return self.planner.held.push(id);
        }
        let (status, has_moved) =
            (path.status, path.waypoints.first().is_some_and(|start| start.distance(agent.position) > 1e-3));
        let Some(mut follower) = Follower::new(path, searched, &agent.spec.filter) else { return self.fail(id, status) };
        if agent.state == AgentState::Failed(status) && follower.remaining(agent.at) < agent.radius + 1e-3 {
            return;
        }
        follower.is_astray = has_moved;
        agent.follower = Some(follower);
        agent.passage.look_again();
        if is_detour {
            agent.passage = Default::default();
        }
        if !agent.wants_path && agent.state != AgentState::Arrived {
            agent.state = AgentState::Moving;
        }
        agent.wants_path |= revision.is_some_and(|revision| revision.affects(agent, now.world()));
        // The first look along a path is the long one. Here the budget spreads those out, as the next step would not.
        agent.approach_gates(&self.terrain);
    }

    fn fail(&mut self, id: AgentId, status: PathStatus) {
        let Some(agent) = super::member(&mut self.slots, id) else { return };
        if self.planner.holds_failures {
            return self.planner.held.push(id);
        }
        (agent.follower, agent.rest) = (None, Default::default());
        if std::mem::replace(&mut agent.state, AgentState::Failed(status)) != agent.state {
            self.events.push((id, Event::Failed(status)));
        }
    }
}
