//! A* over the mesh's portals, then the funnel.
//!
//! A* chooses a corridor of polygons, and the funnel pulls the path taut inside it. To compare corridors, A* has to
//! guess where each portal will be crossed. It takes the point that looks best for the goal, which keeps a path
//! straight across large polygons where the usual midpoints would not.
//!
//! Where areas differ in cost, each polygon is charged for the stretch within it, and the path bends at their borders.
//!
//! The path is the shortest in its corridor, but the guesses may pick the wrong side of an obstacle.

use glam::DVec2;

use super::funnel::pull_taut;
use super::portals::{Crossing, Node, PortalQuery, PortalRule};
use super::refraction::refract;
use super::{Move, refraction};
use crate::mesh::{Edge, MeshLocation, NavMesh, PolygonId};
use crate::search::Context;
use crate::search::trace::Observer;

#[derive(Default)]
pub(in crate::search) struct Corridor;

impl PortalRule for Corridor {
    #[inline(always)]
    fn approach(
        &mut self,
        query: &mut PortalQuery<impl Observer>,
        context: &Context,
        from: Option<u32>,
        polygons: [PolygonId; 2],
        segment: [DVec2; 2],
    ) -> Crossing {
        let origin = query.crossing(from);
        let [here, beyond] = polygons.map(|polygon| context.costs.of_polygon(&context.world.mesh, polygon));
        // Dearer floor beyond may soon end, so it is no reason to go out of the way.
        let point = refract(segment, [origin.place.1, query.ends.goal.point.as_dvec2()], [here, beyond.min(here)]);
        Crossing { place: (polygons[0], point), g: origin.g + here * origin.place.1.distance(point), line_from: from }
    }

    fn moves(&self, query: &PortalQuery<impl Observer>, context: &Context, goal: u32) -> Vec<Move> {
        let world = &context.world;
        let (mut moves, mut portals, mut guesses, mut from) =
            (Vec::with_capacity(16), Vec::with_capacity(64), Vec::new(), query.ends.start);
        for node in query.frontier.trail(goal) {
            let (connection, [to, next]) = match Node::numbered(context, node) {
                Node::Portal(edge, _) => {
                    portals.push(&world.mesh.edges[edge]);
                    guesses.extend((!context.costs.is_uniform).then(|| query.crossing(Some(node)).place.1));
                    continue;
                }
                Node::Connection(connection) => (Some(connection), world.links.connections[connection].locations),
                Node::Goal => (None, [query.ends.goal; 2]),
            };
            let turns = match context.options.funnel {
                true if context.costs.is_uniform => pull_taut(from.point, &portals, to.point),
                true => refraction::pull_taut(context, from.point, &portals, &guesses, to.point),
                false => through_centres(&world.mesh, &portals),
            };
            moves.extend(turns.into_iter().map(Move::Turn).chain(connection.map(Move::Connection)));
            portals.clear();
            guesses.clear();
            from = next;
        }
        moves
    }
}

/// The centre of each polygon. Where two centres cannot see each other, the route goes by the middle of their portal.
fn through_centres(mesh: &NavMesh, portals: &[&Edge]) -> Vec<MeshLocation> {
    let centre = |polygon: PolygonId| mesh.nearest_in(polygon, mesh.centre(polygon).as_i64vec2());
    let mut locations: Vec<MeshLocation> =
        portals.first().and_then(|portal| portal.neighbour).map(centre).into_iter().collect();
    let mut crossed = Vec::new();
    for portal in portals {
        let next = centre(portal.polygon);
        if !locations.last().is_some_and(|&last| mesh.walk_line(last, next, &mut crossed)) {
            locations.push(mesh.nearest_in(portal.polygon, (portal.from + portal.to) / 2));
        }
        locations.push(next);
    }
    locations
}
