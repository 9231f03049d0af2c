//! Copies each agent's state out of its crowd, and triggers an event for whatever is new.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::crowds::{Crowds, MapCrowd};
use super::events::{Arrived, Caught, LinkEnded, LinkStarted, PathFailed, Stuck, Trip};
use super::journeys::Journey;
use super::orders::{Follow, Goal, NavStopped};
use super::status::{AgentProgress, DesiredVelocity, OnLink};
use crate::crowd::{Agent, AgentId, AgentState, Crossing, Event};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Report {
    entity: Entity,
    goal: Option<&'static Goal>,
    follow: Option<&'static Follow>,
    is_stopped: Has<NavStopped>,
    progress: &'static mut AgentProgress,
    desired: Option<&'static mut DesiredVelocity>,
    on_link: Option<&'static mut OnLink>,
}

/// A goal changes an agent's state at once, so that no system takes the end of the last trip for the end of this one.
pub(super) fn notice_new_order(inserted: On<Insert, (Goal, Follow)>, mut agents: Query<Report>) {
    if let Ok(mut report) = agents.get_mut(inserted.entity) {
        report.show_new_order();
    }
}

pub(super) fn report_status(
    mut agents: Query<Report, Allow<Disabled>>,
    mut crowds: ResMut<Crowds>,
    (mut arrivals, mut failures): (MessageWriter<Arrived>, MessageWriter<PathFailed>),
    mut commands: Commands,
) {
    for mut report in &mut agents {
        let found = crowds.get(&report.progress).zip(report.progress.member);
        if let Some(((map, agent), (_, id))) = found {
            report.copy_state(map, id, agent);
            report.announce(map, id, agent, &mut commands);
        }
        report.follow_link(found.and_then(|((_, agent), _)| agent.crossing()), &mut commands);
    }
    for map in crowds.maps.values_mut() {
        for (id, event) in map.crowd.take_events() {
            let Some(report) = map.entities.get(&id).and_then(|&entity| agents.get(entity).ok()) else { continue };
            let (entity, trip) = (report.entity, report.progress.trip_in(map, id));
            let journey = report.progress.journey.as_deref();
            match event {
                Event::Arrived if journey.is_some_and(|own| !own.is_on_last_leg()) => {}
                Event::Failed(_) if journey.is_some_and(|own| !own.accepts_failure()) => {}
                // A chaser arrives wherever its target has just been, so it reports a catch instead.
                Event::Arrived if trip.target.is_none() => {
                    arrivals.write(Arrived { entity, trip });
                    commands.trigger(Arrived { entity, trip });
                }
                Event::Failed(status) => {
                    failures.write(PathFailed { entity, status, trip });
                    commands.trigger(PathFailed { entity, status, trip });
                }
                _ => {}
            }
        }
    }
}

impl AgentProgress {
    /// The trip that the crowd is carrying out. The game may have given a newer order since.
    fn trip_in(&self, map: &MapCrowd, id: AgentId) -> Trip {
        match (self.known.goal, map.crowd.agent(id).and_then(Agent::goal)) {
            (Some(bits), _) => Trip { goal: bits.map(f32::from_bits).into(), ..default() },
            (None, Some(goal)) => {
                Trip { goal: map.space.to_game(goal), stop: map.director.stop_of(id), target: self.target }
            }
            (None, None) => self.trip,
        }
    }
}

impl ReportItem<'_, '_> {
    /// Shows an order that the crowd has yet to be given.
    fn show_new_order(&mut self) {
        let progress = &mut *self.progress;
        let trip = match (self.goal, self.follow) {
            (Some(goal), _) if progress.known.goal != Some(goal.bits()) => Trip { goal: goal.0, ..default() },
            (None, Some(follow)) if progress.target != Some(follow.target) => {
                Trip { stop: None, target: Some(follow.target), ..progress.trip }
            }
            _ => return,
        };
        (progress.state, progress.trip) = (AgentState::Planning, trip);
    }

    fn copy_state(&mut self, map: &MapCrowd, id: AgentId, agent: &Agent) {
        let progress = &mut *self.progress;
        let is_frozen = map.is_paused || agent.is_paused();
        let journey = progress.journey.as_deref();
        let beyond = journey.map_or(0.0, Journey::distance_beyond);
        progress.state = match journey.map_or(agent.state(), |own| own.state(agent.state())) {
            _ if progress.awaits.is_some() && agent.goal().is_some() => AgentState::Planning,
            AgentState::Planning | AgentState::Moving if is_frozen || self.is_stopped => AgentState::Stopped,
            AgentState::Planning | AgentState::Moving if agent.is_stuck() => AgentState::Stuck,
            state => state,
        };
        let shown = |velocity| if is_frozen { Vec3::ZERO } else { map.space.to_game(velocity) };
        progress.trip = progress.trip_in(map, id);
        progress.velocity = shown(agent.velocity());
        progress.facing = map.space.to_game(agent.facing());
        progress.remaining_distance = agent.remaining_distance() + beyond;
        progress.is_waiting = agent.is_waiting();
        progress.searches = agent.searches();
        let followers = progress.follower.as_ref().zip(agent.follower.as_ref());
        if !followers.is_some_and(|(copy, current)| copy.is_same_as(current)) {
            progress.follower.clone_from(&agent.follower);
            progress.in_pixels = agent.path().filter(|_| map.space.is_flat()).map(|path| {
                let ahead = agent.waypoints_ahead().iter().map(|&waypoint| map.space.to_game(waypoint));
                Box::new((map.space.path_in_game(path.clone()), ahead.collect()))
            });
        }
        if let Some(desired) = &mut self.desired {
            desired.0 = shown(agent.desired_velocity());
        }
        self.show_new_order();
    }

    fn announce(&mut self, map: &MapCrowd, id: AgentId, agent: &Agent, commands: &mut Commands) {
        let (entity, progress) = (self.entity, &mut *self.progress);
        let begins = |known: &mut bool, now: bool| !std::mem::replace(known, now) && now;
        if begins(&mut progress.known.is_stuck, agent.is_stuck()) {
            commands.trigger(Stuck { entity, trip: progress.trip_in(map, id) });
        }
        let caught = progress.target.filter(|_| map.director.has_caught(id));
        if let (true, Some(target)) = (begins(&mut progress.known.has_caught, caught.is_some()), caught) {
            commands.trigger(Caught { entity, target, trip: progress.trip_in(map, id) });
        }
    }

    /// Keeps the agent's `OnLink` up to date.
    fn follow_link(&mut self, crossing: Option<Crossing>, commands: &mut Commands) {
        let (entity, progress) = (self.entity, &mut *self.progress);
        let (crossing, trip) = (crossing.map(|crossing| progress.space.crossing_in_game(crossing)), progress.trip);
        let before = std::mem::replace(&mut progress.known.crossing, crossing);
        let was_on_link = std::mem::replace(&mut progress.is_on_link, crossing.is_some());
        let is_same = before.map(|own| (own.link, own.from)) == crossing.map(|own| (own.link, own.from));
        match (crossing, &mut self.on_link) {
            (Some(crossing), Some(on_link)) => on_link.0 = crossing,
            // The game removes the component to end a crossing, and the crowd learns of that in its next step.
            (Some(crossing), None) if !is_same => _ = commands.entity(entity).try_insert(OnLink(crossing)),
            (None, Some(_)) if was_on_link => _ = commands.entity(entity).try_remove::<OnLink>(),
            _ => {}
        }
        if !is_same {
            before.into_iter().for_each(|crossing| commands.trigger(LinkEnded { entity, crossing, trip }));
            crossing.into_iter().for_each(|crossing| commands.trigger(LinkStarted { entity, crossing, trip }));
        }
    }
}
