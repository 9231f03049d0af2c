//! The list of algorithms.

use std::str::FromStr;

use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::world::Surface;

/// A pathfinding algorithm. Each finds a path whenever its grid or mesh has one. "Shortest" refers to length in plan
/// view, ignoring height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Display)]
#[display("{}", self.name())]
#[serde(try_from = "String")]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Algorithm {
    /// `grid-dijkstra`: shortest on the grid, searching in all directions.
    GridDijkstra,
    /// `grid-astar`: shortest on the grid, searching towards the goal.
    GridAStar,
    /// `grid-theta`: nearly shortest at any angle, on the grid.
    GridTheta,
    /// `grid-jps`: shortest on the grid, jumping over open floor.
    GridJps,
    /// `grid-jps-plus`: shortest on the grid, using a precomputed jump table and landmarks.
    GridJpsPlus,
    /// `grid-hpa`: nearly shortest on the grid, between clusters first and then within them.
    GridHpa,
    /// `hybrid`: nearly shortest at any angle, by JPS for the route and Theta* along it.
    Hybrid,
    /// `mesh-astar`: a corridor of polygons, pulled taut. Quick, but not always shortest.
    MeshAStar,
    /// `mesh-theta`: sight lines between portals. Not always shortest.
    MeshTheta,
    /// `mesh-polyanya`: shortest at any angle, on the mesh.
    #[default]
    MeshPolyanya,
    /// `mesh-jps`: shortest at any angle, by jumps between corners, which are cached.
    MeshJps,
    /// `mesh-labels`: shortest at any angle, looked up in [prepared](crate::Pathfinder::prepare) hub labels.
    MeshLabels,
}

impl Algorithm {
    /// Every algorithm, those on the grid first.
    pub const ALL: &[Self] = &[
        Self::GridDijkstra,
        Self::GridAStar,
        Self::GridTheta,
        Self::GridJps,
        Self::GridJpsPlus,
        Self::GridHpa,
        Self::Hybrid,
        Self::MeshAStar,
        Self::MeshTheta,
        Self::MeshPolyanya,
        Self::MeshJps,
        Self::MeshLabels,
    ];

    /// The name that the command line and JSON use, such as `grid-astar`.
    pub fn name(self) -> &'static str {
        self.name_and_summary().0
    }

    /// A one-line description of the algorithm.
    pub fn summary(self) -> &'static str {
        self.name_and_summary().1
    }

    fn name_and_summary(self) -> (&'static str, &'static str) {
        match self {
            Self::GridDijkstra => ("grid-dijkstra", "The baseline: shortest on the grid, searching everywhere."),
            Self::GridAStar => {
                ("grid-astar", "Shortest on the grid, searching towards the goal. It weighs walls and climbs.")
            }
            Self::GridTheta => ("grid-theta", "Nearly shortest at any angle, from sight lines over the grid."),
            Self::GridJps => ("grid-jps", "As short as A*, and usually faster: it opens only where paths can turn."),
            Self::GridJpsPlus => {
                ("grid-jps-plus", "JPS from prepared tables: the fastest on a grid that seldom changes.")
            }
            Self::GridHpa => ("grid-hpa", "Plans between clusters first. Nearly shortest, for long ways on big grids."),
            Self::Hybrid => ("hybrid", "JPS for the route and Theta* along it: any angle, for less than Theta*."),
            Self::MeshAStar => ("mesh-astar", "A corridor of polygons, pulled taut. Quick, but not always shortest."),
            Self::MeshTheta => ("mesh-theta", "Sight lines between portals, with no funnel. Not always shortest."),
            Self::MeshPolyanya => ("mesh-polyanya", "The shortest path at any angle, with nothing to prepare."),
            Self::MeshJps => ("mesh-jps", "The shortest path at any angle. It remembers its jumps between corners."),
            Self::MeshLabels => {
                ("mesh-labels", "The shortest path at any angle, from prepared tables: the fastest of all.")
            }
        }
    }

    /// Whether the algorithm searches the navmesh rather than the navgrid.
    pub fn is_on_mesh(self) -> bool {
        matches!(self, Self::MeshAStar | Self::MeshTheta | Self::MeshPolyanya | Self::MeshJps | Self::MeshLabels)
    }

    /// The algorithm that runs in place of this one when the costs of areas matter. An algorithm that supports area
    /// costs returns itself.
    pub fn for_costs(self) -> Self {
        match self {
            Self::GridJpsPlus | Self::GridHpa => Self::GridJps,
            Self::MeshTheta | Self::MeshPolyanya | Self::MeshJps | Self::MeshLabels => Self::MeshAStar,
            supports_costs => supports_costs,
        }
    }

    /// Whether the algorithm always finds the cheapest path on its grid or mesh.
    pub(crate) fn is_exact(self) -> bool {
        use Algorithm::*;
        matches!(self, GridDijkstra | GridAStar | GridJps | GridJpsPlus | MeshPolyanya | MeshJps | MeshLabels)
    }

    pub(crate) fn surface(self) -> Surface {
        if self.is_on_mesh() { Surface::Mesh } else { Surface::Grid }
    }

    /// Whether the algorithm's unsmoothed paths are chains of single moves between cell centres.
    pub(crate) fn moves_cell_by_cell(self) -> bool {
        !self.is_on_mesh() && !matches!(self, Self::GridTheta | Self::Hybrid)
    }
}

/// The error for a name that does not belong to any [`Algorithm`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no algorithm {0:?}; choose from {names}", names = Algorithm::ALL.iter().format(", "))]
pub struct UnknownAlgorithm(String);

impl Serialize for Algorithm {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl TryFrom<String> for Algorithm {
    type Error = UnknownAlgorithm;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().copied().find(|algorithm| algorithm.name() == name);
        found.ok_or_else(|| UnknownAlgorithm(name.to_owned()))
    }
}
