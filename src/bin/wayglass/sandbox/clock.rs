//! Pause, step and speed.

use bevy::prelude::*;

use super::Phase;
use super::lab::is_alive;
use super::pointer::world_has_keys;

pub fn plugin(app: &mut App) {
    // The figures are interpolated, so Bevy's 64 Hz would only double the work, and put two steps in some frames.
    app.insert_resource(Time::<Fixed>::from_hz(32.0))
        .add_message::<ClockControl>()
        .add_systems(PreUpdate, step)
        .add_systems(
            Update,
            (control_by_keys.run_if(world_has_keys).run_if(is_alive).in_set(Phase::Input), control.in_set(Phase::Act)),
        );
}

pub const SPEEDS: std::ops::RangeInclusive<f32> = 0.125..=8.0;

#[derive(Message, Clone, Copy)]
pub enum ClockControl {
    TogglePause,
    /// Pauses, and lets a moment pass.
    Step,
    SetSpeed(f32),
}

fn control_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Virtual>>,
    mut controls: MessageWriter<ClockControl>,
) {
    let bindings = [
        (KeyCode::Space, ClockControl::TogglePause),
        (KeyCode::Period, ClockControl::Step),
        (KeyCode::BracketLeft, ClockControl::SetSpeed(time.relative_speed() / 2.0)),
        (KeyCode::BracketRight, ClockControl::SetSpeed(time.relative_speed() * 2.0)),
    ];
    controls.write_batch(bindings.into_iter().filter(|&(key, _)| keys.just_pressed(key)).map(|(_, control)| control));
}

fn control(mut controls: MessageReader<ClockControl>, mut time: ResMut<Time<Virtual>>) {
    for &control in controls.read() {
        match control {
            ClockControl::TogglePause => time.toggle(),
            ClockControl::Step => time.pause(),
            ClockControl::SetSpeed(speed) => time.set_relative_speed(speed.clamp(*SPEEDS.start(), *SPEEDS.end())),
        }
    }
}

/// Advancing the virtual clock itself, and not only the fixed one, lets turning, limbs and rests move on too.
fn step(mut controls: MessageReader<ClockControl>, mut paused: ResMut<Time<Virtual>>, mut time: ResMut<Time>) {
    const STEP: std::time::Duration = std::time::Duration::from_micros(62_500);
    let steps = controls.read().filter(|control| matches!(control, ClockControl::Step)).count();
    if steps > 0 {
        paused.advance_by(STEP * steps as u32);
        *time = paused.as_generic();
    }
}
