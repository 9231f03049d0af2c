//! A* over the mesh's portals, then the funnel.
//!
//! A* chooses a corridor of polygons, and the funnel pulls the path taut inside it. To compare corridors, A* has to
//! guess where each portal will be crossed. It takes the point that looks best for the goal, which keeps a path
//! straight across large polygons where the usual midpoints would not.
//!
//! The path is the shortest in its corridor, but the guesses may pick the wrong side of an obstacle.

use glam::DVec2;

use super::frontier::Frontier;
use super::funnel::pull_taut;
use super::mesh_query::MeshQuery;
use super::stamped::Stamped;
use super::{Counters, Progress, Search};
use crate::grid::GridSpot;
use crate::mesh::{EdgeId, NavMesh, PolygonId};
use crate::plan::best_crossing;
use crate::world::{NavWorld, Route};

/// Where a portal is guessed to be crossed, and the cost to there.
#[derive(Clone, Copy, Default)]
struct Crossing {
    point: DVec2,
    g: f64,
}

/// A node is the edge by which a polygon is entered. One more node, after the edges, is the goal.
#[derive(Default)]
pub(super) struct MeshAStar {
    query: MeshQuery,
    /// It holds f in place of g: two ways to a portal cross it at different points, so only their f can be compared.
    frontier: Frontier,
    crossings: Stamped<Crossing>,
}

fn goal_node(mesh: &NavMesh) -> u32 {
    mesh.edges.len() as u32
}

impl MeshAStar {
    fn expand(&mut self, mesh: &NavMesh, polygon: PolygonId, entry: Option<EdgeId>, from: Crossing) {
        self.frontier.counters.expanded += 1;
        let goal = self.query.goal.point.as_dvec2();
        let mut offer = |node: u32, point: DVec2| {
            let g = from.g + from.point.distance(point);
            if self.frontier.offer(node, entry.map_or(node, |entry| entry.0), g + point.distance(goal), || 0.0) {
                self.crossings.set(node, Crossing { point, g });
            }
        };
        if self.query.holds_goal(polygon) {
            return offer(goal_node(mesh), goal);
        }
        for edge in mesh.edge_ids(polygon).filter(|&edge| Some(edge) != entry).map(|edge| &mesh.edges[edge]) {
            if let Some(twin) = self.query.way_through(mesh, edge) {
                offer(twin.0, best_crossing(edge.from.as_dvec2(), edge.to.as_dvec2(), from.point, goal));
            }
        }
    }
}

impl Search for MeshAStar {
    fn begin(&mut self, world: &NavWorld, start: GridSpot, goal: GridSpot) {
        self.query.begin(world, start, goal);
        self.frontier.reset(world.mesh.edges.len() + 1);
        self.crossings.reset(world.mesh.edges.len() + 1);
        let start = Crossing { point: self.query.start.point.as_dvec2(), g: 0.0 };
        for index in 0..self.query.start_polygons.len() {
            self.expand(&world.mesh, self.query.start_polygons[index], None, start);
        }
    }

    fn step(&mut self, world: &NavWorld) -> Progress {
        let Some((node, _)) = self.frontier.close_best() else { return Progress::Exhausted };
        if node == goal_node(&world.mesh) {
            return Progress::Found;
        }
        let entry = EdgeId(node);
        self.expand(&world.mesh, world.mesh.edges[entry].polygon, Some(entry), self.crossings[node]);
        Progress::Searching
    }

    fn counters(&self) -> Counters {
        self.frontier.counters
    }

    fn route(&self, world: &NavWorld) -> Route {
        let mesh = &world.mesh;
        let trail = self.frontier.trail(goal_node(mesh));
        let portals: Vec<_> = trail[..trail.len() - 1].iter().map(|&node| &mesh.edges[EdgeId(node)]).collect();
        let first = match portals.first() {
            Some(portal) => mesh.beyond(portal),
            None => self.query.start_polygons.iter().copied().find(|&polygon| self.query.holds_goal(polygon)),
        };
        let start = crate::mesh::MeshSpot { polygon: first.unwrap_or(self.query.start.polygon), ..self.query.start };
        Route::Mesh { start, legs: pull_taut(start, &portals, self.query.goal.point) }
    }
}
