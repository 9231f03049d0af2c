//! Walkable space that a file gives as it is: a grid, a mesh, or a world that is baked already.

use std::sync::Arc;

use glam::Vec3;

use crate::world::NavWorld;

/// Walkable space that a file gives as it is: a grid, a mesh or a baked world. It is not eroded, so the agent's size
/// does not change it.
///
/// A [`NavWorld`] converts into one, and keeps its own settings, links and costs.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadyMade(pub(crate) ReadyMadeKind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReadyMadeKind {
    Grid(ImportedGrid),
    Mesh(ImportedMesh),
    Baked(BakedWorld),
    /// The baker is told which of its tiles to keep.
    #[cfg(feature = "bevy")]
    Streamed(Arc<crate::world::wgnav::IndexedFile>),
}

/// A navgrid from a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportedGrid {
    /// The side of a cell, in metres.
    pub(crate) cell_size: f32,
    /// Horizontal triangles that cover exactly the free cells. Cells are joined only if they are at the same height,
    /// which keeps water apart from land. Scaling leaves those heights alone.
    pub(crate) triangles: Vec<[Vec3; 3]>,
}

/// A navmesh from a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportedMesh {
    pub(crate) polygons: Vec<ImportedPolygon>,
}

/// A convex polygon that winds from +X towards +Z. Each corner has the index of the polygon across the side that starts
/// there.
pub(crate) type ImportedPolygon = Vec<(Vec3, Option<u32>)>;

/// Triangles that cover a polygon and face up.
pub(crate) fn fan(polygon: &ImportedPolygon) -> impl Iterator<Item = [Vec3; 3]> {
    polygon[1..].windows(2).map(|pair| [polygon[0].0, pair[1].0, pair[0].0])
}

/// A world from an earlier bake. Two are equal only if one is a clone of the other.
#[derive(Clone, Debug)]
pub(crate) struct BakedWorld(pub(crate) Arc<NavWorld>);

impl PartialEq for BakedWorld {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<NavWorld> for ReadyMade {
    fn from(world: NavWorld) -> Self {
        Self(ReadyMadeKind::Baked(BakedWorld(Arc::new(world))))
    }
}

impl ReadyMade {
    /// Whether this is an already baked world, which no setting changes.
    pub fn is_baked(&self) -> bool {
        matches!(self.0, ReadyMadeKind::Baked(_))
    }

    pub(crate) fn scale(&mut self, factor: f32) {
        match &mut self.0 {
            ReadyMadeKind::Grid(grid) => {
                grid.cell_size *= factor;
                let in_plan = Vec3::new(factor, 1.0, factor);
                grid.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner *= in_plan);
            }
            ReadyMadeKind::Mesh(mesh) => mesh.polygons.iter_mut().flatten().for_each(|(corner, _)| *corner *= factor),
            _ => {}
        }
    }

    /// The cell size in metres, if this came from a `.map` file.
    pub(crate) fn map_cell(&self) -> Option<f32> {
        match &self.0 {
            ReadyMadeKind::Grid(grid) => Some(grid.cell_size),
            ReadyMadeKind::Mesh(_) => None,
            #[cfg(feature = "bevy")]
            ReadyMadeKind::Streamed(_) => None,
            ReadyMadeKind::Baked(BakedWorld(world)) => {
                (world.is_ready_made && world.mesh.tile_size.is_some()).then(|| world.settings.cell_size())
            }
        }
    }
}

/// One rectangle of a Source `.nav` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// The corners, in order round the area.
    pub corners: [Vec3; 4],
    /// The name of the place that the area is part of.
    pub place: Option<String>,
    /// Whether players must crouch here.
    pub crouch: bool,
    /// Whether players must jump here.
    pub jump: bool,
    /// The indices of the areas that this one leads to.
    pub connections: Vec<usize>,
}
