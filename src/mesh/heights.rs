//! The heights of a tile's polygons. Most polygons are planes, and the others have a few triangles inside them.

use glam::{DVec2, DVec3, U16Vec3, Vec2, Vec3, Vec3Swizzles};

use super::height_triangles::{HeightTriangles, TriangleStore};
use super::{NavMesh, Outline, PolygonId};
use crate::common::convex;
use crate::common::geometry::{Point, UNITS_PER_CELL, ring_pairs};
use crate::common::solids::lift;

/// Corners that are this near a plane are taken to lie in it, in metres.
const PLANE_TOLERANCE: f32 = 1e-4;

/// Positions here have X and Z in cells from the least corner of the polygon's bounding box, and Y in metres.
#[derive(Debug, Default)]
pub(crate) struct TileHeights {
    polygons: Vec<Entry>,
    triangles: TriangleStore,
}

#[derive(Debug)]
enum Entry {
    Plane(Plane),
    /// An index in the store.
    Triangles(u32),
}

/// The heights of one polygon.
#[derive(Clone, Copy)]
pub(crate) enum Heights<'a> {
    Plane(Plane),
    Triangles(HeightTriangles<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    /// The height at the origin.
    pub(crate) height: f32,
    /// In metres per cell.
    pub(crate) slope: Vec2,
}

impl Plane {
    /// The plane that best fits a convex outline, by Newell's method. It is level if the outline has no area.
    pub(super) fn through(corners: &[Vec3]) -> Self {
        let first = corners[0];
        let normal: Vec3 = corners[1..].array_windows().map(|&[a, b]| (a - first).cross(b - first)).sum();
        let slope = Some(-normal.xz() / normal.y).filter(|slope| slope.is_finite()).unwrap_or_default();
        Self { height: first.y - slope.dot(first.xz()), slope }
    }

    #[inline]
    pub(super) fn at(self, point: Vec2) -> f32 {
        self.height + self.slope.dot(point)
    }

    pub(super) fn holds(self, corners: &[Vec3]) -> bool {
        corners.iter().all(|corner| (self.at(corner.xz()) - corner.y).abs() <= PLANE_TOLERANCE)
    }
}

impl TileHeights {
    pub(crate) fn push(&mut self, heights: Heights) {
        self.polygons.push(match heights {
            Heights::Plane(plane) => Entry::Plane(plane),
            Heights::Triangles(own) => {
                Entry::Triangles(self.triangles.push(own.bounds, own.vertices.iter().copied(), own.indices()))
            }
        });
    }

    /// Adds a polygon that is covered by anticlockwise triangles, which are indices into `vertices`.
    pub(crate) fn push_triangles(&mut self, vertices: &[Vec3], triangles: impl Iterator<Item = [u16; 3]>) {
        let (bounds, packed) = HeightTriangles::pack(vertices);
        self.push_packed(bounds, packed, triangles);
    }

    /// Like [`push_triangles`](Self::push_triangles), with the vertices as they are stored.
    pub(crate) fn push_packed(
        &mut self,
        bounds: [Vec3; 2],
        vertices: impl Iterator<Item = U16Vec3>,
        triangles: impl Iterator<Item = [u16; 3]>,
    ) {
        self.polygons.push(Entry::Triangles(self.triangles.push(bounds, vertices, triangles)));
    }

    pub(crate) fn push_level(&mut self, height: f32) {
        self.push(Heights::Plane(Plane { height, slope: Vec2::ZERO }));
    }

    /// Adds a polygon that has a height at each corner. Unless it is a plane, it is a fan round its centre.
    pub(crate) fn push_corners(&mut self, corners: impl Iterator<Item = (Point, f32)>) {
        let corners: Vec<_> = corners.collect();
        let anchor = corners.iter().fold(Point::MAX, |min, &(corner, _)| min.min(corner));
        let mut vertices: Vec<Vec3> =
            corners.iter().map(|&(at, y)| lift(in_cells((at - anchor).as_dvec2()), y)).collect();
        let (plane, count) = (Plane::through(&vertices), vertices.len() as u16);
        if plane.holds(&vertices) {
            return self.push(Heights::Plane(plane));
        }
        vertices.push(vertices.iter().sum::<Vec3>() / f32::from(count));
        self.push_triangles(&vertices, (0..count).map(|corner| [corner, (corner + 1) % count, count]));
    }

    /// Adds a part of another polygon, whose heights it keeps.
    pub(super) fn push_part(&mut self, heights: Heights, whole: &Outline, part: &Outline) {
        if heights.level().is_some() || whole.corners.iter().map(|own| own.0).eq(part.corners.iter().map(|own| own.0)) {
            return self.push(heights);
        }
        let (anchor, corners) = (whole.bounds()[0], part.points());
        let local = |point: Point| in_cells((point - anchor).as_dvec2());
        let shift = local(part.bounds()[0]);
        let triangles = match heights {
            Heights::Plane(plane) => return self.push(Heights::Plane(Plane { height: plane.at(shift), ..plane })),
            Heights::Triangles(triangles) => triangles,
        };
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for triangle in triangles.corners() {
            let clip = |kept: Vec<DVec3>, (&from, &to): (&Point, &Point)| {
                let [from, to] = [from, to].map(|end| local(end).as_dvec2());
                convex::clipped(&kept, |at| (to - from).perp_dot(at.xz() - from))
            };
            let inside = ring_pairs(&corners).fold(triangle.map(|corner| corner.as_dvec3()).to_vec(), clip);
            let mut index_of = |vertex: &DVec3| {
                let vertex = vertex.as_vec3() - lift(shift, 0.0);
                vertices.iter().position(|&known| known == vertex).unwrap_or_else(|| {
                    vertices.push(vertex);
                    vertices.len() - 1
                }) as u16
            };
            if let [first, rest @ ..] = &inside.iter().map(&mut index_of).collect::<Vec<_>>()[..] {
                faces.extend(rest.array_windows().map(|&[b, c]| [*first, b, c]));
            }
        }
        // A sliver may lie between the outline and the triangles.
        if faces.is_empty() || vertices.len() > u16::MAX.into() {
            return self.push_corners(corners.iter().map(|&at| (at, heights.at((at - anchor).as_dvec2()))));
        }
        self.push_triangles(&vertices, faces.into_iter());
    }

    #[inline(always)]
    pub(crate) fn of(&self, index: usize) -> Heights<'_> {
        match &self.polygons[index] {
            Entry::Plane(plane) => Heights::Plane(*plane),
            Entry::Triangles(index) => Heights::Triangles(self.triangles.get(*index)),
        }
    }

    /// The height of the whole tile, if it is level.
    pub(super) fn level(&self) -> Option<f32> {
        let height = self.of(0).level()?;
        (1..self.polygons.len()).all(|index| self.of(index).level() == Some(height)).then_some(height)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.polygons.shrink_to_fit();
        self.triangles.shrink_to_fit();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.polygons) + self.triangles.bytes()
    }
}

impl Heights<'_> {
    #[inline]
    pub(crate) fn level(self) -> Option<f32> {
        match self {
            Self::Plane(Plane { height, slope: Vec2::ZERO }) => Some(height),
            _ => None,
        }
    }

    /// The lowest and highest floor in a polygon, or a little beyond. `size` is that of its bounding box.
    pub(crate) fn range(self, size: DVec2) -> [f32; 2] {
        match self {
            Self::Plane(Plane { height, slope }) => {
                let rises = slope * in_cells(size);
                [rises.min(Vec2::ZERO), rises.max(Vec2::ZERO)].map(|rises| height + rises.element_sum())
            }
            Self::Triangles(triangles) => triangles.bounds.map(|corner| corner.y),
        }
    }

    /// The height at a point, which is in lattice units from the least corner of the polygon's bounding box.
    #[inline]
    pub(super) fn at(self, offset: DVec2) -> f32 {
        match self {
            Self::Plane(plane) => plane.at(in_cells(offset)),
            Self::Triangles(triangles) => triangles.height_at(in_cells(offset)),
        }
    }
}

impl NavMesh {
    #[inline(always)]
    pub(crate) fn heights(&self, polygon: PolygonId) -> Heights<'_> {
        let tile = &self.tiles[self.polygons.owner(polygon.0)];
        tile.contents.heights.of((polygon.0 - tile.polygons.start) as usize)
    }

    /// The floor's height at a point of a polygon.
    #[inline]
    pub(crate) fn height(&self, polygon: PolygonId, point: DVec2) -> f32 {
        self.flat_height.unwrap_or_else(|| self.heights(polygon).at(point - self.anchor(polygon)))
    }

    #[inline]
    fn anchor(&self, polygon: PolygonId) -> DVec2 {
        self.bounds_of(polygon)[0].as_dvec2()
    }

    /// Anticlockwise triangles that cover a polygon. Each corner is a point and its height.
    pub(crate) fn surface(&self, polygon: PolygonId) -> Vec<[(DVec2, f32); 3]> {
        match self.heights(polygon) {
            Heights::Plane(_) => {
                let corners = self.corners(polygon).into_iter();
                let corners: Vec<_> = corners.map(|corner| (corner, self.height(polygon, corner))).collect();
                let fan = corners[1..].array_windows().map(|&[b, c]| [corners[0], b, c]);
                fan.filter(|[a, b, c]| (b.0 - a.0).perp_dot(c.0 - a.0) > 0.0).collect()
            }
            Heights::Triangles(triangles) => {
                let corner = |at: Vec3| (self.anchor(polygon) + at.xz().as_dvec2() * UNITS_PER_CELL as f64, at.y);
                triangles.corners().map(|triangle| triangle.map(corner)).collect()
            }
        }
    }

    /// Lists the points at which the floor may bend under a line, between where the line enters and leaves a polygon.
    /// Each is a fraction of the way along the line, and a height. They are in order.
    pub(crate) fn bends(
        &self,
        polygon: PolygonId,
        [from, to]: [DVec2; 2],
        within: [f64; 2],
        found: &mut Vec<(f64, f32)>,
    ) {
        found.clear();
        let (heights, along, anchor) = (self.heights(polygon), to - from, self.anchor(polygon));
        let Heights::Triangles(triangles) = heights else {
            return found.extend(within.map(|fraction| (fraction, heights.at(from + along * fraction - anchor))));
        };
        // Measuring from the line's nearest point to the anchor keeps the numbers small.
        let base = (anchor - from).dot(along) / along.length_squared();
        let (start, direction) = (in_cells(from + along * base - anchor), along.normalize().as_vec2());
        let per_cell = UNITS_PER_CELL as f64 / along.length();
        triangles.crossings(start, direction, |at| {
            found.push((base + f64::from(direction.dot(at.xz() - start)) * per_cell, at.y))
        });
        let slack = f64::from(triangles.precision()) * per_cell;
        found.retain(|&(fraction, _)| within[0] - slack <= fraction && fraction <= within[1] + slack);
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        found.dedup_by(|next, last| next.0 - last.0 <= slack);
    }
}

#[inline]
pub(super) fn in_cells(units: DVec2) -> Vec2 {
    (units / UNITS_PER_CELL as f64).as_vec2()
}
