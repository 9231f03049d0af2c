//! Platforms to ride, the docks where they meet the floor, and the links between those docks.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::carve::{Radius, WideWorld};
use super::{NavWorld, Polygon};
use crate::common::convex;
use crate::common::link::{Link, LinkKind};
use crate::common::obstacle::NavObstacle;
use crate::common::settings::{BakeSettings, SettingError};
use crate::mesh::{Edge, PolygonId};

/// The widest gap between a deck and the floor that an agent steps over, as a share of its height. It is 0.2 m for a
/// height of 1.8 m.
const GAP_PER_HEIGHT: f32 = 1.0 / 9.0;

/// A step across is within 60 degrees of square to both edges, so it never runs along the gap. This is the cosine.
const FACING: f64 = 0.5;

/// A wait or a ride costs what an agent could walk in the time, at this speed in metres a second.
const WALKING_SPEED: f32 = 2.0;

/// The most stops of one platform. Every pair of docks gets a link.
const MAX_STOPS: usize = 64;

/// A lift, a ferry or any other deck that carries agents between stops. See [`NavWorld::with_platforms`].
///
/// The deck is a small world in its own frame. At each stop, it docks wherever its edge is level with the floor and
/// close to it. Each pair of docks gets a [ride](LinkKind::Ride) link, which costs the expected wait and the trip. The
/// game moves the platform, and [tells the crowd](crate::crowd::Crowd::move_platform) where it is.
#[derive(Clone, Debug)]
pub struct Platform {
    pub(crate) deck: Arc<NavWorld>,
    stops: Arc<[Affine3A]>,
    pub(crate) travel: f32,
    pub(crate) pause: f32,
}

/// A stretch of a deck's edge that meets the floor at one stop.
#[derive(Clone, Debug)]
pub(crate) struct Dock {
    /// An index among the world's platforms.
    pub(crate) platform: usize,
    pub(crate) stop: usize,
    /// The places along it, about a cell apart.
    pub(crate) gates: Vec<Gate>,
}

/// One place to step on or off a deck.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Gate {
    pub(crate) floor: Vec3,
    /// In the deck's frame.
    pub(crate) deck: Vec3,
}

impl Dock {
    /// The gate whose distance is least.
    pub(crate) fn nearest(&self, distance: impl Fn(&Gate) -> f32) -> Gate {
        self.gates.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(self.middle())
    }

    /// The gate that rides are planned through.
    pub(crate) fn middle(&self) -> Gate {
        self.gates[self.gates.len() / 2]
    }
}

impl PartialEq for Platform {
    /// A platform is equal only to its clones.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stops, &other.stops)
    }
}

impl Platform {
    /// A platform that goes through its stops to the last, and back again. It takes `travel` seconds from one stop to
    /// the next, and waits `pause` seconds at each. Those times only price its rides.
    ///
    /// Bake the deck with the settings of the world. A stop may move it and turn it about Y, but not tilt or scale it.
    pub fn new(deck: NavWorld, stops: &[Affine3A], travel: f32, pause: f32) -> Result<Self, SettingError> {
        let (check, count) = (SettingError::check, stops.len());
        check("a platform's number of stops", count as f32, (1..=MAX_STOPS).contains(&count), "from 1 to 64")?;
        for (name, seconds) in [("a platform's travel time", travel), ("a platform's pause", pause)] {
            check(name, seconds, (0.0..f32::INFINITY).contains(&seconds), "finite, and 0 or more seconds")?;
        }
        for (number, stop) in (0u8..).zip(stops) {
            let (scale, rotation, _) = stop.to_scale_rotation_translation();
            let is_upright = scale.abs_diff_eq(Vec3::ONE, 1e-3) && (rotation * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-3);
            let requirement = "none: a stop must be finite, upright and not scaled";
            check("the index of a faulty stop", number.into(), stop.is_finite() && is_upright, requirement)?;
        }
        Ok(Self { deck: deck.into(), stops: stops.into(), travel, pause })
    }

    /// The platform's position and rotation at each stop.
    pub fn stops(&self) -> &[Affine3A] {
        &self.stops
    }

    /// The floor of the platform, in its own frame.
    pub fn deck(&self) -> &NavWorld {
        &self.deck
    }

    pub(super) fn for_other_size(&self, other: usize) -> Self {
        Self { deck: self.deck.other_sizes.get(other).unwrap_or(&self.deck).clone(), ..self.clone() }
    }

    pub(super) fn widened(&self, metres: f32) -> Self {
        match Radius::new(metres, &self.deck).ok().filter(|&radius| radius != Radius::BAKED) {
            Some(radius) => Self { deck: WideWorld::new(self.deck.clone(), radius).completed().world, ..self.clone() },
            None => self.clone(),
        }
    }

    /// For each stop, the space that the deck and its riders take. Nobody else may stand there, since the deck is
    /// sometimes away and sometimes arriving.
    pub(super) fn footprints(&self) -> impl Iterator<Item = NavObstacle> {
        let agent = self.deck.settings.agent;
        let corners = self.deck.polygons().flat_map(Polygon::sides).map(|side| side.ends()[0]);
        let space = NavObstacle::around(corners.flat_map(|corner| [corner, corner + Vec3::Y * agent.height]));
        let space = space.map(|space| space.grown(agent.radius));
        self.stops.iter().filter_map(move |&stop| space.as_ref().ok()?.transformed(stop).ok())
    }

    /// The platform's docks in a world, where it has this index.
    pub(super) fn docks(&self, index: usize, world: &NavWorld) -> Vec<Dock> {
        let mut docks: Vec<Dock> = Vec::new();
        let (deck, mesh) = (&*self.deck, &self.deck.mesh);
        let ends = |Edge { from, to, polygon, .. }| [from, to].map(|end| deck.mesh_position(polygon, end.as_dvec2()));
        let edges: Vec<[Vec3; 2]> = ledges(deck, mesh.polygon_ids()).map(ends).collect();
        for (stop, &pose) in self.stops.iter().enumerate() {
            let mut gates: Vec<Gate> = edges.iter().flat_map(|&edge| gates_along(edge, pose, world)).collect();
            let spacing = 2.0 * world.settings.cell_size();
            while let Some(first) = gates.pop() {
                let mut run = std::collections::VecDeque::from([first]);
                let mut take_beside = |end: Gate| {
                    let gaps = gates.iter().map(|gate| gate.floor.distance(end.floor)).enumerate();
                    let (nearest, _) = gaps.filter(|&(_, gap)| gap <= spacing).min_by(|a, b| a.1.total_cmp(&b.1))?;
                    Some(gates.remove(nearest))
                };
                while let Some(gate) = take_beside(run[0]) {
                    run.push_front(gate);
                }
                while let Some(gate) = take_beside(run[run.len() - 1]) {
                    run.push_back(gate);
                }
                docks.push(Dock { platform: index, stop, gates: run.into() });
            }
        }
        docks
    }

    /// The ride from one of the platform's docks to another, if the deck leads from the one to the other.
    pub(super) fn ride(&self, from: &Dock, to: &Dock) -> Option<Link> {
        let [on, off] = [from.middle(), to.middle()];
        let round_trip = 2.0 * (self.stops.len() - 1) as f32 * (self.travel + self.pause);
        let away = (round_trip - self.pause).max(0.0);
        let wait = if away > 0.0 { away * away / (2.0 * round_trip) } else { 0.0 };
        let trip = (from.stop.abs_diff(to.stop) as f32 * (self.travel + self.pause) - self.pause).max(0.0);
        let steps = |dock: &Dock, gate: Gate| self.stops[dock.stop].transform_point3(gate.deck).distance(gate.floor);
        let cost = (wait + trip) * WALKING_SPEED + steps(from, on) + on.deck.distance(off.deck) + steps(to, off);
        self.deck
            .is_reachable(on.deck, off.deck)
            .then(|| Link::one_way(LinkKind::Ride, on.floor, off.floor).with_cost(cost))
    }
}

/// The walls of some polygons that have nothing tall beyond them. An imported mesh does not say, so all its walls count.
fn ledges(world: &NavWorld, polygons: impl IntoIterator<Item = PolygonId>) -> impl Iterator<Item = Edge> {
    let walls = world.mesh.walls_of(polygons);
    walls.filter(|&wall| world.is_ready_made || !world.mesh.edges[wall].is_cover()).map(|wall| world.mesh.edge(wall))
}

/// The places along an edge of a deck that have a ledge of the world's floor just beyond them.
fn gates_along(edge @ [from, to]: [Vec3; 2], pose: Affine3A, world: &NavWorld) -> Vec<Gate> {
    let NavWorld { settings: BakeSettings { agent, .. }, mesh, grid, .. } = world;
    let cell = world.settings.cell_size();
    // Each mesh may be half a cell short of its radius from its ledge.
    let stride = grid.lattice.in_units(2.0 * agent.radius + GAP_PER_HEIGHT * agent.height + cell);
    let [first, last] = edge.map(|end| grid.lattice.units(pose.transform_point3(end)));
    let polygons = mesh.polygons_in_box(convex::padded(convex::bounds(&[first, last]), stride));
    let ledges: Vec<Edge> = ledges(world, polygons).collect();

    let (count, outward) = ((from.distance(to) / cell).ceil(), (first - last).perp().normalize_or_zero());
    let gate = |index: u32| {
        let deck = from.lerp(to, (index as f32 + 0.5) / count);
        let start = pose.transform_point3(deck);
        let point = grid.lattice.units(start);
        let across = ledges.iter().filter_map(|ledge| {
            let nearest = ledge.nearest_to(point);
            let (direction, distance) = (nearest - point).normalize_and_length();
            let floor = world.position(mesh.nearest_in(ledge.polygon, nearest.as_i64vec2()).into());
            let is_facing = direction.dot(outward).min(direction.dot(ledge.inward())) >= FACING;
            (distance <= stride && (floor.y - start.y).abs() <= agent.step).then_some((distance, is_facing, floor))
        });
        across.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|own| own.1).map(|(.., floor)| Gate { floor, deck })
    };
    (0..count as u32).filter_map(gate).collect()
}
