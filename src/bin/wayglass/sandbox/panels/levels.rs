//! Choosing a level: the menu of built-in scenes, and the file dialog.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use wayglass::Level;

use super::{Landmark, theme};
use crate::sandbox::Stage;
use crate::sandbox::editor::{Departure, Leaving};
use crate::sandbox::opening::{OpenLevel, is_level_file};

/// It exists only while it is open.
#[derive(Resource, Default)]
pub struct Dialog(pub Option<FileDialog>);

#[derive(SystemParam)]
pub struct Title<'w> {
    stage: Res<'w, Stage>,
    leaving: ResMut<'w, Leaving>,
    dialog: ResMut<'w, Dialog>,
}

impl Title<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        const BUTTON_WIDTH: f32 = 52.0;
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("wayglass").size(20.0).color(theme::ACCENT));
            ui.scope(|ui| {
                ui.set_width(ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x);
                self.menu(ui);
            });
            let tip = "Open a level of your own (Ctrl+O), or drop one on the window. It reloads when it changes.";
            let is_clicked = ui.button("Open…").on_hover_text(tip).landmark("browse").clicked();
            let is_typed = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::O));
            if is_clicked || is_typed {
                self.dialog.0.get_or_insert_with(|| new_dialog(&self.stage, ui.ctx().content_rect().size()));
            }
        });
    }

    fn menu(&mut self, ui: &mut egui::Ui) {
        let name = &self.stage.level.name;
        let menu = egui::ComboBox::from_id_salt("scene").width(ui.available_width()).truncate().selected_text(name);
        let menu = menu.height(400.0).show_ui(ui, |ui| {
            for name in Level::built_in_names() {
                let entry = ui.selectable_label(self.stage.source.as_os_str() == name, name);
                if entry.on_hover_text("Open this built-in scene").landmark(name).clicked() {
                    self.leaving.to = Some(Departure::Open(OpenLevel::new(name)));
                }
            }
        });
        menu.response.on_hover_text(format!("{name} is open. Choose a built-in scene")).landmark("scene");
    }
}

/// It starts beside the open file, or else in the working folder.
fn new_dialog(stage: &Stage, window: egui::Vec2) -> FileDialog {
    let file = std::path::absolute(&stage.source).unwrap_or_default();
    let room = window - egui::vec2(40.0, 80.0);
    let mut dialog = FileDialog::new()
        .title("Open a level")
        .initial_directory(file.parent().unwrap_or(&file).to_owned())
        .add_file_filter("Levels", Filter::new(is_level_file))
        .default_file_filter("Levels")
        .show_new_folder_button(false)
        .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO)
        .default_size(room.min(egui::vec2(680.0, 400.0)))
        .max_size(room);
    dialog.pick_file();
    dialog
}

pub fn show_dialog(mut contexts: EguiContexts, mut dialog: ResMut<Dialog>, mut leaving: ResMut<Leaving>) {
    let (Ok(context), Some(open)) = (contexts.ctx_mut(), &mut dialog.0) else { return };
    open.update(context);
    if let Some(file) = open.take_picked() {
        leaving.to = Some(Departure::Open(OpenLevel::new(file)));
    }
    dialog.0.take_if(|dialog| *dialog.state() != DialogState::Open);
}
