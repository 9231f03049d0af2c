//! Keeping with another agent: chasing, escorting and marching in formation.
//!
//! A follower's place is measured from the leader's own trail, and then sideways for as far as there is floor. So the
//! ranks bend round corners, close up to a file in a door, and open out again beyond it.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec2, Vec3};

use super::{Behaviour, Mind, Order, REACTION, Scene};
use crate::crowd::{AgentId, Crowd};

/// How far apart a trail's points are, in metres.
const CRUMB: f32 = 0.25;

/// How many seconds ahead of its place a follower aims, so that it does not brake for it while the leader walks.
const LEAD: f32 = 3.0 * REACTION;

/// The share of its slowest follower's speed that a leader keeps to, so that they can catch up.
const MARCHING: f32 = 0.75;

/// Where an agent has lately been, the latest first.
#[derive(Debug, Default)]
pub(super) struct Trail {
    points: VecDeque<Vec3>,
}

impl Trail {
    fn extend(&mut self, position: Vec3, length: f32) {
        if self.points.front().is_none_or(|last| last.distance(position) >= CRUMB) {
            self.points.push_front(position);
            self.points.truncate((length / CRUMB) as usize + 8);
        }
    }

    /// The point some metres behind an agent, the way that it was going there, and how much farther back the trail
    /// would have to reach.
    fn behind(&self, position: Vec3, facing: Vec3, mut metres: f32) -> (Vec3, Vec3, f32) {
        let (mut point, mut place) = (position, 0);
        while let Some(&earlier) = self.points.get(place).filter(|_| metres > 0.0) {
            let step = point.distance(earlier);
            (point, metres, place) = (point.move_towards(earlier, metres), (metres - step).max(0.0), place + 1);
        }
        let later = place.checked_sub(4).map_or(position, |later| self.points[later]);
        let earlier = self.points.get(place + 2).or(self.points.back()).copied().unwrap_or(position);
        (point, (later - earlier).with_y(0.0).normalize_or(facing.normalize_or(Vec3::NEG_Z)), metres)
    }
}

/// Keeps the leaders' trails, and slows each leader for its followers.
pub(super) fn lead(minds: &BTreeMap<AgentId, Mind>, trails: &mut BTreeMap<AgentId, Trail>, crowd: &mut Crowd) {
    // For each leader, how long a trail it needs and how fast it may go.
    let mut needs: BTreeMap<AgentId, (f32, f32)> = BTreeMap::new();
    for (&id, mind) in minds.iter().filter(|(_, mind)| !mind.is_suspended) {
        let (leader, slot) = match mind.behaviour {
            Behaviour::Formation { leader, slot } => (leader, Some(slot)),
            Behaviour::Escort(ward) => (ward, None),
            _ => continue,
        };
        let (length, speed) = needs.entry(leader).or_insert((0.0, f32::INFINITY));
        if let Some((slot, follower)) = slot.zip(crowd.agent(id)) {
            // One that is far behind slows the leader more, but never to a halt: it may be waiting for the leader's
            // door.
            let lag = (follower.remaining_distance() - 2.0 * follower.spec().speed * LEAD).max(0.0);
            (*length, *speed) =
                (length.max(slot.y), speed.min(follower.spec().speed * (MARCHING - 0.1 * lag).max(0.3)));
        }
    }
    for id in trails.extract_if(.., |id, _| !needs.contains_key(id)).map(|(id, _)| id) {
        if let Some(leader) = crowd.agent_mut(id) {
            leader.set_pace(1.0);
        }
    }
    for (id, (length, speed)) in needs {
        if let Some(leader) = crowd.agent_mut(id) {
            trails.entry(id).or_default().extend(leader.position(), length.min(1e3));
            leader.set_pace(speed / leader.spec().speed);
        }
    }
}

pub(super) fn chase(scene: &Scene, quarry: AgentId) -> Option<Order> {
    let (agent, quarry) = (scene.agent, scene.crowd.agent(quarry)?);
    let distance = agent.position().distance(quarry.position());
    let ahead = quarry.velocity() * (distance / agent.spec().speed).min(1.0);
    let goal = scene.pathfinder().world().move_along_surface(quarry.position(), quarry.position() + ahead)?;
    let arms_length = 1.5 * (agent.radius() + quarry.radius());
    (distance > arms_length).then(|| head_for(scene, goal))
}

pub(super) fn escort(scene: &Scene, id: AgentId) -> Option<Order> {
    let (agent, ward) = (scene.agent, scene.crowd.agent(id)?);
    let reach = 1.6 * (agent.radius() + ward.radius());
    let side = (agent.position() - ward.position()).dot(ward.facing().cross(Vec3::Y)).signum();
    keep_slot(scene, id, Vec2::new(side * reach, 0.0))
}

pub(super) fn keep_slot(scene: &Scene, id: AgentId, slot: Vec2) -> Option<Order> {
    let (leader, trail, pathfinder) = (scene.crowd.agent(id)?, scene.trails.get(&id)?, scene.pathfinder());
    let slide = |from: Vec3, offset: Vec3| pathfinder.world().move_along_surface(from, from + offset);
    let place = |behind: f32| {
        let (point, heading, short) = trail.behind(leader.position(), leader.facing(), behind.max(0.0));
        let centre = slide(point, -heading * (short + behind.min(0.0)))?;
        let aside = pathfinder.world().cast_ray(centre, centre + heading.cross(Vec3::Y) * slot.x)?;
        Some(aside.map_or_else(|wall| (wall.point, slot.x.abs() - wall.distance), |point| (point, 0.0)))
    };
    let behind = slot.y - leader.velocity().length() * LEAD;
    // What it cannot have in width it takes in depth, the left file a little more than the right, so that they merge.
    let (point, squeezed) = place(behind)?;
    let falling_back = squeezed * if slot.x < 0.0 { 1.3 } else { 0.8 };
    Some(head_for(scene, if squeezed > 0.0 { place(behind + falling_back)?.0 } else { point }))
}

/// A goal that has hardly moved is not worth a new path, and the farther off it is, the more it must move.
fn head_for(scene: &Scene, goal: Vec3) -> Order {
    let tolerance = (scene.agent.radius() / 2.0).max(scene.agent.remaining_distance() / 10.0);
    if scene.agent.goal().is_some_and(|old| old.distance(goal) <= tolerance) {
        Order::CarryOn
    } else {
        Order::Goal(Some(goal))
    }
}
