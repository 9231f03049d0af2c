//! The level that is open.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use wayglass::level::{Draft, LoadOptions};
use wayglass::plugin::{AreaCosts, CrowdSeed, NavGeometry, Overlay, Rebake};
use wayglass::{Algorithm, BakeSettings, Filter, Level, NavWorld, Neighbours, Pathfinder, SearchOptions};

use super::Phase;
use super::cutaway::Cutaway;
use super::layers::Layer;
use super::models::Models;
use crate::cli::Failure;

pub fn plugin(app: &mut App) {
    app.init_resource::<Revision>().add_systems(Update, set_up.in_set(Phase::Populate));
}

/// How many paths the NPCs' cache holds at first.
pub const CACHE_PATHS: usize = 256;

/// A level, and how it is to be shown at first.
#[derive(Resource)]
pub struct Stage {
    pub level: Level,
    /// A file, or the name of a built-in scene.
    pub source: PathBuf,
    pub load_options: LoadOptions,
    /// The level as it can be edited, or why it cannot be.
    pub draft: Result<Draft, String>,
    /// The file's own settings and costs, without the command line's.
    pub as_written: (BakeSettings, Filter),
    pub models: Models,
    pub min: Vec3,
    pub max: Vec3,
    pub seed: u64,
    pub algorithm: Algorithm,
    pub options: SearchOptions,
    pub suggested_layers: Vec<Layer>,
    /// Those that `--show` named, which overrule both the scene and the user's earlier choices.
    pub exact_layers: Option<Vec<Layer>>,
    pub cut: Option<f32>,
}

/// It is marked as changed for a new stage, and for each edit or reload. Those do not mark the [`Stage`] itself.
#[derive(Resource, Default)]
pub struct Revision;

/// An entity that goes when another scene is opened.
#[derive(Component, Default)]
pub struct OfStage;

impl Stage {
    /// A stage that follows the level's own suggestions.
    pub fn new(level: Level, source: &Path, load_options: LoadOptions, seed: u64) -> Result<Self, Failure> {
        let corners = || level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied();
        let min = corners().reduce(Vec3::min).unwrap_or(Vec3::NEG_ONE);
        let max = corners().reduce(Vec3::max).unwrap_or(Vec3::ONE);

        let suggested = &level.suggestions;
        let algorithm = suggested.algorithm.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let mut options = SearchOptions::default();
        options.neighbours = if suggested.four_neighbours { Neighbours::Four } else { Neighbours::Eight };
        if let Some(unknown) =
            suggested.overlays.iter().flatten().find(|name| Layer::names().all(|known| known != *name))
        {
            let names: Vec<&str> = Layer::names().collect();
            return Err(format!("the scene suggests the overlay {unknown:?}; choose from {}", names.join(", ")).into());
        }
        let usual = [
            Some(Layer::Plugin(Overlay::Paths)),
            (!level.links.is_empty()).then_some(Layer::Plugin(Overlay::Links)),
            (!level.areas.is_empty()).then_some(Layer::Places),
        ];
        let suggested_layers =
            suggested.overlays.as_deref().map_or(usual.into_iter().flatten().collect(), Layer::named);
        Ok(Self {
            draft: Draft::open(source, &load_options).map_err(|error| error.to_string()),
            models: Models::load(&level),
            as_written: (level.settings, level.costs),
            level,
            source: source.to_owned(),
            load_options,
            min,
            max,
            seed,
            algorithm,
            options,
            suggested_layers,
            exact_layers: None,
            cut: None,
        })
    }

    /// What the level was read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let own = Some(self.source.as_path()).filter(|source| source.extension().is_some());
        own.into_iter().chain(self.level.models.iter().map(|model| &*model.path)).chain(self.models.files())
    }

    /// Every triangle's corners, or if there are none, the stage's own. Those outside a bake's bounds are moved in.
    pub fn corners(&self, settings: &BakeSettings) -> impl Iterator<Item = Vec3> + Clone {
        let own = [self.min, self.max];
        let [min, max] = settings.bounds.unwrap_or(own);
        let corners = self.level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied();
        corners
            .chain(own.into_iter().filter(|_| self.level.parts.is_empty()))
            .map(move |corner| corner.max(min).min(max))
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn radius(&self) -> f32 {
        (self.min.distance(self.max) / 2.0).max(1.0)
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
    window.title = super::window::title(&stage);
    commands.spawn((OfStage, NavGeometry));
    // The pathfinder is emptied here, and so must be filled again even if the same level was open before.
    commands.write_message(Rebake);

    pathfinder.set_world(NavWorld::default());
    pathfinder.set_algorithm(stage.algorithm);
    pathfinder.set_cache_capacity(CACHE_PATHS);
    pathfinder.set_options(stage.options.clone()).unwrap_or_else(|error| error!("{error}"));

    commands.insert_resource(level.settings);
    commands.insert_resource(AreaCosts(level.costs));
    commands.insert_resource(level.clock.unwrap_or_default());
    commands.insert_resource(CrowdSeed(stage.seed));
    commands.insert_resource(Revision);
    commands.insert_resource(Cutaway(stage.cut));
}
