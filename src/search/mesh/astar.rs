//! A* over the mesh's portals, followed by the funnel algorithm. This is the method that Detour uses.
//!
//! A* chooses a corridor of polygons, and the funnel pulls the path taut inside it. To compare corridors, A* has to
//! guess where the path crosses each portal. It takes the point that looks best for reaching the goal, which keeps a
//! path straight across large polygons where the usual midpoints would not.
//!
//! Where areas differ in cost, each polygon is charged for the length within it, and the path bends at their borders.
//!
//! The path is the shortest in its corridor, but the guesses may choose the wrong side of an obstacle.

use super::portal_search::{Crossing, Node, PortalAlgorithm, PortalQuery, Target};
use super::query::{FloatLocation, PathStep, TYPICAL_TURNS};
use super::{funnel, weighted_funnel};
use crate::mesh::{Edge, MeshLocation, NavMesh, PolygonId};
use crate::search::context::Context;
use crate::search::support::node_pool::TYPICAL_PATH_NODES;
use crate::search::trace::Observer;

#[derive(Default)]
pub(crate) struct AStar;

impl PortalAlgorithm for AStar {
    #[inline(always)]
    fn cross<O: Observer>(
        &mut self,
        query: &mut PortalQuery<O>,
        context: &Context,
        from: Option<u32>,
        to: Target,
    ) -> Crossing {
        let origin = query.crossing(from);
        let [cost, next_cost] =
            [to.polygon, to.next_polygon].map(|id| context.costs.of_polygon(&context.world.mesh, id));
        let line = [origin.at.point, query.ends.goal.point.as_dvec2()];
        // Costlier floor past the portal may soon end, so it is no reason for a detour.
        let point = weighted_funnel::cheapest_crossing(to.segment, line, [cost, next_cost.min(cost)]);
        let g = origin.g + cost * origin.at.point.distance(point);
        Crossing { at: FloatLocation { polygon: to.polygon, point }, g, line_from: from }
    }

    /// Links cut the corridor into sections, and each section is pulled taut separately.
    fn path_steps<O>(&self, query: &PortalQuery<O>, context: &Context, goal: u32) -> Vec<PathStep> {
        let (world, is_uniform) = (&context.world, context.costs.is_uniform);
        let mut steps = Vec::with_capacity(TYPICAL_TURNS);
        let (mut portals, mut guesses) = (Vec::with_capacity(TYPICAL_PATH_NODES), Vec::new());
        let mut from = query.ends.start;
        for node in query.nodes.path_to(goal) {
            let (connection, [to, landing]) = match Node::from_number(context, node) {
                Node::Portal(edge, _) => {
                    portals.push(world.mesh.edge(edge));
                    guesses.extend((!is_uniform).then(|| query.crossing(Some(node)).at.point));
                    continue;
                }
                Node::Connection(id) => (Some(id), world.links.connections[id].locations),
                Node::Goal => (None, [query.ends.goal; 2]),
            };
            let turns = match context.options.funnel {
                true if is_uniform => funnel::pull_taut(from.point, &portals, to.point),
                true => weighted_funnel::pull_taut(context, from.point, &portals, &guesses, to.point),
                false => through_centres(&world.mesh, &portals),
            };
            steps.extend(turns.into_iter().map(PathStep::Turn).chain(connection.map(PathStep::Connection)));
            portals.clear();
            guesses.clear();
            from = landing;
        }
        steps
    }
}

/// The centre of each polygon. Where two centres cannot see each other, the middle of their portal is added between.
fn through_centres(mesh: &NavMesh, portals: &[Edge]) -> Vec<MeshLocation> {
    let centre = |polygon: PolygonId| mesh.nearest_in(polygon, mesh.centre(polygon).as_i64vec2());
    let mut turns = Vec::from_iter(portals.first().and_then(|portal| portal.neighbour).map(centre));
    let mut crossed = Vec::new();
    for portal in portals {
        let next = centre(portal.polygon);
        if !turns.last().is_some_and(|&last| mesh.walk_line(last, next, &mut crossed)) {
            turns.push(mesh.nearest_in(portal.polygon, (portal.from + portal.to) / 2));
        }
        turns.push(next);
    }
    turns
}
