//! Straight lines over the mesh.

use super::{EdgeId, MeshSpot, NavMesh, PolygonId};
use crate::plan::{Point, cross, segment_contains, turn};

impl NavMesh {
    /// Lists the polygons under the straight line between two spots, and says whether there is such a line. It may run
    /// along a wall, and it must end on the right storey.
    pub(crate) fn walk_line(&self, from: MeshSpot, to: MeshSpot, crossed: &mut Vec<PolygonId>) -> bool {
        let direction = to.point - from.point;
        crossed.clear();
        // Along a wall of no thickness the line may be on either side. These are the sides not yet tried.
        let mut untried: Vec<(usize, PolygonId)> = Vec::new();
        if let Some(vertex) = self.edge_ids(from.polygon).find(|&edge| self.edges[edge].from == from.point) {
            untried.extend(
                self.leading_from(vertex, direction).filter(|&other| other != from.polygon).map(|other| (0, other)),
            );
        }
        let mut next = Some(from.polygon);
        // Slivers that rounding has flattened could send the walk round in circles.
        for _ in 0..4 * self.polygons.len() {
            let Some(polygon) =
                next.or_else(|| untried.pop().inspect(|&(length, _)| crossed.truncate(length)).map(|fork| fork.1))
            else {
                return false;
            };
            crossed.push(polygon);
            next = match self.exit(polygon, from.point, direction) {
                Some(exit) if turn(self.edges[exit].from, self.edges[exit].to, to.point) < 0 => {
                    let ends = [exit, self.next(exit)];
                    match ends.into_iter().find(|&end| cross(direction, self.edges[end].from - from.point) == 0) {
                        None => self.beyond(&self.edges[exit]),
                        Some(vertex) => {
                            let mut onward = self.leading_from(vertex, direction).filter(|&onward| onward != polygon);
                            let first = onward.next();
                            untried.extend(onward.map(|other| (crossed.len(), other)));
                            first
                        }
                    }
                }
                _ if self.shares_point(polygon, to) => return true,
                _ => None,
            };
        }
        false
    }

    /// The edge through which a line leaves a polygon.
    fn exit(&self, polygon: PolygonId, origin: Point, direction: Point) -> Option<EdgeId> {
        self.edge_ids(polygon).find(|&id| {
            let edge = &self.edges[id];
            let (right, left) = (cross(direction, edge.from - origin), cross(direction, edge.to - origin));
            right <= 0 && left >= 0 && right != left
        })
    }

    /// The polygons round a vertex that a line from it runs into, or along.
    fn leading_from(&self, vertex: EdgeId, direction: Point) -> impl Iterator<Item = PolygonId> {
        let leads = move |&edge: &EdgeId| {
            let [right, left] = self.wedge(edge);
            let is_along = |side: Point| cross(side, direction) == 0 && side.dot(direction) > 0;
            // Both sides of a portal lead to the same places, so only the polygon on its left is taken.
            (cross(right, direction) > 0 && cross(direction, left) > 0)
                || is_along(right)
                || (is_along(left) && self.swing_left(edge).is_none())
        };
        self.fan(vertex).filter(leads).map(|edge| self.edges[edge].polygon)
    }

    fn shares_point(&self, polygon: PolygonId, spot: MeshSpot) -> bool {
        let is_on_outline = || self.sides(polygon).iter().any(|edge| segment_contains(edge.from, edge.to, spot.point));
        polygon == spot.polygon
            || is_on_outline() && {
                let mut touching = Vec::new();
                self.touching(spot, &mut touching);
                touching.contains(&polygon)
            }
    }
}
