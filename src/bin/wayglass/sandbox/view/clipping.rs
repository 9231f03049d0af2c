//! Clips triangles at the cutaway's height.
//!
//! The triangles themselves are clipped, and not in a shader, so what is cut away casts no shadow and catches no click.

use crate::sandbox::prelude::*;

/// What is left of a shape below a height.
#[derive(Default)]
pub struct Clipped {
    pub triangles: Vec<Triangle>,
    /// The edges along the cut, anticlockwise round solid matter seen from above.
    outline: Vec<[Vec3; 2]>,
}

impl Clipped {
    pub fn new(triangles: &[Triangle], height: f32) -> Self {
        let mut clipped = Self::default();
        triangles.iter().for_each(|&triangle| clipped.add(triangle, height));
        clipped
    }

    fn add(&mut self, mut triangle: Triangle, height: f32) {
        let is_below = triangle.map(|corner| corner.y <= height);
        let count = is_below.into_iter().filter(|&is_below| is_below).count();
        // Find the corner that is alone on its side of the cut.
        let Some(lone) = is_below.into_iter().position(|is_below| is_below == (count == 1)).filter(|_| count > 0)
        else {
            return self.triangles.extend((count == 3).then_some(triangle));
        };
        triangle.rotate_left(lone);
        let [a, b, c] = triangle;
        let [ab, ac] = [b, c].map(|other| a.lerp(other, (height - a.y) / (other.y - a.y)));
        if count == 1 {
            self.triangles.push([a, ab, ac]);
            self.outline.push([ac, ab]);
        } else {
            self.triangles.extend([[ab, b, c], [ab, c, ac]]);
            self.outline.push([ab, ac]);
        }
    }

    /// A fan of triangles that closes the cut, so that a solid still looks solid. It is empty if the fan would fold.
    pub fn cap(&self) -> Vec<Triangle> {
        let middle = self.outline.iter().map(|[from, _]| from).sum::<Vec3>() / self.outline.len() as f32;
        let fan: Vec<Triangle> = self.outline.iter().map(|&[from, to]| [middle, from, to]).collect();
        if fan.iter().all(|&[a, b, c]| (b - a).cross(c - a).y >= -1e-4) { fan } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::shared::triangles_of;

    fn area(triangles: &[Triangle]) -> f32 {
        triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    #[test]
    fn a_clipped_box_keeps_its_lower_part_and_gets_a_cap() {
        let clipped = Clipped::new(&triangles_of(Cuboid::new(2.0, 4.0, 3.0)).collect::<Vec<_>>(), -1.0);
        assert!((area(&clipped.triangles) - 16.0).abs() < 1e-4 && (area(&clipped.cap()) - 6.0).abs() < 1e-4);
    }

    #[test]
    fn a_clipped_room_gets_no_cap() {
        let room: Vec<Triangle> = triangles_of(Cuboid::new(2.0, 4.0, 3.0)).map(|[a, b, c]| [a, c, b]).collect();
        assert!(Clipped::new(&room, 0.0).cap().is_empty());
    }
}
