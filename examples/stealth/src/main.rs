//! A small stealth game: reach the green exit of each level without being caught.
//!
//! `cargo run -p stealth`
//!
//! The guards are in `guards.rs`, which has nearly all the navigation code. The rest is a few lines for the doors, the
//! lift, the loading screen and the saved game.

mod doors;
mod guards;
mod levels;
mod lift;
mod player;
mod props;
mod saves;
mod screens;

use avian3d::prelude::*;
use bevy::prelude::*;
use wayglass::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default()))
        .add_plugins((WayglassPlugin, NavGizmosPlugin, NavSourcePlugin(AvianColliders::default())))
        .insert_resource(BakeSettings::default().with_mesh_only(true))
        .insert_resource(NavOverlays::showing([]))
        .add_plugins((screens::plugin, levels::plugin, player::plugin, guards::plugin))
        .add_plugins((doors::plugin, lift::plugin, saves::plugin))
        .run()
}
