//! Loads levels. Later levels load in the background, and the open level stays until the new one has been read.

use std::path::PathBuf;

use wayglass::level::LoadOptions;
use wayglass::plugin::AreaCosts;
use wayglass::slices::finish;
use wayglass::{BakeError, Progress};

use super::current::{CurrentLevel, LevelReloaded, LevelRevision};
use super::entities::DespawnWithLevel;
use super::file_watcher::{FileStamps, FileWatcher};
use crate::cli::{Failure, Options, on_refusal};
use crate::sandbox::prelude::*;

/// The most warnings that fit in the status line.
const MAX_WARNINGS: usize = 2;

/// A built-in scene or a file to open. Pass it to `LeaveRequest::open`, which protects unsaved edits.
pub struct OpenLevel {
    pub source: PathBuf,
    options: LoadOptions,
    /// Bake settings to use in place of the level's own.
    settings: Option<Box<BakeSettings>>,
    is_reload: bool,
}

impl OpenLevel {
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), options: default(), settings: None, is_reload: false }
    }

    /// Reads the open level again, and keeps the camera, the NPCs and the settings.
    pub fn reload(current: &CurrentLevel) -> Self {
        Self { options: current.load_options, is_reload: true, ..Self::new(&current.source) }
    }

    /// Opens the open level with another scale, up axis or winding. The bake's bounds would no longer fit, so they go.
    pub fn converted(current: &CurrentLevel, options: LoadOptions, mut settings: BakeSettings) -> Self {
        settings.bounds = None;
        let settings = current.level.ready_made.is_none().then(|| settings.into());
        Self { options, settings, ..Self::new(&current.source) }
    }
}

#[derive(Resource, Default)]
pub struct LevelLoader {
    job: Job<Result<CurrentLevel, String>>,
    /// The request that is being loaded, and its files' stamps from just before the load.
    request: Option<(OpenLevel, FileStamps)>,
    /// Why the last level did not open, until the user dismisses the message.
    pub failure: Option<String>,
    /// Whether a file is being dragged over the window.
    pub is_file_hovered: bool,
    /// The file that a page's address names, until the user gives it to the page.
    awaited: Option<PathBuf>,
}

impl LevelLoader {
    pub fn is_loading(&self) -> bool {
        self.request.is_some()
    }

    /// Starts to read a level, in place of any other that is being read.
    pub(super) fn start(&mut self, request: OpenLevel, current: &CurrentLevel) {
        let (source, options, seed) = (request.source.clone(), request.options, current.seed);
        self.request = Some((request, FileStamps::of(current.files().chain([source.as_path()]))));
        self.job = Job::start_in_slices(|_| async move {
            let with_source = |error| format!("{}: {error}", source.display());
            Some(match Level::load_in_slices(&source, &options).await {
                Ok(level) => CurrentLevel::new(level, &source, options, seed).await.map_err(with_source),
                Err(error) => Err(error.to_string()),
            })
        });
    }

    /// Asks for the file that a page's address names. The address's view is shown once it is opened.
    #[cfg(target_family = "wasm")]
    pub fn await_file(&mut self, name: &std::path::Path) {
        let advice = "If it is a file that you have, drop it here, and it opens with the same view";
        self.failure = Some(format!("The address names {name:?}, which is not a built-in scene. {advice}."));
        self.awaited = Some(name.to_owned());
    }
}

/// Loads the level that the command line names, and refuses one that would fail only once the window was open.
pub fn load_first_level(launch: &Launch, options: &Options) -> Result<CurrentLevel, Failure> {
    // Only X11 can be known to be missing before a window is tried.
    let may_have_display = !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some();
    // The window offers a fix for a level that is too large to bake.
    let offers_fixes = launch.is_interactive() && may_have_display;
    let level = Level::load_with(&launch.level, &options.load_options())?;
    let mut current = finish(CurrentLevel::new(level, &launch.level, options.load_options(), options.seed))?;
    options.apply_to(&mut current.level, &launch.level)?;
    if current.level.settings.mesh_only != current.file_settings.mesh_only {
        current.level.settings.mesh_only = current.file_settings.mesh_only;
        crate::cli::warn("the sandbox keeps the grid too, so that the two can be compared");
    }
    // A bake that is cancelled from the start makes all its checks and nothing else.
    let cancelled = Progress::default();
    cancelled.cancel();
    match current.level.bake_with_progress(&cancelled) {
        Ok(_) | Err(BakeError::Cancelled) => {}
        Err(BakeError::TooLarge { .. }) if offers_fixes => {}
        Err(error) => return Err(on_refusal(&error, &current.level, options)),
    }
    let search_options = options.search.for_level(&current.level)?;
    Ok(CurrentLevel { search_options, initial_view: launch.view.clone(), ..current })
}

pub fn finish_loading(
    mut loader: ResMut<LevelLoader>,
    mut watcher: ResMut<FileWatcher>,
    mut current: ResMut<CurrentLevel>,
    old_entities: Query<Entity, With<DespawnWithLevel>>,
    launch: Res<Launch>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    let result = loader.job.take();
    let is_finished = !loader.job.is_running();
    let Some((request, stamps)) = loader.request.take_if(|_| is_finished) else { return };
    loader.failure = None;
    match result.unwrap_or_else(|| Err(format!("{}: reading it failed", request.source.display()))) {
        Ok(new) if request.is_reload && has_similar_bounds(&current, &new) => {
            notice.info(format!("Reloaded {}.", new.level.name));
            reload(current.bypass_change_detection(), new, &mut commands);
        }
        Ok(mut new) => {
            new.level.settings = request.settings.map_or(new.level.settings, |settings| *settings);
            let is_awaited = loader.awaited.take_if(|name| *name == new.source).is_some();
            *current = if is_awaited { CurrentLevel { initial_view: launch.view.clone(), ..new } } else { new };
            old_entities.iter().for_each(|entity| commands.entity(entity).despawn());
        }
        Err(failure) => loader.failure = Some(failure),
    }
    if loader.failure.is_none() || request.is_reload {
        *watcher = FileWatcher::new(&current, &stamps);
    }
}

/// Whether the camera and the sky still suit the level. They do not once it has been exported in other units.
fn has_similar_bounds(old: &CurrentLevel, new: &CurrentLevel) -> bool {
    let (smaller, larger) = (old.radius().min(new.radius()), old.radius().max(new.radius()));
    larger < 4.0 * smaller && old.centre().distance(new.centre()) < 2.0 * larger
}

/// Keeps the settings and costs that the user has changed, unless the file's own have changed too.
fn reload(current: &mut CurrentLevel, mut new: CurrentLevel, commands: &mut Commands) {
    match new.file_settings == current.file_settings {
        true => new.level.settings = current.level.settings,
        false => commands.insert_resource(new.level.settings),
    }
    match new.file_costs == current.file_costs {
        true => new.level.costs = current.level.costs,
        false => commands.insert_resource(AreaCosts(new.level.costs)),
    }
    *current = new;
    commands.insert_resource(LevelRevision);
    commands.write_message(LevelReloaded);
}

pub fn report_warnings(current: Res<CurrentLevel>, mut notice: ResMut<Notice>) {
    let missing = current.materials.missing_textures();
    let textures = (missing > 0).then(|| format!("{missing} of its textures cannot be found or read"));
    let warnings: Vec<String> = current.level.warnings.iter().take(MAX_WARNINGS).cloned().chain(textures).collect();
    if !warnings.is_empty() {
        notice.info(format!("{}: {}.", current.level.name, warnings.join("; ")));
    }
}

pub fn loading_banners(InMut(ui): InMut<Ui>, mut loader: ResMut<LevelLoader>) {
    if loader.is_file_hovered {
        theme::banner(ui, "Drop it to open it", |_| ());
    } else if let Some((request, _)) = &loader.request {
        theme::banner(ui, format!("Reading {}…", request.source.display()), |_| ());
    }
    let Some(failure) = loader.failure.clone() else { return };
    theme::banner(ui, theme::error_text("The level was not opened"), |ui| {
        egui::ScrollArea::vertical().max_height(140.0).show(ui, |ui| ui.label(failure));
        if ui.button("Dismiss").on_hover_text("Go on with the level that is open").test_id("dismiss").clicked() {
            loader.failure = None;
        }
    });
}
