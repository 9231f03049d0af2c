//! Walks the marked entities, and takes a snapshot of the level.

use std::sync::Arc;

use bevy::asset::{LoadState, UntypedAssetId};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner};
use rustc_hash::FxHashMap;

use super::geometry::{
    AreaCosts, NavArea, NavBaked, NavDoor, NavGeometry, NavIgnore, NavLink, NavReadyMade, NavShape, mesh_triangles,
};
use super::snapshot::{Instance, Snapshot};
use crate::common::link::Link;
use crate::common::zone::Zone;
use crate::{AreaType, NavWorld};

/// What the last look at the level came across.
#[derive(Resource, Default)]
pub(super) struct Sources {
    pub(super) entities: EntityHashSet,
    /// Each mesh's triangles, read once however many entities use it.
    pub(super) meshes: FxHashMap<AssetId<Mesh>, Arc<[[Vec3; 3]]>>,
    pub(super) worlds: FxHashMap<AssetId<NavWorld>, NavReadyMade>,
}

#[derive(QueryData)]
struct Piece {
    transform: Option<&'static GlobalTransform>,
    mesh: Option<&'static Mesh3d>,
    shape: Option<&'static NavShape>,
    scene: Option<&'static WorldAssetRoot>,
    instance: Option<&'static WorldInstance>,
    link: Option<&'static NavLink>,
    area: Option<&'static NavArea>,
    ready_made: Option<&'static NavReadyMade>,
    baked: Option<&'static NavBaked>,
    children: Option<&'static Children>,
}

type LeftOut = Or<(With<NavIgnore>, With<super::NavAgent>)>;

#[derive(SystemParam)]
pub(super) struct Hierarchy<'w, 's> {
    marked: Query<'w, 's, Entity, With<NavGeometry>>,
    left_out: Query<'w, 's, (), LeftOut>,
    doors: Query<'w, 's, &'static NavDoor>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Hierarchy<'_, '_> {
    pub(super) fn is_in_level(&self, entity: Entity) -> bool {
        let lineage = || std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        lineage().any(|entity| self.marked.contains(entity)) && !lineage().any(|entity| self.is_left_out(entity))
    }

    fn is_left_out(&self, entity: Entity) -> bool {
        self.left_out.contains(entity) || self.doors.get(entity).is_ok_and(|door| door.is_open)
    }
}

#[derive(SystemParam)]
pub(super) struct Gatherer<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    pieces: Query<'w, 's, Piece>,
    sources: ResMut<'w, Sources>,
    costs: Res<'w, AreaCosts>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    worlds: Option<Res<'w, Assets<NavWorld>>>,
    server: Option<Res<'w, AssetServer>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
}

impl Gatherer<'_, '_> {
    pub(super) fn has_level(&self) -> bool {
        !self.hierarchy.marked.is_empty()
    }

    /// `None` while a mesh, a scene or a baked world is still on its way.
    pub(super) fn gather(&mut self) -> Option<Snapshot> {
        let mut pending: Vec<Entity> =
            self.hierarchy.marked.iter().filter(|&entity| self.hierarchy.is_in_level(entity)).collect();
        let mut found = Sources::default();
        let mut snapshot = Snapshot { costs: self.costs.0, ..default() };
        let mut failed = Vec::new();
        let mut skip_if_failed = |asset: UntypedAssetId| self.failure(asset).map(|error| failed.push(error));
        while let Some(entity) = pending.pop() {
            let Ok(piece) = self.pieces.get(entity) else { continue };
            if self.hierarchy.is_left_out(entity) || !found.entities.insert(entity) {
                continue;
            }
            pending.extend(piece.children.into_iter().flatten());
            let is_spawned = |instance: &WorldInstance| {
                self.spawner.as_ref().is_some_and(|spawner| spawner.instance_is_ready(**instance))
            };
            if let Some(scene) = piece.scene.filter(|_| !piece.instance.is_some_and(is_spawned)) {
                skip_if_failed(scene.id().untyped())?;
            }
            let transform = piece.transform.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
            let place = |&NavLink(link): &NavLink| Link {
                from: transform.transform_point3(link.from),
                to: transform.transform_point3(link.to),
                ..link
            };
            snapshot.links.extend(piece.link.map(|link| (entity, place(link))));
            let lay = |NavArea { zone, layer }: &NavArea| {
                let points = zone.points.iter().map(|&point| transform.transform_point3(point)).collect();
                (entity, (*layer, Zone { points, ..zone.clone() }))
            };
            // Reflection can give an area type any number.
            snapshot.zones.extend(piece.area.filter(|area| area.zone.area.index() < AreaType::COUNT).map(lay));
            let baked = match piece.baked.map(|baked| (baked.0.id(), self.ready_made_of(baked))) {
                Some((id, Some(world))) => Some(found.worlds.entry(id).or_insert(world).clone()),
                Some((id, None)) => skip_if_failed(id.untyped()).map(|()| None)?,
                None => None,
            };
            snapshot.ready_made = snapshot.ready_made.or(baked).or(piece.ready_made.cloned());
            let triangles = match (piece.shape, piece.mesh.map(|mesh| mesh.id())) {
                (Some(shape), _) => shape.0.clone(),
                (None, Some(id)) => match self.meshes.as_ref().and_then(|meshes| meshes.get(id)) {
                    Some(mesh) => found.meshes.entry(id).or_insert_with(|| self.triangles_of(id, mesh)).clone(),
                    None => skip_if_failed(id.untyped()).map(|()| Arc::default())?,
                },
                (None, None) => continue,
            };
            snapshot.instances.insert(entity, Instance { triangles, transform });
        }
        failed.iter().for_each(|error| warn!("an asset is left out of the bake: {error}"));
        *self.sources = found;
        Some(snapshot)
    }

    fn triangles_of(&self, id: AssetId<Mesh>, mesh: &Mesh) -> Arc<[[Vec3; 3]]> {
        self.sources.meshes.get(&id).cloned().unwrap_or_else(|| mesh_triangles(mesh))
    }

    fn ready_made_of(&self, NavBaked(handle): &NavBaked) -> Option<NavReadyMade> {
        let anew = || Some(NavReadyMade(Arc::new(self.worlds.as_ref()?.get(handle)?.clone().into())));
        self.sources.worlds.get(&handle.id()).cloned().or_else(anew)
    }

    fn failure(&self, asset: UntypedAssetId) -> Option<String> {
        match self.server.as_ref()?.load_state(asset) {
            LoadState::Failed(error) => Some(error.to_string()),
            _ => None,
        }
    }
}
