//! The controls for the scale, up axis and winding with which the open file is read.

use wayglass::level::{LoadOptions, UpAxis};

use super::current::CurrentLevel;
use super::leaving::LeaveRequest;
use super::loading::OpenLevel;
use crate::sandbox::prelude::*;

pub fn units_section(
    InMut(ui): InMut<Ui>,
    current: Res<CurrentLevel>,
    settings: Res<BakeSettings>,
    mut leave: ResMut<LeaveRequest>,
    mut loaded: Local<LoadOptions>,
    mut edited: Local<LoadOptions>,
) {
    if *loaded != current.load_options {
        (*loaded, *edited) = (current.load_options, current.load_options);
    }
    ui.horizontal(|ui| {
        let speed = edited.scale / 100.0;
        let scale = egui::DragValue::new(&mut edited.scale).range(1e-6..=1e6).speed(speed).prefix("scale ");
        ui.add(scale).on_hover_text("Metres for each of the file's units: 0.01 for centimetres. Click to type");
        let mut has_z_up = edited.up == UpAxis::Z;
        ui.checkbox(&mut has_z_up, "Z up").on_hover_text("For a level that lies on its side");
        edited.up = if has_z_up { UpAxis::Z } else { UpAxis::Y };
        ui.checkbox(&mut edited.flip, "Flip").on_hover_text("Turn every face inside out, if the floors face down");
    });
    let button = egui::Button::new("Open again").selected(*edited != *loaded);
    if ui.add(button).on_hover_text("Read the file again in this way").test_id("convert").clicked() {
        leave.open(OpenLevel::converted(&current, *edited, *settings));
    }
}
