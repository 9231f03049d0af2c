//! Fits heights to polygons, from the floor in each cell under them. This plays the part of Recast's detail mesh.
//!
//! A polygon that is not a plane gets vertices along its sides, and then inside, each where the error is greatest. Two
//! neighbours sample their shared side alike, so their surfaces meet.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use spade::handles::{FixedFaceHandle, InnerTag};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::Outline;
use super::heights::{Heights, Plane, TileHeights, in_cells};
use crate::common::geometry::{Cell, CellBounds, Point, cell_corner, ring_pairs};
use crate::common::solids::lift;

/// A triangle that is thinner than this, in cells, is only the rounding of three points on one side.
const SLIVER_WIDTH: f32 = 1e-3;

/// The floor in one cell.
#[derive(Clone, Copy)]
pub(crate) struct FloorCell {
    centre: f32,
    /// The heights in the middle of the east, north, west and south sides. At a step, that is halfway up.
    sides: [f32; 4],
    /// The steps down and up to the neighbours. A step's position is known only to a cell, so the mesh may take any
    /// height between the two levels here.
    steps: [f32; 2],
}

impl FloorCell {
    /// `sides` are the cell's own heights at its sides, and `beyond` are its neighbours' heights at the same points.
    #[inline]
    pub(crate) fn new(centre: f32, sides: Vec4, beyond: Vec4) -> Self {
        let steps = beyond - sides;
        let (down, up) = (steps.min(Vec4::ZERO).min_element(), steps.max(Vec4::ZERO).max_element());
        Self { centre, sides: (sides + steps / 2.0).into(), steps: [down, up] }
    }

    /// The height at an offset from the centre, in cells.
    #[inline]
    fn at(&self, offset: Vec2) -> f32 {
        let [east, north, west, south] = self.sides;
        let sides = Vec2::select(offset.cmpge(Vec2::ZERO), Vec2::new(east, north), Vec2::new(west, south));
        self.centre + 2.0 * offset.abs().dot(sides - self.centre)
    }
}

/// The floor at one point of a polygon.
#[derive(Clone, Copy)]
struct Sample {
    at: Vec3,
    steps: [f32; 2],
}

impl Sample {
    #[inline]
    fn error(&self, height: f32) -> f32 {
        let above = height - self.at.y;
        (above - self.steps[1]).max(self.steps[0] - above)
    }
}

impl HasPosition for Sample {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        // Spade refuses numbers that are very near zero but not zero.
        spade::mitigate_underflow(Point2::new(self.at.x.into(), self.at.z.into()))
    }
}

/// Holds the floor of one region of a tile at a time.
pub(crate) struct FloorRaster {
    bounds: CellBounds,
    /// For each cell, the number of the last region that had floor there, and that floor.
    cells: Vec<(u32, FloorCell)>,
    region: u32,
    /// How far the heights may be from the floor, in metres.
    tolerance: f32,
}

impl FloorRaster {
    pub(crate) fn new(bounds: CellBounds, tolerance: f32) -> Self {
        Self { bounds, cells: Vec::new(), region: 0, tolerance }
    }

    /// Adds the heights of a region's polygons. The cells must be within the bounds.
    pub(crate) fn fit(
        &mut self,
        floor: impl Iterator<Item = (Cell, FloorCell)>,
        polygons: &[Outline],
        heights: &mut TileHeights,
    ) {
        let size = self.bounds.max - self.bounds.min + 1;
        self.cells.resize(size.element_product() as usize, (0, FloorCell::new(0.0, Vec4::ZERO, Vec4::ZERO)));
        self.region += 1;
        for (cell, floor) in floor {
            self.cells[(cell - self.bounds.min).dot(Cell::new(1, size.x)) as usize] = (self.region, floor);
        }
        for polygon in polygons {
            let anchor = polygon.bounds()[0];
            let origin = in_cells((anchor - cell_corner(self.bounds.min)).as_dvec2());
            Fit { raster: self, size, anchor, origin }.add(polygon, heights);
        }
    }
}

/// The fitting of one polygon. Its points are in cells from the anchor.
struct Fit<'a> {
    raster: &'a FloorRaster,
    size: Cell,
    /// The least corner of the polygon's bounding box.
    anchor: Point,
    /// The anchor's position in the raster.
    origin: Vec2,
}

impl Fit<'_> {
    fn add(&self, polygon: &Outline, heights: &mut TileHeights) {
        let sample = |&(corner, _): &(Point, _)| self.sample(in_cells((corner - self.anchor).as_dvec2()));
        let mut outline: Vec<Sample> = polygon.corners.iter().map(sample).collect();
        let corners: Vec<Vec3> = outline.iter().map(|corner| corner.at).collect();
        for (&from, &to) in ring_pairs(&corners) {
            let is_forward = (from.x, from.z) < (to.x, to.z);
            self.refine_side(if is_forward { [from, to] } else { [to, from] }, &mut outline);
        }
        let plane = Plane::through(&corners);
        if outline.len() == corners.len() && plane.holds(&corners) && self.worst_inside(&corners, plane).is_none() {
            return heights.push(Heights::Plane(plane));
        }

        let triangulation = self.refine_inside(outline);
        let vertices: Vec<Vec3> = triangulation.vertices().map(|vertex| vertex.data().at).collect();
        let faces = triangulation.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index() as u16));
        let triangles: Vec<[u16; 3]> =
            faces.filter(|face| !is_sliver(face.map(|vertex| vertices[usize::from(vertex)]))).collect();
        match triangles.is_empty() {
            true => heights.push(Heights::Plane(plane)),
            false => heights.push_triangles(&vertices, triangles.into_iter()),
        }
    }

    #[inline]
    fn floor(&self, cell: Cell) -> Option<&FloorCell> {
        let is_inside = cell.as_uvec2().cmplt(self.size.as_uvec2()).all();
        let (region, floor) = is_inside.then(|| &self.raster.cells[(cell.y * self.size.x + cell.x) as usize])?;
        (*region == self.raster.region).then_some(floor)
    }

    /// The floor at a point. A polygon may overhang its region's cells a little, and the nearest cell then serves.
    fn sample(&self, point: Vec2) -> Sample {
        let in_raster = self.origin + point;
        let with_offset = |cell: Cell| Some((self.floor(cell)?, in_raster - cell.as_vec2() - 0.5));
        let own = in_raster.as_ivec2().min(self.size - 1);
        let nearest_within = |cells: i32| {
            let near = CellBounds::of(own).grown(cells).cells().filter_map(with_offset);
            near.min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
        };
        match with_offset(own).or_else(|| nearest_within(1)).or_else(|| nearest_within(3)) {
            Some((floor, offset)) => Sample { at: lift(point, floor.at(offset)), steps: floor.steps },
            None => Sample { at: lift(point, 0.0), steps: [0.0; 2] },
        }
    }

    /// Adds vertices to a side until the floor under it is near enough. It is sampled at least once in each cell.
    fn refine_side(&self, [from, to]: [Vec3; 2], vertices: &mut Vec<Sample>) {
        let count = (to - from).xz().abs().max_element() as usize + 1;
        let at = |index: usize| self.sample(from.xz().lerp(to.xz(), index as f32 / count as f32));
        let mut pending = vec![[(0, from.y), (count, to.y)]];
        while let Some([first, last]) = pending.pop() {
            let rise = (last.1 - first.1) / (last.0 - first.0) as f32;
            let error = |index: usize| (at(index).error(first.1 + rise * (index - first.0) as f32), index);
            let worst = (first.0 + 1..last.0).map(error).reduce(|a, b| if b.0 > a.0 { b } else { a });
            if let Some((_, index)) = worst.filter(|&(error, _)| error > self.raster.tolerance) {
                vertices.push(at(index));
                let middle = (index, at(index).at.y);
                pending.extend([[first, middle], [middle, last]]);
            }
        }
    }

    fn refine_inside(&self, outline: Vec<Sample>) -> DelaunayTriangulation<Sample> {
        let mut triangulation = DelaunayTriangulation::<Sample>::new();
        outline.into_iter().for_each(|vertex| _ = triangulation.insert(vertex));
        let mut pending: VecDeque<FixedFaceHandle<InnerTag>> = triangulation.fixed_inner_faces().collect();
        let mut is_pending = vec![true; triangulation.num_all_faces()];
        while let Some(face) = pending.pop_front().filter(|_| triangulation.num_vertices() < usize::from(u16::MAX)) {
            is_pending[face.index()] = false;
            let corners = triangulation.face(face).vertices().map(|vertex| vertex.data().at);
            let count = triangulation.num_vertices();
            if !is_sliver(corners)
                && let Some(worst) = self.worst_inside(&corners, Plane::through(&corners))
                && let Ok(vertex) = triangulation.insert_with_hint(worst, triangulation.face(face).vertices()[0].fix())
                && triangulation.num_vertices() > count
            {
                // Every face that the insertion changed has the new vertex.
                let changed = triangulation.vertex(vertex).out_edges().filter_map(|edge| edge.face().as_inner());
                is_pending.resize(triangulation.num_all_faces(), false);
                let is_new = |face: &FixedFaceHandle<_>| !std::mem::replace(&mut is_pending[face.index()], true);
                pending.extend(changed.map(|face| face.fix()).filter(is_new));
            }
        }
        triangulation
    }

    /// Of the cell centres in a convex outline, the one farthest from a plane, if that is beyond the tolerance.
    fn worst_inside(&self, corners: &[Vec3], plane: Plane) -> Option<Sample> {
        let to_point = 0.5 - self.origin;
        let (south, north) = corners.iter().fold((f32::MAX, f32::MIN), |(min, max), at| (min.min(at.z), max.max(at.z)));
        let cells_between = |low: f32, high: f32| (low + 1.0) as i32..(high + 1.0) as i32;
        let mut worst = (self.raster.tolerance, None);
        for row in cells_between(south - to_point.y, north - to_point.y) {
            let z = row as f32 + to_point.y;
            let crossing = ring_pairs(corners).filter(|(a, b)| (a.z < z) != (b.z < z));
            let xs = crossing.map(|(a, b)| a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z));
            let (west, east) = xs.fold((self.size.x as f32, -1.0_f32), |(min, max), x| (min.min(x), max.max(x)));
            for column in cells_between(west - to_point.x, east - to_point.x) {
                let Some(floor) = self.floor(Cell::new(column, row)) else { continue };
                let point = Vec2::new(column as f32 + to_point.x, z);
                let sample = Sample { at: lift(point, floor.centre), steps: floor.steps };
                let error = sample.error(plane.at(point));
                if error > worst.0 {
                    worst = (error, Some(sample));
                }
            }
        }
        worst.1
    }
}

fn is_sliver([a, b, c]: [Vec3; 3]) -> bool {
    let [first, second] = [b, c].map(|corner| (corner - a).xz());
    first.perp_dot(second) <= SLIVER_WIDTH * first.abs().max(second.abs()).max_element()
}
