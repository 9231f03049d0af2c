//! The parts of a level that are not baked: props, doors, and carts and platforms on tracks.

use glam::{Affine3A, Vec3};

use super::Part;
use crate::common::door::Key;
use crate::common::link::Link;
use crate::common::math::rotation;
use crate::common::obstacle::{NavObstacle, ObstacleError};
use crate::common::settings::BakeSettings;
use crate::common::solids::cuboid;

/// An obstacle that is carved out of the baked world, so that it is quick to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// The geometry to draw.
    pub parts: Vec<Part>,
    /// The shape to carve.
    pub obstacle: NavObstacle,
}

impl From<NavObstacle> for Prop {
    /// A prop with nothing to draw.
    fn from(obstacle: NavObstacle) -> Self {
        Self { parts: Vec::new(), obstacle }
    }
}

/// An obstacle that is there only while it is shut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// The door's name.
    pub name: String,
    /// The door's geometry when it is shut.
    pub leaf: Part,
    /// The bottom of the edge that the door swings about.
    pub hinge: Vec3,
    /// Whether the door starts open.
    pub is_open: bool,
    /// If this is set, the door opens or shuts by itself at this interval, in seconds.
    pub every: Option<f32>,
    /// Whether NPCs plan through the door while it is shut, and open it.
    pub is_openable: bool,
    /// The key that they need for that.
    pub key: Option<Key>,
}

impl Door {
    /// How long a door stays open after an NPC has come to it, in seconds.
    pub const HELD_OPEN: f64 = 4.0;

    /// The link through the door while it is shut, if NPCs open it.
    pub(crate) fn link(&self, settings: &BakeSettings) -> Option<Link> {
        let leaf = self.is_openable.then(|| self.carving().ok())??;
        Some(Link::through_door(&leaf, self.key, settings))
    }

    /// What the door carves while it is shut.
    pub fn carving(&self) -> Result<NavObstacle, ObstacleError> {
        NavObstacle::around(self.leaf.triangles.as_flattened().iter().copied())
    }

    /// Whether the door is open after this many seconds, if nobody has operated it.
    pub fn is_open_at(&self, seconds: f64) -> bool {
        self.is_open != self.every.is_some_and(|every| (seconds / f64::from(every)) as u64 % 2 == 1)
    }
}

/// An obstacle that runs along a track, such as a cart or a platform.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// The mover's name.
    pub name: String,
    /// The mover's geometry around its own origin, with +X along the track.
    pub parts: Vec<Part>,
    /// The points that the mover's origin travels through, to the last and back again.
    pub track: Vec<Vec3>,
    /// The speed, in metres a second.
    pub speed: f32,
    /// How many seconds the mover waits at each end.
    pub pause: f32,
    /// Whether agents ride on it. It then has [a deck](Self::platform), and is no obstacle.
    pub rideable: bool,
}

impl Mover {
    /// The mover's position and rotation after this many seconds.
    pub fn transform_at(&self, seconds: f64) -> Affine3A {
        let (length, speed, pause) = (self.length(), f64::from(self.speed), f64::from(self.pause));
        let one_way = self.one_way_seconds();
        let travelled = ((seconds % one_way - pause) * speed).max(0.0) as f32;
        let distance = if seconds % (2.0 * one_way) < one_way { travelled } else { length - travelled };
        self.transform_along(distance)
    }

    /// How many more seconds the mover stands still, after this many seconds.
    pub fn stays_for(&self, seconds: f64) -> f32 {
        (f64::from(self.pause) - seconds % self.one_way_seconds()).max(0.0) as f32
    }

    pub(crate) fn length(&self) -> f32 {
        self.track.array_windows().map(|[from, to]| from.distance(*to)).sum()
    }

    fn one_way_seconds(&self) -> f64 {
        f64::from(self.pause) + f64::from(self.length()) / f64::from(self.speed)
    }

    pub(crate) fn transform_along(&self, distance: f32) -> Affine3A {
        // Facing from a metre behind to a metre ahead makes the mover turn gradually, like a wagon on two axles.
        let along = self.point_at(distance + 1.0) - self.point_at(distance - 1.0);
        Affine3A::from_rotation_translation(rotation(Vec3::Y, libm::atan2f(-along.z, along.x)), self.point_at(distance))
    }

    fn point_at(&self, mut distance: f32) -> Vec3 {
        for &[from, to] in self.track.array_windows() {
            if distance < from.distance(to) {
                return from.move_towards(to, distance.max(0.0));
            }
            distance -= from.distance(to);
        }
        self.track.last().copied().unwrap_or_default()
    }

    /// The box round the mover, around its own origin. The box is longer by half a second's travel at each
    /// end, so that agents stay clear of the mover until it is carved again.
    pub fn obstacle(&self) -> Vec<[Vec3; 3]> {
        let corners =
            || self.parts.iter().filter(|part| part.solid).flat_map(|part| part.triangles.as_flattened()).copied();
        let bounds = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max));
        let lead = Vec3::X * self.speed / 2.0;
        bounds.map_or_else(Vec::new, |(min, max)| cuboid(min - lead, max + lead))
    }

    /// What the mover carves, around its own origin. It is `None` if the mover is rideable, or has no solid parts.
    pub fn carving(&self) -> Result<Option<NavObstacle>, ObstacleError> {
        match NavObstacle::around(self.obstacle().into_flattened()) {
            Err(ObstacleError::NoArea) => Ok(None),
            carving => carving.map(|carving| Some(carving).filter(|_| !self.rideable)),
        }
    }
}
