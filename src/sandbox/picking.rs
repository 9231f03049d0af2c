//! Works out what a click hit: an NPC, the scenery or nothing.

use bevy::prelude::*;
use wayglass::{BakeSettings, NavWorld};

use super::Phase;
use super::lab::Tab;
use super::low_poly::{Triangle, normal};
use super::npcs::Npc;
use super::orders::Order;
use super::pointer::WorldClick;
use super::scenery::VisibleTriangles;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, pick.run_if(resource_equals(Tab::Npcs)).in_set(Phase::Input));
}

/// From far away a figure is only a few pixels wide, so it can be missed by this angle, in radians.
const AIMING_ERROR: f32 = 0.007;

fn pick(
    mut clicks: MessageReader<WorldClick>,
    camera: Single<(&Camera, &GlobalTransform)>,
    scenery: Res<VisibleTriangles>,
    npcs: Query<(Entity, &Transform, &InheritedVisibility), With<Npc>>,
    settings: Res<BakeSettings>,
    mut orders: MessageWriter<Order>,
) {
    for click in clicks.read() {
        let Ok(ray) = camera.0.viewport_to_world(camera.1, click.cursor) else { continue };
        let surface = scenery.hit(ray);
        let figures = npcs.iter().filter(|(.., visibility)| visibility.get()).filter_map(|(npc, transform, _)| {
            let (miss, distance) = pass_by(ray, transform.translation, settings.agent.height);
            let is_in_front = surface.is_none_or(|(surface, _)| distance < surface + settings.agent.radius);
            (is_in_front && miss <= settings.agent.radius.max(distance * AIMING_ERROR)).then_some((miss, npc))
        });
        match (nearest(figures).filter(|_| !click.with_shift), surface) {
            (Some((_, npc)), _) => orders.write(Order::Select(npc)),
            (None, Some((_, point))) => {
                orders.write(if click.with_shift { Order::AddStop(point) } else { Order::Send(point) })
            }
            (None, None) => continue,
        };
    }
}

impl VisibleTriangles {
    /// How far along a ray it meets the scenery, and where.
    pub fn hit(&self, ray: Ray3d) -> Option<(f32, Vec3)> {
        let (distance, triangle) =
            nearest(self.0.iter().filter_map(|&triangle| Some((hit_front(ray, triangle)?, triangle))))?;
        // A point on a wall means the floor on this side of it.
        Some((distance, ray.get_point(distance) + normal(triangle).with_y(0.0) * 0.01))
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
