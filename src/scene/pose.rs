//! Where an item is, how it is turned and how large it is, as an inspector shows it, and changing its size.

use glam::{Quat, Vec3};

use super::edit::Item;
use super::schema::{self, Object, Scene, placed};
use super::values::{Number, Scale, Triple, rounded, triple, vec3};
use crate::common::files::Fault;
use crate::level_types::{Level, Part};

/// An item's place and size, from [`Draft::pose`](super::Draft::pose).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The middle of the bottom of the box round it.
    pub position: Vec3,
    /// How that box is turned, in degrees anticlockwise seen from above.
    pub turn: f32,
    /// The box's length, height and depth in metres, if the item can be [resized](super::Edit::Resize).
    pub size: Option<Vec3>,
}

/// The turn that takes +X to the direction from one point to another, in degrees.
pub(super) fn heading(from: Vec3, to: Vec3) -> f32 {
    (from.z - to.z).atan2(to.x - from.x).to_degrees()
}

impl Scene {
    /// `level` is what the scene built.
    pub(super) fn pose(&self, item: Item, level: &Level) -> Option<Pose> {
        let corners = |parts: &[Part]| parts.iter().flat_map(|part| part.triangles.concat()).collect::<Vec<_>>();
        let line = |points: Vec<Vec3>| Some((heading(*points.first()?, *points.get(1).unwrap_or(&points[0])), points));
        let (turn, points) = match item {
            Item::Object(own) => {
                (self.objects.get(own)?.turn(), corners(&level.parts[level.objects.get(own)?.clone()]))
            }
            Item::Prop(own) => (self.obstacles.get(own)?.turn(), corners(&level.obstacles.get(own)?.parts)),
            Item::Door(own) => {
                let door = self.doors.get(own)?;
                (heading(vec3(door.from), vec3(door.to)), level.doors.get(own)?.leaf.triangles.concat())
            }
            Item::Mover(own) => line(level.movers.get(own)?.track.clone())?,
            Item::Zone(own) => line(level.zones.get(own)?.points.clone())?,
            Item::Link(own) => line(level.links.get(own)?.ends().into())?,
            Item::Check(own) => line(level.checks.get(own).map(|check| vec![check.from, check.to])?)?,
            Item::Npc(own) => (0.0, vec![level.npcs.get(own)?.start]),
        };
        let rotation = Quat::from_rotation_y(turn.to_radians());
        let unturned = || points.iter().map(|&point| rotation.inverse() * (point - points[0]));
        let (min, max) = (unturned().reduce(Vec3::min)?, unturned().reduce(Vec3::max)?);
        let is_resizable = match item {
            Item::Object(own) => !matches!(self.objects[own], Object::Decor(_)),
            item => matches!(item, Item::Prop(_) | Item::Door(_) | Item::Zone(_)),
        };
        Some(Pose {
            position: (points[0] + rotation * min.midpoint(max).with_y(min.y)).map(rounded),
            turn: rounded(turn),
            size: is_resizable.then(|| (max - min).map(rounded)),
        })
    }

    /// The item may move. A side that has no length stays so.
    pub(super) fn resize(&mut self, item: Item, size: Vec3, level: &Level) -> Result<(), Fault> {
        let pose = self.pose(item, level).and_then(|pose| Some((pose, pose.size?)));
        let (pose, old) = pose.ok_or_else(|| Fault::new("this has no size to change"))?;
        let factors = Vec3::select(old.cmpgt(Vec3::ZERO), size / old, Vec3::ONE);
        if !factors.is_finite() || factors.min_element() <= 0.0 {
            return Err(Fault::new("a size must be more than 0"));
        }
        match item {
            Item::Object(own) => self.objects[own].scale_by(factors),
            Item::Prop(own) => self.obstacles[own].scale_by(factors),
            Item::Door(own) => {
                let door = &mut self.doors[own];
                stretch(door.from, &mut door.to, factors.with_y(1.0));
                door.height = Some(super::values::Positive(rounded(size.y)));
            }
            Item::Zone(own) => {
                let rotation = Quat::from_rotation_y(pose.turn.to_radians());
                let scaled = |&point: &Vec3| rotation * (rotation.inverse() * (point - pose.position) * factors);
                let points = level.zones[own].points.iter().map(|point| pose.position + scaled(point));
                self.areas[own].points = points.map(|point| self.stop(point)).collect();
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn label(&self, item: Item, level: &Level) -> Option<String> {
        let named = |name: &str, kind: &str| if name.is_empty() { kind.to_owned() } else { name.to_owned() };
        Some(match item {
            Item::Object(own) => self.objects.get(own)?.label().to_owned(),
            Item::Prop(own) => format!("{}, carved", self.obstacles.get(own)?.label()),
            Item::Door(own) => named(&self.doors.get(own)?.name, "Door"),
            Item::Mover(own) => named(&self.movers.get(own)?.name, "Mover"),
            Item::Zone(own) => format!("Area of {}", self.areas.get(own)?.kind),
            Item::Link(own) => format!("{:?} link", self.links.get(own)?.kind),
            Item::Check(own) => level.checks.get(own)?.name.clone(),
            Item::Npc(own) => level.npcs.get(own)?.name.clone(),
        })
    }
}

/// Moves the far end of a line, so that its length and its rise change by the factors' X and Y.
fn stretch(from: Triple, to: &mut Triple, factors: Vec3) {
    *to = triple(vec3(from) + (vec3(*to) - vec3(from)) * factors.with_z(factors.x));
}

impl Object {
    fn label(&self) -> &str {
        match self {
            Self::Ground(_) => "Ground",
            Self::Terrain(_) => "Terrain",
            Self::Continent(_) => "Continent",
            Self::Box(_) => "Box",
            Self::Roof(_) => "Roof",
            Self::Cylinder(_) => "Cylinder",
            Self::Ramp(_) => "Ramp",
            Self::Stairs(_) => "Stairs",
            Self::Prism(_) => "Prism",
            Self::Wall(_) => "Wall",
            Self::Group(_) => "Group",
            Self::Decor(_) => "Decor",
            Self::Model(schema::Model { path: name, .. })
            | Self::Prefab(schema::Prefab { name, .. })
            | Self::Row(schema::Row { prefab: name, .. }) => name,
        }
    }

    /// The direction of the object's length, in degrees.
    fn turn(&self) -> f32 {
        let along = match *self {
            Self::Wall(schema::Wall { from, to, .. })
            | Self::Ramp(schema::Ramp { from, to, .. })
            | Self::Stairs(schema::Stairs { from, to, .. }) => heading(vec3(from), vec3(to)),
            _ => 0.0,
        };
        along + if let placed!({ turn, .. }) = self { turn.0 } else { 0.0 }
    }

    /// Changes the object's own measurements where it has them, so that the saved file stays readable.
    fn scale_by(&mut self, factors: Vec3) {
        let times = |length: &mut f32, factor: f32| *length = rounded(*length * factor);
        match self {
            Self::Box(schema::Block { size, .. }) | Self::Roof(schema::Block { size, .. }) => {
                let sides = [&mut size.0, &mut size.1, &mut size.2];
                sides.into_iter().zip(factors.to_array()).for_each(|(side, factor)| times(&mut side.0, factor));
            }
            Self::Ground(schema::Ground { size, .. }) => {
                times(&mut size.0.0, factors.x);
                times(&mut size.1.0, factors.z);
            }
            Self::Cylinder(cylinder) => {
                let across = if factors.x == 1.0 { factors.z } else { factors.x };
                cylinder.top_radius.iter_mut().chain([&mut cylinder.radius]).for_each(|own| times(&mut own.0, across));
                times(&mut cylinder.height.0, factors.y);
            }
            Self::Wall(wall) => {
                stretch(wall.from, &mut wall.to, factors);
                wall.openings.iter_mut().for_each(|opening| times(&mut opening.at.0, factors.x));
                times(&mut wall.height.0, factors.y);
                times(&mut wall.thickness.get_or_insert(super::shapes::DEFAULT_WALL_THICKNESS).0, factors.z);
            }
            Self::Ramp(schema::Ramp { from, to, width, .. }) | Self::Stairs(schema::Stairs { from, to, width, .. }) => {
                stretch(*from, to, factors);
                times(&mut width.0, factors.z);
            }
            other => {
                if let placed!({ scale, .. }) = other {
                    *scale = Scale::ByAxis((Vec3::from(*scale) * factors).to_array().map(Number).into());
                }
            }
        }
    }
}
