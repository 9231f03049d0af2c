//! The two levels. The player starts in the south, at positive Z.

use bevy::prelude::*;

use crate::props::Builder;
use crate::screens::Stage;

pub const LEVELS: usize = 2;

/// The systems that spawn a level.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpawnLevel;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_moon)
        .add_systems(OnEnter(Stage::Level(0)), courtyard.in_set(SpawnLevel))
        .add_systems(OnEnter(Stage::Level(1)), quay.in_set(SpawnLevel));
}

fn spawn_moon(mut commands: Commands) {
    let moon = DirectionalLight { illuminance: 4500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((moon, Transform::from_xyz(2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.insert_resource(GlobalAmbientLight { color: Color::srgb(0.6, 0.7, 1.0), brightness: 350.0, ..default() });
}

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// Walls round a rectangle. The southern one is sunk, so that it does not hide the player.
fn fence(level: &mut Builder, half_width: f32, south: f32, north: f32) {
    level.wall(at(-half_width, north), at(half_width, north));
    level.wall(at(-half_width, south).with_y(-1.0), at(half_width, south).with_y(-1.0));
    [-half_width, half_width].into_iter().for_each(|x| level.wall(at(x, south), at(x, north)));
}

/// A yard, and behind two doors a balcony with a lift, and a terrace across a ditch.
fn courtyard(mut level: Builder) -> Result {
    level.floor(at(-12.0, 12.0), at(12.0, -2.2));
    level.floor(at(-12.0, -2.2), at(5.0, -14.0));
    level.floor(at(7.0, -2.2), at(12.0, -14.0));
    level.floor(at(-11.8, -10.0).with_y(3.0), at(-7.0, -13.8));
    fence(&mut level, 12.0, 12.0, -14.0);
    for (from, to) in [(-12.0, -9.2), (-6.8, -1.2), (1.2, 12.0)] {
        level.wall(at(from, -2.0), at(to, -2.0));
    }
    level.door(at(0.0, -2.0), false)?;
    level.door(at(-8.0, -2.0), true)?;
    level.lift(at(-5.45, -12.0), 3.0)?;
    level.jump(at(4.4, -7.0), at(7.6, -7.0));
    [at(0.8, -5.0), at(-4.0, 7.0), at(-5.4, 7.3), at(6.0, 7.5)].into_iter().for_each(|place| level.crate_at(place));
    [at(0.0, 10.6), at(8.5, 0.5), at(-3.5, -4.5)].into_iter().for_each(|place| level.bush(place));
    level.exit(at(0.0, -12.0));
    level.player(at(0.0, 11.0));
    level.guard(&[at(8.0, 4.5), at(-6.0, 4.5)]);
    level.guard(&[at(-10.0, 3.0), at(-8.0, -7.0), at(-10.0, -12.0).with_y(3.0)]);
    level.guard(&[at(10.0, -12.0), at(10.0, -7.0), at(3.5, -7.0)]);
    Ok(())
}

/// A warehouse, a canal to jump, and a lift up to the exit.
fn quay(mut level: Builder) -> Result {
    level.floor(at(-10.0, 12.0), at(10.0, -3.0));
    level.floor(at(-10.0, -5.0), at(10.0, -16.0));
    level.floor(at(2.0, -11.0).with_y(3.0), at(9.8, -15.8));
    fence(&mut level, 10.0, 12.0, -16.0);
    for (from, to) in [(-10.0, -7.2), (-4.8, 4.8), (7.2, 10.0)] {
        level.wall(at(from, 4.0), at(to, 4.0));
    }
    level.door(at(-6.0, 4.0), false)?;
    level.door(at(6.0, 4.0), true)?;
    level.lift(at(0.45, -13.5), 3.0)?;
    [-6.0, 6.0].into_iter().for_each(|x| level.jump(at(x, -2.4), at(x, -5.6)));
    [at(-6.0, 1.5), at(-1.0, 0.0), at(0.4, 0.3), at(-3.0, -9.0)].into_iter().for_each(|place| level.crate_at(place));
    [at(-2.0, 10.6), at(-8.0, -1.0), at(-7.0, -13.0)].into_iter().for_each(|place| level.bush(place));
    level.exit(at(8.0, -14.0).with_y(3.0));
    level.player(at(-2.0, 11.0));
    level.guard(&[at(7.0, 9.0), at(6.0, 0.0), at(6.0, -8.0)]);
    level.guard(&[at(-7.0, -8.0), at(1.0, -7.0), at(-3.0, -14.0)]);
    level.guard(&[at(8.0, -12.0).with_y(3.0), at(4.0, -12.0).with_y(3.0)]);
    Ok(())
}
