//! The `rejected` overlay: what might have been floor, and why it is not.

use bevy::prelude::*;
use wayglass::{BakeSettings, Rejection, rejected_floor};

use super::cutaway::Cutaway;
use super::job::Job;
use super::layers::{Layer, Shown};
use super::low_poly::{LowPoly, Wash, spawn_wash};
use super::stage::Revision;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let has_changed = resource_changed::<Revision>.or_eager(resource_changed::<BakeSettings>);
    app.init_resource::<Rejected>().add_systems(Startup, spawn_wash::<Patches>).add_systems(
        Update,
        (
            (|mut rejected: ResMut<Rejected>| *rejected = default()).in_set(Phase::Populate),
            (forget.run_if(has_changed), find, draw).chain().in_set(Phase::Show),
        ),
    );
}

/// Each reason with its colour and its name.
pub const REASONS: [(Rejection, Color, &str); 3] = [
    (Rejection::TooSteep, Color::srgb(0.85, 0.25, 0.1), "too steep"),
    (Rejection::TooLow, Color::srgb(0.25, 0.05, 0.55), "too low"),
    (Rejection::TooNarrow, Color::srgb(1.0, 0.75, 0.85), "too narrow"),
];

/// How far the patches float, in metres: over the areas' tint, but under the navmesh's.
const LIFT: f32 = 0.045;

/// How far a patch on a steep face hangs down towards the next, in metres.
const SKIRT: f32 = 0.35;

/// Skirts take five times the memory, so a level with more patches than this does without.
const MOST_SKIRTS: usize = 200_000;

#[derive(Resource, Default)]
pub struct Rejected {
    pub patches: Vec<([Vec3; 2], Rejection)>,
    pub job: Job<Vec<([Vec3; 2], Rejection)>>,
    has_begun: bool,
}

#[derive(Component, Default)]
struct Patches;

/// The old patches stay until there are new ones, so that they do not flicker during a drag.
fn forget(mut rejected: ResMut<Rejected>) {
    rejected.bypass_change_detection().has_begun = false;
}

/// Doors and movers are left out, since it takes a whole bake to find the patches again.
fn find(shown: Res<Shown>, stage: Res<Stage>, settings: Res<BakeSettings>, mut rejected: ResMut<Rejected>) {
    if let Some(patches) = rejected.bypass_change_detection().job.take() {
        rejected.patches = patches;
    }
    if shown.has(Layer::Rejected) && !rejected.has_begun && !rejected.job.is_running() {
        let solid = stage.level.parts.iter().filter(|part| part.solid && stage.level.ready_made.is_none());
        let (triangles, settings): (Vec<_>, _) = (solid.flat_map(|part| &part.triangles).copied().collect(), *settings);
        let rejected = rejected.bypass_change_detection();
        rejected.job =
            Job::start(move |progress| Some(rejected_floor(&triangles, &settings, progress).unwrap_or_default()));
        rejected.has_begun = true;
    }
}

fn draw(shown: Res<Shown>, rejected: Res<Rejected>, cutaway: Res<Cutaway>, mut wash: Wash<Patches>) {
    if !shown.is_changed() && !rejected.is_changed() && !cutaway.is_changed() {
        return;
    }
    let mut model = LowPoly::default();
    for (reason, colour, _) in REASONS.into_iter().filter(|_| shown.has(Layer::Rejected)) {
        let patches = rejected.patches.iter().filter(|([min, _], own)| *own == reason && min.y <= cutaway.height());
        let has_skirts = reason == Rejection::TooSteep && rejected.patches.len() <= MOST_SKIRTS;
        for &([min, max], _) in patches {
            let (max, colour) = (max + Vec3::Y * LIFT, colour.with_alpha(0.92));
            if has_skirts { model.add_terrace(min, max, SKIRT, colour) } else { model.add_patch(min, max, colour) }
        }
    }
    wash.show(model);
}
