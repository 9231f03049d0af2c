//! The egui panels: the controls on the left, the selected NPC's card, and the hints.

mod bake;
mod hints;
mod npc;
mod overlays;
mod search;
mod theme;
mod view;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use super::Stage;
use super::pointer::InputOwner;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Landmarks>()
        .init_resource::<bake::LastBake>()
        .add_systems(Update, bake::remember)
        .add_systems(
            EguiPrimaryContextPass,
            (theme::apply.run_if(run_once), side_panel, npc::card, hints::show).chain(),
        );
}

/// In logical pixels.
pub const PANEL_WIDTH: f32 = 280.0;

/// Where some of the controls are on the screen, so that the window tests can click them.
#[derive(Resource, Default)]
pub struct Landmarks(pub BTreeMap<&'static str, egui::Pos2>);

impl Landmarks {
    fn note(&mut self, name: &'static str, control: egui::Response) -> egui::Response {
        self.0.insert(name, control.rect.left_center() + egui::vec2(8.0, 0.0));
        control
    }
}

type Sections<'w, 's> = (
    search::Section<'w, 's>,
    overlays::Section<'w>,
    view::TimeSection<'w>,
    view::Section<'w, 's>,
    bake::Section<'w, 's>,
);

fn side_panel(
    mut contexts: EguiContexts,
    mut sections: ParamSet<Sections>,
    stage: Res<Stage>,
    mut landmarks: ResMut<Landmarks>,
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut root = egui::Ui::new(context.clone(), "root".into(), whole_window);
    let panel = egui::Panel::left("controls").resizable(false).exact_size(PANEL_WIDTH).frame(theme::panel());
    panel.show(&mut root, |ui| {
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("wayglass").size(20.0).color(theme::ACCENT));
            ui.add(egui::Label::new(egui::RichText::new(&stage.level.name).weak()).truncate());
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            section(ui, "Algorithm", |ui| sections.p0().show(ui, &mut landmarks));
            section(ui, "Overlays", |ui| sections.p1().show(ui, &mut landmarks));
            section(ui, "Time and view", |ui| {
                sections.p2().show(ui);
                sections.p3().show(ui);
            });
            section(ui, "Agent and bake", |ui| sections.p4().show(ui, &mut landmarks));
        });
    });
    owner.free_area = Some(root.available_rect_before_wrap());
}

fn section(ui: &mut egui::Ui, title: &str, contents: impl FnOnce(&mut egui::Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(true).show_unindented(ui, contents);
}
