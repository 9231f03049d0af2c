//! The list of algorithms.

use std::fmt;
use std::str::FromStr;

use super::Search;
use super::astar::AStar;
use super::grid_query::GridSearch;
use super::jps::JumpPoints;
use super::mesh_astar::MeshAStar;
use super::polyanya::Polyanya;
use super::theta::Theta;

/// A way to find a path. Each finds one whenever there is one. "Shortest" is in plan view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// `mesh-astar`: a corridor of polygons, pulled taut. Quick, but not always shortest.
    MeshAStar,
    /// `mesh-polyanya`: shortest at any angle, on the mesh.
    #[default]
    MeshPolyanya,
}

impl Algorithm {
    /// Every algorithm, those on the grid first.
    pub const ALL: &[Self] =
        &[Self::GridDijkstra, Self::GridAStar, Self::GridTheta, Self::GridJps, Self::MeshAStar, Self::MeshPolyanya];

    /// The name that the command line and JSON use, such as `grid-astar`.
    pub fn name(self) -> &'static str {
        match self {
            Self::GridDijkstra => "grid-dijkstra",
            Self::GridAStar => "grid-astar",
            Self::GridTheta => "grid-theta",
            Self::GridJps => "grid-jps",
            Self::MeshAStar => "mesh-astar",
            Self::MeshPolyanya => "mesh-polyanya",
        }
    }

    /// One line on what it is for.
    pub fn summary(self) -> &'static str {
        match self {
            Self::GridDijkstra => "The baseline: shortest in eight directions, searching everywhere.",
            Self::GridAStar => "Shortest in eight directions, searching towards the goal.",
            Self::GridTheta => "Nearly shortest at any angle, from sight lines over the grid.",
            Self::GridJps => "As short as A*, and faster: it jumps over open floor.",
            Self::MeshAStar => "A corridor of polygons, pulled taut. Quickest, but not always shortest.",
            Self::MeshPolyanya => "The shortest path at any angle, and quick to find. The one to ship.",
        }
    }

    /// Whether its paths are chains of single moves between cell centres.
    #[cfg(feature = "bevy")]
    pub(crate) fn moves_cell_by_cell(self) -> bool {
        matches!(self, Self::GridDijkstra | Self::GridAStar | Self::GridJps)
    }

    pub(crate) fn new_search(self) -> Box<dyn Search> {
        match self {
            Self::GridDijkstra => Box::new(GridSearch::<AStar<false>>::default()),
            Self::GridAStar => Box::new(GridSearch::<AStar<true>>::default()),
            Self::GridTheta => Box::new(GridSearch::<Theta>::default()),
            Self::GridJps => Box::new(GridSearch::<JumpPoints>::default()),
            Self::MeshAStar => Box::new(MeshAStar::default()),
            Self::MeshPolyanya => Box::new(Polyanya::default()),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that is no algorithm's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no algorithm {0:?}; choose from {names}", names = Algorithm::ALL.iter().map(|a| a.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownAlgorithm(String);

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .iter()
            .copied()
            .find(|algorithm| algorithm.name() == name)
            .ok_or_else(|| UnknownAlgorithm(name.to_owned()))
    }
}
