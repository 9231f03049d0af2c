//! The Bevy plugin, and the traits that the library's own types gain with it.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy::reflect::Reflectable;
use wayglass::behaviour::{Behaviour, Clock};
use wayglass::crowd::{AgentState, Crossing};
use wayglass::level::{Link, LinkKind, ReadyMade, Zone};
use wayglass::plugin::{
    AgentProgress, AreaCosts, Arrived, Avoided, BakeState, Baked, CrowdSeed, DesiredVelocity, Drive, Goal, NavAgent,
    NavArea, NavBaked, NavBehaviour, NavDoor, NavGeometry, NavGizmosPlugin, NavIgnore, NavLink, NavOverlays,
    NavReadyMade, NavShape, NavSystems, NavTimes, OnLink, Overlay, PathBudget, PathFailed, Rebake, SteerOnly,
    WayglassPlugin,
};
use wayglass::{
    AgentSize, Algorithm, AreaType, BakeError, BakeSettings, Filter, Island, NavWorld, Path, PathStatus, Pathfinder,
};

/// What `#[derive(Reflect)]` gives.
trait Reflected: Reflectable + FromReflect {}

impl<T: Reflectable + FromReflect> Reflected for T {}

same_type!(Vec3, wayglass::glam::Vec3);
same_type!(AgentState, wayglass::plugin::AgentState);

implements!(AgentSize: Reflected);
implements!(AgentState: Reflected);
implements!(Algorithm: Reflected);
implements!(AreaType: Reflected);
implements!(BakeSettings: Reflected + Resource);
implements!(Behaviour<Entity>: MapEntities + Reflected);
implements!(Clock: Reflected + Resource);
implements!(Crossing: Reflected);
implements!(Filter: Reflected);
implements!(Link: Reflected);
implements!(LinkKind: Reflected);
implements!(NavWorld: Asset);
implements!(Pathfinder: Resource);
implements!(PathStatus: Reflected);
implements!(Zone: Reflected);

implements!(AgentProgress: Clone + Component + Debug + Default + Reflected);
methods!(AgentProgress {
    fn state(&self) -> AgentState;
    fn velocity(&self) -> Vec3;
    fn remaining_distance(&self) -> f32;
    fn path(&self) -> Option<&Path>;
    fn waypoints_ahead(&self) -> &[Vec3];
    fn is_waiting(&self) -> bool;
    fn searches(&self) -> u32;
});

implements!(AreaCosts: Clone + Copy + Debug + Default + PartialEq + Reflected + Resource);
const _: fn(Filter) -> AreaCosts = AreaCosts;

implements!(Arrived: Clone + Copy + Debug + Message + PartialEq);
fields!(Arrived { entity: Entity });

implements!(Avoided: Clone + Component + Copy + Debug + Default + Reflected);
const _: Avoided = Avoided;

implements!(BakeState: Clone + Debug + Default + PartialEq + Resource);
variants!(BakeState { Waiting, Baking(f32), Ready, Failed(BakeError) });

implements!(Baked: Clone + Debug + Message);
fields!(Baked { triangles: usize, elapsed: Duration });

implements!(CrowdSeed: Clone + Copy + Debug + Default + Eq + PartialEq + Reflected + Resource);
const _: fn(u64) -> CrowdSeed = CrowdSeed;

implements!(DesiredVelocity: Clone + Component + Copy + Debug + Default + PartialEq + Reflected);
const _: fn(Vec3) -> DesiredVelocity = DesiredVelocity;

implements!(Drive: Clone + Component + Copy + Debug + Default + PartialEq + Reflected);
const _: fn(Vec3) -> Drive = Drive;

implements!(Goal: Clone + Component + Copy + Debug + PartialEq + Reflected);
const _: fn(Vec3) -> Goal = Goal;

implements!(NavAgent: Clone + Component + Copy + Debug + Default + PartialEq + Reflected);
fields!(NavAgent {
    speed: f32, acceleration: f32, turn_speed: f32, origin_height: f32, algorithm: Option<Algorithm>, partial: bool,
    size: Option<AgentSize>, filter: Filter, is_solid: bool, hands_over_links: bool,
});
methods!(NavAgent {
    fn with_speed(self, metres_per_second: f32) -> NavAgent;
    fn with_acceleration(self, acceleration: f32) -> NavAgent;
    fn with_turn_speed(self, radians_per_second: f32) -> NavAgent;
    fn with_origin_height(self, metres: f32) -> NavAgent;
    fn with_algorithm(self, algorithm: Algorithm) -> NavAgent;
    fn with_partial(self, partial: bool) -> NavAgent;
    fn with_size(self, size: AgentSize) -> NavAgent;
    fn with_filter(self, filter: Filter) -> NavAgent;
    fn with_solid(self, is_solid: bool) -> NavAgent;
    fn handing_over_links(self) -> NavAgent;
});

implements!(NavArea: Clone + Component + Debug + PartialEq + Reflected);
fields!(NavArea { zone: Zone, layer: i32 });
methods!(NavArea {
    fn new(zone: Zone) -> NavArea;
    fn with_layer(self, layer: i32) -> NavArea;
});

implements!(NavBaked: Clone + Component + Debug + Default + Reflected);
const _: fn(Handle<NavWorld>) -> NavBaked = NavBaked;

implements!(NavBehaviour: Clone + Component + Debug + Default + PartialEq + Reflected);
const _: fn(Behaviour<Entity>) -> NavBehaviour = NavBehaviour;

implements!(NavDoor: Clone + Component + Copy + Debug + Default + Eq + PartialEq + Reflected);
const _: NavDoor = NavDoor { is_open: true };

implements!(NavGeometry: Clone + Component + Copy + Debug + Default + Reflected);
const _: NavGeometry = NavGeometry;

implements!(NavGizmosPlugin: Default + Plugin);
const _: NavGizmosPlugin = NavGizmosPlugin;

implements!(NavIgnore: Clone + Component + Copy + Debug + Default + Reflected);
const _: NavIgnore = NavIgnore;

implements!(NavLink: Clone + Component + Copy + Debug + Reflected);
const _: fn(Link) -> NavLink = NavLink;

implements!(NavOverlays: Clone + Debug + Default + PartialEq + Reflected + Resource);
fields!(NavOverlays { focus: Vec3, view_distance: f32, max_height: f32, highlighted: Option<Entity> });
methods!(NavOverlays {
    fn showing(overlays: impl IntoIterator<Item = Overlay>) -> NavOverlays;
    fn shows(&self, overlay: Overlay) -> bool;
    fn set(&mut self, overlay: Overlay, shown: bool);
});

implements!(NavReadyMade: Clone + Component + Debug + Reflected);
const _: fn(Arc<ReadyMade>) -> NavReadyMade = NavReadyMade;

implements!(NavShape: Clone + Component + Debug + Reflected);
methods!(NavShape {
    fn new(shape: impl Into<Mesh>) -> NavShape;
    fn from_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> NavShape;
});

implements!(NavSystems: Clone + Copy + Debug + Eq + Hash + PartialEq + SystemSet);
variants!(NavSystems { Receive, Plan, Move, Interpolate, Gather, Draw });

implements!(NavTimes: Clone + Debug + Default + Resource);
methods!(NavTimes {
    fn total(&self, set: NavSystems) -> Duration;
});

implements!(OnLink: Clone + Component + Copy + Debug + PartialEq + Reflected);
const _: fn(Crossing) -> OnLink = OnLink;

implements!(Overlay: Clone + Copy + Debug + Eq + Hash + PartialEq + Reflected);
variants!(Overlay { Grid, Edges, Mesh, Centres, Islands, Paths, Links, Areas, Velocities });
const _: &[Overlay] = Overlay::ALL;
methods!(Overlay {
    fn name(self) -> &'static str;
    fn legend(self) -> Vec<(Color, &'static str)>;
    fn area_colour(area: AreaType) -> Color;
    fn island_colour(island: Island) -> Color;
});

implements!(PathBudget: Clone + Copy + Debug + Default + Eq + PartialEq + Reflected + Resource);
const _: fn(u64) -> PathBudget = PathBudget;

implements!(PathFailed: Clone + Copy + Debug + Message + PartialEq);
fields!(PathFailed { entity: Entity, status: PathStatus });

implements!(Rebake: Clone + Copy + Debug + Default + Message);
const _: Rebake = Rebake;

implements!(SteerOnly: Clone + Component + Copy + Debug + Default + PartialEq + Reflected);
fields!(SteerOnly { arrival_tolerance: f32, braking_time: f32 });
methods!(SteerOnly {
    fn with_arrival_tolerance(self, metres: f32) -> SteerOnly;
    fn with_braking_time(self, seconds: f32) -> SteerOnly;
});

implements!(WayglassPlugin: Default + Plugin);
const _: WayglassPlugin = WayglassPlugin;
