//! Following paths. Agents do not avoid one another.

mod follower;
mod steering;

pub(crate) use follower::Follower;
pub(crate) use steering::{Body, Steering, steer};
