//! The searches on the mesh. Their costs are in lattice units.

// What the algorithms share.
mod portal_search;
mod query;

mod astar;
mod funnel;
mod jps;
mod polyanya;
mod theta;
mod weighted_funnel;

pub(super) use astar::AStar;
pub(super) use jps::Jps;
pub(super) use polyanya::Polyanya;
pub(super) use portal_search::PortalSearch;
pub(super) use theta::Theta;
