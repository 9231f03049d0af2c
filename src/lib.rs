#![doc = include_str!("../docs/library.md")]

// Each module uses only those that come before it here.
mod common;

mod grid;
mod mesh;

mod world;

mod export;

// The name `level` is taken by the public module below, which also gathers types from later modules.
#[path = "level/mod.rs"]
mod level_types;

mod formats;

mod scene;

mod load;

mod bake;

mod search;

mod pathfinder;

pub mod explain;
pub mod streaming;

pub mod crowd;

pub mod behaviour;
pub mod study;

mod simulation;

#[cfg(feature = "bevy")]
pub mod plugin;

/// What a Bevy game needs most: `use wayglass::prelude::*`.
#[cfg(feature = "bevy")]
pub mod prelude {
    pub use crate::behaviour::{Behaviour, Waits};
    pub use crate::crowd::CrowdSettings;
    pub use crate::level::{Link, LinkKind, Zone};
    #[cfg(feature = "avian3d")]
    pub use crate::plugin::AvianColliders;
    #[cfg(feature = "rapier3d")]
    pub use crate::plugin::RapierColliders;
    pub use crate::plugin::{
        AgentProgress, AgentState, Arrived, Avoided, BakeState, Caught, CrowdPaused, DesiredVelocity, Drive, FindPath,
        Follow, Goal, InNavMap, LinkEnded, LinkStarted, NavAgent, NavAnchor, NavArea, NavBaked, NavBehaviour, NavCarve,
        NavCommands, NavDoor, NavGeometry, NavGizmosPlugin, NavIgnore, NavLink, NavMap, NavObstacle, NavOpenWorld,
        NavOverlays, NavPaused, NavPlatform, NavQuery, NavShape, NavSourcePlugin, NavSpace, NavStopped, NavSystems,
        NavWall, OnLink, Openable, Overlay, PathFailed, PathFound, ReachedDoor, SavedAgents, SteerOnly, Stuck,
        WayglassPlugin, nav_is_ready,
    };
    pub use crate::{AgentSize, AreaType, BakeSettings, Filter, Key, PathRequest, PathStatus, Platform};
}

/// What a level is, and how one is read from a file, edited and saved.
pub mod level {
    pub use crate::common::files::LoadError;
    #[cfg(target_family = "wasm")]
    pub use crate::common::files::memory::provide_file;
    pub use crate::common::filter::Filter;
    pub use crate::common::link::{Link, LinkId, LinkKind};
    pub use crate::common::zone::Zone;
    #[cfg(feature = "sandbox")]
    #[doc(hidden)]
    pub use crate::formats::gltf::looks;
    pub use crate::formats::points::Pairs;
    pub use crate::level_types::*;
    pub use crate::scene::{Draft, Edit, Item, Obstacle, Pose};
}

/// What the sandbox needs to keep a browser's page from freezing. It is no part of the library's interface.
#[cfg(feature = "sandbox")]
#[doc(hidden)]
pub mod slices {
    pub use crate::bake::bake_stages_in_slices;
    pub use crate::common::clock::resolved_time;
    pub use crate::common::slices::{finish, pause};
    pub use crate::explain::problem_floor::problem_floor_in_slices;
    pub use crate::plugin::task::Task;
}

pub use glam;

pub use bake::{
    BakeError, BakeStage, Baker, Diagnosis, Meaning, Rejection, bake, bake_stages, bake_with_progress, rejected_floor,
};
pub use common::area::AreaType;
pub use common::door::Key;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use common::files::atomic::write as write_atomically;
pub use common::ids::Island;
pub use common::obstacle::{NavObstacle, ObstacleError};
pub use common::progress::Progress;
pub use common::saved::{RestoreError, Saved};
pub use common::settings::{AgentSize, BakeSettings, SettingError};
pub use export::{Export, ExportError, ExportFormat};
pub use level::{Filter, Level};
pub use pathfinder::{
    CacheStats, Flow, FlowField, Handover, LinkCrossing, Path, PathQuery, PathRequest, PathStatus, Pathfinder,
    PendingPath,
};
pub use search::{
    Algorithm, Caveat, Counters, Heuristic, Neighbours, Reach, SearchOptions, TraceEvent, UnknownAlgorithm, graph,
};
pub use simulation::{Simulation, StepTimes};
pub use world::{
    Emptiness, FilteredWorld, GridNode, MeshPoint, NavWorld, Platform, Polygon, PolygonSide, TileChange, Wall,
};

/// Compiles and runs the README's code as a test.
#[cfg(all(doctest, feature = "sandbox"))]
#[doc = include_str!("../README.md")]
struct Readme;

/// Runs the code of the page about changing a baked world as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/changes.md")]
struct Changes;

/// Compiles the code of the page about the plugin's agents as a test.
#[cfg(all(doctest, feature = "bevy"))]
#[doc = include_str!("../docs/agents.md")]
struct Agents;

/// Compiles the tutorial's code as a test.
#[cfg(all(doctest, feature = "sandbox"))]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;
