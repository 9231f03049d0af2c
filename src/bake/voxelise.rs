//! Cuts faces into fragments, one for each cell that a face reaches into, and fills closed solids.
//!
//! Every cell that a face touches gets a fragment, so no wall is too thin to block and no crack between floor pieces
//! becomes a hole. Heights are kept as they are, not rounded to voxels.

use std::ops::RangeInclusive;

use super::clip::{Piece, X, Y, Z, cells_covered};
use super::faces::{Face, lattice_point};
use super::tiles::Window;
use crate::plan::{Cell, Point, cell_centre, cross};

/// What one face, or the inside of a solid, takes up in one column.
#[derive(Clone, Copy, Default)]
pub(super) struct Fragment {
    pub(super) low: f32,
    pub(super) high: f32,
    face: u32,
    /// Whether it covers the whole cell.
    pub(super) whole: bool,
}

const FILLING: u32 = u32::MAX;

impl Fragment {
    /// The face that it was cut from, unless it is the inside of a solid.
    pub(super) fn face<'a>(&self, faces: &[&'a Face]) -> Option<&'a Face> {
        faces.get(self.face as usize).copied()
    }
}

pub(super) struct Voxels {
    pub(super) window: Window,
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Voxels {
    /// A column's fragments, from the highest top down.
    pub(super) fn column(&self, cell: Cell) -> &[Fragment] {
        let range = |column: usize| self.starts[column] as usize..self.starts[column + 1] as usize;
        &self.fragments[self.window.column(cell).map_or(0..0, range)]
    }
}

/// Where the vertical through a cell's centre passes the skin of a solid.
#[derive(Clone, Copy, Default)]
struct Crossing {
    height: f32,
    /// 1 going in and -1 coming out, on the way up.
    entering: i32,
}

pub(super) fn voxelise(window: Window, faces: &[&Face]) -> Voxels {
    let mut fragments = Vec::with_capacity(window.column_count() * 2);
    let mut crossings = Vec::new();
    for (index, face) in (0..).zip(faces) {
        rasterise(face, window, |cell, low, high, whole| {
            let Some(column) = window.column(cell) else { return };
            if face.normal != glam::Vec3::ZERO {
                fragments.push((column as u32, Fragment { low, high, face: index, whole }));
            }
            if face.encloses && (whole || owns_point(face, cell_centre(cell))) {
                let height = face.plane_height(cell.as_dvec2() + 0.5).max(low).min(high);
                crossings.push((column as u32, Crossing { height, entering: face.plan_area.signum() as i32 }));
            }
        });
    }
    if !crossings.is_empty() {
        fill_solids(window, &crossings, &mut fragments);
    }

    let (starts, mut fragments) = group_by_column(window, &fragments);
    for range in starts.windows(2) {
        fragments[range[0] as usize..range[1] as usize].sort_by(|a, b| b.high.total_cmp(&a.high));
    }
    Voxels { window, starts, fragments }
}

/// Calls `emit` with each cell that a face reaches into, its lowest and highest point there, and whether it covers all
/// of the cell. Each cell is cut from the whole face afresh, so the values do not depend on the window.
#[inline]
fn rasterise(face: &Face, window: Window, mut emit: impl FnMut(Cell, f32, f32, bool)) {
    let within = |cells: RangeInclusive<i32>, min: i32, max: i32| *cells.start().max(&min)..=*cells.end().min(&max);
    let whole_face = Piece::new(&face.corners);
    let half_rise = face.half_rise();
    for z in within(cells_covered(whole_face.extent::<Z>(), face.normal.z), window.min.y, window.max().y) {
        let (near, far) = (f64::from(z), f64::from(z + 1));
        let row = whole_face.between::<Z>(near, far);
        let (along_near, along_far) = (row.extent_between::<Z, X>(near, near), row.extent_between::<Z, X>(far, far));
        let (full_from, full_to) = (along_near.0.max(along_far.0), along_near.1.min(along_far.1));
        for x in within(cells_covered(row.extent::<X>(), face.normal.x), window.min.x, window.max().x) {
            let cell = Cell::new(x, z);
            let (left, right) = (f64::from(x), f64::from(x + 1));
            if full_from <= left && right <= full_to {
                let middle = face.plane_height(cell.as_dvec2() + 0.5);
                emit(cell, middle - half_rise, middle + half_rise, true);
            } else {
                let (low, high) = row.extent_between::<X, Y>(left, right);
                if low <= high {
                    emit(cell, low as f32, high as f32, false);
                }
            }
        }
    }
}

/// Whether a face lies over a point. A point on an edge belongs to exactly one of the two faces that meet there.
fn owns_point(face: &Face, point: Point) -> bool {
    let inward = face.plan_area.signum();
    let inside = |[from, to]: [Point; 2]| {
        let along = (to - from) * inward;
        (cross(along, point - from), along.y, along.x) > (0, 0, 0)
    };
    inward != 0 && face.edges().into_iter().all(|edge| inside(edge.map(lattice_point)))
}

/// Adds a fragment wherever more skins have been entered than left.
fn fill_solids(window: Window, crossings: &[(u32, Crossing)], fragments: &mut Vec<(u32, Fragment)>) {
    let (starts, mut crossings) = group_by_column(window, crossings);
    for (column, range) in (0..).zip(starts.windows(2)) {
        let crossings = &mut crossings[range[0] as usize..range[1] as usize];
        crossings.sort_by(|a, b| a.height.total_cmp(&b.height));
        let (mut depth, mut low) = (0, 0.0);
        for crossing in crossings {
            depth += crossing.entering;
            match (depth, crossing.entering) {
                (1, 1) => low = crossing.height,
                (0, -1) => {
                    fragments.push((column, Fragment { low, high: crossing.height, face: FILLING, whole: false }))
                }
                _ => {}
            }
        }
    }
}

/// A counting sort: where each column's items start, and the items.
fn group_by_column<T: Copy + Default>(window: Window, items: &[(u32, T)]) -> (Vec<u32>, Vec<T>) {
    let mut starts = vec![0; window.column_count() + 1];
    items.iter().for_each(|&(column, _)| starts[column as usize] += 1);
    (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
    let mut grouped = vec![T::default(); items.len()];
    for &(column, item) in items.iter().rev() {
        starts[column as usize] -= 1;
        grouped[starts[column as usize] as usize] = item;
    }
    (starts, grouped)
}
