//! Rapier's colliders as level geometry.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry;
use bevy_rapier3d::prelude::*;

use super::shapes::define_parts_of;
use crate::plugin::geometry::{NavSource, ShapeUse};

/// Bakes Rapier's fixed colliders, and carves those of dynamic and kinematic bodies. Sensors and disabled colliders are
/// left out. Add it with [`NavSourcePlugin`](crate::plugin::NavSourcePlugin).
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RapierColliders {
    /// Only the colliders that are members of one of these groups count. The default is every group.
    pub groups: Group,
}

impl Default for RapierColliders {
    fn default() -> Self {
        Self::in_groups(Group::ALL)
    }
}

impl RapierColliders {
    /// The colliders of some collision groups.
    pub fn in_groups(groups: Group) -> Self {
        Self { groups }
    }
}

#[derive(SystemParam)]
pub struct Bodies<'w, 's> {
    solid: Query<'w, 's, Option<&'static CollisionGroups>, (Without<Sensor>, Without<ColliderDisabled>)>,
    bodies: Query<'w, 's, &'static RigidBody>,
    parents: Query<'w, 's, &'static ChildOf>,
    scales: Query<'w, 's, (&'static ColliderScale, &'static GlobalTransform)>,
}

impl NavSource for RapierColliders {
    type Shape = Collider;
    type Context = Bodies<'static, 'static>;

    fn parts(&self, entity: Entity, collider: &Collider, context: &Bodies) -> Vec<Vec<[Vec3; 3]>> {
        // The plugin applies the transform's own scale.
        let scale = context.scales.get(entity).map_or(Vec3::ONE, |(scale, transform)| match *scale {
            ColliderScale::Relative(scale) => scale,
            ColliderScale::Absolute(scale) => scale / transform.scale(),
        });
        let mut parts = parts_of(&*collider.as_unscaled_typed_shape().to_shared_shape());
        parts.iter_mut().flatten().flatten().for_each(|corner| *corner *= scale);
        parts
    }

    fn use_of(&self, entity: Entity, context: &Bodies) -> ShapeUse {
        let groups = context.solid.get(entity).map(|groups| groups.copied().unwrap_or_default().memberships);
        let lineage = std::iter::once(entity).chain(context.parents.iter_ancestors(entity));
        match context.bodies.iter_many(lineage).next() {
            _ if !groups.is_ok_and(|groups| groups.intersects(self.groups)) => ShapeUse::Ignore,
            None | Some(RigidBody::Fixed) => ShapeUse::Bake,
            Some(_) => ShapeUse::Carve,
        }
    }
}

define_parts_of!();
