//! What the searches on the mesh share: the ends, and which polygons are worth entering.

use super::stamped::Stamped;
use crate::grid::GridSpot;
use crate::mesh::{Edge, EdgeId, MeshSpot, NavMesh, PolygonId};
use crate::world::NavWorld;

#[derive(Default)]
pub(super) struct MeshQuery {
    pub(super) start: MeshSpot,
    pub(super) goal: MeshSpot,
    /// An end on an edge or a vertex is in every polygon that meets there.
    pub(super) start_polygons: Vec<PolygonId>,
    goal_polygons: Vec<PolygonId>,
    /// The polygons of dead ends that lead to the goal.
    towards_goal: Stamped<()>,
}

impl MeshQuery {
    pub(super) fn begin(&mut self, world: &NavWorld, start: GridSpot, goal: GridSpot) {
        let mesh = &world.mesh;
        (self.start, self.goal) = (world.onto_mesh(start), world.onto_mesh(goal));
        mesh.touching(self.start, &mut self.start_polygons);
        mesh.touching(self.goal, &mut self.goal_polygons);
        self.towards_goal.reset(mesh.polygons.len());
        for &last in &self.goal_polygons {
            for polygon in std::iter::successors(Some(last), |&polygon| mesh.polygons[polygon].only_exit) {
                self.towards_goal.set(polygon.0, ());
            }
        }
    }

    /// The goal is told by polygon, never by position, which it may share with other storeys.
    #[inline]
    pub(super) fn holds_goal(&self, polygon: PolygonId) -> bool {
        self.goal_polygons.contains(&polygon)
    }

    /// The far side of an edge, unless it is a wall or leads into a dead end without the goal.
    #[inline]
    pub(super) fn way_through(&self, mesh: &NavMesh, edge: &Edge) -> Option<EdgeId> {
        edge.twin.filter(|&twin| {
            let beyond = mesh.edges[twin].polygon;
            mesh.polygons[beyond].only_exit != Some(edge.polygon) || self.towards_goal.get(beyond.0).is_some()
        })
    }
}
