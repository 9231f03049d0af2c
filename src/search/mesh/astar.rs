//! A* over the mesh's portals, followed by the funnel algorithm. This is the method that Detour uses.
//!
//! A* chooses a corridor of polygons, and the funnel pulls the path taut inside it. To compare corridors, A* has to
//! guess where the path crosses each portal. It takes the point that looks best for reaching the goal, which keeps a
//! path straight across large polygons where the usual midpoints would not.
//!
//! The path is the shortest in its corridor, but the guesses may choose the wrong side of an obstacle. Where areas
//! differ in cost, one guess for each portal is too few, and `steiner.rs` searches instead.

use super::corridor::{Corridor, CorridorStep};
use super::portal_search::{Crossing, NodeKind, PortalAlgorithm, PortalQuery, Target};
use crate::common::geometry::best_crossing;
use crate::mesh::MeshLocation;
use crate::search::{Context, Observer};
use crate::world::Route;

#[derive(Default)]
pub(crate) struct AStar(Corridor);

impl PortalAlgorithm for AStar {
    #[inline(always)]
    fn cross<O: Observer>(&mut self, query: &mut PortalQuery<O>, _: &Context, from: u32, to: Target) -> Crossing {
        let Crossing { at, g, .. } = query.nodes[from as usize].crossing;
        let point = best_crossing(to.segment[0], to.segment[1], at.point, query.aim);
        Crossing { at: to.at(point), g: g + at.point.distance(point), line_from: from }
    }

    fn build_route<O>(
        &mut self,
        query: &PortalQuery<O>,
        context: &Context,
        ends: [MeshLocation; 2],
        route: &mut Route,
    ) {
        let backwards = query.turns_back_from_goal().filter_map(|node| match node.kind {
            NodeKind::Portal(edge, _) => Some(CorridorStep::Portal(edge, node.crossing.at.point)),
            NodeKind::Connection(id) => Some(CorridorStep::Connection(id)),
            NodeKind::Start | NodeKind::Goal(_) => None,
        });
        self.0.build_route(context, route, ends, backwards);
    }
}
