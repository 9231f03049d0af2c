//! The `rejected` overlay: surfaces that the bake did not accept as floor, coloured by the reason. The rim along
//! every wall is left out.

use wayglass::Rejection;
use wayglass::slices::problem_floor_in_slices;

use super::cutaway::Cutaway;
use super::overlays::ShownOverlays;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// Each reason, with its colour and its label.
const REASONS: [(Rejection, Color, &str); 3] = [
    (Rejection::TooSteep, Color::srgb(0.85, 0.25, 0.1), "too steep"),
    (Rejection::TooLow, Color::srgb(0.25, 0.05, 0.55), "too low"),
    (Rejection::TooNarrow, Color::srgb(1.0, 0.6, 0.85), "too narrow"),
];

/// How far the patches float above the floor, in metres: over the areas' colours, but under the navmesh's tint.
const LIFT: f32 = 0.045;

/// How far a patch on a steep face hangs down towards the next patch, in metres.
const SKIRT_DEPTH: f32 = 0.35;

/// Skirts take five times the memory, so a level with more patches than this gets none.
const MAX_PATCHES_WITH_SKIRTS: usize = 200_000;

#[derive(Resource, Default)]
pub struct RejectedFloor {
    /// Two opposite corners of each patch, and why it was rejected.
    pub patches: Vec<([Vec3; 2], Rejection)>,
    pub job: Job<Vec<([Vec3; 2], Rejection)>>,
    /// Whether a job has been started for the current level and settings.
    has_started: bool,
}

pub fn rejection_legend() -> [(Color, &'static str); 3] {
    REASONS.map(|(_, colour, label)| (colour, label))
}

/// The old patches stay until there are new ones, so that they do not flicker during a drag.
pub fn invalidate(mut rejected: ResMut<RejectedFloor>) {
    rejected.bypass_change_detection().has_started = false;
}

/// Doors and movers are left out, since it takes a whole bake to find the patches again.
pub fn find(
    shown: Res<ShownOverlays>,
    current: Res<CurrentLevel>,
    settings: Res<BakeSettings>,
    mut rejected: ResMut<RejectedFloor>,
) {
    // Only new patches mark the resource as changed, since that rebuilds the mesh.
    if let Some(patches) = rejected.bypass_change_detection().job.take() {
        rejected.patches = patches;
    }
    let rejected = rejected.bypass_change_detection();
    if shown.has(OverlayKind::RejectedFloor) && !rejected.has_started && !rejected.job.is_running() {
        let (triangles, settings) = (current.baked_triangles(), *settings);
        rejected.job = Job::start_in_slices(|progress| async move {
            Some(problem_floor_in_slices(&triangles, &settings, &progress).await.unwrap_or_default())
        });
        rejected.has_started = true;
    }
}

pub fn draw(shown: Res<ShownOverlays>, rejected: Res<RejectedFloor>, cutaway: Res<Cutaway>, mut overlay: OverlayMesh) {
    if !shown.is_changed() && !rejected.is_changed() && !cutaway.is_changed() {
        return;
    }
    let mut mesh = FlatMesh::default();
    for (reason, colour, _) in REASONS.into_iter().filter(|_| shown.has(OverlayKind::RejectedFloor)) {
        let patches = rejected.patches.iter().filter(|([min, _], own)| *own == reason && min.y <= cutaway.height());
        let has_skirts = reason == Rejection::TooSteep && rejected.patches.len() <= MAX_PATCHES_WITH_SKIRTS;
        for &([min, max], _) in patches {
            let (max, colour) = (max + Vec3::Y * LIFT, colour.with_alpha(0.92));
            match has_skirts {
                true => mesh.add_quad_with_skirt(min, max, SKIRT_DEPTH, colour),
                false => mesh.add_quad(min, max, colour),
            }
        }
    }
    overlay.replace(mesh);
}
