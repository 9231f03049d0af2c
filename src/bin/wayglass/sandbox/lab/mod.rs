//! The lab: comparing algorithms, replaying them, studying them, and looking into the bake.

mod asked;
mod comparison;
mod ends;
mod lane;
mod replay;
mod replay_view;
mod stages;
mod study;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayglass::Algorithm;

pub use comparison::Comparison;
pub use ends::Ends;
pub use replay::Replay;
pub use replay_view::{BLOCKED, CLEAR, LANE_COLOURS};
pub use stages::Stages;
pub use study::StudyBench;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tab>().init_resource::<Chosen>().add_plugins((
        ends::plugin,
        comparison::plugin,
        replay::plugin,
        replay_view::plugin,
        study::plugin,
        stages::plugin,
    ));
}

/// What the window is being used for. It also decides what the left button does.
#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, serde::Serialize,
)]
pub enum Tab {
    #[default]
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
        [0, 0, 5],
        [235, 50, 50],
        [255, 140, 0],
        [250, 225, 25],
        [105, 5, 0],
        [210, 170, 165],
        [10, 55, 100],
        [25, 210, 255],
        [120, 135, 255],
        [255, 255, 255],
        [0, 35, 245],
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
