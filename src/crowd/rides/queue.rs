//! Holds agents back from a dock until the platform is there and has room, and then calls them aboard in turn.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Deck, Ride, dock_at};
use crate::common::link::LinkKind;
use crate::crowd::scales::{REACTION_TIME, STANDOFF};
use crate::crowd::{Agent, AgentId, Crowd, Event, member, members, plan_view};
use crate::world::NavWorld;

/// How many agents are on their way from a queue to the edge at once. The second hides the time that the walk takes.
const CALLED_AT_ONCE: usize = 2;

/// An agent whose next link is a ride.
struct Passenger {
    id: AgentId,
    /// How far it has to walk to the edge, in metres.
    distance: f32,
    /// Indices among the docks of the agent's own world.
    docks: [usize; 2],
}

pub(super) fn serve(crowd: &mut Crowd, decks: &mut [Deck]) {
    // Agents of different sizes have different docks in one place, so there is one queue for each stop.
    let mut queues: BTreeMap<(usize, usize), Vec<Passenger>> = BTreeMap::new();
    for (id, agent) in members(&mut crowd.slots).filter(|(_, agent)| !agent.ride.is_on_deck()) {
        let world = crowd.terrain.of(agent).world();
        match passenger(id, agent, world) {
            Some(own) => {
                let dock = &world.links.docks[own.docks[0]];
                queues.entry((dock.platform, dock.stop)).or_default().push(own);
            }
            None => agent.ride = Ride::None,
        }
    }
    for ((platform, _), mut queue) in queues {
        // Those who have been called keep their turn.
        let is_called = |own: &Passenger| crowd.agent(own.id).is_some_and(|agent| agent.ride == Ride::Called);
        queue.sort_by(|a, b| is_called(b).cmp(&is_called(a)).then(a.distance.total_cmp(&b.distance)));
        serve_stop(crowd, &mut decks[platform], &queue);
    }
}

fn passenger(id: AgentId, agent: &Agent, world: &NavWorld) -> Option<Passenger> {
    let is_walking = agent.traversal.is_none() && agent.drive.is_none() && !agent.is_paused;
    let follower = agent.follower.as_ref().filter(|_| is_walking)?;
    let (legs, waypoints) = (follower.legs_ahead(), follower.waypoints_ahead());
    let next =
        legs.iter().position(|leg| leg.link.is_some()).filter(|&next| legs[next].link == Some(LinkKind::Ride))?;
    let (from, dock) = dock_at(world, waypoints[next], |_| true)?;
    let (to, _) = dock_at(world, waypoints[next + 1], |other| other.platform == dock.platform)?;
    Some(Passenger { id, distance: agent.remaining_distance() - legs[next].remaining, docks: [from, to] })
}

fn serve_stop(crowd: &mut Crowd, deck: &mut Deck, queue: &[Passenger]) {
    // The places on the deck that are promised to those who have been called, and where the others are waiting.
    let (mut promised, mut waiting): (Vec<Vec3>, Vec<Vec3>) = Default::default();
    for own in queue {
        let Some(agent) = member(&mut crowd.slots, own.id) else { continue };
        let docks = own.docks.map(|dock| &crowd.terrain.of(agent).world().links.docks[dock]);
        let gate = docks[0].nearest(|gate| gate.floor.distance(agent.position));
        let across = deck.pose.transform_point3(gate.deck).distance(gate.floor) + agent.radius();
        let has_time = (own.distance + across) / agent.spec.speed + REACTION_TIME as f32 <= deck.stays_for;
        let may_go = has_time && promised.len() < CALLED_AT_ONCE && deck.takes_riders_at(docks[0]);
        if let Some(place) = may_go.then(|| deck.free_place(agent, docks, &promised)).flatten() {
            agent.ride = Ride::Called;
            let is_at_edge = agent.follower.as_ref().is_some_and(|follower| follower.link_ahead().is_some())
                && own.distance <= agent.rough_leeway() as f32;
            if is_at_edge && deck.board(own.id, agent, docks, place) {
                crowd.events.push((own.id, Event::TookOff));
            } else {
                promised.push(place);
            }
            continue;
        }
        // Each stands off from the one before it, and the first leaves a place at the edge for those who step off. The
        // slack keeps one who is nudged from setting off again.
        let standoff = STANDOFF as f32 * agent.radius();
        let gap = standoff + if agent.ride.is_in_queue() { agent.radius() } else { 0.0 };
        let is_in_line =
            own.distance <= standoff + gap || waiting.iter().any(|other| other.distance(agent.position) <= gap);
        let inland = gate.floor - deck.platform.stops()[docks[0].stop].transform_point3(gate.deck);
        agent.ride = match is_in_line {
            true if agent.position.distance(gate.floor) < standoff => {
                Ride::Backing(plan_view(inland).normalize_or_zero())
            }
            true => Ride::Waiting,
            false => Ride::Approaching,
        };
        waiting.extend(is_in_line.then_some(agent.position));
    }
}
