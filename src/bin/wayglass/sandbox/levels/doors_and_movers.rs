//! Runs the level's props, doors and movers. Each has two entities: an obstacle or a platform, and a visible model.

use std::collections::BTreeMap;

use wayglass::level::{Door, Mover, Part, Prop};

use super::current::CurrentLevel;
use super::entities::LevelEntities;
use crate::sandbox::prelude::*;

/// A mover's obstacle follows its model at intervals of this many seconds, since each move makes agents look at
/// their paths again.
const CARVING_INTERVAL: f64 = 0.2;

/// How far a door swings open, in radians.
const OPEN_ANGLE: f32 = 1.75;

/// How quickly a door swings, as a decay rate per second.
const SWING_RATE: f32 = 9.0;

/// The colour of a part that has none.
const WOOD: [u8; 3] = [150, 100, 60];

/// For how many seconds the level's doors and movers have been running.
#[derive(Resource, Clone, Copy, Default)]
pub struct LevelTime(pub f64);

/// The level time until which each door that an NPC has opened stays open, by the door's index.
#[derive(Resource, Clone, Default)]
pub struct HeldDoors(BTreeMap<usize, f64>);

/// The index among the level's doors, on both the obstacle and the model.
#[derive(Component)]
pub struct DoorIndex(usize);

/// The index among the level's movers, on both the obstacle and the model.
#[derive(Component)]
pub struct MoverIndex(usize);

fn model(parts: &[Part], pivot: Vec3, assets: &mut MeshAssets) -> impl Bundle {
    let mut mesh = FlatMesh::default();
    for part in parts {
        mesh.add_all(part.triangles.iter().copied(), -pivot, srgb(part.colour.unwrap_or(WOOD)));
    }
    (assets.matte(mesh), Transform::from_translation(pivot))
}

pub fn sync_props(current: Res<CurrentLevel>, mut entities: LevelEntities<Vec<Prop>>, mut assets: MeshAssets) {
    if entities.clear_if_stale(current.level.obstacles.clone()) {
        for prop in &current.level.obstacles {
            entities.spawn(prop.obstacle.clone());
            entities.spawn(model(&prop.parts, Vec3::ZERO, &mut assets));
        }
    }
}

pub fn sync_doors(
    current: Res<CurrentLevel>,
    mut entities: LevelEntities<Vec<(Part, Option<Openable>)>>,
    mut assets: MeshAssets,
) {
    let openable = |door: &Door| door.is_openable.then(|| door.key.map_or_else(default, Openable::with_key).manual());
    if entities.clear_if_stale(current.level.doors.iter().map(|door| (door.leaf.clone(), openable(door))).collect()) {
        for (index, door) in current.level.doors.iter().enumerate() {
            match door.carving() {
                Ok(obstacle) => {
                    let mut entity = entities.spawn((DoorIndex(index), NavDoor::default(), obstacle));
                    openable(door).map(|openable| entity.insert(openable));
                }
                Err(error) => warn!("a door is left out: {error}"),
            }
            entities.spawn((DoorIndex(index), model(std::slice::from_ref(&door.leaf), door.hinge, &mut assets)));
        }
    }
}

/// A platform's deck is baked for the agent, so new settings make new platforms.
pub fn sync_movers(
    (current, settings): (Res<CurrentLevel>, Res<BakeSettings>),
    mut entities: LevelEntities<(Vec<Mover>, BakeSettings)>,
    mut assets: MeshAssets,
) {
    if entities.clear_if_stale((current.level.movers.clone(), *settings)) {
        for (index, mover) in current.level.movers.iter().enumerate() {
            let start = Transform::from_matrix(mover.transform_at(0.0).into());
            let mut entity = entities.spawn((MoverIndex(index), start));
            match (mover.carving(), mover.rideable.then(|| mover.platform(&settings))) {
                (Ok(Some(obstacle)), _) => _ = entity.insert(obstacle),
                (_, Some(Ok(platform))) => _ = entity.insert(NavPlatform::new(platform)),
                (Err(error), _) => warn!("a mover is left out: {error}"),
                (_, Some(Err(error))) => warn!("a platform is left out: {error}"),
                (Ok(None), None) => {}
            }
            entities.spawn((MoverIndex(index), model(&mover.parts, Vec3::ZERO, &mut assets)));
        }
    }
}

pub fn advance_time(time: Res<Time>, mut level_time: ResMut<LevelTime>) {
    level_time.0 += time.delta_secs_f64();
}

pub fn hold_door_open(
    reached: On<ReachedDoor>,
    doors: Query<&DoorIndex>,
    level_time: Res<LevelTime>,
    mut held: ResMut<HeldDoors>,
) {
    held.0.extend(doors.get(reached.door).map(|index| (index.0, level_time.0 + Door::HELD_OPEN)));
}

pub fn animate_doors(
    current: Res<CurrentLevel>,
    (level_time, held): (Res<LevelTime>, Res<HeldDoors>),
    time: Res<Time<Real>>,
    mut doors: Query<(&DoorIndex, Option<&mut NavDoor>, &mut Transform)>,
) {
    for (&DoorIndex(index), obstacle, mut transform) in &mut doors {
        let is_held = held.0.get(&index).is_some_and(|&until| level_time.0 < until);
        let is_open = is_held || current.level.doors.get(index).is_some_and(|door| door.is_open_at(level_time.0));
        let rotation = Quat::from_rotation_y(if is_open { OPEN_ANGLE } else { 0.0 });
        match obstacle {
            Some(mut obstacle) => _ = obstacle.set_if_neq(NavDoor { is_open }),
            None => transform.rotation.smooth_nudge(&rotation, SWING_RATE, time.delta_secs()),
        }
    }
}

type MoverData<'a> = (&'a MoverIndex, Has<NavObstacle>, Option<&'a mut NavPlatform>, &'a mut Transform);

/// Obstacles and platforms move in the fixed steps, as the agents do.
pub fn step_movers(current: Res<CurrentLevel>, time: Res<LevelTime>, mut movers: Query<MoverData, Without<Mesh3d>>) {
    for (&MoverIndex(index), is_obstacle, platform, mut transform) in &mut movers {
        let Some(mover) = current.level.movers.get(index) else { continue };
        let seconds = if is_obstacle { (time.0 / CARVING_INTERVAL).round() * CARVING_INTERVAL } else { time.0 };
        transform.set_if_neq(Transform::from_matrix(mover.transform_at(seconds).into()));
        if let Some(mut platform) = platform {
            platform.stays_for = mover.stays_for(seconds);
        }
    }
}

/// The models are shown between the last two fixed steps, so that riders do not slip on their decks.
pub fn animate_movers(
    current: Res<CurrentLevel>,
    (time, fixed): (Res<LevelTime>, Res<Time<Fixed>>),
    mut movers: Query<(&MoverIndex, &mut Transform), With<Mesh3d>>,
) {
    let seconds = (time.0 - fixed.timestep().saturating_sub(fixed.overstep()).as_secs_f64()).max(0.0);
    for (&MoverIndex(index), mut transform) in &mut movers {
        if let Some(mover) = current.level.movers.get(index) {
            transform.set_if_neq(Transform::from_matrix(mover.transform_at(seconds).into()));
        }
    }
}
