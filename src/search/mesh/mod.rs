//! The searches on the mesh. Their costs are in lattice units.

// What the algorithms share.
mod corridor;
mod flow;
mod funnel;
mod portal_search;
mod query;
mod weighted_funnel;

mod astar;
mod jps;
mod labels;
mod polyanya;
mod reach;
mod steiner;
mod theta;

pub(super) use astar::AStar;
pub(crate) use flow::FlowSearch;
pub(super) use jps::Jps;
pub(super) use labels::Labels;
pub(super) use polyanya::Polyanya;
pub(super) use portal_search::PortalSearch;
pub use reach::Reach;
pub(crate) use reach::ReachSearch;
pub(super) use steiner::SteinerSearch;
pub(super) use theta::Theta;
