//! Saves the scene, and offers to do so before unsaved edits would be lost.

use std::path::{Path, PathBuf};

use wayglass::level::Edit;

use super::history::History;
use crate::cli::{Failure, has_extension, unwritable};
use crate::sandbox::levels::{CurrentLevel, EditStatus, FileWatcher, LeaveRequest, OpenLevel};
use crate::sandbox::prelude::*;

#[derive(Resource, Default)]
pub struct SceneFile {
    /// The file's name, as it stands in the text box.
    name: String,
    is_save_requested: bool,
    last_saved_text: Option<String>,
}

pub fn set_up(current: Res<CurrentLevel>, mut file: ResMut<SceneFile>) {
    let source = &current.source;
    let path = if has_extension(source, "ron") { source.clone() } else { source.with_extension("ron") };
    *file = SceneFile { name: path.to_string_lossy().into_owned(), ..default() };
}

pub fn handle_key(keys: Keys, mut file: ResMut<SceneFile>) {
    file.is_save_requested |= keys.just_pressed(KeyCode::KeyS) && is_control_down(&keys);
}

pub fn save(
    mut file: ResMut<SceneFile>,
    mut history: ResMut<History>,
    settings: Res<BakeSettings>,
    mut current: ResMut<CurrentLevel>,
    mut window: Single<&mut Window>,
    mut watcher: ResMut<FileWatcher>,
    mut notice: ResMut<Notice>,
) {
    if !std::mem::take(&mut file.is_save_requested) {
        return;
    }
    let path = PathBuf::from(file.name.trim());
    match write_scene(&path, &history, &settings, &mut file) {
        Ok(backup) => {
            let kept = backup.map(|backup| format!(" What was there is kept as {}.", backup.display()));
            notice.info(format!("Saved {}.{}", path.display(), kept.unwrap_or_default()));
            history.saved = history.draft.clone().ok();
            current.bypass_change_detection().adopt_saved_scene(path, *settings);
            window.title = current.window_title();
            watcher.follow_saved_scene(&current);
        }
        Err(error) => notice.error(format!("Not saved: {error}.")),
    }
}

/// Returns the name of the backup, if one was made.
fn write_scene(
    path: &Path,
    history: &History,
    settings: &BakeSettings,
    file: &mut SceneFile,
) -> Result<Option<PathBuf>, Failure> {
    let mut draft = history.draft.clone()?;
    if !has_extension(path, "ron") {
        return Err(format!("{}: a scene's name must end in .ron", path.display()).into());
    }
    draft.apply(Edit::SetSettings(*settings))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let text = draft.to_ron(folder);
    // Any other text in the file has something that saving would lose: comments, a layout, or another program's changes.
    let own_texts = [file.last_saved_text.clone(), history.saved.as_ref().map(|saved| saved.to_ron(folder))];
    let backup = back_up(path, &own_texts)?;
    platform::save(path, text.as_bytes())?;
    file.last_saved_text = Some(text);
    Ok(backup)
}

/// Copies a file that is about to be replaced, unless it holds one of `own_texts`. Returns the copy's name.
fn back_up(path: &Path, own_texts: &[Option<String>]) -> Result<Option<PathBuf>, Failure> {
    if !path.is_file() || std::fs::read_to_string(path).is_ok_and(|text| own_texts.contains(&Some(text))) {
        return Ok(None);
    }
    let extensions = std::iter::once("bak".to_owned()).chain((2..).map(|number| format!("{number}.bak")));
    let backup = extensions.map(|extension| path.with_added_extension(extension)).find(|name| !name.exists());
    if let Some(backup) = &backup {
        std::fs::copy(path, backup).map_err(|error| unwritable(backup, &error))?;
    }
    Ok(backup)
}

pub fn scene_section(
    InMut(ui): InMut<Ui>,
    history: Res<History>,
    status: Res<EditStatus>,
    mut file: ResMut<SceneFile>,
    mut leave: ResMut<LeaveRequest>,
) {
    let name = egui::TextEdit::singleline(&mut file.name).desired_width(f32::INFINITY);
    ui.add(name).on_hover_text("The scene's file, from the working folder").test_id("file");
    ui.horizontal(|ui| {
        let save = ui
            .add_enabled(history.draft.is_ok(), egui::Button::new("Save").selected(status.has_unsaved_edits))
            .on_hover_text("Write the scene to this file (Ctrl+S)")
            .on_disabled_hover_text("This level cannot be edited");
        file.is_save_requested |= save.test_id("Save").clicked();
        if ui.button("Open").on_hover_text("Open this file").test_id("Open").clicked() {
            leave.open(OpenLevel::new(file.name.trim()));
        }
        if status.has_unsaved_edits {
            ui.weak("There are unsaved edits.");
        }
    });
}

pub fn ask_before_leaving(
    mut contexts: EguiContexts,
    status: Res<EditStatus>,
    notice: Res<Notice>,
    mut leave: ResMut<LeaveRequest>,
    mut file: ResMut<SceneFile>,
) {
    let is_needed = leave.action.is_some() && status.has_unsaved_edits;
    let Some(context) = contexts.ctx_mut().ok().filter(|_| is_needed) else { return };
    let modal = egui::Modal::new("leaving".into()).frame(theme::card().inner_margin(16)).show(context, |ui| {
        ui.set_width(320.0);
        ui.label(egui::RichText::new("Save your edits first?").size(17.0).strong());
        let name = egui::TextEdit::singleline(&mut file.name).desired_width(f32::INFINITY);
        ui.add(name).on_hover_text("The file to save them in");
        if notice.is_showing() && notice.is_error {
            theme::error(ui, &notice.text);
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            file.is_save_requested |=
                ui.button("Save").on_hover_text("Write that file, and then go on").test_id("save first").clicked();
            leave.discards_edits |=
                ui.button("Discard them").on_hover_text("Go on without them").test_id("discard").clicked();
            ui.button("Cancel").on_hover_text("Stay here (Esc)").test_id("stay").clicked()
        })
    });
    let is_cancelled = modal.inner.inner;
    if is_cancelled || modal.should_close() {
        leave.action = None;
    }
}
