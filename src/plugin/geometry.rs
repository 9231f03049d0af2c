//! Marks entities as the level, and gathers their triangles.

use std::sync::Arc;

use bevy::asset::{LoadState, UntypedAssetId};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner};

use crate::level::{Link, ReadyMade, transformed};
use crate::{BakeError, BakeSettings, NavWorld, Progress, bake_with_progress};

/// Bakes this entity and all its descendants: their `Mesh3d`s and [`NavShape`]s, wherever their transforms put them.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct NavGeometry;

/// Leaves this entity and all its descendants out of the bake. Agents are always left out.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NavIgnore;

/// Geometry for the bake alone, which needs no asset and is not drawn. It takes the place of a `Mesh3d` on the same
/// entity, so it can be a simple stand-in for a detailed model.
#[derive(Component, Clone, Debug)]
#[require(NavGeometry)]
pub struct NavShape(Arc<[[Vec3; 3]]>);

impl NavShape {
    /// Any of Bevy's shapes, such as a `Cuboid`, a `Cylinder` or a `Plane3d`.
    pub fn new(shape: impl Into<Mesh>) -> Self {
        Self(mesh_triangles(&shape.into()))
    }

    /// Triangles that are anticlockwise seen from the front.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self(triangles.into_iter().collect())
    }
}

/// An off-mesh link. Its ends are relative to the entity's transform.
#[derive(Component, Clone, Copy, Debug)]
#[require(NavGeometry)]
pub struct NavLink(pub Link);

/// A grid or a mesh from a file, in world space. While there is one, it is the world, and no triangles are baked.
#[derive(Component, Clone, Debug)]
#[require(NavGeometry)]
pub struct NavReadyMade(pub Arc<ReadyMade>);

fn mesh_triangles(mesh: &Mesh) -> Arc<[[Vec3; 3]]> {
    let read = || {
        let unreadable = "its data is only on the GPU; give it `RenderAssetUsages::MAIN_WORLD` too";
        let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(|_| unreadable)?;
        let positions =
            positions.and_then(|positions| positions.as_float3()).ok_or("it has no positions of three floats")?;
        let vertices: Option<Vec<Vec3>> = match mesh.try_indices_option().map_err(|_| unreadable)? {
            Some(indices) => indices.iter().map(|index| positions.get(index).copied().map(Vec3::from)).collect(),
            None => Some(positions.iter().copied().map(Vec3::from).collect()),
        };
        let vertices = vertices.ok_or("one of its indices is out of range")?;
        let in_strip = |(place, &[a, b, c]): (usize, &[Vec3; 3])| if place % 2 == 0 { [a, b, c] } else { [b, a, c] };
        match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => Ok(vertices.as_chunks().0.into()),
            PrimitiveTopology::TriangleStrip => Ok(vertices.array_windows().enumerate().map(in_strip).collect()),
            _ => Err("it is made of lines or points"),
        }
    };
    read().unwrap_or_else(|reason| {
        warn!("a mesh is left out of the bake: {reason}");
        Arc::default()
    })
}

/// The level as it was at one moment. Instances share their triangles, so taking this is quick.
#[derive(Default)]
pub(super) struct Snapshot {
    instances: Vec<(Arc<[[Vec3; 3]]>, Affine3A)>,
    links: Vec<Link>,
    ready_made: Option<NavReadyMade>,
}

impl Snapshot {
    pub(super) fn triangle_count(&self) -> usize {
        self.instances.iter().map(|(triangles, _)| triangles.len()).sum()
    }

    pub(super) fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError> {
        let triangles =
            self.instances.iter().flat_map(|(triangles, transform)| transformed(triangles.iter().copied(), *transform));
        let world = match &self.ready_made {
            Some(ready_made) => ready_made.0.bake(settings, progress),
            None => bake_with_progress(&triangles.collect::<Vec<_>>(), settings, progress),
        };
        Ok(world?.with_links(&self.links))
    }
}

/// What the last look at the level came across.
#[derive(Resource, Default)]
pub(super) struct Sources {
    pub(super) entities: EntityHashSet,
    /// Each mesh's triangles, read once however many entities use it.
    pub(super) meshes: rustc_hash::FxHashMap<AssetId<Mesh>, Arc<[[Vec3; 3]]>>,
}

#[derive(QueryData)]
struct Piece {
    transform: Option<&'static GlobalTransform>,
    mesh: Option<&'static Mesh3d>,
    shape: Option<&'static NavShape>,
    scene: Option<&'static WorldAssetRoot>,
    instance: Option<&'static WorldInstance>,
    link: Option<&'static NavLink>,
    ready_made: Option<&'static NavReadyMade>,
    children: Option<&'static Children>,
}

type LeftOut = Or<(With<NavIgnore>, With<super::NavAgent>)>;

#[derive(SystemParam)]
pub(super) struct Hierarchy<'w, 's> {
    marked: Query<'w, 's, Entity, With<NavGeometry>>,
    left_out: Query<'w, 's, (), LeftOut>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Hierarchy<'_, '_> {
    pub(super) fn is_in_level(&self, entity: Entity) -> bool {
        let lineage = || std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        lineage().any(|entity| self.marked.contains(entity)) && !lineage().any(|entity| self.left_out.contains(entity))
    }
}

#[derive(SystemParam)]
pub(super) struct Gatherer<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    pieces: Query<'w, 's, Piece>,
    sources: ResMut<'w, Sources>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    server: Option<Res<'w, AssetServer>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
}

impl Gatherer<'_, '_> {
    pub(super) fn has_level(&self) -> bool {
        !self.hierarchy.marked.is_empty()
    }

    /// `None` while a mesh or a scene is still on its way.
    pub(super) fn gather(&mut self) -> Option<Snapshot> {
        let mut pending: Vec<Entity> =
            self.hierarchy.marked.iter().filter(|&entity| self.hierarchy.is_in_level(entity)).collect();
        let mut found = Sources::default();
        let mut snapshot = Snapshot::default();
        let mut failed = Vec::new();
        let mut skip_if_failed = |asset: UntypedAssetId| self.failure(asset).map(|error| failed.push(error));
        while let Some(entity) = pending.pop() {
            let Ok(piece) = self.pieces.get(entity) else { continue };
            if self.hierarchy.left_out.contains(entity) || !found.entities.insert(entity) {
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
            snapshot.links.extend(piece.link.map(place));
            snapshot.ready_made = snapshot.ready_made.or(piece.ready_made.cloned());
            let triangles = match (piece.shape, piece.mesh.map(|mesh| mesh.id())) {
                (Some(shape), _) => shape.0.clone(),
                (None, Some(id)) => match self.meshes.as_ref().and_then(|meshes| meshes.get(id)) {
                    Some(mesh) => found.meshes.entry(id).or_insert_with(|| self.triangles_of(id, mesh)).clone(),
                    None => skip_if_failed(id.untyped()).map(|()| Arc::default())?,
                },
                (None, None) => continue,
            };
            snapshot.instances.push((triangles, transform));
        }
        failed.iter().for_each(|error| warn!("an asset is left out of the bake: {error}"));
        *self.sources = found;
        Some(snapshot)
    }

    fn triangles_of(&self, id: AssetId<Mesh>, mesh: &Mesh) -> Arc<[[Vec3; 3]]> {
        self.sources.meshes.get(&id).cloned().unwrap_or_else(|| mesh_triangles(mesh))
    }

    fn failure(&self, asset: UntypedAssetId) -> Option<String> {
        match self.server.as_ref()?.load_state(asset) {
            LoadState::Failed(error) => Some(error.to_string()),
            _ => None,
        }
    }
}
