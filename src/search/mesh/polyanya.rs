//! Polyanya: shortest paths at any angle, straight on the mesh.
//!
//! A node is a root, the last point at which the path turned, and an interval: the part of a portal that can be seen
//! from the root. Expanding it carries the view across the next polygon, like light through a door. The light never
//! bends, except at an obstacle's corner, which becomes the root for the shadow behind it. A corner keeps only its
//! cheapest arrival, which is what keeps the search small.
//!
//! An interval is held as the two rays that bound it, each through a vertex, so every test of sides is exact. Corners
//! are told apart by their walls and the goal by polygon, so stacked floors cannot be mistaken for each other.
//!
//! A field of many small obstacles is its slow case, for each one splits every view.
//!
//! Cui, Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh", 2017.

use std::iter::successors;

use glam::DVec2;

use super::cone::Cone;
use super::{MeshQuery, Move, hop_cost, hops_leaving, opened, place};
use crate::mesh::{Edge, EdgeId, MeshSpot, NavMesh, PolygonId};
use crate::plan::{Point, best_crossing, cross, length};
use crate::search::open_list::OpenList;
use crate::search::stamped::Stamped;
use crate::search::trace::Observer;
use crate::search::{Context, Counters, Search, SearchState, TraceEvent};
use crate::world::{HopId, NavWorld, Route, Spot};

/// The part of a polygon that can be seen from a root.
#[derive(Clone, Copy)]
struct View {
    root: MeshSpot,
    g: f64,
    cone: Cone,
    polygon: PolygonId,
}

#[derive(Clone, Copy)]
enum Kind {
    /// The view itself, which has come through this portal of the polygon before.
    Interval(EdgeId),
    /// The corner at the start of this edge, which lies in the view.
    Corner(EdgeId),
    /// A hop whose take-off lies in the view. Its landing is a root at which any turn is allowed.
    Hop(HopId),
    /// The goal, which lies in the view.
    Goal,
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    view: View,
    parent: Option<u32>,
}

#[derive(Default)]
pub(in crate::search) struct Polyanya<O> {
    query: MeshQuery,
    nodes: Vec<Node>,
    open: OpenList,
    /// The least g at which each root has been seen: the corners, and then the hops' landings.
    root_costs: Stamped<f64>,
    /// The intervals that the current expansion has found.
    intervals: Vec<Node>,
    touching: Vec<PolygonId>,
    counters: Counters,
    observer: O,
    last: u32,
}

/// Costs in lattice units that differ by less than this differ only by rounding.
const SAME_COST: f64 = 1e-4;

impl<O: Observer> Search for Polyanya<O> {
    fn begin(&mut self, context: &Context, ends: [Spot; 2]) {
        let world = &context.world;
        self.query.begin(context, ends);
        self.nodes.clear();
        self.open.clear();
        self.root_costs.reset(world.mesh.edges.limit() + world.links.hops.len());
        self.counters = Counters::default();
        self.look_round(context, self.query.start, 0.0, None);
        self.open_intervals(world);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        let world = &context.world;
        let Some(index) = self.open.pop() else { return SearchState::Exhausted };
        self.close(index);
        let node @ Node { kind, view, .. } = self.nodes[index as usize];
        let root = new_root(world, &node).filter(|&(number, _, g)| g <= self.root_costs[number]);
        match (kind, root) {
            (Kind::Goal, _) => {
                self.last = index;
                return SearchState::Found;
            }
            (Kind::Interval(_), _) => self.look_across(context, view, Some(index)),
            (Kind::Hop(_), Some((_, landing, g))) => self.look_round(context, landing, g, Some(index)),
            (Kind::Corner(edge), Some((_, root, g))) => {
                for (polygon, cone) in shadows(&world.mesh, edge, root.point - view.root.point) {
                    self.look_across(context, View { root, g, cone, polygon }, Some(index));
                }
            }
            // The root has been reached more cheaply since.
            (_, None) => {}
        }
        // A view that does not split is followed at once, without a trip through the open list.
        while let [only] = self.intervals[..] {
            self.intervals.clear();
            let index = self.store(world, only);
            self.observer.see(|| TraceEvent::Closed { node: index });
            self.look_across(context, only.view, Some(index));
        }
        self.open_intervals(world);
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.counters
    }

    fn route(&mut self, context: &Context) -> Route {
        let trail = successors(Some(&self.nodes[self.last as usize]), |node| Some(&self.nodes[node.parent? as usize]));
        let moves = trail.filter_map(|node| match node.kind {
            Kind::Hop(hop) => Some(Move::Hop(hop)),
            _ => new_root(&context.world, node).map(|(_, corner, _)| Move::Turn(corner)),
        });
        self.query.route(&context.world, moves.collect::<Vec<_>>().into_iter().rev())
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}

impl<O: Observer> Polyanya<O> {
    /// Looks all round the start, or a hop's landing.
    fn look_round(&mut self, context: &Context, root: MeshSpot, g: f64, parent: Option<u32>) {
        context.world.mesh.touching(root, &mut self.touching);
        for index in 0..self.touching.len() {
            self.look_across(context, View { root, g, cone: Cone::default(), polygon: self.touching[index] }, parent);
        }
    }

    /// Finds everything in a view: the goal, corners, hops, and the intervals on its far portals.
    fn look_across(&mut self, context: &Context, view: View, parent: Option<u32>) {
        let world = &*context.world;
        self.counters.expanded += 1;
        let (mesh, root, cone, polygon) = (&world.mesh, view.root.point, view.cone, view.polygon);
        if self.query.holds_goal(polygon) && cone.contains(self.query.goal.point - root) {
            self.open(world, Node { kind: Kind::Goal, view, parent });
            if self.query.shortcuts.are_none() {
                return;
            }
        }
        for (id, edge) in mesh.edge_ids(polygon).zip(mesh.sides(polygon)) {
            let node = Node { kind: Kind::Corner(id), view, parent };
            if edge.corner.is_some()
                && edge.from != root
                && cone.contains(edge.from - root)
                && self.is_cheapest(world, &node)
                && shadows(mesh, id, edge.from - root).next().is_some()
            {
                self.open(world, node);
            }
            if let Some(cone) = cone.through(edge.from - root, edge.to - root)
                && let Some((_, polygon)) = self.query.way_through(world, edge)
            {
                let view = View { cone, polygon, ..view };
                self.intervals.push(Node { kind: Kind::Interval(id), view, parent });
            }
        }
        for hop in hops_leaving(context, polygon) {
            let node = Node { kind: Kind::Hop(hop), view, parent };
            if cone.contains(world.links.hops[hop].spots[0].point - root) && self.is_cheapest(world, &node) {
                self.open(world, node);
            }
        }
    }

    /// Whether a node is the cheapest way so far to the root that it makes. If it is, it is remembered as such.
    #[inline]
    fn is_cheapest(&mut self, world: &NavWorld, node: &Node) -> bool {
        let is_cheaper = |&(number, _, g): &(u32, MeshSpot, f64)| {
            self.root_costs.get(number).is_none_or(|&best| g + SAME_COST <= best)
        };
        new_root(world, node).filter(is_cheaper).map(|(number, _, g)| self.root_costs.set(number, g)).is_some()
    }

    fn open_intervals(&mut self, world: &NavWorld) {
        while let Some(node) = self.intervals.pop() {
            self.open(world, node);
        }
    }

    fn open(&mut self, world: &NavWorld, node: Node) {
        let index = self.store(world, node);
        let Estimate { g, h, .. } = estimate(world, &node, &self.query);
        self.open.push(index, g + h, h);
        self.counters.generated += 1;
        self.counters.open_peak = self.counters.open_peak.max(self.open.len() as u32);
    }

    fn store(&mut self, world: &NavWorld, node: Node) -> u32 {
        let index = self.nodes.len() as u32;
        self.nodes.push(node);
        self.observer.see(|| {
            let Estimate { place: at, g, h, interval } = estimate(world, &node, &self.query);
            opened(world, index, [at, place(node.view.root)], [g, h], interval)
        });
        index
    }

    fn close(&mut self, node: u32) {
        self.counters.closed += 1;
        self.observer.see(|| TraceEvent::Closed { node });
    }
}

/// The root that a corner or a hop makes: its number, where it is, and its g.
#[inline]
fn new_root(world: &NavWorld, node: &Node) -> Option<(u32, MeshSpot, f64)> {
    let g_at = |point: Point| node.view.g + length(point - node.view.root.point);
    match node.kind {
        Kind::Corner(edge) => {
            let Edge { from: point, polygon, corner, .. } = world.mesh.edges[edge];
            Some((corner?.0, MeshSpot { polygon, point }, g_at(point)))
        }
        Kind::Hop(hop) => {
            let [takeoff, landing] = world.links.hops[hop].spots;
            Some((world.mesh.edges.limit() as u32 + hop.0, landing, g_at(takeoff.point) + hop_cost(world, hop)))
        }
        Kind::Interval(_) | Kind::Goal => None,
    }
}

/// Where the best conceivable path to the goal passes through a node, and its cost up to there and from there.
struct Estimate {
    place: super::Place,
    g: f64,
    h: f64,
    interval: Option<[DVec2; 2]>,
}

#[inline]
fn estimate(world: &NavWorld, node: &Node, query: &MeshQuery) -> Estimate {
    let goal = query.goal;
    let View { root, g, cone, polygon } = node.view;
    let Kind::Interval(portal) = node.kind else {
        let (spot, g) =
            new_root(world, node).map_or_else(|| (goal, g + length(goal.point - root.point)), |(_, spot, g)| (spot, g));
        return Estimate { place: place(spot), g, h: query.least_from(spot.point), interval: None };
    };
    let Edge { from, to, .. } = world.mesh.edges[portal];
    let (reach, origin) = (cross(from - root.point, to - from) as f64, root.point.as_dvec2());
    // Relative to the root, so that precision does not depend on where in the world this is.
    let ends = [cone.right, cone.left].map(|ray| ray.as_dvec2() * (reach / cross(ray, to - from) as f64));
    let goal = (goal.point - root.point).as_dvec2();
    let crossing = best_crossing(ends[0], ends[1], DVec2::ZERO, goal);
    let interval = Some(ends.map(|end| origin + end));
    let mut h = crossing.distance(goal);
    if !query.shortcuts.are_none() {
        // A shortcut's take-off has another best crossing, so it is the whole way from the root that is compared.
        let by_way_of = |takeoff: DVec2| {
            let crossing = best_crossing(ends[0], ends[1], DVec2::ZERO, takeoff - origin);
            crossing.length() + crossing.distance(takeoff - origin)
        };
        let whole = query.shortcuts.bound(crossing.length() + h, by_way_of);
        h = (whole - crossing.length()).max(0.0);
        return Estimate { place: (polygon, origin + crossing), g: g + whole - h, h, interval };
    }
    Estimate { place: (polygon, origin + crossing), g: g + crossing.length(), h, interval }
}

/// The polygons in the shadow that a corner casts, each with the part of it that is.
fn shadows(mesh: &NavMesh, edge: EdgeId, ahead: Point) -> impl Iterator<Item = (PolygonId, Cone)> {
    Hand::Left.shadow(mesh, edge, ahead).chain(Hand::Right.shadow(mesh, edge, ahead))
}

/// A way round a corner.
#[derive(Clone, Copy)]
enum Hand {
    Left,
    Right,
}

impl Hand {
    /// The polygons round a corner that lie between straight `ahead` and the wall, each with the part that does.
    /// `edge` starts at the corner, in the polygon through which the path arrives.
    fn shadow(self, mesh: &NavMesh, edge: EdgeId, ahead: Point) -> impl Iterator<Item = (PolygonId, Cone)> {
        let swing = move |edge: &EdgeId| match self {
            Self::Left => mesh.swing_left(*edge),
            Self::Right => mesh.swing_right(*edge),
        };
        let mut in_shadow = false;
        successors(swing(&edge), swing).filter_map(move |edge| {
            let [right, left] = mesh.wedge(edge);
            let (near, passes, cone) = match self {
                Self::Left => (right, cross(ahead, left) > 0, Cone { right: ahead, left: Point::ZERO }),
                Self::Right => (left, cross(ahead, right) < 0, Cone { right: Point::ZERO, left: ahead }),
            };
            let begins_ahead = cross(ahead, near) == 0 && ahead.dot(near) > 0;
            let cone = if in_shadow || begins_ahead { Cone::default() } else { passes.then_some(cone)? };
            in_shadow = true;
            Some((mesh.edges[edge].polygon, cone))
        })
    }
}
