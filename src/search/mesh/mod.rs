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
use crate::mesh::{EdgeRing, MeshLocation, NavMesh, PackedVertex, PolygonId};
use crate::world::{ConnectionId, Location, NavWorld, PathSections, RawPath};

/// A point of a polygon that need not be on the lattice.
type Place = (PolygonId, DVec2);

fn place(location: MeshLocation) -> Place {
    (location.polygon, location.point.as_dvec2())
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

fn connection_cost(world: &NavWorld, connection: ConnectionId) -> f64 {
    let connection = &world.links.connections[connection];
    let in_units = |metres: f32| f64::from(metres) / world.grid.lattice.metres(1.0);
    connection.link.cost.map_or_else(|| length(connection.locations[1].point - connection.locations[0].point), in_units)
}

/// The connections that take off from a polygon, and that this query may take.
#[inline]
fn connections_leaving(context: &Context, ring: EdgeRing) -> impl Iterator<Item = ConnectionId> {
    let links = &context.world.links;
    let connections =
        if links.connections.is_empty() { &[] } else { links.leaving(context.world.mesh.polygon_of(ring)) };
    connections.iter().copied().filter(|&connection| context.costs.allows(&links.connections[connection]))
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
    Turn(MeshLocation),
    Connection(ConnectionId),
}

#[derive(Default)]
pub(super) struct MeshQuery {
    start: MeshLocation,
    goal: MeshLocation,
    /// A goal on an edge or a vertex is in every polygon that meets there.
    goal_rings: Vec<EdgeRing>,
    /// The first edge of each polygon of the dead ends that lead to the goal.
    towards_goal: Stamped<()>,
    shortcuts: Shortcuts,
    /// Scratch space.
    touching: Vec<PolygonId>,
}

impl MeshQuery {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let (world, mesh, costs) = (&*context.world, &context.world.mesh, &context.costs);
        let [Location::Mesh(start), Location::Mesh(goal)] = ends else { return };
        (self.start, self.goal) = (start, goal);
        self.towards_goal.reset(mesh.edges.limit());
        self.open_way_to(mesh, goal);
        self.goal_rings.clear();
        self.goal_rings.extend(self.touching.iter().map(|&polygon| mesh.ring(polygon)));
        let priced =
            world.links.priced.iter().filter(|&&connection| costs.allows(&world.links.connections[connection]));
        let priced = priced.map(|&connection| {
            (
                world.links.connections[connection].locations.map(|end| end.point.as_dvec2()),
                connection_cost(world, connection),
            )
        });
        self.shortcuts = Shortcuts::new(goal.point.as_dvec2(), priced, |from, to| costs.cheapest * from.distance(to));
    }

    /// Makes the dead ends that lead to a location worth entering, and leaves its polygons in `touching`.
    fn open_way_to(&mut self, mesh: &NavMesh, location: MeshLocation) {
        mesh.touching(location, &mut self.touching);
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
    fn holds_goal(&self, ring: EdgeRing) -> bool {
        self.goal_rings.iter().any(|goal| goal.first == ring.first)
    }

    /// Whether a portal leads anywhere but into a dead end without the goal or a link.
    #[inline]
    fn is_worth_passing(&self, world: &NavWorld, portal: &PackedVertex) -> bool {
        !portal.leads_to_dead_end
            || self.towards_goal.get(portal.neighbour.first).is_some()
            || (!world.links.connections.is_empty()
                && world.links.leads_to_takeoff(world.mesh.polygon_of(portal.neighbour)))
    }

    fn route(&self, world: &NavWorld, moves: impl IntoIterator<Item = Move>) -> RawPath {
        let (mut sections, mut section, mut connections) = (Vec::new(), Vec::with_capacity(16), Vec::new());
        section.push(self.start);
        for next in moves {
            match next {
                Move::Turn(location) => section.push(location),
                Move::Connection(connection) => {
                    let [takeoff, landing] = world.links.connections[connection].locations;
                    section.push(takeoff);
                    sections.push(std::mem::replace(&mut section, vec![landing]));
                    connections.push(connection);
                }
            }
        }
        section.push(self.goal);
        sections.push(section);
        RawPath { sections: PathSections::Mesh(sections), connections, surcharge: 0.0 }
    }
}
