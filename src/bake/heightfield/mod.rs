//! Stage 1: the solid heightfield. Rasterises faces into columns of fragments, and fills solids.
//!
//! Every cell that a face overlaps gets a fragment. So no wall is too thin to block, and no crack between floor pieces
//! becomes a hole. Unlike in Recast, heights are not rounded to voxels, and a fragment remembers its face.

pub(super) mod clip;
pub(super) mod face;
mod gaps;
mod open_solids;
mod raster;
mod shared_edges;
pub(super) mod solids;
pub(super) mod window;

use face::{Enclosure, Face, lattice_point};
use raster::rasterise;
use window::Window;

use crate::common::geometry::{Cell, Point, cell_centre, cross};

/// The range of heights that one face, or the inside of a solid, occupies in one column. Fragments are like the
/// solid spans of Recast's heightfield, but are never merged, so they may overlap.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fragment {
    pub(crate) low: f32,
    pub(crate) high: f32,
    face: u32,
    /// Whether the face covers the whole cell.
    pub(crate) whole: bool,
}

/// The face index of a fragment that is the inside of a solid.
const SOLID_INTERIOR: u32 = u32::MAX;

impl Fragment {
    /// The face that the fragment came from, or `None` for the inside of a solid.
    pub(crate) fn face<'a>(&self, faces: &[&'a Face]) -> Option<&'a Face> {
        faces.get(self.face as usize).copied()
    }
}

pub(crate) struct Heightfield {
    pub(crate) window: Window,
    /// For each column, the index of its first fragment.
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Heightfield {
    pub(crate) fn new(window: Window, faces: &[&Face]) -> Self {
        let mut fragments = Vec::with_capacity(window.column_count() * 4);
        let (mut crossings, mut has_lid) = (Vec::new(), false);
        for (index, face) in (0..).zip(faces) {
            let (has_area, entering) = (face.normal != glam::Vec3::ZERO, face.entering());
            has_lid |= matches!(face.enclosure, Enclosure::Lid(_));
            rasterise(
                face,
                window,
                #[inline(always)]
                |cell, column, [low, high], whole| {
                    if has_area {
                        fragments.push((column, Fragment { low, high, face: index, whole }));
                    }
                    if entering != 0 && (whole || owns_point(face, cell_centre(cell))) {
                        let height = face.plane_height(cell.as_dvec2() + 0.5).max(low).min(high);
                        crossings.push((column, Crossing { height, entering }));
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
        let heightfield = Self { window, starts, fragments };
        let insides = if has_lid { heightfield.insides_under_lids(faces) } else { Vec::new() };
        if insides.is_empty() { heightfield } else { heightfield.with_added(&insides) }
    }

    /// A copy with more fragments. Each comes with its column's index, and they are in order of that.
    fn with_added(&self, mut added: &[(u32, Fragment)]) -> Self {
        let mut fragments = Vec::with_capacity(self.fragments.len() + added.len());
        let mut starts = Vec::with_capacity(self.starts.len());
        for (index, column) in (0..).zip(self.columns()) {
            let start = fragments.len();
            starts.push(start as u32);
            fragments.extend_from_slice(column);
            let (own, rest) = added.split_at(added.iter().take_while(|(column, _)| *column == index).count());
            if !own.is_empty() {
                fragments.extend(own.iter().map(|&(_, fragment)| fragment));
                sort_column(&mut fragments[start..], |a, b| a.high > b.high);
            }
            added = rest;
        }
        starts.push(fragments.len() as u32);
        Self { window: self.window, starts, fragments }
    }

    /// Every column's fragments, row by row.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &[Fragment]> {
        self.starts.array_windows().map(|&[start, end]| &self.fragments[start as usize..end as usize])
    }

    /// A column's fragments, from the highest top down.
    #[inline]
    pub(crate) fn column(&self, cell: Cell) -> &[Fragment] {
        let range = |column: usize| self.starts[column] as usize..self.starts[column + 1] as usize;
        &self.fragments[self.window.column_index(cell).map_or(0..0, range)]
    }
}

/// A place where the vertical line through a cell's centre crosses the surface of a solid.
#[derive(Clone, Copy, Default)]
struct Crossing {
    height: f32,
    /// 1 going in and -1 coming out, on the way up.
    entering: i32,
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

/// Adds a fragment for each part of a column that is inside at least one solid.
fn fill_solids(window: Window, crossings: &[(u32, Crossing)], fragments: &mut Vec<(u32, Fragment)>) {
    let (starts, mut crossings) = group_by_column(window, crossings);
    for (column, &[start, end]) in (0..).zip(starts.array_windows()) {
        let crossings = &mut crossings[start as usize..end as usize];
        sort_column(crossings, |a, b| a.height < b.height);
        let (mut depth, mut low) = (0, 0.0);
        for crossing in crossings {
            depth += crossing.entering;
            match (depth, crossing.entering) {
                (1, 1) => low = crossing.height,
                (0, -1) => fragments
                    .push((column, Fragment { low, high: crossing.height, face: SOLID_INTERIOR, whole: false })),
                _ => {}
            }
        }
    }
}

/// A stable sort that is quick for the few items that most columns have.
#[inline]
fn sort_column<T: Copy>(items: &mut [T], precedes: impl Fn(&T, &T) -> bool) {
    /// Up to this many items, insertion sort beats the standard sort.
    const FEW: usize = 16;
    if items.len() > FEW {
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

/// A counting sort. Returns the index at which each column starts, and the sorted items.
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
