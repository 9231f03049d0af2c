#![doc = include_str!("../docs/library.md")]

mod bake;
#[cfg(feature = "bevy")]
mod crowd;
mod grid;
mod ids;
pub mod level;
mod mesh;
mod pathfinder;
mod plan;
#[cfg(feature = "bevy")]
pub mod plugin;
mod progress;
mod search;
mod settings;
pub mod study;
mod world;

pub use glam;

pub use bake::{BakeError, BakeStage, Meaning, bake, bake_stages, bake_with_progress};
pub use ids::Island;
pub use level::Level;
pub use pathfinder::{CacheStats, LinkCrossing, Path, PathRequest, PathStatus, Pathfinder, PendingPath};
pub use progress::Progress;
pub use search::{
    Algorithm, Caveat, Counters, Heuristic, Neighbours, SearchOptions, TraceEvent, UnknownAlgorithm, graph,
};
pub use settings::{AgentSize, BakeSettings, SettingError};
pub use world::{Emptiness, GridNode, NavWorld, Polygon, PolygonSide};

/// Compiles and runs the README's code as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
