//! Records where the controls are on the screen, so that the window tests can click them by name.

use std::collections::BTreeMap;

use bevy_egui::egui;

type ControlPositions = BTreeMap<&'static str, egui::Pos2>;

pub trait TestId {
    /// Records a point on this control under a name.
    fn test_id(self, name: &'static str) -> Self;
}

impl TestId for egui::Response {
    fn test_id(self, name: &'static str) -> Self {
        let point = self.rect.left_center() + egui::vec2(8.0, 0.0);
        self.ctx.data_mut(|data| data.get_temp_mut_or_default::<ControlPositions>(egui::Id::NULL).insert(name, point));
        self
    }
}

/// Takes the positions that have been recorded since the last call.
pub fn take_control_positions(context: &egui::Context) -> ControlPositions {
    context.data_mut(|data| data.remove_temp(egui::Id::NULL)).unwrap_or_default()
}
