//! Hands the level's geometry, areas and links to the plugin as entities, and works its doors and movers.

use std::collections::HashMap;
use std::hash::BuildHasher;

use bevy::prelude::*;
use wayglass::level::{Door, Link, Mover, Part, Zone};
use wayglass::plugin::{NavArea, NavDoor, NavLink, NavReadyMade, NavShape};

use super::lab::is_alive;
use super::low_poly::{LowPoly, matt, srgb};
use super::stage::OfStage;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<Runtime>().init_resource::<Known>().add_systems(
        Update,
        (
            restart.in_set(Phase::Populate),
            (sync_parts, sync_ready_made, sync_marks, sync_moving).in_set(Phase::Sync),
            (tick.run_if(is_alive), work_doors, drive_movers).chain().in_set(Phase::Show),
        ),
    );
}

/// For how many seconds the level's doors and movers have been running.
#[derive(Resource, Default)]
pub struct Runtime(pub f64);

/// A mover's obstacle follows it at intervals of this many seconds, since each move is a bake.
const BAKING_INTERVAL: f64 = 0.2;

/// What the entities were made from.
#[derive(Resource, Default)]
struct Known {
    zones: Vec<Zone>,
    links: Vec<Link>,
    leaves: Vec<Part>,
    movers: Vec<Mover>,
}

/// One of the level's parts, by the hash of its triangles.
#[derive(Component)]
struct Piece(u64);

/// A door's obstacle or its leaf, by its place in the level's list.
#[derive(Component)]
struct OfDoor(usize);

/// A mover's obstacle or its model.
#[derive(Component)]
struct OfMover(usize);

fn restart(mut commands: Commands) {
    commands.insert_resource(Runtime::default());
    commands.insert_resource(Known::default());
}

/// Parts that an edit left as they were keep their entities, and so are not baked again.
fn sync_parts(stage: Res<Stage>, pieces: Query<(Entity, &Piece)>, mut commands: Commands) {
    let mut unclaimed: HashMap<u64, Vec<Entity>> = HashMap::new();
    pieces.iter().for_each(|(entity, piece)| unclaimed.entry(piece.0).or_default().push(entity));
    for part in stage.level.parts.iter().filter(|part| part.solid && stage.level.ready_made.is_none()) {
        let bits: Vec<[u32; 3]> =
            part.triangles.as_flattened().iter().map(|corner| corner.to_array().map(f32::to_bits)).collect();
        let hash = bevy::platform::hash::FixedHasher.hash_one(bits);
        if unclaimed.get_mut(&hash).and_then(Vec::pop).is_none() {
            commands.spawn((OfStage, Piece(hash), NavShape::from_triangles(part.triangles.iter().copied())));
        }
    }
    unclaimed.into_values().flatten().for_each(|gone| commands.entity(gone).despawn());
}

fn sync_ready_made(stage: Res<Stage>, old: Query<Entity, With<NavReadyMade>>, mut commands: Commands) {
    old.iter().for_each(|old| commands.entity(old).despawn());
    if let Some(ready_made) = &stage.level.ready_made {
        commands.spawn((OfStage, NavReadyMade(ready_made.clone().into())));
    }
}

fn sync_marks(
    stage: Res<Stage>,
    mut known: ResMut<Known>,
    zones: Query<Entity, With<NavArea>>,
    links: Query<Entity, With<NavLink>>,
    mut commands: Commands,
) {
    let level = &stage.level;
    if known.zones != level.zones {
        zones.iter().for_each(|old| commands.entity(old).despawn());
        for (layer, zone) in (0..).zip(&level.zones) {
            commands.spawn((OfStage, NavArea::new(zone.clone()).with_layer(layer)));
        }
        known.zones.clone_from(&level.zones);
    }
    if known.links != level.links {
        links.iter().for_each(|old| commands.entity(old).despawn());
        for &link in &level.links {
            commands.spawn((OfStage, NavLink(link)));
        }
        known.links.clone_from(&level.links);
    }
}

fn sync_moving(
    stage: Res<Stage>,
    mut known: ResMut<Known>,
    (doors, movers): (Query<Entity, With<OfDoor>>, Query<Entity, With<OfMover>>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let mut model = |parts: &[Part], origin: Vec3| {
        let mut model = LowPoly::default();
        for part in parts {
            let colour = srgb(part.colour.unwrap_or([150, 100, 60]));
            part.triangles.iter().for_each(|triangle| model.add(triangle.map(|corner| corner - origin), colour));
        }
        (
            OfStage,
            Mesh3d(meshes.add(model.build())),
            MeshMaterial3d(materials.add(matt())),
            Transform::from_translation(origin),
        )
    };
    let level = &stage.level;
    if !known.leaves.iter().eq(level.doors.iter().map(|door| &door.leaf)) {
        doors.iter().for_each(|old| commands.entity(old).despawn());
        for (number, Door { leaf, hinge, .. }) in level.doors.iter().enumerate() {
            commands.spawn((
                OfStage,
                OfDoor(number),
                NavDoor::default(),
                NavShape::from_triangles(leaf.triangles.iter().copied()),
            ));
            commands.spawn((OfDoor(number), model(std::slice::from_ref(leaf), *hinge)));
        }
        known.leaves = level.doors.iter().map(|door| door.leaf.clone()).collect();
    }
    if known.movers != level.movers {
        movers.iter().for_each(|old| commands.entity(old).despawn());
        for (number, mover) in level.movers.iter().enumerate() {
            commands.spawn((OfStage, OfMover(number), NavShape::from_triangles(mover.obstacle())));
            commands.spawn((OfMover(number), model(&mover.parts, Vec3::ZERO)));
        }
        known.movers.clone_from(&level.movers);
    }
}

fn tick(time: Res<Time>, mut runtime: ResMut<Runtime>) {
    runtime.0 += time.delta_secs_f64();
}

fn work_doors(
    stage: Res<Stage>,
    runtime: Res<Runtime>,
    time: Res<Time<Real>>,
    mut doors: Query<(&OfDoor, Option<&mut NavDoor>, &mut Transform)>,
) {
    /// How far a door opens, in radians, and how quickly.
    const OPEN: f32 = 1.75;
    const SWING: f32 = 9.0;

    for (&OfDoor(number), obstacle, mut transform) in &mut doors {
        let is_open = stage.level.doors.get(number).is_some_and(|door| door.is_open_at(runtime.0));
        match obstacle {
            Some(mut obstacle) => _ = obstacle.set_if_neq(NavDoor { is_open }),
            None => transform.rotation.smooth_nudge(
                &Quat::from_rotation_y(if is_open { OPEN } else { 0.0 }),
                SWING,
                time.delta_secs(),
            ),
        }
    }
}

fn drive_movers(
    stage: Res<Stage>,
    runtime: Res<Runtime>,
    mut movers: Query<(&OfMover, Has<NavShape>, &mut Transform)>,
) {
    for (&OfMover(number), is_obstacle, mut transform) in &mut movers {
        let seconds = if is_obstacle { (runtime.0 / BAKING_INTERVAL).round() * BAKING_INTERVAL } else { runtime.0 };
        if let Some(mover) = stage.level.movers.get(number) {
            transform.set_if_neq(Transform::from_matrix(mover.transform_at(seconds).into()));
        }
    }
}
