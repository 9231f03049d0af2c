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

pub(crate) struct Heightfield {
    pub(crate) window: Window,
    /// For each column, the index of its first fragment.
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Heightfield {
    pub(crate) fn new(window: Window, faces: &[&Face]) -> Self {
        // The runs are counted first, so that each fragment can be written straight into its column.
        let (mut runs, mut starts) = (Vec::with_capacity(window.column_count()), vec![0u32; window.column_count() + 2]);
        let (mut has_lid, mut has_solid) = (false, false);
        for (index, face) in (0..).zip(faces) {
            let (has_area, entering) = (face.normal != glam::Vec3::ZERO, face.entering() as i8);
            has_lid |= matches!(face.enclosure, Enclosure::Lid(_));
            has_solid |= entering != 0;
            rasterise(
                face,
                window,
                #[inline(always)]
                |run| {
                    let entering = if entering != 0 && (run.whole || owns_point(face, cell_centre(run.first))) {
                        entering
                    } else {
                        0
                    };
                    let column = (run.first - window.min).dot(Cell::new(1, window.size.x)) as u32;
                    let count = u32::from(has_area || entering != 0) + u32::from(entering < 0);
                    let [first, end] = [column, column + run.length].map(|column| column as usize + 1);
                    starts[first] = starts[first].wrapping_add(count);
                    starts[end] = starts[end].wrapping_sub(count);
                    runs.extend((count > 0).then_some(FaceRun { run, column, face: index, entering }));
                },
            );
        }
        // Each column's start is stored one place late, and moves on to be the next column's as it is filled.
        let (mut count, mut total) = (0u32, 0);
        for start in &mut starts[1..] {
            count = count.wrapping_add(*start);
            *start = total;
            total += count;
        }
        starts.pop();
        let mut fragments = vec![Fragment::default(); total as usize];
        runs.iter().for_each(|run| run.write(faces[run.face as usize], &mut starts[1..], &mut fragments));

        let mut crossings = Vec::new();
        for (column, &[start, end]) in (0..).zip(starts.array_windows()).filter(|(_, [start, end])| end - start > 1) {
            let own = &mut fragments[start as usize..end as usize];
            sort_column(own, |a, b| a.high > b.high);
            if has_solid {
                let centre =
                    || (window.min + Cell::new(column % window.size.x, column / window.size.x)).as_dvec2() + 0.5;
                fill_solids(own, |face| faces[face as usize].plane_height(centre()), &mut crossings);
            }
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

/// A run of one face.
struct FaceRun {
    run: Run,
    /// The index of the run's first column in the window.
    column: u32,
    face: u32,
    entering: i8,
}

impl FaceRun {
    /// Adds the run's fragments. `ends` has the index at which each column's next fragment goes.
    #[inline]
    fn write(&self, face: &Face, ends: &mut [u32], fragments: &mut [Fragment]) {
        let Run { first, length, heights: [low, high], whole } = self.run;
        let ends = &mut ends[self.column as usize..(self.column + length) as usize];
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
        if whole && low != high {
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

/// Whether a face lies over a point. A point on an edge belongs to exactly one of the two faces that meet there.
fn owns_point(face: &Face, point: Point) -> bool {
    let inward = face.plan_area.signum();
    let inside = |[from, to]: [Point; 2]| {
        let along = (to - from) * inward;
        (cross(along, point - from), along.y, along.x) > (0, 0, 0)
    };
    inward != 0 && face.edges().into_iter().all(|edge| inside(edge.map(lattice_point)))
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
