//! A stroke of the Paint tool. It stays on one floor, whatever walls and roofs the pointer passes over.

use crate::sandbox::prelude::*;

pub const NO_FLOOR_TO_PAINT: &str = "Paint goes only on floor that can be walked on.";

/// Floors that differ in height by less than this many metres count as the same storey.
const SAME_STOREY: f32 = 1.0;

pub struct Stroke {
    area: AreaType,
    width: f32,
    points: Vec<Vec3>,
    has_changed: bool,
}

impl Stroke {
    pub fn new(area: AreaType, width: f32) -> Self {
        Self { area, width, points: Vec::new(), has_changed: false }
    }

    /// `point` is where the pointer meets the scenery, if it does.
    pub fn extend_to(&mut self, point: Option<Vec3>, world: &NavWorld) {
        // Floor that the level forbids can be painted over too.
        let any_floor =
            world.filtered(AreaType::all().fold(Filter::default(), |filter, area| filter.with_cost(area, 1.0)));
        let Some(next) = point.and_then(|point| Some(point.with_y(any_floor.nearest_point(point)?.y))) else { return };
        let is_same_floor = |last: Vec3| {
            let rise = (next.y - last.y).abs();
            let is_slope = || rise < next.xz().distance(last.xz()) && world.island_at(last) == world.island_at(next);
            rise < SAME_STOREY || is_slope()
        };
        match self.points[..] {
            [.., last] if last.distance(next) < self.width / 4.0 => return,
            [.., last] if is_same_floor(last) => self.points.push(next),
            // A stroke that began on top of a hedge was meant for the ground, so it starts again there.
            [first, ..] if next.y < first.y && self.is_short() => self.points = vec![next],
            [] => self.points.push(next),
            _ => return,
        }
        self.has_changed = true;
    }

    fn is_short(&self) -> bool {
        self.points.iter().all(|point| point.distance(self.points[0]) < self.width)
    }

    /// The zone that has been painted so far, if that has changed since the last call.
    pub fn zone_if_changed(&mut self) -> Option<Zone> {
        std::mem::take(&mut self.has_changed).then(|| Zone::stroke(self.area, self.points.clone(), self.width))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The heights of a stroke, when the pointer meets the scenery at each X and Y in turn. A NaN is the sky.
    fn heights(pointer: &[(f32, f32)]) -> Vec<f32> {
        let scene = "(version: 1, objects: [
            Ground(size: (40, 10)),
            Box(at: (-10, 0, 0), size: (3, 3, 10)),
            Ramp(from: (5, 0, 0), to: (15, 5, 0), width: 10),
        ])";
        let world = wayglass::Level::from_scene(scene).unwrap().bake().unwrap();
        let mut stroke = Stroke::new(AreaType::MUD, 2.0);
        for &(x, y) in pointer {
            stroke.extend_to(Some(Vec3::new(x, y, 0.0)).filter(|point| point.is_finite()), &world);
        }
        stroke.zone_if_changed().unwrap().points.iter().map(|point| point.y.round()).collect()
    }

    #[test]
    fn a_stroke_that_begins_in_the_sky_or_on_a_hedge_paints_the_ground() {
        assert_eq!(heights(&[(f32::NAN, 0.0), (-5.0, 0.0), (0.0, 0.0)]), [0.0; 2]);
        assert_eq!(heights(&[(-10.0, 3.0), (-9.4, 3.0), (-5.0, 0.0), (0.0, 0.0)]), [0.0; 2]);
    }

    #[test]
    fn a_quick_stroke_climbs_a_hill_but_not_a_roof() {
        assert_eq!(heights(&[(-16.0, 0.0), (-10.0, 3.0), (0.0, 0.0), (13.0, 4.0)]), [0.0, 0.0, 4.0]);
    }
}
