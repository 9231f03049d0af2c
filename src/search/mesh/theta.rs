//! Theta* over the mesh's portals.
//!
//! This is A* over portals in which a node's parent may be any earlier node that it can see. For each portal it first
//! tries a straight line from the parent of the node being expanded, and turns at that node only if the line is
//! blocked. The path therefore comes out straight without a funnel.
//!
//! The path turns where the search guessed that it would cross a portal, which is not always at a corner. So paths are
//! not always shortest, even within their own corridor.
//!
//! After Nash, Daniel, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", 2007.

use super::portal_search::{Crossing, NodeKind, PortalAlgorithm, PortalQuery, Target};
use super::query::{FloatLocation, PathStep, build_route, snap_to_portal};
use crate::common::geometry::best_crossing;
use crate::mesh::{MeshLocation, PolygonList};
use crate::search::{Context, Observer, TraceEvent};
use crate::world::Route;

#[derive(Default)]
pub(crate) struct Theta {
    /// Scratch space for the polygons that a sight line crosses.
    crossed: PolygonList,
}

/// This loses nothing, because Theta* keeps its crossings on the lattice so that its sight lines are exact.
fn on_lattice(at: FloatLocation) -> MeshLocation {
    MeshLocation { polygon: at.polygon, point: at.point.as_i64vec2() }
}

impl PortalAlgorithm for Theta {
    fn cross<O: Observer>(&mut self, query: &mut PortalQuery<O>, context: &Context, from: u32, to: Target) -> Crossing {
        let (world, [a, b]) = (context.world, to.segment);
        let straight_from = |line_from: u32| {
            let origin = query.nodes[line_from as usize].crossing;
            let best = best_crossing(a, b, origin.at.point, query.aim);
            let snapped = snap_to_portal([a.as_i64vec2(), b.as_i64vec2()], best);
            let at = FloatLocation::from(world.mesh.nearest_in(to.polygon, snapped));
            Crossing { at, g: origin.g + origin.at.point.distance(at.point), line_from }
        };
        let via_node = straight_from(from);
        // A line cannot skip the start or a link.
        let node = &query.nodes[from as usize];
        let NodeKind::Portal(..) = node.kind else { return via_node };
        let parent = node.crossing.line_from;
        let from_parent = straight_from(parent);
        let line = [query.nodes[parent as usize].crossing.at, from_parent.at];
        let is_clear = world.mesh.walk_line(on_lattice(line[0]), on_lattice(line[1]), &mut self.crossed);
        query.counters.scanned += self.crossed.len() as u64;
        query.observer.record(|| TraceEvent::Sight { line: line.map(|end| end.position(world)), is_clear });
        if is_clear { from_parent } else { via_node }
    }

    fn build_route<O>(
        &mut self,
        query: &PortalQuery<O>,
        context: &Context,
        ends: [MeshLocation; 2],
        route: &mut Route,
    ) {
        let backwards = query.turns_back_from_goal().filter_map(|node| match node.kind {
            NodeKind::Portal(..) => Some(PathStep::Turn(on_lattice(node.crossing.at))),
            NodeKind::Connection(id) => Some(PathStep::Connection(id)),
            NodeKind::Start | NodeKind::Goal(_) => None,
        });
        build_route(context.world, route, ends, backwards);
    }
}
