//! A copy of one map's level at one moment, and its differences from another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use rustc_hash::FxHashSet;

use super::shape::Shape;
use crate::common::door::Key;
use crate::common::geometry::Cell;
use crate::common::link::Link;
use crate::common::obstacle::{NavObstacle, ObstacleError};
use crate::common::zone::Zone;
use crate::level_types::{ReadyMade, transformed};
use crate::plugin::maps::{NavMap, Streamed};
use crate::world::Platform;

/// Movement of less than this many cells is ignored, so that a resting physics body does not cause endless bakes.
const JITTER_CELLS: f32 = 0.125;

/// An entity, and the index of one of its shapes.
pub(super) type PartId = (Entity, usize);

/// A shape and its transform. The shape is shared, so that taking a snapshot is quick.
#[derive(Clone)]
pub(super) struct Instance {
    pub(super) shape: Arc<Shape>,
    pub(super) transform: Affine3A,
    pub(super) layer: Layer,
}

/// How a shape is given height.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// It has its own.
    Solid,
    /// It lies on the ground, and faces up.
    Floor,
    /// It is a ceiling at this height, which is too low to walk under. Unlike a box, that has no top to stand on.
    Wall(f32),
}

impl Layer {
    pub(super) fn of(map: &NavMap, is_wall: bool) -> Self {
        let heights = map.settings.sizes().map(|size| size.step.midpoint(size.height));
        match (map.space.is_flat(), is_wall) {
            (false, _) => Self::Solid,
            (true, false) => Self::Floor,
            (true, true) => Self::Wall(heights.fold(f32::INFINITY, f32::min)),
        }
    }
}

impl Instance {
    pub(super) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        transformed(self.shape.triangles.iter().copied(), self.transform).map(|[a, b, c]| {
            let facing = |up: bool| if ((b - a).cross(c - a).y > 0.0) == up { [a, b, c] } else { [a, c, b] };
            match self.layer {
                Layer::Solid => [a, b, c],
                Layer::Floor => facing(true),
                Layer::Wall(height) => facing(false).map(|corner| corner.with_y(height)),
            }
        })
    }

    /// Whether both have the same triangles, and no corner has moved by `tolerance` metres or more.
    pub(super) fn matches(&self, other: &Self, tolerance: f32) -> bool {
        let stays = |&corner: &Vec3| {
            self.transform.transform_point3(corner).distance(other.transform.transform_point3(corner)) < tolerance
        };
        (Arc::ptr_eq(&self.shape, &other.shape) && self.layer == other.layer)
            && (self.transform == other.transform || self.shape.triangles.as_flattened().iter().all(stays))
    }
}

/// Everything in it is in the map's coordinates.
#[derive(Clone, Default)]
pub(super) struct Snapshot {
    pub(super) map: NavMap,
    /// Whether it lacks an asset that is on its way.
    pub(super) is_loading: bool,
    /// These are shared with the last snapshot if only obstacles have moved, since a level may have very many.
    pub(super) instances: Arc<BTreeMap<PartId, Instance>>,
    pub(super) links: BTreeMap<Entity, Link>,
    /// Each zone, with its layer.
    pub(super) zones: BTreeMap<Entity, (i32, Zone)>,
    pub(super) obstacles: BTreeMap<PartId, NavObstacle>,
    /// Each shut door that agents open, with its key and its obstacles.
    pub(super) doors: BTreeMap<Entity, (Option<Key>, BTreeSet<PartId>)>,
    pub(super) platforms: Vec<Platform>,
    pub(super) ready_made: Option<Arc<ReadyMade>>,
    pub(super) streamed: Option<Streamed>,
}

impl Snapshot {
    pub(super) fn add_obstacle(
        &mut self,
        id: PartId,
        obstacle: &NavObstacle,
        transform: Affine3A,
        door: Option<(Entity, Option<Key>)>,
    ) -> Result<(), ObstacleError> {
        let placed = obstacle.transformed(transform)?;
        let height = self.map.settings.agent.height;
        self.obstacles.insert(id, if self.map.space.is_flat() { placed.standing(height) } else { placed });
        if let Some((door, key)) = door {
            self.doors.entry(door).or_insert((key, BTreeSet::new())).1.insert(id);
        }
        Ok(())
    }

    /// The order depends on the platforms' places alone, so that a restored game has the same one.
    pub(super) fn add_platform(&mut self, platform: &Platform) {
        self.platforms.push(platform.clone());
        self.platforms.sort_by_key(|platform| platform.stops()[0].to_cols_array().map(f32::to_bits));
    }

    /// Obstacles and links alone are no level. They may outlive one, as a player's body does.
    pub(super) fn has_level(&self) -> bool {
        !self.instances.is_empty() || self.ready_made.is_some()
    }

    /// How many things it has that are not carved.
    pub(super) fn baked_count(&self) -> usize {
        self.instances.len() + self.links.len() + self.zones.len() + usize::from(self.ready_made.is_some())
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.instances.values().map(|instance| instance.shape.triangles.len()).sum()
    }

    pub(super) fn shares_instances_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.instances, &other.instances)
    }

    fn ready_made_address(&self) -> Option<*const ()> {
        let file = self.streamed.as_ref().map(|own| Arc::as_ptr(own.world.file()).cast());
        file.or(self.ready_made.as_ref().map(|own| Arc::as_ptr(own).cast()))
    }

    pub(super) fn kept_tiles(&self) -> Option<&FxHashSet<Cell>> {
        self.streamed.as_ref().map(|own| &*own.tiles)
    }

    /// Whether one baker can bake both.
    pub(super) fn has_same_basis(&self, other: &Self) -> bool {
        let basis = |own: &Self| (own.ready_made_address(), own.map.settings, own.map.space);
        // A setting that is NaN differs even from itself, and must not be tried again in every frame.
        basis(self) == basis(other) || format!("{:?}", basis(self)) == format!("{:?}", basis(other))
    }

    /// Whether both have the same pieces, links and areas, wherever those are.
    pub(super) fn has_same_pieces(&self, other: &Self) -> bool {
        self.ready_made_address() == other.ready_made_address()
            && (self.shares_instances_with(other) || self.instances.keys().eq(other.instances.keys()))
            && self.links.keys().eq(other.links.keys())
            && self.zones.keys().eq(other.zones.keys())
    }

    /// Whether none of an earlier level's floor is left.
    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        let is_gone = match &earlier.ready_made {
            Some(_) => self.ready_made_address() != earlier.ready_made_address(),
            None => !earlier.instances.keys().any(|id| self.instances.contains_key(id)),
        };
        earlier.has_level() && (is_gone || self.map.space.is_flat() != earlier.map.space.is_flat())
    }

    fn jitter(&self) -> f32 {
        JITTER_CELLS * self.map.settings.cell_size()
    }

    /// Puts each obstacle where a saved game had it, if it has only jittered from there.
    pub(super) fn take_up(&mut self, saved: &[NavObstacle]) {
        let tolerance = self.jitter();
        for obstacle in self.obstacles.values_mut() {
            if let Some(old) = saved.iter().find(|old| old.is_near(obstacle, tolerance)) {
                obstacle.clone_from(old);
            }
        }
    }

    /// Moves everything that has only jittered back to where it is in `baked`, and returns whether anything else has
    /// changed. Movement is measured from the last bake, not the last frame, so slow drift is still noticed.
    pub(super) fn discard_jitter(&mut self, baked: &Self) -> bool {
        let tolerance = self.jitter();
        let is_near = |a: &Vec3, b: &Vec3| a.distance(*b) < tolerance;
        let mut has_changed = self.instances.len() != baked.instances.len();
        if !self.shares_instances_with(baked) {
            for (id, instance) in Arc::make_mut(&mut self.instances) {
                match baked.instances.get(id).filter(|old| old.matches(instance, tolerance)) {
                    Some(old) => instance.transform = old.transform,
                    None => has_changed = true,
                }
            }
        }
        for (link, old) in paired(&mut self.links, &baked.links) {
            if is_near(&old.from, &link.from) && is_near(&old.to, &link.to) {
                (link.from, link.to) = (old.from, old.to);
            }
        }
        for ((_, Zone { points, .. }), (_, old)) in paired(&mut self.zones, &baked.zones) {
            if old.points.len() == points.len() && old.points.iter().zip(&*points).all(|(a, b)| is_near(a, b)) {
                points.clone_from(&old.points);
            }
        }
        for (obstacle, old) in paired(&mut self.obstacles, &baked.obstacles) {
            if old.is_near(obstacle, tolerance) {
                obstacle.clone_from(old);
            }
        }
        has_changed
            || self.kept_tiles() != baked.kept_tiles()
            || (&self.links, &self.zones, &self.obstacles) != (&baked.links, &baked.zones, &baked.obstacles)
            || (&self.doors, &self.platforms) != (&baked.doors, &baked.platforms)
            || (self.map.area_costs, &self.map.link_costs) != (baked.map.area_costs, &baked.map.link_costs)
    }

    /// The link through each shut door that agents open.
    pub(super) fn door_links(&self) -> impl Iterator<Item = (Link, Entity)> {
        self.doors.iter().filter_map(|(&door, (key, parts))| {
            let leaf = NavObstacle::union(parts.iter().map(|part| &self.obstacles[part]))?;
            Some((Link::through_door(&leaf, *key, &self.map.settings), door))
        })
    }
}

/// The values that two maps have under the same key.
fn paired<'a, K: Ord, V>(
    new: &'a mut BTreeMap<K, V>,
    old: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a mut V, &'a V)> {
    new.iter_mut().filter_map(|(key, value)| Some((value, old.get(key)?)))
}
