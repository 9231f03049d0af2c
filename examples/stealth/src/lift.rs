//! A lift that goes up and down on a timetable, for guards and the player alike.

use avian3d::prelude::*;
use bevy::math::Affine3A;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayglass::prelude::*;

use crate::screens::Phase;

pub const DECK: Cuboid = Cuboid::new(3.0, 0.1, 3.0);

/// In seconds.
const TRAVEL: f32 = 2.5;
const PAUSE: f32 = 4.5;

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Lift {
    stops: [Vec3; 2],
    seconds: f32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, run_lifts.before(NavSystems::Move).run_if(in_state(Phase::Playing)));
}

pub fn lift(bottom: Vec3, height: f32, settings: &BakeSettings) -> Result<impl Bundle + use<>> {
    let stops = [bottom, bottom + Vec3::Y * height];
    let deck = wayglass::bake(NavShape::new(DECK).triangles(), settings)?;
    let platform = NavPlatform::new(Platform::new(deck, &stops.map(Affine3A::from_translation), TRAVEL, PAUSE)?);
    Ok((
        Lift { stops, seconds: 0.0 },
        platform,
        RigidBody::Kinematic,
        DECK.collider(),
        Transform::from_translation(bottom),
    ))
}

fn run_lifts(mut lifts: Query<(&mut Lift, &mut NavPlatform, &Transform, &mut LinearVelocity)>, time: Res<Time>) {
    for (mut lift, mut platform, transform, mut velocity) in &mut lifts {
        lift.seconds += time.delta_secs();
        let (trips, seconds) = ((lift.seconds / (PAUSE + TRAVEL)) as usize, lift.seconds % (PAUSE + TRAVEL));
        let target = lift.stops[trips % 2].lerp(lift.stops[1 - trips % 2], (seconds - PAUSE).max(0.0) / TRAVEL);
        velocity.0 = (target - transform.translation) / time.delta_secs();
        platform.stays_for = (PAUSE - seconds).max(0.0);
    }
}
