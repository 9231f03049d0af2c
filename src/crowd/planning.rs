//! Serves the agents that need a path, in turn, from one budget.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::blockers::{self, Blocker};
use super::follower::Follower;
use super::hordes::Hordes;
use super::revision::Revision;
use super::scales::ROUNDING;
use super::{Agent, AgentId, AgentState, Crowd, Event, Slot, Terrain, member};
use crate::pathfinder::{FlowField, Handover, Path, PathRequest, PathStatus, Pathfinder, PendingPath};
use crate::search::{Algorithm, Jam};

/// What the budget is charged for a path from a flow field, in expansions.
const READING_EXPANSIONS: u64 = 20;

#[derive(Default)]
pub(super) struct Planner {
    pub(super) queue: VecDeque<AgentId>,
    /// It is not begun again for each new world, or a long one might never end.
    pub(super) running: Option<Job>,
    pub(super) hordes: Hordes,
    /// How many answers it has delivered.
    served: usize,
    /// Whether a bake is under way, so that a goal with no path may yet get one.
    pub(super) holds_failures: bool,
    pub(super) held: Vec<AgentId>,
}

/// What an agent has asked for.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Search {
    pub(super) agent: AgentId,
    /// The index of the agent's world in the terrain.
    pub(super) size: usize,
    pub(super) request: PathRequest,
    pub(super) jam: Option<Jam>,
    #[serde(default)]
    pub(super) blockers: Box<[Blocker]>,
}

impl Search {
    /// Begins the search, and makes its first expansions if it has made any before.
    pub(super) fn begin(self, terrain: &Terrain, mut effort: u64) -> Job {
        let pathfinder = terrain.size(self.size).1.clone();
        let mut pending = if self.blockers.is_empty() {
            pathfinder.begin_avoiding(&self.request, self.jam.clone())
        } else {
            let request = PathRequest { polygons: [None; 2], ..self.request.with_algorithm(Algorithm::MeshAStar) };
            Pathfinder::new(blockers::carved(pathfinder.world(), &self.blockers)).begin(&request)
        };
        if effort > 0 {
            pending.advance(&mut effort);
        }
        Job::Search(self.into(), pending.into(), pathfinder)
    }
}

pub(super) enum Job {
    /// With the pathfinder that it began on.
    Search(Box<Search>, Box<PendingPath>, Pathfinder),
    /// With the agents that wait for the field.
    MakeField(Box<FlowField>, Vec<AgentId>),
    ReadField(Arc<FlowField>, Vec<AgentId>),
}

impl Crowd {
    /// Searches for the agents that need a path, for as long as `budget` lasts, in
    /// [expansions](PendingPath::advance). A search that needs more goes on in the next call.
    pub fn plan(&mut self, budget: u64) {
        self.plan_at_least(budget, 0);
    }

    /// The flow fields that agents are following, each with the number of agents that have its goal.
    pub fn flow_fields(&self) -> impl Iterator<Item = (&FlowField, usize)> {
        self.planner.hordes.fields()
    }

    /// Like [`plan`](Self::plan), but it spends the budget again and again until it has served some number of agents.
    pub(crate) fn plan_at_least(&mut self, budget: u64, agents: usize) {
        if !self.planner.holds_failures {
            for id in std::mem::take(&mut self.planner.held) {
                if let Some(agent) = self.agent_mut(id) {
                    agent.reconsider();
                }
            }
        }
        self.take_orders();
        self.terrain.keep_only(self.slots.iter().filter_map(|slot| slot.agent.size));
        self.planner.hordes.drop_unused();
        let (mut left, enough) = (budget, self.planner.served + agents);
        while left > 0 {
            self.planner.running = match self.planner.running.take() {
                Some(job) => self.advance(job, &mut left),
                None => match self.planner.queue.pop_front() {
                    Some(id) => self.begin(id, &mut left),
                    None => return,
                },
            };
            left = if left == 0 && self.planner.served < enough { budget } else { left };
        }
    }

    /// Places the agents that need it, and queues those that need a path.
    pub(super) fn take_orders(&mut self) {
        // The order in which a game happens to visit its agents must not decide who is served first.
        self.touched.sort_unstable();
        for slot in self.touched.drain(..) {
            let Slot { id, is_taken, is_touched, agent } = &mut self.slots[slot as usize];
            *is_touched = false;
            if !*is_taken {
                continue;
            }
            if agent.needs_placing {
                agent.place(&mut self.terrain, None);
                agent.destination = None;
            }
            if let Some(goal) = agent.goal.filter(|_| agent.destination.is_none()) {
                self.planner.hordes.join(agent, goal);
            }
            if agent.needs_search() && !std::mem::replace(&mut agent.is_queued, true) {
                self.planner.queue.push_back(*id);
            }
        }
    }

    fn begin(&mut self, id: AgentId, budget: &mut u64) -> Option<Job> {
        self.review_blockers(id);
        let agent = self.agent(id)?;
        let pathfinder = self.terrain.of(agent);
        let may_use_field = agent.wants_path && agent.blockers.is_empty() && Hordes::is_in_horde(agent, pathfinder);
        let Some(goal) = agent.goal.filter(|_| may_use_field) else {
            return self.begin_search(id);
        };
        if let Some(field) = self.planner.hordes.field_for(agent, pathfinder) {
            return if self.read_field(id, &field, None, budget) { None } else { self.begin_search(id) };
        }
        if !pathfinder.world().is_reachable(agent.position, goal) {
            return self.begin_search(id);
        }
        let field = FlowField::begin(pathfinder, goal, agent.spec.filter);
        let is_served =
            |&id: &AgentId| self.agent(id).is_some_and(|agent| agent.is_served_by(&field, self.terrain.of(agent)));
        let (mut horde, others): (Vec<_>, Vec<_>) = self.planner.queue.iter().copied().partition(is_served);
        self.planner.queue = others.into();
        horde.push(id);
        Some(Job::MakeField(field.into(), horde))
    }

    fn begin_search(&mut self, id: AgentId) -> Option<Job> {
        let agent = member(&mut self.slots, id)?;
        agent.is_queued = false;
        let request = agent.request(&self.terrain)?;
        let is_detour = !std::mem::take(&mut agent.wants_path);
        let Some(size) = agent.size else {
            self.fail(id, PathStatus::SizeNotBaked);
            return None;
        };
        agent.searches += 1;
        let jam = is_detour.then(|| agent.jam(&self.terrain));
        let blockers = if is_detour { Box::default() } else { agent.blockers.clone() };
        Some(Search { agent: id, size, request, jam, blockers }.begin(&self.terrain, 0))
    }

    /// Works on a job within a budget. Returns what is left to do.
    fn advance(&mut self, job: Job, budget: &mut u64) -> Option<Job> {
        match job {
            Job::Search(search, mut pending, pathfinder) => {
                let id = search.agent;
                self.agent(id)?;
                let Some(path) = pending.advance(budget) else { return Some(Job::Search(search, pending, pathfinder)) };
                if !search.blockers.is_empty() {
                    let agent = member(&mut self.slots, id)?;
                    agent.progress.is_barred = !path.is_complete();
                    if agent.progress.is_barred {
                        // There is no way round, so it takes the ordinary way, and stands where that is blocked.
                        agent.blockers = Box::default();
                        agent.reconsider();
                        self.touch(id.slot);
                        self.take_orders();
                        return None;
                    }
                }
                self.deliver(id, path, &pathfinder, self.revision_since(&pathfinder, id).as_ref());
                None
            }
            Job::MakeField(mut field, horde) => {
                if !field.advance(budget) {
                    return Some(Job::MakeField(field, horde));
                }
                let field = Arc::<FlowField>::from(field);
                let mut agents = horde.iter().map(|id| &self.slots[id.slot as usize].agent);
                if let Some(agent) = agents.find(|agent| agent.is_served_by(&field, self.terrain.of(agent))) {
                    self.planner.hordes.keep(field.clone(), agent);
                }
                Some(Job::ReadField(field, horde))
            }
            Job::ReadField(field, mut horde) => {
                let revision = self.revision_since(field.pathfinder(), *horde.last()?);
                while *budget > 0 {
                    let id = horde.pop()?;
                    if !self.read_field(id, &field, revision.as_ref(), budget) {
                        self.planner.queue.push_back(id);
                    }
                }
                Some(Job::ReadField(field, horde))
            }
        }
    }

    /// Gives an agent its path from a field. Returns whether the field had one for it.
    fn read_field(&mut self, id: AgentId, field: &FlowField, revision: Option<&Revision>, budget: &mut u64) -> bool {
        *budget = budget.saturating_sub(READING_EXPANSIONS);
        // Its orders may have changed while it waited, and its polygon may be of a newer world.
        let agent = member(&mut self.slots, id).filter(|agent| agent.is_served_by(field, self.terrain.of(agent)));
        let Some(agent) = agent else { return false };
        let request = agent.request(&self.terrain).map(|request| PathRequest { polygons: [None; 2], ..request });
        let Some(path) = request.and_then(|request| field.read(&request)) else { return false };
        (agent.is_queued, agent.wants_path) = (false, false);
        self.deliver(id, path, field.pathfinder(), revision);
        true
    }

    /// What has changed in an agent's world since a search began, if anything.
    fn revision_since(&self, searched: &Pathfinder, id: AgentId) -> Option<Revision> {
        let now = self.terrain.of(&self.slots[id.slot as usize].agent);
        (!searched.shares_world_with(now)).then(|| Revision::between(searched.world(), now.world()))
    }

    fn deliver(&mut self, id: AgentId, path: Path, searched: &Pathfinder, revision: Option<&Revision>) {
        self.planner.served += 1;
        let Some(agent) = member(&mut self.slots, id).filter(|agent| agent.goal.is_some()) else { return };
        let now = self.terrain.of(agent);
        let is_detour = matches!(path.handover, Some(Handover::Congestion(_)));
        let is_another_way = is_detour && agent.passage.is_avoided_by(&path.waypoints);
        if agent.traversal.is_some() || agent.is_paused || (!path.is_complete() && revision.is_some()) {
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
            (path.status, path.waypoints.first().is_some_and(|start| start.distance(agent.position) > ROUNDING as f32));
        let Some(mut follower) = Follower::new(path, searched, &agent.spec.filter) else {
            return self.fail(id, status);
        };
        if agent.state == AgentState::Failed(status) && follower.remaining(agent.at) < agent.radius + ROUNDING {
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
        let Some(agent) = member(&mut self.slots, id) else { return };
        if self.planner.holds_failures {
            return self.planner.held.push(id);
        }
        (agent.follower, agent.rest) = (None, Default::default());
        if std::mem::replace(&mut agent.state, AgentState::Failed(status)) != agent.state {
            self.events.push((id, Event::Failed(status)));
        }
    }
}

impl Agent {
    fn request(&self, terrain: &Terrain) -> Option<PathRequest> {
        let goal = self.rest.place.or(self.goal).filter(|_| self.traversal.is_none() && !self.is_paused)?;
        let exit = self.spot.filter(|_| self.is_escaping).map(|exit| terrain.under(self).position(exit));
        Some(PathRequest {
            algorithm: self.spec.algorithm,
            partial: self.spec.partial,
            filter: self.spec.filter,
            polygons: [self.spot.map(|spot| spot.polygon), None],
            ..PathRequest::new(exit.unwrap_or(self.position), goal)
        })
    }
}
