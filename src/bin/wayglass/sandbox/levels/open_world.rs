//! Bakes a streamed level into a file in memory, and has the plugin load the tiles round the camera from it.

use std::sync::Arc;

use wayglass::streaming::{BakeCache, OpenWorld};

use super::current::{CurrentLevel, LevelRevision};
use super::entities::LevelEntities;
use crate::sandbox::prelude::*;

/// How far round the camera's focus tiles are kept, in metres.
const ANCHOR_RADIUS: f32 = 100.0;

#[derive(Resource, Default)]
pub struct OpenWorldBake {
    pub job: Job<Result<OpenWorld, String>>,
    /// With this, an edit bakes only the tiles that it touched.
    cache: Arc<BakeCache>,
    is_outdated: bool,
}

pub fn bake(
    (current, revision, settings): (Res<CurrentLevel>, Res<LevelRevision>, Res<BakeSettings>),
    mut bake: ResMut<OpenWorldBake>,
    mut notice: ResMut<Notice>,
    mut entities: LevelEntities,
) {
    match bake.job.take() {
        Some(Ok(world)) => {
            entities.clear();
            entities.spawn((NavOpenWorld::new(world), NavAnchor::new(ANCHOR_RADIUS)));
        }
        Some(Err(error)) => notice.error(format!("The level was not baked: {error}.")),
        None => {}
    }
    bake.is_outdated |= revision.is_changed() || settings.is_changed();
    if current.is_streamed() && !bake.job.is_running() && std::mem::take(&mut bake.is_outdated) {
        let (level, cache) = (floor_of(&current.level, *settings), bake.cache.clone());
        bake.job = Job::start_in_slices(|progress| async move {
            let file = level.bake_file_in_slices(&cache, &progress).await.map_err(|error| error.to_string());
            Some(file.and_then(|file| OpenWorld::from_bytes(file.bytes).map_err(|error| error.to_string())))
        });
    }
}

/// The level without what the plugin adds to the loaded tiles.
fn floor_of(level: &Level, settings: BakeSettings) -> Level {
    let mut floor = level.clone();
    (floor.obstacles, floor.doors, floor.movers, floor.links) = default();
    floor.settings = settings.with_mesh_only(true);
    floor
}

pub fn follow_camera(camera: Single<&PanOrbitCamera>, mut anchors: Query<&mut Transform, With<NavAnchor>>) {
    for mut anchor in anchors.iter_mut().filter(|anchor| anchor.translation != camera.focus) {
        anchor.translation = camera.focus;
    }
}

pub fn open_world_banner(
    InMut(ui): InMut<Ui>,
    bake: Res<OpenWorldBake>,
    open: Query<&NavOpenWorld>,
    pathfinder: Res<Pathfinder>,
) {
    if let Some(done) = bake.job.fraction() {
        theme::banner(ui, "Baking the open world…", |ui| _ = ui.add(egui::ProgressBar::new(done).show_percentage()));
    } else if let Ok(open) = open.single() {
        let (loaded, all) = (pathfinder.world().tile_count(), open.world.tile_count());
        let megabytes = (pathfinder.world().mesh_bytes() + open.world.resident_bytes()) as f32 / 1e6;
        theme::banner(ui, format!("{loaded} of {all} tiles in memory, {megabytes:.1} MB"), |_| ());
    }
}
