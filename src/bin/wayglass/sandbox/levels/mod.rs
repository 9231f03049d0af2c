//! The open level: choosing and loading it, reloading it when its files change, and handing it to the plugin.

mod current;
mod doors_and_movers;
mod edits;
mod entities;
mod file_watcher;
mod gltf_materials;
mod leaving;
mod loading;
mod menu;
mod nav_entities;
mod open_world;
mod units;

use bevy::time::common_conditions::on_real_timer;

pub use current::{BakedLevel, CurrentLevel, LevelReloaded, LevelRevision, is_level_replaced, vertices};
pub use doors_and_movers::{HeldDoors, LevelTime};
pub use edits::{EditRequest, EditStatus};
pub use entities::{DespawnWithLevel, LevelEntities};
pub use file_watcher::FileWatcher;
pub use leaving::{LeaveRequest, changed_on_disk_banner};
pub use loading::{LevelLoader, OpenLevel, load_first_level, loading_banners};
pub use menu::title_row;
pub use nav_entities::PATH_CACHE_CAPACITY;
pub use open_world::{OpenWorldBake, open_world_banner};
pub use units::units_section;

use super::prelude::*;
use super::shared::Phase::*;
use super::shared::platform::FileChooser;

pub fn plugin(app: &mut App) {
    app.init_resource::<LevelRevision>().init_resource::<EditStatus>().add_message::<EditRequest>();
    app.configure_sets(Update, SetUpLevel.run_if(resource_changed::<CurrentLevel>));
    app.configure_sets(Update, SyncLevel.run_if(resource_changed::<LevelRevision>));

    app.add_message::<LevelReloaded>().add_systems(Update, loading::finish_loading.in_set(LoadLevel));
    app.add_systems(Update, loading::report_warnings.in_set(SetUpLevel));

    app.init_resource::<FileChooser>().add_systems(Update, menu::open_dropped_file.in_set(Input));
    app.add_systems(EguiPrimaryContextPass, menu::show_dialog.in_set(UiPhase::Dialogs));

    let watcher = FileWatcher::new(app.world().resource(), &default());
    let reload = leaving::reload_changed_files.run_if(on_real_timer(file_watcher::POLL_INTERVAL));
    app.insert_resource(watcher).init_resource::<LeaveRequest>();
    // These come after `Act`, in which the editor updates the `EditStatus`.
    app.add_systems(Update, (leaving::leave, reload).chain().in_set(Draw));

    app.add_systems(Update, nav_entities::configure_plugin.in_set(SetUpLevel));
    app.add_systems(Update, (nav_entities::sync_geometry, nav_entities::sync_ready_made).in_set(SyncLevel));
    app.add_systems(Update, (nav_entities::sync_zones, nav_entities::sync_links).in_set(SyncLevel));

    app.init_level_resource::<OpenWorldBake>();
    app.add_systems(Update, (open_world::bake, open_world::follow_camera).in_set(Draw));

    let animate = (doors_and_movers::animate_doors, doors_and_movers::animate_movers);
    let movers_changed = resource_changed::<LevelRevision>.or_eager(resource_changed::<BakeSettings>);
    app.init_level_resource::<LevelTime>().init_level_resource::<HeldDoors>();
    app.add_observer(doors_and_movers::hold_door_open);
    app.add_systems(Update, (doors_and_movers::sync_doors, doors_and_movers::sync_props).in_set(SyncLevel));
    app.add_systems(Update, (doors_and_movers::sync_movers.run_if(movers_changed), animate).chain().in_set(Draw));
    let step = (doors_and_movers::advance_time.run_if(is_simulating), doors_and_movers::step_movers);
    app.add_systems(FixedUpdate, step.chain().before(NavSystems::Move));
}
