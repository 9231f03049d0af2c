//! The Edit tab: the tools, undo and redo, and saving the scene.

mod brush;
mod clicks;
mod drags;
mod highlights;
mod history;
mod input;
mod inspector;
mod item_picker;
mod measurement;
mod object_list;
mod panel;
mod rebaked_tiles;
mod saving;
mod tools;

pub use inspector::inspector_section;
pub use object_list::objects_section;
pub use panel::tools_section;
pub use rebaked_tiles::RebakedTiles;
pub use saving::scene_section;
pub use tools::Toolbox;

use super::levels::is_level_replaced;
use super::prelude::*;
use super::shared::Phase::*;

pub fn plugin(app: &mut App) {
    let is_editing = || resource_equals(Tab::Edit);
    let use_tool = (input::handle_gestures, input::handle_item_keys.run_if(world_has_keys)).chain();
    app.init_resource::<Toolbox>().init_resource::<drags::ActiveDrag>();
    app.add_systems(Update, (input::drop_stale_selection, use_tool.run_if(is_editing())).chain().in_set(Input));
    app.add_systems(Update, input::handle_undo_keys.run_if(world_has_keys).run_if(is_simulating).in_set(Input));
    app.add_systems(Update, (tools::forget_links.in_set(SetUpLevel), tools::switch_links.in_set(Act)));
    app.add_systems(Update, (highlights::draw, tools::select_new_npc).run_if(is_editing()).in_set(Draw));
    app.add_systems(EguiPrimaryContextPass, drags::show_measurement.in_set(UiPhase::Cards));

    let restart = history::restart.run_if(is_level_replaced);
    app.init_resource::<history::History>().init_resource::<saving::SceneFile>();
    app.add_systems(Update, saving::set_up.in_set(SetUpLevel));
    app.add_systems(Update, saving::handle_key.run_if(world_has_keys).in_set(Input));
    app.add_systems(Update, (restart, history::apply, saving::save, history::publish_status).chain().in_set(Act));
    app.add_systems(EguiPrimaryContextPass, saving::ask_before_leaving.in_set(UiPhase::Dialogs));

    app.init_resource::<RebakedTiles>();
    app.add_systems(Update, (rebaked_tiles::track, rebaked_tiles::draw).chain().in_set(Draw));
}
