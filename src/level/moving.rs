//! The parts of a level that move: doors, and carts on tracks.

use glam::{Affine3A, Quat, Vec3};

use super::{Part, transformed};
use crate::common::solids::cuboid;

/// An obstacle that is there only while it is shut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// What it is called.
    pub name: String,
    /// Its shape when it is shut.
    pub leaf: Part,
    /// The foot of the edge that it swings about.
    pub hinge: Vec3,
    /// Whether it is open at first.
    pub is_open: bool,
    /// After how many seconds it opens or shuts by itself, again and again.
    pub every: Option<f32>,
}

impl Door {
    /// Whether it is open after this many seconds, if nobody has touched it.
    pub fn is_open_at(&self, seconds: f64) -> bool {
        self.is_open != self.every.is_some_and(|every| (seconds / f64::from(every)) as u64 % 2 == 1)
    }
}

/// An obstacle that runs along a track, such as a cart or a platform.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// What it is called.
    pub name: String,
    /// Its shape about its own origin, with +X along the track.
    pub parts: Vec<Part>,
    /// The points that its origin runs through, to the last and back.
    pub track: Vec<Vec3>,
    /// In metres a second.
    pub speed: f32,
    /// How many seconds it waits at each end.
    pub pause: f32,
}

impl Mover {
    /// Where it is after this many seconds.
    pub fn transform_at(&self, seconds: f64) -> Affine3A {
        let length: f32 = self.track.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let (speed, pause) = (f64::from(self.speed), f64::from(self.pause));
        let one_way = pause + f64::from(length) / speed;
        let travelled = ((seconds % one_way - pause) * speed).max(0.0) as f32;
        let distance = if seconds % (2.0 * one_way) < one_way { travelled } else { length - travelled };
        // Like a wagon on two axles, it takes bends gradually.
        let along = self.point_at(distance + 1.0) - self.point_at(distance - 1.0);
        Affine3A::from_rotation_translation(Quat::from_rotation_y((-along.z).atan2(along.x)), self.point_at(distance))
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

    /// The box that is baked for it, about its own origin. It is longer than the mover by half a second's travel each
    /// way, so that agents are clear of it until the next bake.
    pub fn obstacle(&self) -> Vec<[Vec3; 3]> {
        let corners =
            || self.parts.iter().filter(|part| part.solid).flat_map(|part| part.triangles.as_flattened()).copied();
        let (bounds, lead) = (corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max)), Vec3::X * self.speed / 2.0);
        bounds.map_or_else(Vec::new, |(min, max)| cuboid(min - lead, max + lead))
    }

    pub(crate) fn obstacle_at(&self, seconds: f64) -> Vec<[Vec3; 3]> {
        transformed(self.obstacle(), self.transform_at(seconds)).collect()
    }
}
