//! The cards at the bottom of the view: the controls, a legend, and the status line. Clicks pass through them,
//! unless they have a button.

use crate::sandbox::editor::Toolbox;
use crate::sandbox::prelude::*;
use crate::sandbox::view::{self, RejectedFloor, ShownOverlays};
use crate::sandbox::{compare, npcs, replay, why};

/// A bake's progress is shown only after this many seconds. An edit is baked before anyone could read it.
const BAKE_PROGRESS_DELAY: f32 = 0.35;

/// The camera's hints need a window that is wider than this, in logical pixels.
const WIDTH_FOR_CAMERA_HINTS: f32 = 900.0;

/// In a view no higher than this, in logical pixels, the hints would hide the level.
const HEIGHT_FOR_HINTS: f32 = 280.0;

pub fn show(
    mut contexts: EguiContexts,
    (tab, owner): (Res<Tab>, Res<InputOwner>),
    (selection, toolbox, steered_npcs): (Res<Selection>, Res<Toolbox>, Query<(), With<Drive>>),
    (notice, shown, rejected): (Res<Notice>, Res<ShownOverlays>, Res<RejectedFloor>),
    (bake, time): (Res<BakeState>, Res<Time<Real>>),
    mut baking_seconds: Local<f32>,
    mut questions: MessageWriter<AskWhy>,
) {
    let (Ok(context), Some(view)) = (contexts.ctx_mut(), owner.view_for_cards()) else { return };
    let tab_hints: &[Hint] = match *tab {
        Tab::Npcs | Tab::Edit if !steered_npcs.is_empty() => npcs::STEERING_HINTS,
        Tab::Npcs => npcs::hints(&selection),
        Tab::Edit => toolbox.tool.hints(),
        Tab::Compare => compare::COMPARE_HINTS,
        Tab::Replay => replay::REPLAY_HINTS,
        Tab::Bake => &[("Click a stage", "see what it made")],
        Tab::Why => why::WHY_HINTS,
        Tab::Study => return,
    };
    let window = context.content_rect();
    let bottom_panel = window.bottom() - view.bottom();
    let has_room = bottom_panel == 0.0 && window.width() > WIDTH_FOR_CAMERA_HINTS;
    let lines: &[&[Hint]] = if has_room { &[tab_hints, view::CAMERA_HINTS] } else { &[tab_hints] };

    *baking_seconds = if matches!(*bake, BakeState::Baking(_)) { *baking_seconds + capped_delta(&time) } else { 0.0 };
    let mut stack = CardStack { context, view, height: bottom_panel + 8.0 };
    if window.height() - bottom_panel > HEIGHT_FOR_HINTS {
        stack.push("hints", false, |ui| ui.add(egui::Label::new(lay_out(lines)).wrap()));
    }
    match rejected.job.fraction() {
        _ if !shown.has(OverlayKind::RejectedFloor) => {}
        Some(done) => stack.push("legend", false, |ui| ui.add(progress_bar(done, "Finding rejected floor…"))),
        None => stack.push("legend", false, |ui| theme::legend(ui, view::rejection_legend())),
    }
    match *bake {
        BakeState::Baking(done) if *baking_seconds > BAKE_PROGRESS_DELAY => {
            stack.push("progress", false, |ui| ui.add(progress_bar(done, "Baking…")));
        }
        _ if notice.is_showing() => stack.push("notice", notice.question.is_some(), |ui| {
            let text = if notice.is_error { theme::error_text(&notice.text) } else { (&notice.text).into() };
            ui.add(egui::Label::new(text.size(15.0)).wrap());
            let is_asked = |_: &AskWhy| {
                ui.button("Why not?").on_hover_text("See where the way breaks").test_id("why not").clicked()
            };
            questions.write_batch(notice.question.filter(is_asked));
        }),
        _ => {}
    }
}

fn progress_bar(done: f32, text: &str) -> egui::ProgressBar {
    egui::ProgressBar::new(done).desired_width(240.0).text(format!("{text} {:.0}%", done * 100.0))
}

/// Each hint gets non-breaking spaces, so that a line wraps only between two hints.
fn lay_out(lines: &[&[Hint]]) -> egui::text::LayoutJob {
    let mut text = egui::text::LayoutJob::default();
    let format = |colour| egui::TextFormat::simple(egui::FontId::proportional(12.5), colour);
    let mut separator = "";
    for &line in lines {
        for (control, effect) in line {
            text.append(&(separator.to_owned() + &control.replace(' ', "\u{a0}")), 0.0, format(theme::ACCENT));
            text.append(&format!(" {effect}").replace(' ', "\u{a0}"), 1.0, format(egui::Color32::from_gray(225)));
            separator = "     ";
        }
        separator = "\n";
    }
    text
}

/// Stacks cards upwards from the bottom of the view, centred beside the side panel.
struct CardStack<'a> {
    context: &'a egui::Context,
    view: egui::Rect,
    /// How far above the window's bottom the next card goes.
    height: f32,
}

impl CardStack<'_> {
    fn push<R>(&mut self, id: &'static str, takes_clicks: bool, contents: impl FnOnce(&mut egui::Ui) -> R) {
        let area =
            egui::Area::new(id.into()).anchor(egui::Align2::CENTER_BOTTOM, [self.view.left() / 2.0, -self.height]);
        let card = area.interactable(takes_clicks).fade_in(false).show(self.context, |ui| {
            ui.set_max_width(self.view.width() - 20.0);
            theme::card().show(ui, contents).response.rect
        });
        self.height += card.inner.height() + 6.0;
    }
}
