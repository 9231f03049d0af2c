//! The Replay tab: plays one search between the pins step by step, or races two.

mod lines;
mod node_sets;
mod panel;
mod playback;
mod trace;

use bevy::prelude::*;

pub use panel::{REPLAY_HINTS, searches_section, transport_panel};
pub use playback::Replay;

use super::shared::{Phase, Tab, world_has_keys};

pub fn plugin(app: &mut App) {
    let is_shown = || resource_equals(Tab::Replay);
    app.init_resource::<Replay>().insert_gizmo_config(lines::ThinGizmos, lines::config()).add_systems(
        Update,
        (
            playback::clear.in_set(Phase::SetUpLevel),
            playback::handle_keys.run_if(world_has_keys).run_if(is_shown()).in_set(Phase::Input),
            (playback::record, (playback::advance, playback::find_hovered_node).run_if(is_shown()))
                .chain()
                .in_set(Phase::Act),
            (node_sets::draw, lines::draw.run_if(is_shown())).in_set(Phase::Draw),
        ),
    );
}
