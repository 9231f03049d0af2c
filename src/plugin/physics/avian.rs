//! Avian's colliders as level geometry.

use avian3d::parry;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::world_serialization::WorldAssetRoot;

use super::shapes::define_parts_of;
use crate::plugin::geometry::{NavSource, NewGeometry, ShapeUse};

/// Bakes Avian's static colliders, and carves those of dynamic and kinematic bodies. Sensors and disabled colliders are
/// left out. Add it with [`NavSourcePlugin`](crate::plugin::NavSourcePlugin).
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AvianColliders {
    /// Only the colliders that are members of one of these layers count. The default is every layer.
    pub layers: LayerMask,
}

impl Default for AvianColliders {
    fn default() -> Self {
        Self::on_layers(LayerMask::ALL)
    }
}

impl AvianColliders {
    /// The colliders of some layers.
    pub fn on_layers(layers: impl Into<LayerMask>) -> Self {
        Self { layers: layers.into() }
    }
}

type Unfinished = Or<(With<ColliderConstructor>, With<ColliderConstructorHierarchy>)>;

#[derive(SystemParam)]
pub struct Bodies<'w, 's> {
    solid: Query<'w, 's, Option<&'static CollisionLayers>, (Without<Sensor>, Without<ColliderDisabled>)>,
    bodies: Query<'w, 's, &'static RigidBody>,
    parents: Query<'w, 's, &'static ChildOf>,
    unfinished: Query<'w, 's, (Option<&'static Mesh3d>, Option<&'static WorldAssetRoot>), Unfinished>,
    server: Option<Res<'w, AssetServer>>,
}

impl NavSource for AvianColliders {
    type Shape = Collider;
    type Context = Bodies<'static, 'static>;

    /// Avian scales a collider only in its next step, so the transform's scale is applied to the shape as it was given.
    fn parts(&self, _: Entity, collider: &Collider, _: &Bodies) -> Vec<Vec<[Vec3; 3]>> {
        parts_of(&**collider.shape())
    }

    fn use_of(&self, entity: Entity, context: &Bodies) -> ShapeUse {
        let layers = context.solid.get(entity).map(|layers| layers.copied().unwrap_or_default().memberships);
        let lineage = std::iter::once(entity).chain(context.parents.iter_ancestors(entity));
        match context.bodies.iter_many(lineage).next() {
            _ if !layers.is_ok_and(|layers| layers & self.layers != LayerMask::NONE) => ShapeUse::Ignore,
            None | Some(RigidBody::Static) => ShapeUse::Bake,
            Some(_) => ShapeUse::Carve,
        }
    }

    /// Avian keeps a constructor for ever if its mesh or its scene never comes.
    fn is_loading(&self, context: &Bodies) -> bool {
        context.unfinished.iter().any(|(mesh, scene)| {
            mesh.is_none_or(|mesh| context.may_come(&mesh.0)) && scene.is_none_or(|scene| context.may_come(&scene.0))
        })
    }
}

impl Bodies<'_, '_> {
    fn may_come<A: Asset>(&self, handle: &Handle<A>) -> bool {
        *handle != Handle::default()
            && !self.server.as_ref().is_some_and(|server| server.load_state(handle).is_failed())
    }
}

/// A collider that is yet to be made outdates its map already.
pub(crate) fn notice_constructor(
    added: On<Add, (ColliderConstructor, ColliderConstructorHierarchy)>,
    source: Option<Res<AvianColliders>>,
    context: Bodies,
    mut new: NewGeometry,
) {
    if source.is_some_and(|source| source.use_of(added.entity, &context) == ShapeUse::Bake) {
        new.add(added.entity);
    }
}

define_parts_of!();
