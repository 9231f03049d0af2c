//! Runs the level's doors and moving obstacles. Each has two entities: an obstacle for the bake, and a visible model.

use bevy::prelude::*;
use wayglass::level::{Door, Mover, Part};
use wayglass::plugin::{NavDoor, NavShape};

use super::current::{CurrentLevel, DespawnWithLevel};
use crate::sandbox::shared::{FlatMesh, MeshAssets, srgb};

/// A mover's obstacle follows its model at intervals of this many seconds, since each move costs a bake.
const REBAKE_INTERVAL: f64 = 0.2;

/// How far a door swings open, in radians.
const OPEN_ANGLE: f32 = 1.75;

/// How quickly a door swings, as a decay rate per second.
const SWING_RATE: f32 = 9.0;

/// The colour of a part that has none.
const WOOD: [u8; 3] = [150, 100, 60];

/// For how many seconds the level's doors and movers have been running.
#[derive(Resource, Default)]
pub struct LevelTime(pub f64);

/// The index among the level's doors, on both the obstacle and the model.
#[derive(Component)]
pub struct DoorIndex(usize);

/// The index among the level's movers, on both the obstacle and the model.
#[derive(Component)]
pub struct MoverIndex(usize);

fn model(parts: &[Part], pivot: Vec3, assets: &mut MeshAssets) -> impl Bundle {
    let mut mesh = FlatMesh::default();
    for part in parts {
        let colour = srgb(part.colour.unwrap_or(WOOD));
        part.triangles.iter().for_each(|triangle| mesh.add(triangle.map(|corner| corner - pivot), colour));
    }
    (DespawnWithLevel, assets.matte(mesh), Transform::from_translation(pivot))
}

pub fn sync_doors(
    current: Res<CurrentLevel>,
    old: Query<Entity, With<DoorIndex>>,
    mut spawned_leaves: Local<Vec<Part>>,
    mut assets: MeshAssets,
    mut commands: Commands,
) {
    let leaves = current.level.doors.iter().map(|door| &door.leaf);
    if current.is_changed() || !spawned_leaves.iter().eq(leaves.clone()) {
        *spawned_leaves = leaves.cloned().collect();
        old.iter().for_each(|entity| commands.entity(entity).despawn());
        for (index, Door { leaf, hinge, .. }) in current.level.doors.iter().enumerate() {
            let shape = NavShape::from_triangles(leaf.triangles.iter().copied());
            commands.spawn((DespawnWithLevel, DoorIndex(index), NavDoor::default(), shape));
            commands.spawn((DoorIndex(index), model(std::slice::from_ref(leaf), *hinge, &mut assets)));
        }
    }
}

pub fn sync_movers(
    current: Res<CurrentLevel>,
    old: Query<Entity, With<MoverIndex>>,
    mut spawned: Local<Vec<Mover>>,
    mut assets: MeshAssets,
    mut commands: Commands,
) {
    if current.is_changed() || *spawned != current.level.movers {
        spawned.clone_from(&current.level.movers);
        old.iter().for_each(|entity| commands.entity(entity).despawn());
        for (index, mover) in spawned.iter().enumerate() {
            commands.spawn((DespawnWithLevel, MoverIndex(index), NavShape::from_triangles(mover.obstacle())));
            commands.spawn((MoverIndex(index), model(&mover.parts, Vec3::ZERO, &mut assets)));
        }
    }
}

pub fn advance_time(time: Res<Time>, mut level_time: ResMut<LevelTime>) {
    level_time.0 += time.delta_secs_f64();
}

pub fn animate_doors(
    current: Res<CurrentLevel>,
    level_time: Res<LevelTime>,
    time: Res<Time<Real>>,
    mut doors: Query<(&DoorIndex, Option<&mut NavDoor>, &mut Transform)>,
) {
    for (&DoorIndex(index), obstacle, mut transform) in &mut doors {
        let is_open = current.level.doors.get(index).is_some_and(|door| door.is_open_at(level_time.0));
        let rotation = Quat::from_rotation_y(if is_open { OPEN_ANGLE } else { 0.0 });
        match obstacle {
            Some(mut obstacle) => _ = obstacle.set_if_neq(NavDoor { is_open }),
            None => transform.rotation.smooth_nudge(&rotation, SWING_RATE, time.delta_secs()),
        }
    }
}

pub fn animate_movers(
    current: Res<CurrentLevel>,
    time: Res<LevelTime>,
    mut movers: Query<(&MoverIndex, Has<NavShape>, &mut Transform)>,
) {
    for (&MoverIndex(index), is_obstacle, mut transform) in &mut movers {
        let seconds = if is_obstacle { (time.0 / REBAKE_INTERVAL).round() * REBAKE_INTERVAL } else { time.0 };
        if let Some(mover) = current.level.movers.get(index) {
            transform.set_if_neq(Transform::from_matrix(mover.transform_at(seconds).into()));
        }
    }
}
