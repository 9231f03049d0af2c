//! Carries out a plan. Agents walk at their own speeds, and keep only to the order in which they are to use each node.

use glam::{DVec2, Vec3};

use super::pibt::Step;
use crate::crowd::{Agent, AgentId, Slot, member, plan_view};

/// An agent has reached a node within this many radii, so that it need not stop on each.
const REACHED: f64 = 0.6;

/// A plan is given up when one of its agents has got nowhere for this many seconds.
const GIVING_UP: f32 = 2.0;

/// What a plan wants of an agent now.
#[derive(Clone, Copy, Debug)]
pub(in crate::crowd) struct Manoeuvre {
    pub(in crate::crowd) target: DVec2,
    /// The node after that, if the agent may go straight on to it.
    pub(in crate::crowd) next: Option<DVec2>,
    /// Whether it has reached the target, and waits for the next to be free.
    pub(in crate::crowd) is_waiting: bool,
}

struct Visit {
    at: DVec2,
    /// The visit to the same node before this one: the index of a route, and of a visit in that.
    after: Option<(usize, usize)>,
}

struct Route {
    agent: AgentId,
    visits: Vec<Visit>,
    /// The visit that the agent is on its way to. It is past the last once the agent has left the plan.
    current: usize,
}

pub(super) struct Schedule {
    routes: Vec<Route>,
}

impl Schedule {
    /// The steps begin with one to each agent's start.
    pub(super) fn new(agents: impl Iterator<Item = AgentId>, steps: impl Iterator<Item = Step>, nodes: &[Vec3]) -> Self {
        let mut routes: Vec<_> = agents.map(|agent| Route { agent, visits: Vec::new(), current: 0 }).collect();
        let mut last_visits = vec![None; nodes.len()];
        for (route, node) in steps {
            let after = last_visits[node].replace((route, routes[route].visits.len()));
            routes[route].visits.push(Visit { at: plan_view(nodes[node]), after });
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
                agent.manoeuvre = Some(Manoeuvre { target: agent.at, next: None, is_waiting: false });
                agent.progress.stalled_for = 0.0;
            }
        }
    }

    pub(super) fn abandon(&self, slots: &mut [Slot]) {
        self.agents().for_each(|id| member(slots, id).into_iter().for_each(Agent::end_manoeuvre));
    }

    /// Gives each agent its target. Returns whether the plan goes on.
    pub(super) fn advance(&mut self, slots: &mut [Slot]) -> bool {
        let mut is_stuck = false;
        for index in 0..self.routes.len() {
            let Route { agent, ref visits, mut current } = self.routes[index];
            if current == visits.len() {
                continue;
            }
            // A new order takes an agent out of the plan.
            let Some(agent) = member(slots, agent).filter(|agent| agent.manoeuvre.is_some()) else {
                self.routes[index].current = visits.len();
                continue;
            };
            let is_free = |visit: usize| {
                visits.get(visit).and_then(|visit| visit.after).is_none_or(|(route, earlier)| route == index || self.routes[route].current > earlier)
            };
            let has_reached = |visit: usize| agent.at.distance(visits[visit].at) <= REACHED * agent.radius + crate::crowd::ROUNDING;
            // The first node may be behind it, and there is no need to go there first.
            if (has_reached(current) || current == 0 && visits.len() > 1) && is_free(current + 1) {
                current += 1;
            }
            match visits.get(current) {
                Some(visit) => {
                    let next = visits.get(current + 1).filter(|_| is_free(current + 1)).map(|next| next.at);
                    agent.manoeuvre = Some(Manoeuvre { target: visit.at, next, is_waiting: has_reached(current) });
                    is_stuck |= agent.progress.stalled_for > GIVING_UP && !has_reached(current);
                }
                None => agent.end_manoeuvre(),
            }
            self.routes[index].current = current;
        }
        if is_stuck {
            self.abandon(slots);
        }
        !is_stuck && self.agents().next().is_some()
    }
}

impl Agent {
    fn end_manoeuvre(&mut self) {
        if self.manoeuvre.take().is_some() {
            (self.progress, self.rest.tries) = (Default::default(), 0);
            self.reconsider();
        }
    }
}
