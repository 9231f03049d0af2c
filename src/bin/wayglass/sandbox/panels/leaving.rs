//! The question before unsaved edits are lost.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::{Landmark, theme};
use crate::sandbox::editor::{Editor, Leaving, Saving};
use crate::sandbox::notice::Notice;

pub fn ask(
    mut contexts: EguiContexts,
    (editor, notice): (Res<Editor>, Res<Notice>),
    mut leaving: ResMut<Leaving>,
    mut saving: ResMut<Saving>,
) {
    let Some(context) = contexts.ctx_mut().ok().filter(|_| leaving.to.is_some() && editor.has_unsaved_edits()) else {
        return;
    };
    let question = egui::Modal::new("leaving".into()).frame(theme::card().inner_margin(16)).show(context, |ui| {
        ui.set_width(320.0);
        ui.label(egui::RichText::new("Save your edits first?").size(17.0).strong());
        ui.add(egui::TextEdit::singleline(&mut saving.file).desired_width(f32::INFINITY))
            .on_hover_text("The file to save them in");
        if notice.is_showing() && notice.is_trouble {
            ui.colored_label(theme::TROUBLE, &notice.text);
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            saving.is_asked_for |=
                ui.button("Save").on_hover_text("Write that file, and then go on").landmark("save first").clicked();
            leaving.gives_up_edits |=
                ui.button("Discard them").on_hover_text("Go on without them").landmark("discard").clicked();
            ui.button("Cancel").on_hover_text("Stay here (Esc)").landmark("stay").clicked()
        })
    });
    if question.should_close() || question.inner.inner {
        leaving.to = None;
    }
}
