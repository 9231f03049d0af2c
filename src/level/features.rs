//! What a level may have besides triangles: links, a ready-made grid or mesh, and notes on its areas.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

/// A way from one point to another that is not over the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub struct Link {
    /// Where it takes off.
    pub from: Vec3,
    /// Where it lands.
    pub to: Vec3,
    /// How it is crossed.
    pub kind: LinkKind,
    /// Whether it also leads back.
    pub two_way: bool,
    /// What crossing it costs, as so many metres of ground. Without this it costs its length in plan view, or nothing
    /// if it is a teleport.
    pub cost: Option<f32>,
}

impl Link {
    /// A link that leads one way only.
    pub fn one_way(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        Self { from, to, kind, two_way: false, cost: None }
    }

    /// A link that leads both ways.
    pub fn two_way(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        Self { from, to, kind, two_way: true, cost: None }
    }

    /// Sets [`cost`](Self::cost). Less than 0 counts as 0.
    pub fn with_cost(mut self, cost: f32) -> Self {
        self.cost = Some(cost);
        self
    }
}

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum LinkKind {
    /// On foot, where a ready-made mesh has no portal.
    Walk,
    /// By falling.
    Drop,
    /// By jumping up or across.
    Jump,
    /// By climbing.
    Ladder,
    /// In an instant.
    Teleport,
}

impl LinkKind {
    /// Points along the way that a link of this kind is crossed, from its take-off to its landing.
    pub fn arc(self, from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
        const PARTS: u32 = 8;
        // A teleport has no way between its ends, so it is drawn as a jump.
        let shown = if self == Self::Teleport { Self::Jump } else { self };
        (0..=PARTS).map(move |part| shown.point_along(from, to, part as f32 / PARTS as f32))
    }

    /// Where an agent is, this share of the way across.
    pub(crate) fn point_along(self, from: Vec3, to: Vec3, share: f32) -> Vec3 {
        const HIGHEST_ARC: f32 = 4.0;
        let bulge = match self {
            _ if share >= 1.0 => return to,
            Self::Teleport => return if share < 0.5 { from } else { to },
            Self::Walk | Self::Ladder => 0.0,
            Self::Drop | Self::Jump => (0.3 * from.distance(to)).min(HIGHEST_ARC),
        };
        from + (to - from) * share + Vec3::Y * bulge * 4.0 * share * (1.0 - share)
    }
}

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
    Polygons(Vec<Outline>),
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
pub(crate) type Outline = Vec<(Vec3, Option<u32>)>;

impl ReadyMade {
    pub(super) fn scale(&mut self, factor: f32) {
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
    pub(super) fn map_cell(&self) -> Option<f32> {
        match &self.0 {
            Layout::Cells { size, .. } => Some(*size),
            Layout::Polygons(_) => None,
            Layout::Baked(baked) => baked.map_cell,
        }
    }
}

/// Triangles that cover an outline and face up.
pub(crate) fn fan(outline: &Outline) -> impl Iterator<Item = [Vec3; 3]> {
    outline[1..].windows(2).map(|pair| [outline[0].0, pair[1].0, pair[0].0])
}

/// A part that is a model file's triangles, in their own order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelUse {
    /// Its place among the level's parts. A mover's is past their end.
    pub part: usize,
    /// The model's file.
    pub path: Arc<Path>,
    /// Whether the last two corners of each triangle have changed places, by a mirror or a flip.
    pub is_reversed: bool,
}

impl PartialEq for ModelUse {
    /// A level is the same wherever its files are kept.
    fn eq(&self, other: &Self) -> bool {
        (self.part, self.is_reversed) == (other.part, other.is_reversed)
    }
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

/// How a scene would like to be shown and searched. The program takes these as its defaults.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Suggestions {
    /// The name of its NPCs' algorithm.
    pub algorithm: Option<String>,
    /// Whether to search with four neighbours, not eight.
    pub four_neighbours: bool,
    /// The names of the overlays to show.
    pub overlays: Option<Vec<String>>,
}
