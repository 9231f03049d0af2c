//! Editing a scene.

use std::fmt::Debug;
use std::path::Path as FilePath;

use wayglass::glam::Vec3;
use wayglass::level::{Draft, Edit, Item, Link, LoadError, LoadOptions, Obstacle, Route, Zone};
use wayglass::{BakeSettings, Level};

implements!(Draft: Clone + Debug + PartialEq + Send + Sync);
methods!(Draft {
    fn open(source: impl AsRef<FilePath>, options: &LoadOptions) -> Result<Draft, LoadError>;
    fn level(&mut self) -> Result<Level, LoadError>;
    fn apply(&mut self, edit: Edit) -> Result<Level, LoadError>;
    fn to_ron(&self, folder: impl AsRef<FilePath>) -> String;
});

implements!(Edit: Clone + Debug + PartialEq + Send + Sync);
variants!(Edit {
    AddObstacle { shape: Obstacle, at: Vec3 }, AddDoor([Vec3; 2]), AddZone(Zone), AddLink(Link), AddNpc(Vec3, Route),
    Move { item: Item, pivot: Vec3, turn: f32, shift: Vec3 }, Remove(Item), SetDoor(usize, bool),
    SetRoute(usize, Route), SetSettings(BakeSettings),
});

implements!(Item: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
variants!(Item { Object(usize), Door(usize), Mover(usize), Zone(usize), Link(usize), Npc(usize) });

implements!(Obstacle: Clone + Copy + Debug + PartialEq + Send + Sync);
variants!(Obstacle { Box(Vec3), Cylinder(f32, f32) });
