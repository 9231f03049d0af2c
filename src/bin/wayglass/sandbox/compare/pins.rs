//! The start and goal pins of the Compare, Replay and Why tabs, which the left button places and drags.

use wayglass::study::random_pairs;

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;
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

/// More goals for the Compare tab. Each path leads to whichever goal is nearest by path.
#[derive(Resource, Default)]
pub struct OtherGoals(pub Vec<Vec3>);

/// Puts the pins where the flags say, or at the scene's places `start` and `goal`, or at two random points far apart.
pub fn place(current: Res<CurrentLevel>, pathfinder: Res<Pathfinder>, mut pins: ResMut<Pins>) {
    let InitialView { start, goal, .. } = current.initial_view;
    let place = |name| current.level.places.get(name).copied();
    pins.0 = pins.0.or_else(|| match [start.or(place("start")), goal.or(place("goal"))] {
        [Some(start), Some(goal)] => Some([start, goal]),
        _ => {
            let pairs = random_pairs(&pathfinder, CANDIDATE_PAIRS, current.seed);
            let (_, longest) = nearest(pairs.into_iter().map(|pair| (-pair[0].distance(pair[1]), pair)))?;
            Some([start.unwrap_or(longest[0]), goal.unwrap_or(longest[1])])
        }
    });
}

/// A press that misses both pins grabs the goal, or with Shift the start.
///
/// `grabbed` holds the pin's index, and the offset on the screen from the pointer to the pin's foot.
pub fn drag(
    (pointer, keys, tab): (Res<Pointer>, Keys, Res<Tab>),
    picker: Picker,
    pathfinder: Res<Pathfinder>,
    mut pins: ResMut<Pins>,
    mut grabbed: Local<Option<(usize, Vec2)>>,
) {
    let (Some(cursor), Some(pins)) = (pointer.position, &mut pins.0) else { return };
    if let Some(press) = pointer.pressed_at.filter(|_| !is_control_down(&keys)) {
        let hit = pin_at(pins, &picker, press);
        let fallback = (if is_shift_down(&keys) { 0 } else { 1 }, Vec2::ZERO);
        *grabbed = picker.cursor().map(|_| hit.unwrap_or(fallback));
    }
    if let Some((index, offset)) = if pointer.is_down { *grabbed } else { grabbed.take() }
        && let Some(point) = picker.point_at(cursor + offset)
    {
        // The Why tab is about places that have no floor too.
        pins[index] =
            if *tab == Tab::Why { point } else { pathfinder.world().nearest_point(point).unwrap_or(pins[index]) };
    }
}

/// A Control-click adds a goal, or removes the one that it hits.
pub fn toggle_other_goal(
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Keys),
    picker: Picker,
    pathfinder: Res<Pathfinder>,
    mut goals: ResMut<OtherGoals>,
) {
    let is_pressed = buttons.just_pressed(MouseButton::Left) && is_control_down(&keys);
    let Some(cursor) = picker.cursor().filter(|_| is_pressed) else { return };
    match pin_at(&goals.0, &picker, cursor) {
        Some((index, _)) => _ = goals.0.remove(index),
        None => goals.0.extend(picker.point_at(cursor).and_then(|point| pathfinder.world().nearest_point(point))),
    }
}

/// The index of the pin under the pointer, and the offset on the screen from the pointer to its foot.
fn pin_at(pins: &[Vec3], picker: &Picker, cursor: Vec2) -> Option<(usize, Vec2)> {
    let feet = pins.iter().enumerate().filter_map(|(index, &pin)| Some((index, picker.to_pixel(pin)?)));
    let hit = nearest(feet.map(|(index, foot)| ((foot + PIN_MIDDLE).distance(cursor), (index, foot - cursor))));
    hit.filter(|&(distance, _)| distance <= GRAB_RADIUS).map(|(_, pin)| pin)
}

pub fn draw(
    (tab, pins, other_goals): (Res<Tab>, Res<Pins>, Res<OtherGoals>),
    overlays: Res<NavOverlays>,
    camera: Single<&Transform, With<Camera3d>>,
    mut markers: Markers,
) {
    let Some([start, goal]) = pins.0 else { return };
    let height = PIN_HEIGHT * overlays.view_distance;
    let up = Vec3::Y * height;
    // The start has a ball and each goal a flag, for users who cannot tell the colours apart.
    markers.circle(horizontal_at(start), height * 0.2, START_COLOUR);
    markers.line(start, start + up, START_COLOUR);
    for size in [0.05, 0.1, 0.15] {
        markers.sphere(start + up, height * size, START_COLOUR).resolution(12);
    }
    for &foot in other_goals.0.iter().filter(|_| *tab == Tab::Compare).chain([&goal]) {
        let tip = foot + up * 0.95 + camera.right() * height * 0.55;
        markers.circle(horizontal_at(foot), height * 0.2, GOAL_COLOUR);
        markers.line(foot, foot + up * 1.18, GOAL_COLOUR);
        (0..=6).for_each(|stripe| markers.line(foot + up * (0.7 + stripe as f32 * 0.08), tip, GOAL_COLOUR));
    }
}
