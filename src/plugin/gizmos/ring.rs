//! Level circles for agents' overlays. Bevy's own work out every sine anew, which is too slow for thousands a frame.

use bevy::prelude::*;

pub(super) struct Ring(Vec<Vec3>);

impl Ring {
    pub(super) fn new(sides: u8) -> Self {
        let corner = |side: u8| Vec2::from_angle(std::f32::consts::TAU * f32::from(side) / f32::from(sides));
        Self((0..=sides).map(corner).map(|corner| Vec3::new(corner.x, 0.0, corner.y)).collect())
    }

    /// The points of a line strip that closes.
    pub(super) fn round(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
        self.0.iter().map(move |&corner| centre + corner * radius)
    }
}
