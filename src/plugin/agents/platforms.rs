//! Platforms that agents ride.

use bevy::prelude::*;

use super::crowds::Crowds;
use super::transforms::ParentTransforms;
use crate::plugin::maps::Membership;
use crate::world::Platform;

/// A lift or a ferry. Move the entity yourself, and keep [`stays_for`](Self::stays_for) up to date.
///
/// The entity's transform is the deck's frame, and the platform's stops are in world space. The entity and its
/// descendants are left out of the bake. Platforms are for 3D maps only.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone)]
#[type_path = "wayglass::plugin::platforms"]
#[require(Transform)]
#[non_exhaustive]
pub struct NavPlatform {
    /// Its deck and its stops.
    pub platform: Platform,
    /// How many more seconds it is sure to stand still. Agents step on and off only if that is time enough.
    pub stays_for: f32,
}

impl NavPlatform {
    /// A platform that is not standing still yet.
    pub fn new(platform: Platform) -> Self {
        Self { platform, stays_for: 0.0 }
    }
}

pub(super) fn move_platforms(
    platforms: Query<(Entity, &NavPlatform, &Transform)>,
    parents: ParentTransforms,
    membership: Membership,
    mut crowds: ResMut<Crowds>,
) {
    for (entity, NavPlatform { platform, stays_for }, transform) in &platforms {
        if let Some(map) = crowds.maps.get_mut(&membership.map_of(entity)) {
            map.crowd.move_platform(platform, parents.of(entity) * transform.compute_affine(), *stays_for);
        }
    }
}
