//! Checks a path against the level's own triangles, knowing nothing of cells or polygons.

use wayglass::glam::{Vec2, Vec3, Vec3Swizzles};
use wayglass::{BakeSettings, Path};

use super::{ROUNDING, Triangle};

/// The distance between the points that are checked along a path, in metres.
const SPACING: f32 = 0.04;

/// A surface that is exactly a step high, or exactly at head height, is no obstacle. This many metres keep it out.
const HEIGHT_MARGIN: f32 = 0.005;

/// Checks two promises of the manual. The path never strays from the floor by more than a step, and "no path comes
/// closer to a wall than the radius less half a cell".
///
/// On stairs and slopes, the floor rises or falls within the agent's own radius, and the limits on steps and headroom
/// move with it. There, and only there, `slack` metres are left unchecked at the bottom and the top of the body.
#[track_caller]
pub fn assert_walkable(path: &Path, triangles: &[Triangle], settings: &BakeSettings, slack: f32) {
    let agent = settings.agent;
    let clearance = agent.radius - settings.cell_size() / 2.0;
    for pair in path.waypoints.windows(2) {
        let (min, max) = (pair[0].min(pair[1]).xz() - agent.radius, pair[0].max(pair[1]).xz() + agent.radius);
        let near: Vec<&Triangle> = triangles.iter().filter(|triangle| overlaps(triangle, min, max)).collect();
        let samples = (pair[0].distance(pair[1]) / SPACING).ceil().max(1.0);
        for point in (0..=samples as u32).map(|sample| pair[0].lerp(pair[1], sample as f32 / samples)) {
            let here =
                near.iter().filter(|triangle| overlaps(triangle, point.xz() - agent.radius, point.xz() + agent.radius));
            let surfaces = here.clone().filter_map(|triangle| height_over(triangle, point.xz()));
            let floor = surfaces.filter(|height| (height - point.y).abs() <= agent.step + ROUNDING).reduce(f32::max);
            let floor = floor.unwrap_or_else(|| panic!("{} has no floor within a step of {point}", path.algorithm));
            let is_floor_within_radius = |low: f32, high: f32| {
                let mut upward = here.clone().filter(|[a, b, c]| (b - a).cross(c - a).y > 0.0);
                upward.any(|triangle| {
                    distance_to_outline(&between_heights(triangle, low, high), point.xz()) <= agent.radius
                })
            };
            let is_uneven = is_floor_within_radius(floor + HEIGHT_MARGIN, floor + agent.step + HEIGHT_MARGIN)
                || is_floor_within_radius(floor - agent.step - HEIGHT_MARGIN, floor - HEIGHT_MARGIN);
            let margin = HEIGHT_MARGIN + if is_uneven { slack } else { 0.0 };
            for triangle in here {
                let body = between_heights(triangle, floor + agent.step + margin, floor + agent.height - margin);
                let distance = distance_to_outline(&body, point.xz());
                assert!(
                    distance >= clearance - ROUNDING,
                    "{} at {point} is {distance} from {triangle:?}",
                    path.algorithm
                );
            }
        }
    }
}

fn overlaps([a, b, c]: &Triangle, min: Vec2, max: Vec2) -> bool {
    a.max(*b).max(*c).xz().cmpge(min).all() && a.min(*b).min(*c).xz().cmple(max).all()
}

/// The height of an upward triangle over a point.
fn height_over(&[a, b, c]: &Triangle, point: Vec2) -> Option<f32> {
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (point - from.xz()).perp_dot((to - from).xz()));
    let total: f32 = weights.iter().sum();
    (total > 1e-9 && weights.iter().all(|&weight| weight >= -1e-4 * total))
        .then(|| (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / total)
}

fn between_heights(triangle: &Triangle, low: f32, high: f32) -> Vec<Vec3> {
    let keep = |outline: Vec<Vec3>, depth: &dyn Fn(Vec3) -> f32| {
        let mut kept = Vec::new();
        for (index, &from) in outline.iter().enumerate() {
            let to = outline[(index + 1) % outline.len()];
            kept.extend((depth(from) >= 0.0).then_some(from));
            kept.extend(
                (depth(from) * depth(to) < 0.0).then(|| from.lerp(to, depth(from) / (depth(from) - depth(to)))),
            );
        }
        kept
    };
    keep(keep(triangle.to_vec(), &|point| point.y - low), &|point| high - point.y)
}

fn distance_to_outline(outline: &[Vec3], point: Vec2) -> f32 {
    let sides = || (0..outline.len()).map(|index| (outline[index].xz(), outline[(index + 1) % outline.len()].xz()));
    let sided =
        |sign: f32| outline.len() >= 3 && sides().all(|(from, to)| (to - from).perp_dot(point - from) * sign > 1e-9);
    if sided(1.0) || sided(-1.0) {
        return 0.0;
    }
    let to_side = |(from, to): (Vec2, Vec2)| {
        let share = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
        from.lerp(to, share).distance(point)
    };
    sides().map(to_side).fold(f32::INFINITY, f32::min)
}
