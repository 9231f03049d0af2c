//! The side panel with its tabs and sections, the bottom panel, and the banners at the top left of the view.

use bevy::ecs::system::RegisteredSystemError;

use crate::sandbox::prelude::*;
use crate::sandbox::shared::theme::{self, PANEL_WIDTH};
use crate::sandbox::{bake, capture, compare, editor, levels, npcs, replay, sharing, study, tour, view, why};

/// Each tab with its name and its tooltip.
const TABS: [(Tab, &str, &str); 7] = [
    (Tab::Npcs, "NPCs", "Watch NPCs walk, and send them places"),
    (Tab::Edit, "Edit", "Change the level while the NPCs walk through it"),
    (Tab::Compare, "Compare", "Several algorithms' paths and figures, between a start and a goal that you drag"),
    (Tab::Replay, "Replay", "Watch a search think, or race two"),
    (Tab::Study, "Study", "Which algorithm suits this level? Measure them on many random pairs"),
    (Tab::Bake, "Bake", "The agent's size, the cell size, and each stage of the bake"),
    (Tab::Why, "Why", "Why is there no floor here, or no way there? Pin routes that must stay open"),
];

/// The sections of a tab's side panel, from top to bottom. Each has its title, and whether it is open at first.
fn sections(mut panel: SidePanel) {
    let tab = panel.tab;
    match tab {
        Tab::Npcs => panel.section("Algorithm", true, npcs::algorithm_section),
        Tab::Edit => {
            panel.section("Tools", true, editor::tools_section);
            panel.section("Scene", true, editor::scene_section);
            panel.section("Objects", false, editor::objects_section);
            panel.section("Inspector", true, editor::inspector_section);
        }
        Tab::Compare => {
            panel.section("Algorithms", true, compare::algorithms_section);
            panel.section("Agent", true, compare::radius_section);
            panel.section("Reach", true, compare::reach_section);
        }
        Tab::Replay => panel.section("Searches", true, replay::searches_section),
        Tab::Study => {
            panel.section("Study", true, study::study_section);
            panel.section("Algorithms", true, compare::algorithms_section);
        }
        Tab::Bake => {
            panel.section("Agent and bake", true, bake::settings_section);
            panel.section("Units and axes", false, levels::units_section);
            panel.section("Export", false, bake::export_section);
            panel.section("Stages", true, bake::stages_section);
        }
        Tab::Why => {
            panel.section("Way", true, why::way_section);
            panel.section("Checks", true, why::checks_section);
        }
    }
    if !matches!(tab, Tab::Bake | Tab::Edit | Tab::Why) {
        panel.section("Search options", tab != Tab::Npcs, search_widgets::options_section);
    }
    if tab != Tab::Study {
        panel.section("Overlays", tab == Tab::Npcs, view::overlays_section);
        panel.section("View", true, view::view_section);
    }
    if tab.is_simulating() {
        panel.section("Time", true, npcs::time_section);
        panel.section("Crowd", false, npcs::crowd_section);
        panel.section("Frame times", false, capture::frame_times_section);
    }
}

pub fn show_panels(world: &mut World, mut is_menu_open: Local<bool>) {
    let Some(context) = egui_context(world) else { return };
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut root = Ui::new(context, "root".into(), whole_window);

    let side = egui::Panel::left("controls").resizable(false).exact_size(PANEL_WIDTH).frame(theme::panel());
    let is_narrow = theme::is_narrow(root.available_width());
    if is_narrow {
        let area =
            egui::Area::new("menu".into()).anchor(egui::Align2::RIGHT_TOP, [-6.0, 6.0]).order(egui::Order::Foreground);
        let button = egui::Button::new(if *is_menu_open { "Close" } else { "Menu" }).min_size(egui::vec2(60.0, 36.0));
        *is_menu_open ^= area.show(root.ctx(), |ui| ui.add(button).test_id("menu")).inner.clicked();
    }
    if !is_narrow || *is_menu_open {
        side.show(&mut root, |ui| {
            show(world, ui, levels::title_row);
            show(world, ui, sharing::sharing_row);
            show(world, ui, tab_row);
            let tab = *world.resource::<Tab>();
            let scroll_area = egui::ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
            scroll_area.show(ui, |ui| sections(SidePanel { world, ui, tab }));
        });
    }

    let tab = *world.resource::<Tab>();
    let bottom = egui::Panel::bottom(egui::Id::new(tab as u8)).resizable(false).frame(theme::panel());
    let whole_height = root.available_height();
    match tab {
        Tab::Compare => _ = bottom.show(&mut root, |ui| show(world, ui, compare::results_panel)),
        Tab::Replay => _ = bottom.show(&mut root, |ui| show(world, ui, replay::transport_panel)),
        Tab::Study => _ = bottom.exact_size(whole_height).show(&mut root, |ui| show(world, ui, study::results_page)),
        Tab::Npcs | Tab::Edit | Tab::Bake | Tab::Why => {}
    }
    world.resource_mut::<InputOwner>().free_area = Some(root.available_rect_before_wrap());
}

pub fn show_banners(world: &mut World) {
    let Some(context) = egui_context(world) else { return };
    let Some(view) = world.resource::<InputOwner>().view_for_cards() else { return };
    let top = if theme::is_narrow(view.right()) { 48.0 } else { 10.0 };
    let area = egui::Area::new("banners".into()).anchor(egui::Align2::LEFT_TOP, [view.left() + 10.0, top]);
    area.order(egui::Order::Middle).fade_in(false).show(&context, |ui| {
        ui.set_max_width((view.width() - 20.0).min(520.0));
        if world.resource::<Tab>().is_simulating() {
            show(world, ui, npcs::clock_banner);
        }
        show(world, ui, levels::loading_banners);
        show(world, ui, levels::open_world_banner);
        show(world, ui, levels::changed_on_disk_banner);
        show(world, ui, bake::diagnosis_banner);
        show(world, ui, why::checks_banner);
        show(world, ui, why::floor_changes_banner);
        if *world.resource::<Tab>() != Tab::Study {
            show(world, ui, tour::tour_banner);
        }
    });
}

fn tab_row(InMut(ui): InMut<Ui>, mut open_tab: ResMut<Tab>, mut preferences: ResMut<Preferences>) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 2.0);
        for (tab, name, tip) in TABS {
            let label = ui.selectable_label(*open_tab == tab, egui::RichText::new(name).size(13.0));
            if label.on_hover_text(tip).test_id(name).clicked() && open_tab.set_if_neq(tab) {
                preferences.tab = Some(tab);
            }
        }
    });
}

struct SidePanel<'a> {
    world: &'a mut World,
    ui: &'a mut Ui,
    tab: Tab,
}

impl SidePanel<'_> {
    /// Shows a section under a header that folds it. The preferences remember whether it is open, for each tab.
    fn section<M>(&mut self, title: &'static str, starts_open: bool, contents: impl UiSystem<M>) {
        let key = format!("{:?}/{title}", self.tab);
        let is_open = self.world.resource::<Preferences>().sections.get(&key).copied().unwrap_or(starts_open);
        self.ui.separator();
        let header = egui::CollapsingHeader::new(egui::RichText::new(title).strong()).id_salt(&key).open(Some(is_open));
        let header = header.show_unindented(self.ui, |ui| show(self.world, ui, contents)).header_response;
        if header.on_hover_text(if is_open { "Fold this away" } else { "Unfold this" }).test_id(title).clicked() {
            self.world.resource_mut::<Preferences>().sections.insert(key, !is_open);
        }
    }
}

/// A system that draws into the `Ui` that it is given.
trait UiSystem<Marker>: IntoSystem<InMut<'static, Ui>, (), Marker> + 'static {}

impl<Marker, S: IntoSystem<InMut<'static, Ui>, (), Marker> + 'static> UiSystem<Marker> for S {}

fn show<M>(world: &mut World, ui: &mut Ui, system: impl UiSystem<M>) {
    match world.run_system_cached_with(system, ui) {
        // As in a schedule, a system is skipped while something that it needs, such as the camera, does not exist.
        Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
        Err(error) => error_once!("{error}"),
    }
}
