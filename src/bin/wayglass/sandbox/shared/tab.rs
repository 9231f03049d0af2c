//! The tabs of the side panel.

use bevy::prelude::*;

/// The open tab. It also decides what the left mouse button does in the world.
///
/// The variants' names are the values of `--tab`, and are saved in the preferences.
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
    Why,
}

impl Tab {
    /// Whether NPCs are shown, and doors and movers run. The other tabs need a world that holds still.
    pub fn is_simulating(self) -> bool {
        matches!(self, Self::Npcs | Self::Edit)
    }
}

/// Opens the Why tab with its pins at this start and goal.
#[derive(Message, Clone, Copy)]
pub struct AskWhy(pub [Vec3; 2]);

pub fn is_simulating(tab: Res<Tab>) -> bool {
    tab.is_simulating()
}
