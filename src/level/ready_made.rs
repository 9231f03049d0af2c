//! Walkable space that a file gives as it is: a grid, a mesh, or a world that is baked already.

use std::sync::Arc;

use glam::Vec3;

use crate::world::{NavWorld, Surface};

/// Walkable space that a file gives as it is: a grid, a mesh or a baked world. It is not eroded, so the agent's size
/// does not change it.
///
/// A [`NavWorld`] converts into one, and keeps its own settings, links and costs.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadyMade(pub(crate) Layout);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Layout {
    /// A grid, as horizontal triangles that cover exactly its free cells. Cells are joined only if they are at the same
    /// height, which keeps water apart from land. Scaling leaves those heights alone.
    Cells {
        size: f32,
        triangles: Vec<[Vec3; 3]>,
    },
    Polygons(Vec<GivenOutline>),
    Baked(BakedWorld),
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
        Self(Layout::Baked(BakedWorld(Arc::new(world))))
    }
}

/// A convex polygon that winds from +X towards +Z. Each corner has the index of the polygon across the side that starts
/// there.
pub(crate) type GivenOutline = Vec<(Vec3, Option<u32>)>;

impl ReadyMade {
    pub(crate) fn scale(&mut self, factor: f32) {
        match &mut self.0 {
            Layout::Cells { size, triangles } => {
                *size *= factor;
                let in_plan = Vec3::new(factor, 1.0, factor);
                triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner *= in_plan);
            }
            Layout::Polygons(outlines) => outlines.iter_mut().flatten().for_each(|(corner, _)| *corner *= factor),
            Layout::Baked(_) => {}
        }
    }

    /// Whether this is an already baked world, which no setting changes.
    pub fn is_baked(&self) -> bool {
        matches!(self.0, Layout::Baked(_))
    }

    /// The cell size in metres, if this came from a `.map` file.
    pub(crate) fn map_cell(&self) -> Option<f32> {
        match &self.0 {
            Layout::Cells { size, .. } => Some(*size),
            Layout::Polygons(_) => None,
            Layout::Baked(BakedWorld(world)) => {
                (world.is_ready_made && world.source() == Surface::Grid).then(|| world.settings.cell_size())
            }
        }
    }
}

/// Triangles that cover an outline and face up.
pub(crate) fn fan(outline: &GivenOutline) -> impl Iterator<Item = [Vec3; 3]> {
    outline[1..].windows(2).map(|pair| [outline[0].0, pair[1].0, pair[0].0])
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
