//! Helpers for drawing lines on the floor.

use bevy::prelude::*;

use crate::plugin::maps::NavSpace;

/// How far above the floor lines are drawn, in metres. They follow it only roughly, and would otherwise sink into it.
pub(super) const LIFT: Vec3 = Vec3::new(0.0, 0.07, 0.0);

/// The parts of a line that are not above `max_height`, lifted off the floor.
fn visible_segments(points: impl IntoIterator<Item = Vec3>, max_height: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let mut last = None;
    points.into_iter().filter_map(move |to| {
        let from: Vec3 = last.replace(to)?;
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let top = if high.y <= max_height { high } else { low.lerp(high, (max_height - low.y) / (high.y - low.y)) };
        (low.y <= max_height).then_some((low + LIFT, top + LIFT))
    })
}

/// Draws a line just over the floor, as far as it is not above `max_height`.
pub(super) fn floor_line(
    lines: &mut GizmoAsset,
    points: impl IntoIterator<Item = Vec3>,
    max_height: f32,
    colour: Color,
) {
    visible_segments(points, max_height).for_each(|(from, to)| lines.line(from, to, colour));
}

/// A horizontal unit circle. Bevy's circles compute every sine again, which is too slow for thousands in a frame.
pub(super) struct Circle(Vec<Vec3>);

impl Circle {
    pub(super) fn new(sides: u8) -> Self {
        let corner = |side: u8| Vec2::from_angle(std::f32::consts::TAU * f32::from(side) / f32::from(sides));
        Self((0..=sides).map(corner).map(|corner| Vec3::new(corner.x, 0.0, corner.y)).collect())
    }

    /// The points of a closed line strip around `centre`.
    pub(super) fn points(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
        self.0.iter().map(move |&corner| centre + corner * radius)
    }
}

/// Draws lines that are given in a map's coordinates.
pub(super) struct MapLines<'a, 'w, 's, Group: GizmoConfigGroup>(
    pub(super) &'a mut Gizmos<'w, 's, Group>,
    pub(super) NavSpace,
);

impl<Group: GizmoConfigGroup> MapLines<'_, '_, '_, Group> {
    pub(super) fn line(&mut self, from: Vec3, to: Vec3, colour: LinearRgba) {
        self.0.line(self.1.to_game(from), self.1.to_game(to), colour);
    }

    pub(super) fn floor_line(&mut self, points: impl IntoIterator<Item = Vec3>, max_height: f32, colour: LinearRgba) {
        visible_segments(points, max_height).for_each(|(from, to)| self.line(from, to, colour));
    }

    pub(super) fn linestrip(&mut self, points: impl IntoIterator<Item = Vec3>, colour: LinearRgba) {
        self.0.linestrip(points.into_iter().map(|point| self.1.to_game(point)), colour);
    }
}
