//! The lab: comparing algorithms, replaying them, studying them, and looking into the bake.

mod comparison;
mod ends;
mod job;
mod lane;
mod replay;
mod replay_view;
mod stages;
mod study;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayglass::Algorithm;
use wayglass::plugin::{NavOverlays, Overlay};

pub use comparison::Comparison;
pub use ends::Ends;
pub use replay::Replay;
pub use replay_view::{BLOCKED, CLEAR, LANE_COLOURS};
pub use stages::Stages;
pub use study::StudyBench;

use super::{Launch, Phase, Stage};

pub fn plugin(app: &mut App) {
    let tab = app.world().resource::<Launch>().tab;
    app.insert_resource(tab)
        .init_resource::<Chosen>()
        .add_plugins((
            ends::plugin,
            comparison::plugin,
            replay::plugin,
            replay_view::plugin,
            study::plugin,
            stages::plugin,
        ))
        .add_systems(Update, put_away_npc_paths.in_set(Phase::Act));
}

/// What the window is being used for. It also decides what the left button does.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tab {
    Npcs,
    Edit,
    Compare,
    Replay,
    Study,
    Bake,
}

impl Tab {
    /// Whether NPCs are shown, and doors and carts move. The lab needs a world that holds still.
    pub fn is_alive(self) -> bool {
        matches!(self, Self::Npcs | Self::Edit)
    }
}

pub fn is_alive(tab: Res<Tab>) -> bool {
    tab.is_alive()
}

/// The algorithms that are compared and studied, in the order of [`Algorithm::ALL`].
#[derive(Resource, Clone, PartialEq)]
pub struct Chosen(pub Vec<Algorithm>);

impl Default for Chosen {
    fn default() -> Self {
        use Algorithm::*;
        Self(vec![GridAStar, GridTheta, GridJps, MeshAStar, MeshTheta, MeshPolyanya, MeshJps])
    }
}

/// An algorithm's colour, in the world and in the panels alike.
pub fn colour(algorithm: Algorithm) -> Color {
    const COLOURS: [[u8; 3]; 11] = [
        [120, 120, 128],
        [235, 50, 50],
        [255, 150, 0],
        [255, 235, 30],
        [150, 90, 40],
        [255, 175, 200],
        [0, 120, 70],
        [0, 230, 255],
        [165, 90, 255],
        [255, 255, 255],
        [30, 80, 255],
    ];
    super::low_poly::srgb(
        COLOURS[Algorithm::ALL.iter().position(|&other| other == algorithm).unwrap_or(0) % COLOURS.len()],
    )
}

/// The lab's work that runs off the frame.
#[derive(SystemParam)]
pub struct LabJobs<'w> {
    comparison: Res<'w, Comparison>,
    replay: Res<'w, Replay>,
    study: Res<'w, StudyBench>,
    stages: Res<'w, Stages>,
}

impl LabJobs<'_> {
    pub fn is_busy(&self) -> bool {
        self.comparison.job.is_running()
            || self.replay.job.is_running()
            || self.study.job.is_running()
            || self.stages.job.is_running()
    }
}

/// The lab hides the NPCs, so their paths go with them, and come back with them.
fn put_away_npc_paths(
    tab: Res<Tab>,
    stage: Res<Stage>,
    mut overlays: ResMut<NavOverlays>,
    mut put_away: Local<Option<bool>>,
) {
    put_away.take_if(|_| stage.is_changed());
    match (tab.is_alive(), *put_away) {
        (true, Some(was_shown)) => {
            overlays.set(Overlay::Paths, was_shown);
            *put_away = None;
        }
        (true, None) | (_, Some(_)) => {}
        (_, None) => {
            *put_away = Some(overlays.shows(Overlay::Paths));
            overlays.set(Overlay::Paths, false);
        }
    }
}
