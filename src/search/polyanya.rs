//! Polyanya: shortest paths at any angle, straight on the mesh.
//!
//! A node is a root, the last point at which the path turned, and an interval: the part of a portal that can be seen
//! from the root. Expanding it carries the view across the next polygon, like light through a door. The light never
//! bends, except at an obstacle's corner, which becomes the root for the shadow behind it. A corner keeps only its
//! cheapest arrival, which is what keeps the search small.
//!
//! An interval is held as the two rays that bound it, each through a vertex, so every test of sides is exact. Corners
//! are told apart by vertex and the goal by polygon, so stacked floors cannot be mistaken for each other.
//!
//! A field of many small obstacles is its slow case, for each one splits every view.
//!
//! Cui, Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh", 2017.

use std::iter::successors;

use super::mesh_query::MeshQuery;
use super::open_list::OpenList;
use super::stamped::Stamped;
use super::{Counters, Progress, Search};
use crate::grid::GridSpot;
use crate::mesh::{Edge, EdgeId, NavMesh, PolygonId};
use crate::plan::{Point, best_crossing, cross, length};
use crate::world::{Leg, NavWorld, Route};

/// The directions from a root between two rays, both included. A zero ray sets no limit on its side.
#[derive(Clone, Copy, Default)]
struct Cone {
    right: Point,
    left: Point,
}

impl Cone {
    fn contains(self, direction: Point) -> bool {
        cross(self.right, direction) >= 0 && cross(self.left, direction) <= 0
    }

    /// What is left of the cone after it has passed between two points, if that has any width.
    fn through(self, right: Point, left: Point) -> Option<Self> {
        let narrowed = Self {
            right: if cross(self.right, right) >= 0 { right } else { self.right },
            left: if cross(self.left, left) <= 0 { left } else { self.left },
        };
        (cross(right, left) > 0 && cross(narrowed.right, narrowed.left) > 0).then_some(narrowed)
    }
}

/// The part of a polygon that can be seen from a root.
#[derive(Clone, Copy)]
struct View {
    root: Point,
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
pub(super) struct Polyanya {
    query: MeshQuery,
    nodes: Vec<Node>,
    open: OpenList,
    /// The least g at which each corner has been seen.
    corner_costs: Stamped<f64>,
    /// The intervals that the current expansion has found, each with the edge that it lies on.
    intervals: Vec<(Node, EdgeId)>,
    counters: Counters,
    last: u32,
}

/// Costs in lattice units that differ by less than this differ only by rounding.
const SAME_COST: f64 = 1e-5;

impl Search for Polyanya {
    fn begin(&mut self, world: &NavWorld, start: GridSpot, goal: GridSpot) {
        self.query.begin(world, start, goal);
        self.nodes.clear();
        self.open.clear();
        self.corner_costs.reset(world.mesh.vertex_count);
        self.counters = Counters::default();
        for index in 0..self.query.start_polygons.len() {
            let polygon = self.query.start_polygons[index];
            self.look_across(
                &world.mesh,
                View { root: self.query.start.point, g: 0.0, cone: Cone::default(), polygon },
                None,
            );
        }
        self.open_intervals(&world.mesh);
    }

    fn step(&mut self, world: &NavWorld) -> Progress {
        let mesh = &world.mesh;
        let Some(index) = self.open.pop() else { return Progress::Exhausted };
        self.counters.closed += 1;
        let Node { kind, view, .. } = self.nodes[index as usize];
        match kind {
            Kind::Goal => {
                self.last = index;
                return Progress::Found;
            }
            Kind::Corner(edge) => self.turn_corner(mesh, view, edge, index),
            Kind::Interval(_) => self.look_across(mesh, view, Some(index)),
        }
        // A view that does not split is followed at once, without a trip through the open list.
        while let [(only, _)] = self.intervals[..] {
            self.intervals.clear();
            let index = self.store(only);
            self.look_across(mesh, only.view, Some(index));
        }
        self.open_intervals(mesh);
        Progress::Searching
    }

    fn counters(&self) -> Counters {
        self.counters
    }

    fn route(&self, world: &NavWorld) -> Route {
        let mut legs: Vec<Leg> = Vec::new();
        let trail = successors(Some(&self.nodes[self.last as usize]), |node| Some(&self.nodes[node.parent? as usize]));
        for node in trail {
            let mut end_leg = |to| legs.push(Leg { to, polygons: vec![node.view.polygon] });
            match node.kind {
                Kind::Goal => end_leg(self.query.goal.point),
                Kind::Corner(edge) => end_leg(world.mesh.edges[edge].from),
                Kind::Interval(portal) => {
                    legs.last_mut().into_iter().for_each(|leg| leg.polygons.push(world.mesh.edges[portal].polygon));
                }
            }
        }
        legs.reverse();
        legs.iter_mut().for_each(|leg| leg.polygons.reverse());
        Route::Mesh { start: self.query.start, legs }
    }
}

impl Polyanya {
    /// Finds everything in a view: the goal, corners, and the intervals on its far portals.
    fn look_across(&mut self, mesh: &NavMesh, view: View, parent: Option<u32>) {
        self.counters.expanded += 1;
        let View { root, cone, polygon, .. } = view;
        let to_goal = self.query.goal.point - root;
        if self.query.holds_goal(polygon) && cone.contains(to_goal) {
            return self.open(Node { kind: Kind::Goal, view, parent }, view.g + length(to_goal), 0.0);
        }
        for (id, edge) in mesh.edge_ids(polygon).zip(mesh.sides(polygon)) {
            if edge.starts_at_corner && edge.from != root && cone.contains(edge.from - root) {
                self.reach_corner(mesh, Node { kind: Kind::Corner(id), view, parent }, id);
            }
            if let Some(cone) = cone.through(edge.from - root, edge.to - root)
                && let Some(twin) = self.query.way_through(mesh, edge)
            {
                let view = View { cone, polygon: mesh.edges[twin].polygon, ..view };
                self.intervals.push((Node { kind: Kind::Interval(id), view, parent }, id));
            }
        }
    }

    fn reach_corner(&mut self, mesh: &NavMesh, node: Node, edge: EdgeId) {
        let Edge { from: corner, vertex, .. } = mesh.edges[edge];
        let g = node.view.g + length(corner - node.view.root);
        if self.corner_costs.get(vertex.0).is_some_and(|&best| best < g + SAME_COST) {
            return;
        }
        self.corner_costs.set(vertex.0, g);
        if Hand::BOTH.into_iter().any(|hand| hand.shadow(mesh, edge, corner - node.view.root).next().is_some()) {
            self.open(node, g, length(self.query.goal.point - corner));
        }
    }

    /// Makes a corner the root, and looks into the shadow that it casts.
    fn turn_corner(&mut self, mesh: &NavMesh, view: View, edge: EdgeId, index: u32) {
        let Edge { from: root, vertex, .. } = mesh.edges[edge];
        let g = view.g + length(root - view.root);
        if g > self.corner_costs[vertex.0] {
            return;
        }
        for hand in Hand::BOTH {
            for (polygon, cone) in hand.shadow(mesh, edge, root - view.root) {
                self.look_across(mesh, View { root, g, cone, polygon }, Some(index));
            }
        }
    }

    fn open_intervals(&mut self, mesh: &NavMesh) {
        let mut intervals = std::mem::take(&mut self.intervals);
        for (node, edge) in intervals.drain(..) {
            let View { root, g, cone, .. } = node.view;
            let Edge { from, to, .. } = mesh.edges[edge];
            // Where each ray meets the portal, relative to the root.
            let reach = cross(from - root, to - from) as f64;
            let [right, left] =
                [cone.right, cone.left].map(|ray| ray.as_dvec2() * (reach / cross(ray, to - from) as f64));
            let goal = (self.query.goal.point - root).as_dvec2();
            let crossing = best_crossing(right, left, glam::DVec2::ZERO, goal);
            self.open(node, g + crossing.length(), crossing.distance(goal));
        }
        self.intervals = intervals;
    }

    fn open(&mut self, node: Node, g: f64, h: f64) {
        let index = self.store(node);
        self.open.push(index, g + h, h);
        self.counters.generated += 1;
        self.counters.open_peak = self.counters.open_peak.max(self.open.len() as u32);
    }

    fn store(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }
}

/// A way round a corner.
#[derive(Clone, Copy)]
enum Hand {
    Left,
    Right,
}

impl Hand {
    const BOTH: [Self; 2] = [Self::Left, Self::Right];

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
