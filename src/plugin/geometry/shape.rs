//! Triangles for the bake: from a mesh, an outline or a tile map.

use std::sync::{Arc, OnceLock};

use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use super::components::NavGeometry;
use crate::common::obstacle::NavObstacle;
use crate::common::triangulate::triangulate;

/// Geometry that is baked but not drawn, and needs no asset. The bake uses it in place of a mesh on the same entity, so
/// it can be a simple stand-in for a detailed model.
///
/// It is opaque to reflection, so it cannot be inspected or written to a scene file.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavShape(pub(super) Arc<Shape>);

#[derive(Debug, Default)]
pub(super) struct Shape {
    pub(super) triangles: Vec<[Vec3; 3]>,
    hull: OnceLock<NavObstacle>,
}

impl Shape {
    pub(super) fn new(triangles: Vec<[Vec3; 3]>) -> Arc<Self> {
        Arc::new(Self { triangles, ..default() })
    }

    /// What the shape carves, unless it has no triangles.
    pub(super) fn hull(&self) -> Option<&NavObstacle> {
        let corners = self.triangles.as_flattened();
        (!corners.is_empty()).then(|| self.hull.get_or_init(|| NavObstacle::of_points(corners.iter().copied())))
    }
}

impl NavShape {
    /// Makes a shape from a mesh or any of Bevy's primitives, such as a `Cuboid`, a `Plane3d` or a `Circle`. A mesh that
    /// cannot be read gives an empty shape, and logs a warning.
    pub fn new(shape: impl Into<Mesh>) -> Self {
        let triangles = mesh_triangles(&shape.into()).inspect_err(|reason| warn!("a NavShape is empty: {reason}"));
        Self::from_triangles(triangles.unwrap_or_default())
    }

    /// Makes a shape from triangles, which must wind anticlockwise when seen from the front.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self(Shape::new(triangles.into_iter().collect()))
    }

    /// The shape's triangles, for [`bake`](crate::bake()). That is how a [platform's](crate::Platform::new) deck is made.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0.triangles
    }

    /// Makes a 2D shape from its corners. They may run either way round, and the outline may be concave.
    pub fn from_outline(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_triangles(triangulate(&corners.into_iter().map(|corner| corner.extend(0.0)).collect::<Vec<_>>()))
    }

    /// Makes a 2D shape from some tiles of a tile map. Tile (0, 0) is centred on the entity, and the columns and rows
    /// count along +X and +Y. Give `tile_size` a negative Y if your rows count downwards.
    pub fn from_tiles(tiles: impl IntoIterator<Item = IVec2>, tile_size: Vec2) -> Self {
        let mut tiles: Vec<IVec2> = tiles.into_iter().collect();
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        let runs = tiles.chunk_by(|a, b| a.y == b.y && a.x.abs_diff(b.x) <= 1);
        Self::from_triangles(runs.flat_map(|run| {
            let (min, max) = ((run[0].as_vec2() - 0.5) * tile_size, (run[run.len() - 1].as_vec2() + 0.5) * tile_size);
            let [a, b, c, d] = [min, min.with_x(max.x), max, min.with_y(max.y)].map(|corner| corner.extend(0.0));
            [[a, b, c], [a, c, d]]
        }))
    }
}

/// A mesh's triangles, or the reason why it has none.
pub(super) fn mesh_triangles(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, &'static str> {
    let unreadable = "its data is only on the GPU; give it `RenderAssetUsages::MAIN_WORLD` too";
    let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(|_| unreadable)?;
    let positions =
        positions.and_then(|positions| positions.as_float3()).ok_or("it has no positions of three floats")?;
    // The greatest index that the type can hold starts a new strip.
    let (indices, restart): (Vec<usize>, usize) = match mesh.try_indices_option().map_err(|_| unreadable)? {
        Some(indices @ Indices::U16(_)) => (indices.iter().collect(), u16::MAX.into()),
        Some(indices) => (indices.iter().collect(), u32::MAX as usize),
        None => ((0..positions.len()).collect(), usize::MAX),
    };
    // Every second triangle of a strip winds the other way.
    let in_strip = |(index, &[a, b, c]): (usize, &[usize; 3])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] };
    let triangles: Vec<[usize; 3]> = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.into(),
        PrimitiveTopology::TriangleStrip => {
            let strips = indices.split(|&index| index == restart);
            strips.flat_map(|strip| strip.array_windows().enumerate().map(in_strip)).collect()
        }
        _ => return Err("it is made of lines or points"),
    };
    if triangles.as_flattened().iter().any(|&index| index >= positions.len()) {
        return Err("one of its indices is out of range");
    }
    Ok(triangles.into_iter().map(|triangle| triangle.map(|index| positions[index].into())).collect())
}
