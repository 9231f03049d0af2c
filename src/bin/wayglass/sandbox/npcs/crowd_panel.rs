//! The side panel's "Crowd" section, which tunes avoidance while the NPCs walk.

use crate::sandbox::prelude::*;

pub fn crowd_section(InMut(ui): InMut<Ui>, mut settings: ResMut<CrowdSettings>) {
    let mut edited = *settings;
    ui.spacing_mut().slider_width = 124.0;
    egui::Grid::new("crowd").show(ui, |ui| {
        let mut row = |name: &'static str, value: &mut f64, range, tip: &str| {
            theme::slider_row(ui, name, egui::Slider::new(value, range).max_decimals(2), tip);
        };
        let tip = "How many seconds ahead NPCs keep clear of each other. Too long, and a dense crowd hardly moves.";
        row("Look ahead", &mut edited.horizon, 0.2..=5.0, tip);
        let tip = "The gap that they try to leave, as a share of their width. Too wide, and doors jam.";
        row("Personal space", &mut edited.personal_space, 0.0..=1.0, tip);
        let tip = "How firmly they pass on the right. Below 0 they keep left, and at 0 no lanes form.";
        row("Keep right", &mut edited.keep_right, -2.0..=2.0, tip);
    });
    if ui.add_enabled(edited != default(), egui::Button::new("Reset")).on_hover_text("Use the defaults").clicked() {
        edited = default();
    }
    settings.set_if_neq(edited);
}
