//! Point queries on the mesh: which polygon contains a point, and the nearest point of a polygon.

use glam::DVec2;

use super::{MeshLocation, NavMesh, PolygonId};
use crate::common::geometry::{Cell, Point, length, nearest_on_segment, segment_contains, turn};

impl NavMesh {
    #[inline]
    pub(crate) fn contains(&self, polygon: PolygonId, point: Point) -> bool {
        let [min, max] = self.polygons[polygon].bounds;
        (point.cmpge(min) & point.cmple(max)).all()
            && self.sides(polygon).iter().all(|edge| turn(edge.from, edge.to, point) >= 0)
    }

    /// A quick lower bound on the distance to a polygon, in lattice units.
    pub(crate) fn distance_to_bounds(&self, polygon: PolygonId, point: Point) -> f64 {
        let [min, max] = self.polygons[polygon].bounds;
        length(point - point.clamp(min, max))
    }

    /// The point of a polygon that is nearest to `target`. Rounding never puts the result outside the polygon.
    pub(crate) fn nearest_in(&self, polygon: PolygonId, target: Point) -> MeshLocation {
        if self.contains(polygon, target) {
            return MeshLocation { polygon, point: target };
        }
        let target = target.as_dvec2();
        let by_distance = |a: &DVec2, b: &DVec2| a.distance_squared(target).total_cmp(&b.distance_squared(target));
        let sides = self.sides(polygon);
        let on_sides = sides.iter().map(|edge| nearest_on_segment(edge.from.as_dvec2(), edge.to.as_dvec2(), target));
        let exact = on_sides.min_by(by_distance).unwrap_or(target);
        let (low, high) = (exact.floor(), exact.ceil());
        let rounded = [low, high, low.with_x(high.x), high.with_x(low.x)];
        let inside = rounded.into_iter().filter(|point| self.contains(polygon, point.as_i64vec2()));
        // Near the tip of a sliver, none of the rounded points may be inside, so the vertices are candidates too.
        let nearest = inside.chain(sides.iter().map(|edge| edge.from.as_dvec2())).min_by(by_distance);
        MeshLocation { polygon, point: nearest.unwrap_or(exact).as_i64vec2() }
    }

    /// Snaps a point in one of a region's cells to that region's polygons. `centre` is the centre of the cell.
    ///
    /// A point on an outline may touch a polygon on the other side of a pinch, or on another storey. So when no polygon
    /// strictly contains the point, the polygon nearest to the cell's centre wins.
    pub(crate) fn nearest_in_region(
        &self,
        key: Cell,
        region: u32,
        target: Point,
        centre: Point,
    ) -> Option<MeshLocation> {
        let tile = &self.tiles.at(key)?.polygons;
        let all = self.polygons.slice(tile.clone());
        let [first, end] = [region, region + 1].map(|region| all.partition_point(|polygon| polygon.region < region));
        let polygons = (tile.start + first as u32..tile.start + end as u32).map(PolygonId);
        let to_centre = |polygon: &PolygonId| self.nearest_in(*polygon, centre).point.distance_squared(centre);
        let mut containing = polygons.clone().filter(|&polygon| self.contains(polygon, target)).peekable();
        // Only a point on an outline can be in a second polygon.
        let is_strictly_in =
            |&polygon: &PolygonId| self.sides(polygon).iter().all(|edge| turn(edge.from, edge.to, target) > 0);
        if let Some(polygon) = containing.next_if(is_strictly_in) {
            return Some(MeshLocation { polygon, point: target });
        }
        let polygon =
            containing.min_by(|a, b| to_centre(a).cmp(&to_centre(b))).or_else(|| polygons.min_by_key(to_centre))?;
        Some(self.nearest_in(polygon, target))
    }

    /// Lists every polygon that contains a location. There are two on a portal, and a whole fan on a vertex.
    pub(crate) fn touching(&self, location: MeshLocation, found: &mut Vec<PolygonId>) {
        found.clear();
        found.push(location.polygon);
        let mut next = 0;
        while let Some(&polygon) = found.get(next) {
            next += 1;
            let under_location =
                self.sides(polygon).iter().filter(|edge| segment_contains(edge.from, edge.to, location.point));
            for neighbour in under_location.filter_map(|edge| edge.neighbour) {
                if !found.contains(&neighbour) {
                    found.push(neighbour);
                }
            }
        }
    }
}
