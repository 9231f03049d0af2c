//! A spatial index of polygons, for a ready-made mesh. A baked mesh is searched through its grid instead.

use super::{NavMesh, PolygonId};
use crate::common::geometry::Point;

/// Squares are enlarged until a polygon's bounding box covers about this many on average. Otherwise long thin
/// polygons would each be listed in very many squares.
const SQUARES_PER_POLYGON: f64 = 8.0;

/// A coarse grid over the mesh, with about as many squares as there are polygons.
#[derive(Clone, Debug)]
pub(crate) struct Buckets {
    origin: Point,
    /// The side of a square, in lattice units.
    size: i64,
    /// The number of squares along each axis.
    counts: Point,
    polygons: Vec<Vec<PolygonId>>,
}

impl Buckets {
    pub(crate) fn new(mesh: &NavMesh) -> Self {
        let all_bounds = || mesh.polygon_ids().map(|polygon| mesh.polygons[polygon].bounds);
        let corners = || all_bounds().flatten();
        let origin = corners().reduce(Point::min).unwrap_or_default();
        let extent = corners().reduce(Point::max).unwrap_or_default() - origin + 1;
        let boxes = all_bounds().map(|[min, max]| (max - min).as_dvec2().element_product());
        let area = (boxes.sum::<f64>() / SQUARES_PER_POLYGON).max(extent.as_dvec2().element_product());
        let count = mesh.tiles.item_count.max(1) as f64;
        let size = (area / count).sqrt().max(extent.max_element() as f64 / count) as i64 + 1;
        let counts = extent / size + 1;
        let mut buckets = Self { origin, size, counts, polygons: vec![Vec::new(); counts.element_product() as usize] };
        for polygon in mesh.polygon_ids() {
            for square in buckets.squares(mesh.polygons[polygon].bounds) {
                buckets.polygons[square].push(polygon);
            }
        }
        buckets
    }

    fn squares(&self, bounds: [Point; 2]) -> impl Iterator<Item = usize> + use<> {
        let counts = self.counts;
        let [min, max] = bounds.map(|corner| ((corner - self.origin) / self.size).clamp(Point::ZERO, counts - 1));
        (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| (z * counts.x + x) as usize))
    }

    /// Every polygon within `reach` lattice units of a point. The result may have duplicates and farther polygons too.
    pub(crate) fn near(&self, point: Point, reach: i64) -> impl Iterator<Item = PolygonId> {
        self.squares([point - reach, point + reach]).flat_map(|square| self.polygons[square].iter().copied())
    }
}
