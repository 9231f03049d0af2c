//! The searches on the mesh, and what they share: the ends, and which polygons are worth entering.
//!
//! Costs are in lattice units.

mod astar;
mod cone;
mod corner_graph;
mod funnel;
mod jps;
mod polyanya;
mod portals;
mod theta;

use glam::DVec2;

pub(super) use astar::Corridor;
pub(super) use corner_graph::CornerGraph;
pub(super) use jps::CornerJumps;
pub(super) use polyanya::Polyanya;
pub(super) use portals::PortalSearch;
pub(super) use theta::SightLines;

use super::TraceEvent;
use super::stamped::Stamped;
use crate::mesh::{Edge, EdgeId, MeshSpot, NavMesh, PolygonId};
use crate::plan::length;
use crate::world::{HopId, NavWorld, Route, Runs, Spot};

/// A point of a polygon that need not be on the lattice.
type Place = (PolygonId, DVec2);

fn place(spot: MeshSpot) -> Place {
    (spot.polygon, spot.point.as_dvec2())
}

fn opened(
    world: &NavWorld,
    node: u32,
    places: [Place; 2],
    costs: [f64; 2],
    interval: Option<[DVec2; 2]>,
) -> TraceEvent {
    let [position, parent] = places.map(|(polygon, point)| world.mesh_position(polygon, point));
    let [g, h] = costs.map(|units| world.grid.lattice.metres(units) as f32);
    let interval = interval.map(|ends| ends.map(|end| world.mesh_position(places[0].0, end)));
    TraceEvent::Opened { node, position, parent, g, h, interval }
}

fn hop_length(world: &NavWorld, hop: HopId) -> f64 {
    let [takeoff, landing] = world.links.hops[hop].spots;
    length(landing.point - takeoff.point)
}

/// Something that a route does between its start and its goal.
pub(super) enum Move {
    Turn(MeshSpot),
    Hop(HopId),
}

#[derive(Default)]
pub(super) struct MeshQuery {
    start: MeshSpot,
    goal: MeshSpot,
    /// A goal on an edge or a vertex is in every polygon that meets there.
    goal_polygons: Vec<PolygonId>,
    /// The polygons of dead ends that lead to the goal.
    towards_goal: Stamped<()>,
}

impl MeshQuery {
    fn begin(&mut self, mesh: &NavMesh, ends: [Spot; 2]) {
        let [Spot::Mesh(start), Spot::Mesh(goal)] = ends else { return };
        (self.start, self.goal) = (start, goal);
        mesh.touching(goal, &mut self.goal_polygons);
        self.towards_goal.reset(mesh.polygons.len());
        for &last in &self.goal_polygons {
            for polygon in std::iter::successors(Some(last), |&polygon| mesh.polygons[polygon].only_exit) {
                self.towards_goal.set(polygon.0, ());
            }
        }
    }

    /// The goal is told by polygon, never by position, which it may share with other storeys.
    #[inline]
    fn holds_goal(&self, polygon: PolygonId) -> bool {
        self.goal_polygons.contains(&polygon)
    }

    /// The far side of an edge, unless it is a wall or leads into a dead end without the goal.
    #[inline]
    fn way_through(&self, mesh: &NavMesh, edge: &Edge) -> Option<EdgeId> {
        edge.twin.filter(|&twin| {
            let beyond = mesh.edges[twin].polygon;
            mesh.polygons[beyond].only_exit != Some(edge.polygon) || self.towards_goal.get(beyond.0).is_some()
        })
    }

    fn route(&self, world: &NavWorld, moves: impl IntoIterator<Item = Move>) -> Route {
        let (mut runs, mut run, mut hops) = (Vec::new(), vec![self.start], Vec::new());
        for next in moves {
            match next {
                Move::Turn(spot) => run.push(spot),
                Move::Hop(hop) => {
                    let [takeoff, landing] = world.links.hops[hop].spots;
                    run.push(takeoff);
                    runs.push(std::mem::replace(&mut run, vec![landing]));
                    hops.push(hop);
                }
            }
        }
        run.push(self.goal);
        runs.push(run);
        Route { runs: Runs::Mesh(runs), hops, surcharge: 0.0 }
    }
}
