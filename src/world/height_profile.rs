//! The floor under a route, and the fewest waypoints that stay close to it.

use glam::{DVec2, Vec3};

use super::NavWorld;
use crate::common::geometry::{Point, UNITS_PER_CELL, cross, length};
use crate::grid::FloorSample;

/// A straight line in plan view. Places on it are shares of its length.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    start: DVec2,
    span: DVec2,
    /// The share that a cell's side is.
    pub(super) cell: f64,
    per_span: DVec2,
}

impl Leg {
    pub(super) fn new(from: Point, to: Point) -> Self {
        let span = (to - from).as_dvec2();
        Self { start: from.as_dvec2(), span, cell: UNITS_PER_CELL as f64 / span.length(), per_span: span.recip() }
    }

    pub(super) fn at(&self, share: f64) -> DVec2 {
        self.start + self.span * share
    }

    pub(super) fn is_along_axis(&self) -> bool {
        self.span.cmpeq(DVec2::ZERO).any()
    }

    /// Moved to one side, by far too little to show in a waypoint.
    pub(super) fn nudged_towards(&self, point: DVec2) -> Self {
        let aside = DVec2::select(self.span.cmpeq(DVec2::ZERO), (point - self.start).signum() / 1024.0, DVec2::ZERO);
        Self { start: self.start + aside, ..*self }
    }

    /// Where it enters a box.
    pub(super) fn entry_share(&self, [min, max]: [DVec2; 2]) -> f64 {
        let shares = (DVec2::select(self.span.cmpgt(DVec2::ZERO), min, max) - self.start) * self.per_span;
        DVec2::select(self.span.cmpeq(DVec2::ZERO), DVec2::ZERO, shares).max_element()
    }

    /// Where it leaves a box.
    pub(super) fn exit_fraction(&self, [min, max]: [DVec2; 2]) -> f64 {
        let shares = (DVec2::select(self.span.cmpgt(DVec2::ZERO), max, min) - self.start) * self.per_span;
        DVec2::select(self.span.cmpeq(DVec2::ZERO), DVec2::ONE, shares).min_element()
    }
}

/// A point under a route, and how far from its height the line may pass.
#[derive(Clone, Copy)]
struct Sample {
    point: DVec2,
    height: f32,
    leeway: f32,
}

/// The floor under a route, sampled wherever it may bend.
pub(super) struct HeightProfile<'a> {
    world: &'a NavWorld,
    /// How far the line may be from the floor, in metres.
    pub(super) tolerance: f32,
    /// The samples since the last turn, beginning with the turn itself.
    straight: Vec<Sample>,
    /// The samples that are to be kept, and have yet to be reached.
    targets: Vec<usize>,
    pub(super) waypoints: Vec<Vec3>,
    pub(super) end: Point,
    direction: Point,
    pub(super) length: f64,
}

impl<'a> HeightProfile<'a> {
    pub(super) fn new(world: &'a NavWorld, start: Point, floor: FloorSample) -> Self {
        let (mut waypoints, mut straight) = (Vec::with_capacity(64), Vec::with_capacity(40));
        waypoints.push(world.grid.lattice.position(start.as_dvec2(), floor.height));
        straight.push(Sample { point: start.as_dvec2(), height: floor.height, leeway: 0.0 });
        let tolerance = world.settings.agent.step / 4.0;
        Self {
            world,
            tolerance,
            straight,
            targets: Vec::new(),
            waypoints,
            end: start,
            direction: Point::ZERO,
            length: 0.0,
        }
    }

    /// Whether a step leaves a line beside it less than the usual tolerance.
    #[inline]
    pub(super) fn is_tall(&self, step: f32) -> bool {
        step > self.world.settings.agent.step - self.tolerance
    }

    /// Returns whether the leg has any length.
    pub(super) fn begin_leg(&mut self, to: Point) -> bool {
        let direction = to - self.end;
        if direction == Point::ZERO {
            return false;
        }
        if cross(self.direction, direction) != 0 || self.direction.dot(direction) < 0 {
            self.end_straight();
        }
        (self.end, self.direction) = (to, direction);
        self.length += length(direction);
        true
    }

    #[inline]
    pub(super) fn add(&mut self, point: DVec2, floor: FloorSample) {
        // Beside a tall step the samples themselves are off the floor, which leaves the line less to spare.
        let leeway = self.tolerance.min(self.world.settings.agent.step - floor.roughness);
        self.push(Sample { point, height: floor.height, leeway });
    }

    /// Adds part of a leg, over which the floor is within `error` of a plane. Its two samples are half a cell inside
    /// it, where those of its first and last cells would be.
    #[inline]
    pub(super) fn add_plane(
        &mut self,
        leg: &Leg,
        [entry, exit]: [f64; 2],
        error: f32,
        height_at: impl Fn(DVec2) -> f32,
    ) {
        let inset = leg.cell.min(exit - entry) / 2.0;
        let [first, second] = [entry + inset, exit - inset].map(|share| leg.at(share));
        for point in [first, second] {
            self.push(Sample { point, height: height_at(point), leeway: self.tolerance - error });
        }
    }

    #[inline]
    fn push(&mut self, sample: Sample) {
        // Along level floor, no line is farther from a sample in the middle than from one at an end.
        match &mut self.straight[..] {
            [.., before, last]
                if [before.height, last.height] == [sample.height; 2] && last.leeway >= sample.leeway =>
            {
                *last = sample
            }
            _ => self.straight.push(sample),
        }
    }

    /// Keeps the fewest samples that stay close to the floor (Douglas and Peucker's method, on the heights).
    pub(super) fn end_straight(&mut self) {
        let last = self.straight.len() - 1;
        let mut from = 0;
        while from < last {
            let to = self.targets.last().copied().unwrap_or(last);
            match worst_between(&self.straight[from..=to]) {
                Some(worst) => self.targets.push(from + worst),
                None => {
                    let Sample { point, height, .. } = self.straight[to];
                    self.waypoints.push(self.world.grid.lattice.position(point, height));
                    self.targets.pop();
                    from = to;
                }
            }
        }
        self.straight[0] = self.straight[last];
        self.straight.truncate(1);
    }
}

/// The sample that a line from the first to the last misses by most, if it misses any by more than its leeway.
#[inline]
fn worst_between(samples: &[Sample]) -> Option<usize> {
    const LEAST_LEEWAY: f32 = 0.005;
    let [start, between @ .., end] = samples else { return None };
    let span = end.point - start.point;
    let gradient = span * (f64::from(end.height - start.height) / span.length_squared().max(1e-9));
    let (mut worst, mut most) = (0, 0.0);
    for (index, sample) in (1..).zip(between) {
        let miss = (start.height + (sample.point - start.point).dot(gradient) as f32 - sample.height).abs();
        let excess = miss - if sample.leeway > LEAST_LEEWAY { sample.leeway } else { LEAST_LEEWAY };
        (worst, most) = if excess > most { (index, excess) } else { (worst, most) };
    }
    (worst != 0).then_some(worst)
}
