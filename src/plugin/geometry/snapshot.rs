//! A copy of the level at one moment, and its differences from the level that was last baked.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::components::NavReadyMade;
use crate::bake::{BakeError, Baker, ReadyMadeBaker};
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::zone::Zone;
use crate::level_types::transformed;
use crate::world::NavWorld;

/// Movement of less than this many cells is ignored, so that a resting physics body does not cause endless bakes.
const JITTER_CELLS: f32 = 0.125;

/// An entity's triangles and its transform. The triangles are shared, so that taking a snapshot is quick.
#[derive(Clone)]
pub(super) struct Instance {
    pub(super) triangles: Arc<[[Vec3; 3]]>,
    pub(super) transform: Affine3A,
}

impl Instance {
    /// Whether both have the same triangles, and no corner has moved by `tolerance` metres or more.
    fn matches(&self, other: &Self, tolerance: f32) -> bool {
        let stays = |&corner: &Vec3| {
            self.transform.transform_point3(corner).distance(other.transform.transform_point3(corner)) < tolerance
        };
        Arc::ptr_eq(&self.triangles, &other.triangles)
            && (self.transform == other.transform || self.triangles.as_flattened().iter().all(stays))
    }
}

#[derive(Default)]
pub(super) struct Snapshot {
    pub(super) instances: EntityHashMap<Instance>,
    pub(super) links: BTreeMap<Entity, Link>,
    /// Each zone, with its layer.
    pub(super) zones: BTreeMap<Entity, (i32, Zone)>,
    pub(super) costs: Filter,
    pub(super) ready_made: Option<NavReadyMade>,
}

/// The changes to send to a baker.
pub(super) struct LevelUpdate {
    /// The pieces that have changed, with `None` for a piece that was removed.
    pieces: Vec<(Entity, Option<Instance>)>,
    links: Vec<Link>,
    zones: Vec<Zone>,
    costs: Filter,
}

impl Snapshot {
    pub(super) fn triangle_count(&self) -> usize {
        self.instances.values().map(|instance| instance.triangles.len()).sum()
    }

    pub(super) fn has_same_ready_made(&self, other: &Self) -> bool {
        let address = |snapshot: &Self| snapshot.ready_made.as_ref().map(|ready_made| Arc::as_ptr(&ready_made.0));
        address(self) == address(other)
    }

    /// Moves everything that has only jittered back to where it is in `baked`, and returns whether anything else has
    /// changed. Movement is measured from the last bake, not the last frame, so slow drift is still noticed.
    pub(super) fn discard_jitter(&mut self, baked: &Self, settings: &BakeSettings) -> bool {
        let tolerance = JITTER_CELLS * settings.cell_size();
        let is_near = |a: &Vec3, b: &Vec3| a.distance(*b) < tolerance;
        let mut has_changed = self.instances.len() != baked.instances.len();
        for (entity, instance) in &mut self.instances {
            match baked.instances.get(entity).filter(|old| old.matches(instance, tolerance)) {
                Some(old) => instance.transform = old.transform,
                None => has_changed = true,
            }
        }
        for (entity, link) in &mut self.links {
            if let Some(old) =
                baked.links.get(entity).filter(|old| is_near(&old.from, &link.from) && is_near(&old.to, &link.to))
            {
                (link.from, link.to) = (old.from, old.to);
            }
        }
        for (entity, (_, zone)) in &mut self.zones {
            let matches = |old: &&Vec<Vec3>| {
                old.len() == zone.points.len() && old.iter().zip(&zone.points).all(|(a, b)| is_near(a, b))
            };
            if let Some(old) = baked.zones.get(entity).map(|(_, old)| &old.points).filter(matches) {
                zone.points.clone_from(old);
            }
        }
        has_changed || self.links != baked.links || self.zones != baked.zones || self.costs != baked.costs
    }

    pub(super) fn update_from(&self, baked: &Self) -> LevelUpdate {
        let is_new = |(entity, instance): &(&Entity, &Instance)| {
            !baked.instances.get(*entity).is_some_and(|old| old.matches(instance, 0.0))
        };
        let new = self.instances.iter().filter(is_new).map(|(&entity, instance)| (entity, Some(instance.clone())));
        let gone =
            baked.instances.keys().filter(|&entity| !self.instances.contains_key(entity)).map(|&entity| (entity, None));
        let mut zones: Vec<&(i32, Zone)> = self.zones.values().collect();
        zones.sort_by_key(|(layer, zone)| (*layer, zone.area));
        LevelUpdate {
            pieces: new.chain(gone).collect(),
            links: self.links.values().copied().collect(),
            zones: zones.into_iter().map(|(_, zone)| zone.clone()).collect(),
            costs: self.costs,
        }
    }
}

/// Bakes a level from its geometry, or from its ready-made grid or mesh.
pub(super) enum LevelBaker {
    Geometry(Box<Baker>),
    ReadyMade(ReadyMadeBaker),
}

impl LevelBaker {
    pub(super) fn new(ready_made: Option<NavReadyMade>, settings: &BakeSettings) -> Result<Self, BakeError> {
        Ok(match ready_made {
            Some(ready_made) => Self::ReadyMade(ReadyMadeBaker::new(&ready_made.0, settings)?),
            None => Self::Geometry(Baker::new(settings)?.into()),
        })
    }

    pub(super) fn bake(&mut self, update: LevelUpdate, progress: &Progress) -> Result<NavWorld, BakeError> {
        match self {
            Self::ReadyMade(baker) => baker.bake(&update.links, update.costs, progress),
            Self::Geometry(baker) => {
                for (entity, instance) in update.pieces {
                    let placed = instance
                        .iter()
                        .flat_map(|instance| transformed(instance.triangles.iter().copied(), instance.transform));
                    baker.set_piece(entity.to_bits(), placed.collect::<Vec<_>>());
                }
                baker.set_zones(&update.zones);
                baker.set_links(&update.links);
                baker.set_costs(update.costs);
                baker.bake(progress)
            }
        }
    }
}
