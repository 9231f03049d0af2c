//! Brings a file's coordinates to metres with Y up.

use glam::{Affine3A, Mat3, Vec3};

use super::{Expectation, Level, Route};
use crate::common::settings::BakeSettings;

/// Which axis is up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub enum UpAxis {
    /// As in glTF and Bevy.
    #[default]
    Y,
    /// As in Blender. The file's (x, y, z) becomes (x, z, −y).
    Z,
}

/// How a file's coordinates become metres with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Metres for each of the file's units: 0.01 for centimetres.
    pub scale: f32,
    /// Which of the file's axes is up.
    pub up: UpAxis,
    /// Whether to turn every face inside out, for a file whose fronts are clockwise.
    pub flip: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: UpAxis::Y, flip: false }
    }
}

impl LoadOptions {
    /// Sets [`scale`](Self::scale).
    pub fn with_scale(mut self, scale: f32) -> Self {
        self.scale = scale;
        self
    }

    /// Sets [`up`](Self::up).
    pub fn with_up(mut self, up: UpAxis) -> Self {
        self.up = up;
        self
    }

    /// Sets [`flip`](Self::flip).
    pub fn with_flip(mut self, flip: bool) -> Self {
        self.flip = flip;
        self
    }

    pub(crate) fn transform(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.scale)) * self.up.to_y_up()
    }
}

impl UpAxis {
    pub(crate) fn to_y_up(self) -> Affine3A {
        match self {
            Self::Y => Affine3A::IDENTITY,
            Self::Z => Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y)),
        }
    }
}

impl Level {
    /// Applies the options to every position and length that the level's file gave in its own units.
    pub(crate) fn convert(&mut self, options: &LoadOptions) {
        self.load_options = *options;
        let transform = options.transform();
        let convert = |point: &mut Vec3| *point = transform.transform_point3(*point);
        let leaves = self.doors.iter_mut().map(|door| &mut door.leaf);
        let parts =
            self.parts.iter_mut().chain(leaves).chain(self.movers.iter_mut().flat_map(|mover| &mut mover.parts));
        for triangle in parts.flat_map(|part| &mut part.triangles) {
            triangle.iter_mut().for_each(convert);
            if options.flip {
                triangle.swap(1, 2);
            }
        }
        self.models.iter_mut().for_each(|model| model.is_reversed ^= options.flip);
        // The bounds are in the file's coordinates, unlike the agent's size.
        if let Some(mut corners) = self.settings.bounds {
            corners.iter_mut().for_each(convert);
            self.settings = self.settings.with_bounds(corners[0], corners[1]);
        }
        self.doors.iter_mut().for_each(|door| convert(&mut door.hinge));
        self.movers.iter_mut().flat_map(|mover| &mut mover.track).for_each(convert);
        for zone in &mut self.zones {
            zone.points.iter_mut().for_each(convert);
            zone.width.iter_mut().chain([&mut zone.depth]).for_each(|size| *size *= options.scale);
        }
        self.places.values_mut().chain(&mut self.hiding_spots).for_each(convert);
        self.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]).for_each(convert);
        for check in &mut self.checks {
            [&mut check.from, &mut check.to].into_iter().for_each(convert);
            if let Expectation::Under(length) = &mut check.must_be {
                *length *= options.scale;
            }
        }
        self.areas.iter_mut().flat_map(|area| &mut area.corners).for_each(convert);
        if let Some(ready_made) = &mut self.ready_made {
            ready_made.scale(options.scale);
            let BakeSettings { cell, tile, .. } = &mut self.settings;
            cell.iter_mut().chain(tile).for_each(|size| *size *= options.scale);
        }
        for npc in &mut self.npcs {
            npc.route.points_mut().into_iter().chain([&mut npc.start]).for_each(convert);
            if let Route::Wander { radius, .. } = &mut npc.route {
                *radius *= options.scale;
            }
        }
    }
}
