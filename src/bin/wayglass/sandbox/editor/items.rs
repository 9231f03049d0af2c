//! Finds which of the level's items is under the pointer, and where an item is.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayglass::Pathfinder;
use wayglass::level::{Item, Part};

use crate::sandbox::Stage;
use crate::sandbox::fixtures::Runtime;
use crate::sandbox::npcs::Npc;
use crate::sandbox::picking::{Picker, hit_front, nearest};

/// How near to a link's end or a flag the pointer must be, in logical pixels.
const REACH: f32 = 14.0;

/// An object that covers more than this share of the level is its ground, and is not picked by accident.
const GROUND: f32 = 0.2;

#[derive(SystemParam)]
pub struct Items<'w, 's> {
    pub picker: Picker<'w, 's>,
    pub stage: Res<'w, Stage>,
    pub pathfinder: Res<'w, Pathfinder>,
    runtime: Res<'w, Runtime>,
    npcs: Query<'w, 's, (&'static Npc, &'static GlobalTransform)>,
}

fn corners(parts: &[Part]) -> impl Iterator<Item = Vec3> {
    parts.iter().flat_map(|part| part.triangles.as_flattened()).copied()
}

impl Items<'_, '_> {
    /// An NPC's place in the level's list, unless it is a visitor, and where it is now.
    pub fn resident(&self, npc: Entity) -> Option<(usize, Vec3)> {
        self.npcs.get(npc).ok().and_then(|(npc, transform)| Some((npc.resident?.0, transform.translation())))
    }

    pub fn door_at(&self, cursor: Vec2) -> Option<usize> {
        let ray = self.picker.ray(cursor)?;
        let doors = self.stage.level.doors.iter().enumerate();
        let hits = doors.flat_map(|(number, door)| {
            door.leaf.triangles.iter().filter_map(move |&triangle| Some((hit_front(ray, triangle)?, number)))
        });
        nearest(hits).filter(|&(distance, _)| self.is_in_front(ray, distance)).map(|(_, door)| door)
    }

    fn is_in_front(&self, ray: Ray3d, distance: f32) -> bool {
        self.picker.scenery.hit(ray).is_none_or(|(scenery, _)| distance < scenery + 0.3)
    }

    fn mover_at(&self, ray: Ray3d) -> Option<usize> {
        self.stage.level.movers.iter().position(|mover| {
            let transform = mover.transform_at(self.runtime.0);
            let mut triangles =
                mover.obstacle().into_iter().map(|triangle| triangle.map(|corner| transform.transform_point3(corner)));
            triangles.any(|triangle| hit_front(ray, triangle).is_some_and(|distance| self.is_in_front(ray, distance)))
        })
    }

    /// Which of some points is at the pointer.
    pub fn point_at(&self, cursor: Vec2, points: impl IntoIterator<Item = Vec3>) -> Option<usize> {
        let distances = points
            .into_iter()
            .enumerate()
            .filter_map(|(place, point)| Some((self.picker.pixel(point)?.distance(cursor), place)));
        nearest(distances).filter(|&(distance, _)| distance < REACH).map(|(_, place)| place)
    }

    /// The item at the pointer, and the point at which it is held.
    pub fn at(&self, cursor: Vec2, takes_ground: bool) -> Option<(Item, Vec3)> {
        let (level, ray) = (&self.stage.level, self.picker.ray(cursor)?);
        let surface = self.picker.scenery.hit_part(ray, |_| true).map(|(_, hit)| hit);
        let npc = || self.resident(self.picker.npc(cursor)?).map(|(npc, _)| Item::Npc(npc));
        let link = || {
            self.point_at(cursor, level.links.iter().flat_map(|link| [link.from, link.to]))
                .map(|end| Item::Link(end / 2))
        };
        let small = npc()
            .or_else(link)
            .or_else(|| self.door_at(cursor).map(Item::Door))
            .or_else(|| self.mover_at(ray).map(Item::Mover));
        if let Some(item) = small {
            return Some((item, self.base(item)?));
        }
        let (point, part) = surface?;
        let object = Item::Object(level.objects.iter().position(|parts| parts.contains(&part))?);
        let footprint = |[min, max]: [Vec3; 2]| (max - min).xz().element_product();
        let is_ground = footprint(self.bounds(object)?) > GROUND * footprint([self.stage.min, self.stage.max]);
        let zone = level.zones.iter().rposition(|zone| zone.covers(point)).map(Item::Zone);
        Some(if is_ground && !takes_ground { zone? } else { object }).map(|item| (item, point))
    }

    pub fn bounds(&self, item: Item) -> Option<[Vec3; 2]> {
        let level = &self.stage.level;
        let points: Vec<Vec3> = match item {
            Item::Object(object) => corners(&level.parts[level.objects.get(object)?.clone()]).collect(),
            Item::Door(door) => level.doors.get(door)?.leaf.triangles.concat(),
            Item::Mover(mover) => {
                let mover = level.movers.get(mover)?;
                corners(&mover.parts)
                    .map(|corner| mover.transform_at(self.runtime.0).transform_point3(corner))
                    .collect()
            }
            Item::Zone(zone) => {
                let zone = level.zones.get(zone)?;
                let half = Vec3::new(1.0, 0.0, 1.0) * zone.width.unwrap_or(0.0) / 2.0;
                zone.points.iter().flat_map(|&point| [point - half, point + half]).collect()
            }
            Item::Link(link) => level.links.get(link).map(|link| vec![link.from, link.to])?,
            Item::Npc(number) => {
                let feet = self
                    .npcs
                    .iter()
                    .find(|(npc, _)| npc.resident.is_some_and(|(own, _)| own == number))?
                    .1
                    .translation();
                let size = level.npcs.get(number)?.size.unwrap_or(level.settings.agent);
                vec![
                    feet - Vec3::new(size.radius, 0.0, size.radius),
                    feet + Vec3::new(size.radius, size.height, size.radius),
                ]
            }
            _ => return None,
        };
        Some([points.iter().copied().reduce(Vec3::min)?, points.into_iter().reduce(Vec3::max)?])
    }

    /// The middle of the bottom of an item's bounds.
    pub fn base(&self, item: Item) -> Option<Vec3> {
        self.bounds(item).map(|[min, max]| min.midpoint(max).with_y(min.y))
    }

    /// The height of whatever else an item would stand on at a point, if that is no more than a metre higher.
    pub fn ground_under(&self, point: Vec3, item: Item) -> Option<f32> {
        let own = if let Item::Object(object) = item { self.stage.level.objects.get(object)?.clone() } else { 0..0 };
        let is_ground =
            |part: usize| !own.contains(&part) && self.stage.level.parts.get(part).is_some_and(|part| part.solid);
        Some(self.picker.scenery.hit_part(Ray3d::new(point + Vec3::Y, Dir3::NEG_Y), is_ground)?.1.0.y)
    }
}
