//! Stage 1: the solid heightfield. Rasterises faces into columns of fragments, and fills solids.
//!
//! Every cell that a face overlaps gets a fragment. So no wall is too thin to block, and no crack between floor pieces
//! becomes a hole. Unlike in Recast, heights are not rounded to voxels, and a fragment remembers its face.

pub(super) mod clip;
mod columns;
mod face;
mod gaps;
mod open_solids;
mod raster;
mod relevance;
mod shared_edges;
mod solids;
mod window;

use std::ops::Range;

pub(super) use face::{Enclosure, Face, SNAP_UNITS, lattice_point};
pub(super) use relevance::keep_near_floor;
pub(super) use solids::{Shell, Shells, find_shells, may_be_closed};
pub(super) use window::Window;

use crate::common::geometry::Cell;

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
    fn interior(low: f32, high: f32) -> Self {
        Self { low, high, face: SOLID_INTERIOR, whole: false, entering: 0 }
    }

    /// The face that the fragment came from, or `None` for the inside of a solid.
    pub(crate) fn face<'a>(&self, faces: &[&'a Face]) -> Option<&'a Face> {
        faces.get(self.face as usize).copied()
    }
}

#[derive(Clone)]
pub(crate) struct Heightfield<'a> {
    pub(crate) window: Window,
    /// The faces that the fragments refer to.
    pub(crate) faces: &'a [&'a Face],
    /// For each column, the index of its list of fragments. Over level ground, neighbours in a row share one list.
    lists: Vec<u32>,
    /// For each list, the index of its first fragment.
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Heightfield<'_> {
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

    /// The faces that pass through a cell between two heights.
    #[inline]
    pub(crate) fn faces_between(&self, cell: Cell, [low, high]: [f32; 2]) -> impl Iterator<Item = &Face> {
        self.column_above(cell, low).iter().filter(move |own| own.low <= high).filter_map(|own| own.face(self.faces))
    }
}

/// Takes fragments from the top of a column until there is an open gap. Returns them, and their lowest point.
///
/// `is_shut` is given a gap's height and the number of fragments above it. Fragments that fail `is_solid` are taken,
/// but do not close a gap.
#[inline]
pub(crate) fn top_stack(
    column: &[Fragment],
    is_shut: impl Fn(f32, usize) -> bool,
    is_solid: impl Fn(&Fragment) -> bool,
) -> (&[Fragment], f32) {
    let (mut length, mut bottom) = (1, column[0].low);
    while let Some(next) = column.get(length).filter(|next| is_shut(bottom - next.high, length)) {
        if is_solid(next) {
            bottom = clip::least(next.low, bottom);
        }
        length += 1;
    }
    (&column[..length], bottom)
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
