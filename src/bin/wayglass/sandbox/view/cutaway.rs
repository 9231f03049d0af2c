//! The cutaway, which hides roofs and upper floors.

use super::picking::nearest_floor;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// How far Page Up and Page Down move the cut, in metres.
const KEY_STEP: f32 = 1.0;

/// How far above the floor a cut starts, in agent heights, so that it just clears their heads.
const HEAD_CLEARANCE: f32 = 1.15;

/// Nothing above this height is drawn or can be clicked.
#[derive(Resource, Default)]
pub struct Cutaway(pub Option<f32>);

impl Cutaway {
    pub fn height(&self) -> f32 {
        self.0.unwrap_or(f32::INFINITY)
    }
}

/// The height that cuts just above the heads of agents on the floor nearest to a point.
pub fn above_heads(point: Vec3, pathfinder: &Pathfinder) -> f32 {
    let world = pathfinder.world();
    nearest_floor(world, point).unwrap_or(point).y + HEAD_CLEARANCE * world.settings().agent.height
}

pub fn set_up(current: Res<CurrentLevel>, mut cutaway: ResMut<Cutaway>) {
    cutaway.0 = current.initial_view.cut;
}

pub fn handle_keys(
    keys: Keys,
    camera: Single<&PanOrbitCamera>,
    pathfinder: Res<Pathfinder>,
    current: Res<CurrentLevel>,
    mut cutaway: ResMut<Cutaway>,
) {
    if keys.just_pressed(KeyCode::KeyC) {
        cutaway.0 = cutaway.0.is_none().then(|| above_heads(camera.target_focus, &pathfinder));
    }
    for (key, step) in [(KeyCode::PageUp, KEY_STEP), (KeyCode::PageDown, -KEY_STEP)] {
        if keys.just_pressed(key) {
            let height = (cutaway.0.unwrap_or(current.max.y) + step).max(current.min.y);
            cutaway.0 = (height < current.max.y).then_some(height);
        }
    }
}
