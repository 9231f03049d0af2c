//! Takes turns at doors, corridors and links that have no room for two streams.
//!
//! A chokepoint is a chain of one-way [gates](gates). An agent asks for the whole chain before it enters, so it never
//! holds one part while it waits for another. Any number may follow each other through while nobody wants to come the
//! other way. Otherwise the side that has waited longest sends a few, and then it is the other side's turn.

mod gates;
mod passage;

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub(super) use passage::Passage;

use super::{Agent, Control, Slot};
use gates::{Gate, GateId};
use passage::{LOOKAHEAD, Turn};

/// Two agents can pass in a gate that is this many times as wide as both together.
const NARROW: f64 = 1.35;

/// The widest gate, in radii. Even two throngs get through a wider one by forming lanes.
const WIDEST: f64 = 9.0;

/// A wide gate becomes one-way when this many ask for it for each that can pass abreast.
const THRONG: f32 = 3.0;

/// Gates less than this many radii apart are in one chokepoint, since there is no room to wait between them.
const WAITING_ROOM: f64 = 7.0;

/// How far before a chokepoint the first in a queue waits, in radii.
const STOP_LINE: f64 = 3.0;

/// How many go through a door in one turn, for each that can pass abreast. A corridor takes its own length more.
const BATCH: f32 = 4.0;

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
pub(super) struct Traffic(FxHashMap<GateId, [Side; 2]>);

impl Traffic {
    /// Decides who may go, among the agents in some slots. `seconds` have passed since it last did.
    pub(super) fn direct(&mut self, slots: &mut [Slot], asking: &mut [u32], seconds: f32) {
        self.0.clear();
        asking.iter().for_each(|&slot| self.count(&mut slots[slot as usize].agent));
        let mut requests: Vec<_> = asking
            .iter()
            .map(|&slot| {
                let agent = &slots[slot as usize].agent;
                let chain = self.chokepoint_of(agent);
                let distance = agent.passage.gates.get(chain.start).map(|gate| agent.remaining_distance() - gate.remaining);
                (slot, chain, distance.unwrap_or(f32::INFINITY), Reverse(agent.spec.priority))
            })
            .collect();
        requests.sort_by(|a, b| a.3.cmp(&b.3).then(a.2.total_cmp(&b.2)));
        for (slot, chain, distance, _) in requests {
            self.answer(&mut slots[slot as usize].agent, chain, distance.into(), seconds);
        }
    }

    fn count(&mut self, agent: &mut Agent) {
        let (remaining, radius) = (agent.remaining_distance(), agent.radius());
        let claim = agent.passage.kept_out * (1.0 + f32::from(agent.spec.priority));
        // One that has looked again takes up its right of way at the first gate, if that is close.
        let keeps_way = agent.passage.has_way() && !agent.passage.gates.iter().any(|gate| gate.is_held);
        if let Some(first) = agent.passage.gates.first_mut() {
            first.is_held |= keeps_way && f64::from(remaining - first.remaining) < WAITING_ROOM * agent.radius;
        }
        for gate in &agent.passage.gates {
            let side = &mut self.0.entry(gate.id).or_default()[usize::from(gate.is_forward)];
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
            let both = 2.0 * (own.widest_radius + if other.asking > 0 { other.widest_radius } else { own.widest_radius });
            let is_thronged = (own.asking + other.asking) as f32 > tune!("GT",3.0) as f32 * abreast(gate, agent);
            f64::from(gate.width) < NARROW * f64::from(both) || is_thronged || gate.is_held
        };
        let gates = &agent.passage.gates;
        let mut one_way = gates.iter().enumerate().filter(is_one_way);
        let Some((first, _)) = one_way.next() else { return gates.len()..gates.len() };
        let mut last = first;
        for (index, gate) in one_way {
            if gate.id != gates[last].id && f64::from(gates[last].remaining - gate.remaining) > WAITING_ROOM * agent.radius {
                break;
            }
            last = index;
        }
        first..last + 1
    }

    fn answer(&mut self, agent: &mut Agent, chain: Range<usize>, distance: f64, seconds: f32) {
        let gates = &agent.passage.gates[chain.clone()];
        let (Some(first), Some(last)) = (gates.first(), gates.last()) else {
            return (agent.passage.turn, agent.passage.slowing) = (Turn::None, 0.0);
        };
        let lanes = gates.iter().map(|gate| abreast(gate, agent)).fold(f32::INFINITY, f32::min);
        let batch = lanes * (tune!("BATCH",4.0) as f32 + (first.remaining - last.remaining) / agent.radius() / 2.0);
        let (mut is_contested, mut is_its_turn, mut is_own_sides_turn, mut queued) = (false, true, false, 0);
        for [own, other] in gates.iter().map(|gate| self.sides(gate)).filter(|[_, other]| other.asking > 0) {
            let batch = batch.max(own.asking as f32 * tune!("BF",0.34) as f32);
            let is_free = other.holding + other.admitted + own.holding == 0;
            is_its_turn &= is_free && (own.admitted > 0 || own.claim >= other.claim) && own.admitted as f32 + 1.0 <= batch;
            is_own_sides_turn |= own.holding + own.admitted > 0;
            (is_contested, queued) = (true, queued.max(own.queued));
        }
        let is_inside = distance <= 0.0 || gates.iter().any(|gate| gate.is_held);
        let is_at_line = distance <= STOP_LINE * agent.radius + 2.0 * agent.braking_distance();
        let turn = match () {
            _ if is_inside || (is_its_turn && (is_contested || is_at_line)) => Turn::Go,
            _ if is_its_turn => Turn::None,
            _ => {
                let place = tune!("SL",3.0) + tune!("QS",2.0) * f64::from(queued as f32 / lanes);
                Turn::Wait((place.min(LOOKAHEAD - STOP_LINE) * agent.radius) as f32, chain.start as u8)
            }
        };

        let (remaining, speed) = (agent.remaining_distance(), agent.spec.speed);
        let (mouth, depth) = (first.remaining, 2.0 * agent.radius());
        let is_at_mouth = |gate: &Gate| mouth - gate.remaining < depth;
        let due_in = |gate: &Gate| (remaining - gate.remaining) / speed;
        let delays = gates.iter().filter(|gate| due_in(gate) > 0.0 && is_at_mouth(gate)).map(|gate| self.sides(gate)[0].clear_in - due_in(gate));
        let delay = delays.fold(0.0, f32::max);
        let headway = tune!("HW",1.0) as f32 * 2.0 * agent.radius() / speed / lanes;
        let passage = &mut agent.passage;
        passage.slowing = (delay / tune!("TAU",1.0) as f32).min(tune!("MS",0.9) as f32);
        for gate in &mut passage.gates[chain] {
            let side = &mut self.0.entry(gate.id).or_default()[usize::from(gate.is_forward)];
            if is_at_mouth(gate) && !matches!(turn, Turn::Wait(..)) {
                side.clear_in = side.clear_in.max(due_in(gate) + delay + headway);
            }
            side.admitted += u32::from(turn == Turn::Go && !gate.is_held);
            side.queued += u32::from(matches!(turn, Turn::Wait(..)));
            gate.is_held = turn == Turn::Go;
        }
        passage.turn = turn;
        passage.kept_out = if passage.is_refused() && !is_own_sides_turn { passage.kept_out + seconds } else { 0.0 };
        passage.held_up += if passage.is_refused() || agent.progress.insists() { seconds } else { 0.0 };
    }
}

/// How many like an agent can go through a gate side by side.
fn abreast(gate: &Gate, agent: &Agent) -> f32 {
    (gate.width / agent.radius() / 2.0).floor().max(1.0)
}

impl Agent {
    /// Looks along its path. Returns whether it has gates to ask for.
    pub(super) fn approach_gates(&mut self, terrain: &super::Terrain) -> bool {
        let takes_part = self.spec.is_solid && self.spec.speed > 0.0 && self.spec.control != Control::Free;
        // A right of way that was held all through a wait or a ride would keep everyone else out.
        let is_riding = self.ride.is_in_queue() || self.ride.is_on_deck();
        if self.manoeuvre.is_some() && self.passage.has_way() {
            // It keeps the gates that it holds, so that nobody comes in to meet it.
            return true;
        }
        if !takes_part || is_riding || self.drive.is_some() || self.manoeuvre.is_some() || !self.is_under_way() {
            self.passage = Passage::default();
            return false;
        }
        self.look_for_gates(terrain);
        if self.passage.gates.is_empty() {
            self.passage.forget_chokepoint();
        }
        !self.passage.gates.is_empty()
    }
}
