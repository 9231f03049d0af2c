//! Fills a heightfield's columns from the faces' runs, and then the solids between their tops and undersides.

use super::raster::{Run, rasterise, slope_heights};
use super::{Enclosure, Face, Fragment, Heightfield, Window, lattice_point, sort_column};
use crate::common::geometry::{Cell, Point, cell_centre, cross};

impl<'a> Heightfield<'a> {
    pub(crate) fn new(window: Window, faces: &'a [&'a Face]) -> Self {
        let (runs, changes) = runs_of(window, faces);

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

        let (has_solid, mut crossings) = (faces.iter().any(|face| face.entering() != 0), Vec::new());
        for (&column, &[start, end]) in first_columns.iter().zip(starts.array_windows()) {
            let own = &mut fragments[start as usize..end as usize];
            sort_column(own, |a, b| a.high > b.high);
            if has_solid && own.len() > 1 {
                let centre =
                    || (window.min + Cell::new(column % window.size.x, column / window.size.x)).as_dvec2() + 0.5;
                fill_solids(own, |face| faces[face as usize].plane_height(centre()), &mut crossings);
            }
        }
        let heightfield = Self { window, faces, lists, starts, fragments };
        let has_lid = faces.iter().any(|face| matches!(face.enclosure, Enclosure::Lid(_)));
        let insides = if has_lid { heightfield.insides_under_lids() } else { Vec::new() };
        heightfield.with_added(&insides)
    }
}

/// Rasterises the faces. Counting each column's fragments first lets each be written straight into its place.
fn runs_of(window: Window, faces: &[&Face]) -> (Vec<FaceRun>, Vec<Change>) {
    let mut runs = Vec::with_capacity(window.column_count());
    let mut changes = vec![Change::default(); window.column_count() + 1];
    for (index, face) in (0..).zip(faces) {
        let (has_area, entering) = (face.normal != glam::Vec3::ZERO, face.entering() as i8);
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
    (runs, changes)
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
                fragments[*end as usize] = Fragment { entering: -1, ..Fragment::interior(middle, middle) };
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
            let height = if low == high { low } else { height_of(face).max(low).min(high) };
            crossings.push(Crossing { height, fragment });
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
