//! The level that is open, and opening another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use wayglass::level::LoadOptions;
use wayglass::plugin::{AreaCosts, CrowdSeed, NavGeometry, NavOverlays, NavReadyMade, Overlay, Rebake};
use wayglass::{Algorithm, Level, NavWorld, Neighbours, Pathfinder, SearchOptions};

use super::Phase;
use super::cutaway::Cutaway;
use super::orders::Notice;
use super::places::ShowPlaces;
use crate::cli::Failure;

pub fn plugin(app: &mut App) {
    app.add_message::<OpenScene>()
        .init_resource::<Revision>()
        .add_systems(Update, (open.in_set(Phase::Open), set_up.in_set(Phase::Populate)));
}

/// How many paths the NPCs' cache holds at first.
pub const CACHE_PATHS: usize = 256;

/// The one overlay that the sandbox draws by itself.
pub const PLACES_OVERLAY: &str = "places";

/// A level, and how it is to be shown at first.
#[derive(Resource)]
pub struct Stage {
    pub level: Level,
    /// A file, or the name of a built-in scene.
    pub source: PathBuf,
    pub load_options: LoadOptions,
    pub min: Vec3,
    pub max: Vec3,
    pub seed: u64,
    pub algorithm: Algorithm,
    pub options: SearchOptions,
    pub overlays: Vec<String>,
    pub cut: Option<f32>,
}

/// It is marked as changed for a new stage, and for each edit. An edit does not mark the [`Stage`] itself.
#[derive(Resource, Default)]
pub struct Revision;

/// Opens a built-in scene or a file, whatever has not been saved.
#[derive(Message)]
pub struct OpenScene(pub PathBuf);

/// An entity that goes when another scene is opened.
#[derive(Component, Default)]
pub struct OfStage;

pub fn overlay_names() -> impl Iterator<Item = &'static str> {
    Overlay::ALL.iter().map(|overlay| overlay.name()).chain([PLACES_OVERLAY, "none"])
}

impl Stage {
    /// A stage that follows the level's own suggestions.
    pub fn new(level: Level, source: &Path, seed: u64) -> Result<Self, Failure> {
        let corners = || level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied();
        let min = corners().reduce(Vec3::min).unwrap_or(Vec3::NEG_ONE);
        let max = corners().reduce(Vec3::max).unwrap_or(Vec3::ONE);

        let suggested = &level.suggestions;
        let algorithm = suggested.algorithm.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let mut options = SearchOptions::default();
        options.neighbours = if suggested.four_neighbours { Neighbours::Four } else { Neighbours::Eight };
        let usual = [("paths", true), ("links", !level.links.is_empty()), (PLACES_OVERLAY, !level.areas.is_empty())];
        let usual = usual.into_iter().filter(|&(_, is_shown)| is_shown).map(|(name, _)| name.to_owned());
        let overlays = suggested.overlays.clone().unwrap_or_else(|| usual.collect());
        if let Some(unknown) = overlays.iter().find(|name| overlay_names().all(|known| known != *name)) {
            let names: Vec<&str> = overlay_names().collect();
            return Err(format!("the scene suggests the overlay {unknown:?}; choose from {}", names.join(", ")).into());
        }
        Ok(Self {
            level,
            source: source.to_owned(),
            load_options: default(),
            min,
            max,
            seed,
            algorithm,
            options,
            overlays,
            cut: None,
        })
    }

    /// Every triangle's corners, or if there are none, those of the bounds.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + Clone {
        let bounds = [self.min, self.max].into_iter().filter(|_| self.level.parts.is_empty());
        self.level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied().chain(bounds)
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn radius(&self) -> f32 {
        (self.min.distance(self.max) / 2.0).max(1.0)
    }
}

fn open(
    mut requests: MessageReader<OpenScene>,
    mut stage: ResMut<Stage>,
    old: Query<Entity, With<OfStage>>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    let Some(OpenScene(source)) = requests.read().last() else { return };
    match Level::load(source).map_err(Failure::from).and_then(|level| Stage::new(level, source, stage.seed)) {
        Ok(new) => {
            *stage = new;
            old.iter().for_each(|entity| commands.entity(entity).despawn());
        }
        Err(error) => notice.complain(error.to_string(), None),
    }
}

/// Hands the level to the plugin.
fn set_up(
    stage: Res<Stage>,
    mut pathfinder: ResMut<Pathfinder>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut commands: Commands,
) {
    let level = &stage.level;
    window.title = format!("{} – wayglass", level.name);
    match &level.ready_made {
        Some(ready_made) => commands.spawn((OfStage, NavReadyMade(Arc::new(ready_made.clone())))),
        None => commands.spawn((OfStage, NavGeometry)),
    };
    // The pathfinder is emptied here, and so must be filled again even if the same level was open before.
    commands.write_message(Rebake);

    pathfinder.set_world(NavWorld::default());
    pathfinder.set_algorithm(stage.algorithm);
    pathfinder.set_cache_capacity(CACHE_PATHS);
    pathfinder.set_options(stage.options.clone()).unwrap_or_else(|error| error!("{error}"));

    let is_named = |name: &str| stage.overlays.iter().any(|named| named == name);
    commands.insert_resource(level.settings);
    commands.insert_resource(AreaCosts(level.costs));
    commands.insert_resource(level.clock.unwrap_or_default());
    commands.insert_resource(CrowdSeed(stage.seed));
    commands.insert_resource(Revision);
    commands.insert_resource(Cutaway(stage.cut));
    commands.insert_resource(ShowPlaces(is_named(PLACES_OVERLAY)));
    commands
        .insert_resource(NavOverlays::showing(Overlay::ALL.iter().copied().filter(|overlay| is_named(overlay.name()))));
}
