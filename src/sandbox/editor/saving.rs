//! Saving the scene, and asking before edits would be lost.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use wayglass::BakeSettings;
use wayglass::level::{Draft, Edit};

use super::Editor;
use crate::cli::{Failure, write_atomically};
use crate::sandbox::orders::Notice;
use crate::sandbox::pointer::{is_control_down, world_has_keys};
use crate::sandbox::stage::OpenScene;
use crate::sandbox::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<Saving>().init_resource::<Leaving>().add_systems(
        Update,
        (
            choose_file.in_set(Phase::Populate),
            save_by_keys.run_if(world_has_keys).in_set(Phase::Input),
            (save, leave).chain().after(super::serve).in_set(Phase::Act),
        ),
    );
}

#[derive(Resource, Default)]
pub struct Saving {
    pub file: String,
    pub is_asked_for: bool,
    /// The last file that was written from this draft.
    written: Option<PathBuf>,
}

#[derive(Clone)]
pub enum Departure {
    Quit,
    Open(PathBuf),
}

/// Where the user wants to go. While there are unsaved edits, it waits for them to be saved or given up.
#[derive(Resource, Default)]
pub struct Leaving {
    pub to: Option<Departure>,
    pub gives_up_edits: bool,
}

fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

fn choose_file(stage: Res<Stage>, mut saving: ResMut<Saving>) {
    let file = if is_scene_file(&stage.source) { stage.source.clone() } else { stage.source.with_extension("ron") };
    *saving = Saving { file: file.to_string_lossy().into_owned(), ..default() };
}

fn save_by_keys(keys: Res<ButtonInput<KeyCode>>, mut saving: ResMut<Saving>) {
    saving.is_asked_for |= keys.just_pressed(KeyCode::KeyS) && is_control_down(&keys);
}

fn save(
    mut saving: ResMut<Saving>,
    mut editor: ResMut<Editor>,
    settings: Res<BakeSettings>,
    stage: Res<Stage>,
    mut notice: ResMut<Notice>,
) {
    if !std::mem::take(&mut saving.is_asked_for) {
        return;
    }
    let path = PathBuf::from(saving.file.trim());
    let is_own = saving.written.as_ref() == Some(&path) || (stage.source == path && has_nothing_to_lose(&path));
    let draft = editor.draft.clone().map_err(Failure::from);
    match draft.and_then(|draft| write(draft, &settings, &path, !is_own)) {
        Ok(copy) => {
            let kept = copy.map(|copy| format!(" What was there is kept as {}.", copy.display()));
            notice.say(format!("Saved {}.{}", path.display(), kept.unwrap_or_default()));
            (editor.saved, saving.written) = (editor.draft.clone().ok(), Some(path));
        }
        Err(error) => notice.complain(format!("Not saved: {error}."), None),
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// A scene that was written by hand has comments and a layout, which saving does not keep.
fn has_nothing_to_lose(path: &Path) -> bool {
    let as_saved = Draft::open(path, &default()).map(|draft| draft.to_ron(folder(path)));
    as_saved.is_ok_and(|text| std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()))
}

/// Returns where it has kept a copy of the file that it replaced, if it was told to and there was one.
fn write(mut draft: Draft, settings: &BakeSettings, path: &Path, keeps_copy: bool) -> Result<Option<PathBuf>, Failure> {
    if !is_scene_file(path) {
        return Err(format!("{}: a scene's name must end in .ron", path.display()).into());
    }
    draft.apply(Edit::SetSettings(*settings))?;
    let mut names = (1..)
        .map(|number| path.with_added_extension(if number == 1 { "bak".to_owned() } else { format!("{number}.bak") }));
    let copy = (keeps_copy && path.exists()).then(|| names.find(|name| !name.exists())).flatten();
    if let Some(copy) = &copy {
        std::fs::copy(path, copy).map_err(|error| format!("{}: cannot be written: {error}", copy.display()))?;
    }
    write_atomically(path, draft.to_ron(folder(path)).as_bytes()).map(|()| copy)
}

fn leave(
    mut closings: MessageReader<WindowCloseRequested>,
    mut leaving: ResMut<Leaving>,
    editor: Res<Editor>,
    mut scenes: MessageWriter<OpenScene>,
    mut exit: MessageWriter<AppExit>,
) {
    if closings.read().count() > 0 {
        leaving.to = Some(Departure::Quit);
    }
    let may_go = std::mem::take(&mut leaving.gives_up_edits) || !editor.has_unsaved_edits();
    match leaving.to.take_if(|_| may_go) {
        Some(Departure::Quit) => _ = exit.write(AppExit::Success),
        Some(Departure::Open(source)) => _ = scenes.write(OpenScene(source)),
        None => {}
    }
}
