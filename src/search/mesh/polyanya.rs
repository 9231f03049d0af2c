//! Polyanya: shortest paths at any angle, directly on the mesh.
//!
//! A node is a root, the last point at which the path turned, and an interval: the part of a portal that can be seen
//! from the root. Expanding a node projects that view across the next polygon, like light through a door. The light
//! never bends, except at an obstacle's corner, which becomes the root for the shadow behind it. Root-level pruning
//! keeps only the cheapest arrival at each corner, which keeps the search small.
//!
//! An interval is also dropped when all of it can be reached more cheaply through a corner at one end of its portal, as
//! in Xin and Wang's geodesics, 2009.
//!
//! An interval is stored as the two rays that bound it, each through a vertex, so every side-of-line test is exact.
//! Corners are identified by their walls and the goal by its polygon, so stacked floors are never confused.
//!
//! A field of many small obstacles is the slow case, because each obstacle splits every view.
//!
//! Cui, Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh", 2017.

use std::iter::successors;

use glam::DVec2;

use super::query::{FloatLocation, MeshQuery, PathStep, build_route, connections_at, opened_event};
use crate::common::geometry::{Point, best_crossing, length};
use crate::mesh::{Cone, EdgeId, EdgeRing, HalfEdge, MeshLocation, PackedPoint, Ray, Visible, ray_cross};
use crate::search::support::{Counters, Metric, OpenList, ScratchMap, mesh_connection_cost};
use crate::search::{Context, Guidance, Observer, Search, SearchState, TraceEvent};
use crate::world::{ConnectionId, LinkEnd, Location, NavWorld, Route};

/// A new way to a root must be cheaper by this many lattice units. A smaller difference is only rounding.
const ROOT_TOLERANCE: f64 = 1e-4;
/// An interval is dropped only if a corner beats it by this many lattice units. This is far more than `ROOT_TOLERANCE`,
/// so that rounding cannot make two equally short ways prune each other.
const INTERVAL_TOLERANCE: f64 = 100.0 * ROOT_TOLERANCE;

/// A point at which a path starts, turns or lands from a link.
#[derive(Clone, Copy)]
struct Root {
    point: Point,
    g: f64,
    /// The node that became this root, or `None` for the start.
    node: Option<u32>,
}

/// Something that can be seen from a root.
#[derive(Clone, Copy)]
struct Node {
    kind: NodeKind,
    root: u32,
}

#[derive(Clone, Copy)]
enum NodeKind {
    /// The polygon behind an interval, and the cone from the root through that interval.
    Interval(EdgeRing, Cone),
    /// The corner at the start of this edge of this polygon.
    Corner(EdgeRing, EdgeId),
    /// An off-mesh connection. Its landing becomes a root at which any turn is allowed.
    Connection(ConnectionId),
    Goal(u32),
}

/// The cheapest known way to a corner or a landing. It is packed so that an entry of `arrivals` takes 16 bytes.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Arrival {
    g: f64,
    node: u32,
}

/// The part of a portal that lies within a cone.
struct Interval {
    /// The polygon behind the portal.
    beyond: EdgeRing,
    cone: Cone,
    /// The right and left ends. They are relative to the root, so that precision is the same anywhere in the world.
    ends: [DVec2; 2],
}

impl Interval {
    #[inline(always)]
    fn new(root: PackedPoint, [right, left]: [&HalfEdge; 2], cone: Cone) -> Self {
        let along = right.at.ray_to(left.at);
        let to_portal = ray_cross(root.ray_to(right.at), along) as f64;
        let ends = [cone.right, cone.left].map(|ray| ray.as_dvec2() * (to_portal / ray_cross(ray, along) as f64));
        Self { beyond: right.ring_beyond(), cone, ends }
    }

    /// The point of the interval that makes the way from the root to `to` shortest. Both are relative to the root.
    #[inline(always)]
    fn best_crossing(&self, to: DVec2) -> DVec2 {
        best_crossing(self.ends[0], self.ends[1], DVec2::ZERO, to)
    }
}

#[derive(Default)]
pub(crate) struct Polyanya<O> {
    query: MeshQuery,
    roots: Vec<Root>,
    nodes: Vec<Node>,
    open: OpenList,
    /// The keys are the corners' edges, and after those the connections' landings.
    arrivals: ScratchMap<Arrival>,
    counters: Counters,
    observer: O,
    /// The node that reached the goal.
    goal_node: u32,
}

impl<O: Observer> Search for Polyanya<O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        let world = context.world;
        self.query.begin(context, Guidance::Fixed(Metric::Euclidean), start, goals);
        self.roots.clear();
        self.nodes.clear();
        self.open.clear();
        self.arrivals.reset(world.mesh.edges.limit() + world.links.connections.len());
        self.counters = Counters::default();
        self.expand_location(context, self.query.start, 0.0, None);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let world = context.world;
        let Some(index) = self.open.pop() else { return SearchState::Exhausted };
        self.counters.closed += 1;
        self.observer.record(|| TraceEvent::Closed { node: index });
        let Node { kind, root } = self.nodes[index as usize];
        // A corner or a landing is skipped if a later node has reached it more cheaply.
        let if_still_best = |key: u32| Some(self.arrivals[key]).filter(|arrival| arrival.node == index);
        match kind {
            NodeKind::Goal(_) => {
                self.goal_node = index;
                return SearchState::Found;
            }
            NodeKind::Interval(ring, cone) => self.expand_cone(context, root, ring, cone),
            NodeKind::Connection(id) => {
                if let Some(Arrival { g, .. }) = if_still_best(landing_key(world, id)) {
                    self.expand_location(context, world.links.connections[id].locations[1], g, Some(index));
                }
            }
            NodeKind::Corner(ring, edge) => {
                let (vertex, from) = (&world.mesh.edges[edge], self.roots[root as usize].point);
                if let Some(Arrival { g, .. }) = if_still_best(vertex.corner.0) {
                    let (ahead, new_root) = (PackedPoint::at(from).ray_to(vertex.at), self.roots.len() as u32);
                    self.roots.push(Root { point: from + ahead.as_i64vec2(), g, node: Some(index) });
                    world.mesh.for_each_in_shadow(ring, edge, ahead, |portal, cone| {
                        if self.query.may_enter(world, portal) {
                            self.expand_cone(context, new_root, portal.ring_beyond(), cone)
                        }
                    });
                }
            }
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.counters
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        let last @ Node { kind: NodeKind::Goal(goal), .. } = self.nodes[self.goal_node as usize] else { return };
        let previous = |node: &Node| Some(self.nodes[self.roots[node.root as usize].node? as usize]);
        let backwards = successors(Some(last), previous).filter_map(|node| match node.kind {
            NodeKind::Connection(id) => Some(PathStep::Connection(id)),
            NodeKind::Corner(_, edge) => Some(PathStep::Turn(corner_location(context.world, edge))),
            NodeKind::Interval(..) | NodeKind::Goal(_) => None,
        });
        route.goal = goal as usize;
        build_route(context.world, route, self.query.start_and_goal(route.goal), backwards);
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}

impl<O: Observer> Polyanya<O> {
    /// Makes the start or a connection's landing a root, and expands it in every direction.
    fn expand_location(&mut self, context: &Context, location: MeshLocation, g: f64, node: Option<u32>) {
        let (mesh, root) = (&context.world.mesh, self.roots.len() as u32);
        self.roots.push(Root { point: location.point, g, node });
        for polygon in mesh.touching(location) {
            self.expand_cone(context, root, mesh.ring(polygon), Cone::default());
        }
    }

    /// Opens everything in a polygon that lies within a cone from a root: the goal, take-offs, corners and intervals.
    ///
    /// A sole interval is expanded at once, without going through the open list. The paper calls this intermediate
    /// pruning.
    fn expand_cone(&mut self, context: &Context, root: u32, mut ring: EdgeRing, mut cone: Cone) {
        let (world, Root { point, g, .. }) = (context.world, self.roots[root as usize]);
        let origin = PackedPoint::at(point);
        loop {
            self.counters.expanded += 1;
            for index in self.query.goals_in(ring) {
                let (goal, MeshLocation { point: at, .. }) = self.query.goal_at(index);
                if cone.contains((at - point).as_ivec2()) {
                    self.open_point(context, Node { kind: NodeKind::Goal(goal), root }, g + length(at - point), at);
                    if self.query.estimator.is_direct {
                        return;
                    }
                }
            }
            for id in connections_at(context, ring, LinkEnd::Takeoff) {
                let [takeoff, landing] = world.links.connections[id].locations.map(|end| end.point);
                let g = g + length(takeoff - point) + mesh_connection_cost(world, id);
                if cone.contains((takeoff - point).as_ivec2()) && self.improve_arrival(landing_key(world, id), g) {
                    self.open_point(context, Node { kind: NodeKind::Connection(id), root }, g, landing);
                }
            }
            let (mut first_interval, mut has_split) = (None, false);
            world.mesh.for_each_visible(
                ring,
                origin,
                cone,
                #[inline(always)]
                |visible| match visible {
                    Visible::Corner(edge, sides, ray) => {
                        let g = g + ray.as_dvec2().length();
                        if self.casts_shadow(world, sides, ray) && self.improve_arrival(sides[1].corner.0, g) {
                            let node = Node { kind: NodeKind::Corner(ring, edge), root };
                            self.open_point(context, node, g, point + ray.as_i64vec2());
                        }
                    }
                    Visible::Portal(portal, _) if !self.query.may_enter(world, portal[0]) => {}
                    Visible::Portal(portal, cone) if first_interval.is_none() => first_interval = Some((portal, cone)),
                    Visible::Portal(portal, cone) => {
                        has_split = true;
                        self.open_interval(world, root, portal, cone);
                    }
                },
            );
            let Some((portal, narrowed)) = first_interval else { return };
            if has_split {
                return self.open_interval(world, root, portal, narrowed);
            }
            (ring, cone) = (portal[0].ring_beyond(), narrowed);
            if O::IS_RECORDING {
                let (node, _) = self.add_interval(world, root, &Interval::new(origin, portal, cone));
                self.observer.record(|| TraceEvent::Closed { node });
            }
        }
    }

    /// Whether a corner that `ray` reaches hides any floor worth searching. Its shadow begins past one of the two sides
    /// of the polygon that meet at it.
    #[inline(always)]
    fn casts_shadow(&self, world: &NavWorld, [before, after]: [&HalfEdge; 2], ray: Ray) -> bool {
        let leads_on = |side: &HalfEdge| side.is_portal() && self.query.may_enter(world, side);
        let has_shadow = match after.walls.side_of(ray) {
            0 => leads_on(before) || leads_on(after),
            side => leads_on(if side > 0 { before } else { after }),
        };
        has_shadow && ray != Ray::ZERO
    }

    /// Records `g` and returns `true` if it is the cheapest way to a root so far. The caller must then open that root's
    /// node next, because the arrival refers to it by index.
    #[inline(always)]
    fn improve_arrival(&mut self, key: u32, g: f64) -> bool {
        let is_cheapest = self.arrivals.get(key).is_none_or(|best| g + ROOT_TOLERANCE <= best.g);
        if is_cheapest {
            self.arrivals.set(key, Arrival { g, node: self.nodes.len() as u32 });
        }
        is_cheapest
    }

    /// Opens a corner, a connection or the goal. `point` is where the path goes on from.
    #[inline(always)]
    fn open_point(&mut self, context: &Context, node: Node, g: f64, point: Point) {
        let (world, index) = (context.world, self.nodes.len() as u32);
        let h = self.query.estimator.at(context, Metric::Euclidean, point.as_dvec2(), Default::default);
        self.nodes.push(node);
        if O::IS_RECORDING {
            self.record_opened(world, index, self.location_of(world, Some(index)).into(), [g, h], None);
        }
        self.push_open(index, g, h);
    }

    /// Opens an interval, unless a corner at one end of its portal is a cheaper way even to the interval's far end.
    fn open_interval(&mut self, world: &NavWorld, root: u32, portal: [&HalfEdge; 2], cone: Cone) {
        let Root { point, g, .. } = self.roots[root as usize];
        let origin = PackedPoint::at(point);
        let interval = Interval::new(origin, portal, cone);
        let is_dominated_by = |end: usize| {
            let (corner, far) = (origin.ray_to(portal[end].at).as_dvec2(), interval.ends[1 - end]);
            let arrival = portal[end].is_corner().then(|| self.arrivals.get(portal[end].corner.0)).flatten();
            arrival.is_some_and(|arrival| arrival.g + corner.distance(far) + INTERVAL_TOLERANCE < g + far.length())
        };
        if !is_dominated_by(0) && !is_dominated_by(1) {
            let (index, [g, h]) = self.add_interval(world, root, &interval);
            self.push_open(index, g, h);
        }
    }

    /// Adds a node for an interval. Returns its index, and the g and h of the best possible path through the interval.
    #[inline(always)]
    fn add_interval(&mut self, world: &NavWorld, root: u32, interval: &Interval) -> (u32, [f64; 2]) {
        let (Root { point, g: root_g, .. }, index) = (self.roots[root as usize], self.nodes.len() as u32);
        let (origin, estimator) = (point.as_dvec2(), &self.query.estimator);
        // The way to each target crosses the interval at another point, so whole ways from the root are compared.
        let via = |to: DVec2| {
            let crossing = interval.best_crossing(to - origin);
            (crossing, crossing.length(), crossing.distance(to - origin))
        };
        let (crossing, to_crossing, onward) = via(if estimator.is_direct { estimator.goal } else { origin });
        let from_root = if estimator.is_direct {
            to_crossing + onward
        } else {
            let [a, b] = interval.ends.map(|end| origin + end);
            estimator.targets.lower_bound([a.min(b), a.max(b)], to_crossing, |target| {
                let (_, before, after) = via(target);
                before + after
            })
        };
        let h = if from_root > to_crossing { from_root - to_crossing } else { 0.0 };
        let g = root_g + from_root - h;
        self.nodes.push(Node { kind: NodeKind::Interval(interval.beyond, interval.cone), root });
        if O::IS_RECORDING {
            let at = FloatLocation { polygon: world.mesh.polygon_of(interval.beyond), point: origin + crossing };
            self.record_opened(world, index, at, [g, h], Some(interval.ends.map(|end| origin + end)));
        }
        (index, [g, h])
    }

    #[inline(always)]
    fn push_open(&mut self, node: u32, g: f64, h: f64) {
        self.open.push(node, g + h, h);
        // Each node is pushed once, so all that have not been closed are open.
        self.counters.count_push(self.counters.generated + 1 - self.counters.closed);
    }

    fn record_opened(
        &mut self,
        world: &NavWorld,
        node: u32,
        at: FloatLocation,
        g_and_h: [f64; 2],
        interval: Option<[DVec2; 2]>,
    ) {
        let root = self.location_of(world, self.roots[self.nodes[node as usize].root as usize].node);
        self.observer.record(|| opened_event(world, node, [at, root.into()], g_and_h, interval));
    }

    /// The location of a corner, a landing or the goal, or of the start for `None`.
    fn location_of(&self, world: &NavWorld, node: Option<u32>) -> MeshLocation {
        match node.map(|node| self.nodes[node as usize].kind) {
            Some(NodeKind::Corner(_, edge)) => corner_location(world, edge),
            Some(NodeKind::Connection(id)) => world.links.connections[id].locations[1],
            Some(NodeKind::Goal(goal)) => self.query.goals[goal as usize],
            _ => self.query.start,
        }
    }
}

fn corner_location(world: &NavWorld, edge: EdgeId) -> MeshLocation {
    MeshLocation { polygon: world.mesh.edges[edge].polygon, point: world.mesh.start(edge) }
}

/// The key of a connection's landing in `Polyanya::arrivals`.
fn landing_key(world: &NavWorld, id: ConnectionId) -> u32 {
    world.mesh.edges.limit() as u32 + id.0
}
