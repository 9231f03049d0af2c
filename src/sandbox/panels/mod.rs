//! The egui panels: the controls on the left, the lab's results at the bottom, the selected NPC's card, and the hints.

mod bake;
mod compare;
mod edit;
mod hints;
mod npc;
mod options;
mod overlays;
mod replay;
mod search;
mod stages;
mod study;
mod theme;
mod timing;
mod view;

use std::collections::BTreeMap;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use wayglass::Level;

use super::editor::{Departure, Leaving};
use super::lab::Tab;
use super::pointer::InputOwner;

use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Landmarks>()
        .init_resource::<bake::Memory>()
        .add_systems(Update, bake::remember.in_set(Phase::Act))
        .add_systems(
            EguiPrimaryContextPass,
            (
                theme::apply.run_if(run_once),
                theme::lay_out_glyphs.run_if(|frame: Res<FrameCount>| frame.0 < 3),
                panels,
                npc::card,
                hints::show,
                hints::show_clock,
                hints::show_box,
                edit::ask_before_leaving,
            )
                .chain(),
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

type Shared<'w, 's> = (
    search::Section<'w, 's>,
    options::Section<'w>,
    overlays::Section<'w>,
    view::TimeSection<'w>,
    view::Section<'w, 's>,
    timing::Section<'w>,
);
type OwnToTabs<'w, 's> = (
    compare::Section<'w>,
    replay::Section<'w>,
    study::Section<'w>,
    bake::Section<'w>,
    stages::Section<'w>,
    edit::Section<'w, 's>,
);

fn panels(
    mut contexts: EguiContexts,
    mut sections: ParamSet<(ParamSet<Shared>, ParamSet<OwnToTabs>, ResMut<Leaving>)>,
    stage: Res<Stage>,
    mut tab: ResMut<Tab>,

    mut landmarks: ResMut<Landmarks>,
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let landmarks = &mut *landmarks;
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut root = egui::Ui::new(context.clone(), "root".into(), whole_window);

    let mut departure = None;
    let side = egui::Panel::left("controls").resizable(false).exact_size(PANEL_WIDTH).frame(theme::panel());
    side.show(&mut root, |ui| {
        departure = title(ui, &stage, landmarks);
        tab.set_if_neq(tabs(ui, *tab, landmarks));
        egui::ScrollArea::vertical().id_salt(*tab as u8).auto_shrink(false).show(ui, |ui| {
            match *tab {
                Tab::Npcs => section(ui, "Algorithm", true, |ui| sections.p0().p0().show(ui, landmarks)),
                Tab::Edit => {
                    section(ui, "Tools", true, |ui| sections.p1().p5().tools(ui, landmarks));
                    section(ui, "Scene", true, |ui| sections.p1().p5().file(ui, landmarks));
                }
                Tab::Compare => section(ui, "Algorithms", true, |ui| sections.p1().p0().choose(ui, landmarks)),
                Tab::Replay => section(ui, "Searches", true, |ui| sections.p1().p1().choose(ui, landmarks)),
                Tab::Study => {
                    section(ui, "Study", true, |ui| sections.p1().p2().controls(ui, landmarks));
                    section(ui, "Algorithms", true, |ui| sections.p1().p0().choose(ui, landmarks));
                }
                Tab::Bake => {
                    section(ui, "Agent and bake", true, |ui| sections.p1().p3().show(ui, landmarks));
                    section(ui, "Stages", true, |ui| sections.p1().p4().show(ui, landmarks));
                }
            }
            if !matches!(*tab, Tab::Bake | Tab::Edit) {
                section(ui, "Search options", *tab != Tab::Npcs, |ui| sections.p0().p1().show(ui));
            }
            if *tab != Tab::Study {
                section(ui, "Overlays", *tab == Tab::Npcs, |ui| sections.p0().p2().show(ui, landmarks));
                section(ui, "View", true, |ui| sections.p0().p4().show(ui));
            }
            if tab.is_alive() {
                section(ui, "Time", true, |ui| sections.p0().p3().show(ui));
                section(ui, "Frame times", false, |ui| sections.p0().p5().show(ui));
            }
        });
    });

    if departure.is_some() {
        sections.p2().to = departure;
    }

    let bottom = egui::Panel::bottom(egui::Id::new(*tab as u8)).resizable(false).frame(theme::panel());
    let whole_height = root.available_height();
    match *tab {
        Tab::Compare => _ = bottom.show(&mut root, |ui| sections.p1().p0().results(ui)),
        Tab::Replay => _ = bottom.show(&mut root, |ui| sections.p1().p1().transport(ui, landmarks)),
        Tab::Study => _ = bottom.exact_size(whole_height).show(&mut root, |ui| sections.p1().p2().results(ui)),
        Tab::Npcs | Tab::Edit | Tab::Bake => {}
    }
    owner.free_area = Some(root.available_rect_before_wrap());
}

/// The name of the program, and the menu of scenes.
fn title(ui: &mut egui::Ui, stage: &Stage, landmarks: &mut Landmarks) -> Option<Departure> {
    let row = ui.horizontal(|ui| {
        ui.label(egui::RichText::new("wayglass").size(20.0).color(theme::ACCENT));
        let menu = egui::ComboBox::from_id_salt("scene")
            .width(ui.available_width())
            .truncate()
            .selected_text(&stage.level.name);
        let menu = menu.height(400.0).show_ui(ui, |ui| {
            Level::built_in_names()
                .filter(|&name| landmarks.note(name, ui.selectable_label(false, name)).clicked())
                .last()
        });
        landmarks.note("scene", menu.response.on_hover_text("Open a built-in scene"));
        menu.inner.flatten()
    });
    row.inner.map(|name| Departure::Open(name.into()))
}

fn tabs(ui: &mut egui::Ui, mut current: Tab, landmarks: &mut Landmarks) -> Tab {
    let tabs = [
        (Tab::Npcs, "NPCs", "Watch NPCs walk, and send them places"),
        (Tab::Edit, "Edit", "Change the level while the NPCs walk through it"),
        (Tab::Compare, "Compare", "Several algorithms' paths and figures, between a start and a goal that you drag"),
        (Tab::Replay, "Replay", "Watch a search think, or race two"),
        (Tab::Study, "Study", "Which algorithm suits this level? Measure them on many random pairs"),
        (Tab::Bake, "Bake", "The agent's size, the cell size, and each stage of the bake"),
    ];
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 3.0);
        for (tab, name, tip) in tabs {
            landmarks.note(
                name,
                ui.selectable_value(&mut current, tab, egui::RichText::new(name).size(13.0)).on_hover_text(tip),
            );
        }
    });
    current
}

fn section(ui: &mut egui::Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut egui::Ui)) {
    ui.separator();
    let header = egui::CollapsingHeader::new(egui::RichText::new(title).strong()).id_salt((title, starts_open));
    header.default_open(starts_open).show_unindented(ui, contents);
}
