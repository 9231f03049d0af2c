//! Polyanya: shortest paths at any angle, straight on the mesh.
//!
//! A node is a root, the last point at which the path turned, and an interval: the part of a portal that can be seen
//! from the root. Expanding it carries the view across the next polygon, like light through a door. The light never
//! bends, except at an obstacle's corner, which becomes the root for the shadow behind it. A corner keeps only its
//! cheapest arrival, which is what keeps the search small.
//!
//! An interval is dropped when all of it can be reached more cheaply by way of a corner at one end of its portal, as in
//! Xin and Wang's geodesics, 2009.
//!
//! An interval is held as the two rays that bound it, each through a vertex, so every test of sides is exact. Corners
//! are told apart by their walls and the goal by polygon, so stacked floors cannot be mistaken for each other.
//!
//! A field of many small obstacles is its slow case, for each one splits every view.
//!
//! Cui, Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh", 2017.

use std::iter::successors;

use glam::DVec2;

use super::interval::Interval;
use super::{MeshQuery, Move, connection_cost, connections_leaving, opened, place};
use crate::common::geometry::{Point, length};
use crate::mesh::{Cone, EdgeId, EdgeRing, MeshLocation, PackedPoint, PackedVertex, Ray, Visible};
use crate::search::open_list::OpenList;
use crate::search::stamped::Stamped;
use crate::search::trace::Observer;
use crate::search::{Context, Counters, Search, SearchState, TraceEvent};
use crate::world::{ConnectionId, Location, NavWorld, RawPath};

/// A point at which a path begins, turns or lands.
#[derive(Clone, Copy)]
struct Root {
    point: Point,
    g: f64,
    /// The node that it was made from, unless it is the start.
    node: Option<u32>,
}

#[derive(Clone, Copy)]
enum Kind {
    /// What can be seen of a polygon.
    Interval(EdgeRing, Cone),
    /// The corner at the start of this edge of this polygon.
    Corner(EdgeRing, EdgeId),
    /// A connection, whose landing is a root at which any turn is allowed.
    Connection(ConnectionId),
    Goal,
}

/// Something that can be seen from a root.
#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    root: u32,
}

#[derive(Default)]
pub(in crate::search) struct Polyanya<O> {
    query: MeshQuery,
    roots: Vec<Root>,
    nodes: Vec<Node>,
    open: OpenList,
    /// The least g at which each root has been seen, and the node for that: the corners, and then the connections' landings.
    arrivals: Stamped<Arrival>,
    counters: Counters,
    observer: O,
    last: u32,
}

#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Arrival {
    g: f64,
    node: u32,
}

/// Costs in lattice units that differ by less than this differ only by rounding.
const SAME_COST: f64 = 1e-4;

impl<O: Observer> Search for Polyanya<O> {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let world = &context.world;
        self.query.begin(context, ends);
        self.roots.clear();
        self.nodes.clear();
        self.open.clear();
        self.arrivals.reset(world.mesh.edges.limit() + world.links.connections.len());
        self.counters = Counters::default();
        self.look_round(context, self.query.start, 0.0, None);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let world = &context.world;
        let Some(index) = self.open.pop() else { return SearchState::Exhausted };
        self.counters.closed += 1;
        self.observer.see(|| TraceEvent::Closed { node: index });
        let Node { kind, root } = self.nodes[index as usize];
        // A root that has been reached more cheaply since is left to the node that did so.
        let arrival = |number: u32| Some(self.arrivals[number]).filter(|arrival| arrival.node == index);
        match kind {
            Kind::Goal => {
                self.last = index;
                return SearchState::Found;
            }
            Kind::Interval(ring, cone) => self.follow(context, root, ring, cone),
            Kind::Connection(connection) => {
                if let Some(Arrival { g, .. }) = arrival(landing_number(world, connection)) {
                    self.look_round(context, world.links.connections[connection].locations[1], g, Some(index));
                }
            }
            Kind::Corner(ring, edge) => {
                let (vertex, from) = (&world.mesh.vertices[edge], self.roots[root as usize].point);
                if let Some(Arrival { g, .. }) = arrival(vertex.corner.0) {
                    let (ahead, root) = (PackedPoint::at(from).ray_to(vertex.at), self.roots.len() as u32);
                    self.roots.push(Root { point: from + ahead.as_i64vec2(), g, node: Some(index) });
                    world.mesh.for_each_in_shadow(ring, edge, ahead, |portal, cone| {
                        if self.query.is_worth_passing(world, portal) {
                            self.follow(context, root, portal.neighbour, cone)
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

    fn route(&mut self, context: &Context) -> RawPath {
        let before = |node: &Node| Some(self.nodes[self.roots[node.root as usize].node? as usize]);
        let mut moves = Vec::with_capacity(16);
        moves.extend(successors(Some(self.nodes[self.last as usize]), before).filter_map(|node| match node.kind {
            Kind::Connection(connection) => Some(Move::Connection(connection)),
            Kind::Corner(_, edge) => Some(Move::Turn(corner_location(&context.world, edge))),
            Kind::Interval(..) | Kind::Goal => None,
        }));
        self.query.route(&context.world, moves.into_iter().rev())
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}

impl<O: Observer> Polyanya<O> {
    /// Looks all round the start, or a connection's landing.
    fn look_round(&mut self, context: &Context, location: MeshLocation, g: f64, node: Option<u32>) {
        let (mesh, root) = (&context.world.mesh, self.roots.len() as u32);
        self.roots.push(Root { point: location.point, g, node });
        mesh.touching(location, &mut self.query.touching);
        for index in 0..self.query.touching.len() {
            self.follow(context, root, mesh.ring(self.query.touching[index]), Cone::default());
        }
    }

    /// Opens everything in a view: the goal, corners, connections, and the intervals on its far portals. For as long as the
    /// view does not split, it is followed at once, without a trip through the open list.
    fn follow(&mut self, context: &Context, root: u32, mut ring: EdgeRing, mut cone: Cone) {
        let (world, Root { point, g, .. }) = (&*context.world, self.roots[root as usize]);
        let (eye, to_goal) = (PackedPoint::at(point), (self.query.goal.point - point).as_ivec2());
        loop {
            self.counters.expanded += 1;
            if self.query.holds_goal(ring) && cone.contains(to_goal) {
                let goal = self.query.goal;
                self.open_point(world, Node { kind: Kind::Goal, root }, g + length(goal.point - point), goal.point);
                if self.query.shortcuts.are_none() {
                    return;
                }
            }
            for connection in connections_leaving(context, ring) {
                let [takeoff, landing] = world.links.connections[connection].locations.map(|end| end.point);
                let g = g + length(takeoff - point) + connection_cost(world, connection);
                if cone.contains((takeoff - point).as_ivec2()) && self.is_cheapest(landing_number(world, connection), g)
                {
                    self.open_point(world, Node { kind: Kind::Connection(connection), root }, g, landing);
                }
            }
            let (mut first, mut splits) = (None, false);
            world.mesh.for_each_visible(
                ring,
                eye,
                cone,
                #[inline(always)]
                |sighting| match sighting {
                    Visible::Corner(edge, [before, vertex], ray) => {
                        // Its shadow begins beyond one of the two sides that meet there.
                        let side = vertex.walls.side_of(ray);
                        let leads_on =
                            |portal: &PackedVertex| portal.is_portal && self.query.is_worth_passing(world, portal);
                        let casts_shadow = match side {
                            0 => leads_on(before) || leads_on(vertex),
                            _ => leads_on(if side > 0 { before } else { vertex }),
                        };
                        let g = g + ray.as_dvec2().length();
                        if casts_shadow && ray != Ray::ZERO && self.is_cheapest(vertex.corner.0, g) {
                            self.open_point(
                                world,
                                Node { kind: Kind::Corner(ring, edge), root },
                                g,
                                point + ray.as_i64vec2(),
                            );
                        }
                    }
                    Visible::Portal(ends, _) if !self.query.is_worth_passing(world, ends[0]) => {}
                    Visible::Portal(ends, cone) if first.is_none() => first = Some((ends, cone)),
                    Visible::Portal(ends, cone) => {
                        splits = true;
                        self.open_interval(world, root, ends, cone);
                    }
                },
            );
            let Some((ends, narrowed)) = first else { return };
            if splits {
                return self.open_interval(world, root, ends, narrowed);
            }
            (ring, cone) = (ends[0].neighbour, narrowed);
            if O::IS_WATCHING {
                let index = self.store_interval(world, root, ends, cone, &Interval::new(eye, ends, cone));
                self.observer.see(|| TraceEvent::Closed { node: index.0 });
            }
        }
    }

    /// Whether `g` is the cheapest way so far to a root. If it is, the next node to be opened must be for that root.
    #[inline(always)]
    fn is_cheapest(&mut self, number: u32, g: f64) -> bool {
        let is_cheapest = self.arrivals.get(number).is_none_or(|best| g + SAME_COST <= best.g);
        if is_cheapest {
            self.arrivals.set(number, Arrival { g, node: self.nodes.len() as u32 });
        }
        is_cheapest
    }

    #[inline(always)]
    fn open_point(&mut self, world: &NavWorld, node: Node, g: f64, point: Point) {
        let (index, h) = (self.nodes.len() as u32, self.query.least_from(point));
        self.nodes.push(node);
        self.see_opened(world, index, |this| place(this.location_of(world, Some(index))), [g, h], None);
        self.push(index, g, h);
    }

    fn open_interval(&mut self, world: &NavWorld, root: u32, ends: [&PackedVertex; 2], cone: Cone) {
        let Root { point, g, .. } = self.roots[root as usize];
        let interval = Interval::new(PackedPoint::at(point), ends, cone);
        let is_beaten = |end: usize| {
            let (corner, far) = (PackedPoint::at(point).ray_to(ends[end].at).as_dvec2(), interval.ends[1 - end]);
            let arrival = ends[end].is_corner.then(|| self.arrivals.get(ends[end].corner.0)).flatten();
            arrival.is_some_and(|arrival| arrival.g + corner.distance(far) + 100.0 * SAME_COST < g + far.length())
        };
        if !is_beaten(0) && !is_beaten(1) {
            let (index, [g, h]) = self.store_interval(world, root, ends, cone, &interval);
            self.push(index, g, h);
        }
    }

    /// Gives its number, and the cost of the best conceivable path up to it and from it.
    #[inline(always)]
    fn store_interval(
        &mut self,
        world: &NavWorld,
        root: u32,
        ends: [&PackedVertex; 2],
        cone: Cone,
        interval: &Interval,
    ) -> (u32, [f64; 2]) {
        let (Root { point, g, .. }, index) = (self.roots[root as usize], self.nodes.len() as u32);
        let (origin, goal) = (point.as_dvec2(), (self.query.goal.point - point).as_dvec2());
        let crossing = interval.best_crossing(goal);
        let (before, after) = (crossing.length(), crossing.distance(goal));
        // A shortcut's take-off has another best crossing, so it is the whole way from the root that is compared.
        let whole = self.query.shortcuts.bound(before + after, |takeoff| {
            let crossing = interval.best_crossing(takeoff - origin);
            crossing.length() + crossing.distance(takeoff - origin)
        });
        let h = if whole > before { whole - before } else { 0.0 };
        self.nodes.push(Node { kind: Kind::Interval(ends[0].neighbour, cone), root });
        let at = |_: &Self| (world.mesh.polygon_of(ends[0].neighbour), origin + crossing);
        self.see_opened(world, index, at, [g + whole - h, h], Some(interval.ends.map(|end| origin + end)));
        (index, [g + whole - h, h])
    }

    #[inline(always)]
    fn push(&mut self, node: u32, g: f64, h: f64) {
        self.open.push(node, g + h, h);
        self.counters.generated += 1;
        self.counters.open_peak = self.counters.open_peak.max(self.counters.generated - self.counters.closed);
    }

    #[inline(always)]
    fn see_opened(
        &mut self,
        world: &NavWorld,
        node: u32,
        at: impl FnOnce(&Self) -> super::Place,
        costs: [f64; 2],
        interval: Option<[DVec2; 2]>,
    ) {
        if O::IS_WATCHING {
            let root = self.location_of(world, self.roots[self.nodes[node as usize].root as usize].node);
            let event = opened(world, node, [at(self), place(root)], costs, interval);
            self.observer.see(|| event);
        }
    }

    /// Where a node that is no interval leads, or where the start is.
    fn location_of(&self, world: &NavWorld, node: Option<u32>) -> MeshLocation {
        match node.map(|node| self.nodes[node as usize].kind) {
            Some(Kind::Corner(_, edge)) => corner_location(world, edge),
            Some(Kind::Connection(connection)) => world.links.connections[connection].locations[1],
            Some(_) => self.query.goal,
            None => self.query.start,
        }
    }
}

fn corner_location(world: &NavWorld, edge: EdgeId) -> MeshLocation {
    MeshLocation { polygon: world.mesh.edges[edge].polygon, point: world.mesh.edges[edge].from }
}

fn landing_number(world: &NavWorld, connection: ConnectionId) -> u32 {
    world.mesh.edges.limit() as u32 + connection.0
}
