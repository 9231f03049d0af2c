//! The egui panels: the controls on the left, the lab's results at the bottom, the selected NPC's card, and the hints.

mod bake;
mod banners;
mod bounds;
mod compare;
mod conversion;
mod edit;
mod hints;
mod landmarks;
mod lasso;
mod leaving;
mod levels;
mod npc;
mod options;
mod overlays;
mod plots;
mod replay;
mod search;
mod stages;
mod study;
mod theme;
mod timing;
mod view;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

pub use landmarks::Landmarks;
pub use levels::Dialog;

use super::Phase;
use super::lab::Tab;
use super::pointer::InputOwner;
use super::preferences::Preferences;
use super::timing::Panels;
use landmarks::Landmark;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Landmarks>()
        .init_resource::<levels::Dialog>()
        .init_resource::<bake::Memory>()
        .add_systems(Update, (bake::remember, bounds::outline.run_if(resource_equals(Tab::Bake))).in_set(Phase::Show))
        .add_systems(
            EguiPrimaryContextPass,
            (
                theme::apply.run_if(run_once),
                theme::lay_out_glyphs.run_if(|frame: Res<FrameCount>| frame.0 < 3),
                panels,
                npc::card,
                hints::show,
                lasso::show,
                banners::show,
                levels::show_dialog,
                leaving::ask,
                landmarks::collect,
            )
                .chain()
                .in_set(Panels),
        );
}

/// In logical pixels.
pub const PANEL_WIDTH: f32 = 280.0;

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
    conversion::Section<'w, 's>,
);

fn panels(
    mut contexts: EguiContexts,
    mut sections: ParamSet<(ParamSet<Shared>, ParamSet<OwnToTabs>, levels::Title)>,
    mut tab: ResMut<Tab>,
    mut preferences: ResMut<Preferences>,
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut root = egui::Ui::new(context.clone(), "root".into(), whole_window);

    let side = egui::Panel::left("controls").resizable(false).exact_size(PANEL_WIDTH).frame(theme::panel());
    side.show(&mut root, |ui| {
        sections.p2().show(ui);
        tab.set_if_neq(tabs(ui, *tab));
        let mut headers = Headers { tab: *tab, preferences: &mut preferences };
        egui::ScrollArea::vertical().id_salt(*tab as u8).auto_shrink(false).show(ui, |ui| {
            match *tab {
                Tab::Npcs => headers.show(ui, "Algorithm", true, |ui| sections.p0().p0().show(ui)),
                Tab::Edit => {
                    headers.show(ui, "Tools", true, |ui| sections.p1().p5().tools(ui));
                    headers.show(ui, "Scene", true, |ui| sections.p1().p5().file(ui));
                }
                Tab::Compare => headers.show(ui, "Algorithms", true, |ui| sections.p1().p0().choose(ui)),
                Tab::Replay => headers.show(ui, "Searches", true, |ui| sections.p1().p1().choose(ui)),
                Tab::Study => {
                    headers.show(ui, "Study", true, |ui| sections.p1().p2().controls(ui));
                    headers.show(ui, "Algorithms", true, |ui| sections.p1().p0().choose(ui));
                }
                Tab::Bake => {
                    headers.show(ui, "Agent and bake", true, |ui| sections.p1().p3().show(ui));
                    headers.show(ui, "Units and axes", false, |ui| sections.p1().p6().show(ui));
                    headers.show(ui, "Stages", true, |ui| sections.p1().p4().show(ui));
                }
            }
            if !matches!(*tab, Tab::Bake | Tab::Edit) {
                headers.show(ui, "Search options", *tab != Tab::Npcs, |ui| sections.p0().p1().show(ui));
            }
            if *tab != Tab::Study {
                headers.show(ui, "Overlays", *tab == Tab::Npcs, |ui| sections.p0().p2().show(ui));
                headers.show(ui, "View", true, |ui| sections.p0().p4().show(ui));
            }
            if tab.is_alive() {
                headers.show(ui, "Time", true, |ui| sections.p0().p3().show(ui));
                headers.show(ui, "Frame times", false, |ui| sections.p0().p5().show(ui));
            }
        });
    });

    let bottom = egui::Panel::bottom(egui::Id::new(*tab as u8)).resizable(false).frame(theme::panel());
    let whole_height = root.available_height();
    match *tab {
        Tab::Compare => _ = bottom.show(&mut root, |ui| sections.p1().p0().results(ui)),
        Tab::Replay => _ = bottom.show(&mut root, |ui| sections.p1().p1().transport(ui)),
        Tab::Study => _ = bottom.exact_size(whole_height).show(&mut root, |ui| sections.p1().p2().results(ui)),
        Tab::Npcs | Tab::Edit | Tab::Bake => {}
    }
    owner.free_area = Some(root.available_rect_before_wrap());
}

fn tabs(ui: &mut egui::Ui, mut current: Tab) -> Tab {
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
            ui.selectable_value(&mut current, tab, egui::RichText::new(name).size(13.0))
                .on_hover_text(tip)
                .landmark(name);
        }
    });
    current
}

/// The parts of one tab's panel, each of which remembers whether it is open.
struct Headers<'a> {
    tab: Tab,
    preferences: &'a mut Preferences,
}

impl Headers<'_> {
    fn show(
        &mut self,
        ui: &mut egui::Ui,
        title: &'static str,
        starts_open: bool,
        contents: impl FnOnce(&mut egui::Ui),
    ) {
        let key = format!("{:?}/{title}", self.tab);
        let is_open = self.preferences.sections.get(&key).copied().unwrap_or(starts_open);
        ui.separator();
        let header = egui::CollapsingHeader::new(egui::RichText::new(title).strong()).id_salt(&key).open(Some(is_open));
        let header = header.show_unindented(ui, contents).header_response;
        if header.on_hover_text(if is_open { "Fold this away" } else { "Unfold this" }).landmark(title).clicked() {
            self.preferences.sections.insert(key, !is_open);
        }
    }
}
