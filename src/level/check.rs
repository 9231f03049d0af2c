//! Routes that a level promises to keep open, shut or short.

use derive_more::Display;
use glam::Vec3;

/// A route between two points, and what must be true of it. [`run`](Self::run) tests that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check {
    /// The name to report it under.
    pub name: String,
    /// Where the route starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// What must be true of it.
    pub must_be: Expectation,
}

/// What must be true of a route. It prints as "open", "shut" or "under 30 m".
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize, Display)]
#[non_exhaustive]
pub enum Expectation {
    /// There is a path.
    #[default]
    #[display("open")]
    Open,
    /// There is no path.
    #[display("shut")]
    Shut,
    /// There is a path, and it is shorter than this many metres.
    #[display("under {_0} m")]
    Under(f32),
}

impl Check {
    /// A check of the route from one point to another.
    pub fn new(name: impl Into<String>, from: Vec3, to: Vec3, must_be: Expectation) -> Self {
        Self { name: name.into(), from, to, must_be }
    }
}
