//! What every mesh search needs: the start and the goals, dead-end pruning, and building the final path.

use std::ops::Range;

use glam::{DVec2, Vec3};

use crate::common::geometry::Point;
use crate::mesh::{EdgeId, EdgeRing, HalfEdge, MeshLocation, NavMesh, PolygonId};
use crate::search::prepared::Vertices;
use crate::search::support::{Metric, ScratchSet};
use crate::search::{Context, Estimator, Guidance, TraceEvent};
use crate::world::{ConnectionId, LinkEnd, Location, NavWorld, Route};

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

/// The connections that have one of their ends in a polygon, and that the query's filter allows.
#[inline]
pub(super) fn connections_at<'a>(
    context: &Context<'a>,
    ring: EdgeRing,
    end: LinkEnd,
) -> impl Iterator<Item = ConnectionId> + use<'a> {
    let (links, costs) = (&context.world.links, context.costs);
    let all =
        if links.connections.is_empty() { &[] } else { links.with_end_in(context.world.mesh.polygon_of(ring), end) };
    all.iter().copied().filter(|&id| costs.allows(&links.connections[id]))
}

/// What a crowd adds to the cost of entering a polygon by an edge.
#[inline]
pub(super) fn jam_cost(context: &Context, edge: EdgeId) -> f64 {
    let jam = context.jam.filter(|jam| jam.portals.contains(&edge));
    jam.map_or(0.0, |jam| jam.cost / context.world.grid.lattice.metres(1.0))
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
pub(super) enum PathStep {
    Turn(MeshLocation),
    Connection(ConnectionId),
}

impl PathStep {
    /// The step at a vertex of the visibility graph. A landing has none, since its take-off stands for the link.
    #[inline]
    pub(super) fn at_vertex(vertices: &Vertices, vertex: u32) -> Option<Self> {
        match vertices.is_corner(vertex) {
            true => Some(Self::Turn(vertices.all[vertex as usize].location)),
            false => vertices.connection_at(vertex, LinkEnd::Takeoff).map(Self::Connection),
        }
    }
}

/// Fills in the route from the start to the goal.
pub(super) fn build_route(
    world: &NavWorld,
    route: &mut Route,
    [start, goal]: [MeshLocation; 2],
    backwards: impl Iterator<Item = PathStep>,
) {
    route.push(goal);
    for step in backwards {
        match step {
            PathStep::Turn(location) => route.push(location),
            PathStep::Connection(id) => {
                let [takeoff, landing] = world.links.connections[id].locations;
                route.push(landing);
                route.push_takeoff(takeoff, Some(id));
            }
        }
    }
    route.push(start);
    route.points.reverse();
}

#[derive(Default)]
pub(super) struct MeshQuery {
    pub(super) start: MeshLocation,
    pub(super) goals: Vec<MeshLocation>,
    /// The first edge of each polygon that has a goal, and the goal's index, in order. A goal on an edge or a vertex is
    /// in every polygon that meets there.
    goal_rings: Vec<(u32, u32)>,
    /// The dead-end polygons that the search may enter, each keyed by its first edge.
    allowed_dead_ends: ScratchSet,
    pub(super) estimator: Estimator,
}

impl MeshQuery {
    pub(super) fn begin(&mut self, context: &Context, guidance: Guidance, start: Location, goals: &[Location]) {
        let mesh = &context.world.mesh;
        self.start = start.on_mesh().unwrap_or_default();
        self.goals.clear();
        self.goal_rings.clear();
        self.allowed_dead_ends.reset(mesh.edges.limit());
        for (index, goal) in (0..).zip(goals.iter().filter_map(|goal| goal.on_mesh())) {
            self.goals.push(goal);
            for polygon in mesh.touching(goal) {
                self.goal_rings.push((mesh.ring(polygon).first, index));
                self.allow_dead_ends_to(mesh, polygon);
            }
        }
        self.goal_rings.sort_unstable();
        self.estimator.begin(context, guidance, start, goals);
    }

    /// The start, and the goal with this index.
    pub(super) fn start_and_goal(&self, goal: usize) -> [MeshLocation; 2] {
        [self.start, self.goals[goal]]
    }

    /// Lets the search enter the dead ends that lead to a polygon.
    pub(super) fn allow_dead_ends_to(&mut self, mesh: &NavMesh, innermost: PolygonId) {
        for polygon in std::iter::successors(Some(innermost), |&polygon| mesh.polygons[polygon].only_exit) {
            self.allowed_dead_ends.insert(mesh.ring(polygon).first);
        }
    }

    /// The estimated cost from a location to the nearest goal.
    #[inline(always)]
    pub(super) fn heuristic(&self, context: &Context, from: FloatLocation) -> f64 {
        self.estimator.at(context, Metric::Euclidean, from.point, || from.position(context.world))
    }

    /// The goals in a polygon, as indices for [`goal_at`](Self::goal_at). A goal is recognised by its polygon, because
    /// other storeys may share its position in plan view.
    #[inline(always)]
    pub(super) fn goals_in(&self, ring: EdgeRing) -> Range<usize> {
        match self.goal_rings[..] {
            [(only, _)] => 0..usize::from(only == ring.first),
            ref all => {
                all.partition_point(|goal| goal.0 < ring.first)..all.partition_point(|goal| goal.0 <= ring.first)
            }
        }
    }

    /// A goal's number and its location.
    pub(super) fn goal_at(&self, index: usize) -> (u32, MeshLocation) {
        let (_, goal) = self.goal_rings[index];
        (goal, self.goals[goal as usize])
    }

    /// Whether the search may pass a portal. It skips a dead end that holds neither the goal nor a link's take-off.
    #[inline]
    pub(super) fn may_enter(&self, world: &NavWorld, portal: &HalfEdge) -> bool {
        let links = &world.links;
        !portal.leads_to_dead_end()
            || self.allowed_dead_ends.contains(portal.ring_beyond().first)
            || (!links.connections.is_empty() && links.leads_to_takeoff(world.mesh.polygon_of(portal.ring_beyond())))
    }
}
