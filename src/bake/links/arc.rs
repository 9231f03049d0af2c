//! Tests the arc of a jump or a drop against the level's triangles.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::bake::Config;
use crate::common::convex;
use crate::common::link::LinkKind;

/// A triangle of the level, in metres.
pub(super) type Triangle = [DVec3; 3];

/// The triangles near one arc, in the arc's frame. X runs from the take-off to the landing, Y is up, and Z is sideways.
pub(super) struct Arc<'a> {
    triangles: Vec<Triangle>,
    /// The take-off and the landing.
    ends: [Vec3; 2],
    config: &'a Config,
}

impl<'a> Arc<'a> {
    /// Keeps the triangles that are within `sideways` metres. The landing must be at most a step above the take-off.
    pub(super) fn new([from, to]: [Vec3; 2], near: &[&Triangle], sideways: f64, config: &'a Config) -> Self {
        let (forward, length) = (to - from).xz().as_dvec2().normalize_and_length();
        let local = |corner: DVec3| {
            let offset = corner - from.as_dvec3();
            DVec3::new(forward.dot(offset.xz()), offset.y, forward.perp_dot(offset.xz()))
        };
        let (min, max) = (DVec2::new(0.0, -sideways), DVec2::new(length + f64::from(config.agent.radius), sideways));
        let is_near = |triangle: &Triangle| convex::boxes_meet(convex::bounds(&triangle.map(|at| at.xz())), [min, max]);
        let triangles = near.iter().map(|triangle| triangle.map(local)).filter(is_near).collect();
        Self { triangles, ends: [Vec3::ZERO, Vec3::new(length as f32, to.y - from.y, 0.0)], config }
    }

    /// How much of the way has nothing under it to stand or slide on, in metres.
    pub(super) fn gap(&self) -> f32 {
        let (landing, step) = (self.ends[1].as_dvec3(), f64::from(self.config.step));
        let (low, high) = (landing.y.min(0.0) - step, landing.y.max(0.0) + step);
        let limits = [DVec3::new(0.0, low, -SECTION), DVec3::new(landing.x, high, SECTION)];
        let sections = self.triangles.iter().filter_map(|triangle| part_within(triangle, limits));
        let mut covered: Vec<[f64; 2]> = sections.map(|[min, max]| [min.x, max.x]).collect();
        covered.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let add =
            |(gap, reached): (f64, f64), &[start, end]: &[f64; 2]| (gap + (start - reached).max(0.0), reached.max(end));
        covered.iter().chain([&[landing.x; 2]]).fold((0.0, 0.0), add).0 as f32
    }

    /// How far to the side the nearest triangle is from the body on its way, in metres, up to `sideways`. The feet may
    /// brush whatever they could step over.
    pub(super) fn clearance(&self, sideways: f64) -> f64 {
        let Config { step, headroom, .. } = *self.config;
        let points: Vec<Vec3> = LinkKind::Jump.arc(self.ends[0], self.ends[1]).collect();
        let boxes = points.array_windows().map(|&[from, to]| {
            let feet = from.y.max(to.y);
            let min = Vec3::new(from.x, feet + step, 0.0).as_dvec3();
            let max = Vec3::new(to.x + self.config.body_radius(), feet + headroom, 0.0).as_dvec3();
            [min.with_z(-sideways), max.with_z(sideways)]
        });
        let parts =
            boxes.flat_map(|limits| self.triangles.iter().filter_map(move |triangle| part_within(triangle, limits)));
        parts.map(|[min, max]| min.z.max(-max.z).max(0.0)).fold(sideways, f64::min)
    }
}

/// Half the width of the strip under an arc in which its gap is measured, in metres.
const SECTION: f64 = 1e-4;

/// The box round the part of a triangle that is within a box.
fn part_within(triangle: &Triangle, [min, max]: [DVec3; 2]) -> Option<[DVec3; 2]> {
    let bounds = |outline: &[DVec3]| {
        outline.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], &corner| [low.min(corner), high.max(corner)])
    };
    let [low, high] = bounds(triangle);
    if (low.cmpgt(max) | high.cmplt(min)).any() {
        return None;
    }
    let part = (0..3).fold(triangle.to_vec(), |part, axis| {
        convex::clipped(&convex::clipped(&part, |at| at[axis] - min[axis]), |at| max[axis] - at[axis])
    });
    (!part.is_empty()).then(|| bounds(&part))
}
