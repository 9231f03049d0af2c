//! `mesh-astar` where areas differ in cost: A* over Steiner points, which are spaced evenly along each portal.
//!
//! The cheapest path bends where the cost changes, so no single guess at where it crosses a portal will do. Each point
//! is a node instead, joined to all the points of the two polygons beside it. A path that went from point to point
//! would zigzag, so each node also remembers the last place where its path turned, and the cone that can be seen from
//! there. A point within that cone is reached in a straight line, as in Theta*.
//!
//! The search only chooses the corridor, and `weighted_funnel.rs` finds the best crossings in it. The path is not
//! always the cheapest, because a corridor is judged by its nearest Steiner points.
//!
//! After Lanthier, Maheshwari and Sack, "Approximating Weighted Shortest Paths on Polyhedral Surfaces", 1997.

use std::ops::Range;

use glam::DVec2;

use super::corridor::{Corridor, CorridorStep};
use super::query::{FloatLocation, MeshQuery, connections_at, jam_cost, opened_event};
use crate::common::geometry::UNITS_PER_CELL;
use crate::mesh::{EdgeId, MeshLocation, PolygonId};
use crate::search::support::{Counters, Metric, OpenList, ScratchMap, mesh_connection_cost};
use crate::search::{Context, Guidance, Observer, Search, SearchState, TraceEvent};
use crate::world::{ConnectionId, LinkEnd, Location, Route};

/// The greatest distance between the points of a portal, in lattice units, unless it would then have too many.
const SPACING: f64 = 6.0 * UNITS_PER_CELL as f64;
/// The most gaps between the points of a portal. The time for a polygon grows with the square of this.
const MAX_GAPS: u32 = 15;

/// A straight line of the path: where it begins, and the directions in which it passes every portal so far.
#[derive(Clone, Copy, Default)]
struct Line {
    root: DVec2,
    g: f64,
    /// The right and the left limit. A zero sets no limit.
    cone: [DVec2; 2],
}

impl Line {
    #[inline]
    fn reaches(&self, point: DVec2) -> bool {
        let ray = point - self.root;
        (self.cone[0].perp_dot(ray) >= 0.0) & (self.cone[1].perp_dot(ray) <= 0.0)
    }

    /// The part of the cone that passes through a portal, or `None` if the line would have to turn there.
    fn through(self, portal: [DVec2; 2]) -> Option<Self> {
        let ([right, left], [own_right, own_left]) = (portal.map(|end| end - self.root), self.cone);
        let cone = [
            if own_right.perp_dot(right) >= 0.0 { right } else { own_right },
            if own_left.perp_dot(left) <= 0.0 { left } else { own_left },
        ];
        (right.perp_dot(left) > 0.0 && cone[0].perp_dot(cone[1]) > 0.0).then_some(Self { cone, ..self })
    }
}

/// How paths get into a polygon: by a line from an earlier turn, or else by turning at a point.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) polygon: PolygonId,
    /// The cost of a unit of length in the polygon.
    pub(super) cost: f64,
    /// The line from earlier, and then the one from the point.
    lines: [Line; 2],
    node: u32,
}

impl Entry {
    #[inline]
    fn line_to(&self, point: DVec2) -> &Line {
        &self.lines[usize::from(!self.lines[0].reaches(point))]
    }

    /// Where the line from earlier begins, and the point.
    pub(super) fn roots(&self) -> [DVec2; 2] {
        self.lines.map(|line| line.root)
    }

    /// Where the path to a point in the polygon last turned.
    pub(super) fn last_turn(&self, point: DVec2) -> DVec2 {
        self.line_to(point).root
    }

    /// The cost from the start to a point in the polygon.
    #[inline]
    pub(super) fn cost_to(&self, point: DVec2) -> f64 {
        let line = self.line_to(point);
        line.g + self.cost * line.root.distance(point)
    }
}

#[derive(Clone, Copy)]
enum NodeKind {
    Start,
    /// A Steiner point, with the edge by which its path leaves a polygon.
    Portal(EdgeId),
    Connection(ConnectionId),
    Goal(u32),
}

#[derive(Clone, Copy)]
struct Node {
    kind: NodeKind,
    point: DVec2,
    g: f64,
    /// The index of the entry that it is reached from.
    from: u32,
    is_closed: bool,
}

#[derive(Default)]
pub(crate) struct SteinerSearch<O> {
    ends: MeshQuery,
    /// The start, the goal, and then the other nodes in the order in which they are first seen.
    nodes: Vec<Node>,
    /// The range of nodes for each portal, under both its edges, and after the edges for each connection.
    node_ranges: ScratchMap<[u32; 2]>,
    /// One for each expansion.
    pub(super) entries: Vec<Entry>,
    /// A search with no goal ends when nothing more can be reached for this cost.
    pub(super) limit: f64,
    /// Whether it finds paths to its start, and not from there. It then takes links from their landings.
    pub(super) is_backward: bool,
    open: OpenList,
    open_count: u32,
    corridor: Corridor,
    counters: Counters,
    observer: O,
}

const GOAL: u32 = 1;

impl<O: Observer> Search for SteinerSearch<O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        let world = context.world;
        let guidance =
            if goals.is_empty() { Guidance::Fixed(Metric::None) } else { Guidance::FromOptions(Metric::Euclidean) };
        self.ends.begin(context, guidance, start, goals);
        self.nodes.clear();
        self.add_nodes([start.point().as_dvec2(); 2].into_iter());
        self.node_ranges.reset(world.mesh.edges.limit() + world.links.connections.len());
        self.entries.clear();
        self.open.clear();
        (self.open_count, self.counters) = (0, Counters::default());
        self.expand_location(context, 0, self.ends.start, 0.0);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        let Some(index) = self.open.pop() else { return SearchState::Exhausted };
        let node = self.nodes[index as usize];
        if std::mem::replace(&mut self.nodes[index as usize].is_closed, true) {
            return SearchState::Searching;
        }
        self.open_count -= 1;
        self.counters.closed += 1;
        self.observer.record(|| TraceEvent::Closed { node: index });
        match node.kind {
            NodeKind::Portal(edge) => self.cross(context, index, edge),
            NodeKind::Connection(id) => self.expand_location(context, index, self.ends_of(context, id)[1], node.g),
            _ => return SearchState::Found,
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.counters
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        let Node { kind: NodeKind::Goal(goal), from, .. } = self.nodes[GOAL as usize] else { return };
        route.goal = goal as usize;
        let (mut corridor, last) = (std::mem::take(&mut self.corridor), &self.entries[from as usize]);
        corridor.build_route(context, route, self.ends.start_and_goal(route.goal), self.steps_from(context, last));
        self.corridor = corridor;
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}

impl<O: Observer> SteinerSearch<O> {
    /// A connection's ends, in the order that the search reaches them.
    fn ends_of(&self, context: &Context, id: ConnectionId) -> [MeshLocation; 2] {
        let [takeoff, landing] = context.world.links.connections[id].locations;
        if self.is_backward { [landing, takeoff] } else { [takeoff, landing] }
    }

    /// The steps from an entry's polygon back to the search's start.
    pub(super) fn steps_from(&self, context: &Context, entry: &Entry) -> impl Iterator<Item = CorridorStep> {
        let parent = |node: &Node| Some(self.nodes[self.entries[node.from as usize].node as usize]);
        std::iter::successors(Some(self.nodes[entry.node as usize]), parent).map_while(|node| match node.kind {
            // A backward search leaves each polygon by the edge that a path enters it by.
            NodeKind::Portal(edge) if self.is_backward => Some(CorridorStep::Portal(edge, node.point)),
            NodeKind::Portal(edge) => Some(CorridorStep::Portal(context.world.mesh.edges[edge].twin(), node.point)),
            NodeKind::Connection(id) => Some(CorridorStep::Connection(id)),
            _ => None,
        })
    }

    fn add_nodes(&mut self, points: impl Iterator<Item = DVec2>) -> [u32; 2] {
        let first = self.nodes.len() as u32;
        let unreached = |point| Node { kind: NodeKind::Start, point, g: f64::INFINITY, from: 0, is_closed: false };
        self.nodes.extend(points.map(unreached));
        [first, self.nodes.len() as u32]
    }

    /// The nodes that are stored under some keys. They are made from `points` if they do not exist yet.
    #[inline]
    fn nodes_at<P: Iterator<Item = DVec2>>(&mut self, keys: [u32; 2], points: impl FnOnce() -> P) -> Range<u32> {
        let [first, end] = self.node_ranges.get(keys[0]).copied().unwrap_or_else(|| {
            let range = self.add_nodes(points());
            keys.into_iter().for_each(|key| self.node_ranges.set(key, range));
            range
        });
        first..end
    }

    /// Expands the start or a connection's landing, which may lie in several polygons.
    fn expand_location(&mut self, context: &Context, node: u32, location: MeshLocation, g: f64) {
        let lines = [Line { root: location.point.as_dvec2(), g, ..Line::default() }; 2];
        for polygon in context.world.mesh.touching(location) {
            let cost = context.costs.of_polygon(&context.world.mesh, polygon);
            if cost.is_finite() {
                self.expand(context, Entry { polygon, cost, lines, node }, None);
            }
        }
    }

    /// Expands the polygon beyond a Steiner point.
    fn cross(&mut self, context: &Context, node: u32, edge: EdgeId) {
        let (mesh, Node { point, g, from, .. }) = (&context.world.mesh, self.nodes[node as usize]);
        let (portal, before) = (mesh.edge(edge), &self.entries[from as usize]);
        let polygon = portal.neighbour.unwrap_or(portal.polygon);
        let (cost, segment) =
            (context.costs.of_polygon(mesh, polygon), [portal.from, portal.to].map(|end| end.as_dvec2()));
        // Between this point and the next, the portal may be reached for less than at either.
        let gap = segment[0].distance(segment[1]) / f64::from(gaps_in(segment));
        if self.ends.goals.is_empty() && g - before.cost * gap > self.limit {
            return;
        }
        let turning = Line { root: point, g, ..Line::default() };
        let goes_straight = cost == before.cost && context.jam.is_none();
        let straight = goes_straight.then(|| before.line_to(point).through(segment)).flatten();
        // Only after costlier floor can it pay to run along the border and go back.
        let way_back = (cost >= before.cost).then(|| mesh.edges[edge].twin());
        self.expand(context, Entry { polygon, cost, lines: [straight.unwrap_or(turning), turning], node }, way_back);
    }

    /// Relaxes everything in a polygon: the goals, the Steiner points and the take-offs.
    fn expand(&mut self, context: &Context, entry: Entry, skipped: Option<EdgeId>) {
        let (world, mesh) = (context.world, &context.world.mesh);
        let ring = mesh.ring(entry.polygon);
        self.entries.push(entry);
        self.counters.expanded += 1;
        for index in self.ends.goals_in(ring) {
            let (goal, location) = self.ends.goal_at(index);
            self.relax(context, GOAL, NodeKind::Goal(goal), location.into(), entry.cost_to(location.point.as_dvec2()));
        }
        for (id, edge) in mesh.edge_ids(entry.polygon).zip(mesh.half_edges(ring)) {
            let is_allowed = |beyond| context.costs.of_polygon(mesh, beyond).is_finite();
            if Some(id) == skipped || !edge.neighbour().is_some_and(is_allowed) || !self.may_enter(context, id) {
                continue;
            }
            let points = || {
                let portal = mesh.edge(id);
                let segment @ [a, b] = [portal.from, portal.to].map(|end| end.as_dvec2());
                let gaps = gaps_in(segment);
                (0..=gaps).map(move |index| a.lerp(b, f64::from(index) / f64::from(gaps)))
            };
            let toll = jam_cost(context, edge.twin());
            for node in self.nodes_at([id.0, edge.twin().0], points) {
                let Node { point, is_closed, .. } = self.nodes[node as usize];
                if !is_closed {
                    let at = FloatLocation { polygon: entry.polygon, point };
                    self.relax(context, node, NodeKind::Portal(id), at, entry.cost_to(point) + toll);
                }
            }
        }
        for id in connections_at(context, ring, if self.is_backward { LinkEnd::Landing } else { LinkEnd::Takeoff }) {
            let [takeoff, landing] = self.ends_of(context, id).map(FloatLocation::from);
            let node = self.nodes_at([mesh.edges.limit() as u32 + id.0; 2], || [landing.point].into_iter()).start;
            let g = entry.cost_to(takeoff.point) + mesh_connection_cost(world, id);
            if context.costs.of_polygon(mesh, landing.polygon).is_finite() {
                self.relax(context, node, NodeKind::Connection(id), landing, g);
            }
        }
    }

    /// A dead end is skipped only if it is no cheaper than the floor beside it. It could be a road along a border.
    fn may_enter(&self, context: &Context, id: EdgeId) -> bool {
        let (mesh, edge) = (&context.world.mesh, &context.world.mesh.edges[id]);
        let cost = |polygon| context.costs.of_polygon(mesh, polygon);
        self.ends.goals.is_empty()
            || self.ends.may_enter(context.world, edge)
            || edge.neighbour().is_some_and(|beyond| cost(beyond) < cost(edge.polygon))
    }

    /// Opens a node from the latest entry, if `g` is its best cost so far.
    #[inline(always)]
    fn relax(&mut self, context: &Context, index: u32, kind: NodeKind, at: FloatLocation, g: f64) {
        let node = &mut self.nodes[index as usize];
        if g >= node.g || node.is_closed {
            return;
        }
        self.open_count += u32::from(node.g.is_infinite());
        (node.kind, node.g, node.from) = (kind, g, self.entries.len() as u32 - 1);
        let h = if index == GOAL { 0.0 } else { self.ends.heuristic(context, at) };
        self.open.push(index, g + h, h);
        self.counters.count_push(self.open_count);
        let entry = &self.entries[node.from as usize];
        let parent = FloatLocation { polygon: entry.polygon, point: entry.lines[1].root };
        self.observer.record(|| opened_event(context.world, index, [at, parent], [g, h], None));
    }
}

fn gaps_in([a, b]: [DVec2; 2]) -> u32 {
    ((a.distance(b) / SPACING) as u32 + 1).min(MAX_GAPS)
}
