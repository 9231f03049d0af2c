//! The searches on the mesh, and what they share: the ends, and which polygons are worth entering.
//!
//! Costs are in lattice units.

mod astar;
mod interval;
mod lookout;

mod corner_graph;
mod funnel;
mod jps;
mod polyanya;
mod portals;
mod refraction;
mod theta;

use glam::DVec2;

pub(super) use astar::Corridor;
pub(super) use corner_graph::CornerGraph;
pub(super) use jps::CornerJumps;
pub(super) use polyanya::Polyanya;
pub(super) use portals::PortalSearch;
pub(super) use theta::SightLines;

use super::shortcuts::Shortcuts;
use super::stamped::Stamped;
use super::{Context, TraceEvent};
use crate::common::geometry::{Point, length};
use crate::mesh::{MeshSpot, NavMesh, PolygonId, Ring, Vertex};
use crate::world::{HopId, NavWorld, Route, Runs, Spot};

/// A point of a polygon that need not be on the lattice.
type Place = (PolygonId, DVec2);

fn place(spot: MeshSpot) -> Place {
    (spot.polygon, spot.point.as_dvec2())
}

fn opened(
    world: &NavWorld,
    node: u32,
    places: [Place; 2],
    costs: [f64; 2],
    interval: Option<[DVec2; 2]>,
) -> TraceEvent {
    let [position, parent] = places.map(|(polygon, point)| world.mesh_position(polygon, point));
    let [g, h] = costs.map(|units| world.grid.lattice.metres(units) as f32);
    let interval = interval.map(|ends| ends.map(|end| world.mesh_position(places[0].0, end)));
    TraceEvent::Opened { node, position, parent, g, h, interval }
}

fn hop_cost(world: &NavWorld, hop: HopId) -> f64 {
    let hop = &world.links.hops[hop];
    let in_units = |metres: f32| f64::from(metres) / world.grid.lattice.metres(1.0);
    hop.link.cost.map_or_else(|| length(hop.spots[1].point - hop.spots[0].point), in_units)
}

/// The hops that take off from a polygon, and that this query may take.
#[inline]
fn hops_leaving(context: &Context, ring: Ring) -> impl Iterator<Item = HopId> {
    let links = &context.world.links;
    let hops = if links.hops.is_empty() { &[] } else { links.leaving(context.world.mesh.polygon_of(ring)) };
    hops.iter().copied().filter(|&hop| context.costs.takes(&links.hops[hop]))
}

/// The nearest lattice point that is exactly on a portal, so that it lies in the polygons on both sides. A portal of a
/// ready-made mesh may have too few of those, and then plain rounding has to do.
fn onto_portal([a, b]: [Point; 2], point: DVec2) -> Point {
    const ENOUGH: i64 = 64;
    let (mut steps, mut rest) = ((b - a).x.abs(), (b - a).y.abs());
    while rest != 0 {
        (steps, rest) = (rest, steps % rest);
    }
    if steps < ENOUGH {
        return point.round().as_i64vec2();
    }
    let step = (b - a) / steps;
    a + step * ((point - a.as_dvec2()).dot(step.as_dvec2()) / step.as_dvec2().length_squared()).round() as i64
}

/// Something that a route does between its start and its goal.
pub(super) enum Move {
    Turn(MeshSpot),
    Hop(HopId),
}

#[derive(Default)]
pub(super) struct MeshQuery {
    start: MeshSpot,
    goal: MeshSpot,
    /// A goal on an edge or a vertex is in every polygon that meets there.
    goal_rings: Vec<Ring>,
    /// The first edge of each polygon of the dead ends that lead to the goal.
    towards_goal: Stamped<()>,
    shortcuts: Shortcuts,
    /// Scratch space.
    touching: Vec<PolygonId>,
}

impl MeshQuery {
    fn begin(&mut self, context: &Context, ends: [Spot; 2]) {
        let (world, mesh, costs) = (&*context.world, &context.world.mesh, &context.costs);
        let [Spot::Mesh(start), Spot::Mesh(goal)] = ends else { return };
        (self.start, self.goal) = (start, goal);
        self.towards_goal.reset(mesh.edges.limit());
        self.open_way_to(mesh, goal);
        self.goal_rings.clear();
        self.goal_rings.extend(self.touching.iter().map(|&polygon| mesh.ring(polygon)));
        let priced = world.links.priced.iter().filter(|&&hop| costs.takes(&world.links.hops[hop]));
        let priced =
            priced.map(|&hop| (world.links.hops[hop].spots.map(|end| end.point.as_dvec2()), hop_cost(world, hop)));
        self.shortcuts = Shortcuts::new(goal.point.as_dvec2(), priced, |from, to| costs.cheapest * from.distance(to));
    }

    /// Makes the dead ends that lead to a spot worth entering, and leaves its polygons in `touching`.
    fn open_way_to(&mut self, mesh: &NavMesh, spot: MeshSpot) {
        mesh.touching(spot, &mut self.touching);
        for &last in &self.touching {
            for polygon in std::iter::successors(Some(last), |&polygon| mesh.polygons[polygon].only_exit) {
                self.towards_goal.set(mesh.ring(polygon).first, ());
            }
        }
    }

    /// The least that can remain from a point, where all floor costs 1.
    #[inline]
    fn least_from(&self, point: Point) -> f64 {
        self.shortcuts.bound(length(self.goal.point - point), |takeoff| takeoff.distance(point.as_dvec2()))
    }

    /// The goal is told by polygon, never by position, which it may share with other storeys.
    #[inline]
    fn holds_goal(&self, ring: Ring) -> bool {
        self.goal_rings.iter().any(|goal| goal.first == ring.first)
    }

    /// Whether a portal leads anywhere but into a dead end without the goal or a link.
    #[inline]
    fn is_worth_passing(&self, world: &NavWorld, portal: &Vertex) -> bool {
        !portal.leads_to_dead_end
            || self.towards_goal.get(portal.beyond.first).is_some()
            || (!world.links.hops.is_empty() && world.links.is_approach(world.mesh.polygon_of(portal.beyond)))
    }

    fn route(&self, world: &NavWorld, moves: impl IntoIterator<Item = Move>) -> Route {
        let (mut runs, mut run, mut hops) = (Vec::new(), Vec::with_capacity(16), Vec::new());
        run.push(self.start);
        for next in moves {
            match next {
                Move::Turn(spot) => run.push(spot),
                Move::Hop(hop) => {
                    let [takeoff, landing] = world.links.hops[hop].spots;
                    run.push(takeoff);
                    runs.push(std::mem::replace(&mut run, vec![landing]));
                    hops.push(hop);
                }
            }
        }
        run.push(self.goal);
        runs.push(run);
        Route { runs: Runs::Mesh(runs), hops, surcharge: 0.0 }
    }
}
