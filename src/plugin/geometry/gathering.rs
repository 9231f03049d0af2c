//! Walks the level's entities, and takes a snapshot of each map.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::world_serialization::{DynamicWorldRoot, WorldAssetRoot, WorldInstance, WorldInstanceSpawner};

use super::changes::LevelWatch;
use super::components::{KeptTiles, NavArea, NavBaked, NavGeometry, NavLink, NavOpenWorld, NavReadyMade};
use super::hierarchy::{LevelHierarchy, Role};
use super::loading::{LevelAssets, Loading};
use super::shape::{NavShape, Shape};
use super::snapshot::{Instance, Layer, Snapshot};
use super::sources::Sources;
use crate::common::area::AreaType;
use crate::common::link::Link;
use crate::common::obstacle::NavObstacle;
use crate::common::zone::Zone;
use crate::level_types::{ReadyMade, ReadyMadeKind};
use crate::plugin::agents::NavPlatform;
use crate::plugin::maps::{MapInputs, MapKey, MapStatus, MapStatuses, NO_FLOOR, Streamed};

#[derive(QueryData)]
struct LevelEntity {
    entity: Entity,
    transform: Option<&'static GlobalTransform>,
    meshes: (Option<&'static Mesh3d>, Option<&'static Mesh2d>),
    shape: Option<&'static NavShape>,
    scenes: (Option<&'static WorldAssetRoot>, Option<&'static DynamicWorldRoot>),
    instance: Option<&'static WorldInstance>,
    link: Option<&'static NavLink>,
    area: Option<&'static NavArea>,
    obstacle: Option<&'static NavObstacle>,
    ready_made: Option<&'static NavReadyMade>,
    baked: Option<&'static NavBaked>,
    open_world: Option<(&'static NavOpenWorld, &'static KeptTiles)>,
    children: Option<&'static Children>,
}

#[derive(SystemParam)]
pub(super) struct Gatherer<'w, 's> {
    marked: Query<'w, 's, Entity, With<NavGeometry>>,
    entities: Query<'w, 's, LevelEntity>,
    platforms: Query<'w, 's, (Entity, &'static NavPlatform)>,
    hierarchy: LevelHierarchy<'w, 's>,
    maps: MapInputs<'w, 's>,
    reader: Reader<'w>,
    pub(super) watch: ResMut<'w, LevelWatch>,
}

/// Reads what one entity has.
#[derive(SystemParam)]
struct Reader<'w> {
    sources: Res<'w, Sources>,
    assets: LevelAssets<'w>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
}

impl Gatherer<'_, '_> {
    pub(super) fn gather(&mut self, statuses: &mut MapStatuses) -> BTreeMap<MapKey, Snapshot> {
        let is_loading = self.reader.sources.is_loading();
        let mut snapshots: BTreeMap<_, _> =
            self.maps.all().map(|(key, map)| (key, Snapshot { map, is_loading, ..default() })).collect();
        let (mut watch, mut visited) = (LevelWatch::default(), EntityHashSet::new());
        let membership = &self.hierarchy.membership;
        let mut pending: Vec<Entity> = self.marked.iter().chain(self.reader.sources.entities()).collect();
        watch.watched.extend(pending.iter().flat_map(|&entity| membership.lineage(entity)));
        while let Some(entity) = pending.pop() {
            watch.watched.insert(entity);
            let role = self.hierarchy.role_of(entity);
            let Some(piece) = self.entities.get(entity).ok().filter(|_| !role.is_excluded && visited.insert(entity))
            else {
                continue;
            };
            pending.extend(piece.children.filter(|_| role.is_marked).into_iter().flatten());
            let key = membership.map_of(entity);
            let Some(snapshot) = snapshots.get_mut(&key) else {
                let advice = "is left out of the bake, because its InNavMap names an entity that has no NavMap";
                statuses.of(None).warn("geometry in no map", format_args!("{entity} {advice}"));
                continue;
            };
            let (baked, carved) = (snapshot.baked_count(), snapshot.obstacles.len());
            snapshot.is_loading |= self.reader.add(&piece, &role, snapshot, statuses.of(key)).is_err();
            if snapshot.baked_count() > baked {
                watch.baked.insert(entity, key);
            } else if snapshot.obstacles.len() > carved {
                watch.carved.insert(entity, key);
            }
        }
        for (entity, NavPlatform { platform, .. }) in &self.platforms {
            watch.watched.extend(membership.lineage(entity));
            watch.platforms.insert(entity, platform.clone());
            snapshots.entry(membership.map_of(entity)).and_modify(|snapshot| snapshot.add_platform(platform));
        }
        watch.is_dirty = snapshots.values().any(|snapshot| snapshot.is_loading);
        *self.watch = watch;
        snapshots
    }

    /// Takes new snapshots in which only the obstacles that have moved are read again. `latest` gives a map's last one.
    pub(super) fn move_obstacles(
        &mut self,
        latest: impl Fn(MapKey) -> Snapshot,
        statuses: &mut MapStatuses,
    ) -> BTreeMap<MapKey, Snapshot> {
        let mut snapshots = BTreeMap::new();
        for piece in self.entities.iter_many(std::mem::take(&mut self.watch.moved)) {
            let (key, role) = (self.watch.carved[&piece.entity], self.hierarchy.role_of(piece.entity));
            let snapshot = snapshots.entry(key).or_insert_with(|| latest(key));
            self.watch.is_dirty |= self.reader.add(&piece, &role, snapshot, statuses.of(key)).is_err();
        }
        snapshots
    }
}

impl Reader<'_> {
    fn add(
        &mut self,
        piece: &LevelEntityItem,
        role: &Role,
        snapshot: &mut Snapshot,
        status: &mut MapStatus,
    ) -> Result<(), Loading> {
        // An open door's meshes are read now, since the renderer may have taken them by the time that it shuts.
        let shapes = self.shapes_of(piece, role)?;
        if role.is_in_open_door {
            return Ok(());
        }
        let (entity, space) = (piece.entity, snapshot.map.space);
        let transform = space.place(piece.transform.map_or(Affine3A::IDENTITY, GlobalTransform::affine));
        if piece.meshes.1.is_some() && !space.is_flat() {
            let advice = "has a Mesh2d, but its map is 3D; for a 2D game, insert the resource NavSpace::Xy";
            status.warn(NO_FLOOR, format_args!("{entity} {advice}"));
        }
        let mut obstacles = Vec::from_iter(piece.obstacle.map(|obstacle| (0, obstacle)));
        for (part, (shape, carves)) in shapes.iter().enumerate() {
            if *carves || role.carves {
                obstacles.extend(shape.hull().map(|hull| (part, hull)));
            } else {
                let instance =
                    Instance { shape: shape.clone(), transform, layer: Layer::of(&snapshot.map, role.is_wall) };
                Arc::make_mut(&mut snapshot.instances).insert((entity, part), instance);
            }
        }
        for (part, obstacle) in obstacles {
            if let Err(error) = snapshot.add_obstacle((entity, part), obstacle, transform, role.door) {
                status.warn("bad obstacle", format_args!("the obstacle {entity} is left out: {error}"));
            }
        }
        if role.is_marked && piece.obstacle.is_none() {
            add_annotations(piece, transform, snapshot);
            let baked = piece.baked.map(|baked| self.assets.world(entity, baked.0.id())).transpose()?.flatten();
            let ready_made = baked.or(piece.ready_made.map(|own| own.0.clone()));
            snapshot.ready_made = snapshot.ready_made.take().or(ready_made);
            if let Some((open, kept)) = piece.open_world {
                snapshot.ready_made = Some(ReadyMade(ReadyMadeKind::Streamed(open.world.file().clone())).into());
                snapshot.streamed = Some(Streamed { world: open.world.clone(), tiles: kept.0.clone() });
            }
        }
        Ok(())
    }

    /// Each of an entity's shapes, and whether its source says that it carves.
    fn shapes_of(&mut self, piece: &LevelEntityItem, role: &Role) -> Result<Vec<(Arc<Shape>, bool)>, Loading> {
        // An obstacle stands for its entity's own geometry.
        if piece.obstacle.is_some() {
            return Ok(Vec::new());
        }
        let is_spawned = |instance: &WorldInstance| {
            self.spawner.as_ref().is_some_and(|spawner| spawner.instance_is_ready(**instance))
        };
        if role.is_marked && !piece.instance.is_some_and(is_spawned) {
            piece.scenes.0.map(|scene| self.assets.give_up_on(piece.entity, scene.id())).transpose()?;
            piece.scenes.1.map(|scene| self.assets.give_up_on(piece.entity, scene.id())).transpose()?;
        }
        let sourced = self.sources.shapes_of(piece.entity);
        let sourced: Vec<_> = sourced.flat_map(|own| own.parts.iter().map(|part| (part.clone(), own.carves))).collect();
        let mesh = piece.meshes.0.map(|mesh| mesh.id()).or(piece.meshes.1.map(|mesh| mesh.id()));
        Ok(match (piece.shape, mesh) {
            (Some(shape), _) => vec![(shape.0.clone(), sourced.iter().any(|&(_, carves)| carves))],
            (None, Some(id)) if role.is_marked && sourced.is_empty() => {
                self.assets.mesh(piece.entity, id)?.map(|shape| (shape, false)).into_iter().collect()
            }
            _ => sourced,
        })
    }
}

fn add_annotations(piece: &LevelEntityItem, transform: Affine3A, snapshot: &mut Snapshot) {
    if let Some(&NavLink(link)) = piece.link {
        let [from, to] = link.ends().map(|end| transform.transform_point3(end));
        let half_widths = link.half_widths.map(|half| transform.transform_vector3(half));
        snapshot.links.insert(piece.entity, Link { from, to, half_widths, ..link });
    }
    // Reflection can give an area type any number.
    if let Some(NavArea { zone, layer }) = piece.area.filter(|area| area.zone.area.index() < AreaType::COUNT) {
        let points = zone.points.iter().map(|&point| transform.transform_point3(point)).collect();
        snapshot.zones.insert(piece.entity, (*layer, Zone { points, ..zone.clone() }));
    }
}
