//! Best-first search over the mesh's portals, which A* and Theta* on the mesh share.
//!
//! A node is the edge by which a polygon is entered. After the edges there is a node for each connection, and one for the
//! goal.

use glam::DVec2;

use super::{MeshQuery, Move, Place, connection_cost, connections_leaving, opened, place};
use crate::common::geometry::{UNITS_PER_CELL, octile_length};
use crate::mesh::{EdgeId, MeshLocation, PolygonId};
use crate::search::frontier::Frontier;
use crate::search::stamped::Stamped;
use crate::search::trace::Observer;
use crate::search::{Context, Counters, Heuristic, Search, SearchState, TraceEvent};
use crate::world::{ConnectionId, Location, RawPath};

/// How a node is reached.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Crossing {
    pub(super) place: Place,
    pub(super) g: f64,
    /// The node at which the straight line to it begins, or `None` for the start.
    pub(super) line_from: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// With which piece of it.
    Portal(EdgeId, u32),
    Connection(ConnectionId),
    Goal,
}

/// Where costs differ, the best place to cross a portal is hard to guess. So each is cut into as many as 2 to this
/// power of pieces, of at least this many cells.
const PIECE_BITS: u32 = 2;
const LEAST_PIECE: f64 = 6.0;

fn piece_bits(context: &Context) -> u32 {
    if context.costs.is_uniform { 0 } else { PIECE_BITS }
}

impl Node {
    #[inline]
    pub(super) fn numbered(context: &Context, number: u32) -> Self {
        let (world, bits) = (&context.world, piece_bits(context));
        match (number as usize).checked_sub(world.mesh.edges.limit() << bits) {
            None => Self::Portal(EdgeId(number >> bits), number & ((1 << bits) - 1)),
            Some(connection) if connection < world.links.connections.len() => {
                Self::Connection(ConnectionId(connection as u32))
            }
            Some(_) => Self::Goal,
        }
    }

    #[inline]
    fn number(self, context: &Context) -> u32 {
        let (world, bits) = (&context.world, piece_bits(context));
        match self {
            Self::Portal(edge, piece) => edge.0 << bits | piece,
            Self::Connection(connection) => (world.mesh.edges.limit() << bits) as u32 + connection.0,
            Self::Goal => ((world.mesh.edges.limit() << bits) + world.links.connections.len()) as u32,
        }
    }
}

/// What makes one search over portals differ from the other.
pub(in crate::search) trait PortalRule: Default + Send + Sync {
    /// The way from a closed node, or the start, to the best point of a segment in the polygon that it has entered.
    /// `polygons` are that one, and the one in which the path goes on.
    fn approach(
        &mut self,
        query: &mut PortalQuery<impl Observer>,
        context: &Context,
        from: Option<u32>,
        polygons: [PolygonId; 2],
        segment: [DVec2; 2],
    ) -> Crossing;

    /// What the route does on its way to the goal, whose node this is.
    fn moves(&self, query: &PortalQuery<impl Observer>, context: &Context, goal: u32) -> Vec<Move>;
}

#[derive(Default)]
pub(in crate::search) struct PortalQuery<O> {
    pub(super) ends: MeshQuery,
    /// It holds f in place of g: two ways to a portal cross it at different points, so only their f can be compared.
    pub(super) frontier: Frontier,
    pub(super) observer: O,
    crossings: Stamped<Crossing>,
}

impl<O> PortalQuery<O> {
    pub(super) fn crossing(&self, node: Option<u32>) -> Crossing {
        node.map_or(Crossing { place: place(self.ends.start), g: 0.0, line_from: None }, |node| self.crossings[node])
    }
}

#[derive(Default)]
pub(in crate::search) struct PortalSearch<Rule, O> {
    query: PortalQuery<O>,
    rule: Rule,
}

impl<Rule: PortalRule, O: Observer> PortalSearch<Rule, O> {
    /// Expands the start or a connection's landing, which may lie in several polygons.
    fn set_out(&mut self, context: &Context, from: Option<u32>, location: MeshLocation) {
        context.world.mesh.touching(location, &mut self.query.ends.touching);
        for index in 0..self.query.ends.touching.len() {
            self.expand(context, from, self.query.ends.touching[index]);
        }
    }

    #[inline]
    fn expand(&mut self, context: &Context, from: Option<u32>, polygon: PolygonId) {
        let (world, mesh) = (&context.world, &context.world.mesh);
        let (ring, entry) = (mesh.ring(polygon), from.map_or(u32::MAX, |from| from >> piece_bits(context)));
        self.query.frontier.counters.expanded += 1;
        if self.query.ends.holds_goal(ring) {
            self.offer(context, from, [polygon; 2], Node::Goal, [self.query.ends.goal.point.as_dvec2(); 2]);
            // Cheaper floor or a shortcut may beat the straight line.
            if context.costs.of_polygon(mesh, polygon) <= context.costs.cheapest && self.query.ends.shortcuts.are_none()
            {
                return;
            }
        }
        for ((id, edge), vertex) in mesh.edge_ids(polygon).zip(mesh.sides(polygon)).zip(mesh.vertices_of(ring)) {
            // Where all floor costs the same, the way back through any portal that has been passed leads nowhere new.
            let leads_back = match context.costs.is_uniform {
                true => self.query.frontier.is_closed(id.0),
                false => id.0 == entry,
            };
            if (vertex.is_portal & !leads_back) && self.query.ends.is_worth_passing(world, vertex) {
                let (polygons, ends) =
                    ([polygon, edge.neighbour.unwrap_or(polygon)], [edge.from, edge.to].map(|end| end.as_dvec2()));
                match context.costs.is_uniform {
                    true => self.offer(context, from, polygons, Node::Portal(vertex.twin, 0), ends),
                    false => self.offer_pieces(context, from, polygons, vertex.twin, ends),
                }
            }
        }
        for connection in connections_leaving(context, ring) {
            let [takeoff, landing] = world.links.connections[connection].locations;
            self.offer(
                context,
                from,
                [polygon, landing.polygon],
                Node::Connection(connection),
                [takeoff.point.as_dvec2(); 2],
            );
        }
    }

    fn offer_pieces(
        &mut self,
        context: &Context,
        from: Option<u32>,
        polygons: [PolygonId; 2],
        portal: EdgeId,
        [a, b]: [DVec2; 2],
    ) {
        let pieces = ((a.distance(b) / UNITS_PER_CELL as f64 / LEAST_PIECE) as u32).clamp(1, 1 << PIECE_BITS);
        for piece in 0..pieces {
            let segment = [piece, piece + 1].map(|end| a.lerp(b, f64::from(end) / f64::from(pieces)));
            self.offer(context, from, polygons, Node::Portal(portal, piece), segment);
        }
    }

    #[inline(always)]
    fn offer(
        &mut self,
        context: &Context,
        from: Option<u32>,
        polygons: [PolygonId; 2],
        node: Node,
        segment: [DVec2; 2],
    ) {
        let (query, world) = (&mut self.query, &context.world);
        let number = node.number(context);
        let is_forbidden = polygons.iter().any(|&polygon| context.costs.of_polygon(&world.mesh, polygon).is_infinite());
        if is_forbidden || query.frontier.is_closed(number) {
            return;
        }
        let mut crossing = self.rule.approach(query, context, from, polygons, segment);
        if let (Node::Portal(edge, _), Some(jam)) = (node, &context.jam)
            && jam.portals.contains(&edge)
        {
            crossing.g += jam.cost / world.grid.lattice.metres(1.0);
        }
        if let Node::Connection(connection) = node {
            (crossing.place, crossing.g) = (
                place(world.links.connections[connection].locations[1]),
                crossing.g + connection_cost(world, connection),
            );
        }
        let h = estimate(context, &query.ends, crossing.place);
        if query.frontier.offer(number, from.unwrap_or(number), crossing.g + h, || 0.0).is_some() {
            query.crossings.set(number, crossing);
            if O::IS_WATCHING {
                let places = [crossing.place, query.crossing(crossing.line_from).place];
                query.observer.see(|| opened(world, number, places, [crossing.g, h], None));
            }
        }
    }
}

#[inline(always)]
fn estimate(context: &Context, ends: &MeshQuery, from: Place) -> f64 {
    if matches!(context.options.heuristic, Heuristic::Automatic) && ends.shortcuts.are_none() {
        return context.costs.cheapest
            * f64::from(context.options.weight)
            * from.1.distance(ends.goal.point.as_dvec2());
    }
    estimate_in_general(context, ends, from)
}

fn estimate_in_general(context: &Context, ends: &MeshQuery, from: Place) -> f64 {
    let (goal, cheapest) = (place(ends.goal), context.costs.cheapest);
    let (world, offset) = (&context.world, (goal.1 - from.1).abs());
    let plain = match &context.options.heuristic {
        Heuristic::Automatic | Heuristic::Euclidean => offset.length(),
        Heuristic::Octile => octile_length(offset),
        Heuristic::Manhattan => offset.element_sum(),
        Heuristic::None => 0.0,
        Heuristic::Custom(custom) => {
            let metres = custom(world.mesh_position(from.0, from.1), world.mesh_position(goal.0, goal.1));
            f64::from(metres) / world.grid.lattice.metres(1.0)
        }
    };
    let least = ends.shortcuts.bound(cheapest * plain, |takeoff| cheapest * takeoff.distance(from.1));
    (least * f64::from(context.options.weight)).max(0.0)
}

impl<Rule: PortalRule, O: Observer> Search for PortalSearch<Rule, O> {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let count = Node::Goal.number(context) as usize + 1;
        self.query.ends.begin(context, ends);
        self.query.frontier.reset(count);
        self.query.crossings.reset(count);
        self.set_out(context, None, self.query.ends.start);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let world = &context.world;
        let Some((number, _)) = self.query.frontier.close_best() else { return SearchState::Exhausted };
        self.query.observer.see(|| TraceEvent::Closed { node: number });
        match Node::numbered(context, number) {
            Node::Portal(entry, _) => self.expand(context, Some(number), world.mesh.edges[entry].polygon),
            Node::Connection(connection) => {
                self.set_out(context, Some(number), world.links.connections[connection].locations[1])
            }
            Node::Goal => return SearchState::Found,
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.frontier.counters
    }

    fn route(&mut self, context: &Context) -> RawPath {
        self.query.ends.route(&context.world, self.rule.moves(&self.query, context, Node::Goal.number(context)))
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}
