//! The ways to choose a level: the menu of built-in scenes, the file dialog, and dropping a file on the window.

use std::path::Path;

use super::current::CurrentLevel;
use super::leaving::LeaveRequest;
use super::loading::{LevelLoader, OpenLevel};
use crate::cli::has_extension;
use crate::sandbox::prelude::*;
use crate::sandbox::shared::platform::FileChooser;

const LEVEL_EXTENSIONS: [&str; 8] = ["ron", "obj", "gltf", "glb", "map", "mesh", "nav", "wgnav"];

/// The room that the scene menu leaves for the "Open…" button, in logical pixels.
const OPEN_BUTTON_WIDTH: f32 = 52.0;

fn is_level_file(path: &Path) -> bool {
    LEVEL_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub fn title_row(
    InMut(ui): InMut<Ui>,
    current: Res<CurrentLevel>,
    mut leave: ResMut<LeaveRequest>,
    mut dialog: ResMut<FileChooser>,
) {
    ui.horizontal(|ui| {
        ui.label(egui::RichText::new("wayglass").size(20.0).color(theme::ACCENT));
        ui.scope(|ui| {
            ui.set_width(ui.available_width() - OPEN_BUTTON_WIDTH - ui.spacing().item_spacing.x);
            scene_menu(ui, &current, &mut leave);
        });
        let tip = "Open a level of your own (Ctrl+O), or drop one on the window.";
        let is_clicked = ui.button("Open…").on_hover_text(tip).test_id("browse").clicked();
        let is_typed = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::O));
        if is_clicked || is_typed {
            dialog.open(ui.ctx(), &current.source, is_level_file);
        }
    });
}

fn scene_menu(ui: &mut Ui, current: &CurrentLevel, leave: &mut LeaveRequest) {
    let name = &current.level.name;
    let menu = egui::ComboBox::from_id_salt("scene").width(ui.available_width()).truncate().selected_text(name);
    let menu = menu.height(400.0).show_ui(ui, |ui| {
        for name in Level::built_in_names().chain(Level::open_world_names()) {
            let entry = ui.selectable_label(current.source.as_os_str() == name, name);
            if entry.on_hover_text("Open this built-in scene").test_id(name).clicked() {
                leave.open(OpenLevel::new(name));
            }
        }
    });
    menu.response.on_hover_text(format!("{name} is open. Choose a built-in scene")).test_id("scene");
}

pub fn show_dialog(
    mut contexts: EguiContexts,
    mut dialog: ResMut<FileChooser>,
    mut leave: ResMut<LeaveRequest>,
    mut owner: ResMut<InputOwner>,
) {
    if let Some(file) = contexts.ctx_mut().ok().and_then(|context| dialog.show(context)) {
        leave.open(OpenLevel::new(file));
    }
    owner.is_dialog_open = dialog.is_open();
}

pub fn open_dropped_file(
    mut events: MessageReader<FileDragAndDrop>,
    mut loader: ResMut<LevelLoader>,
    mut leave: ResMut<LeaveRequest>,
) {
    let mut dropped = Vec::new();
    for event in events.read() {
        loader.is_file_hovered = matches!(event, FileDragAndDrop::HoveredFile { .. });
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            dropped.push(path_buf);
        }
    }
    // A scene may be dropped together with its models, and a model with its buffers and textures.
    if let Some(path) = dropped.into_iter().min_by_key(|path| (!has_extension(path, "ron"), !is_level_file(path))) {
        leave.open(OpenLevel::new(path));
    }
}

#[cfg(test)]
mod tests {
    use super::super::leaving::LeaveAction;
    use super::*;

    #[test]
    fn of_files_that_are_dropped_together_the_level_is_opened() {
        let mut app = App::new();
        app.add_message::<FileDragAndDrop>().init_resource::<LevelLoader>().init_resource::<LeaveRequest>();
        for name in ["castle.bin", "château fort.GLTF", "stone.png"] {
            let dropped = FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: name.into() };
            app.world_mut().write_message(dropped);
        }
        app.add_systems(Update, open_dropped_file).update();
        let action = &app.world().resource::<LeaveRequest>().action;
        assert!(matches!(action, Some(LeaveAction::Open(level)) if level.source == Path::new("château fort.GLTF")));
    }
}
