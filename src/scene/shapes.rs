//! The triangles of each shape, in its own frame. All but the ground and a terrain with no depth are closed solids.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::schema::{Block, Cylinder, Door, Ground, Prism, Ramp, Stairs, Wall};
use super::values::{Positive, Triple, vec2, vec3};
use crate::common::files::limits::MAX_CORNERS;
use crate::common::files::{Fault, limits};
use crate::common::geometry::ring_pairs;
use crate::common::math::direction;
use crate::common::solids::{cuboid, lift, loft, rectangle};
use crate::common::triangulate::triangulate;
use crate::level_types::transformed;

pub(super) type Triangles = Vec<[Vec3; 3]>;

/// The sides of a cylinder: enough to look round at the size of a pillar.
const DEFAULT_SIDES: u32 = 16;

/// The tallest step of stairs that give no number of steps, in metres. It is half of what the default agent climbs.
const DEFAULT_RISER: f32 = 0.2;

/// The fraction of a riser by which stairs may be too high without gaining a step. It allows for rounding.
const RISER_TOLERANCE: f32 = 0.01;

/// The most steps that stairs get by default. It is also the most that a scene can ask for.
const MAX_STEPS: f32 = 10_000.0;

/// In metres: a brick wall.
pub(super) const DEFAULT_WALL_THICKNESS: Positive = Positive(0.2);

/// How far a wall's opening may overlap another or the wall's end, in metres. It allows for rounding.
const OPENING_TOLERANCE: f32 = 1e-4;

/// In metres: a house door.
const DEFAULT_DOOR_HEIGHT: f32 = 2.1;

/// In metres. It is less than a default wall's, so that a door sits inside its opening.
const DOOR_THICKNESS: f32 = 0.12;

pub(super) fn ground(ground: &Ground) -> Triangles {
    let half = Vec2::new(ground.size.0.0, ground.size.1.0) / 2.0;
    triangulate(&rectangle(-half, half).map(|corner| lift(corner, 0.0)))
}

pub(super) fn block(block: &Block) -> Triangles {
    let (half, height) = footprint(block);
    cuboid(lift(-half, 0.0), lift(half, height))
}

/// A gabled roof whose ridge runs along X.
pub(super) fn roof(block: &Block) -> Triangles {
    let (half, height) = footprint(block);
    let gable = |x: f32| [Vec3::new(x, 0.0, -half.y), Vec3::new(x, height, 0.0), Vec3::new(x, 0.0, half.y)];
    loft(&gable(-half.x), &gable(half.x))
}

/// Half of a block's width and depth, and its height.
fn footprint(block: &Block) -> (Vec2, f32) {
    let (width, height, depth) = block.size;
    (Vec2::new(width.0, depth.0) / 2.0, height.0)
}

pub(super) fn door(door: &Door) -> Result<Triangles, Fault> {
    let (segment, half) = (Segment::new("Door", door.from, door.to)?, DOOR_THICKNESS / 2.0);
    let height = door.height.map_or(DEFAULT_DOOR_HEIGHT, |height| height.0);
    Ok(segment.place(cuboid(Vec3::new(0.0, 0.0, -half), Vec3::new(segment.length, height, half))))
}

pub(super) fn side_count(cylinder: &Cylinder) -> Result<u32, Fault> {
    let sides = cylinder.sides.map_or(DEFAULT_SIDES, |sides| sides.0);
    if sides < 3 || cylinder.radius.0 + cylinder.top_radius.unwrap_or_default().0 == 0.0 {
        return Err(Fault::new("a Cylinder needs at least 3 sides, and a radius of more than 0 at one end"));
    }
    Ok(sides)
}

pub(super) fn cylinder(cylinder: &Cylinder) -> Result<Triangles, Fault> {
    let sides = side_count(cylinder)?;
    let (bottom, top) = (cylinder.radius.0, cylinder.top_radius.unwrap_or(cylinder.radius).0);
    let ring = |radius: f32, height: f32| -> Vec<Vec3> {
        (0..sides).map(|side| lift(direction(-TAU * side as f32 / sides as f32) * radius, height)).collect()
    };
    Ok(loft(&ring(bottom, 0.0), &ring(top, cylinder.height.0)))
}

/// A prism's outline without repeated corners, anticlockwise seen from above.
pub(super) fn prism_outline(prism: &Prism) -> Result<Vec<Vec2>, Fault> {
    limits::check(prism.outline.len(), MAX_CORNERS, "corners in a Prism's outline")?;
    let mut outline: Vec<Vec2> = prism.outline.iter().map(|&corner| vec2(corner)).collect();
    outline.dedup();
    if outline.first() == outline.last() {
        outline.pop();
    }
    let area: f32 = ring_pairs(&outline).map(|(&a, &b)| (a - outline[0]).perp_dot(b - outline[0])).sum();
    if area == 0.0 {
        return Err(Fault::new("a Prism's outline needs at least 3 corners that enclose an area"));
    }
    if area > 0.0 {
        outline.reverse();
    }
    Ok(outline)
}

pub(super) fn prism(prism: &Prism) -> Result<Triangles, Fault> {
    let outline = prism_outline(prism)?;
    let at_height = |height: f32| -> Vec<Vec3> { outline.iter().map(|&corner| lift(corner, height)).collect() };
    Ok(loft(&at_height(0.0), &at_height(prism.height.0)))
}

/// A straight line from one point to another, with a frame whose X runs along it in plan view.
pub(super) struct Segment {
    pub(super) frame: Affine3A,
    pub(super) length: f32,
    pub(super) rise: f32,
}

impl Segment {
    /// `kind` names the shape, for the error.
    pub(super) fn new(kind: &str, from: Triple, to: Triple) -> Result<Self, Fault> {
        let (from, to) = (vec3(from), vec3(to));
        let Some(along) = (to - from).with_y(0.0).try_normalize() else {
            return Err(Fault::new(format!("the {kind} from {from} to {to} has no length in plan view")));
        };
        let frame = Affine3A::from_cols(along.into(), glam::Vec3A::Y, along.cross(Vec3::Y).into(), from.into());
        Ok(Self { frame, length: from.xz().distance(to.xz()), rise: to.y - from.y })
    }

    /// The same line, from its lower end.
    fn uphill(kind: &str, from: Triple, to: Triple) -> Result<Self, Fault> {
        if from.1.0 <= to.1.0 { Self::new(kind, from, to) } else { Self::new(kind, to, from) }
    }

    fn place(&self, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Triangles {
        transformed(triangles, self.frame).collect()
    }
}

/// A wedge that is solid down to its lower end, or a sloping slab if it has a thickness.
pub(super) fn ramp(ramp: &Ramp) -> Result<Triangles, Fault> {
    let segment = Segment::uphill("Ramp", ramp.from, ramp.to)?;
    let half = ramp.width.0 / 2.0;
    let top = rectangle(Vec2::new(0.0, -half), Vec2::new(segment.length, half))
        .map(|corner| lift(corner, segment.rise * (corner.x / segment.length)));
    let bottom = top.map(|corner| corner.with_y(ramp.thickness.map_or(0.0, |thickness| corner.y - thickness.0)));
    Ok(segment.place(loft(&bottom, &top)))
}

pub(super) fn step_count(stairs: &Stairs) -> u32 {
    let rise = (stairs.to.1.0 - stairs.from.1.0).abs();
    let default = (rise / DEFAULT_RISER - RISER_TOLERANCE).ceil().clamp(1.0, MAX_STEPS) as u32;
    stairs.steps.map_or(default, u32::from)
}

/// One solid for each step. The first riser stands at the lower end, and the last tread is level with the upper end.
pub(super) fn stairs(stairs: &Stairs) -> Result<Vec<Triangles>, Fault> {
    let segment = Segment::uphill("Stairs", stairs.from, stairs.to)?;
    let steps = step_count(stairs);
    let half = stairs.width.0 / 2.0;
    let step = |step: u32| {
        let [near, far] = [step, step + 1].map(|edge| edge as f32 / steps as f32);
        cuboid(Vec3::new(segment.length * near, 0.0, -half), Vec3::new(segment.length * far, segment.rise * far, half))
    };
    Ok((0..steps).map(|index| segment.place(step(index))).collect())
}

/// One solid for each stretch between, above and below the openings.
pub(super) fn wall(wall: &Wall) -> Result<Vec<Triangles>, Fault> {
    let segment = Segment::new("Wall", wall.from, wall.to)?;
    let (half, top) = (wall.thickness.unwrap_or(DEFAULT_WALL_THICKNESS).0 / 2.0, wall.height.0);
    let mut openings: Vec<_> = wall.openings.iter().collect();
    openings.sort_by(|a, b| a.at.0.total_cmp(&b.at.0));

    let mut stretches = Vec::new();
    let mut built = 0.0;
    for opening in openings {
        let (near, far) = (opening.at.0 - opening.width.0 / 2.0, opening.at.0 + opening.width.0 / 2.0);
        if near < built - OPENING_TOLERANCE || far > segment.length + OPENING_TOLERANCE {
            let (at, length) = (opening.at.0, segment.length);
            return Err(Fault::new(format!(
                "the opening at {at} overlaps another, or an end of its Wall, which is {length} long"
            )));
        }
        let lintel = opening.height.map_or(top, |height| opening.sill.0 + height.0);
        let sill = opening.sill.0.min(top);
        stretches.extend([(built..near, 0.0..top), (near..far, 0.0..sill), (near..far, lintel..top)]);
        built = far;
    }
    stretches.push((built..segment.length, 0.0..top));

    let follow_ground = |corner: Vec3| corner + Vec3::Y * segment.rise * (corner.x / segment.length);
    let solids = stretches.into_iter().filter(|(along, up)| !along.is_empty() && !up.is_empty()).map(|(along, up)| {
        let solid = cuboid(Vec3::new(along.start, up.start, -half), Vec3::new(along.end, up.end, half));
        segment.place(solid.into_iter().map(|triangle| triangle.map(follow_ground)))
    });
    Ok(solids.collect())
}
