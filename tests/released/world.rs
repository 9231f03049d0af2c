//! The baked world and its parts.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::path::Path as FilePath;

use wayglass::glam::Vec3;
use wayglass::level::{Link, LoadError};
use wayglass::{
    AreaType, BakeSettings, Emptiness, Filter, GridNode, Island, NavWorld, Polygon, PolygonSide, TileChange, Wall,
};

implements!(Emptiness: Clone + Copy + Debug + Display + Eq + Error + PartialEq + Send + Sync);
variants!(Emptiness { NoTriangles, NoLevelGround, NoHeadroom, NoRoom, NoneInBounds });

implements!(GridNode<'static>: Clone + Copy + Send + Sync);
methods!(GridNode<'static> {
    fn index(self) -> usize;
    fn area_type(self) -> AreaType;
    fn position(self) -> Vec3;
    fn island(self) -> Island;
    fn neighbours(self) -> impl Iterator<Item = GridNode<'static>>;
});

implements!(Island: Clone + Copy + Debug + Default + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync);
methods!(Island {
    fn index(self) -> usize;
});

implements!(NavWorld: Clone + Debug + Default + Send + Sync);
methods!(NavWorld {
    fn to_bytes(&self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Result<NavWorld, LoadError>;
    fn save(&self, path: impl AsRef<FilePath>) -> io::Result<()>;
    fn load(path: impl AsRef<FilePath>) -> Result<NavWorld, LoadError>;
    fn changes_since(&self, earlier: &NavWorld) -> Vec<TileChange>;
    fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>>;
    fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3>;
    fn nearest_wall(&self, position: Vec3, range: f32) -> Option<Wall>;
    fn cover_from(&self, threat: Vec3, near: Vec3, range: f32) -> Vec<Vec3>;
    fn with_links(self, links: &[Link]) -> NavWorld;
    fn with_costs(self, costs: Filter) -> NavWorld;
    fn cost(&self, area: AreaType) -> f32;
    fn links(&self) -> &[Link];
    fn settings(&self) -> &BakeSettings;
    fn emptiness(&self) -> Option<Emptiness>;
    fn nodes(&self) -> impl ExactSizeIterator<Item = GridNode<'_>>;
    fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon<'_>>;
    fn island_count(&self) -> usize;
    fn area(&self) -> f64;
    fn nearest_point(&self, position: Vec3) -> Option<Vec3>;
    fn island_at(&self, position: Vec3) -> Option<Island>;
    fn main_point(&self) -> Option<Vec3>;
    fn is_reachable(&self, from: Vec3, to: Vec3) -> bool;
    fn snap_range(&self) -> f32;
});

implements!(Polygon<'static>: Clone + Copy + Send + Sync);
methods!(Polygon<'static> {
    fn index(self) -> usize;
    fn area_type(self) -> AreaType;
    fn centre(self) -> Vec3;
    fn area(self) -> f64;
    fn island(self) -> Island;
    fn sides(self) -> impl ExactSizeIterator<Item = PolygonSide<'static>>;
    fn surface(self) -> Vec<[Vec3; 3]>;
});

implements!(PolygonSide<'static>: Clone + Copy + Send + Sync);
methods!(PolygonSide<'static> {
    fn ends(self) -> [Vec3; 2];
    fn along_floor(self) -> Vec<Vec3>;
    fn neighbour(self) -> Option<Polygon<'static>>;
});

implements!(TileChange: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(TileChange { bounds: [Vec3; 2], lost: Option<[Vec3; 2]>, gained: Option<[Vec3; 2]> });

implements!(Wall: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Wall { point: Vec3, normal: Vec3, distance: f32 });
