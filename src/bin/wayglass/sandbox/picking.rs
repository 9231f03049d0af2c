//! Works out what is under the pointer: an NPC, the scenery or nothing.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayglass::{BakeSettings, NavWorld};

use super::low_poly::{Triangle, normal};
use super::npcs::Npc;
use super::scenery::VisibleTriangles;

/// From far away a figure is only a few pixels wide, so it can be missed by this angle, in radians.
const AIMING_ERROR: f32 = 0.007;

#[derive(SystemParam)]
pub struct Picker<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    pub scenery: Res<'w, VisibleTriangles>,
    npcs: Query<'w, 's, (Entity, &'static GlobalTransform, &'static InheritedVisibility), With<Npc>>,
    settings: Res<'w, BakeSettings>,
}

impl Picker<'_, '_> {
    pub fn ray(&self, cursor: Vec2) -> Option<Ray3d> {
        self.camera.0.viewport_to_world(self.camera.1, cursor).ok()
    }

    pub fn pixel(&self, point: Vec3) -> Option<Vec2> {
        self.camera.0.world_to_viewport(self.camera.1, point).ok()
    }

    pub fn point(&self, cursor: Vec2) -> Option<Vec3> {
        Some(self.scenery.hit(self.ray(cursor)?)?.1)
    }

    fn visible_npcs(&self) -> impl Iterator<Item = (Entity, Vec3)> {
        let visible = self.npcs.iter().filter(|(.., visibility)| visibility.get());
        visible.map(|(npc, transform, _)| (npc, transform.translation()))
    }

    pub fn npc(&self, cursor: Vec2) -> Option<Entity> {
        let (ray, size) = (self.ray(cursor)?, self.settings.agent);
        let surface = self.scenery.hit(ray);
        let figures = self.visible_npcs().filter_map(|(npc, feet)| {
            let (miss, distance) = pass_by(ray, feet, size.height);
            let is_in_front = surface.is_none_or(|(surface, _)| distance < surface + size.radius);
            (is_in_front && miss <= size.radius.max(distance * AIMING_ERROR)).then_some((miss, npc))
        });
        nearest(figures).map(|(_, npc)| npc)
    }

    pub fn npcs_in(&self, area: Rect) -> Vec<Entity> {
        let is_inside = |feet: Vec3| {
            self.pixel(feet + Vec3::Y * self.settings.agent.height / 2.0).is_some_and(|pixel| area.contains(pixel))
        };
        self.visible_npcs().filter(|&(_, feet)| is_inside(feet)).map(|(npc, _)| npc).collect()
    }
}

impl VisibleTriangles {
    /// How far along a ray it meets the scenery, and where.
    pub fn hit(&self, ray: Ray3d) -> Option<(f32, Vec3)> {
        self.hit_part(ray, |_| true).map(|(distance, (point, _))| (distance, point))
    }

    /// The same among some of the level's parts, with the part that it meets.
    pub fn hit_part(&self, ray: Ray3d, counts: impl Fn(usize) -> bool) -> Option<(f32, (Vec3, usize))> {
        let parts = self.0.iter().enumerate().filter(|&(part, _)| counts(part));
        let triangles = parts.flat_map(|(part, triangles)| triangles.iter().map(move |&triangle| (part, triangle)));
        let (distance, (part, triangle)) =
            nearest(triangles.filter_map(|found| Some((hit_front(ray, found.1)?, found))))?;
        // A point on a wall means the floor on this side of it.
        Some((distance, (ray.get_point(distance) + normal(triangle).with_y(0.0) * 0.01, part)))
    }
}

/// The floor that a position snaps to, or else the nearest polygon's centre, however far away that is.
pub fn nearest_floor(world: &NavWorld, position: Vec3) -> Option<Vec3> {
    let centres = world.polygons().map(|polygon| polygon.centre()).map(|centre| (centre.distance(position), centre));
    world.nearest_point(position).or_else(|| Some(nearest(centres)?.1))
}

pub fn nearest<T>(candidates: impl Iterator<Item = (f32, T)>) -> Option<(f32, T)> {
    candidates.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How far along a ray it meets the front of a triangle. Backs are not drawn, so they are not hit.
pub fn hit_front(ray: Ray3d, [a, b, c]: Triangle) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let approach = normal.dot(*ray.direction);
    let distance = normal.dot(a - ray.origin) / approach;
    let point = ray.origin + ray.direction * distance;
    let is_inside =
        || [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    (approach < 0.0 && distance > 0.0 && is_inside()).then_some(distance)
}

/// How narrowly a ray misses an upright figure, and how far along the ray that is.
fn pass_by(ray: Ray3d, feet: Vec3, height: f32) -> (f32, f32) {
    let spine = (2..=8).map(|tenth| feet + Vec3::Y * height * tenth as f32 / 10.0);
    let passes = spine.map(|point| {
        let distance = (point - ray.origin).dot(*ray.direction).max(0.0);
        (ray.get_point(distance).distance(point), distance)
    });
    nearest(passes).unwrap_or((f32::INFINITY, 0.0))
}
