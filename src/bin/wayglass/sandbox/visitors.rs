//! Fills a level that has no NPCs of its own with wanderers, and makes sure that they can be seen.

use bevy::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::Pathfinder;
use wayglass::behaviour::Behaviour;
use wayglass::plugin::{Baked, NavAgent};

use super::camera::Frame;
use super::cutaway::{Cutaway, head_height};
use super::npcs::Npc;
use super::scenery::VisibleTriangles;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.run_if(is_first_floor_of_deserted_level).in_set(Phase::Input));
}

fn is_first_floor_of_deserted_level(
    mut bakes: MessageReader<Baked>,
    stage: Res<Stage>,
    pathfinder: Res<Pathfinder>,
    mut is_due: Local<bool>,
) -> bool {
    *is_due = if stage.is_changed() { stage.level.npcs.is_empty() } else { *is_due };
    bakes.read().count() > 0 && pathfinder.world().emptiness().is_none() && std::mem::take(&mut *is_due)
}

/// The floor for each visitor, in square metres, and the bounds on their number.
const AREA_EACH: f64 = 25.0;
const FEWEST: u64 = 3;
const MOST: u64 = 16;

fn spawn(
    pathfinder: Res<Pathfinder>,
    stage: Res<Stage>,
    camera: Single<&Transform, With<Camera3d>>,
    scenery: Res<VisibleTriangles>,
    mut cutaway: ResMut<Cutaway>,
    mut framing: MessageWriter<Frame>,
    mut commands: Commands,
) {
    let world = pathfinder.world();
    let Some(anchor) = world.main_point() else { return };
    let main = world.island_at(anchor);
    let island: Vec<_> = world.polygons().filter(|polygon| Some(polygon.island()) == main).collect();
    let area: f64 = island.iter().map(|polygon| polygon.area()).sum();
    let radius = 2.0 * stage.radius();
    let mut random = StdRng::seed_from_u64(stage.seed);
    let mut starts = Vec::new();
    for index in 0..((area / AREA_EACH) as u64).clamp(FEWEST, MOST) {
        let around = pathfinder.random_reachable_point(anchor, radius, random.random()).unwrap_or(anchor);
        let speed = random.random_range(1.0..1.4) * world.settings().agent.height;
        let npc = Npc {
            routine: Behaviour::Wander { around, radius },
            ..Npc::new(format!("Visitor {}", index + 1), None, index as usize)
        };
        commands.spawn((npc, NavAgent::default().with_speed(speed), Transform::from_translation(around)));
        starts.push(around);
    }

    let hidden = starts.iter().filter(|&&start| is_hidden(start + Vec3::Y, camera.translation, &scenery)).count();
    if cutaway.0.is_none() && hidden > starts.len() * 2 / 3 {
        starts.sort_by(|a, b| a.y.total_cmp(&b.y));
        cutaway.0 = Some(head_height(starts[starts.len() * 7 / 8], &pathfinder));
        let floor = island.iter().flat_map(|polygon| polygon.sides()).map(|side| side.ends()[0]);
        let headroom = Vec3::Y * 2.0 * world.settings().agent.height;
        framing.write(Frame::Points(floor.flat_map(|point| [point - headroom, point + headroom]).collect()));
    }
}

fn is_hidden(point: Vec3, eye: Vec3, scenery: &VisibleTriangles) -> bool {
    let Ok((direction, distance)) = Dir3::new_and_length(point - eye) else { return false };
    scenery.hit(Ray3d::new(eye, direction)).is_some_and(|(hit, _)| hit < distance)
}
