//! Converts between a game's coordinates and a map's, which are always metres with Y up.

use bevy::math::Affine3A;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::crowd::Crossing;
use crate::pathfinder::Path;

/// Whether the main map is 3D or 2D.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::maps"]
#[non_exhaustive]
pub enum NavSpace {
    /// 3D, in metres, with Y up. An agent faces along its −Z.
    #[default]
    Xyz,
    /// 2D, on the XY plane. An agent faces along its +Y, and keeps its own Z for the order of drawing.
    ///
    /// Every position and velocity is in pixels. Single numbers such as a radius, a speed or a length stay in metres, so
    /// that all the defaults suit a character that is a little less than `pixels_per_metre` wide.
    Xy {
        /// The side of a tile is a good choice.
        pixels_per_metre: f32,
    },
}

impl NavSpace {
    pub(crate) fn is_flat(self) -> bool {
        self != Self::Xyz
    }

    /// A position or a velocity of the game, in the map's coordinates.
    pub fn to_map(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Xyz => vector,
            Self::Xy { pixels_per_metre } => Vec3::new(vector.x, 0.0, -vector.y) / pixels_per_metre,
        }
    }

    /// A position or a velocity of the map, in the game's coordinates.
    pub fn to_game(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Xyz => vector,
            Self::Xy { pixels_per_metre } => Vec3::new(vector.x, -vector.z, vector.y) * pixels_per_metre,
        }
    }

    /// An entity's transform, followed by [`to_map`](Self::to_map).
    pub(crate) fn place(self, transform: Affine3A) -> Affine3A {
        let columns = transform.to_cols_array_2d().map(|column| self.to_map(column.into()).to_array());
        Affine3A::from_cols_array_2d(&columns)
    }

    /// [`to_game`](Self::to_game) as a transform.
    pub(crate) fn transform(self) -> Transform {
        let [x, y, z] = Vec3::AXES.map(|axis| self.to_game(axis));
        Transform::from_matrix(Mat4::from_mat3(Mat3::from_cols(x, y, z)))
    }

    /// Where an entity's feet are on the map, if its origin is at a position in the game.
    pub(crate) fn feet(self, origin: Vec3, origin_height: f32) -> Vec3 {
        if self.is_flat() { self.to_map(origin) } else { origin - Vec3::Y * origin_height }
    }

    /// The reverse of [`feet`](Self::feet), for an entity whose origin was at `old`.
    pub(crate) fn origin(self, feet: Vec3, origin_height: f32, old: Vec3) -> Vec3 {
        if self.is_flat() { self.to_game(feet).with_z(old.z) } else { feet + Vec3::Y * origin_height }
    }

    /// The rotation of an entity that faces along a vector of the game, unless that is straight up or zero.
    pub(crate) fn rotation(self, heading: Vec3) -> Option<Quat> {
        let along = self.to_map(heading).with_y(0.0).try_normalize()?;
        Some(Quat::from_axis_angle(if self.is_flat() { Vec3::Z } else { Vec3::Y }, f32::atan2(-along.x, -along.z)))
    }

    pub(crate) fn path_in_game(self, mut path: Path) -> Path {
        path.waypoints.iter_mut().for_each(|waypoint| *waypoint = self.to_game(*waypoint));
        path
    }

    pub(crate) fn crossing_in_game(self, crossing: Crossing) -> Crossing {
        Crossing { from: self.to_game(crossing.from), to: self.to_game(crossing.to), ..crossing }
    }
}
