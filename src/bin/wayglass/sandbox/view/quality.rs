//! Sets shadows and anti-aliasing to what the renderer can afford.

use bevy::light::{DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::render::renderer::RenderAdapterInfo;

use crate::sandbox::prelude::*;

pub fn choose(
    launch: Res<Launch>,
    preferences: Res<Preferences>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut commands: Commands,
) {
    // Bevy does not export the type of `device_type`, so it is compared by its name.
    let is_software = adapter.is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu");
    let affordable = if is_software { Quality::Low } else { Quality::High };
    commands.insert_resource(launch.quality.or(preferences.quality).unwrap_or(affordable));
}

pub fn apply(quality: Res<Quality>, camera: Single<Entity, With<Camera3d>>, mut commands: Commands) {
    let (msaa, filtering, size) = match *quality {
        Quality::Low => (Msaa::Off, ShadowFilteringMethod::Hardware2x2, 1024),
        Quality::High => (Msaa::Sample4, ShadowFilteringMethod::Gaussian, 4096),
    };
    commands.entity(*camera).insert((msaa, filtering));
    commands.insert_resource(DirectionalLightShadowMap { size });
}
