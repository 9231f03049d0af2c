//! Levels, and the area types, filters, links and zones in them.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};
use std::path::Path as FilePath;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wayglass::behaviour::{Behaviour, Clock};
use wayglass::glam::{Affine3A, Vec2, Vec3};
use wayglass::level::{
    Area, Door, Link, LinkKind, LoadError, LoadOptions, Mover, Npc, Pairs, Part, ReadyMade, Route, Suggestions, UpAxis,
    Zone,
};
use wayglass::{AgentSize, AreaType, BakeError, BakeSettings, Diagnosis, Filter, Level, NavWorld, Progress};

implements!(AreaType: Clone + Copy + Debug + Default + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync);
const _: AreaType = AreaType::GROUND;
const _: AreaType = AreaType::ROAD;
const _: AreaType = AreaType::MUD;
const _: AreaType = AreaType::WATER;
const _: Option<AreaType> = AreaType::custom(0_usize);
methods!(AreaType {
    fn all() -> impl Iterator<Item = AreaType>;
    fn name(self) -> Option<&'static str>;
    fn index(self) -> usize;
});

implements!(Filter: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
const _: RangeInclusive<f32> = Filter::COSTS;
methods!(Filter {
    fn with_cost(self, area: AreaType, cost: f32) -> Filter;
    fn forbidding(self, area: AreaType) -> Filter;
    fn without_links(self, kind: LinkKind) -> Filter;
    fn cost(&self, area: AreaType) -> Option<f32>;
    fn takes_links(&self, kind: LinkKind) -> bool;
});
same_type!(Filter, wayglass::level::Filter);

implements!(Level: Clone + Debug + Default + PartialEq + Send + Sync);
fields!(Level {
    name: String, parts: Vec<Part>, objects: Vec<Range<usize>>, doors: Vec<Door>, movers: Vec<Mover>, zones: Vec<Zone>,
    costs: Filter, clock: Option<Clock>, places: BTreeMap<String, Vec3>, npcs: Vec<Npc>, links: Vec<Link>,
    ready_made: Option<ReadyMade>, areas: Vec<Area>, hiding_spots: Vec<Vec3>, suggestions: Suggestions,
    settings: BakeSettings, warnings: Vec<String>,
});
methods!(Level {
    fn diagnose(&self, world: Option<&NavWorld>) -> Vec<Diagnosis>;
    fn bake(&self) -> Result<NavWorld, BakeError>;
    fn bake_with_progress(&self, progress: &Progress) -> Result<NavWorld, BakeError>;
    fn read_pairs(&self, path: impl AsRef<FilePath>) -> Result<Pairs, LoadError>;
    fn from_scene(text: &str) -> Result<Level, LoadError>;
    fn built_in_names() -> impl Iterator<Item = &'static str>;
    fn triangles(&self) -> Vec<[Vec3; 3]>;
    fn area_types(&self) -> impl Iterator<Item = (AreaType, &str)>;
    fn load(source: impl AsRef<FilePath>) -> Result<Level, LoadError>;
    fn load_with(source: impl AsRef<FilePath>, options: &LoadOptions) -> Result<Level, LoadError>;
    fn load_to_bake(
        source: impl AsRef<FilePath>, options: &LoadOptions, adjust: impl Fn(BakeSettings) -> BakeSettings
    ) -> Result<Level, LoadError>;
});
same_type!(Level, wayglass::level::Level);

implements!(Behaviour<u32>: Clone + Debug + Default + PartialEq + Send + Sync);
variants!(Behaviour<u32> {
    Stand, Patrol(Vec<Vec3>), Loop(Vec<Vec3>), Wander { around: Vec3, radius: f32 }, Schedule(Vec<(f32, Vec3)>),
    Chase(u32), Escort(u32), Formation { leader: u32, slot: Vec2 }, Cover { threat: u32, radius: f32 },
});
methods!(Behaviour<u32> {
    fn in_ranks(leader: u32, follower: usize, abreast: usize, spacing: f32) -> Behaviour<u32>;
    fn renamed(self, rename: impl FnOnce(u32) -> Option<String>) -> Behaviour<String>;
    fn points(&self) -> Vec<Vec3>;
    fn points_mut(&mut self) -> Vec<&mut Vec3>;
});
same_type!(Behaviour<u32>, wayglass::level::Behaviour<u32>);

implements!(Clock: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(Clock { hour: f32, day_length: f32 });
methods!(Clock {
    fn advance(&mut self, seconds: f32);
});
same_type!(Clock, wayglass::level::Clock);

implements!(Area: Clone + Debug + PartialEq + Send + Sync);
fields!(Area { corners: [Vec3; 4], place: Option<String>, crouch: bool, jump: bool, connections: Vec<usize> });

implements!(Door: Clone + Debug + PartialEq + Send + Sync);
fields!(Door { name: String, leaf: Part, hinge: Vec3, is_open: bool, every: Option<f32> });
methods!(Door {
    fn is_open_at(&self, seconds: f64) -> bool;
});

implements!(Link: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Link { from: Vec3, to: Vec3, kind: LinkKind, two_way: bool, cost: Option<f32> });
methods!(Link {
    fn one_way(kind: LinkKind, from: Vec3, to: Vec3) -> Link;
    fn two_way(kind: LinkKind, from: Vec3, to: Vec3) -> Link;
    fn with_cost(self, cost: f32) -> Link;
});

implements!(LinkKind: Clone + Copy + Debug + DeserializeOwned + Eq + Hash + PartialEq + Serialize + Send + Sync);
variants!(LinkKind { Walk, Drop, Jump, Ladder, Teleport });
methods!(LinkKind {
    fn arc(self, from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3>;
});

implements!(LoadError: Clone + Debug + Display + Eq + Error + PartialEq + Send + Sync);
methods!(LoadError {
    fn path(&self) -> &FilePath;
    fn line(&self) -> Option<usize>;
    fn byte(&self) -> Option<usize>;
});

implements!(LoadOptions: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(LoadOptions { scale: f32, up: UpAxis, flip: bool });
methods!(LoadOptions {
    fn with_scale(self, scale: f32) -> LoadOptions;
    fn with_up(self, up: UpAxis) -> LoadOptions;
    fn with_flip(self, flip: bool) -> LoadOptions;
});

implements!(Mover: Clone + Debug + PartialEq + Send + Sync);
fields!(Mover { name: String, parts: Vec<Part>, track: Vec<Vec3>, speed: f32, pause: f32 });
methods!(Mover {
    fn transform_at(&self, seconds: f64) -> Affine3A;
    fn obstacle(&self) -> Vec<[Vec3; 3]>;
});

implements!(Npc: Clone + Debug + PartialEq + Send + Sync);
fields!(Npc {
    name: String, colour: Option<[u8; 3]>, speed: f32, start: Vec3, route: Route, size: Option<AgentSize>,
    filter: Filter, is_player: bool,
});

implements!(Pairs: Clone + Debug + PartialEq + Send + Sync);
fields!(Pairs { pairs: Vec<[Vec3; 2]>, are_cells: bool });

implements!(Part: Clone + Debug + PartialEq + Send + Sync);
fields!(Part { triangles: Vec<[Vec3; 3]>, colour: Option<[u8; 3]>, solid: bool });

implements!(ReadyMade: Clone + Debug + From<NavWorld> + PartialEq + Send + Sync);
methods!(ReadyMade {
    fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError>;
    fn is_baked(&self) -> bool;
});

same_type!(Route, Behaviour<usize>);

implements!(Suggestions: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Send + Sync);
fields!(Suggestions { algorithm: Option<String>, four_neighbours: bool, overlays: Option<Vec<String>> });

implements!(UpAxis: Clone + Copy + Debug + Default + DeserializeOwned + Eq + PartialEq + Serialize + Send + Sync);
all_variants!(UpAxis { Y, Z });

implements!(Zone: Clone + Debug + PartialEq + Send + Sync);
fields!(Zone { area: AreaType, points: Vec<Vec3>, width: Option<f32>, depth: f32 });
methods!(Zone {
    fn outline(area: AreaType, corners: impl IntoIterator<Item = Vec3>) -> Zone;
    fn stroke(area: AreaType, points: impl IntoIterator<Item = Vec3>, width: f32) -> Zone;
    fn covers(&self, point: Vec3) -> bool;
});
