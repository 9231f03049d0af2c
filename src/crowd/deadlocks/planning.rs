//! Turns the agents in and round a narrow place into tasks on a roadmap, and solves them.

use glam::{Vec3, Vec3Swizzles};
use rand::rngs::StdRng;

use super::roadmap::{Roadmap, assign};
use super::samples::Samples;
use super::schedule::Schedule;
use super::solver::{self, Task};
use crate::crowd::avoidance::Role;
use crate::crowd::scales::{NEARBY, STANDOFF};
use crate::crowd::terrain::{Ground, Terrain};
use crate::crowd::{Agent, Slot};

/// The most agents in one plan. The time to make it grows with the square of their number.
const MOST_MEMBERS: usize = 128;

/// The most of them that stand in the open. More are a throng at a door, which would take too long to move one by one.
const MOST_IN_OPEN: usize = 32;

/// An agent that the plan moves.
pub(super) struct Member {
    pub(super) slot: usize,
    /// The sample where it is.
    start: usize,
    /// Where its path ends, or where it leaves the narrow floor, and the sample there.
    goal: (Vec3, usize),
    leaves: bool,
}

/// Everyone among the samples who is on narrow floor or is about to go there. It is `None` if they are too many.
pub(super) fn members(slots: &[Slot], samples: &Samples) -> Option<Vec<Member>> {
    let agents = slots.iter().enumerate().filter(|(_, slot)| slot.is_taken && slot.agent.spec.is_solid);
    let movable = agents.filter(|(_, slot)| slot.agent.role() < Role::Urgent);
    let members = movable.filter_map(|(index, slot)| member(index, &slot.agent, samples));
    let members: Vec<Member> = members.take(MOST_MEMBERS + 1).collect();
    let in_open = members.iter().filter(|member| samples.all[member.start].depth > 0.0).count();
    (members.len() <= MOST_MEMBERS && in_open <= MOST_IN_OPEN).then_some(members)
}

fn member(slot: usize, agent: &Agent, samples: &Samples) -> Option<Member> {
    let start = samples.near(agent.position)?;
    let is_narrow = |sample: usize| samples.all[sample].depth < STANDOFF * agent.radius;
    let Some(follower) = agent.follower.as_ref().filter(|_| agent.is_under_way()) else {
        let home =
            agent.rest.place.filter(|_| !agent.is_settled()).and_then(|place| Some((place, samples.near(place)?)));
        return is_narrow(start).then_some(Member {
            slot,
            start,
            goal: home.unwrap_or((agent.position, start)),
            leaves: false,
        });
    };
    let mut member = Member { slot, start, goal: (agent.position, start), leaves: true };
    let (mut was_narrow, mut is_involved, mut missed) = (is_narrow(start), is_narrow(start), 0.0);
    let legs = [agent.position].into_iter().chain(follower.run_ahead()).zip(follower.run_ahead());
    let points = legs.flat_map(|(from, to)| {
        let count = (from.distance(to) / samples.spacing()) as u32;
        (1..=count).map(move |index| from.move_towards(to, index as f32 * samples.spacing())).chain([to])
    });
    for point in points {
        let Some(sample) = samples.near(point) else {
            // A path may miss a few samples if its agent was pushed round a corner.
            missed += f64::from(samples.spacing());
            if missed > NEARBY * agent.scale() { break } else { continue }
        };
        if was_narrow || is_narrow(sample) {
            (member.goal, is_involved) = ((point, sample), true);
        }
        (was_narrow, missed) = (is_narrow(sample), 0.0);
    }
    member.leaves = member.goal.0 != follower.end();
    (is_involved && (is_narrow(start) || !agent.is_waiting())).then_some(member)
}

pub(super) fn plan(
    slots: &[Slot],
    terrain: &Terrain,
    ground: &mut Ground,
    samples: &Samples,
    members: &[Member],
    random: &mut StdRng,
) -> Option<Schedule> {
    let agent = |member: &Member| &slots[member.slot].agent;
    let widest = members.iter().map(|member| agent(member).radius()).fold(samples.spacing(), f32::max);
    let roadmap = Roadmap::new(samples, 2.0 * widest, ground);
    let others = slots.iter().filter(|slot| slot.is_taken && slot.agent.spec.is_solid).map(|slot| &slot.agent);
    let fixed: Vec<&Agent> =
        others.filter(|other| other.role() == Role::Fixed && samples.near(other.position).is_some()).collect();
    let allowed_for = |agent: &Agent| -> Vec<bool> {
        let ground = terrain.under(agent);
        let is_in = |node: Vec3, other: &Agent| {
            node.xz().distance(other.position.xz()) < agent.radius() + other.radius()
                && (node.y - other.position.y).abs() < other.height
        };
        let is_allowed = |&node: &Vec3| {
            ground.locate(node, Some(samples.spacing())).is_some() && !fixed.iter().any(|other| is_in(node, other))
        };
        roadmap.positions.iter().map(is_allowed).collect()
    };
    let allowed: Vec<Vec<bool>> = members.iter().map(|member| allowed_for(agent(member))).collect();
    let squared_distances = |(position, sample): (Vec3, usize), allowed: &[bool]| -> Vec<f32> {
        roadmap
            .distances(position, roadmap.owners[sample], allowed)
            .iter()
            .map(|distance| distance * distance)
            .collect()
    };

    let with_nodes = || members.iter().zip(&allowed);
    let from_starts: Vec<_> = with_nodes()
        .map(|(member, allowed)| squared_distances((agent(member).position, member.start), allowed))
        .collect();
    let starts = assign(&from_starts)?;
    // Where two have one goal, the small second term keeps them in the order that they are in.
    let to_goals: Vec<Vec<f32>> = with_nodes()
        .zip(&from_starts)
        .map(|((member, allowed), from_start)| {
            squared_distances(member.goal, allowed)
                .iter()
                .zip(from_start)
                .map(|(goal, start)| goal + start / 1e4)
                .collect()
        })
        .collect();
    let staying: Vec<_> =
        members.iter().zip(&to_goals).filter(|(member, _)| !member.leaves).map(|(_, costs)| costs.clone()).collect();
    let mut places = assign(&staying)?.into_iter();

    let mut tasks = Vec::new();
    for (((member, allowed), costs), &start) in with_nodes().zip(to_goals).zip(&starts) {
        let goal = if member.leaves { assign(&[costs])?[0] } else { places.next()? };
        tasks.push(Task { start, goal, leaves: member.leaves, is_allowed: allowed.clone() });
    }
    let plan = solver::solve(&roadmap.neighbours, &tasks, random)?;
    let ids = members.iter().map(|member| slots[member.slot].id);
    Some(Schedule::new(ids, starts.into_iter().enumerate().chain(plan), &roadmap.positions))
}
