//! The behaviours that follow another agent: chasing, escorting and walking in formation.
//!
//! A follower's place is measured back along the leader's trail, and then sideways as far as there is floor. So a
//! formation bends round corners, narrows to single file in a door, and widens again after it.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Behaviour, BehaviourState, Context, Decision, REACTION_TIME};
use crate::crowd::{Agent, AgentId, AgentState, Crowd};

/// The distance between a trail's points, in metres. It is less than an agent's width, so the trail keeps to corners.
const TRAIL_SPACING: f32 = 0.25;

/// The points that a trail keeps beyond the length that is needed, so that its direction can be measured at the end.
const SPARE_TRAIL_POINTS: usize = 8;

/// The longest trail, in metres. It bounds the memory for a slot that is absurdly far back.
const MAX_TRAIL_LENGTH: f32 = 1000.0;

/// A trail's direction is measured from this many points ahead of a place, which smooths out jostling.
const DIRECTION_POINTS_AHEAD: usize = 4;

/// A trail's direction is measured to this many points behind a place.
const DIRECTION_POINTS_BEHIND: usize = 2;

/// A leader's speed as a fraction of its slowest follower's, so that the followers can catch up.
const LEADER_PACE: f32 = 0.75;

/// How much that fraction falls for each metre that a follower lags.
const SLOWDOWN_PER_METRE: f32 = 0.1;

/// The least that the fraction falls to. A leader never stops, since a follower may be waiting for it to clear a door.
const MIN_LEADER_PACE: f32 = 0.3;

/// The most seconds ahead that a chaser predicts its target's position. The target may well turn after that.
const MAX_PREDICTION: f32 = 1.0;

/// The distance at which a chaser stops, in sums of the two radii, so that it does not push its target.
const CHASE_DISTANCE: f32 = 1.5;

/// A chaser has caught its target within this many radii beyond where it stops, since it only nears that distance.
const CATCHING: f32 = 0.5;

/// The target has got away again beyond this many, so that a jostle is not a second catch.
const ESCAPING: f32 = 3.0;

/// How far to the side an escort walks, in sums of the two radii, so that the two do not jostle.
const ESCORT_DISTANCE: f32 = 1.6;

/// The metres that a follower on the left drops back for each metre of width that it lacks.
const LEFT_FALLBACK: f32 = 1.3;

/// The same for a follower on the right. The two differ, so that the files interleave in a narrow place.
const RIGHT_FALLBACK: f32 = 0.8;

/// An agent's recent positions, the latest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    points: VecDeque<Vec3>,
}

impl Trail {
    fn extend(&mut self, position: Vec3, length: f32) {
        if self.points.front().is_none_or(|last| last.distance(position) >= TRAIL_SPACING) {
            self.points.push_front(position);
            self.points.truncate((length / TRAIL_SPACING) as usize + SPARE_TRAIL_POINTS);
        }
    }

    /// Goes some metres back along the trail. Returns the point there, the direction of travel at that point, and the
    /// metres left over if the trail is too short.
    fn behind(&self, position: Vec3, facing: Vec3, mut metres: f32) -> (Vec3, Vec3, f32) {
        let mut point = position;
        let mut index = 0;
        while metres > 0.0
            && let Some(&earlier) = self.points.get(index)
        {
            let step = point.distance(earlier);
            point = point.move_towards(earlier, metres);
            metres = (metres - step).max(0.0);
            index += 1;
        }
        let later = index.checked_sub(DIRECTION_POINTS_AHEAD).map_or(position, |later| self.points[later]);
        let earlier =
            self.points.get(index + DIRECTION_POINTS_BEHIND).or(self.points.back()).copied().unwrap_or(position);
        (point, (later - earlier).with_y(0.0).normalize_or(facing.normalize_or(Vec3::NEG_Z)), metres)
    }
}

/// How many metres ahead of its place a follower aims, at some speed. It trails its goal by that much, since the goal
/// is soon out of date and the follower is always ready to stop there.
fn lead(follower: &Agent, speed: f32) -> f32 {
    speed * REACTION_TIME + speed * speed / (2.0 * follower.spec().acceleration.max(speed))
}

/// Extends each leader's trail, and slows the leader down for its followers.
pub(super) fn update_leaders(
    states: &BTreeMap<AgentId, BehaviourState>,
    trails: &mut BTreeMap<AgentId, Trail>,
    crowd: &mut Crowd,
) {
    // For each leader, how long a trail it needs and how fast it may go.
    let mut needs: BTreeMap<AgentId, (f32, f32)> = BTreeMap::new();
    for (&id, state) in states.iter().filter(|(_, state)| !state.is_suspended) {
        let (leader, slot) = match state.behaviour {
            Behaviour::Formation { leader, slot } => (leader, Some(slot)),
            Behaviour::Escort(leader) => (leader, None),
            _ => continue,
        };
        let (length, speed) = needs.entry(leader).or_insert((0.0, f32::INFINITY));
        if let Some((slot, follower)) = slot.zip(crowd.agent(id)) {
            // A follower that is keeping up is still some way from its goal, because it aims ahead.
            let lag = (follower.remaining_distance() - 2.0 * lead(follower, follower.spec().speed)).max(0.0);
            let pace = (LEADER_PACE - SLOWDOWN_PER_METRE * lag).max(MIN_LEADER_PACE);
            *length = length.max(slot.y);
            *speed = speed.min(follower.spec().speed * pace);
        }
    }
    for id in trails.extract_if(.., |id, _| !needs.contains_key(id)).map(|(id, _)| id) {
        if let Some(leader) = crowd.agent_mut(id) {
            leader.set_pace(1.0);
        }
    }
    for (id, (length, speed)) in needs {
        if let Some(leader) = crowd.agent_mut(id) {
            trails.entry(id).or_default().extend(leader.position(), length.min(MAX_TRAIL_LENGTH));
            leader.set_pace(speed / leader.spec().speed);
        }
    }
}

impl BehaviourState {
    /// Heads for where the target will soon be, and stops short of that.
    pub(super) fn chase(&mut self, context: &Context, target: AgentId) -> Option<Decision> {
        let had_caught = std::mem::take(&mut self.has_caught);
        let (agent, target) = (context.agent, context.crowd.agent(target)?);
        let stop =
            (CHASE_DISTANCE * (agent.radius() + target.radius())).max(agent.spec().stop_distance).max(self.reach);
        let pathfinder = context.pathfinder();
        let world = pathfinder.world().filtered(agent.spec().filter);
        let floor = world.nearest_point(target.position())?;
        // The game may report a target's middle and not its feet.
        let gap = agent.position().distance(floor) - stop;
        // A target behind a wall is not caught, however near it is.
        let is_within_reach = || agent.state() == AgentState::Arrived || context.can_walk(agent.position(), floor);
        self.has_caught =
            gap <= agent.radius() * if had_caught { ESCAPING } else { CATCHING } && (had_caught || is_within_reach());

        let ahead = target.velocity() * ((gap.max(0.0) / agent.spec().speed).min(MAX_PREDICTION) + REACTION_TIME);
        let goal = world.move_along_surface(target.position(), target.position() + ahead)?;
        Some(if is_heading_for(context, goal) { Decision::KeepGoal } else { Decision::Approach(goal, stop) })
    }
}

/// Walks beside the leader, on whichever side the agent already is.
pub(super) fn escort(context: &Context, id: AgentId) -> Option<Decision> {
    let (agent, leader) = (context.agent, context.crowd.agent(id)?);
    let distance = ESCORT_DISTANCE * (agent.radius() + leader.radius());
    let side = (agent.position() - leader.position()).dot(leader.facing().cross(Vec3::Y)).signum();
    keep_slot(context, id, Vec2::new(side * distance, 0.0))
}

/// Keeps to a slot that is `slot.x` metres to the right of the leader `id`, and `slot.y` metres behind it.
pub(super) fn keep_slot(context: &Context, id: AgentId, slot: Vec2) -> Option<Decision> {
    let (leader, trail) = (context.crowd.agent(id)?, context.trails.get(&id)?);
    let pathfinder = context.pathfinder();
    let world = pathfinder.world().filtered(context.agent.spec().filter);
    // The place some metres behind the leader, and how many metres of the slot's width a wall has taken.
    let place = |behind: f32| {
        let (point, heading, left_over) = trail.behind(leader.position(), leader.facing(), behind.max(0.0));
        let centre = world.move_along_surface(point, point - heading * (left_over + behind.min(0.0)))?;
        Some(match world.cast_ray(centre, centre + heading.cross(Vec3::Y) * slot.x)? {
            Ok(point) => (point, 0.0),
            Err(wall) => (wall.point, slot.x.abs() - wall.distance),
        })
    };
    let behind = slot.y - lead(context.agent, leader.velocity().length());
    let (point, missing_width) = place(behind)?;
    let fallback = missing_width * if slot.x < 0.0 { LEFT_FALLBACK } else { RIGHT_FALLBACK };
    let goal = if missing_width > 0.0 { place(behind + fallback)?.0 } else { point };
    Some(if is_heading_for(context, goal) { Decision::KeepGoal } else { Decision::SetGoal(Some(goal)) })
}

/// Whether the agent's goal is within half a radius or a tenth of the remaining distance of a new one. So small a change
/// is not worth a new search.
fn is_heading_for(context: &Context, goal: Vec3) -> bool {
    let tolerance = (context.agent.radius() / 2.0).max(context.agent.remaining_distance() / 10.0);
    context.agent.goal().is_some_and(|old| old.distance(goal) <= tolerance)
}
