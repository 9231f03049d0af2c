//! The best-first search over portals that A* and Theta* on the mesh share. All floor costs the same here.
//!
//! A node is the edge by which a polygon is entered, an off-mesh connection, or the goal. Two paths cross a portal at
//! different points, so their g cannot be compared, and the one with the lesser f is kept.

use glam::DVec2;

use super::query::{FloatLocation, MeshQuery, connections_at, jam_cost, opened_event};
use crate::common::geometry::ring_pairs;
use crate::mesh::{EdgeId, EdgeRing, MeshLocation, PackedPoint, PolygonId};
use crate::search::support::{Counters, Metric, OpenList, ScratchMap, mesh_connection_cost};
use crate::search::{Context, Guidance, Observer, Search, SearchState, TraceEvent};
use crate::world::{ConnectionId, LinkEnd, Location, Route};

#[derive(Clone, Copy)]
pub(super) enum NodeKind {
    Start,
    /// The edge by which a polygon is entered, and that polygon.
    Portal(EdgeId, EdgeRing),
    Connection(ConnectionId),
    Goal(u32),
}

impl NodeKind {
    /// The edges come first, then the connections, and then one key for all the goals.
    #[inline(always)]
    fn key(self, context: &Context) -> u32 {
        match self {
            Self::Portal(edge, _) => edge.0,
            Self::Connection(id) => context.world.mesh.edges.limit() as u32 + id.0,
            _ => (context.world.mesh.edges.limit() + context.world.links.connections.len()) as u32,
        }
    }
}

/// Where a path crosses a node, and at what cost.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(super) at: FloatLocation,
    pub(super) g: f64,
    /// The node at which the straight line to this crossing begins.
    pub(super) line_from: u32,
}

pub(super) struct Node {
    pub(super) kind: NodeKind,
    pub(super) crossing: Crossing,
}

/// The best node for a key. Its f is [`CLOSED`] once it has been expanded.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Best {
    f: f64,
    node: u32,
}

const CLOSED: f64 = -1.0;

/// What an expansion tries to reach: a portal, or a single point for a take-off or a goal.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(super) segment: [DVec2; 2],
    /// The polygon that is being expanded, which holds the segment.
    pub(super) polygon: PolygonId,
}

impl Target {
    fn point(polygon: PolygonId, location: MeshLocation) -> Self {
        Self { segment: [location.point.as_dvec2(); 2], polygon }
    }

    #[inline(always)]
    pub(super) fn at(self, point: DVec2) -> FloatLocation {
        FloatLocation { polygon: self.polygon, point }
    }
}

/// The parts in which A* and Theta* differ.
pub(crate) trait PortalAlgorithm: Default + Send + Sync {
    /// Chooses where a path from the node `from` crosses a target.
    fn cross<O: Observer>(&mut self, query: &mut PortalQuery<O>, _: &Context, from: u32, to: Target) -> Crossing;

    fn build_route<O>(&mut self, query: &PortalQuery<O>, context: &Context, ends: [MeshLocation; 2], route: &mut Route);
}

#[derive(Default)]
pub(crate) struct PortalQuery<O> {
    pub(super) ends: MeshQuery,
    /// The first is the start. A cheaper way to a portal is a new node.
    pub(super) nodes: Vec<Node>,
    /// The point that crossings are chosen for: the goal, or the most promising of several targets.
    pub(super) aim: DVec2,
    pub(super) counters: Counters,
    pub(super) observer: O,
    /// The node that was closed last.
    current: u32,
}

impl<O> PortalQuery<O> {
    /// The goal's node, and those at which each line of its path begins.
    pub(super) fn turns_back_from_goal(&self) -> impl Iterator<Item = &Node> {
        let previous = |&node: &u32| (node != 0).then(|| self.nodes[node as usize].crossing.line_from);
        std::iter::successors(Some(self.current), previous).map(|node| &self.nodes[node as usize])
    }
}

#[derive(Default)]
pub(crate) struct PortalSearch<A, O> {
    query: PortalQuery<O>,
    best: ScratchMap<Best>,
    open: OpenList,
    open_count: u32,
    algorithm: A,
}

impl<A: PortalAlgorithm, O: Observer> Search for PortalSearch<A, O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        let query = &mut self.query;
        query.ends.begin(context, Guidance::FromOptions(Metric::Euclidean), start, goals);
        query.nodes.clear();
        let crossing = Crossing { at: query.ends.start.into(), g: 0.0, line_from: 0 };
        query.nodes.push(Node { kind: NodeKind::Start, crossing });
        (query.aim, query.counters, query.current) = (query.ends.estimator.goal, Counters::default(), 0);
        self.best.reset(NodeKind::Goal(0).key(context) as usize + 1);
        self.open.clear();
        self.open_count = 0;
        self.expand_location(context, self.query.ends.start);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let Some(node) = self.open.pop() else { return SearchState::Exhausted };
        let kind = self.query.nodes[node as usize].kind;
        let key = kind.key(context);
        if self.best[key].node != node {
            return SearchState::Searching;
        }
        self.best.set(key, Best { f: CLOSED, node });
        self.open_count -= 1;
        self.query.counters.closed += 1;
        self.query.current = node;
        self.query.observer.record(|| TraceEvent::Closed { node: key });
        match kind {
            NodeKind::Portal(_, ring) => self.expand_polygon(context, ring),
            NodeKind::Connection(id) => self.expand_location(context, context.world.links.connections[id].locations[1]),
            _ => return SearchState::Found,
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.counters
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        if let NodeKind::Goal(goal) = self.query.nodes[self.query.current as usize].kind {
            route.goal = goal as usize;
            self.algorithm.build_route(&self.query, context, self.query.ends.start_and_goal(route.goal), route);
        }
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}

impl<A: PortalAlgorithm, O: Observer> PortalSearch<A, O> {
    /// Expands the start or a connection's landing, which may lie in several polygons.
    fn expand_location(&mut self, context: &Context, location: MeshLocation) {
        for polygon in context.world.mesh.touching(location) {
            self.expand_polygon(context, context.world.mesh.ring(polygon));
        }
    }

    /// Relaxes everything in a polygon: the goals, the portals and the take-offs.
    #[inline(always)]
    fn expand_polygon(&mut self, context: &Context, ring: EdgeRing) {
        let (world, edges) = (context.world, context.world.mesh.half_edges(ring));
        let (polygon, start) = (edges[0].polygon, self.query.ends.start.point);
        self.query.counters.expanded += 1;
        for index in self.query.ends.goals_in(ring) {
            let (goal, location) = self.query.ends.goal_at(index);
            self.relax(context, NodeKind::Goal(goal), Target::point(polygon, location));
            if self.query.ends.estimator.is_direct {
                return;
            }
        }
        if !self.query.ends.estimator.is_direct {
            let here = self.query.nodes[self.query.current as usize].crossing.at.point;
            self.query.aim = self.query.ends.estimator.most_promising(here);
        }
        let (eye, origin) = (PackedPoint::at(start), start.as_dvec2());
        for (id, (edge, next)) in (ring.first..).zip(ring_pairs(edges)) {
            // Going back through any closed portal leads nowhere new.
            if edge.is_portal() && !self.is_closed(id) && self.query.ends.may_enter(world, edge) {
                let segment = [origin + eye.ray_to(edge.at).as_dvec2(), origin + eye.ray_to(next.at).as_dvec2()];
                self.relax(context, NodeKind::Portal(edge.twin(), edge.ring_beyond()), Target { segment, polygon });
            }
        }
        for id in connections_at(context, ring, LinkEnd::Takeoff) {
            let [takeoff, _] = world.links.connections[id].locations;
            self.relax(context, NodeKind::Connection(id), Target::point(polygon, takeoff));
        }
    }

    #[inline(always)]
    fn is_closed(&self, key: u32) -> bool {
        self.best.get(key).is_some_and(|best| best.f == CLOSED)
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context, kind: NodeKind, target: Target) {
        let (query, world, key) = (&mut self.query, context.world, kind.key(context));
        let known = self.best.get(key).map_or(f64::INFINITY, |best| best.f);
        if known == CLOSED {
            return;
        }
        let mut crossing = self.algorithm.cross(query, context, query.current, target);
        match kind {
            NodeKind::Portal(edge, _) => crossing.g += jam_cost(context, edge),
            NodeKind::Connection(id) => {
                crossing.at = world.links.connections[id].locations[1].into();
                crossing.g += mesh_connection_cost(world, id);
            }
            _ => {}
        }
        let h = if matches!(kind, NodeKind::Goal(_)) { 0.0 } else { query.ends.heuristic(context, crossing.at) };
        let (f, node) = (crossing.g + h, query.nodes.len() as u32);
        if f < known || known == f64::INFINITY {
            self.best.set(key, Best { f, node });
            self.open.push(node, f, 0.0);
            self.open_count += u32::from(known == f64::INFINITY);
            query.nodes.push(Node { kind, crossing });
            query.counters.count_push(self.open_count);
            let line = || [crossing.at, query.nodes[crossing.line_from as usize].crossing.at];
            query.observer.record(|| opened_event(world, key, line(), [crossing.g, h], None));
        }
    }
}
