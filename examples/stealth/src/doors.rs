//! Sliding doors. Guards open them by themselves, and this file does the rest.

use avian3d::prelude::*;
use bevy::prelude::*;
use wayglass::prelude::*;

use crate::player::Player;
use crate::screens::Phase;

pub const GUARDS_KEY: Key = Key::new(1).unwrap();

/// A door opens for the player within this many metres, and stays open while anyone is a little farther off.
const OPENING_RANGE: f32 = 2.0;
const HOLDING_RANGE: f32 = 3.0;

/// How far a leaf slides into the wall, in metres.
const SLIDE: f32 = 1.95;

#[derive(Component)]
struct Leaf;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (operate, slide).run_if(in_state(Phase::Playing)))
        .add_observer(|_: On<ReachedDoor>| info!("a guard opens a door"));
}

/// The obstacle stands for the leaf on the navmesh, so the leaf can slide without being carved again.
pub fn door(size: Vec3, is_locked: bool, look: impl Bundle) -> Result<impl Bundle> {
    let openable = if is_locked { Openable::with_key(GUARDS_KEY) } else { Openable::default() };
    let body = (RigidBody::Kinematic, Cuboid::from_size(size).collider());
    let leaf = (Leaf, body, look, Transform::from_xyz(0.0, size.y / 2.0, 0.0));
    Ok((openable, NavObstacle::cuboid(Vec3::ZERO, size, 0.0)?, Visibility::default(), children![leaf]))
}

fn operate(
    mut doors: Query<(&mut NavDoor, &Openable, &Transform)>,
    people: Query<(&Transform, Has<Player>), With<NavAgent>>,
) {
    for (mut door, openable, transform) in &mut doors {
        let wants_it_open =
            |(person, is_player): (&Transform, bool)| match person.translation.distance(transform.translation) {
                distance if door.is_open => distance < HOLDING_RANGE,
                distance => distance < OPENING_RANGE && is_player && openable.key.is_none(),
            };
        let is_open = people.iter().any(wants_it_open);
        door.set_if_neq(NavDoor { is_open });
    }
}

fn slide(mut leaves: Query<(&ChildOf, &mut Transform), With<Leaf>>, doors: Query<&NavDoor>, time: Res<Time>) {
    for (child_of, mut transform) in &mut leaves {
        let is_open = doors.get(child_of.parent()).is_ok_and(|door| door.is_open);
        transform.translation.x.smooth_nudge(&if is_open { SLIDE } else { 0.0 }, 12.0, time.delta_secs());
    }
}
