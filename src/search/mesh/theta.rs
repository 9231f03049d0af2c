//! Theta* over the mesh's portals.
//!
//! It is A* over portals in which a node's parent may be any earlier node that it can see. For each portal it first
//! tries a line straight from the parent of the node being expanded, and turns at that node only if the line is
//! blocked. So the path comes out straight by itself, with no funnel.
//!
//! It turns where it guessed that it would cross a portal, which is not always at a corner. Paths are therefore not
//! always shortest, even within their own corridor.
//!
//! After Nash, Daniel, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", 2007.

use glam::DVec2;

use super::portals::{Crossing, Node, PortalQuery, PortalRule};
use super::{Move, Place, onto_portal, place};
use crate::common::geometry::best_crossing;
use crate::mesh::{MeshLocation, PolygonId};
use crate::search::trace::Observer;
use crate::search::{Context, TraceEvent};

#[derive(Default)]
pub(in crate::search) struct SightLines {
    crossed: Vec<PolygonId>,
}

/// This search keeps its places on the lattice, so that its sight lines are exact.
fn location((polygon, point): Place) -> MeshLocation {
    MeshLocation { polygon, point: point.as_i64vec2() }
}

impl PortalRule for SightLines {
    fn approach(
        &mut self,
        query: &mut PortalQuery<impl Observer>,
        context: &Context,
        from: Option<u32>,
        [polygon, _]: [PolygonId; 2],
        [a, b]: [DVec2; 2],
    ) -> Crossing {
        let world = &context.world;
        let straight_from = |line_from: Option<u32>| {
            let origin = query.crossing(line_from);
            let point = best_crossing(a, b, origin.place.1, query.ends.goal.point.as_dvec2());
            let place = place(world.mesh.nearest_in(polygon, onto_portal([a, b].map(|end| end.as_i64vec2()), point)));
            Crossing { place, g: origin.g + origin.place.1.distance(place.1), line_from }
        };
        let turning_here = straight_from(from);
        if !from.is_some_and(|from| matches!(Node::numbered(context, from), Node::Portal(..))) {
            return turning_here;
        }
        let parent = query.crossing(from).line_from;
        let shortcut = straight_from(parent);
        let ends = [query.crossing(parent).place, shortcut.place];
        let is_clear = world.mesh.walk_line(location(ends[0]), location(ends[1]), &mut self.crossed);
        query.frontier.counters.scanned += self.crossed.len() as u64;
        query.observer.see(|| TraceEvent::Sight {
            line: ends.map(|(polygon, point)| world.mesh_position(polygon, point)),
            is_clear,
        });
        if is_clear { shortcut } else { turning_here }
    }

    fn moves(&self, query: &PortalQuery<impl Observer>, context: &Context, goal: u32) -> Vec<Move> {
        let turns =
            std::iter::successors(query.crossing(Some(goal)).line_from, |&node| query.crossing(Some(node)).line_from);
        let moves = turns.map(|node| match Node::numbered(context, node) {
            Node::Connection(connection) => Move::Connection(connection),
            _ => Move::Turn(location(query.crossing(Some(node)).place)),
        });
        let mut moves: Vec<Move> = moves.collect();
        moves.reverse();
        moves
    }
}
