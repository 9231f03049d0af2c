//! The best-first search over portals that A* and Theta* on the mesh share.
//!
//! A node is the edge by which a polygon is entered. After the edges there is a node for each off-mesh connection, and
//! one for the goal. Where areas differ in cost, the best point at which to cross a portal is hard to guess, so a long
//! portal is cut into pieces that each have their own node.

use glam::DVec2;

use super::query::{FloatLocation, MeshQuery, PathStep, connections_leaving, opened_event};
use crate::common::geometry::{Point, UNITS_PER_CELL, octile_length};
use crate::mesh::{EdgeId, MeshLocation, PolygonId};
use crate::search::context::Context;
use crate::search::interface::{Search, SearchState};
use crate::search::options::Heuristic;
use crate::search::support::costs::mesh_connection_cost;
use crate::search::support::counters::Counters;
use crate::search::support::node_pool::NodePool;
use crate::search::support::scratch_map::ScratchMap;
use crate::search::trace::{Observer, TraceEvent};
use crate::world::{ConnectionId, Location, RawPath};

/// The low bits of a node's number that say which piece of a portal it is. Two bits allow four pieces.
const PIECE_BITS: u32 = 2;
/// The shortest piece, in cells. Shorter pieces would add nodes, and barely change where a path crosses.
const MIN_PIECE_CELLS: f64 = 6.0;

fn piece_bits(context: &Context) -> u32 {
    if context.costs.is_uniform { 0 } else { PIECE_BITS }
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// A portal, and the index of a piece of it.
    Portal(EdgeId, u32),
    Connection(ConnectionId),
    Goal,
}

impl Node {
    #[inline]
    pub(super) fn from_number(context: &Context, number: u32) -> Self {
        let (world, bits) = (&context.world, piece_bits(context));
        match (number as usize).checked_sub(world.mesh.edges.limit() << bits) {
            None => Self::Portal(EdgeId(number >> bits), number & ((1 << bits) - 1)),
            Some(index) if index < world.links.connections.len() => Self::Connection(ConnectionId(index as u32)),
            Some(_) => Self::Goal,
        }
    }

    #[inline]
    fn number(self, context: &Context) -> u32 {
        let (world, bits) = (&context.world, piece_bits(context));
        match self {
            Self::Portal(edge, piece) => edge.0 << bits | piece,
            Self::Connection(id) => (world.mesh.edges.limit() << bits) as u32 + id.0,
            Self::Goal => ((world.mesh.edges.limit() << bits) + world.links.connections.len()) as u32,
        }
    }
}

/// Where the best known path crosses a node, and at what cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Crossing {
    pub(super) at: FloatLocation,
    pub(super) g: f64,
    /// The node at which the straight line to this crossing begins, or `None` for the start.
    pub(super) line_from: Option<u32>,
}

/// What an expansion tries to reach: a piece of a portal, or a single point for a take-off or the goal.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(super) segment: [DVec2; 2],
    /// The polygon that is being expanded, which holds the segment.
    pub(super) polygon: PolygonId,
    /// The polygon in which the path goes on.
    pub(super) next_polygon: PolygonId,
}

/// The parts in which A* and Theta* differ.
pub(crate) trait PortalAlgorithm: Default + Send + Sync {
    /// Chooses where a path from the node `from`, or from the start, crosses a target.
    fn cross<O: Observer>(
        &mut self,
        query: &mut PortalQuery<O>,
        _: &Context,
        from: Option<u32>,
        to: Target,
    ) -> Crossing;

    /// The turns and links of the path that ends at the node `goal`.
    fn path_steps<O>(&self, query: &PortalQuery<O>, context: &Context, goal: u32) -> Vec<PathStep>;
}

#[derive(Default)]
pub(crate) struct PortalQuery<O> {
    pub(super) ends: MeshQuery,
    /// The pool holds f in place of g. Two paths cross a portal at different points, so only their f can be compared.
    pub(super) nodes: NodePool,
    pub(super) observer: O,
    crossings: ScratchMap<Crossing>,
}

impl<O> PortalQuery<O> {
    /// The crossing of a node that has been reached, or the start for `None`.
    pub(super) fn crossing(&self, node: Option<u32>) -> Crossing {
        node.map_or(Crossing { at: self.ends.start.into(), g: 0.0, line_from: None }, |node| self.crossings[node])
    }
}

#[derive(Default)]
pub(crate) struct PortalSearch<A, O> {
    query: PortalQuery<O>,
    algorithm: A,
}

impl<A: PortalAlgorithm, O: Observer> Search for PortalSearch<A, O> {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let count = Node::Goal.number(context) as usize + 1;
        self.query.ends.begin(context, ends);
        self.query.nodes.reset(count);
        self.query.crossings.reset(count);
        self.expand_location(context, None, self.query.ends.start);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let world = &context.world;
        let Some((number, _)) = self.query.nodes.close_best() else { return SearchState::Exhausted };
        self.query.observer.record(|| TraceEvent::Closed { node: number });
        match Node::from_number(context, number) {
            Node::Portal(entry, _) => self.expand_polygon(context, Some(number), world.mesh.edges[entry].polygon),
            Node::Connection(id) => {
                self.expand_location(context, Some(number), world.links.connections[id].locations[1])
            }
            Node::Goal => return SearchState::Found,
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.nodes.counters
    }

    fn path(&mut self, context: &Context) -> RawPath {
        let steps = self.algorithm.path_steps(&self.query, context, Node::Goal.number(context));
        self.query.ends.build_path(&context.world, steps)
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}

impl<A: PortalAlgorithm, O: Observer> PortalSearch<A, O> {
    /// Expands the start or a connection's landing, which may lie in several polygons.
    fn expand_location(&mut self, context: &Context, from: Option<u32>, location: MeshLocation) {
        context.world.mesh.touching(location, &mut self.query.ends.polygons);
        for index in 0..self.query.ends.polygons.len() {
            self.expand_polygon(context, from, self.query.ends.polygons[index]);
        }
    }

    /// Relaxes everything in a polygon: the goal, the portals and the take-offs.
    #[inline]
    fn expand_polygon(&mut self, context: &Context, from: Option<u32>, polygon: PolygonId) {
        let (world, mesh, costs) = (&context.world, &context.world.mesh, &context.costs);
        let (ring, entry) = (mesh.ring(polygon), from.map(|from| from >> piece_bits(context)));
        let target = |segment: [Point; 2], next_polygon| Target {
            segment: segment.map(|end| end.as_dvec2()),
            polygon,
            next_polygon,
        };
        self.query.nodes.counters.expanded += 1;
        if self.query.ends.contains_goal(ring) {
            self.relax(context, from, Node::Goal, target([self.query.ends.goal.point; 2], polygon));
            // Only cheaper floor or a cheap link can beat the straight line to the goal.
            if costs.of_polygon(mesh, polygon) <= costs.cheapest && self.query.ends.cheap_links.is_empty() {
                return;
            }
        }
        for ((id, edge), vertex) in mesh.edge_ids(polygon).zip(mesh.sides(polygon)).zip(mesh.half_edges(ring)) {
            // Where all floor costs the same, going back through any closed portal leads nowhere new.
            let leads_back = if costs.is_uniform { self.query.nodes.is_closed(id.0) } else { Some(id.0) == entry };
            if (vertex.is_portal() & !leads_back) && self.query.ends.may_enter(world, vertex) {
                let portal = target([edge.from, edge.to], edge.neighbour.unwrap_or(polygon));
                if costs.is_uniform {
                    self.relax(context, from, Node::Portal(vertex.twin(), 0), portal);
                } else {
                    self.relax_pieces(context, from, vertex.twin(), portal);
                }
            }
        }
        for id in connections_leaving(context, ring) {
            let [takeoff, landing] = world.links.connections[id].locations;
            self.relax(context, from, Node::Connection(id), target([takeoff.point; 2], landing.polygon));
        }
    }

    fn relax_pieces(&mut self, context: &Context, from: Option<u32>, edge: EdgeId, portal: Target) {
        let [a, b] = portal.segment;
        let pieces = ((a.distance(b) / UNITS_PER_CELL as f64 / MIN_PIECE_CELLS) as u32).clamp(1, 1 << PIECE_BITS);
        for piece in 0..pieces {
            let segment = [piece, piece + 1].map(|end| a.lerp(b, f64::from(end) / f64::from(pieces)));
            self.relax(context, from, Node::Portal(edge, piece), Target { segment, ..portal });
        }
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context, from: Option<u32>, node: Node, target: Target) {
        let (query, world) = (&mut self.query, &context.world);
        let number = node.number(context);
        let is_forbidden = |polygon| context.costs.of_polygon(&world.mesh, polygon).is_infinite();
        if is_forbidden(target.polygon) || is_forbidden(target.next_polygon) || query.nodes.is_closed(number) {
            return;
        }
        let mut crossing = self.algorithm.cross(query, context, from, target);
        if let (Node::Portal(edge, _), Some(jam)) = (node, &context.jam)
            && jam.portals.contains(&edge)
        {
            crossing.g += jam.cost / world.grid.lattice.metres(1.0);
        }
        if let Node::Connection(id) = node {
            crossing.at = world.links.connections[id].locations[1].into();
            crossing.g += mesh_connection_cost(world, id);
        }
        let h = heuristic(context, &query.ends, crossing.at);
        if query.nodes.relax(number, from.unwrap_or(number), crossing.g + h, || 0.0).is_some() {
            query.crossings.set(number, crossing);
            if O::IS_RECORDING {
                let line = [crossing.at, query.crossing(crossing.line_from).at];
                query.observer.record(|| opened_event(world, number, line, [crossing.g, h], None));
            }
        }
    }
}

/// The estimated cost to the goal. Only the common case is inlined.
#[inline(always)]
fn heuristic(context: &Context, ends: &MeshQuery, from: FloatLocation) -> f64 {
    if matches!(context.options.heuristic, Heuristic::Automatic) && ends.cheap_links.is_empty() {
        let distance = from.point.distance(ends.goal.point.as_dvec2());
        return context.costs.cheapest * f64::from(context.options.weight) * distance;
    }
    general_heuristic(context, ends, from)
}

fn general_heuristic(context: &Context, ends: &MeshQuery, from: FloatLocation) -> f64 {
    let (world, goal, cheapest) = (&context.world, FloatLocation::from(ends.goal), context.costs.cheapest);
    let offset = (goal.point - from.point).abs();
    let distance = match &context.options.heuristic {
        Heuristic::Automatic | Heuristic::Euclidean => offset.length(),
        Heuristic::Octile => octile_length(offset),
        Heuristic::Manhattan => offset.element_sum(),
        Heuristic::None => 0.0,
        Heuristic::Custom(custom) => {
            f64::from(custom(from.position(world), goal.position(world))) / world.grid.lattice.metres(1.0)
        }
    };
    let bound = ends.cheap_links.lower_bound(cheapest * distance, |takeoff| cheapest * takeoff.distance(from.point));
    (bound * f64::from(context.options.weight)).max(0.0)
}
