//! The Edit tab: the tools, undo and redo, and saving the scene.

mod brush;
mod clicks;
mod drags;
mod highlights;
mod history;
mod input;
mod item_picker;
mod panel;
mod rebaked_tiles;
mod saving;
mod tools;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use panel::tools_section;
pub use rebaked_tiles::RebakedTiles;
pub use saving::scene_section;
pub use tools::Toolbox;

use super::levels::is_level_replaced;
use super::shared::{Phase, Tab, UiPhase, is_simulating, world_has_keys};

pub fn plugin(app: &mut App) {
    app.init_resource::<Toolbox>()
        .init_resource::<RebakedTiles>()
        .init_resource::<history::History>()
        .init_resource::<drags::ActiveDrag>()
        .init_resource::<saving::SceneFile>()
        .add_systems(
            Update,
            (
                saving::set_up.in_set(Phase::SetUpLevel),
                (
                    history::restart.run_if(is_level_replaced),
                    input::drop_stale_selection,
                    (input::handle_gestures, input::handle_item_keys.run_if(world_has_keys))
                        .chain()
                        .run_if(resource_equals(Tab::Edit)),
                    (input::handle_undo_keys.run_if(is_simulating), saving::handle_key).run_if(world_has_keys),
                )
                    .chain()
                    .in_set(Phase::Input),
                (history::apply_requests, saving::save, history::publish_status).chain().in_set(Phase::Act),
                highlights::draw.run_if(resource_equals(Tab::Edit)).in_set(Phase::Draw),
                (rebaked_tiles::track, rebaked_tiles::draw).chain().in_set(Phase::Draw),
            ),
        )
        .add_systems(EguiPrimaryContextPass, saving::ask_before_leaving.in_set(UiPhase::Dialogs));
}
