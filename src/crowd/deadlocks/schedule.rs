//! Carries out a plan. Agents walk at their own speeds, and keep only to the order in which they are to use each node.

use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::solver::Step;
use crate::crowd::{Agent, AgentId, Slot, Terrain, level_vector, member, plan_view};
use crate::pathfinder::PathRequest;
use crate::search::Algorithm;

/// What a plan wants of an agent now.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::crowd) struct Manoeuvre {
    pub(in crate::crowd) target: DVec2,
    /// The node after that, if the agent may go straight on to it.
    pub(in crate::crowd) next: Option<DVec2>,
    /// The number of this move in the plan, unless the agent has made it and is waiting. Earlier moves go first.
    pub(in crate::crowd) step: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Visit {
    at: DVec2,
    height: f32,
    step: u32,
    /// The visit to the same node before this one: the index of a route, and of a visit in that.
    after: Option<(usize, usize)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Route {
    agent: AgentId,
    visits: Vec<Visit>,
    /// The visit that the agent is on its way to. It is past the last once the agent has left the plan.
    current: usize,
    /// Whether it has got there.
    is_waiting: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Schedule {
    routes: Vec<Route>,
}

impl Schedule {
    /// The steps begin with one to each agent's start.
    pub(super) fn new(
        agents: impl Iterator<Item = AgentId>,
        steps: impl Iterator<Item = Step>,
        nodes: &[Vec3],
    ) -> Self {
        let mut routes: Vec<_> =
            agents.map(|agent| Route { agent, visits: Vec::new(), current: 0, is_waiting: false }).collect();
        let mut last_visits = vec![None; nodes.len()];
        for (step, (route, node)) in (0..).zip(steps) {
            let after = last_visits[node].replace((route, routes[route].visits.len()));
            routes[route].visits.push(Visit { at: plan_view(nodes[node]), height: nodes[node].y, step, after });
        }
        Self { routes }
    }

    /// The agents that still have moves to make.
    pub(super) fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.routes.iter().filter(|route| route.current < route.visits.len()).map(|route| route.agent)
    }

    pub(super) fn begin(&self, slots: &mut [Slot]) {
        for id in self.agents() {
            if let Some(agent) = member(slots, id) {
                agent.manoeuvre = Some(Manoeuvre { target: agent.at, next: None, step: None });
                agent.progress.stalled_for = 0.0;
            }
        }
    }

    pub(super) fn abandon(&self, slots: &mut [Slot]) {
        self.agents().for_each(|id| member(slots, id).into_iter().for_each(Agent::end_manoeuvre));
    }

    /// Whether a route may go on to a visit. It may follow the last visitor closely, but must not cut across its way.
    fn is_free(&self, route: usize, visit: usize) -> bool {
        let visits = &self.routes[route].visits;
        let Some(&Visit { at, after: Some((other, earlier)), .. }) = visits.get(visit) else { return true };
        let Route { visits: others, current, is_waiting, .. } = &self.routes[other];
        let leaves_the_other_way = |next: &Visit| (next.at - at).dot(visits[visit - 1].at - at) <= 0.0;
        other == route
            || *current > earlier + 1
            || *current > earlier && (*is_waiting || others.get(*current).is_none_or(leaves_the_other_way))
    }

    /// Gives each agent its target. Returns whether the plan goes on.
    pub(super) fn advance(&mut self, slots: &mut [Slot], terrain: &Terrain) -> bool {
        let mut is_stuck = false;
        for index in 0..self.routes.len() {
            let Route { agent, ref visits, mut current, .. } = self.routes[index];
            if current == visits.len() {
                continue;
            }
            // A new order takes an agent out of the plan.
            let Some(agent) = member(slots, agent).filter(|agent| agent.manoeuvre.is_some()) else {
                self.routes[index].current = visits.len();
                continue;
            };
            let is_free = |visit: usize| self.is_free(index, visit);
            // It has reached a node that is under its body, so it need not stop on each.
            let (at, tolerance) = (agent.at, agent.scale());
            let has_reached = |visit: usize| at.distance(visits[visit].at) <= tolerance;
            // The first node may be behind it, and there is no need to go there first.
            if (has_reached(current) || current == 0 && visits.len() > 1) && is_free(current + 1) {
                current += 1;
                agent.progress.stalled_for = 0.0;
            }
            match visits.get(current) {
                Some(visit) => {
                    let next = visits.get(current + 1).filter(|_| is_free(current + 1)).map(|next| next.at);
                    let corner = agent.corner_before(level_vector(visit.at).with_y(visit.height), terrain);
                    let (target, next) = corner.map_or((visit.at, next), |corner| (corner, Some(visit.at)));
                    agent.manoeuvre =
                        Some(Manoeuvre { target, next, step: (!has_reached(current)).then_some(visit.step) });
                    is_stuck |= agent.progress.is_stuck() && !has_reached(current);
                }
                None => agent.end_manoeuvre(),
            }
            let is_waiting = current < visits.len() && has_reached(current);
            (self.routes[index].current, self.routes[index].is_waiting) = (current, is_waiting);
        }
        if is_stuck {
            self.abandon(slots);
        }
        !is_stuck && self.agents().next().is_some()
    }
}

impl Agent {
    /// The corner that it has to get round first, if it is held up on its way to a node.
    fn corner_before(&self, node: Vec3, terrain: &Terrain) -> Option<DVec2> {
        if self.progress.is_calm() {
            return None;
        }
        let request = PathRequest { filter: self.spec.filter, ..PathRequest::new(self.position, node) };
        let path = terrain.of(self).find(&request.with_algorithm(Algorithm::MeshAStar).with_corners(true));
        let corners = path.waypoints.split_last().filter(|_| path.links.is_empty())?.1;
        corners.iter().map(|&corner| plan_view(corner)).find(|corner| corner.distance(self.at) > self.leeway() / 2.0)
    }

    fn end_manoeuvre(&mut self) {
        if self.manoeuvre.take().is_some() {
            (self.progress, self.passage, self.rest.tries) = Default::default();
            self.reconsider();
        }
    }
}
