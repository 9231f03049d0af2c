//! The lab's start and goal, which the left button places and drags.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use wayglass::Pathfinder;
use wayglass::plugin::{Baked, NavOverlays};
use wayglass::study::random_pairs;

use super::Tab;
use crate::sandbox::marks::{Marks, flat};
use crate::sandbox::picking::nearest;
use crate::sandbox::pointer::{InputOwner, is_shift_down};
use crate::sandbox::scenery::VisibleTriangles;
use crate::sandbox::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let is_in_use = |tab: Res<Tab>| matches!(*tab, Tab::Compare | Tab::Replay);
    app.init_resource::<Ends>().add_systems(
        Update,
        (
            (|mut ends: ResMut<Ends>| ends.0 = None).in_set(Phase::Populate),
            (choose.run_if(on_message::<Baked>), grab.pipe(drag).run_if(is_in_use)).in_set(Phase::Input),
            draw.run_if(is_in_use).in_set(Phase::Show),
        ),
    );
}

/// The start and the goal, once there is a world to put them in.
#[derive(Resource, Default)]
pub struct Ends(pub Option<[Vec3; 2]>);

const START: Color = Color::srgb(0.0, 0.33, 0.15);
const GOAL: Color = Color::srgb(1.0, 0.2, 0.65);

/// A pin's height, as a share of the camera's distance, so that it is the same size on the screen at any zoom.
const PIN: f32 = 0.035;

/// The scene's own `start` and `goal`, or else the farthest apart of a few random pairs.
fn choose(stage: Res<Stage>, pathfinder: Res<Pathfinder>, mut ends: ResMut<Ends>) {
    let named =
        stage.level.places.get("start").zip(stage.level.places.get("goal")).map(|(&start, &goal)| [start, goal]);
    let random = || {
        nearest(random_pairs(&pathfinder, 12, stage.seed).into_iter().map(|pair| (-pair[0].distance(pair[1]), pair)))
    };
    ends.0 = ends.0.or(named).or_else(|| Some(random()?.1));
}

/// Which end the pointer has hold of, and the ray that it should lie on. A press beside both pins takes the goal, or
/// with Shift the start.
fn grab(
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    owner: Res<InputOwner>,
    ends: Res<Ends>,
    mut held: Local<Option<(usize, Vec2)>>,
) -> Option<(usize, Ray3d)> {
    /// How near the middle of a pin a press must be, in logical pixels, and how far above its foot that middle is.
    const REACH: f32 = 26.0;
    const MIDDLE: Vec2 = Vec2::new(0.0, -16.0);

    let cursor = window.cursor_position()?;
    if buttons.just_pressed(MouseButton::Left) {
        let feet = ends
            .0?
            .into_iter()
            .enumerate()
            .filter_map(|(index, end)| Some((index, camera.0.world_to_viewport(camera.1, end).ok()?)));
        let pin = nearest(feet.map(|(index, foot)| ((foot + MIDDLE).distance(cursor), (index, foot - cursor))));
        let pin = pin.filter(|&(distance, _)| distance <= REACH).map(|(_, pin)| pin);
        *held =
            Some(pin.unwrap_or((usize::from(!is_shift_down(&keys)), Vec2::ZERO))).filter(|_| owner.world_has_pointer);
    }
    let (end, offset) = if buttons.pressed(MouseButton::Left) { *held } else { held.take() }?;
    Some((end, camera.0.viewport_to_world(camera.1, cursor + offset).ok()?))
}

fn drag(
    In(held): In<Option<(usize, Ray3d)>>,
    scenery: Res<VisibleTriangles>,
    pathfinder: Res<Pathfinder>,
    mut ends: ResMut<Ends>,
) {
    if let Some((end, ray)) = held
        && let Some(floor) = scenery.hit(ray).and_then(|(_, point)| pathfinder.world().nearest_point(point))
        && let Some(ends) = &mut ends.0
    {
        ends[end] = floor;
    }
}

fn draw(
    ends: Res<Ends>,
    overlays: Res<NavOverlays>,
    camera: Single<&Transform, With<Camera3d>>,
    mut marks: Gizmos<Marks>,
) {
    let height = PIN * overlays.view_distance;
    let Some([start, goal]) = ends.0 else { return };
    for (foot, colour) in [(start, START), (goal, GOAL)] {
        marks.circle(flat(foot), height * 0.2, colour);
        marks.line(foot, foot + Vec3::Y * height, colour);
    }
    // A ball and a flag, for those who cannot tell the colours apart.
    for size in [0.05, 0.1, 0.15] {
        marks.sphere(start + Vec3::Y * height, height * size, START).resolution(12);
    }
    let tip = goal + (Vec3::Y * 0.95 + camera.right() * 0.55) * height;
    (0..=6).for_each(|stripe| marks.line(goal + Vec3::Y * height * (0.7 + stripe as f32 * 0.08), tip, GOAL));
    marks.line(goal + Vec3::Y * height, goal + Vec3::Y * height * 1.18, GOAL);
}
