//! The start and goal pins of the Compare and Replay tabs, which the left button places and drags.

use bevy::prelude::*;
use wayglass::Pathfinder;
use wayglass::plugin::NavOverlays;
use wayglass::study::random_pairs;

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::shared::{Hint, MarkerGizmos, horizontal_at, is_shift_down};
use crate::sandbox::view::{Picker, nearest};

pub const PIN_HINTS: [Hint; 3] =
    [("Drag a pin", "move it"), ("Click", "place the goal"), ("Shift-click", "place the start")];

const START_COLOUR: Color = Color::srgb(0.0, 0.33, 0.15);
const GOAL_COLOUR: Color = Color::srgb(1.0, 0.2, 0.65);

/// A pin's height, as a share of the camera's distance, so that it is the same size on the screen at any zoom.
const PIN_HEIGHT: f32 = 0.035;

/// The offset from a pin's foot to its middle on the screen, in logical pixels.
const PIN_MIDDLE: Vec2 = Vec2::new(0.0, -16.0);

/// How near to a pin's middle a press must be to grab it, in logical pixels.
const GRAB_RADIUS: f32 = 26.0;

/// How many random pairs are tried for a level that names no start and goal. The longest is usually interesting.
const CANDIDATE_PAIRS: usize = 12;

/// The start and the goal, once the level has been baked.
#[derive(Resource, Default)]
pub struct Pins(pub Option<[Vec3; 2]>);

/// Puts the pins at the scene's places `start` and `goal`, or else at two random points that are far apart.
pub fn place(current: Res<CurrentLevel>, pathfinder: Res<Pathfinder>, mut pins: ResMut<Pins>) {
    let places = &current.level.places;
    let named = places.get("start").zip(places.get("goal")).map(|(&start, &goal)| [start, goal]);
    pins.0 = pins.0.or(named).or_else(|| {
        let pairs = random_pairs(&pathfinder, CANDIDATE_PAIRS, current.seed);
        nearest(pairs.into_iter().map(|pair| (-pair[0].distance(pair[1]), pair))).map(|(_, longest)| longest)
    });
}

/// A press that misses both pins grabs the goal, or with Shift the start.
///
/// `grabbed` holds the pin's index, and the offset on the screen from the pointer to the pin's foot.
pub fn drag(
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    window: Single<&Window>,
    picker: Picker,
    pathfinder: Res<Pathfinder>,
    mut pins: ResMut<Pins>,
    mut grabbed: Local<Option<(usize, Vec2)>>,
) {
    let (Some(cursor), Some(pins)) = (window.cursor_position(), &mut pins.0) else { return };
    if buttons.just_pressed(MouseButton::Left) {
        let feet = pins.iter().enumerate().filter_map(|(index, &pin)| Some((index, picker.to_pixel(pin)?)));
        let hit = nearest(feet.map(|(index, foot)| ((foot + PIN_MIDDLE).distance(cursor), (index, foot - cursor))));
        let hit = hit.filter(|&(distance, _)| distance <= GRAB_RADIUS).map(|(_, pin)| pin);
        let fallback = (if is_shift_down(&keys) { 0 } else { 1 }, Vec2::ZERO);
        *grabbed = picker.cursor().map(|_| hit.unwrap_or(fallback));
    }
    if let Some((index, offset)) = if buttons.pressed(MouseButton::Left) { *grabbed } else { grabbed.take() }
        && let Some(floor) = picker.point_at(cursor + offset).and_then(|point| pathfinder.world().nearest_point(point))
    {
        pins[index] = floor;
    }
}

pub fn draw(
    pins: Res<Pins>,
    overlays: Res<NavOverlays>,
    camera: Single<&Transform, With<Camera3d>>,
    mut markers: Gizmos<MarkerGizmos>,
) {
    let Some([start, goal]) = pins.0 else { return };
    let height = PIN_HEIGHT * overlays.view_distance;
    let up = Vec3::Y * height;
    for (foot, colour) in [(start, START_COLOUR), (goal, GOAL_COLOUR)] {
        markers.circle(horizontal_at(foot), height * 0.2, colour);
        markers.line(foot, foot + up, colour);
    }
    // The start has a ball and the goal a flag, for users who cannot tell the colours apart.
    for size in [0.05, 0.1, 0.15] {
        markers.sphere(start + up, height * size, START_COLOUR).resolution(12);
    }
    let tip = goal + up * 0.95 + camera.right() * height * 0.55;
    (0..=6).for_each(|stripe| markers.line(goal + up * (0.7 + stripe as f32 * 0.08), tip, GOAL_COLOUR));
    markers.line(goal + up, goal + up * 1.18, GOAL_COLOUR);
}
