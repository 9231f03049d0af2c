//! Cuts faces into fragments, one for each cell that a face reaches into, and fills closed solids.
//!
//! Every cell that a face touches gets a fragment, so no wall is too thin to block and no crack between floor pieces
//! becomes a hole. Heights are kept as they are, not rounded to voxels.

use super::faces::{Face, lattice_point};
use super::raster::rasterise;
use super::tiles::Window;
use crate::common::geometry::{Cell, Point, cell_centre, cross};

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
    /// Every column's fragments, row by row.
    pub(super) fn columns(&self) -> impl Iterator<Item = &[Fragment]> {
        self.starts.array_windows().map(|&[start, end]| &self.fragments[start as usize..end as usize])
    }

    /// A column's fragments, from the highest top down.
    #[inline]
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
    let mut fragments = Vec::with_capacity(window.column_count() * 4);
    let mut crossings = Vec::new();
    for (index, face) in (0..).zip(faces) {
        let has_area = face.normal != glam::Vec3::ZERO;
        rasterise(
            face,
            window,
            #[inline(always)]
            |cell, column, [low, high], whole| {
                if has_area {
                    fragments.push((column, Fragment { low, high, face: index, whole }));
                }
                if face.encloses && (whole || owns_point(face, cell_centre(cell))) {
                    let height = face.plane_height(cell.as_dvec2() + 0.5).max(low).min(high);
                    crossings.push((column, Crossing { height, entering: face.plan_area.signum() as i32 }));
                }
            },
        );
    }
    if !crossings.is_empty() {
        fill_solids(window, &crossings, &mut fragments);
    }

    let (starts, mut fragments) = group_by_column(window, &fragments);
    for &[start, end] in starts.array_windows().filter(|[start, end]| end - start > 1) {
        sort_column(&mut fragments[start as usize..end as usize], |a, b| a.high > b.high);
    }
    Voxels { window, starts, fragments }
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
        sort_column(crossings, |a, b| a.height < b.height);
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

/// A stable sort that is quick for the few items that most columns have.
#[inline]
fn sort_column<T: Copy>(items: &mut [T], precedes: impl Fn(&T, &T) -> bool) {
    if items.len() > 16 {
        return items.sort_by(|a, b| precedes(b, a).cmp(&precedes(a, b)));
    }
    for unsorted in 1..items.len() {
        let (item, mut place) = (items[unsorted], unsorted);
        while place > 0 && precedes(&item, &items[place - 1]) {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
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
