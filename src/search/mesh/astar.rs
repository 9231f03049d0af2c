//! A* over the mesh's portals, then the funnel.
//!
//! A* chooses a corridor of polygons, and the funnel pulls the path taut inside it. To compare corridors, A* has to
//! guess where each portal will be crossed. It takes the point that looks best for the goal, which keeps a path
//! straight across large polygons where the usual midpoints would not.
//!
//! The path is the shortest in its corridor, but the guesses may pick the wrong side of an obstacle.

use glam::DVec2;

use super::Move;
use super::funnel::pull_taut;
use super::portals::{Crossing, Node, PortalQuery, PortalRule};
use crate::mesh::{Edge, MeshSpot, NavMesh, PolygonId};
use crate::plan::best_crossing;
use crate::search::Context;
use crate::search::trace::Observer;
use crate::world::NavWorld;

#[derive(Default)]
pub(in crate::search) struct Corridor;

impl PortalRule for Corridor {
    #[inline]
    fn approach(
        &mut self,
        query: &mut PortalQuery<impl Observer>,
        _: &NavWorld,
        from: Option<u32>,
        polygon: PolygonId,
        [a, b]: [DVec2; 2],
    ) -> Crossing {
        let origin = query.crossing(from);
        let point = best_crossing(a, b, origin.place.1, query.ends.goal.point.as_dvec2());
        Crossing { place: (polygon, point), g: origin.g + origin.place.1.distance(point), line_from: from }
    }

    fn moves(&self, query: &PortalQuery<impl Observer>, context: &Context, goal: u32) -> Vec<Move> {
        let world = &context.world;
        let (mut moves, mut portals, mut from) = (Vec::new(), Vec::new(), query.ends.start);
        for node in query.frontier.trail(goal) {
            let (hop, [to, next]) = match Node::numbered(world, node) {
                Node::Portal(edge) => {
                    portals.push(&world.mesh.edges[edge]);
                    continue;
                }
                Node::Hop(hop) => (Some(hop), world.links.hops[hop].spots),
                Node::Goal => (None, [query.ends.goal; 2]),
            };
            let turns = match context.options.funnel {
                true => pull_taut(from.point, &portals, to.point),
                false => through_centres(&world.mesh, &portals),
            };
            moves.extend(turns.into_iter().map(Move::Turn).chain(hop.map(Move::Hop)));
            portals.clear();
            from = next;
        }
        moves
    }
}

/// The centre of each polygon. Where two centres cannot see each other, the route goes by the middle of their portal.
fn through_centres(mesh: &NavMesh, portals: &[&Edge]) -> Vec<MeshSpot> {
    let centre = |polygon: PolygonId| mesh.nearest_in(polygon, mesh.centre(polygon).as_i64vec2());
    let mut spots: Vec<MeshSpot> =
        portals.first().and_then(|portal| mesh.beyond(portal)).map(centre).into_iter().collect();
    let mut crossed = Vec::new();
    for portal in portals {
        let next = centre(portal.polygon);
        if !spots.last().is_some_and(|&last| mesh.walk_line(last, next, &mut crossed)) {
            spots.push(mesh.nearest_in(portal.polygon, (portal.from + portal.to) / 2));
        }
        spots.push(next);
    }
    spots
}
