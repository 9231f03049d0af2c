//! Quits, opens another level or reloads this one, but only when no unsaved edit would be lost.

use bevy::window::WindowCloseRequested;

use super::current::CurrentLevel;
use super::edits::EditStatus;
use super::file_watcher::FileWatcher;
use super::loading::{LevelLoader, OpenLevel};
use crate::sandbox::prelude::*;

/// The user's wish to leave the open level. While there are unsaved edits, it waits and the editor asks about them.
#[derive(Resource, Default)]
pub struct LeaveRequest {
    pub action: Option<LeaveAction>,
    pub discards_edits: bool,
}

pub enum LeaveAction {
    Quit,
    Open(OpenLevel),
}

impl LeaveRequest {
    pub fn open(&mut self, level: OpenLevel) {
        self.action = Some(LeaveAction::Open(level));
    }
}

pub fn leave(
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut request: ResMut<LeaveRequest>,
    (current, edits): (Res<CurrentLevel>, Res<EditStatus>),
    mut loader: ResMut<LevelLoader>,
    mut exit: MessageWriter<AppExit>,
) {
    if close_requests.read().count() > 0 {
        request.action = Some(LeaveAction::Quit);
    }
    let may_leave = std::mem::take(&mut request.discards_edits) || !edits.has_unsaved_edits;
    match request.action.take_if(|_| may_leave) {
        Some(LeaveAction::Quit) => _ = exit.write(AppExit::Success),
        Some(LeaveAction::Open(level)) => loader.start(level, &current),
        None => {}
    }
}

pub fn reload_changed_files(
    mut watcher: ResMut<FileWatcher>,
    current: Res<CurrentLevel>,
    edits: Res<EditStatus>,
    mut loader: ResMut<LevelLoader>,
) {
    watcher.poll();
    let is_busy = edits.has_unsaved_edits || edits.has_preview || loader.is_loading();
    // Some programs remove a file well before they write it again.
    if watcher.is_stale() && current.source.exists() && !is_busy {
        loader.start(OpenLevel::reload(&current), &current);
    }
}

pub fn changed_on_disk_banner(
    InMut(ui): InMut<Ui>,
    watcher: Res<FileWatcher>,
    edits: Res<EditStatus>,
    current: Res<CurrentLevel>,
    mut leave: ResMut<LeaveRequest>,
) {
    if watcher.is_stale() && edits.has_unsaved_edits {
        theme::banner(ui, theme::error_text("The level has changed on disk"), |ui| {
            ui.label("It was not reloaded, because there are unsaved edits here.");
            if ui.button("Reload…").on_hover_text("Asks about your edits first").test_id("reload").clicked() {
                leave.open(OpenLevel::reload(&current));
            }
        });
    }
}
