//! Stage 1: the solid heightfield. Rasterises faces into columns of fragments, and fills solids.
//!
//! Every cell that a face overlaps gets a fragment. So no wall is too thin to block, and no crack between floor pieces
//! becomes a hole. Unlike in Recast, heights are not rounded to voxels, and a fragment remembers its face.

pub(super) mod clip;
pub(super) mod face;
mod gaps;
mod open_solids;
mod raster;
pub(super) mod relevance;
mod shared_edges;
pub(super) mod solids;
pub(super) mod window;

use std::ops::Range;

use face::{Enclosure, Face, lattice_point};
use raster::{Run, rasterise, slope_heights};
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
    /// On the way up through the cell's centre, 1 if a solid begins here and -1 if one ends. A solid's underside marks
    /// its beginning, and a fragment for its inside marks its end.
    entering: i8,
}

/// The face index of a fragment that is the inside of a solid.
const SOLID_INTERIOR: u32 = u32::MAX;

impl Fragment {
    /// The face that the fragment came from, or `None` for the inside of a solid.
    pub(crate) fn face<'a>(&self, faces: &[&'a Face]) -> Option<&'a Face> {
        faces.get(self.face as usize).copied()
    }
}

#[derive(Clone)]
pub(crate) struct Heightfield {
    pub(crate) window: Window,
    /// For each column, the index of its list of fragments. Over level ground, neighbours in a row share one list.
    lists: Vec<u32>,
    /// For each list, the index of its first fragment.
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Heightfield {
    pub(crate) fn new(window: Window, faces: &[&Face]) -> Self {
        // The runs are counted first, so that each fragment can be written straight into its list.
        let mut runs = Vec::with_capacity(window.column_count());
        let mut changes = vec![Change::default(); window.column_count() + 1];
        let (mut has_lid, mut has_solid) = (false, false);
        for (index, face) in (0..).zip(faces) {
            let (has_area, entering) = (face.normal != glam::Vec3::ZERO, face.entering() as i8);
            has_lid |= matches!(face.enclosure, Enclosure::Lid(_));
            has_solid |= entering != 0;
            let corners = if entering == 0 { [Point::ZERO; 3] } else { face.corners.map(lattice_point) };
            rasterise(
                face,
                window,
                #[inline(always)]
                |run| {
                    let is_crossed = entering != 0
                        && (run.whole || owns_point(corners, face.plan_area.signum(), cell_centre(run.first)));
                    let entering = if is_crossed { entering } else { 0 };
                    let column = (run.first - window.min).dot(Cell::new(1, window.size.x)) as u32;
                    let count = i32::from(has_area || is_crossed) + i32::from(entering < 0);
                    let [first, end] = [column, column + run.length].map(|column| column as usize);
                    changes[first] = Change { count: changes[first].count + count, is_new_list: true };
                    changes[end] = Change { count: changes[end].count - count, is_new_list: true };
                    if run.is_sloping() {
                        changes[first..end].iter_mut().for_each(|change| change.is_new_list = true);
                    }
                    if count > 0 {
                        runs.push(FaceRun { run, column, face: index, entering });
                    }
                },
            );
        }
        changes[0].is_new_list = true;
        changes.pop();

        // Each list's start is stored one place late, and moves on to be the next list's as it is filled.
        let (mut starts, mut first_columns) = (vec![0], Vec::new());
        let (mut count, mut total) = (0, 0);
        let list_of = |(column, change): (i32, &Change)| {
            if change.is_new_list {
                starts.push(total);
                first_columns.push(column);
                count += change.count;
                total += count as u32;
            }
            first_columns.len() as u32 - 1
        };
        let lists: Vec<u32> = (0..).zip(&changes).map(list_of).collect();
        let mut fragments = vec![Fragment::default(); total as usize];
        for run in &runs {
            let [first, last] = [0, run.run.length - 1].map(|cells| lists[(run.column + cells) as usize] as usize);
            run.write(faces[run.face as usize], &mut starts[first + 1..last + 2], &mut fragments);
        }

        let mut crossings = Vec::new();
        for (&column, &[start, end]) in first_columns.iter().zip(starts.array_windows()) {
            let own = &mut fragments[start as usize..end as usize];
            sort_column(own, |a, b| a.high > b.high);
            if has_solid && own.len() > 1 {
                let centre =
                    || (window.min + Cell::new(column % window.size.x, column / window.size.x)).as_dvec2() + 0.5;
                fill_solids(own, |face| faces[face as usize].plane_height(centre()), &mut crossings);
            }
        }
        let heightfield = Self { window, lists, starts, fragments };
        let insides = if has_lid { heightfield.insides_under_lids(faces) } else { Vec::new() };
        heightfield.with_added(&insides)
    }

    /// Adds fragments. Each comes with its column's index, and they are in order of that.
    fn with_added(mut self, added: &[(u32, Fragment)]) -> Self {
        for own in added.chunk_by(|a, b| a.0 == b.0) {
            let (column, start) = (own[0].0 as usize, self.fragments.len());
            self.fragments.extend_from_within(self.range(self.lists[column]));
            self.fragments.extend(own.iter().map(|&(_, fragment)| fragment));
            sort_column(&mut self.fragments[start..], |a, b| a.high > b.high);
            self.lists[column] = self.starts.len() as u32 - 1;
            self.starts.push(self.fragments.len() as u32);
        }
        self
    }

    #[inline]
    fn range(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    /// Every column's fragments, row by row. Columns that share a list give the very same slice.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &[Fragment]> {
        self.lists.iter().map(|&list| &self.fragments[self.range(list)])
    }

    /// A column's fragments, from the highest top down.
    #[inline]
    pub(crate) fn column(&self, cell: Cell) -> &[Fragment] {
        &self.fragments[self.window.column_index(cell).map_or(0..0, |column| self.range(self.lists[column]))]
    }

    /// The fragments of a column whose tops are at least as high as some height.
    #[inline]
    pub(crate) fn column_above(&self, cell: Cell, height: f32) -> &[Fragment] {
        let column = self.column(cell);
        &column[..column.partition_point(|fragment| fragment.high >= height)]
    }
}

/// How a column differs from the one before it.
#[derive(Clone, Copy, Default)]
struct Change {
    /// How many more fragments it has.
    count: i32,
    is_new_list: bool,
}

/// A run of one face.
struct FaceRun {
    run: Run,
    /// The index of the run's first column in the window.
    column: u32,
    face: u32,
    entering: i8,
}

impl FaceRun {
    /// Adds the run's fragments. For each list in the run, `ends` has the index at which its next fragment goes.
    #[inline]
    fn write(&self, face: &Face, ends: &mut [u32], fragments: &mut [Fragment]) {
        let Run { first, heights: [low, high], whole, .. } = self.run;
        let mut add = |end: &mut u32, low: f32, high: f32, middle: f32| {
            fragments[*end as usize] = Fragment { low, high, face: self.face, whole, entering: self.entering.max(0) };
            *end += 1;
            if self.entering < 0 {
                // It has no thickness until the column's solids are filled.
                fragments[*end as usize] =
                    Fragment { low: middle, high: middle, face: SOLID_INTERIOR, whole: false, entering: -1 };
                *end += 1;
            }
        };
        if self.run.is_sloping() {
            for (x, ends) in (first.x..).step_by(4).zip(ends.chunks_mut(4)) {
                let [lows, highs, middles] = slope_heights(face, first.with_x(x)).map(|heights| heights.to_array());
                (0..4).zip(ends).for_each(|(lane, end)| add(end, lows[lane], highs[lane], middles[lane]));
            }
        } else {
            let is_crossed = self.entering < 0 && low != high;
            let middle = if is_crossed { face.plane_height(first.as_dvec2() + 0.5).max(low).min(high) } else { high };
            ends.iter_mut().for_each(|end| add(end, low, high, middle));
        }
    }
}

/// A place where the vertical line through a cell's centre crosses the surface of a solid.
#[derive(Clone, Copy)]
struct Crossing {
    height: f32,
    /// The index of the fragment that marks it.
    fragment: usize,
}

/// Whether a face with these corners, and this sign of area, lies over a point. A point on an edge belongs to exactly one of the two faces that meet there.
#[inline]
fn owns_point([a, b, c]: [Point; 3], inward: i64, point: Point) -> bool {
    let inside = |from: Point, to: Point| {
        let along = (to - from) * inward;
        (cross(along, point - from), along.y, along.x) > (0, 0, 0)
    };
    inside(a, b) && inside(b, c) && inside(c, a)
}

/// Extends the fragment at the top of each solid down to its underside. `height_of` gives a face's height at the centre.
#[inline]
fn fill_solids(column: &mut [Fragment], height_of: impl Fn(u32) -> f32, crossings: &mut Vec<Crossing>) {
    crossings.clear();
    for (fragment, &Fragment { low, high, face, entering, .. }) in column.iter().enumerate().rev() {
        if entering != 0 {
            crossings.push(Crossing {
                height: if low == high { low } else { height_of(face).max(low).min(high) },
                fragment,
            });
        }
    }
    sort_column(crossings, |a, b| a.height < b.height);
    let (mut depth, mut low) = (0, 0.0);
    for &Crossing { height, fragment } in crossings.iter() {
        depth += i32::from(column[fragment].entering);
        match (depth, column[fragment].entering) {
            (1, 1) => low = height,
            (0, -1) => column[fragment].low = low,
            _ => {}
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
