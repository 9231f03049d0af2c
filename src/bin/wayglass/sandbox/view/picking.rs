//! Converts between the screen and the world, and finds the NPC or the scenery under the pointer.

use bevy::ecs::system::SystemParam;

use crate::sandbox::prelude::*;

/// A click may miss an NPC by this angle, in radians, since a distant NPC is only a few pixels wide.
const NPC_PICK_ANGLE: f32 = 0.007;

/// How far a hit on a wall is moved out of the wall, in metres, so that it snaps to the floor on the near side.
const WALL_OFFSET: f32 = 0.01;

/// The triangles of each of the level's parts, as far as they are drawn.
#[derive(Resource, Default)]
pub struct VisibleTriangles(pub Vec<Vec<Triangle>>);

pub struct Hit {
    /// The distance along the ray.
    pub distance: f32,
    pub point: Vec3,
    /// The index among the level's parts.
    pub part: usize,
}

/// Positions on the screen are in logical pixels.
#[derive(SystemParam)]
pub struct Picker<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    pointer: Res<'w, Pointer>,
    owner: Res<'w, InputOwner>,
    scenery: Res<'w, VisibleTriangles>,
    npcs: Query<'w, 's, (Entity, &'static GlobalTransform, &'static InheritedVisibility), With<NavAgent>>,
    settings: Res<'w, BakeSettings>,
}

impl Picker<'_, '_> {
    /// Where the pointer is, unless a panel has it.
    pub fn cursor(&self) -> Option<Vec2> {
        self.pointer.position.filter(|_| self.owner.world_has_pointer)
    }

    pub fn ray(&self, pixel: Vec2) -> Option<Ray3d> {
        self.camera.0.viewport_to_world(self.camera.1, pixel).ok()
    }

    pub fn to_pixel(&self, point: Vec3) -> Option<Vec2> {
        self.camera.0.world_to_viewport(self.camera.1, point).ok()
    }

    /// The point of the scenery that is seen at a pixel.
    pub fn point_at(&self, pixel: Vec2) -> Option<Vec3> {
        Some(self.raycast(self.ray(pixel)?)?.point)
    }

    pub fn raycast(&self, ray: Ray3d) -> Option<Hit> {
        self.raycast_parts(ray, |_| true)
    }

    /// Casts a ray against only those of the level's parts whose indices pass the filter.
    pub fn raycast_parts(&self, ray: Ray3d, filter: impl Fn(usize) -> bool) -> Option<Hit> {
        let parts = self.scenery.0.iter().enumerate().filter(|&(part, _)| filter(part));
        let triangles = parts.flat_map(|(part, triangles)| triangles.iter().map(move |&triangle| (part, triangle)));
        let hits = triangles.filter_map(|(part, triangle)| Some((hit_front_face(ray, triangle)?, (part, triangle))));
        let (distance, (part, triangle)) = nearest(hits)?;
        Some(Hit { distance, point: ray.get_point(distance) + normal(triangle).with_y(0.0) * WALL_OFFSET, part })
    }

    pub fn npc_at(&self, pixel: Vec2) -> Option<Entity> {
        let (ray, size) = (self.ray(pixel)?, self.settings.agent);
        let scenery = self.raycast(ray);
        let candidates = self.visible_npcs().filter_map(|(npc, feet)| {
            let (miss, distance) = closest_approach(ray, feet, size.height);
            let is_in_front = scenery.as_ref().is_none_or(|hit| distance < hit.distance + size.radius);
            (is_in_front && miss <= size.radius.max(distance * NPC_PICK_ANGLE)).then_some((miss, npc))
        });
        nearest(candidates).map(|(_, npc)| npc)
    }

    pub fn npcs_in(&self, area: Rect) -> Vec<Entity> {
        let is_inside = |feet: Vec3| {
            self.to_pixel(feet + Vec3::Y * self.settings.agent.height / 2.0).is_some_and(|pixel| area.contains(pixel))
        };
        self.visible_npcs().filter(|&(_, feet)| is_inside(feet)).map(|(npc, _)| npc).collect()
    }

    fn visible_npcs(&self) -> impl Iterator<Item = (Entity, Vec3)> {
        let visible = self.npcs.iter().filter(|(.., visibility)| visibility.get());
        visible.map(|(npc, transform, _)| (npc, transform.translation()))
    }
}

/// The floor that a position snaps to, or else the nearest polygon's centre, however far away that is.
pub fn nearest_floor(world: &NavWorld, position: Vec3) -> Option<Vec3> {
    let centres = world.polygons().map(|polygon| polygon.centre()).map(|centre| (centre.distance(position), centre));
    world.nearest_point(position).or_else(|| Some(nearest(centres)?.1))
}

/// Of some candidates, each paired with its distance, the one with the least distance.
pub fn nearest<T>(candidates: impl Iterator<Item = (f32, T)>) -> Option<(f32, T)> {
    candidates.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The distance along a ray to the front of a triangle. Back faces are not drawn, so they are not hit.
pub fn hit_front_face(ray: Ray3d, [a, b, c]: Triangle) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let approach = normal.dot(*ray.direction);
    let distance = normal.dot(a - ray.origin) / approach;
    let point = ray.origin + ray.direction * distance;
    let is_inside =
        || [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    (approach < 0.0 && distance > 0.0 && is_inside()).then_some(distance)
}

/// Returns how near a ray comes to the axis of a standing NPC, and the distance along the ray at which it does.
fn closest_approach(ray: Ray3d, feet: Vec3, height: f32) -> (f32, f32) {
    let samples = (2..=8).map(|tenths| feet + Vec3::Y * height * tenths as f32 / 10.0);
    let approaches = samples.map(|point| {
        let distance = (point - ray.origin).dot(*ray.direction).max(0.0);
        (ray.get_point(distance).distance(point), distance)
    });
    nearest(approaches).unwrap_or((f32::INFINITY, 0.0))
}
