//! The cards at the top left of the view: the time of day, and trouble that stays until it is dealt with.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::behaviour::Clock;
use wayglass::plugin::BakeState;
use wayglass::{Diagnosis, Pathfinder};

use super::{Landmark, PANEL_WIDTH, theme};
use crate::sandbox::Stage;
use crate::sandbox::advice::{Advice, Mend};
use crate::sandbox::editor::{Departure, Editor, Leaving};
use crate::sandbox::lab::Tab;
use crate::sandbox::layers::{Layer, Shown, Toggle};
use crate::sandbox::opening::{OpenLevel, Opening};
use crate::sandbox::watching::Watch;

#[derive(SystemParam)]
pub struct Banners<'w> {
    tab: Res<'w, Tab>,
    clock: Res<'w, Clock>,
    advice: ResMut<'w, Advice>,
    mendings: MessageWriter<'w, Mend>,
    bake: Res<'w, BakeState>,
    pathfinder: Res<'w, Pathfinder>,
    shown: Res<'w, Shown>,
    toggles: MessageWriter<'w, Toggle>,
    stage: Res<'w, Stage>,
    editor: Res<'w, Editor>,
    watch: Res<'w, Watch>,
    opening: ResMut<'w, Opening>,
    leaving: ResMut<'w, Leaving>,
}

pub fn show(mut contexts: EguiContexts, mut banners: Banners) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let width = (context.content_rect().width() - PANEL_WIDTH - 20.0).clamp(120.0, 520.0);
    let area = egui::Area::new("banners".into()).anchor(egui::Align2::LEFT_TOP, [PANEL_WIDTH + 10.0, 10.0]);
    area.order(egui::Order::Middle).fade_in(false).show(context, |ui| {
        ui.set_max_width(width);
        banners.clock(ui);
        banners.opening(ui);
        banners.failure(ui);
        banners.change_on_disk(ui);
        banners.advice(ui);
    });
}

fn banner(ui: &mut egui::Ui, title: egui::RichText, contents: impl FnOnce(&mut egui::Ui)) {
    theme::card().show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        ui.label(title.size(15.0));
        contents(ui);
    });
}

fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn trouble(title: &str) -> egui::RichText {
    egui::RichText::new(title).color(theme::TROUBLE)
}

impl Banners<'_> {
    fn opening(&self, ui: &mut egui::Ui) {
        if self.opening.is_hovered {
            banner(ui, "Drop it to open it".into(), |_| ());
        } else if let Some((request, _)) = &self.opening.under_way {
            banner(ui, format!("Reading {}…", request.source.display()).into(), |_| ());
        }
    }

    fn failure(&mut self, ui: &mut egui::Ui) {
        let Some(failure) = self.opening.failure.clone() else { return };
        banner(ui, trouble("The level was not opened"), |ui| {
            egui::ScrollArea::vertical().max_height(140.0).show(ui, |ui| ui.label(failure));
            if ui.button("Dismiss").on_hover_text("Go on with the level that is open").landmark("dismiss").clicked() {
                self.opening.failure = None;
            }
        });
    }

    fn advice(&mut self, ui: &mut egui::Ui) {
        let causes: Vec<String> = self.advice.diagnoses.iter().map(Diagnosis::to_string).collect();
        let (title, fact) = match (&*self.bake, self.pathfinder.world().emptiness()) {
            _ if self.advice.is_dismissed || !self.advice.is_ready() => return,
            (BakeState::Failed(error), _) => ("The level was not baked", error.to_string()),
            (_, Some(reason)) => ("Nothing is walkable", reason.to_string()),
            _ if causes.is_empty() => return,
            _ => ("This level may need a fix", String::new()),
        };
        banner(ui, trouble(title), |ui| {
            ui.label(sentence(&if causes.is_empty() { fact } else { causes.join(", and ") }));
            ui.horizontal_wrapped(|ui| {
                let remedies: Vec<String> = self.advice.diagnoses.iter().map(Diagnosis::remedy).collect();
                if !remedies.is_empty() {
                    let mend = ui.add(egui::Button::new(remedies.join("; ")).selected(true));
                    let tip = "Your file is not changed, and the Bake tab can undo this";
                    self.mendings.write_batch(mend.on_hover_text(tip).landmark("mend").clicked().then_some(Mend));
                }
                if !self.shown.has(Layer::Rejected) && !matches!(*self.bake, BakeState::Failed(_)) {
                    let show =
                        ui.button("Show rejected floor").on_hover_text("What is too steep, too low or too narrow (X)");
                    self.toggles.write_batch(show.clicked().then_some(Toggle(Layer::Rejected)));
                }
                self.advice.is_dismissed |= ui.button("Dismiss").on_hover_text("Leave the level as it is").clicked();
            });
        });
    }

    fn clock(&self, ui: &mut egui::Ui) {
        if self.tab.is_alive() && self.stage.level.clock.is_some() {
            let minutes = (self.clock.hour * 60.0) as u32;
            let time = egui::RichText::new(format!("{:02}:{:02}", minutes / 60, minutes % 60));
            theme::card()
                .show(ui, |ui| ui.add(egui::Label::new(time.font(theme::clock_font()).color(theme::ACCENT)).extend()));
        }
    }

    fn change_on_disk(&mut self, ui: &mut egui::Ui) {
        if self.watch.is_stale() && self.editor.has_unsaved_edits() {
            banner(ui, trouble("The level has changed on disk"), |ui| {
                ui.label("It was not reloaded, because there are unsaved edits here.");
                if ui.button("Reload…").on_hover_text("Asks about your edits first").landmark("reload").clicked() {
                    self.leaving.to = Some(Departure::Open(OpenLevel::again(&self.stage)));
                }
            });
        }
    }
}
