//! Cuts geometry off at a height.
//!
//! It is done to the triangles, not in a shader, so what is cut away casts no shadow and catches no click.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;
use wayglass::Pathfinder;

use super::low_poly::Triangle;
use super::picking::nearest_floor;
use super::pointer::world_has_keys;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, cut_by_keys.run_if(world_has_keys).in_set(Phase::Input));
}

/// Nothing above this height is drawn or can be clicked.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Cutaway(pub Option<f32>);

impl Cutaway {
    pub fn height(self) -> f32 {
        self.0.unwrap_or(f32::INFINITY)
    }
}

/// The height that cuts just above the heads of those who stand at the camera's focus.
pub fn head_height(focus: Vec3, pathfinder: &Pathfinder) -> f32 {
    let world = pathfinder.world();
    nearest_floor(world, focus).unwrap_or(focus).y + 1.15 * world.settings().agent.height
}

fn cut_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&PanOrbitCamera>,
    pathfinder: Res<Pathfinder>,
    stage: Res<Stage>,
    mut cutaway: ResMut<Cutaway>,
) {
    const KEY_STEP: f32 = 1.0;
    if keys.just_pressed(KeyCode::KeyC) {
        cutaway.0 = cutaway.0.is_none().then(|| head_height(camera.target_focus, &pathfinder));
    }
    for (key, step) in [(KeyCode::PageUp, KEY_STEP), (KeyCode::PageDown, -KEY_STEP)] {
        if keys.just_pressed(key) {
            let height = (cutaway.0.unwrap_or(stage.max.y) + step).max(stage.min.y);
            cutaway.0 = (height < stage.max.y).then_some(height);
        }
    }
}

/// What is left of a shape below a height.
#[derive(Default)]
pub struct Cut {
    pub kept: Vec<Triangle>,
    /// The outline of the cut, anticlockwise round solid matter seen from above.
    rim: Vec<[Vec3; 2]>,
}

impl Cut {
    pub fn new(triangles: &[Triangle], height: f32) -> Self {
        let mut cut = Self::default();
        triangles.iter().for_each(|&triangle| cut.add(triangle, height));
        cut
    }

    fn add(&mut self, mut triangle: Triangle, height: f32) {
        let is_kept = |corner: Vec3| corner.y <= height;
        let count = triangle.into_iter().filter(|&corner| is_kept(corner)).count();
        let Some(odd_one) =
            triangle.into_iter().position(|corner| is_kept(corner) == (count == 1)).filter(|_| count > 0)
        else {
            return self.kept.extend((count == 3).then_some(triangle));
        };
        triangle.rotate_left(odd_one);
        let [a, b, c] = triangle;
        let [ab, ac] = [b, c].map(|other| a.lerp(other, (height - a.y) / (other.y - a.y)));
        if count == 1 {
            self.kept.push([a, ab, ac]);
            self.rim.push([ac, ab]);
        } else {
            self.kept.extend([[ab, b, c], [ab, c, ac]]);
            self.rim.push([ab, ac]);
        }
    }

    /// A lid that makes a cut solid look solid. There is none unless the whole rim can be seen from its middle.
    pub fn lid(&self) -> Vec<Triangle> {
        let middle = self.rim.iter().map(|[from, _]| from).sum::<Vec3>() / self.rim.len() as f32;
        let fan: Vec<Triangle> = self.rim.iter().map(|&[from, to]| [middle, from, to]).collect();
        if fan.iter().all(|&[a, b, c]| (b - a).cross(c - a).y >= -1e-4) { fan } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::low_poly::triangles_of;

    fn area(triangles: &[Triangle]) -> f32 {
        triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    #[test]
    fn a_cut_box_keeps_its_lower_part_and_gets_a_lid() {
        let cut = Cut::new(&triangles_of(Cuboid::new(2.0, 4.0, 3.0)).collect::<Vec<_>>(), -1.0);
        assert!((area(&cut.kept) - 16.0).abs() < 1e-4 && (area(&cut.lid()) - 6.0).abs() < 1e-4);
    }

    #[test]
    fn a_cut_room_gets_no_lid() {
        let room: Vec<Triangle> = triangles_of(Cuboid::new(2.0, 4.0, 3.0)).map(|[a, b, c]| [a, c, b]).collect();
        assert!(Cut::new(&room, 0.0).lid().is_empty());
    }
}
