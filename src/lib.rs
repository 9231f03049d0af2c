#![doc = include_str!("../docs/library.md")]

mod area;
mod atomic;
mod bake;
pub mod behaviour;
pub mod crowd;
mod grid;
mod groups;
mod ids;
pub mod level;
mod load;
mod mesh;
mod pages;
mod pathfinder;
mod plan;
#[cfg(feature = "bevy")]
pub mod plugin;
mod progress;
mod saved;
mod search;
mod settings;
mod simulation;
pub mod study;
mod tiling;
mod world;

pub use glam;

pub use area::AreaType;
pub use bake::{
    BakeError, BakeStage, Baker, Diagnosis, Meaning, Rejection, bake, bake_stages, bake_with_progress, rejected_floor,
};
pub use ids::Island;
pub use level::{Filter, Level};
pub use pathfinder::{CacheStats, Handover, LinkCrossing, Path, PathRequest, PathStatus, Pathfinder, PendingPath};
pub use progress::Progress;
pub use search::{
    Algorithm, Caveat, Counters, Heuristic, Neighbours, SearchOptions, TraceEvent, UnknownAlgorithm, graph,
};
pub use settings::{AgentSize, BakeSettings, SettingError};
pub use simulation::Simulation;
pub use world::{Emptiness, GridNode, NavWorld, Polygon, PolygonSide, TileChange, Wall};

/// Compiles and runs the README's code as a test.
#[cfg(all(doctest, feature = "sandbox"))]
#[doc = include_str!("../README.md")]
struct Readme;
