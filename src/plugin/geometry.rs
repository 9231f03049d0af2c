//! The components that make entities part of the level.

use std::sync::Arc;

use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use crate::NavWorld;
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::zone::Zone;
use crate::level_types::ReadyMade;

/// Bakes this entity and all its descendants: their `Mesh3d`s and [`NavShape`]s, wherever their transforms put them.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct NavGeometry;

/// Leaves this entity and all its descendants out of the bake. Agents are always left out.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct NavIgnore;

/// Geometry for the bake alone, which needs no asset and is not drawn. It takes the place of a `Mesh3d` on the same
/// entity, so it can be a simple stand-in for a detailed model.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone)]
#[require(NavGeometry)]
pub struct NavShape(pub(super) Arc<[[Vec3; 3]]>);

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
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[require(NavGeometry)]
pub struct NavLink(pub Link);

/// Leaves this entity and all its descendants out of the bake while it is open.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(NavGeometry)]
pub struct NavDoor {
    /// Whether agents can pass.
    pub is_open: bool,
}

/// Gives an area type to some floor. The zone's points are relative to the entity's transform, but its width and its
/// depth are in the world's metres.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[require(NavGeometry)]
#[non_exhaustive]
pub struct NavArea {
    /// Which floor, and what it becomes.
    pub zone: Zone,
    /// Where two overlap, the one with the higher layer holds, or else the one with the later area type.
    pub layer: i32,
}

impl NavArea {
    /// An area on layer 0.
    pub fn new(zone: Zone) -> Self {
        Self { zone, layer: 0 }
    }

    /// Sets [`layer`](Self::layer).
    pub fn with_layer(mut self, layer: i32) -> Self {
        self.layer = layer;
        self
    }
}

/// What areas cost to every agent, where that is not as usual. An agent's own filter is laid over it.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
pub struct AreaCosts(pub Filter);

/// A grid or a mesh from a file, in world space. While there is one, it is the world, and no triangles are baked.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone)]
#[require(NavGeometry)]
pub struct NavReadyMade(pub Arc<ReadyMade>);

/// A world that was baked beforehand, such as a `.wgnav` asset. While there is one, it is the world, and no triangles
/// are baked.
///
/// It keeps its own settings, and is in world space. [`NavLink`]s and [`AreaCosts`] are laid over it.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(NavGeometry)]
pub struct NavBaked(pub Handle<NavWorld>);

pub(super) fn mesh_triangles(mesh: &Mesh) -> Arc<[[Vec3; 3]]> {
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
