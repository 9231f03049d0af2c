//! Turns a [`FlatMesh`] into the components that draw it, with one of two materials that show its vertex colours.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::flat_mesh::FlatMesh;

#[derive(Resource)]
pub struct Materials {
    /// Lit, with no shine.
    pub matte: Handle<StandardMaterial>,
    /// Unlit and translucent.
    overlay: Handle<StandardMaterial>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        Self {
            matte: world.add_asset(StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() }),
            overlay: world.add_asset(StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, ..default() }),
        }
    }
}

#[derive(SystemParam)]
pub struct MeshAssets<'w> {
    pub meshes: ResMut<'w, Assets<Mesh>>,
    pub materials: Res<'w, Materials>,
}

impl MeshAssets<'_> {
    pub fn matte(&mut self, mesh: FlatMesh) -> impl Bundle {
        (Mesh3d(self.meshes.add(mesh.build())), MeshMaterial3d(self.materials.matte.clone()), NoFrustumCulling)
    }

    /// For overlays that fill areas, which gizmos cannot do.
    pub fn overlay(&mut self, mesh: FlatMesh) -> impl Bundle {
        let material = MeshMaterial3d(self.materials.overlay.clone());
        (Mesh3d(self.meshes.add(mesh.build())), material, NotShadowCaster, NoFrustumCulling)
    }
}

/// An entity that belongs to one system, and shows the overlay that this system made last.
#[derive(SystemParam)]
pub struct OverlayMesh<'w, 's> {
    entity: Local<'s, Option<Entity>>,
    assets: MeshAssets<'w>,
    commands: Commands<'w, 's>,
}

impl OverlayMesh<'_, '_> {
    pub fn replace(&mut self, mesh: FlatMesh) {
        let entity = *self.entity.get_or_insert_with(|| self.commands.spawn_empty().id());
        self.commands.entity(entity).insert(self.assets.overlay(mesh));
    }
}
