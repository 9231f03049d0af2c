//! The side panel's "Overlays" and "View" sections.

use super::camera::FrameCamera;
use super::cutaway::{Cutaway, above_heads};
use super::overlays::OverlaySwitches;
use super::places::PLACES_LEGEND;
use super::rejected_floor::rejection_legend;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

pub fn overlays_section(InMut(ui): InMut<Ui>, current: Res<CurrentLevel>, mut switches: OverlaySwitches) {
    egui::Grid::new("overlays").min_col_width(8.0).show(ui, |ui| {
        for (kind, _, key) in OVERLAY_KEYS {
            let (title, tip) = title_and_tip(kind);
            ui.weak(key).on_hover_text("Its key");
            if ui.checkbox(&mut switches.shown.has(kind), title).on_hover_text(tip).test_id(kind.name()).changed() {
                switches.toggle(kind);
            }
            match kind {
                // The areas' names are too long for the row.
                OverlayKind::Library(Overlay::Areas) => theme::compact_legend(ui, Overlay::Areas.legend()),
                OverlayKind::Library(overlay) => theme::legend(ui, overlay.legend()),
                OverlayKind::RejectedFloor => theme::compact_legend(ui, rejection_legend()),
                OverlayKind::Places => {}
            }
            ui.end_row();
        }
    });
    if switches.shown.has(OverlayKind::Places) && !current.level.areas.is_empty() {
        theme::legend(ui, PLACES_LEGEND);
    }
}

fn title_and_tip(kind: OverlayKind) -> (&'static str, &'static str) {
    use OverlayKind::*;
    match kind {
        Library(Overlay::Grid) => {
            ("Grid nodes", "Every node near the middle of the view, and fewer farther off. Zoom in for more.")
        }
        Library(Overlay::Edges) => ("Grid edges", "The moves between nodes. Zoom in to see the diagonals."),
        Library(Overlay::Mesh) => ("Navmesh", "Convex polygons. A path may cross a portal, but never a border."),
        Library(Overlay::Centres) => {
            ("Centre graph", "Each polygon's centre, joined to its neighbours' through the portals.")
        }
        Library(Overlay::Islands) => {
            ("Islands", "There is a path between two points only if they are on the same island.")
        }
        Library(Overlay::Paths) => ("Paths", "What is left of each NPC's path."),
        Library(Overlay::Links) => ("Links", "Drops, jumps, ladders and teleports: ways that are not over the floor."),
        Library(Overlay::Areas) => ("Areas", "The outlines of roads, mud and water."),
        Library(Overlay::Velocities) => {
            ("Velocities", "Each NPC's body and velocity, the neighbours that it heeds, and who waits for a turn.")
        }
        Library(Overlay::Flow) => ("Flow", "The way from everywhere to the goal of the selected NPC, or of a horde."),
        Library(Overlay::Tiles) => {
            ("Tiles", "The tiles in memory as they come and go, and routes across an open world.")
        }
        Library(other) => (other.name(), ""),
        Places => ("Places", "Names of places, and a .nav file's crouch areas, jump areas and hiding spots."),
        RejectedFloor => (
            "Rejected",
            "Floor that is too steep for the agent, has too little headroom, or is in too narrow a passage.",
        ),
    }
}

pub fn view_section(
    InMut(ui): InMut<Ui>,
    (current, pathfinder): (Res<CurrentLevel>, Res<Pathfinder>),
    camera: Single<&PanOrbitCamera>,
    mut cutaway: ResMut<Cutaway>,
    mut quality: ResMut<Quality>,
    mut preferences: ResMut<Preferences>,
    mut frame: MessageWriter<FrameCamera>,
) {
    ui.horizontal(|ui| {
        let mut is_cut = cutaway.0.is_some();
        if ui.checkbox(&mut is_cut, "Cut above").on_hover_text("Take off roofs and upper floors (C)").changed() {
            cutaway.0 = is_cut.then(|| above_heads(camera.target_focus, &pathfinder));
        }
        let mut height = cutaway.0.unwrap_or(current.max.y);
        let slider = egui::Slider::new(&mut height, current.min.y..=current.max.y).suffix(" m").fixed_decimals(1);
        let slider = ui.add(slider.clamping(egui::SliderClamping::Edits));
        if slider.on_hover_text("The height of the cut (Page Up and Page Down)").changed() {
            cutaway.0 = Some(height);
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Frame the level").on_hover_text("Bring all of it into view (R or Home)").clicked() {
            frame.write(FrameCamera::Level);
        }
        let mut is_high = *quality == Quality::High;
        let tip = "Soft shadows and smooth edges. They start off on a software renderer.";
        if ui.checkbox(&mut is_high, "High quality").on_hover_text(tip).changed() {
            *quality = if is_high { Quality::High } else { Quality::Low };
            preferences.quality = Some(*quality);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::shared::colour_blindness::assert_distinct;

    fn colours(overlay: Overlay) -> impl Iterator<Item = Color> {
        overlay.legend().into_iter().map(|(colour, _)| colour)
    }

    #[test]
    fn lines_that_may_be_drawn_together_can_be_told_apart() {
        use Overlay::*;
        assert_distinct([Grid, Edges, Mesh, Centres, Paths, Links].into_iter().flat_map(colours));
    }

    #[test]
    fn each_overlays_own_colours_can_be_told_apart() {
        Overlay::ALL.iter().for_each(|&overlay| assert_distinct(colours(overlay)));
        assert_distinct(PLACES_LEGEND.map(|(colour, _)| colour));
        assert_distinct(rejection_legend().map(|(colour, _)| colour));
    }
}
