//! The plugin's items that the second release added.

use std::fmt::Debug;

use bevy::prelude::{Commands, Component, Entity, Resource, World};
use wayglass::crowd::Crossing;
use wayglass::glam::{IVec2, Vec2, Vec3};
use wayglass::plugin::{
    AgentProgress, AreaCosts, Arrived, BakeState, BakeTiming, Baked, Caught, CrowdPaused, FindPath, Follow, InNavMap,
    LinkCosts, LinkEnded, LinkStarted, MapQuery, NavAgent, NavAnchor, NavCarve, NavDoor, NavMap, NavMapState,
    NavOpenWorld, NavPaused, NavPlatform, NavQuery, NavShape, NavSpace, NavStopped, NavWall, Openable, Overlay,
    PathFailed, PathFound, ReachedDoor, SavedAgents, ShapeUse, Stuck, Trip, nav_is_ready,
};
#[allow(unused_imports)]
use wayglass::plugin::{NavCommands as _, NavSource as _, NavSourcePlugin as _};
use wayglass::streaming::OpenWorld;
use wayglass::{BakeSettings, Key, Path, PathRequest, Pathfinder, Platform, RestoreError, Wall};

methods!(AgentProgress {
    fn trip(&self) -> Option<Trip>;
});

fields!(Arrived { trip: Trip });

implements!(BakeTiming: Clone + Copy + Debug + Default + Eq + PartialEq + Resource + Send + Sync);
variants!(BakeTiming { Background, NextFrame });

fields!(Baked { map: Option<Entity> });

implements!(Caught: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Caught { entity: Entity, target: Entity, trip: Trip });

implements!(CrowdPaused: Clone + Copy + Debug + Default + Eq + PartialEq + Resource + Send + Sync);

implements!(FindPath: Clone + Component + Copy + Debug + PartialEq + Send + Sync);
methods!(FindPath {
    fn new(from: Vec3, to: Vec3) -> FindPath;
});

implements!(Follow: Clone + Component + Copy + Debug + PartialEq + Send + Sync);
fields!(Follow { target: Entity, distance: f32 });
methods!(Follow {
    fn new(target: Entity) -> Follow;
    fn within(self, metres: f32) -> Follow;
});

implements!(InNavMap: Clone + Component + Copy + Debug + Eq + PartialEq + Send + Sync);

implements!(LinkCosts: Clone + Debug + Default + PartialEq + Resource + Send + Sync);

implements!(LinkEnded: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(LinkEnded { entity: Entity, crossing: Crossing, trip: Trip });

implements!(LinkStarted: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(LinkStarted { entity: Entity, crossing: Crossing, trip: Trip });

implements!(MapQuery: Clone + Debug + Send + Sync);
methods!(MapQuery {
    fn is_ready(&self) -> bool;
    fn path(&self, from: Vec3, to: Vec3) -> Path;
    fn find(&self, request: &PathRequest) -> Path;
    fn can_reach(&self, from: Vec3, to: Vec3) -> bool;
    fn costs_within(&self, from: Vec3, limit: f32, positions: &[Vec3]) -> Vec<Option<f32>>;
    fn walk_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>>;
    fn nearest_point(&self, position: Vec3) -> Option<Vec3>;
    fn random_point(&self, around: Vec3, radius: f32, seed: u64) -> Option<Vec3>;
});

fields!(NavAgent { priority: u8, holds_ground: bool, stop_distance: f32 });
methods!(NavAgent {
    fn with_priority(self, priority: u8) -> NavAgent;
    fn holding_ground(self) -> NavAgent;
    fn with_stop_distance(self, metres: f32) -> NavAgent;
});

implements!(NavAnchor: Clone + Component + Copy + Debug + PartialEq + Send + Sync);
fields!(NavAnchor { radius: f32 });
methods!(NavAnchor {
    fn new(radius: f32) -> NavAnchor;
});

implements!(NavCarve: Clone + Component + Copy + Debug + Default + Send + Sync);

fields!(NavDoor { is_open: bool });

implements!(NavMap: Clone + Component + Debug + Default + PartialEq + Send + Sync);
fields!(NavMap { settings: BakeSettings, space: NavSpace, area_costs: AreaCosts, link_costs: LinkCosts });
methods!(NavMap {
    fn new(settings: BakeSettings) -> NavMap;
    fn with_space(self, space: NavSpace) -> NavMap;
});

implements!(NavMapState: Clone + Component + Debug + Default + Send + Sync);
fields!(NavMapState { pathfinder: Pathfinder, bake: BakeState });

implements!(NavOpenWorld: Clone + Component + Debug + Send + Sync);
fields!(NavOpenWorld { world: OpenWorld, budget: usize });
methods!(NavOpenWorld {
    fn new(world: OpenWorld) -> NavOpenWorld;
    fn with_budget(self, bytes: usize) -> NavOpenWorld;
});

implements!(NavPaused: Clone + Component + Copy + Debug + Default + Send + Sync);

implements!(NavPlatform: Clone + Component + Debug + Send + Sync);
fields!(NavPlatform { platform: Platform, stays_for: f32 });
methods!(NavPlatform {
    fn new(platform: Platform) -> NavPlatform;
});

implements!(NavQuery<'static, 'static>: Send + Sync);
methods!(NavQuery<'static, 'static> {
    fn is_ready(&self) -> bool;
    fn path(&self, from: Vec3, to: Vec3) -> Path;
    fn find(&self, request: &PathRequest) -> Path;
    fn can_reach(&self, from: Vec3, to: Vec3) -> bool;
    fn costs_within(&self, from: Vec3, limit: f32, positions: &[Vec3]) -> Vec<Option<f32>>;
    fn walk_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>>;
    fn nearest_point(&self, position: Vec3) -> Option<Vec3>;
    fn random_point(&self, around: Vec3, radius: f32, seed: u64) -> Option<Vec3>;
    fn in_map(&self, map: Entity) -> Option<MapQuery>;
    fn for_agent(&self, agent: Entity) -> Option<MapQuery>;
});

methods!(NavShape {
    fn triangles(&self) -> &[[Vec3; 3]];
    fn from_outline(corners: impl IntoIterator<Item = Vec2>) -> NavShape;
    fn from_tiles(tiles: impl IntoIterator<Item = IVec2>, tile_size: Vec2) -> NavShape;
});

implements!(NavSpace: Clone + Copy + Debug + Default + PartialEq + Resource + Send + Sync);
variants!(NavSpace { Xyz, Xy { pixels_per_metre: f32 } });
methods!(NavSpace {
    fn to_map(self, vector: Vec3) -> Vec3;
    fn to_game(self, vector: Vec3) -> Vec3;
});

implements!(NavStopped: Clone + Component + Copy + Debug + Default + Send + Sync);

implements!(NavWall: Clone + Component + Copy + Debug + Default + Send + Sync);

implements!(Openable: Clone + Component + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
fields!(Openable { key: Option<Key>, is_manual: bool });
methods!(Openable {
    fn with_key(key: Key) -> Openable;
    fn manual(self) -> Openable;
});

variants!(Overlay { Flow, Tiles });

fields!(PathFailed { trip: Trip });

implements!(PathFound: Clone + Debug + PartialEq + Send + Sync);
fields!(PathFound { entity: Entity, request: PathRequest, path: Path });

implements!(ReachedDoor: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(ReachedDoor { entity: Entity, door: Entity, trip: Trip });

implements!(SavedAgents: Clone + Debug + Send + Sync);
methods!(SavedAgents {
    fn capture(world: &World) -> SavedAgents;
    fn restore(&self, commands: &mut Commands<'_, '_>) -> Result<(), RestoreError>;
});

implements!(ShapeUse: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
variants!(ShapeUse { Bake, Carve, Ignore });

implements!(Stuck: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Stuck { entity: Entity, trip: Trip });

implements!(Trip: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(Trip { goal: Vec3, stop: Option<usize>, target: Option<Entity> });

functions! { fn nav_is_ready(nav: NavQuery<'_, '_>) -> bool; }

#[cfg(feature = "avian3d")]
mod avian {
    use avian3d::prelude::LayerMask;
    use wayglass::plugin::AvianColliders;

    use super::*;

    implements!(AvianColliders: Clone + Copy + Debug + Default + PartialEq + Resource + Send + Sync);
    fields!(AvianColliders { layers: LayerMask });
    methods!(AvianColliders {
        fn on_layers(layers: impl Into<LayerMask>) -> AvianColliders;
    });
}

#[cfg(feature = "rapier3d")]
mod rapier {
    use bevy_rapier3d::prelude::Group;
    use wayglass::plugin::RapierColliders;

    use super::*;

    implements!(RapierColliders: Clone + Copy + Debug + Default + PartialEq + Resource + Send + Sync);
    fields!(RapierColliders { groups: Group });
    methods!(RapierColliders {
        fn in_groups(groups: Group) -> RapierColliders;
    });
}
