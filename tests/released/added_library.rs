//! The library's items that the second release added.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

use wayglass::behaviour::{Director, Waits};
use wayglass::crowd::{Agent, AgentId, AgentSpec, AgentState, Crossing, Crowd, CrowdSettings};
use wayglass::explain::{Break, Cause, ExplainError, Outcome, Survey, Verdict, Way, problem_floor};
use wayglass::glam::{Affine3A, Vec3};
use wayglass::level::{
    Check, Door, Draft, Edit, Expectation, Item, Link, LinkId, LinkKind, LoadError, Mover, Npc, Obstacle, Part, Pose,
    Prop, Suggestions, Zone,
};
use wayglass::streaming::{BakeCache, BakedFile, OpenWorld, Route, merge};
use wayglass::study::{Figures, QueryResult, Report, Study};
use wayglass::{
    AgentSize, Algorithm, AreaType, BakeError, BakeSettings, Baker, Diagnosis, Emptiness, Export, ExportError,
    ExportFormat, Filter, FilteredWorld, Flow, FlowField, Handover, Key, Level, LinkCrossing, MeshPoint, NavObstacle,
    NavWorld, ObstacleError, Path, PathQuery, PathRequest, PathStatus, Pathfinder, Platform, Polygon, Progress, Reach,
    Rejection, RestoreError, Saved, SearchOptions, SettingError, Simulation, StepTimes, Wall,
};

methods!(Agent {
    fn approach(&mut self, goal: Vec3, metres: f32);
    fn set_paused(&mut self, is_paused: bool);
    fn is_paused(&self) -> bool;
    fn door_ahead(&self) -> Option<LinkId>;
    fn is_stuck(&self) -> bool;
    fn is_settled(&self) -> bool;
});

fields!(AgentSpec { priority: u8, holds_ground: bool, stop_distance: f32 });
methods!(AgentSpec {
    fn with_acceleration(self, acceleration: f32) -> AgentSpec;
    fn with_turn_speed(self, radians_per_second: f32) -> AgentSpec;
    fn with_algorithm(self, algorithm: Algorithm) -> AgentSpec;
    fn with_partial(self, partial: bool) -> AgentSpec;
    fn with_solid(self, is_solid: bool) -> AgentSpec;
    fn handing_over_links(self) -> AgentSpec;
    fn with_priority(self, priority: u8) -> AgentSpec;
    fn holding_ground(self) -> AgentSpec;
    fn with_stop_distance(self, metres: f32) -> AgentSpec;
});

variants!(AgentState { Stuck, Stopped });

variants!(Algorithm { MeshLabels });

methods!(AreaType {
    fn custom(number: usize) -> Option<AreaType>;
    fn default_cost(self) -> f32;
});

implements!(BakeCache: Debug + Default + Send + Sync);
methods!(BakeCache {
    fn open(path: impl AsRef<std::path::Path>) -> std::io::Result<BakeCache>;
    fn close(self) -> std::io::Result<()>;
});

variants!(BakeError { Obstacle(ObstacleError) });

fields!(BakeSettings { jump_up: f32, two_sided: bool, mesh_only: bool, min_island: f32 });
methods!(BakeSettings {
    fn with_jump_up(self, metres: f32) -> BakeSettings;
    fn with_two_sided(self, two_sided: bool) -> BakeSettings;
    fn with_mesh_only(self, mesh_only: bool) -> BakeSettings;
    fn with_min_island(self, square_metres: f32) -> BakeSettings;
    fn with_keep_from(self, point: Vec3) -> BakeSettings;
    fn without_pruning(self) -> BakeSettings;
    fn keep_from(&self) -> &[Vec3];
});

implements!(BakedFile: Clone + Debug + Send + Sync);
fields!(BakedFile { world: NavWorld, bytes: Vec<u8>, tiles_baked: usize, tiles_reused: usize });

methods!(Baker {
    fn set_link_cost(&mut self, link: LinkId, cost: Option<f32>);
    fn set_obstacles(&mut self, obstacles: &[NavObstacle]);
    fn set_platforms(&mut self, platforms: &[Platform]);
});

implements!(Break: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Break { at: Vec3, cause: Cause, found: f32, limit: f32, setting: Option<f32>, link: Option<Link> });
methods!(Break {
    fn relax(&self, settings: BakeSettings) -> BakeSettings;
});

implements!(Cause: Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync);
variants!(Cause { Step, Slope, Headroom, Width, Gap });
methods!(Cause {
    fn name(self) -> &'static str;
    fn setting(self) -> &'static str;
});

implements!(Check: Clone + Debug + PartialEq + Send + Sync);
fields!(Check { name: String, from: Vec3, to: Vec3, must_be: Expectation });
methods!(Check {
    fn new(name: impl Into<String>, from: Vec3, to: Vec3, must_be: Expectation) -> Check;
    fn run(&self, pathfinder: &Pathfinder) -> Outcome;
});

fields!(Crossing { link: LinkId, tag: u32 });

methods!(Crowd {
    fn flow_fields(&self) -> impl Iterator<Item = (&FlowField, usize)>;
    fn move_platform(&mut self, platform: &Platform, pose: Affine3A, stays_for: f32);
    fn platforms(&self) -> impl Iterator<Item = (&Platform, Affine3A)>;
    fn save(&self) -> Saved<Crowd>;
    fn restore(saved: &Saved<Crowd>, pathfinder: &Pathfinder) -> Result<Crowd, RestoreError>;
    fn settings(&self) -> CrowdSettings;
    fn set_settings(&mut self, settings: CrowdSettings);
});

implements!(CrowdSettings: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(CrowdSettings { horizon: f64, personal_space: f64, keep_right: f64 });

variants!(Diagnosis { InsideOut(Vec3) });

methods!(Director {
    fn save(&self) -> Saved<Director>;
    fn restore(saved: &Saved<Director>) -> Result<Director, RestoreError>;
    fn follow(&mut self, agent: AgentId, target: AgentId, metres: f32);
    fn set_waits(&mut self, agent: AgentId, waits: Waits);
    fn stop_of(&self, agent: AgentId) -> Option<usize>;
    fn has_caught(&self, agent: AgentId) -> bool;
});

fields!(Door { is_openable: bool, key: Option<Key> });
methods!(Door {
    fn carving(&self) -> Result<NavObstacle, ObstacleError>;
});

methods!(Draft {
    fn pose(&self, item: Item, level: &Level) -> Option<Pose>;
    fn label(&self, item: Item, level: &Level) -> Option<String>;
});

variants!(Edit {
    AddProp { shape: Obstacle, at: Vec3 }, AddOutline { points: Vec<Vec3>, height: f32 },
    AddPlatform { track: [Vec3; 2], side: f32 }, AddWall { ends: [Vec3; 2], height: f32, thickness: f32 },
    AddCheck(Check), Resize(Item, Vec3), SetCost(AreaType, f32), SetDoorOpenable(usize, bool),
});

variants!(Emptiness { AllPruned, AllCarved, NotLoaded });

implements!(Expectation: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
variants!(Expectation { Open, Shut, Under(f32) });

implements!(ExplainError: Clone + Debug + PartialEq + Send + Sync);
variants!(ExplainError { NoGeometry, StartOffLevel, GoalOffLevel, NoWay, Bake(BakeError) });

implements!(Export: Clone + Debug + Eq + PartialEq + Send + Sync);
fields!(Export { bytes: Vec<u8>, links_left_out: usize });

implements!(ExportError: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
variants!(ExportError { UnknownFormat, Empty, TooLarge });

implements!(ExportFormat: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
variants!(ExportFormat { Wgnav, Obj, Gltf, Godot, Detour });
methods!(ExportFormat {
    fn extension(self) -> &'static str;
    fn of(path: &std::path::Path) -> Result<ExportFormat, ExportError>;
});

fields!(Figures { prepared_bytes: usize, world_bytes: usize, results: Vec<QueryResult> });

methods!(Filter {
    fn with_key(self, key: Key) -> Filter;
    fn without_key(self, key: Key) -> Filter;
    fn has_key(&self, key: Key) -> bool;
});

implements!(FilteredWorld<'static>: Clone + Copy + Send + Sync);
methods!(FilteredWorld<'static> {
    fn nearest_point(&self, position: Vec3) -> Option<Vec3>;
    fn locate(&self, position: Vec3) -> Option<MeshPoint>;
    fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>>;
    fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3>;
    fn nearest_wall(&self, position: Vec3, range: f32) -> Option<Wall>;
    fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3>;
});

implements!(Flow: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Flow { direction: Vec3, cost: f32 });

implements!(FlowField: Debug + Send + Sync);
methods!(FlowField {
    fn world(&self) -> &NavWorld;
    fn goal(&self) -> Vec3;
    fn flow_at(&self, position: Vec3) -> Option<Flow>;
    fn path_from(&self, start: Vec3) -> Path;
});

variants!(Handover {
    NoGrid(Algorithm), OverBudget(Algorithm), Filter(Algorithm), ManyGoals(Algorithm), FlowField(Algorithm),
});

variants!(Item { Prop(usize), Check(usize) });

implements!(Key: Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync);
methods!(Key {
    fn new(number: u32) -> Option<Key>;
});

fields!(Level { obstacles: Vec<Prop>, checks: Vec<Check> });
methods!(Level {
    fn open_world_names() -> impl Iterator<Item = &'static str>;
    fn run_checks(&self, world: &NavWorld) -> Result<Vec<Outcome>, ObstacleError>;
    fn survey(&self, world: &NavWorld) -> Result<Survey, ExplainError>;
    fn bake_file(&self, cache: &BakeCache, progress: &Progress) -> Result<BakedFile, BakeError>;
});

fields!(Link { tag: u32, half_widths: [Vec3; 2], max_radius: Option<f32> });
methods!(Link {
    fn through_door(leaf: &NavObstacle, key: Option<Key>, settings: &BakeSettings) -> Link;
    fn id(&self) -> LinkId;
    fn with_tag(self, tag: u32) -> Link;
    fn with_width(self, metres: f32) -> Link;
    fn width(&self) -> f32;
    fn ends_at(&self, offset: f32) -> [Vec3; 2];
});

fields!(LinkCrossing { link: LinkId, tag: u32 });

implements!(LinkId: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync);

variants!(LinkKind { Ride, Door });

implements!(MeshPoint: Clone + Copy + Debug + PartialEq + Send + Sync);
methods!(MeshPoint {
    fn position(self) -> Vec3;
    fn polygon(self, world: &NavWorld) -> Option<Polygon<'_>>;
});

fields!(Mover { rideable: bool });
methods!(Mover {
    fn stays_for(&self, seconds: f64) -> f32;
    fn carving(&self) -> Result<Option<NavObstacle>, ObstacleError>;
    fn platform(&self, settings: &BakeSettings) -> Result<Platform, BakeError>;
});

implements!(NavObstacle: Clone + Debug + PartialEq + Send + Sync);
methods!(NavObstacle {
    fn cuboid(base: Vec3, size: Vec3, turn: f32) -> Result<NavObstacle, ObstacleError>;
    fn cylinder(base: Vec3, radius: f32, height: f32) -> Result<NavObstacle, ObstacleError>;
    fn prism(outline: &[Vec3], height: f32) -> Result<NavObstacle, ObstacleError>;
    fn around(points: impl IntoIterator<Item = Vec3>) -> Result<NavObstacle, ObstacleError>;
    fn transformed(&self, transform: Affine3A) -> Result<NavObstacle, ObstacleError>;
});

methods!(NavWorld {
    fn with_obstacles(self, obstacles: &[NavObstacle]) -> NavWorld;
    fn with_zones(self, zones: &[Zone]) -> NavWorld;
    fn with_platforms(self, platforms: &[Platform]) -> NavWorld;
    fn obstacles(&self) -> &[NavObstacle];
    fn floor_not_in(&self, other: &NavWorld) -> Vec<[Vec3; 3]>;
    fn polygons_to_prune(&self, settings: &BakeSettings) -> impl Iterator<Item = Polygon<'_>>;
    fn filtered(&self, filter: Filter) -> FilteredWorld<'_>;
    fn locate(&self, position: Vec3) -> Option<MeshPoint>;
    fn with_link_cost(self, link: LinkId, cost: Option<f32>) -> NavWorld;
    fn platforms(&self) -> &[Platform];
    fn without_grid(self) -> NavWorld;
    fn has_grid(&self) -> bool;
    fn mesh_bytes(&self) -> usize;
    fn grid_bytes(&self) -> usize;
    fn tile_count(&self) -> usize;
    fn export(&self, format: ExportFormat) -> Result<Export, ExportError>;
});

fields!(Npc { priority: u8, holds_ground: bool, stop_distance: f32 });

implements!(ObstacleError: Clone + Copy + Debug + PartialEq + Send + Sync);
variants!(ObstacleError { Size(f32), Position, NotConvex, NoArea });

implements!(OpenWorld: Clone + Debug + Send + Sync);
methods!(OpenWorld {
    fn open(path: impl AsRef<std::path::Path>) -> Result<OpenWorld, LoadError>;
    fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<OpenWorld, LoadError>;
    fn with_obstacles(self, obstacles: &[NavObstacle]) -> OpenWorld;
    fn with_links(self, links: &[Link]) -> OpenWorld;
    fn with_costs(self, costs: Filter) -> OpenWorld;
    fn settings(&self) -> &BakeSettings;
    fn route(&self, request: &PathRequest) -> Route;
    fn load_route(&self, request: &PathRequest) -> (Route, NavWorld);
    fn load_around(&self, position: Vec3, metres: f32) -> NavWorld;
    fn tile_count(&self) -> usize;
    fn tiles_read(&self) -> usize;
    fn resident_bytes(&self) -> usize;
    fn damage(&self) -> Vec<LoadError>;
});

implements!(Outcome: Clone + Debug + PartialEq + Send + Sync);
fields!(Outcome { has_passed: bool, request: PathRequest, path: Path });

methods!(Part {
    fn triangles_to_bake(&self) -> Cow<'_, [[Vec3; 3]]>;
});

fields!(Path { goal: usize });

implements!(PathQuery: Debug + Send + Sync);
methods!(PathQuery {
    fn update(&mut self, pathfinder: &Pathfinder);
    fn world(&self) -> &NavWorld;
    fn find(&mut self, request: &PathRequest) -> &Path;
    fn find_nearest(&mut self, request: &PathRequest, goals: &[Vec3]) -> &Path;
    fn follow_floor(&mut self) -> &Path;
    fn corridor(&mut self) -> impl ExactSizeIterator<Item = Polygon<'_>> + DoubleEndedIterator;
    fn ends(&self) -> Option<[MeshPoint; 2]>;
    fn within_cost(&mut self, from: Vec3, cost: f32, filter: Filter) -> Option<Reach<'_>>;
});

fields!(PathRequest { corners: bool, radius: Option<f32> });
methods!(PathRequest {
    fn between(start: MeshPoint, goal: MeshPoint) -> PathRequest;
    fn with_start(self, start: MeshPoint) -> PathRequest;
    fn with_corners(self, corners: bool) -> PathRequest;
    fn with_radius(self, metres: f32) -> PathRequest;
});

methods!(Pathfinder {
    fn flow_field(&self, goal: Vec3, filter: Filter) -> FlowField;
    fn for_radius(&self, metres: f32) -> Result<Pathfinder, SettingError>;
    fn for_agent(&self, size: Option<AgentSize>) -> Option<Pathfinder>;
    fn prepared_bytes(&self, algorithm: Algorithm) -> usize;
    fn query(&self) -> PathQuery;
    fn find_nearest(&self, request: &PathRequest, goals: &[Vec3]) -> Path;
});

implements!(Platform: Clone + Debug + PartialEq + Send + Sync);
methods!(Platform {
    fn new(deck: NavWorld, stops: &[Affine3A], travel: f32, pause: f32) -> Result<Platform, SettingError>;
    fn stops(&self) -> &[Affine3A];
    fn deck(&self) -> &NavWorld;
});

implements!(Pose: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Pose { position: Vec3, turn: f32, size: Option<Vec3> });

implements!(Prop: Clone + Debug + PartialEq + Send + Sync);
fields!(Prop { parts: Vec<Part>, obstacle: NavObstacle });

implements!(QueryResult: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(QueryResult {
    algorithm: Algorithm, status: PathStatus, microseconds: f64, expanded: u32, length: Option<f32>,
});

implements!(Reach<'static>: Send + Sync);
methods!(Reach<'static> {
    fn polygons(&self) -> impl ExactSizeIterator<Item = (Polygon<'static>, f32)>;
    fn cost_to(&self, position: Vec3) -> Option<f32>;
    fn contour(&self, cost: f32) -> Vec<[Vec3; 2]>;
});

implements!(RestoreError: Clone + Debug + Eq + PartialEq + Send + Sync);
variants!(RestoreError { Version(u32), Damaged, OtherKind(String) });

fields!(Route { status: PathStatus, waypoints: Vec<Vec3>, distances: Vec<f32>, cost: f32 });

implements!(Saved<Crowd>: Clone + Debug + Send + Sync);

fields!(SearchOptions { label_budget: usize });

fields!(Simulation { times: StepTimes });

implements!(StepTimes: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
fields!(StepTimes { rebuilds: Duration, searches: Duration, avoidance: Duration });

fields!(Study { corners: bool, repeats: u32 });
methods!(Study {
    fn slowest_pair(&self, report: &Report, algorithm: Algorithm) -> Option<[Vec3; 2]>;
    fn rows_to_csv(&self, report: &Report, pathfinder: &Pathfinder) -> String;
});

fields!(Suggestions { stream: bool });

implements!(Survey: Clone + Debug + Send + Sync);
methods!(Survey {
    fn verdict(&mut self, position: Vec3) -> Option<Verdict>;
    fn new(triangles: &[[Vec3; 3]], world: &NavWorld) -> Result<Survey, ExplainError>;
    fn way(&mut self, request: &PathRequest) -> Result<Way, ExplainError>;
});

implements!(Verdict: Clone + Copy + Debug + PartialEq + Send + Sync);
variants!(Verdict {
    Walkable { slope: f32, headroom: Option<f32>, .. }, Rejected { cause: Cause, found: f32, limit: f32, .. },
    NearEdge { distance: f32, radius: f32, .. }, FacesDown, OutOfBounds, Removed,
});

implements!(Waits: Clone + Debug + Default + PartialEq + Send + Sync);
methods!(Waits {
    fn of(seconds: f32) -> Waits;
    fn between(least: f32, most: f32) -> Waits;
    fn at_stop(self, stop: usize, seconds: f32) -> Waits;
});

implements!(Way: Clone + Debug + Default + PartialEq + Send + Sync);
fields!(Way { waypoints: Vec<Vec3>, breaks: Vec<Break> });

functions! {
    fn merge(paths: &[impl AsRef<std::path::Path>], progress: &Progress) -> Result<BakedFile, LoadError>;
    fn problem_floor(
        triangles: &[[Vec3; 3]], settings: &BakeSettings, progress: &Progress
    ) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError>;
}
