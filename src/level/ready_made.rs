//! Walkable space that a file gives as it is: a grid, a mesh, or a world that is baked already.

use std::any::Any;
use std::sync::Arc;

use glam::Vec3;

/// Walkable space that a file gives as it is. It is not eroded, so the agent's size does not change it.
///
/// A [`NavWorld`](crate::NavWorld) converts into one, and keeps its own settings, links and costs.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadyMade(pub(crate) Layout);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Layout {
    /// Level triangles that cover exactly the free cells of a grid.
    Cells {
        size: f32,
        triangles: Vec<[Vec3; 3]>,
    },
    Polygons(Vec<GivenOutline>),
    Baked(Baked),
}

/// A world that is baked already.
#[derive(Clone, Debug)]
pub(crate) struct Baked {
    /// A `NavWorld`, which levels know nothing of.
    pub(crate) world: Arc<dyn Any + Send + Sync>,
    /// The side of a cell, if it was baked from a `.map`.
    pub(crate) map_cell: Option<f32>,
}

impl PartialEq for Baked {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.world, &other.world)
    }
}

/// A convex polygon that turns from +X towards +Z: each corner, with the polygon beyond the side that starts there.
pub(crate) type GivenOutline = Vec<(Vec3, Option<u32>)>;

impl ReadyMade {
    pub(crate) fn scale(&mut self, factor: f32) {
        match &mut self.0 {
            Layout::Cells { size, triangles } => {
                *size *= factor;
                triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner *= factor);
            }
            Layout::Polygons(outlines) => outlines.iter_mut().flatten().for_each(|(corner, _)| *corner *= factor),
            Layout::Baked(_) => {}
        }
    }

    /// Whether it is a world that was baked before, which no setting changes.
    pub fn is_baked(&self) -> bool {
        matches!(self.0, Layout::Baked(_))
    }

    /// The side of a cell, if it is a `.map`'s.
    pub(crate) fn map_cell(&self) -> Option<f32> {
        match &self.0 {
            Layout::Cells { size, .. } => Some(*size),
            Layout::Polygons(_) => None,
            Layout::Baked(baked) => baked.map_cell,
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
    /// In order round it.
    pub corners: [Vec3; 4],
    /// The name of the place that it is part of.
    pub place: Option<String>,
    /// Whether players must crouch here.
    pub crouch: bool,
    /// Whether players must jump here.
    pub jump: bool,
    /// The areas that the file says it leads to, by their index.
    pub connections: Vec<usize>,
}
