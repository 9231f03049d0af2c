//! Exact geometry in plan view, that is, seen from above. A 2D vector's `x` is the world's X and its `y` is the
//! world's Z.
//!
//! Positions are stored as integers on a fine lattice: fixed point, with [`UNITS_PER_CELL`] steps to a cell. So every
//! side-of-line test is exact, and a level far from the origin behaves like one at the origin.

use glam::{DVec2, I64Vec2, IVec2, Vec3};

/// A cell's coordinates, counted in cells from the origin. A tile's key has the same type, and counts tiles.
pub(crate) type Cell = IVec2;

/// A position or an offset in lattice units.
pub(crate) type Point = I64Vec2;

/// Lattice units along one side of a cell. With the default cell size, a unit is 0.05 mm.
pub(crate) const UNITS_PER_CELL: i64 = 4096;

/// One cell, as a length in lattice units.
pub(crate) const CELL: f64 = UNITS_PER_CELL as f64;

/// The most cells of floor that a bake accepts. That many need about 4 GB.
pub(crate) const MAX_CELLS: f64 = 50e6;

/// The same for a mesh-only bake, which keeps no cell for long.
pub(crate) const MAX_CELLS_WITHOUT_GRID: f64 = 1e9;

/// The width of the widest world, in cells. The limit keeps the cross product of any two offsets within an `i64`.
pub(crate) const MAX_CELLS_ACROSS: f64 = (1 << 18) as f64;

/// The largest cell coordinate. The limit keeps sums of cell coordinates within an `i32`.
pub(crate) const MAX_CELLS_FROM_ORIGIN: f64 = (1 << 28) as f64;

/// The largest height of floor above or below the origin, in metres. The limit keeps sums of heights finite.
pub(crate) const MAX_HEIGHT: f64 = 1e8;

/// Converts between metres, cells and lattice units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    cell_size: f64,
}

impl Lattice {
    pub(crate) fn new(cell_size: f32) -> Self {
        // 0.2f32 is not 0.2, and the error shows 5 km from the origin. Rounding to micrometres recovers the decimal.
        Self { cell_size: (f64::from(cell_size) * 1e6).round() / 1e6 }
    }

    /// The side of a cell, in metres.
    pub(crate) fn cell_size(self) -> f64 {
        self.cell_size
    }

    /// Converts a world position to lattice units in plan view, without rounding.
    pub(crate) fn units(self, position: Vec3) -> DVec2 {
        DVec2::new(position.x.into(), position.z.into()) / self.metres(1.0)
    }

    /// Converts a length to lattice units.
    pub(crate) fn in_units(self, metres: f32) -> f64 {
        f64::from(metres) / self.metres(1.0)
    }

    pub(crate) fn metres(self, units: f64) -> f64 {
        units * self.cell_size / UNITS_PER_CELL as f64
    }

    pub(crate) fn position(self, units: DVec2, height: f32) -> Vec3 {
        Vec3::new(self.metres(units.x) as f32, height, self.metres(units.y) as f32)
    }
}

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct CellBounds {
    pub(crate) min: Cell,
    pub(crate) max: Cell,
}

impl CellBounds {
    pub(crate) fn of(cell: Cell) -> Self {
        Self { min: cell, max: cell }
    }

    /// The cells that touch a box, which is in lattice units.
    pub(crate) fn around([min, max]: [DVec2; 2]) -> Self {
        Self { min: cell_at(min), max: cell_at(max) }
    }

    /// The cells of a tile.
    pub(crate) fn of_tile(key: Cell, tile_cells: i32) -> Self {
        Self { min: key * tile_cells, max: (key + 1) * tile_cells - 1 }
    }

    /// The minimum and maximum corners, in lattice units.
    pub(crate) fn corners(self) -> [DVec2; 2] {
        [self.min, self.max + 1].map(|cell| cell_corner(cell).as_dvec2())
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The cells that are in both rectangles. The result may be [empty](Self::is_empty).
    pub(crate) fn overlap(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub(crate) fn grown(self, cells: i32) -> Self {
        Self { min: self.min - cells, max: self.max + cells }
    }

    #[inline]
    pub(crate) fn contains(self, cell: Cell) -> bool {
        (cell.cmpge(self.min) & cell.cmple(self.max)).all()
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        (self.min.y..=self.max.y).flat_map(move |z| (self.min.x..=self.max.x).map(move |x| Cell::new(x, z)))
    }
}

/// A cell's minimum corner.
pub(crate) fn cell_corner(cell: Cell) -> Point {
    cell.as_i64vec2() * UNITS_PER_CELL
}

pub(crate) fn cell_centre(cell: Cell) -> Point {
    cell_corner(cell) + UNITS_PER_CELL / 2
}

/// The cell that contains a point.
pub(crate) fn cell_at(units: DVec2) -> Cell {
    let cells = (units / UNITS_PER_CELL as f64).clamp(Cell::MIN.as_dvec2(), Cell::MAX.as_dvec2());
    Cell::new(floor(cells.x) as i32, floor(cells.y) as i32)
}

/// Adding this to a number that is less than 2⁵¹ in size leaves no bits for a fraction, so it rounds half to even.
pub(crate) const ROUNDING_SHIFT: f64 = (3u64 << 51) as f64;

/// Rounds down a number that is less than 2⁵¹ in size. In a portable build, `f64::floor` is a slow function call.
#[inline(always)]
pub(crate) fn floor(value: f64) -> i64 {
    // The low bits of the sum are the nearest whole number.
    let shifted = value + ROUNDING_SHIFT;
    (shifted.to_bits() as i64).wrapping_sub(ROUNDING_SHIFT.to_bits() as i64)
        - i64::from(value < shifted - ROUNDING_SHIFT)
}

/// The nearest lattice point. This avoids the function call that `round` makes in a portable build.
#[inline]
pub(crate) fn rounded(units: DVec2) -> Point {
    (units + DVec2::splat(0.5).copysign(units)).as_i64vec2()
}

/// The 2D cross product: positive when `b` points to the left of `a`, and zero when they are parallel.
pub(crate) fn cross(a: Point, b: Point) -> i64 {
    a.x * b.y - a.y * b.x
}

/// Twice the signed area of a triangle: positive when the path `a`, `b`, `c` turns left at `b`.
pub(crate) fn turn(a: Point, b: Point, c: Point) -> i64 {
    cross(b - a, c - a)
}

pub(crate) fn length(offset: Point) -> f64 {
    offset.as_dvec2().length()
}

/// The length of an offset when only straight and diagonal moves are allowed.
pub(crate) fn octile_length(offset: DVec2) -> f64 {
    offset.abs().max_element() + (std::f64::consts::SQRT_2 - 1.0) * offset.abs().min_element()
}

pub(crate) fn segment_contains(a: Point, b: Point, point: Point) -> bool {
    turn(a, b, point) == 0 && (a - point).dot(b - point) <= 0
}

pub(crate) fn nearest_on_segment(a: DVec2, b: DVec2, point: DVec2) -> DVec2 {
    let along = b - a;
    let length_squared = along.length_squared();
    if length_squared == 0.0 {
        return a;
    }
    a + along * ((point - a).dot(along) / length_squared).clamp(0.0, 1.0)
}

/// The point on the segment from `a` to `b` that gives the shortest path from `from`, through that point, to `to`.
#[inline]
pub(crate) fn best_crossing(a: DVec2, b: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let (along, from, to) = (b - a, from - a, to - a);
    // Taking both distances from the line as positive mirrors `to` to the far side, if it is not there already.
    let (before, after) = (along.perp_dot(from).abs(), along.perp_dot(to).abs());
    let after = if before > 0.0 { after } else { 1.0 };
    let fraction = (along.dot(from) * after + along.dot(to) * before) / ((before + after) * along.length_squared());
    // Unlike `clamp`, these comparisons turn the NaN from a zero-length segment into 0.
    let fraction = if fraction > 0.0 { fraction } else { 0.0 };
    a + along * if fraction < 1.0 { fraction } else { 1.0 }
}

/// Whether a point is inside an outline, which may be concave (the even-odd rule).
pub(crate) fn outline_contains(outline: &[DVec2], point: DVec2) -> bool {
    ring_pairs(outline).filter(|&(&a, &b)| crosses_ray([a, b], point)).count() % 2 == 1
}

/// Whether a segment crosses the ray from a point towards +X.
#[inline]
pub(crate) fn crosses_ray([a, b]: [DVec2; 2], point: DVec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
}

/// Pairs each item with the next, and the last with the first. For an outline, the pairs are its edges.
pub(crate) fn ring_pairs<T>(ring: &[T]) -> impl Iterator<Item = (&T, &T)> {
    ring.iter().zip(ring.iter().skip(1).chain(ring.first()))
}

/// The minimum and maximum corners of the box round some points.
pub(crate) fn box_round(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
