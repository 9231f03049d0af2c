//! The distance from one cell to the obstacles near it, and what the mesh and the grid each keep of that cell.
//!
//! The distance is sampled every half cell. A passage that is one cell wider than the agent then has an unbroken chain
//! of clear samples through it at any angle, and the mesh's contours are drawn round those. The grid keeps the whole
//! cell, or the half on one side of a diagonal, if all of that part is clear.

use glam::{IVec2, Vec2, Vec4};

use crate::bake::Config;
use crate::grid::{CellShape, Side};

/// How much nearer than the radius the centre of a half cell may be to an obstacle, in cells. It is (√2 − 1) / 2,
/// which is the least that gives a passage at 45 degrees a chain of nodes joined by their sides.
const HALF_CELL_SLACK: f32 = 0.2072;

/// A set of a cell's nine samples. A sample is named by its offset from the cell's first corner, in half cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Samples(u16);

impl Samples {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(0x777);

    #[inline]
    pub(crate) fn has(self, sample: IVec2) -> bool {
        self.0 >> (4 * sample.y + sample.x) & 1 == 1
    }

    #[inline]
    pub(crate) fn has_side(self, side: Side) -> bool {
        Self::along(side).into_iter().all(|sample| self.has(sample))
    }

    /// The samples on a side, in the order that keeps the cell on the left.
    #[inline]
    pub(crate) fn along(side: Side) -> [IVec2; 3] {
        let (first, last) = (side.first_corner(), side.left().first_corner());
        [2 * first, first + last, 2 * last]
    }
}

/// A segment that distances are measured to, in cells.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    from: Vec2,
    along: Vec2,
    /// `along` divided by its squared length.
    scaled: Vec2,
}

impl Obstacle {
    #[inline]
    pub(super) fn new([from, to]: [Vec2; 2]) -> Self {
        Self { from, along: to - from, scaled: (to - from) / from.distance_squared(to).max(f32::EPSILON) }
    }

    #[inline]
    pub(super) fn ends(&self) -> [Vec2; 2] {
        [self.from, self.from + self.along]
    }
}

/// The squared distances from which a sample is in the mesh, and from which a shape is in the grid.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    sample: f32,
    shape: f32,
}

impl Limits {
    #[inline]
    pub(super) fn new(config: &Config) -> Self {
        Self { sample: config.clear_distance().powi(2), shape: config.clearance.powi(2) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Clearance {
    /// The squared distance at each sample, in cells. A vector holds a row, and its last lane is spare.
    rows: [Vec4; 3],
    /// The shapes that the end of an obstacle is too near: a bit for the half without each corner, then the whole cell.
    spoiled: u32,
    /// The samples that are in the mesh.
    pub(crate) clear: Samples,
    /// The part of the cell that is in the grid.
    pub(crate) shape: Option<CellShape>,
}

const WHOLE: u32 = 1 << 4;
const EVERY_SHAPE: u32 = 2 * WHOLE - 1;

impl Clearance {
    pub(super) const NONE: Self =
        Self { rows: [Vec4::ZERO; 3], spoiled: EVERY_SHAPE, clear: Samples::NONE, shape: None };

    /// The clearance of a cell that has no obstacle near.
    pub(super) fn open(config: &Config) -> Self {
        let rows = [Vec4::splat(config.measured_range().powi(2)); 3];
        let spoiled = if config.has_grid { 0 } else { EVERY_SHAPE };
        Self { rows, spoiled, clear: Samples::ALL, shape: Some(CellShape::Whole) }
    }

    #[inline]
    pub(crate) fn distance(&self, sample: IVec2) -> f32 {
        self.squared(sample).sqrt()
    }

    #[inline]
    fn squared(&self, sample: IVec2) -> f32 {
        self.rows[sample.y as usize][sample.x as usize]
    }

    /// Takes some obstacles into account. `corner` is the cell's first corner, and `gap` is its squared distance from
    /// the obstacles' bounding box. Returns whether any sample is still clear.
    #[inline(always)]
    pub(super) fn measure(&mut self, corner: Vec2, obstacles: &[Obstacle], gap: f32, limits: Limits) -> bool {
        let (xs, mut rows) = (Vec4::new(0.0, 0.5, 1.0, 1.0) + corner.x, self.rows);
        for &Obstacle { from, along, scaled } in obstacles {
            let across = xs - from.x;
            for (row, z) in rows.iter_mut().zip([0.0, 0.5, 1.0]) {
                let up = Vec4::splat(corner.y + z - from.y);
                let fraction = (across * scaled.x + up * scaled.y).max(Vec4::ZERO).min(Vec4::ONE);
                let (x, z) = (across - fraction * along.x, up - fraction * along.y);
                *row = row.min(x * x + z * z);
            }
        }
        self.rows = rows;
        let has_clear = rows[0].max(rows[1]).max(rows[2]).cmpge(Vec4::splat(limits.sample)).any();
        if self.spoiled != EVERY_SHAPE && has_clear && gap < limits.shape {
            for end in obstacles.iter().flat_map(Obstacle::ends) {
                self.spoiled |= shapes_near(end - corner - 0.5, limits.shape);
            }
        }
        has_clear
    }

    /// Works out `clear` and `shape` from the distances.
    pub(super) fn judge(&mut self, config: &Config) {
        let beyond = |distance: f32| {
            let [south, middle, north] = self.rows.map(|row| row.cmpge(Vec4::splat(distance * distance)).bitmask());
            Samples((south | middle << 4 | north << 8) as u16 & Samples::ALL.0)
        };
        self.clear = beyond(config.clear_distance());
        self.shape = None;
        if self.spoiled == EVERY_SHAPE {
            return;
        }
        // A shape is clear if its corners are clear of the obstacles, and the obstacles' ends are clear of it.
        let corners = beyond(config.clearance);
        let near = Side::ALL.into_iter().filter(|side| !corners.has(2 * side.first_corner()));
        let spoiled = near.fold(self.spoiled, |spoiled, side| spoiled | EVERY_SHAPE & !(1 << side as u32));
        if spoiled & WHOLE == 0 {
            self.shape = Some(CellShape::Whole);
        } else if self.distance(IVec2::ONE) >= config.radius - HALF_CELL_SLACK {
            let halves = Side::ALL.into_iter().filter(|&side| spoiled >> side as u32 & 1 == 0);
            let at_corner = |side: &Side| self.squared(2 * side.first_corner());
            self.shape = halves.min_by(|a, b| at_corner(a).total_cmp(&at_corner(b))).map(CellShape::Without);
        }
    }

    /// Whether this cell has found a nearer obstacle than its neighbour has, at a sample on the side that they share.
    pub(super) fn is_nearer_along(&self, side: Side, neighbour: &Self) -> bool {
        let is_nearer = |sample: IVec2| self.squared(sample) < neighbour.squared(sample - 2 * side.offset());
        Samples::along(side).into_iter().any(is_nearer)
    }

    /// Gives a neighbour the lesser distance at each sample on the side that they share.
    pub(super) fn share_side(&self, side: Side, neighbour: &mut Self) {
        for sample in Samples::along(side) {
            let same = sample - 2 * side.offset();
            let squared = &mut neighbour.rows[same.y as usize][same.x as usize];
            *squared = squared.min(self.squared(sample));
        }
    }
}

/// The shapes whose squared distance from a point is below `limit`. The point is relative to the cell's centre.
#[inline]
fn shapes_near(point: Vec2, limit: f32) -> u32 {
    let to_whole = (point.abs() - 0.5).max(Vec2::ZERO).length_squared();
    if to_whole >= limit {
        return 0;
    }
    // Each lane mirrors the point so that its half lacks the corner at (0.5, 0.5).
    let (x, z) = (Vec4::new(1.0, 1.0, -1.0, -1.0) * point.x, Vec4::new(-1.0, 1.0, 1.0, -1.0) * point.y);
    let along = ((x - z) / 2.0).clamp(Vec4::splat(-0.5), Vec4::splat(0.5));
    let to_diagonal = (x - along) * (x - along) + (z + along) * (z + along);
    WHOLE | ((x + z).cmplt(Vec4::ZERO) | to_diagonal.cmplt(Vec4::splat(limit))).bitmask()
}
