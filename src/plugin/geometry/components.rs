//! The components that make entities part of the level.

use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashSet;

use crate::common::geometry::Cell;
use crate::common::link::Link;
pub use crate::common::nav_geometry::NavGeometry;
use crate::common::zone::Zone;
use crate::level_types::ReadyMade;
use crate::streaming::OpenWorld;
use crate::world::NavWorld;

/// Leaves this entity and all its descendants out of the bake. Agents are always left out.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
pub struct NavIgnore;

/// Carves the geometry of this entity and its descendants out of the world, and does not bake it. Each mesh, shape or
/// collider carves its convex hull. That is much quicker for something that moves, and works on a loaded bake.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavCarve;

/// In [a 2D map](crate::plugin::NavSpace::Xy), makes the geometry of this entity and its descendants solid. All other
/// geometry there is floor.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavWall;

/// An off-mesh link. Its ends are relative to the entity's transform.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavLink(pub Link);

/// A door. While it is open, this entity and all its descendants are left out of the world.
///
/// Give it a [`NavObstacle`](crate::NavObstacle), so that opening and shutting it needs no bake. Add
/// [`Openable`](super::Openable) to let agents open it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavDoor {
    /// Whether agents can pass.
    pub is_open: bool,
}

/// Gives an area type to the floor in a zone. The zone's points are relative to the entity's transform, but its width
/// and depth are in world metres.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
#[non_exhaustive]
pub struct NavArea {
    /// The floor to mark, and the area type to give it.
    pub zone: Zone,
    /// Where two areas overlap, the one with the higher layer wins. On the same layer, the higher-numbered area type
    /// wins.
    pub layer: i32,
}

impl NavArea {
    /// An area on layer 0.
    pub fn new(zone: Zone) -> Self {
        Self { zone, layer: 0 }
    }

    /// Sets [`layer`](Self::layer).
    pub fn with_layer(mut self, layer: i32) -> Self {
        self.layer = layer;
        self
    }
}

/// A grid or a navmesh from a file, in world space. While this component exists, it supplies the world, and no
/// triangles are baked.
///
/// It is opaque to reflection, so it cannot be inspected or written to a scene file.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavReadyMade(pub Arc<ReadyMade>);

/// A world that was baked beforehand, such as a `.wgnav` asset. While this component exists, it supplies the world, and
/// no triangles are baked.
///
/// The world keeps its own settings, and is in world space. Links, areas, obstacles, platforms and costs still apply.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavGeometry)]
pub struct NavBaked(pub Handle<NavWorld>);

/// An [open world](crate::streaming), of which only some tiles are in memory. While this component exists, it supplies
/// the world, as [`NavBaked`] does.
///
/// Tiles are kept round each [`NavAnchor`], round each agent that is not paused, and ahead of each agent that has a
/// [`Goal`](crate::plugin::Goal). They are loaded and dropped in the background.
#[derive(Component, Clone, Debug)]
#[require(NavGeometry, KeptTiles)]
#[non_exhaustive]
pub struct NavOpenWorld {
    /// The world's file.
    pub world: OpenWorld,
    /// The most memory that the loaded tiles may take, in bytes. Agents and anchors are each sure of half of it.
    pub budget: usize,
}

impl NavOpenWorld {
    /// An open world with a budget of 64 MB.
    pub fn new(world: OpenWorld) -> Self {
        Self { world, budget: 64_000_000 }
    }

    /// Sets [`budget`](Self::budget).
    pub fn with_budget(self, bytes: usize) -> Self {
        Self { budget: bytes, ..self }
    }
}

/// The keys of the tiles that an open world is to have in memory.
#[derive(Component, Clone, Default)]
pub(super) struct KeptTiles(pub(super) Arc<FxHashSet<Cell>>);

/// Keeps the tiles of a [`NavOpenWorld`] in memory round this entity, such as the player or the camera.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::geometry"]
#[require(Transform)]
#[non_exhaustive]
pub struct NavAnchor {
    /// How far from the entity tiles are kept, in metres.
    pub radius: f32,
}

impl NavAnchor {
    /// An anchor that keeps the tiles within some metres.
    pub fn new(radius: f32) -> Self {
        Self { radius }
    }
}
