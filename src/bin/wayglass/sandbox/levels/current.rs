//! The level that is open.

use std::path::{Path, PathBuf};

use bevy::ecs::system::SystemParam;
use wayglass::level::{Draft, LoadOptions, Part};
use wayglass::slices::pause;
use wayglass::{Neighbours, SearchOptions};

use super::gltf_materials::GltfMaterials;
use crate::cli::Failure;
use crate::sandbox::prelude::*;

/// The open level, and how it is to be shown at first.
///
/// Bevy marks it as changed only when another level is opened. An edit or a reload marks [`LevelRevision`] instead.
#[derive(Resource)]
pub struct CurrentLevel {
    pub level: Level,
    /// A file, or the name of a built-in scene.
    pub source: PathBuf,
    pub load_options: LoadOptions,
    /// The level's editable form as it was loaded, or the reason why it has none.
    pub draft: Result<Draft, String>,
    /// The bake settings that the file itself gives, without those of the command line.
    pub file_settings: BakeSettings,
    /// The area costs that the file itself gives.
    pub file_costs: Filter,
    pub materials: GltfMaterials,
    /// The corners of the level's bounding box, as it was loaded.
    pub min: Vec3,
    pub max: Vec3,
    pub seed: u64,
    pub suggested_algorithm: Algorithm,
    pub search_options: SearchOptions,
    pub suggested_overlays: Vec<OverlayKind>,
    pub initial_view: InitialView,
}

/// Bevy marks this as changed whenever the level is opened, edited or reloaded.
#[derive(Resource, Default)]
pub struct LevelRevision;

/// Sent when the open level has been read again from its files. The camera, the NPCs and the settings stay.
#[derive(Message)]
pub struct LevelReloaded;

/// The open level, and what the plugin has baked from it.
#[derive(SystemParam)]
pub struct BakedLevel<'w> {
    pub current: Res<'w, CurrentLevel>,
    pub pathfinder: Res<'w, Pathfinder>,
    pub state: Res<'w, BakeState>,
}

impl BakedLevel<'_> {
    /// In the frame in which a level is opened, the state is still that of the level before.
    pub fn is_ready(&self) -> bool {
        *self.state == BakeState::Ready && !self.current.is_changed()
    }
}

/// A run condition: the level has been opened or reloaded, and not merely edited.
pub fn is_level_replaced(current: Res<CurrentLevel>, mut reloads: MessageReader<LevelReloaded>) -> bool {
    reloads.read().count() > 0 || current.is_changed()
}

impl CurrentLevel {
    /// Takes the algorithm, the search options and the overlays from the level's own suggestions.
    pub async fn new(level: Level, source: &Path, load_options: LoadOptions, seed: u64) -> Result<Self, Failure> {
        pause().await;
        let draft = Draft::open_in_slices(source, &load_options).await.map_err(|error| error.to_string());
        let materials = GltfMaterials::load(&level).await;
        let suggestions = &level.suggestions;
        let mut search_options = SearchOptions::default();
        search_options.neighbours = if suggestions.four_neighbours { Neighbours::Four } else { Neighbours::Eight };
        Ok(Self {
            suggested_algorithm: suggestions.algorithm.as_deref().map(str::parse).transpose()?.unwrap_or_default(),
            suggested_overlays: suggested_overlays(&level)?,
            draft,
            materials,
            file_settings: level.settings,
            file_costs: level.costs,
            min: vertices(&level.parts).reduce(Vec3::min).unwrap_or(Vec3::NEG_ONE),
            max: vertices(&level.parts).reduce(Vec3::max).unwrap_or(Vec3::ONE),
            level,
            source: source.to_owned(),
            load_options,
            seed,
            search_options,
            initial_view: default(),
        })
    }

    pub fn is_built_in(&self) -> bool {
        Level::built_in_names().chain(Level::open_world_names()).any(|name| self.source.as_os_str() == name)
    }

    /// Makes a scene that the level has just been saved as its source. The scene holds the scale and the settings.
    pub fn adopt_saved_scene(&mut self, path: PathBuf, settings: BakeSettings) {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if self.level.name == name(&self.source) {
            self.level.name = name(&path);
        }
        (self.source, self.load_options, self.file_settings) = (path, default(), settings);
    }

    /// Every file that the level was read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let own = Some(self.source.as_path()).filter(|source| source.extension().is_some());
        own.into_iter().chain(self.level.models.iter().map(|model| &*model.path)).chain(self.materials.files())
    }

    /// The points that the camera frames: the vertices, or else the bounding box, clamped to the bake's bounds.
    pub fn framed_points(&self, settings: &BakeSettings) -> impl Iterator<Item = Vec3> + Clone {
        let bounding_box = [self.min, self.max];
        let [min, max] = settings.bounds.unwrap_or(bounding_box);
        let fallback = bounding_box.into_iter().filter(|_| self.level.parts.is_empty());
        vertices(&self.level.parts).chain(fallback).map(move |point| point.max(min).min(max))
    }

    /// Whether the level is baked into a file, from which only the tiles in use are loaded.
    pub fn is_streamed(&self) -> bool {
        self.level.suggestions.stream && self.level.ready_made.is_none()
    }

    /// The parts that the plugin bakes. A level that is streamed or ready-made has none.
    pub fn baked_parts(&self) -> impl Iterator<Item = &Part> {
        self.level.parts.iter().filter(|part| part.solid && self.level.ready_made.is_none() && !self.is_streamed())
    }

    /// A copy of the triangles of those parts, for a job.
    pub fn baked_triangles(&self) -> Vec<Triangle> {
        self.baked_parts().flat_map(|part| part.triangles_to_bake().into_owned()).collect()
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The radius of the level's bounding sphere, and at least a metre.
    pub fn radius(&self) -> f32 {
        (self.min.distance(self.max) / 2.0).max(1.0)
    }

    pub fn window_title(&self) -> String {
        format!("{} – wayglass", self.level.name.replace(char::is_control, " "))
    }
}

pub fn vertices(parts: &[Part]) -> impl Iterator<Item = Vec3> + Clone {
    parts.iter().flat_map(|part| part.triangles.as_flattened()).copied()
}

/// The overlays that the scene names, or else those that have something to show.
fn suggested_overlays(level: &Level) -> Result<Vec<OverlayKind>, String> {
    let Some(names) = &level.suggestions.overlays else {
        let links = (!level.links.is_empty()).then_some(OverlayKind::Library(Overlay::Links));
        let places = (!level.areas.is_empty()).then_some(OverlayKind::Places);
        return Ok([OverlayKind::Library(Overlay::Paths)].into_iter().chain(links).chain(places).collect());
    };
    let known: Vec<&str> = OverlayKind::names().collect();
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(unknown) => Err(format!("the scene suggests the overlay {unknown:?}; choose from {}", known.join(", "))),
        None => Ok(OverlayKind::from_names(names)),
    }
}
