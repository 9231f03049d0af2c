//! What every mesh search needs: the start and the goal, dead-end pruning, and building the final path.

use glam::{DVec2, Vec3};

use crate::common::geometry::{Point, length};
use crate::mesh::{EdgeRing, HalfEdge, MeshLocation, NavMesh, PolygonId};
use crate::search::context::Context;
use crate::search::support::cheap_links::{CheapLinks, PricedLink};
use crate::search::support::costs::mesh_connection_cost;
use crate::search::support::scratch_map::ScratchSet;
use crate::search::trace::TraceEvent;
use crate::world::{ConnectionId, Location, NavWorld, PathSections, RawPath};

/// Room for this many turns saves most paths from reallocating as they are collected.
pub(super) const TYPICAL_TURNS: usize = 16;

/// Like a `MeshLocation`, but its point need not be on the lattice.
#[derive(Clone, Copy, Default)]
pub(super) struct FloatLocation {
    pub(super) polygon: PolygonId,
    pub(super) point: DVec2,
}

impl FloatLocation {
    pub(super) fn position(self, world: &NavWorld) -> Vec3 {
        world.mesh_position(self.polygon, self.point)
    }
}

impl From<MeshLocation> for FloatLocation {
    #[inline]
    fn from(location: MeshLocation) -> Self {
        Self { polygon: location.polygon, point: location.point.as_dvec2() }
    }
}

pub(super) fn opened_event(
    world: &NavWorld,
    node: u32,
    [at, parent]: [FloatLocation; 2],
    g_and_h: [f64; 2],
    interval: Option<[DVec2; 2]>,
) -> TraceEvent {
    let [g, h] = g_and_h.map(|units| world.grid.lattice.metres(units) as f32);
    let interval = interval.map(|ends| ends.map(|end| world.mesh_position(at.polygon, end)));
    TraceEvent::Opened { node, position: at.position(world), parent: parent.position(world), g, h, interval }
}

/// The connections that take off from a polygon, and that the query's filter allows.
#[inline]
pub(super) fn connections_leaving(context: &Context, ring: EdgeRing) -> impl Iterator<Item = ConnectionId> {
    let links = &context.world.links;
    let all = if links.connections.is_empty() { &[] } else { links.leaving(context.world.mesh.polygon_of(ring)) };
    all.iter().copied().filter(|&id| context.costs.allows(&links.connections[id]))
}

/// The nearest lattice point that is exactly on a portal, and so lies in the polygons on both sides.
pub(super) fn snap_to_portal([a, b]: [Point; 2], point: DVec2) -> Point {
    /// A portal of a ready-made mesh may pass through fewer lattice points than this. Snapping to one could then move
    /// the point a long way, so it is only rounded.
    const MIN_LATTICE_POINTS: i64 = 64;

    // The lattice points divide the portal into gcd(dx, dy) equal steps. This is Euclid's algorithm.
    let (mut steps, mut remainder) = ((b - a).x.abs(), (b - a).y.abs());
    while remainder != 0 {
        (steps, remainder) = (remainder, steps % remainder);
    }
    if steps < MIN_LATTICE_POINTS {
        return point.round().as_i64vec2();
    }
    let step = (b - a) / steps;
    a + step * ((point - a.as_dvec2()).dot(step.as_dvec2()) / step.as_dvec2().length_squared()).round() as i64
}

/// One step of a path between its start and its goal.
pub(crate) enum PathStep {
    Turn(MeshLocation),
    Connection(ConnectionId),
}

#[derive(Default)]
pub(super) struct MeshQuery {
    pub(super) start: MeshLocation,
    pub(super) goal: MeshLocation,
    /// A goal on an edge or a vertex is in every polygon that meets there.
    goal_rings: Vec<EdgeRing>,
    /// The dead-end polygons that the search may enter, each keyed by its first edge.
    allowed_dead_ends: ScratchSet,
    pub(super) cheap_links: CheapLinks,
    /// Scratch space for lists of polygons.
    pub(super) polygons: Vec<PolygonId>,
}

impl MeshQuery {
    pub(super) fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let (world, mesh, costs) = (&*context.world, &context.world.mesh, &context.costs);
        let [Location::Mesh(start), Location::Mesh(goal)] = ends else { return };
        (self.start, self.goal) = (start, goal);
        self.allowed_dead_ends.reset(mesh.edges.limit());
        self.allow_dead_ends_to(mesh, goal);
        self.goal_rings.clear();
        self.goal_rings.extend(self.polygons.iter().map(|&polygon| mesh.ring(polygon)));
        let priced = world.links.priced.iter().filter(|&&id| costs.allows(&world.links.connections[id])).map(|&id| {
            let [takeoff, landing] = world.links.connections[id].locations.map(|end| end.point.as_dvec2());
            PricedLink { takeoff, landing, cost: mesh_connection_cost(world, id) }
        });
        self.cheap_links = CheapLinks::new(goal.point.as_dvec2(), priced, |a, b| costs.cheapest * a.distance(b));
    }

    /// Lets the search enter the dead ends that lead to a location. Leaves the location's own polygons in `polygons`.
    pub(super) fn allow_dead_ends_to(&mut self, mesh: &NavMesh, location: MeshLocation) {
        mesh.touching(location, &mut self.polygons);
        for &innermost in &self.polygons {
            for polygon in std::iter::successors(Some(innermost), |&polygon| mesh.polygons[polygon].only_exit) {
                self.allowed_dead_ends.insert(mesh.ring(polygon).first);
            }
        }
    }

    /// A lower bound on the cost from a point to the goal, if all floor costs 1.
    #[inline]
    pub(super) fn heuristic(&self, point: Point) -> f64 {
        self.cheap_links.lower_bound(length(self.goal.point - point), |takeoff| takeoff.distance(point.as_dvec2()))
    }

    /// The goal is recognised by its polygon, because other storeys may share its position in plan view.
    #[inline]
    pub(super) fn contains_goal(&self, ring: EdgeRing) -> bool {
        self.goal_rings.iter().any(|goal| goal.first == ring.first)
    }

    /// Whether the search may pass a portal. It skips a dead end that holds neither the goal nor a link's take-off.
    #[inline]
    pub(super) fn may_enter(&self, world: &NavWorld, portal: &HalfEdge) -> bool {
        let links = &world.links;
        !portal.leads_to_dead_end()
            || self.allowed_dead_ends.contains(portal.ring_beyond().first)
            || (!links.connections.is_empty() && links.leads_to_takeoff(world.mesh.polygon_of(portal.ring_beyond())))
    }

    /// The path from the start, through `steps`, to the goal.
    pub(super) fn build_path(&self, world: &NavWorld, steps: impl IntoIterator<Item = PathStep>) -> RawPath {
        let (mut sections, mut section, mut connections) = (Vec::new(), Vec::with_capacity(TYPICAL_TURNS), Vec::new());
        section.push(self.start);
        for step in steps {
            match step {
                PathStep::Turn(location) => section.push(location),
                PathStep::Connection(id) => {
                    let [takeoff, landing] = world.links.connections[id].locations;
                    section.push(takeoff);
                    sections.push(std::mem::replace(&mut section, vec![landing]));
                    connections.push(id);
                }
            }
        }
        section.push(self.goal);
        sections.push(section);
        RawPath { sections: PathSections::Mesh(sections), connections, surcharge: 0.0 }
    }
}
