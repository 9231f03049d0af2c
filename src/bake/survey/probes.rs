//! Measures slopes, headroom and gaps against the triangles, so that the figures do not depend on the cell size.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec3};

use crate::bake::SurfaceMap;
use crate::bake::heightfield::Face;
use crate::common::geometry::{CELL, CellBounds};

/// A point within this many metres of a face is on it.
const ON_FACE: f64 = 0.02;

/// How many points in each cell are tested for floor, along a line.
const SAMPLES_PER_CELL: f64 = 8.0;

/// A gap is measured in directions up to this many degrees from the one in which it is crossed.
const GAP_ANGLES: RangeInclusive<i32> = -45..=45;

impl SurfaceMap {
    fn in_cells(&self, position: Vec3) -> DVec2 {
        self.strict.lattice.units(position) / CELL
    }

    fn faces_round(&self, position: Vec3) -> Vec<&Face> {
        self.baker.pieces.faces_in(self.tile_of(self.cell_of(position)))
    }

    /// The point of the level at or under a position, and its slope in degrees. More than 90 means that it faces down.
    pub(crate) fn slope_at(&self, position: Vec3) -> Option<(Vec3, f32)> {
        let (faces, point, cell) = (self.faces_round(position), self.in_cells(position), self.cell_size());
        let is_touched = |face: &&&Face| {
            let corners = face.corners.map(|corner| corner * DVec3::new(cell.into(), 1.0, cell.into()));
            let (at, normal) = (position.as_dvec3(), face.normal.as_dvec3());
            let is_inside = |side: usize| {
                let (from, to) = (corners[side], corners[(side + 1) % 3]);
                normal.cross(to - from).normalize_or_zero().dot(at - from) >= -ON_FACE
            };
            normal != DVec3::ZERO && normal.dot(at - corners[0]).abs() <= ON_FACE && (0..3).all(is_inside)
        };
        let normal_y = |face: &Face| face.floor_normal_y(&self.strict);
        let touched = faces.iter().filter(is_touched).map(|face| (position.y, normal_y(face)));
        let covering = faces.iter().filter(|face| face.covers(point));
        let below = covering.map(|face| (face.plane_height(point), normal_y(face))).filter(|own| own.0 <= position.y);
        let (height, normal_y) = touched.chain(below).max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some((position.with_y(height), normal_y.clamp(-1.0, 1.0).acos().to_degrees() as f32))
    }

    /// The distance straight up from a point of the floor to the first face, in metres.
    pub(crate) fn headroom_at(&self, position: Vec3) -> Option<f32> {
        let (faces, point) = (self.faces_round(position), self.in_cells(position));
        let rises = faces.iter().filter(|face| face.covers(point)).map(|face| face.plane_height(point) - position.y);
        rises.filter(|&rise| f64::from(rise) > ON_FACE).reduce(f32::min)
    }

    /// The middle and the least width of the gap in the floor between two points, if a foot would not bridge it.
    pub(crate) fn gap_between(&self, [from, to]: [Vec3; 2]) -> Option<(Vec3, f32)> {
        let [start, end] = [from, to].map(|position| self.in_cells(position));
        let heights = from.y.min(to.y) - self.strict.step..=from.y.max(to.y) + self.strict.step;
        let tiles = [from, to].map(|position| CellBounds::of(self.tile_of(self.cell_of(position))));
        let mut faces = self.baker.pieces.faces_within(tiles[0].union(tiles[1]));
        faces.retain(|face| face.plan_area != 0);
        let is_at_height = |face: &Face, point: DVec2| heights.contains(&face.plane_height(point));

        let count = (start.distance(end) * SAMPLES_PER_CELL).ceil().max(1.0) as u32;
        let shares = (0..=count).map(|sample| f64::from(sample) / f64::from(count));
        let has_floor = |point: DVec2| faces.iter().any(|face| face.covers(point) && is_at_height(face, point));
        let over_gap: Vec<f64> = shares.clone().filter(|&share| !has_floor(start.lerp(end, share))).collect();
        let share = *over_gap.get(over_gap.len() / 2)?;
        // A step to the next cell may only cut a corner, with floor just beside it.
        let is_floor_at =
            |aside: f64| shares.clone().all(|own| has_floor(start.lerp(end, own) + (end - start).perp() * aside));
        if start.distance(end) < 1.5 && [-1.0, 1.0].into_iter().any(is_floor_at) {
            return None;
        }

        let (middle, reach) = (start.lerp(end, share), start.distance(end) + 1.0);
        let to_floor = |direction: DVec2| {
            let met = faces.iter().filter_map(|face| Some((face, face.first_met(middle, direction, reach)?)));
            met.filter(|&(face, at)| is_at_height(face, middle + direction * at)).map(|(_, at)| at).reduce(f64::min)
        };
        let ahead = (end - start).normalize_or_zero();
        let directions = GAP_ANGLES.map(|degrees| DVec2::from_angle(f64::from(degrees).to_radians()).rotate(ahead));
        let width = directions.filter_map(|across| Some(to_floor(across)? + to_floor(-across)?)).reduce(f64::min)?;
        (width > self.strict.foot).then(|| (from.lerp(to, share as f32), width as f32 * self.cell_size()))
    }
}
