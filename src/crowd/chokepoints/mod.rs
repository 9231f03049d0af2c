//! Takes turns at doors, corridors and links that have no room for two streams.
//!
//! `gates` finds the narrow cross-sections of the mesh. `passage` keeps those that lie ahead of one agent, `order` puts
//! the agents in line, and `traffic` decides who may go through. Gates that are `NEARBY` each other make one
//! chokepoint, since there is no room to wait between them.

mod gates;
mod order;
mod passage;
mod traffic;

pub(super) use passage::Passage;
pub(super) use traffic::Traffic;
