//! The Replay tab: plays one search between the pins step by step, or races two.

mod lines;
mod node_sets;
mod panel;
mod playback;
mod trace;

pub use panel::{REPLAY_HINTS, searches_section, transport_panel};
pub use playback::Replay;

use super::prelude::*;
use super::shared::Phase::*;

pub fn plugin(app: &mut App) {
    let is_shown = || resource_equals(Tab::Replay);
    let play = (playback::advance, playback::find_hovered_node).run_if(is_shown());
    app.init_resource::<Replay>().insert_gizmo_config(lines::ThinGizmos, line_style(1.4, -0.002));
    app.add_systems(Update, playback::clear.in_set(SetUpLevel));
    app.add_systems(Update, playback::handle_keys.run_if(world_has_keys).run_if(is_shown()).in_set(Input));
    app.add_systems(Update, (playback::record, play).chain().in_set(Act));
    app.add_systems(Update, (node_sets::draw, lines::draw.run_if(is_shown())).in_set(Draw));
}
