//! Shows the floor that was gained and lost, after a change of settings or a new export of the level.

use wayglass::plugin::Baked;

use crate::sandbox::levels::{EditRequest, LevelReloaded};
use crate::sandbox::prelude::*;
use crate::sandbox::view::Cutaway;

/// The colours of the floor that was gained, and of the floor that was lost.
const COLOURS: [Color; 2] = [Color::srgb(0.0, 0.85, 0.8), Color::srgb(0.9, 0.1, 0.1)];

/// How far the colours float above the floor, in metres: over the navmesh's tint.
const LIFT: Vec3 = Vec3::new(0.0, 0.09, 0.0);

#[derive(Resource, Default)]
pub struct FloorChanges {
    pub shown: Option<Difference>,
    pub job: Job<Difference>,
    /// The world as it was last baked.
    baked: Option<Pathfinder>,
    is_reloaded: bool,
}

pub struct Difference {
    /// The floor that was gained, and the floor that was lost.
    triangles: [Vec<Triangle>; 2],
    pub square_metres: [f32; 2],
    earlier_settings: BakeSettings,
}

pub fn track(
    (mut bakes, mut reloads): (MessageReader<Baked>, MessageReader<LevelReloaded>),
    mut edits: MessageReader<EditRequest>,
    (pathfinder, state): (Res<Pathfinder>, Res<BakeState>),
    mut changes: ResMut<FloorChanges>,
) {
    // Only a new difference marks the resource as changed, since that rebuilds the mesh.
    if let Some(difference) = changes.bypass_change_detection().job.take() {
        changes.shown = Some(difference);
    }
    if edits.read().count() > 0 {
        (changes.shown, changes.is_reloaded) = (None, false);
    }
    let changes = changes.bypass_change_detection();
    if bakes.read().count() > 0
        && *state == BakeState::Ready
        && let Some(before) = changes.baked.replace(pathfinder.clone())
        && (std::mem::take(&mut changes.is_reloaded) || before.world().settings() != pathfinder.world().settings())
    {
        let after = pathfinder.clone();
        changes.job = Job::start(move || {
            let (before, after) = (before.world(), after.world());
            let triangles = [after.floor_not_in(before), before.floor_not_in(after)];
            let area = |&[a, b, c]: &Triangle| (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0;
            let square_metres = triangles.each_ref().map(|own| own.iter().map(area).fold(0.0, |sum, own| sum + own));
            Difference { triangles, square_metres, earlier_settings: *before.settings() }
        });
    }
    changes.is_reloaded |= reloads.read().count() > 0;
}

pub fn draw(changes: Res<FloorChanges>, cutaway: Res<Cutaway>, mut overlay: OverlayMesh) {
    if !changes.is_changed() && !cutaway.is_changed() {
        return;
    }
    let mut mesh = FlatMesh::default();
    for (triangles, colour) in changes.shown.iter().flat_map(|shown| shown.triangles.iter().zip(COLOURS)) {
        let visible = triangles.iter().copied().filter(|triangle| triangle[0].y <= cutaway.height());
        mesh.add_all(visible, LIFT, colour.with_alpha(0.9));
    }
    overlay.replace(mesh);
}

pub fn floor_changes_banner(
    InMut(ui): InMut<Ui>,
    mut changes: ResMut<FloorChanges>,
    mut settings: ResMut<BakeSettings>,
) {
    let Some(&Difference { square_metres: [gained, lost], earlier_settings, .. }) = changes.shown.as_ref() else {
        return;
    };
    theme::banner(ui, "Since the bake before", |ui| {
        let labels = [format!("{gained:.1} m² gained"), format!("{lost:.1} m² lost")];
        theme::legend(ui, COLOURS.into_iter().zip(labels.iter().map(String::as_str)));
        ui.horizontal(|ui| {
            if ui.button("Hide").on_hover_text("Take the colours off the floor").test_id("hide changes").clicked() {
                changes.shown = None;
            }
            if earlier_settings != *settings
                && ui.button("Go back").on_hover_text("Bake with the earlier settings").test_id("go back").clicked()
            {
                *settings = earlier_settings;
            }
        });
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn gained_and_lost_floor_can_be_told_apart() {
        crate::sandbox::shared::colour_blindness::assert_distinct(super::COLOURS);
    }
}
