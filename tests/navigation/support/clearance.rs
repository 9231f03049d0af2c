//! Checks a path against the level's own triangles, knowing nothing of cells or polygons.

use wayglass::glam::{Vec2, Vec3, Vec3Swizzles};
use wayglass::{BakeSettings, Path};

use super::Triangle;

/// The path is never more than a step from a surface, and nothing is nearer to it than the radius less half a cell.
///
/// `slack` is left unchecked at the bottom and the top of the body. On stairs, what is within the radius may be a fair
/// step up from the next tread, though not from this one.
#[track_caller]
pub fn assert_walkable(path: &Path, triangles: &[Triangle], settings: &BakeSettings, slack: f32) {
    const SPACING: f32 = 0.04;
    const ROUNDING: f32 = 0.001;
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
            for triangle in here {
                let body =
                    between_heights(triangle, floor + agent.step + slack + 0.01, floor + agent.height - slack - 0.01);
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
