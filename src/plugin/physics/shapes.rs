//! Turns Parry's shapes into triangles. Both engines use Parry, but different versions of it.

use bevy::prelude::*;

/// A half-space has no edge, so a square with this side is baked for it, in metres.
pub(super) const HALF_SPACE_SIZE: f32 = 100.0;

/// The radius that a segment is given, in metres, so that it blocks the way as it does in the engine.
pub(super) const WIRE_RADIUS: f32 = 0.01;

/// The directions round a curved shape. Its outline is then within 1% of its radius.
const MERIDIANS: u8 = 24;

/// The angles above and below the horizon, in degrees. The first and the last find both rims of an upright side, and the
/// whole of a flat top.
const LATITUDES: [f32; 6] = [0.1, 18.0, 36.0, 54.0, 72.0, 89.9];

/// The directions in which a curved shape's farthest points are taken.
pub(super) fn directions() -> impl Iterator<Item = Vec3> {
    let latitudes = LATITUDES.into_iter().flat_map(|degrees| [degrees, -degrees]).map(f32::to_radians);
    latitudes.flat_map(|latitude| {
        let round = (0..MERIDIANS).map(|index| std::f32::consts::TAU * f32::from(index) / f32::from(MERIDIANS));
        round.map(move |longitude| Quat::from_rotation_y(longitude) * Quat::from_rotation_z(latitude) * Vec3::X)
    })
}

pub(super) fn indexed((vertices, indices): (Vec<Vec3>, Vec<[u32; 3]>)) -> Vec<[Vec3; 3]> {
    indices.into_iter().map(|triangle| triangle.map(|index| vertices[index as usize])).collect()
}

/// A lone triangle collides on both sides, so it is floor whichever way it is wound.
pub(super) fn facing_up([a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
    if (b - a).cross(c - a).y < 0.0 { [a, c, b] } else { [a, b, c] }
}

pub(super) fn square(normal: Vec3) -> Vec<[Vec3; 3]> {
    let turn = Quat::from_rotation_arc(Vec3::Y, normal.normalize_or(Vec3::Y));
    let corner = |(x, z)| turn * Vec3::new(x, 0.0, z) * HALF_SPACE_SIZE / 2.0;
    let [a, b, c, d] = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(corner);
    vec![[a, b, c], [a, c, d]]
}

/// Defines `parts_of`, which gives the triangles of each part of a shape from the `parry` that is in scope.
macro_rules! define_parts_of {
    () => {
        fn parts_of(shape: &dyn parry::shape::Shape) -> Vec<Vec<[Vec3; 3]>> {
            use parry::shape::{SupportMap, TypedShape};
            use $crate::plugin::physics::shapes::{WIRE_RADIUS, directions, facing_up, indexed, square};

            let hull = |shape: &dyn SupportMap, margin: f32| {
                let points: Vec<Vec3> = directions().map(|to| shape.local_support_point(to) + to * margin).collect();
                parry::transformation::try_convex_hull(&points).map(indexed).unwrap_or_default()
            };
            match shape.as_typed_shape() {
                TypedShape::Cuboid(cuboid) => vec![indexed(cuboid.to_trimesh())],
                TypedShape::ConvexPolyhedron(polyhedron) => vec![indexed(polyhedron.to_trimesh())],
                TypedShape::Voxels(voxels) => vec![indexed(voxels.to_trimesh())],
                TypedShape::TriMesh(mesh) => vec![mesh.triangles().map(|own| [own.a, own.b, own.c]).collect()],
                TypedShape::HeightField(field) => {
                    vec![indexed(field.to_trimesh()).into_iter().map(facing_up).collect()]
                }
                TypedShape::Triangle(own) => vec![vec![facing_up([own.a, own.b, own.c])]],
                TypedShape::HalfSpace(half) => vec![square(half.normal)],
                TypedShape::Segment(segment) => vec![hull(segment, WIRE_RADIUS)],
                TypedShape::Polyline(line) => line.segments().map(|segment| hull(&segment, WIRE_RADIUS)).collect(),
                TypedShape::Compound(compound) => {
                    let parts = compound.shapes().iter().flat_map(|(pose, shape)| {
                        let place = move |triangle: [Vec3; 3]| triangle.map(|at| pose.rotation * at + pose.translation);
                        parts_of(&**shape).into_iter().map(move |part| part.into_iter().map(place).collect())
                    });
                    parts.collect()
                }
                // That leaves the curved and the rounded shapes, and the game's own. One of those that is not convex
                // counts as the box round it.
                _ => vec![match shape.as_support_map() {
                    Some(convex) => hull(convex, 0.0),
                    None => indexed(shape.compute_local_aabb().to_trimesh()),
                }],
            }
        }
    };
}
pub(super) use define_parts_of;
