//! Keeps the browser's page and the sandbox in step: files come in, and the address follows the view.

use std::time::Duration;

use bevy::diagnostic::FrameCount;
use bevy::time::common_conditions::on_real_timer;

use super::levels::EditStatus;
use super::prelude::*;
use super::shared::platform::page;
use super::sharing::View;

/// Browsers limit how often an address may be changed.
const ADDRESS_INTERVAL: Duration = Duration::from_millis(500);

/// The frame by which the level has been drawn.
const FIRST_SHOWN_FRAME: u32 = 3;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, receive_files.in_set(Phase::RouteInput));
    app.add_systems(Update, update_address.run_if(on_real_timer(ADDRESS_INTERVAL)).in_set(Phase::Draw));
    app.add_systems(Last, page::show_sandbox.run_if(|frame: Res<FrameCount>| frame.0 == FIRST_SHOWN_FRAME));
    app.add_systems(PostUpdate, |window: Single<&Window, Changed<Window>>| page::set_title(&window.title));
    app.add_systems(Last, guard_edits.run_if(resource_changed::<EditStatus>));
}

fn receive_files(window: Single<Entity, With<Window>>, mut drops: MessageWriter<FileDragAndDrop>) {
    while let Some(file) = page::take_file() {
        wayglass::level::provide_file(file.name(), file.contents());
        drops.write(FileDragAndDrop::DroppedFile { window: *window, path_buf: file.name().into() });
    }
}

fn update_address(view: View) {
    page::set_fragment(&address::fragment(&view.pairs()));
}

fn guard_edits(status: Res<EditStatus>) {
    page::set_unsaved(status.has_unsaved_edits);
}
