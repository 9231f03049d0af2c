//! Decides who may go through a chokepoint, which is a chain of one-way gates.
//!
//! An agent asks for the whole chain before it enters, so it never holds one part while it waits for another. Any number
//! may follow each other through while nobody wants to come the other way. Otherwise the side that has waited longest
//! sends a few, and then it is the other side's turn.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::gates::{Gate, GateId};
use super::order::places_in_line;
use super::passage::Turn;
use crate::crowd::scales::{CRAWL, ELBOW_ROOM, LOOKAHEAD, NEARBY, STANDOFF};
use crate::crowd::{Agent, Slot};

/// How many go through a door in one turn, for each that can pass abreast. A corridor takes its own length more. Fewer
/// would leave the door empty too often. Even a wide gate becomes one-way once more than this ask for it.
const TURN_SIZE: f32 = 4.0;

/// A turn takes at least this share of its queue, since each change of direction leaves the door empty for a while.
const LONG_QUEUE_SHARE: f32 = 1.0 / 3.0;

/// An agent that would reach a gate this many seconds before it is clear all but stops. So they merge like a zip.
const MERGING_SECONDS: f32 = 1.0;

/// Those who want to go through a gate in one direction.
#[derive(Clone, Copy, Default)]
struct Side {
    asking: u32,
    widest_radius: f32,
    /// The longest that any of them has been kept out, in seconds, weighted by priority.
    claim: f32,
    /// How many had the right of way already, and how many get it now.
    holding: u32,
    admitted: u32,
    queued: u32,
    /// In how many seconds those who have been answered will all be through.
    clear_in: f32,
}

/// The two sides of each gate that anyone is near. It is kept only for its memory.
#[derive(Default)]
pub(in crate::crowd) struct Traffic(FxHashMap<GateId, [Side; 2]>);

impl Traffic {
    /// Decides who may go, among the agents in some slots. `seconds` have passed since it last did.
    pub(in crate::crowd) fn direct(&mut self, slots: &mut [Slot], asking: &[u32], seconds: f32) {
        self.0.clear();
        asking.iter().for_each(|&slot| self.count(&mut slots[slot as usize].agent));
        let request = |&slot: &u32| {
            let agent = &slots[slot as usize].agent;
            let chain = self.chokepoint_of(agent);
            let first = agent.passage.gates.get(chain.start);
            (first.map_or(f32::INFINITY, |gate| agent.remaining_distance() - gate.remaining), slot, chain)
        };
        let mut requests: Vec<_> = asking.iter().map(request).collect();
        requests.sort_by(|a, b| a.0.total_cmp(&b.0));
        let agents: Vec<&Agent> = requests.iter().map(|&(_, slot, _)| &slots[slot as usize].agent).collect();
        let priorities = agents.iter().map(|agent| Reverse(agent.spec.priority));
        let mut requests: Vec<_> = priorities.zip(places_in_line(&agents)).zip(requests).collect();
        requests.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for ((_, place), (distance, slot, chain)) in requests {
            let agent = &mut slots[slot as usize].agent;
            agent.passage.front = agent.remaining_distance() - place;
            self.answer(agent, chain, distance.into(), seconds);
        }
    }

    fn count(&mut self, agent: &mut Agent) {
        let (remaining, radius) = (agent.remaining_distance(), agent.radius());
        let claim = agent.passage.kept_out * (1.0 + f32::from(agent.spec.priority));
        // One that has looked again takes up its right of way at the first gate, if that is close.
        let keeps_way = agent.passage.has_way() && !agent.passage.gates.iter().any(|gate| gate.is_held);
        if let Some(first) = agent.passage.gates.first_mut() {
            first.is_held |= keeps_way && f64::from(remaining - first.remaining) < NEARBY * agent.radius;
        }
        for gate in &agent.passage.gates {
            let side = self.side_mut(gate);
            side.asking += 1;
            side.holding += u32::from(gate.is_held);
            (side.widest_radius, side.claim) = (side.widest_radius.max(radius), side.claim.max(claim));
        }
    }

    /// An agent's own side of a gate, and the other.
    fn sides(&self, gate: &Gate) -> [Side; 2] {
        let sides = self.0.get(&gate.id).copied().unwrap_or_default();
        [sides[usize::from(gate.is_forward)], sides[usize::from(!gate.is_forward)]]
    }

    /// The indices of the first chain of one-way gates that an agent knows of.
    fn chokepoint_of(&self, agent: &Agent) -> Range<usize> {
        let is_one_way = |(_, gate): &(usize, &Gate)| {
            let [own, other] = self.sides(gate);
            let both =
                2.0 * (own.widest_radius + if other.asking > 0 { other.widest_radius } else { own.widest_radius });
            let is_thronged = (own.asking + other.asking) as f32 > TURN_SIZE * lanes(&[**gate], agent);
            f64::from(gate.width) < ELBOW_ROOM * f64::from(both) || is_thronged || gate.is_held
        };
        let gates = &agent.passage.gates;
        let mut one_way = gates.iter().enumerate().filter(is_one_way);
        let Some((first, _)) = one_way.next() else { return gates.len()..gates.len() };
        let mut last = first;
        for (index, gate) in one_way {
            if gate.id != gates[last].id && f64::from(gates[last].remaining - gate.remaining) > NEARBY * agent.radius {
                break;
            }
            last = index;
        }
        first..last + 1
    }

    /// Whether an agent may enter a chokepoint, which is `distance` away. Also whether its own side has the way.
    fn turn_of(&self, agent: &Agent, chain: &Range<usize>, distance: f64) -> (Turn, bool) {
        let gates = &agent.passage.gates[chain.clone()];
        let lanes = lanes(gates, agent);
        let batch =
            lanes * (TURN_SIZE + (gates[0].remaining - gates[gates.len() - 1].remaining) / agent.radius() / 2.0);
        let (mut is_contested, mut is_its_turn, mut has_way, mut queued) = (false, true, false, 0);
        for [own, other] in gates.iter().map(|gate| self.sides(gate)).filter(|[_, other]| other.asking > 0) {
            let is_free = other.holding + other.admitted + own.holding == 0;
            let has_room = (own.admitted + 1) as f32 <= batch.max(own.asking as f32 * LONG_QUEUE_SHARE);
            is_its_turn &= is_free && has_room && (own.admitted > 0 || own.claim >= other.claim);
            has_way |= own.holding + own.admitted > 0;
            (is_contested, queued) = (true, queued.max(own.queued));
        }
        let cannot_wait = agent.passage.is_hemmed_in && distance < NEARBY * agent.radius;
        let is_inside = distance <= 0.0 || cannot_wait || gates.iter().any(|gate| gate.is_held);
        // With nobody opposite, it takes the way only when it must. Fewer then have it when somebody comes.
        let is_at_line = distance <= STANDOFF * agent.radius + 2.0 * agent.braking_distance();
        let turn = if is_inside || (is_its_turn && (is_contested || is_at_line)) {
            Turn::Go
        } else if is_its_turn {
            Turn::None
        } else {
            let place = (STANDOFF + 2.0 * f64::from(queued as f32 / lanes)).min(LOOKAHEAD - STANDOFF);
            Turn::Wait((place * agent.radius) as f32, chain.start as u32)
        };
        (turn, has_way)
    }

    fn answer(&mut self, agent: &mut Agent, chain: Range<usize>, distance: f64, seconds: f32) {
        if chain.is_empty() {
            return (agent.passage.turn, agent.passage.slowing) = (Turn::None, 0.0);
        }
        let (turn, has_way) = self.turn_of(agent, &chain, distance);
        let is_refused = matches!(turn, Turn::Wait(..));
        let delay = if is_refused { 0.0 } else { self.book_mouth(agent, &agent.passage.gates[chain.clone()]) };
        let passage = &mut agent.passage;
        // One that is already in single file has nobody to merge with.
        let delay = if passage.is_hemmed_in { 0.0 } else { delay };
        for gate in &mut passage.gates[chain] {
            let side = self.side_mut(gate);
            side.admitted += u32::from(turn == Turn::Go && !gate.is_held);
            side.queued += u32::from(is_refused);
            gate.is_held = turn == Turn::Go;
        }
        // It never stops altogether, or it would not notice that it is stuck.
        (passage.turn, passage.slowing) = (turn, (delay / MERGING_SECONDS).min(1.0 - CRAWL as f32));
        passage.kept_out = if is_refused && !has_way { passage.kept_out + seconds } else { 0.0 };
        passage.held_up += if is_refused || agent.progress.insists() { seconds } else { 0.0 };
    }

    /// Gives an agent the next free moment at the first gates of a chokepoint. Returns how many seconds early it is.
    fn book_mouth(&mut self, agent: &Agent, gates: &[Gate]) -> f32 {
        let (remaining, speed, width) = (agent.remaining_distance(), agent.spec.speed, 2.0 * agent.radius());
        let due_in = |gate: &Gate| (remaining - gate.remaining) / speed;
        let mouth = || gates.iter().take_while(|gate| gates[0].remaining - gate.remaining < width);
        let ahead = mouth().filter(|gate| due_in(gate) > 0.0);
        let delay = ahead.map(|gate| self.sides(gate)[0].clear_in - due_in(gate)).fold(0.0, f32::max);
        let headway = width / speed / lanes(gates, agent);
        for gate in mouth() {
            let side = self.side_mut(gate);
            side.clear_in = side.clear_in.max(due_in(gate) + delay + headway);
        }
        delay
    }

    fn side_mut(&mut self, gate: &Gate) -> &mut Side {
        &mut self.0.entry(gate.id).or_default()[usize::from(gate.is_forward)]
    }
}

/// How many like an agent can go through some gates side by side.
fn lanes(gates: &[Gate], agent: &Agent) -> f32 {
    let width = gates.iter().map(|gate| gate.width).fold(f32::INFINITY, f32::min);
    (width / agent.radius() / 2.0).floor().max(1.0)
}
