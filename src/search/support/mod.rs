//! The data structures, costs and heuristics that several searches use.

mod costs;
mod counters;
mod landmarks;
mod link_index;
mod node_pool;
mod open_list;
mod scratch_map;
mod targets;

pub(crate) use costs::*;
pub use counters::Counters;
pub(super) use landmarks::{GoalDistances, Landmarks, ON_GRID, ON_MESH};
pub(super) use link_index::LinkIndex;
pub(super) use node_pool::{NodePool, Record};
pub(super) use open_list::OpenList;
pub(super) use scratch_map::{ScratchMap, ScratchSet};
pub(super) use targets::{Targets, Ways};
