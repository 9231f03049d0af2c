//! Everything within a cost of a point. It is the search of `steiner.rs` with no goal, which makes it Dijkstra's.

use glam::{DVec2, Vec3};

use super::steiner::{Entry, SteinerSearch};
use crate::common::area::AreaTypes;
use crate::common::geometry::{UNITS_PER_CELL, nearest_on_segment, ring_pairs};
use crate::mesh::{MeshLocation, PolygonId};
use crate::search::{Context, Search, Unobserved};
use crate::world::{NavWorld, Polygon};

/// The longest line of a contour, in lattice units.
const CONTOUR_STEP: f64 = 3.0 * UNITS_PER_CELL as f64;

#[derive(Default)]
pub(crate) struct ReachSearch {
    search: SteinerSearch<Unobserved>,
    /// The polygons that are within the limit, each with its least cost, from the cheapest up.
    polygons: Vec<(PolygonId, f64)>,
}

/// The floor that can be reached from a point for at most some cost, from
/// [`PathQuery::within_cost`](crate::PathQuery::within_cost).
///
/// Costs are those of real paths, so they are never too low. They are nearly always the least, and otherwise a few
/// percent more.
pub struct Reach<'a> {
    world: &'a NavWorld,
    forbidden: AreaTypes,
    found: &'a ReachSearch,
}

impl ReachSearch {
    pub(crate) fn run<'a>(
        &'a mut self,
        context: &Context,
        world: &'a NavWorld,
        from: MeshLocation,
        metres: f32,
    ) -> Reach<'a> {
        let limit = world.grid.lattice.in_units(metres);
        self.search.limit = limit;
        self.search.begin(context, from.into(), &[]);
        self.search.run(context, u64::MAX);
        self.search.entries.sort_unstable_by_key(|entry| entry.polygon.0);
        self.polygons.clear();
        for entries in self.search.entries.chunk_by(|a, b| a.polygon == b.polygon) {
            let least = entries.iter().map(|entry| least_cost(world, entry)).fold(f64::INFINITY, f64::min);
            self.polygons.extend((least <= limit).then_some((entries[0].polygon, least)));
        }
        let order = |polygon: PolygonId| world.mesh.index_of(polygon);
        self.polygons.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then_with(|| order(a.0).cmp(&order(b.0))));
        Reach { world, forbidden: context.costs.forbidden, found: self }
    }
}

/// The least cost at which an entry gets into its polygon.
fn least_cost(world: &NavWorld, entry: &Entry) -> f64 {
    let [root, turn] = entry.roots();
    let sides = world.mesh.sides(entry.polygon);
    let nearest = sides.map(|side| nearest_on_segment(side.from.as_dvec2(), side.to.as_dvec2(), root));
    nearest.chain([turn]).map(|point| entry.cost_to(point)).fold(f64::INFINITY, f64::min)
}

impl<'a> Reach<'a> {
    /// The polygons of which some part is within the cost, from the nearest outwards, each with its least cost.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = (Polygon<'a>, f32)> + use<'a> {
        let (world, found) = (self.world, self.found);
        found.polygons.iter().map(move |&(id, cost)| (Polygon { world, id }, world.grid.lattice.metres(cost) as f32))
    }

    /// The cost of getting to a position, which is snapped like a goal, or `None` if that is more than the limit.
    pub fn cost_to(&self, position: Vec3) -> Option<f32> {
        let MeshLocation { polygon, point } = self.world.locate_on_mesh(position, None, self.forbidden)?;
        let cost = cost_in(self.entries(polygon), point.as_dvec2());
        (cost <= self.found.search.limit && cost.is_finite()).then(|| self.world.grid.lattice.metres(cost) as f32)
    }

    /// Short lines on the floor, in no order, that join the places with one cost. It must not be more than the limit.
    pub fn contour(&self, cost: f32) -> Vec<[Vec3; 2]> {
        let (world, mut lines) = (self.world, Vec::new());
        let level = world.grid.lattice.in_units(cost);
        for &(polygon, _) in self.found.polygons.iter().take_while(|&&(_, least)| least <= level) {
            let entries = self.entries(polygon);
            let sample = |point: DVec2| (point, cost_in(entries, point) - level);
            let corners: Vec<_> = world.mesh.sides(polygon).map(|side| sample(side.from.as_dvec2())).collect();
            let mut triangles: Vec<_> = corners[1..].array_windows().map(|&[b, c]| [corners[0], b, c]).collect();
            while let Some(mut triangle) = triangles.pop() {
                let side = |index: usize| triangle[index].0.distance(triangle[(index + 1) % 3].0);
                let longest = (0..3).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
                let size = side(longest);
                triangle.rotate_left(longest);
                let [a, b, c] = triangle;
                if size <= CONTOUR_STEP {
                    let crossed = ring_pairs(&triangle).filter(|(a, b)| (a.1 > 0.0) != (b.1 > 0.0));
                    let mut ends = crossed.map(|(a, b)| world.mesh_position(polygon, a.0.lerp(b.0, a.1 / (a.1 - b.1))));
                    lines.extend(ends.next().zip(ends.next()).map(<[Vec3; 2]>::from));
                // A cost changes no faster than the floor's own rate, which rules out most triangles.
                } else if triangle.iter().all(|corner| corner.1.abs() <= entries[0].cost * size) {
                    let middle = sample(a.0.midpoint(b.0));
                    triangles.extend([[a, middle, c], [middle, b, c]]);
                }
            }
        }
        lines
    }

    fn entries(&self, polygon: PolygonId) -> &'a [Entry] {
        let all = &self.found.search.entries;
        &all[all.partition_point(|entry| entry.polygon.0 < polygon.0)
            ..all.partition_point(|entry| entry.polygon.0 <= polygon.0)]
    }
}

fn cost_in(entries: &[Entry], point: DVec2) -> f64 {
    entries.iter().map(|entry| entry.cost_to(point)).fold(f64::INFINITY, f64::min)
}
