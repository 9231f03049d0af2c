//! Finds which of the level's editable items is under the pointer, and where an item is.

use bevy::ecs::system::SystemParam;
use wayglass::level::Item;

use crate::sandbox::levels::{CurrentLevel, LevelTime, vertices};
use crate::sandbox::npcs::Npc;
use crate::sandbox::prelude::*;
use crate::sandbox::view::{Picker, hit_front_face, nearest};

/// How near to a link's end or a patrol stop the pointer must be, in logical pixels.
const HANDLE_RADIUS: f32 = 14.0;

/// An object that covers more than this share of the level counts as ground, which is picked only on request.
const GROUND_SHARE: f32 = 0.2;

/// How far behind the scenery a door or a mover can still be picked, in metres, since a door is set into its wall.
const DEPTH_TOLERANCE: f32 = 0.3;

#[derive(SystemParam)]
pub struct ItemPicker<'w, 's> {
    pub picker: Picker<'w, 's>,
    pub current: Res<'w, CurrentLevel>,
    pub pathfinder: Res<'w, Pathfinder>,
    time: Res<'w, LevelTime>,
    npcs: Query<'w, 's, (&'static Npc, &'static GlobalTransform)>,
}

impl ItemPicker<'_, '_> {
    /// An NPC's index in the level and its current position, unless the NPC is not part of the level.
    pub fn level_npc(&self, npc: Entity) -> Option<(usize, Vec3)> {
        self.npcs.get(npc).ok().and_then(|(npc, transform)| Some((npc.level_index?, transform.translation())))
    }

    pub fn door_at(&self, cursor: Vec2) -> Option<usize> {
        let leaves = self.current.level.doors.iter().map(|door| door.leaf.triangles.iter().copied());
        Some(self.first_hit(self.picker.ray(cursor)?, leaves)?.1)
    }

    fn mover_at(&self, ray: Ray3d) -> Option<usize> {
        let shapes = self.current.level.movers.iter().map(|mover| {
            let transform = mover.transform_at(self.time.0);
            mover.obstacle().into_iter().map(move |triangle| triangle.map(|corner| transform.transform_point3(corner)))
        });
        Some(self.first_hit(ray, shapes)?.1)
    }

    /// The distance to the nearest of some shapes that a ray meets, and its index, unless the scenery hides it.
    fn first_hit(&self, ray: Ray3d, shapes: impl Iterator<Item: Iterator<Item = Triangle>>) -> Option<(f32, usize)> {
        let hits = shapes.enumerate().flat_map(|(index, triangles)| {
            triangles.filter_map(move |triangle| Some((hit_front_face(ray, triangle)?, index)))
        });
        let is_seen = |distance| self.picker.raycast(ray).is_none_or(|hit| distance < hit.distance + DEPTH_TOLERANCE);
        nearest(hits).filter(|&(distance, _)| is_seen(distance))
    }

    /// The index of the point that is under the pointer, among points that serve as handles.
    pub fn handle_at(&self, cursor: Vec2, points: impl IntoIterator<Item = Vec3>) -> Option<usize> {
        let distance = |(index, point)| Some((self.picker.to_pixel(point)?.distance(cursor), index));
        let (distance, index) = nearest(points.into_iter().enumerate().filter_map(distance))?;
        (distance < HANDLE_RADIUS).then_some(index)
    }

    /// The item under the pointer, and the point by which a drag holds it. Small items come before objects.
    pub fn item_at(&self, cursor: Vec2, includes_ground: bool) -> Option<(Item, Vec3)> {
        let (level, ray) = (&self.current.level, self.picker.ray(cursor)?);
        let npc = self.picker.npc_at(cursor).and_then(|npc| self.level_npc(npc));
        let link_ends = level.links.iter().flat_map(|link| [link.from, link.to]);
        let small_item = npc
            .map(|(npc, _)| Item::Npc(npc))
            .or_else(|| self.handle_at(cursor, link_ends).map(|end| Item::Link(end / 2)))
            .or_else(|| self.door_at(cursor).map(Item::Door))
            .or_else(|| self.mover_at(ray).map(Item::Mover));
        if let Some(item) = small_item {
            return Some((item, self.base(item)?));
        }
        let props = level.obstacles.iter().map(|prop| prop.parts.iter().flat_map(|part| &part.triangles).copied());
        if let Some((distance, prop)) = self.first_hit(ray, props) {
            return Some((Item::Prop(prop), ray.get_point(distance)));
        }
        let hit = self.picker.raycast(ray)?;
        let object = Item::Object(level.objects.iter().position(|parts| parts.contains(&hit.part))?);
        let footprint = |[min, max]: [Vec3; 2]| (max - min).xz().element_product();
        let is_ground =
            footprint(self.bounds(object)?) > GROUND_SHARE * footprint([self.current.min, self.current.max]);
        let zone = level.zones.iter().rposition(|zone| zone.covers(hit.point)).map(Item::Zone);
        Some((if is_ground && !includes_ground { zone? } else { object }, hit.point))
    }

    pub fn bounds(&self, item: Item) -> Option<[Vec3; 2]> {
        let level = &self.current.level;
        let points: Vec<Vec3> = match item {
            Item::Object(object) => vertices(&level.parts[level.objects.get(object)?.clone()]).collect(),
            Item::Prop(prop) => vertices(&level.obstacles.get(prop)?.parts).collect(),
            Item::Door(door) => level.doors.get(door)?.leaf.triangles.concat(),
            Item::Mover(mover) => {
                let mover = level.movers.get(mover)?;
                let transform = mover.transform_at(self.time.0);
                vertices(&mover.parts).map(|vertex| transform.transform_point3(vertex)).collect()
            }
            Item::Zone(zone) => {
                let zone = level.zones.get(zone)?;
                let half = Vec3::new(1.0, 0.0, 1.0) * zone.width.unwrap_or(0.0) / 2.0;
                zone.points.iter().flat_map(|&point| [point - half, point + half]).collect()
            }
            Item::Link(link) => level.links.get(link).map(|link| vec![link.from, link.to])?,
            Item::Check(check) => level.checks.get(check).map(|check| vec![check.from, check.to])?,
            Item::Npc(index) => {
                let (_, transform) = self.npcs.iter().find(|(npc, _)| npc.level_index == Some(index))?;
                let size = level.npcs.get(index)?.size.unwrap_or(level.settings.agent);
                let (feet, half) = (transform.translation(), Vec3::new(size.radius, 0.0, size.radius));
                vec![feet - half, feet + half.with_y(size.height)]
            }
            _ => return None,
        };
        Some([points.iter().copied().reduce(Vec3::min)?, points.into_iter().reduce(Vec3::max)?])
    }

    /// The middle of the bottom of an item's bounds.
    pub fn base(&self, item: Item) -> Option<Vec3> {
        self.bounds(item).map(|[min, max]| min.midpoint(max).with_y(min.y))
    }

    /// The height of the solid geometry below a point, or up to a metre above it, leaving out the item itself.
    pub fn ground_under(&self, point: Vec3, item: Item) -> Option<f32> {
        let level = &self.current.level;
        let own_parts = if let Item::Object(object) = item { level.objects.get(object)?.clone() } else { 0..0 };
        let is_ground =
            |part: usize| !own_parts.contains(&part) && level.parts.get(part).is_some_and(|part| part.solid);
        Some(self.picker.raycast_parts(Ray3d::new(point + Vec3::Y, Dir3::NEG_Y), is_ground)?.point.y)
    }
}
