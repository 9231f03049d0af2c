//! Where the controls are on the screen, so that the window tests can click them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

/// By name, a point on each control of the latest frame.
#[derive(Resource, Clone, Default)]
pub struct Landmarks(pub BTreeMap<&'static str, egui::Pos2>);

pub trait Landmark {
    fn landmark(self, name: &'static str) -> Self;
}

impl Landmark for egui::Response {
    fn landmark(self, name: &'static str) -> Self {
        let point = self.rect.left_center() + egui::vec2(8.0, 0.0);
        self.ctx.data_mut(|data| data.get_temp_mut_or_default::<Landmarks>(egui::Id::NULL).0.insert(name, point));
        self
    }
}

pub fn collect(mut contexts: EguiContexts, mut landmarks: ResMut<Landmarks>) {
    let Ok(context) = contexts.ctx_mut() else { return };
    *landmarks = context.data_mut(|data| data.remove_temp(egui::Id::NULL)).unwrap_or_default();
}
