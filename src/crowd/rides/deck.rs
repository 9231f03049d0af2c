//! One platform's riders: stepping on, walking to a place, and stepping off.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Ride, dock_at};
use crate::common::link::LinkKind;
use crate::crowd::links::LinkTraversal;
use crate::crowd::saving::CrowdState;
use crate::crowd::scales::{ELBOW_ROOM, MOST_LISTED, NEARBY, REACTION_TIME};
use crate::crowd::{Agent, AgentId, AgentSpec, Control, Crossing, Crowd, level_vector, member, plan_view};
use crate::pathfinder::Pathfinder;
use crate::world::{Dock, Gate, Platform};

/// A platform is at a stop if it is within this many metres of it, and turned by less than about this many radians.
const DOCKING_TOLERANCE: f32 = 0.02;

pub(in crate::crowd) struct Deck {
    pub(super) platform: Platform,
    pub(super) pose: Affine3A,
    /// How many more seconds it is sure to stand still.
    pub(super) stays_for: f32,
    crowd: Crowd,
    riders: Vec<Rider>,
}

/// A deck as it is saved.
#[derive(Serialize, Deserialize)]
pub(in crate::crowd) struct DeckState {
    stops: Vec<Affine3A>,
    pose: Affine3A,
    stays_for: f32,
    crowd: CrowdState,
    riders: Vec<Rider>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Rider {
    id: AgentId,
    /// Its stand-in among the deck's crowd. During a step on or off, that stands still and keeps the gate clear.
    stand_in: AgentId,
    /// Where it is, in the deck's frame.
    at: Vec3,
    place: Vec3,
    /// The stop at which it leaves, and the gate that its path goes through.
    exit: (usize, Gate),
    stage: Stage,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Stage {
    SteppingOn(Gate),
    Standing,
    Exiting,
    SteppingOff(Gate),
}

impl Deck {
    pub(super) fn new(platform: &Platform, seed: u64) -> Self {
        let crowd = Crowd::new(&Pathfinder::new(platform.deck.clone()), seed);
        Self { platform: platform.clone(), pose: platform.stops()[0], stays_for: 0.0, crowd, riders: Vec::new() }
    }

    pub(in crate::crowd) fn state(&self) -> DeckState {
        let Self { pose, stays_for, .. } = *self;
        DeckState {
            stops: self.platform.stops().to_vec(),
            pose,
            stays_for,
            crowd: self.crowd.state(),
            riders: self.riders.clone(),
        }
    }

    /// Takes up the saved deck that has the same stops, if there is one.
    pub(in crate::crowd) fn restore(&mut self, saved: &mut Vec<DeckState>) {
        if let Some(own) = saved.extract_if(.., |deck| deck.stops == self.platform.stops()).next() {
            (self.pose, self.stays_for, self.riders) = (own.pose, own.stays_for, own.riders);
            self.crowd = Crowd::from_state(own.crowd, self.crowd.pathfinder());
        }
    }

    pub(super) fn riders(&self) -> impl Iterator<Item = AgentId> {
        self.riders.iter().map(|rider| rider.id)
    }

    fn is_at(&self, stop: usize) -> bool {
        self.stays_for > 0.0 && self.pose.abs_diff_eq(self.platform.stops()[stop], DOCKING_TOLERANCE)
    }

    /// Those who leave at a dock go first.
    pub(super) fn takes_riders_at(&self, dock: &Dock) -> bool {
        let leaves_here = |&Rider { exit: (stop, gate), .. }: &Rider| {
            let nearest = dock.nearest(|own| own.deck.distance(gate.deck));
            stop == dock.stop && nearest.deck.distance(gate.deck) <= self.platform.deck.snap_range() / 2.0
        };
        self.is_at(dock.stop) && !self.riders.iter().any(leaves_here)
    }

    /// The free standing place that is farthest from the way in, so that nobody has to pass those who boarded before.
    pub(super) fn free_place(&self, agent: &Agent, [entry, _]: [&Dock; 2], promised: &[Vec3]) -> Option<Vec3> {
        let sized = self.crowd.pathfinder().for_agent(agent.spec.size)?;
        let (deck, gate, spacing) = (sized.world(), entry.middle().deck, 2.0 * ELBOW_ROOM as f32 * agent.radius());
        let [min, max] = deck.mesh.bounds.map(|corner| deck.grid.lattice.position(corner.as_dvec2(), gate.y));
        let gaps = ((max - min) / spacing).floor().min(Vec3::splat(MOST_LISTED as f32));
        let share = |index: u32, gaps: f32| if gaps > 0.0 { index as f32 / gaps } else { 0.5 };
        let shares = (0..=gaps.x as u32).flat_map(|x| (0..=gaps.z as u32).map(move |z| (x, z)));
        let points = shares.map(|(x, z)| min + (max - min) * Vec3::new(share(x, gaps.x), 0.0, share(z, gaps.z)));
        let places = points.filter_map(|point| Some(deck.position(deck.floor_near(point, 0.0)?.into())));

        // An empty deck takes one rider, however small it is.
        let is_empty = self.riders.is_empty() && promised.is_empty();
        let taken =
            self.riders.iter().filter_map(|rider| Some((rider.place, self.crowd.agent(rider.stand_in)?.radius())));
        let taken = taken.chain(promised.iter().chain([&gate]).map(|&place| (place, agent.radius())));
        let is_free =
            |place: Vec3| taken.clone().all(|(other, radius)| other.distance(place) >= radius + agent.radius());
        let usable = places.filter(|&place| (is_empty || is_free(place)) && deck.is_reachable(gate, place));
        usable.max_by(|a, b| a.distance(gate).total_cmp(&b.distance(gate))).or(is_empty.then_some(gate))
    }

    /// Begins an agent's step aboard, unless someone is in the gate. Returns whether it did.
    pub(super) fn board(&mut self, id: AgentId, agent: &mut Agent, [entry, exit]: [&Dock; 2], place: Vec3) -> bool {
        let gate = entry.nearest(|gate| gate.floor.distance(agent.position));
        let is_in_gate = |(_, other): (_, &Agent)| other.position.distance(gate.deck) < other.radius() + agent.radius();
        let is_blocked = self.crowd.agents().any(is_in_gate);
        let Some(follower) = agent.follower.as_mut().filter(|_| !is_blocked) else { return false };
        let crossing = Crossing::new(LinkKind::Ride, [agent.position, exit.middle().floor], follower.take_off());
        (agent.traversal, agent.ride) = (Some(LinkTraversal::untimed(crossing)), Ride::Aboard);
        self.riders.push(Rider {
            id,
            stand_in: self.crowd.add(gate.deck, AgentSpec { control: Control::Free, algorithm: None, ..agent.spec }),
            at: self.pose.inverse().transform_point3(agent.position),
            place,
            exit: (exit.stop, exit.middle()),
            stage: Stage::SteppingOn(gate),
        });
        true
    }

    /// `index` is the platform's among those of the world.
    pub(super) fn step(&mut self, index: usize, outer: &mut Crowd, seconds: f32) {
        if self.riders.is_empty() {
            return;
        }
        // The searches on a deck are tiny.
        self.crowd.plan(u64::MAX);
        self.crowd.step(seconds);
        self.crowd.take_events();
        for mut rider in std::mem::take(&mut self.riders) {
            match self.step_rider(&mut rider, index, outer, seconds) {
                Some(()) => self.riders.push(rider),
                None => self.crowd.remove(rider.stand_in),
            }
        }
    }

    /// The best gate for a rider to leave by, if it may leave now, and whether the landing there is clear.
    fn way_off(&self, rider: &Rider, agent: &Agent, index: usize, outer: &Crowd) -> Option<(Gate, bool)> {
        let (stop, planned) = rider.exit;
        if !self.is_at(stop) || agent.drive.is_some() || agent.is_paused {
            return None;
        }
        let is_exit = |dock: &Dock| (dock.platform, dock.stop) == (index, stop);
        let (_, dock) = dock_at(outer.terrain.of(agent).world(), planned.floor, is_exit)?;
        let taken = taken_landings(outer, rider.id, agent);
        let is_clear = |gate: &Gate| taken.iter().all(|&(at, reach)| at.xz().distance(gate.floor.xz()) >= reach);
        let detour = |gate: &Gate| if is_clear(gate) { 0.0 } else { NEARBY as f32 * agent.radius() };
        let gate = dock.nearest(|gate| gate.deck.distance(rider.at) + detour(gate));
        Some((gate, is_clear(&gate)))
    }

    /// Returns `None` once the agent is no longer a rider.
    fn step_rider(&mut self, rider: &mut Rider, index: usize, outer: &mut Crowd, seconds: f32) -> Option<()> {
        let agent = outer.agent(rider.id).filter(|agent| agent.ride.is_on_deck())?;
        let (planned, way_off) = (rider.exit.1, self.way_off(rider, agent, index, outer));
        let (is_clear, gate) = (way_off.is_some_and(|(_, is_clear)| is_clear), way_off.map(|(gate, _)| gate));
        let is_ready = |gate: &Gate| {
            let across = self.pose.transform_point3(rider.at).distance(gate.floor);
            gate.deck.distance(rider.at) <= agent.rough_leeway() as f32 / 2.0
                && across / agent.spec.speed + REACTION_TIME as f32 <= self.stays_for
        };
        let ready = gate.filter(is_ready);

        let (agent, stand_in) = (member(&mut outer.slots, rider.id)?, self.crowd.agent_mut(rider.stand_in)?);
        stand_in.set_paused(agent.is_paused);
        let stride = if agent.is_paused { 0.0 } else { agent.spec.speed * seconds };
        let (before, to_deck) = (rider.at, self.pose.inverse());
        // One that the game moves has to catch up before it goes on to the next stage.
        let has_reached = |goal: Vec3| {
            let behind = to_deck.transform_point3(agent.position).xz().distance(goal.xz());
            before == goal && (agent.spec.control == Control::Crowd || behind <= agent.rough_leeway() as f32)
        };
        let mut turn_to = |goal: Vec3, control: Control| {
            stand_in.set_spec(AgentSpec { control, algorithm: None, ..agent.spec });
            stand_in.set_goal(Some(goal).filter(|_| control == Control::Crowd));
        };
        rider.stage = match (rider.stage, gate) {
            (Stage::SteppingOn(gate), _) if !has_reached(gate.deck) => Stage::SteppingOn(gate),
            (Stage::SteppingOff(gate), _) if has_reached(to_deck.transform_point3(gate.floor)) => {
                agent.end_traversal(&outer.terrain);
                agent.go_astray();
                agent.passage.look_again();
                return None;
            }
            (Stage::SteppingOff(gate), _) => Stage::SteppingOff(gate),
            (Stage::SteppingOn(_) | Stage::Exiting, None) => {
                turn_to(rider.place, Control::Crowd);
                Stage::Standing
            }
            (Stage::SteppingOn(_) | Stage::Standing, Some(gate)) => {
                turn_to(gate.deck, Control::Crowd);
                Stage::Exiting
            }
            (Stage::Exiting, Some(gate)) if is_clear && ready.is_some() => {
                turn_to(gate.deck, Control::Free);
                Stage::SteppingOff(gate)
            }
            (Stage::Exiting, Some(gate)) => {
                // Another gate may have become better, or it may have come to rest behind others who have since left.
                let has_new_gate = stand_in.goal.is_none_or(|goal| goal.distance(gate.deck) > agent.radius());
                if ready.is_none() && (has_new_gate || !(stand_in.is_under_way() || stand_in.wants_path)) {
                    stand_in.set_goal(Some(gate.deck));
                }
                Stage::Exiting
            }
            (Stage::Standing, None) => Stage::Standing,
        };
        stand_in.drive(agent.drive.map(|velocity| to_deck.transform_vector3(level_vector(velocity))));
        let (at, landing, share) = match rider.stage {
            Stage::SteppingOn(gate) => (before.move_towards(gate.deck, stride), None, 0.0),
            Stage::SteppingOff(gate) => {
                (before.move_towards(to_deck.transform_point3(gate.floor), stride), Some(gate), 1.0)
            }
            Stage::Standing | Stage::Exiting => (stand_in.position(), ready, 0.5),
        };
        rider.at = at;

        agent.ride = if landing.is_some() { Ride::Leaving } else { Ride::Aboard };
        let crossing = &mut agent.traversal.as_mut()?.crossing;
        (crossing.to, crossing.share) = (landing.unwrap_or(planned).floor, share);
        let (position, walking) = (self.pose.transform_point3(at), self.pose.transform_vector3(at - before) / seconds);
        if agent.spec.control == Control::Crowd {
            (agent.position, agent.at, agent.velocity) = (position, plan_view(position), plan_view(walking));
            agent.momentum = agent.velocity;
        }
        let catching_up = (position - agent.position) / REACTION_TIME as f32;
        agent.desired = plan_view(walking + catching_up).clamp_length_max(agent.top_speed());
        Some(())
    }
}

/// Where the others on a rider's storey stand or are stepping to, each with how far the rider must keep from there.
fn taken_landings(crowd: &Crowd, id: AgentId, own: &Agent) -> Vec<(Vec3, f32)> {
    let others = crowd.agents().filter(|&(other, agent)| other != id && agent.spec.is_solid && own.spec.is_solid);
    let places = others.flat_map(|(_, other)| {
        let stepping = other.crossing().filter(|crossing| other.ride == Ride::Leaving && crossing.share == 1.0);
        let places = [other.position].into_iter().chain(stepping.map(|crossing| crossing.to));
        places.map(|at| (at, own.radius() + other.radius()))
    });
    places.filter(|(at, _)| (at.y - own.position.y).abs() < own.height).collect()
}
