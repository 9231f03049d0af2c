//! Adds wandering NPCs to a level that has none of its own, and cuts the roof away if it would hide them.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::plugin::Baked;

use super::npc::Npc;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;
use crate::sandbox::view::{Cutaway, FrameCamera, Picker, above_heads};

/// The floor for each NPC, in square metres, which leaves them room to pass each other.
const AREA_PER_NPC: f64 = 25.0;

/// Even a tiny level gets this many NPCs, so that they can be seen to avoid each other.
const MIN_COUNT: usize = 3;

/// The paths of more NPCs than this would hide the level.
const MAX_COUNT: usize = 16;

/// A run condition: a level without NPCs has just been baked with some floor, for the first time.
pub fn are_due(
    mut bakes: MessageReader<Baked>,
    current: Res<CurrentLevel>,
    pathfinder: Res<Pathfinder>,
    mut is_waiting: Local<bool>,
) -> bool {
    if current.is_changed() {
        *is_waiting = current.level.npcs.is_empty() && !current.is_streamed();
    }
    bakes.read().count() > 0 && pathfinder.world().emptiness().is_none() && std::mem::take(&mut *is_waiting)
}

pub fn spawn(
    pathfinder: Res<Pathfinder>,
    current: Res<CurrentLevel>,
    camera: Single<&Transform, With<Camera3d>>,
    picker: Picker,
    mut cutaway: ResMut<Cutaway>,
    mut frame: MessageWriter<FrameCamera>,
    mut commands: Commands,
) {
    let world = pathfinder.world();
    let Some(anchor) = world.main_point() else { return };
    let main_island = world.island_at(anchor);
    let polygons: Vec<_> = world.polygons().filter(|polygon| Some(polygon.island()) == main_island).collect();
    let area: f64 = polygons.iter().map(|polygon| polygon.area()).sum();
    let (radius, height) = (2.0 * current.radius(), world.settings().agent.height);
    let mut random = StdRng::seed_from_u64(current.seed);
    let mut starts = Vec::new();
    for index in 0..((area / AREA_PER_NPC) as usize).clamp(MIN_COUNT, MAX_COUNT) {
        let around = pathfinder.random_reachable_point(anchor, radius, random.random()).unwrap_or(anchor);
        let speed = random.random_range(1.0..1.4) * height;
        let npc = Npc::new(format!("Visitor {}", index + 1), None, index, Behaviour::Wander { around, radius });
        commands.spawn((npc, NavAgent::default().with_speed(speed), Transform::from_translation(around)));
        starts.push(around);
    }

    let hidden = starts.iter().filter(|&&start| is_hidden(start + Vec3::Y, camera.translation, &picker)).count();
    if cutaway.0.is_none() && hidden > starts.len() * 2 / 3 {
        // Cut above nearly all of them. The very highest may be standing on the roof.
        starts.sort_by(|a, b| a.y.total_cmp(&b.y));
        cutaway.0 = Some(above_heads(starts[starts.len() * 7 / 8], &pathfinder));
        let floor = polygons.iter().flat_map(|polygon| polygon.sides()).map(|side| side.ends()[0]);
        let margin = Vec3::Y * 2.0 * height;
        frame.write(FrameCamera::Points(floor.flat_map(|point| [point - margin, point + margin]).collect()));
    }
}

fn is_hidden(point: Vec3, eye: Vec3, picker: &Picker) -> bool {
    let Ok((direction, distance)) = Dir3::new_and_length(point - eye) else { return false };
    picker.raycast(Ray3d::new(eye, direction)).is_some_and(|hit| hit.distance < distance)
}
