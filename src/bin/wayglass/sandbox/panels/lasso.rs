//! The box that is being dragged round NPCs.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::theme;
use crate::sandbox::selection::Selection;

pub fn show(mut contexts: EguiContexts, selection: Res<Selection>) {
    let (Ok(context), Some(Rect { min, max })) = (contexts.ctx_mut(), selection.dragged) else { return };
    let rect = egui::Rect::from_min_max(egui::pos2(min.x, min.y), egui::pos2(max.x, max.y));
    context.layer_painter(egui::LayerId::background()).rect(
        rect,
        2,
        theme::ACCENT.gamma_multiply(0.15),
        (1.5, theme::ACCENT),
        egui::StrokeKind::Middle,
    );
}
