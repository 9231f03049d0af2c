//! Shadows and smooth edges, as far as the renderer can afford them.

use bevy::light::{DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

use super::preferences::Preferences;
use super::{Launch, Phase};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, choose).add_systems(Update, apply.run_if(resource_changed::<Quality>).in_set(Phase::Show));
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, serde::Serialize)]
pub enum Quality {
    Low,
    High,
}

fn choose(
    launch: Res<Launch>,
    preferences: Res<Preferences>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut commands: Commands,
) {
    // Bevy does not export the type of this field, so its name has to do.
    let is_software = adapter.is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu");
    commands.insert_resource(launch.quality.or(preferences.quality).unwrap_or(if is_software {
        Quality::Low
    } else {
        Quality::High
    }));
}

fn apply(quality: Res<Quality>, camera: Single<Entity, With<Camera3d>>, mut commands: Commands) {
    let (msaa, filtering, size) = match *quality {
        Quality::Low => (Msaa::Off, ShadowFilteringMethod::Hardware2x2, 1024),
        Quality::High => (Msaa::Sample4, ShadowFilteringMethod::Gaussian, 4096),
    };
    commands.entity(*camera).insert((msaa, filtering));
    commands.insert_resource(DirectionalLightShadowMap { size });
}
