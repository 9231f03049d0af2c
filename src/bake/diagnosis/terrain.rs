//! Tells a coarse terrain in metres from a level in centimetres.
//!
//! Both are hundreds of units across, and have large triangles. But a level in centimetres has walls, steps or crates
//! that are many units high, and a terrain has next to none.

use glam::{Vec3, Vec3Swizzles};

use super::trial::{KERB, Trial};

/// A face is upright if the Y of its unit normal is less than this, which is steeper than 80°.
const UPRIGHT_NORMAL_Y: f32 = 0.17;

/// A terrain has at most this much wall for each unit of its area. That allows for a tower or two.
const MAX_WALL_SHARE: f32 = 0.0075;

/// At least this share of a terrain's whole surface is ground that faces up. The rest is its skirt and its underside.
const MIN_GROUND_SHARE: f32 = 0.25;

/// How many walls are checked for ground in front of them. Each check is a pass over the sample.
const CHECKED_WALLS: usize = 200;

impl Trial<'_> {
    /// Whether the level has next to no tall walls, with either Y or Z up.
    pub(super) fn is_bare_terrain(&self) -> bool {
        let z_up = |at: Vec3| Vec3::new(at.x, at.z, -at.y);
        has_few_walls(self.sample().copied().collect())
            || has_few_walls(self.sample().map(|face| face.map(z_up)).collect())
    }
}

fn has_few_walls(faces: Vec<[Vec3; 3]>) -> bool {
    let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a);
    let is_upright = |face: &[Vec3; 3]| normal(face).normalize_or_zero().y.abs() < UPRIGHT_NORMAL_Y;
    let (mut walls, ground): (Vec<_>, Vec<_>) = faces.into_iter().partition(is_upright);
    walls.retain(|&[a, b, c]| a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y) >= KERB);

    // The skirt round a block of terrain is no wall: there is no ground in front of it.
    let has_ground_in_front = |wall: &&[Vec3; 3]| {
        let point = (wall.iter().sum::<Vec3>() / 3.0 + normal(wall).normalize_or_zero()).xz();
        ground.iter().any(|&[a, b, c]| {
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).xz().perp_dot(point - from.xz()));
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
        })
    };
    let stride = walls.len().div_ceil(CHECKED_WALLS).max(1);
    let wall_area: f32 =
        walls.iter().step_by(stride).filter(has_ground_in_front).map(|wall| normal(wall).length()).sum();
    let ground_area: f32 = ground.iter().map(|face| normal(face).y.max(0.0)).sum();
    let all_area: f32 = walls.iter().chain(&ground).map(|face| normal(face).length()).sum();
    // Seen from its side, a level with one floor is nearly all skirt.
    ground_area >= MIN_GROUND_SHARE * all_area && wall_area * stride as f32 <= MAX_WALL_SHARE * ground_area
}
