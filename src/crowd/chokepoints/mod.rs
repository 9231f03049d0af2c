//! Takes turns at doors, corridors and links that have no room for two streams.
//!
//! `gates` finds the narrow cross-sections of the mesh. `passage` keeps those that lie ahead of one agent, `order` puts
//! the agents in line, and `traffic` decides who may go through.

mod gates;
mod order;
mod passage;
mod traffic;

pub(super) use passage::Passage;
pub(super) use traffic::Traffic;

/// Two agents can pass in a gate that is this many times as wide as both together.
const NARROW: f64 = 1.35;

/// Gates less than this many radii apart are in one chokepoint, since there is no room to wait between them.
const WAITING_ROOM: f64 = 7.0;

/// How far before a chokepoint the first in a queue waits, in radii.
const STOP_LINE: f64 = 3.0;

/// How far ahead an agent knows the gates, in radii. It is also the length of a queue.
const LOOKAHEAD: f64 = 16.0;
