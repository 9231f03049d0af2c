//! The open level: choosing and loading it, reloading it when its files change, and handing it to the plugin.

mod current;
mod doors_and_movers;
mod edits;
mod file_watcher;
mod leaving;
mod loading;
mod menu;
mod models;
mod nav_entities;
mod units;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use bevy_egui::EguiPrimaryContextPass;

pub use current::{CurrentLevel, DespawnWithLevel, LevelReloaded, LevelRevision, is_level_replaced, vertices};
pub use doors_and_movers::LevelTime;
pub use edits::{EditRequest, EditStatus};
pub use file_watcher::FileWatcher;
pub use leaving::{LeaveRequest, changed_on_disk_banner};
pub use loading::{LevelLoader, OpenLevel, load_first_level, loading_banners};
pub use menu::title_row;
pub use nav_entities::PATH_CACHE_CAPACITY;
pub use units::units_section;

use super::shared::{Phase, UiPhase, is_simulating, reset};

pub fn plugin(app: &mut App) {
    let watcher = FileWatcher::new(app.world().resource(), &default());
    app.insert_resource(watcher)
        .init_resource::<LevelRevision>()
        .init_resource::<LevelLoader>()
        .init_resource::<LevelTime>()
        .init_resource::<LeaveRequest>()
        .init_resource::<EditStatus>()
        .init_resource::<menu::OpenDialog>()
        .add_message::<OpenLevel>()
        .add_message::<LevelReloaded>()
        .add_message::<EditRequest>()
        .configure_sets(Update, Phase::SetUpLevel.run_if(resource_changed::<CurrentLevel>))
        .configure_sets(Update, Phase::SyncLevel.run_if(resource_changed::<LevelRevision>))
        .add_systems(
            Update,
            (
                (loading::start_loading, loading::finish_loading).chain().in_set(Phase::OpenLevel),
                (nav_entities::configure_plugin, loading::report_warnings, reset::<LevelTime>)
                    .in_set(Phase::SetUpLevel),
                menu::open_dropped_file.in_set(Phase::Input),
                (
                    nav_entities::sync_geometry,
                    nav_entities::sync_ready_made,
                    nav_entities::sync_zones,
                    nav_entities::sync_links,
                    doors_and_movers::sync_doors,
                    doors_and_movers::sync_movers,
                )
                    .in_set(Phase::SyncLevel),
                (
                    doors_and_movers::advance_time.run_if(is_simulating),
                    doors_and_movers::animate_doors,
                    doors_and_movers::animate_movers,
                )
                    .chain()
                    .in_set(Phase::Draw),
                // These come after `Act`, in which the editor updates the `EditStatus`.
                (leaving::leave, leaving::reload_changed_files.run_if(on_real_timer(file_watcher::POLL_INTERVAL)))
                    .chain()
                    .in_set(Phase::Draw),
            ),
        )
        .add_systems(EguiPrimaryContextPass, menu::show_dialog.in_set(UiPhase::Dialogs));
}
