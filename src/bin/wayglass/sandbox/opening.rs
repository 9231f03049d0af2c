//! Opens a level off the frame. The one that is open stays until the new one has been read.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use wayglass::level::LoadOptions;
use wayglass::plugin::AreaCosts;
use wayglass::{BakeSettings, Level};

use super::editor::{Departure, Leaving};
use super::job::Job;
use super::notice::Notice;
use super::stage::{OfStage, Revision};
use super::watching::{Stamps, Watch};
use super::{Phase, Stage};
use crate::cli::has_extension;

pub fn plugin(app: &mut App) {
    app.add_message::<OpenLevel>().add_message::<Reloaded>().init_resource::<Opening>().add_systems(
        Update,
        (
            (begin, finish).chain().in_set(Phase::Open),
            mention_omissions.in_set(Phase::Populate),
            take_drops.in_set(Phase::Input),
        ),
    );
}

const EXTENSIONS: [&str; 8] = ["ron", "obj", "gltf", "glb", "map", "mesh", "nav", "wgnav"];

pub fn is_level_file(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Opens a built-in scene or a file, whatever has not been saved.
#[derive(Message, Clone)]
pub struct OpenLevel {
    pub source: PathBuf,
    options: LoadOptions,
    /// In place of the level's own.
    settings: Option<Box<BakeSettings>>,
    /// Whether it is the open level again, so that the camera, the NPCs and the settings can stay as they are.
    is_reload: bool,
}

impl OpenLevel {
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), options: default(), settings: None, is_reload: false }
    }

    pub fn again(stage: &Stage) -> Self {
        Self { options: stage.load_options, is_reload: true, ..Self::new(&stage.source) }
    }

    /// The open level, scaled, turned or flipped another way. Bounds would no longer fit it.
    pub fn converted(stage: &Stage, options: LoadOptions, mut settings: BakeSettings) -> Self {
        settings.bounds = None;
        Self {
            options,
            settings: stage.level.ready_made.is_none().then(|| settings.into()),
            ..Self::new(&stage.source)
        }
    }
}

/// The stage has a new level and a new draft, but is not itself new.
#[derive(Message)]
pub struct Reloaded;

#[derive(Resource, Default)]
pub struct Opening {
    job: Job<Result<Stage, String>>,
    /// What is being read, and how its files stood just before.
    pub under_way: Option<(OpenLevel, Stamps)>,
    /// Why the last level did not open, until the user has dismissed that.
    pub failure: Option<String>,
    /// Whether a file is being dragged over the window.
    pub is_hovered: bool,
}

fn take_drops(mut drops: MessageReader<FileDragAndDrop>, mut opening: ResMut<Opening>, mut leaving: ResMut<Leaving>) {
    let mut dropped = Vec::new();
    for drop in drops.read() {
        opening.is_hovered = matches!(drop, FileDragAndDrop::HoveredFile { .. });
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            dropped.push(path_buf);
        }
    }
    // A model may come with its buffers and textures.
    if let Some(&path) = dropped.iter().find(|path| is_level_file(path)).or(dropped.first()) {
        leaving.to = Some(Departure::Open(OpenLevel::new(path)));
    }
}

fn begin(mut requests: MessageReader<OpenLevel>, stage: Res<Stage>, mut opening: ResMut<Opening>) {
    let Some(request) = requests.read().last() else { return };
    let (OpenLevel { source, options, .. }, seed) = (request.clone(), stage.seed);
    opening.under_way = Some((request.clone(), Stamps::of(stage.files().chain([source.as_path()]))));
    opening.job = Job::start(move |_| {
        let level = Level::load_with(&source, &options).map_err(|error| error.to_string());
        let stage = |level| Stage::new(level, &source, options, seed);
        Some(level.and_then(|level| stage(level).map_err(|error| format!("{}: {error}", source.display()))))
    });
}

fn finish(
    (mut opening, mut watch): (ResMut<Opening>, ResMut<Watch>),
    mut stage: ResMut<Stage>,
    old: Query<Entity, With<OfStage>>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    let result = opening.job.take();
    let is_over = !opening.job.is_running();
    let Some((request, stamps)) = opening.under_way.take_if(|_| is_over) else { return };
    opening.failure = None;
    match result.unwrap_or_else(|| Err(format!("{}: reading it failed", request.source.display()))) {
        Ok(new) if request.is_reload && is_of_a_size(&stage, &new) => {
            notice.say(format!("Reloaded {}.", new.level.name));
            reload(stage.bypass_change_detection(), new, &mut commands);
        }
        Ok(mut new) => {
            new.level.settings = request.settings.map_or(new.level.settings, |settings| *settings);
            *stage = new;
            old.iter().for_each(|entity| commands.entity(entity).despawn());
        }
        Err(failure) => opening.failure = Some(failure),
    }
    if opening.failure.is_none() || request.is_reload {
        *watch = Watch::of(&stage, &stamps);
    }
}

fn mention_omissions(stage: Res<Stage>, mut notice: ResMut<Notice>) {
    let missing = stage.models.missing_textures();
    let textures = (missing > 0).then(|| format!("{missing} of its textures cannot be found or read"));
    let omissions: Vec<String> = stage.level.warnings.iter().take(2).cloned().chain(textures).collect();
    if !omissions.is_empty() {
        notice.say(format!("{}: {}.", stage.level.name, omissions.join("; ")));
    }
}

/// Whether the camera and the sky still suit. They do not once a level has been exported in other units.
fn is_of_a_size(old: &Stage, new: &Stage) -> bool {
    let (smaller, larger) = (old.radius().min(new.radius()), old.radius().max(new.radius()));
    larger < 4.0 * smaller && old.centre().distance(new.centre()) < 2.0 * larger
}

/// Settings and costs that the user has changed stand, unless the file's own have changed too.
fn reload(stage: &mut Stage, mut new: Stage, commands: &mut Commands) {
    let (settings, costs) = stage.as_written;
    match new.level.settings == settings {
        true => new.level.settings = stage.level.settings,
        false => commands.insert_resource(new.level.settings),
    }
    match new.level.costs == costs {
        true => new.level.costs = stage.level.costs,
        false => commands.insert_resource(AreaCosts(new.level.costs)),
    }
    *stage = new;
    commands.insert_resource(Revision);
    commands.write_message(Reloaded);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_files_that_are_dropped_together_the_level_is_opened() {
        let mut app = App::new();
        app.add_message::<FileDragAndDrop>().init_resource::<Opening>().init_resource::<Leaving>();
        for name in ["castle.bin", "château fort.GLTF", "stone.png"] {
            let dropped = FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: name.into() };
            app.world_mut().write_message(dropped);
        }
        app.add_systems(Update, take_drops).update();
        let Some(Departure::Open(request)) = &app.world().resource::<Leaving>().to else { panic!("nothing opens") };
        assert_eq!(request.source, Path::new("château fort.GLTF"));
    }
}
