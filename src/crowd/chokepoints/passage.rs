//! The gates that lie ahead of one agent, and how it waits for them.

use glam::{DVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::gates::{self, Gate, GateId, Stretch};
use crate::common::geometry::nearest_on_segment;
use crate::common::link::LinkKind;
use crate::crowd::renumbering::Renumbering;
use crate::crowd::scales::{ELBOW_ROOM, GIVING_UP, LOOKAHEAD, MOST_LISTED, NEARBY, STANDOFF};
use crate::crowd::terrain::{Footing, Terrain};
use crate::crowd::{Agent, Control, plan_view};
use crate::mesh::MeshLocation;
use crate::search::Jam;

/// The widest gate, in radii. Even two throngs get through a wider one by forming lanes.
const WIDEST: f64 = 9.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Turn {
    /// No chokepoint is near.
    #[default]
    None,
    Go,
    /// It stops this many metres before the gate with this index.
    Wait(f32, u32),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::crowd) struct Passage {
    pub(super) gates: Vec<Gate>,
    /// How far it has looked: a spot, its distance from the path's end, and the number of waypoints after it.
    looked_to: Option<(MeshLocation, f32, u32)>,
    pub(super) turn: Turn,
    /// Whether it stands where there is no room to let anyone by.
    pub(super) is_hemmed_in: bool,
    /// The share of its speed that it gives up, so as to reach the chokepoint just after the one before it.
    pub(in crate::crowd) slowing: f32,
    /// How far the point that its line is measured from is from the end of its path.
    pub(in crate::crowd) front: f32,
    /// For how many seconds the other side has had the way.
    pub(super) kept_out: f32,
    /// For how many seconds it has been waiting or stuck here.
    pub(super) held_up: f32,
    /// How long it had been held up when it last looked for another way.
    last_detour: f32,
}

impl Passage {
    pub(in crate::crowd) fn is_refused(&self) -> bool {
        matches!(self.turn, Turn::Wait(..))
    }

    pub(in crate::crowd) fn has_way(&self) -> bool {
        self.turn == Turn::Go
    }

    /// Forgets the gates, for a new path or a new world. One that has the right of way keeps it.
    pub(in crate::crowd) fn look_again(&mut self) {
        self.gates.clear();
        self.looked_to = None;
    }

    /// Whether two agents will go the same way through the first gate that they share.
    pub(in crate::crowd) fn goes_with(&self, other: &Self) -> bool {
        let shared = |own: &Gate| {
            other.gates.iter().find(|gate| gate.id == own.id).map(|gate| gate.is_forward == own.is_forward)
        };
        self.gates.iter().find_map(shared) == Some(true)
    }

    fn forget_chokepoint(&mut self) {
        *self = Self { looked_to: self.looked_to, ..Self::default() };
    }

    /// It looks for another way each time that its wait has doubled.
    pub(in crate::crowd) fn wants_detour(&self) -> bool {
        self.held_up > GIVING_UP.max(2.0 * self.last_detour) && !self.gates.is_empty()
    }

    /// Whether a path goes round the chokepoint.
    pub(in crate::crowd) fn is_avoided_by(&self, waypoints: &[Vec3]) -> bool {
        let passes = |gate: &Gate, [from, to]: [Vec3; 2]| {
            let middle = plan_view(gate.middle);
            nearest_on_segment(plan_view(from), plan_view(to), middle).distance(middle) <= f64::from(gate.width) / 2.0
        };
        self.narrowest().is_some_and(|gate| !waypoints.array_windows().any(|&leg| passes(gate, leg)))
    }

    fn narrowest(&self) -> Option<&Gate> {
        self.gates.iter().min_by(|a, b| a.width.total_cmp(&b.width))
    }
}

impl Agent {
    /// Looks along its path. Returns whether it has gates to ask for.
    pub(in crate::crowd) fn approach_gates(&mut self, terrain: &Terrain) -> bool {
        let takes_part =
            self.spec.is_solid && self.spec.speed > 0.0 && self.spec.control != Control::Free && !self.is_paused;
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
        } else if let Some(spot) = self.spot {
            self.passage.is_hemmed_in = terrain.under(self).measure(spot, self.radius).1;
        }
        !self.passage.gates.is_empty()
    }

    /// The index of the world whose gates it uses. Sizes must agree on the gates, so all that fit in the main world use
    /// that.
    fn size_for_gates(&self, terrain: &Terrain) -> u16 {
        if self.radius as f32 >= terrain.main().world().settings.agent.radius { 0 } else { self.footing().size }
    }

    pub(in crate::crowd) fn renumber_gates(&mut self, terrain: &Terrain, numbers: &Renumbering) {
        let size = self.size_for_gates(terrain).into();
        if let Some((spot, ..)) = &mut self.passage.looked_to {
            numbers.polygon(size, &mut spot.polygon);
        }
        for gate in &mut self.passage.gates {
            if let GateId::Wall(size, wall, _) = &mut gate.id {
                numbers.edge((*size).into(), wall);
            }
        }
    }

    /// Drops the gates that it has passed, and finds those that have come into range. A narrow place is followed to its
    /// far end.
    fn look_for_gates(&mut self, terrain: &Terrain) {
        let (Some(follower), true) = (&self.follower, self.traversal.is_none()) else { return };
        let (remaining, footing, main) = (follower.remaining(self.at), self.footing(), terrain.main().world());
        let size = self.size_for_gates(terrain);
        let radius = self.radius.max(main.grid.lattice.cell_size() / 2.0);
        let range = (LOOKAHEAD * radius).max(2.0 * self.braking_distance());
        let Passage { gates, looked_to, .. } = &mut self.passage;
        gates.retain(|gate| f64::from(gate.remaining) < remaining + self.radius);
        if looked_to.is_some_and(|(_, left, to_come)| to_come == 0 || remaining - f64::from(left) >= range) {
            return;
        }

        let (waypoints, legs) = (follower.waypoints_ahead(), follower.legs_ahead());
        let mut ground = terrain.ground(Footing { size, ..footing });
        let is_ahead = |&(_, left, to_come): &(MeshLocation, f32, u32)| {
            f64::from(left) <= remaining && to_come as usize <= waypoints.len()
        };
        let here = || self.spot.filter(|_| size == footing.size).or_else(|| ground.locate(self.position, None));
        let start = || Some((here()?, remaining as f32, waypoints.len() as u32));
        let Some((mut spot, mut left, mut to_come)) = looked_to.filter(is_ahead).or_else(start) else { return };

        let must_go_on = |gates: &[Gate], left: f32| {
            let is_open_ended = |gate: &Gate| {
                f64::from(gate.width) < ELBOW_ROOM * 4.0 * radius && f64::from(gate.remaining - left) < NEARBY * radius
            };
            gates.len() < MOST_LISTED
                && (remaining - f64::from(left) < range || gates.last().is_some_and(is_open_ended))
        };
        while to_come > 0 && must_go_on(gates, left) {
            let next = waypoints.len() - to_come as usize;
            let (from, waypoint) = (ground.plan(spot), plan_view(waypoints[next]));
            let to = from.move_towards(waypoint, LOOKAHEAD * radius);
            let stretch = Stretch { from: spot, to, remaining: left.into() };
            gates::find(&mut ground, size, &stretch, WIDEST * radius, gates);
            // It counts on even if a wall is in the way, so the look always ends.
            let beyond =
                to.distance(waypoint).min(f64::from(left - legs[next].remaining) - LOOKAHEAD * radius).max(0.0);
            (spot, left) = (ground.go(spot, to), legs[next].remaining + beyond as f32);
            if beyond > 0.0 {
                continue;
            }
            to_come -= 1;
            match follower.link_from(next) {
                None => {}
                // A dock has a queue of its own, and what lies beyond is a ride away.
                Some(link) if link.kind == LinkKind::Ride => to_come = 0,
                Some(link) => {
                    let ends = [waypoints[next], waypoints[next + 1]];
                    let is_forward = ground.world.links.is_forward(link.link, ends);
                    gates.extend([0, 1].map(|end| Gate {
                        id: GateId::Link(link.link),
                        is_forward,
                        is_held: false,
                        middle: ends[end],
                        heading: (ends[1] - ends[0]).xz().normalize_or_zero(),
                        width: 0.0,
                        remaining: legs[next + end].remaining,
                    }));
                    (spot, left) = (ground.locate(ends[1], None).unwrap_or(spot), legs[next + 1].remaining);
                }
            }
        }
        *looked_to = Some((spot, left, to_come));
    }

    /// Where it should stand, if it must wait: beside the lane that the other side will come out by, and behind those
    /// who are before it. Also how much farther along its path it may go.
    pub(in crate::crowd) fn place_in_queue(&self) -> Option<(Option<DVec2>, f64)> {
        let Turn::Wait(distance, index) = self.passage.turn else { return None };
        let (gate, distance) = (self.passage.gates.get(index as usize)?, f64::from(distance));
        let to_go = f64::from(self.remaining_distance() - gate.remaining);
        let (offset, heading) = (self.at - plan_view(gate.middle), gate.heading.as_dvec2());
        let (before, aside) = (-offset.dot(heading), heading.perp_dot(offset));
        let lane = f64::from(gate.width).max(2.0 * self.radius) / 2.0 + self.radius;
        // It never backs up to let in someone who is before it in the queue.
        let back = distance.min(before.max(STANDOFF * self.radius));
        // It makes up for that by standing farther out.
        let side = aside.abs().clamp(lane, lane + distance - back).copysign(aside);
        let is_in_sight = offset.length() > to_go - self.radius;
        let place = plan_view(gate.middle) - heading * back + heading.perp() * side;
        Some((is_in_sight.then_some(place), to_go - distance))
    }

    /// The portals of its chokepoint, for the next search to avoid. A detour may cost up to the time already spent there.
    pub(in crate::crowd) fn jam(&mut self, terrain: &Terrain) -> Jam {
        self.passage.last_detour = self.passage.held_up;
        let mut ground = terrain.under(self);
        let (mesh, mut portals) = (&ground.world.mesh, Vec::new());
        if let Some(gate) = self.passage.narrowest()
            && let Some(spot) = ground.locate(gate.middle, None)
        {
            let reach = (f64::from(gate.width) + 2.0 * self.radius) / ground.unit;
            ground.query().walls_near(spot, reach, |_, _| {});
            let edges = ground.reached.iter().flat_map(|&polygon| mesh.edge_ids(polygon).zip(mesh.sides(polygon)));
            let is_near = |end: &DVec2| end.distance(spot.point.as_dvec2()) < reach;
            portals.extend(
                edges.filter(|(_, edge)| edge.neighbour.is_some() && edge.ends().iter().all(is_near)).map(|(id, _)| id),
            );
        }
        Jam { portals, cost: f64::from(self.passage.held_up) * self.top_speed() }
    }
}
