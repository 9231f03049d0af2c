//! Takes an agent across an open world. Its route is planned in the background, and the crowd is given one waypoint of
//! it at a time, far enough ahead that the agent does not slow down for it.

use std::ops::RangeInclusive;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use super::crowds::Crowds;
use super::events::{PathFailed, Trip};
use super::orders::Goal;
use super::status::AgentProgress;
use crate::common::geometry::Cell;
use crate::crowd::{Agent, AgentState};
use crate::pathfinder::{PathRequest, PathStatus, Pathfinder};
use crate::plugin::maps::{MapOutputs, MapStatuses, Streamed};
use crate::plugin::task::Task;
use crate::streaming::{OpenWorld, Route, sorted};

/// How far ahead of an agent its waypoint is at the least, in sectors. Aiming so far cuts the route's corners.
const LOOK_AHEAD: f32 = 0.6;

/// How many routes are planned at once. Each takes a thread.
const MAX_PLANS: usize = 2;

/// How often in a row a route is planned again because a leg proved to be shut, before the agent gives up.
const MAX_RETRIES: u8 = 2;

/// How long an agent that has failed waits before it tries again in a world that has changed.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// An agent's way to its [`Goal`] in an open world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journey {
    /// The bits of the goal that the latest route was asked for, on the map.
    asked_for: Option<[u32; 3]>,
    route: Option<Arc<Route>>,
    /// The index of the waypoint that the crowd has been given, or 0 for none yet.
    aim: usize,
    /// How far along the route the agent is, in metres.
    travelled: f32,
    retries: u8,
    /// Why there is no route, with the world in which there was none and the time.
    failure: Option<(PathStatus, OpenWorld, Duration)>,
}

impl Journey {
    /// Whether the crowd has been given the goal itself, so that what it reports is about the goal.
    pub(super) fn is_on_last_leg(&self) -> bool {
        self.route.as_ref().is_some_and(|route| self.aim + 1 >= route.waypoints.len() && self.aim > 0)
    }

    /// Whether the crowd's failure to find a way is the journey's too.
    pub(super) fn accepts_failure(&self) -> bool {
        self.is_on_last_leg() && self.route.as_ref().is_some_and(|route| route.status == PathStatus::Partial)
    }

    /// The state to show, given that of the agent in the crowd.
    pub(super) fn state(&self, own: AgentState) -> AgentState {
        match (own, &self.failure) {
            (_, Some((status, ..))) => AgentState::Failed(*status),
            (AgentState::Failed(_), _) if self.accepts_failure() => own,
            (AgentState::Arrived, _) if self.is_on_last_leg() => own,
            (AgentState::Idle | AgentState::Arrived | AgentState::Failed(_), _) => AgentState::Planning,
            _ => own,
        }
    }

    /// The waypoints from the one that the agent is making for.
    pub(crate) fn waypoints_ahead(&self) -> &[Vec3] {
        self.route.as_ref().map_or(&[], |route| route.waypoints.get(self.aim..).unwrap_or_default())
    }

    /// The length of the route after that waypoint.
    pub(super) fn distance_beyond(&self) -> f32 {
        let beyond = |route: &Route| Some(route.distances.last()? - route.distances.get(self.aim)?);
        self.route.as_deref().and_then(beyond).unwrap_or(0.0)
    }

    /// The indices of the legs from the agent's own to the one that is some sectors ahead.
    fn legs(&self, route: &Route, world: &OpenWorld, sectors: f32) -> RangeInclusive<usize> {
        let leg_at = |metres: f32| route.distances.partition_point(|&own| own < metres).min(route.distances.len() - 1);
        leg_at(self.travelled - world.settings().tile_size())..=leg_at(self.travelled + sectors * world.sector_size())
    }

    /// A goal that moves in every frame keeps its route for a while, or no plan would ever be finished.
    fn also_leads_to(&self, goal: Vec3, world: &OpenWorld) -> bool {
        let is_near = |bits: [u32; 3]| goal.distance(bits.map(f32::from_bits).into()) < world.settings().tile_size();
        self.failure.is_none() && self.asked_for.is_some_and(is_near)
    }

    fn begin(&mut self, route: Route) {
        (self.route, self.aim, self.travelled, self.failure) = (Some(route.into()), 0, 0.0, None);
    }

    /// Starts afresh for a new goal. The crowd has just been given that goal, though it may be on no loaded tile.
    fn head_for(&mut self, goal: Vec3, agent: &mut Agent, streamed: &Streamed, pathfinder: &Pathfinder) {
        if self.asked_for != Some(goal.to_array().map(f32::to_bits)) && !self.also_leads_to(goal, &streamed.world) {
            *self = Self::default();
            let is_easy = is_in_easy_reach(&request_for(agent, goal, &streamed.world), streamed, pathfinder);
            agent.set_goal(is_easy.then_some(goal));
        } else if agent.goal() == Some(goal) && !self.is_on_last_leg() {
            agent.set_goal(self.waypoints_ahead().first().copied().filter(|_| self.aim > 0));
        }
    }

    /// Takes up a route that has been planned, unless the goal has changed since. Returns why it cannot be walked.
    fn take_route(&mut self, route: Route, agent: &Agent, world: &OpenWorld) -> Option<PathStatus> {
        self.asked_for?;
        match route.status {
            _ if route.waypoints.len() > 1 => self.begin(route),
            // The goal is out of reach, and the nearest floor to it is in the agent's own sector.
            status @ PathStatus::Partial => {
                self.begin(Route { status, ..world.direct_route(agent.position(), agent.position()) })
            }
            status => return Some(status),
        }
        None
    }

    /// Drops the route if the crowd has found no way along it. Returns the failure once that has happened too often.
    fn retry_if_shut(&mut self, agent: &mut Agent) -> Option<PathStatus> {
        let (AgentState::Failed(status), false) = (agent.state(), self.accepts_failure()) else { return None };
        agent.set_goal(None);
        (self.route, self.retries) = (None, self.retries + 1);
        (self.retries > MAX_RETRIES).then_some(status)
    }

    fn needs_route(&self, world: &OpenWorld, now: Duration) -> bool {
        self.asked_for.is_none()
            || match &self.failure {
                Some((_, failed_in, at)) => now > *at + RETRY_INTERVAL && !failed_in.has_same_changes(world),
                None => self.route.is_none(),
            }
    }

    /// Gives the agent a farther waypoint once it needs one and the tiles are there.
    fn advance(&mut self, agent: &mut Agent, goal: Vec3, streamed: &Streamed) {
        let Some(route) = self.route.clone() else { return };
        if self.aim > 0 && matches!(agent.state(), AgentState::Moving | AgentState::Arrived) {
            self.travelled = self.travelled.max(route.distances[self.aim] - agent.remaining_distance());
        }
        let legs = self.legs(&route, &streamed.world, LOOK_AHEAD);
        let aim = (*legs.end()).max(1);
        if aim > self.aim && route.tiles[legs].iter().all(|keys| streamed.has_all(keys)) {
            self.retries = if self.aim > 0 { 0 } else { self.retries };
            self.aim = aim;
            agent.set_goal(Some(if self.is_on_last_leg() { goal } else { route.waypoints[aim] }));
        }
    }
}

/// An agent's position is rounded to this share of a tile, so that the tiles it needs seldom have to be listed again.
const POSITION_STEP: f32 = 0.25;

/// All that decides which tiles an agent needs now or soon.
pub(crate) struct TileNeed {
    pub(crate) position: Vec3,
    /// Its route, and the legs of it that are near.
    legs: Option<(Arc<Route>, RangeInclusive<usize>)>,
}

impl TileNeed {
    pub(crate) fn of(agent: &AgentProgress, world: &OpenWorld) -> Self {
        let step = POSITION_STEP * world.settings().tile_size();
        let legs = agent.journey.as_ref().and_then(|journey| {
            let route = journey.route.as_ref()?;
            Some((route.clone(), journey.legs(route, world, 1.5 * LOOK_AHEAD)))
        });
        Self { position: (agent.steps[1] / step).round() * step, legs }
    }

    /// The keys of the tiles, with no duplicates. They cover the snap range from the agent's true position.
    pub(crate) fn tiles(&self, world: &OpenWorld) -> Vec<Cell> {
        let tile = world.settings().tile_size();
        let around = world.tiles_around(self.position, tile.max(world.snap_range() + POSITION_STEP * tile));
        let ahead = self.legs.iter().flat_map(|(route, legs)| &route.tiles[legs.clone()]).flatten();
        sorted(around.iter().chain(ahead).copied())
    }
}

/// Routes are compared by address, because they are long.
impl PartialEq for TileNeed {
    fn eq(&self, other: &Self) -> bool {
        let legs = |need: &Self| need.legs.as_ref().map(|(route, legs)| (Arc::as_ptr(route), legs.clone()));
        self.position == other.position && legs(self) == legs(other)
    }
}

fn request_for(agent: &Agent, goal: Vec3, world: &OpenWorld) -> PathRequest {
    let spec = agent.spec();
    let radius = spec.size.map(|size| size.radius).filter(|&radius| radius > world.settings().agent.radius);
    PathRequest { partial: spec.partial, filter: spec.filter, radius, ..PathRequest::new(agent.position(), goal) }
}

fn is_in_easy_reach(request: &PathRequest, streamed: &Streamed, pathfinder: &Pathfinder) -> bool {
    let is_near = request.start.distance(request.goal) < LOOK_AHEAD * streamed.world.sector_size();
    is_near && streamed.covers(request.goal) && pathfinder.can_reach(request)
}

pub(super) fn follow_routes(
    mut agents: Query<(Entity, Option<&Goal>, &mut AgentProgress)>,
    (statuses, outputs, time): (Res<MapStatuses>, MapOutputs, Res<Time<Real>>),
    mut crowds: ResMut<Crowds>,
    mut plans: Local<EntityHashMap<Task<Route>>>,
    mut commands: Commands,
) {
    let ended = plans.iter_mut().filter_map(|(&entity, task)| Some((entity, task.poll()?)));
    let mut ended: EntityHashMap<Route> =
        ended.map(|(entity, own)| (entity, own.unwrap_or_else(|panic| resume_unwind(panic)))).collect();
    plans.retain(|entity, _| !ended.contains_key(entity));
    if statuses.0.values().all(|status| status.streamed.is_none()) && agents.iter().all(|own| own.2.journey.is_none()) {
        return;
    }
    for (entity, order, mut progress) in &mut agents {
        let Some((key, id, map)) = progress.member.and_then(|(key, id)| Some((key, id, crowds.maps.get_mut(&key)?)))
        else {
            continue;
        };
        let goal = order.map(|order| map.space.to_map(order.0));
        let streamed = statuses.0.get(&key).and_then(|status| status.streamed.as_ref());
        let (Some(agent), Some((pathfinder, _))) = (map.crowd.agent_mut(id), outputs.get(key)) else { continue };
        let (Some(goal), Some(streamed)) = (goal, streamed.filter(|_| progress.awaits.is_none())) else {
            // A held agent may have been teleported, so it starts afresh.
            if progress.journey.take().is_some() && goal.is_some() {
                agent.set_goal(goal);
            }
            continue;
        };
        let journey = progress.journey.get_or_insert_default();
        journey.head_for(goal, agent, streamed, pathfinder);
        let failure = ended.remove(&entity).and_then(|route| journey.take_route(route, agent, &streamed.world));
        journey.advance(agent, goal, streamed);
        let failure = journey.retry_if_shut(agent).or(failure);
        if let Some(status) = failure
            && journey.failure.replace((status, streamed.world.clone(), time.elapsed())).is_none()
        {
            let failed =
                PathFailed { entity, status, trip: Trip { goal: order.map_or(goal, |order| order.0), ..default() } };
            commands.write_message(failed);
            commands.trigger(failed);
        }
        if journey.needs_route(&streamed.world, time.elapsed()) && !plans.contains_key(&entity) {
            let bits = Some(goal.to_array().map(f32::to_bits));
            let request = request_for(agent, goal, &streamed.world);
            if journey.asked_for.is_none() && agent.goal().is_some() {
                journey.begin(streamed.world.direct_route(request.start, goal));
                (journey.asked_for, journey.aim) = (bits, 1);
            } else if plans.len() < MAX_PLANS {
                let world = streamed.world.clone();
                plans.insert(entity, Task::start(async move { world.route_in_slices(&request).await }));
                (journey.asked_for, journey.retries) = (bits, journey.retries.min(MAX_RETRIES));
            }
        }
    }
}
