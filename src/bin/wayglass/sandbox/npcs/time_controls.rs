//! Pause, single step and speed, and the time of day.

use std::ops::RangeInclusive;
use std::time::Duration;

use wayglass::behaviour::Clock;

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// The crowd's steps per second. NPCs are interpolated between steps, so Bevy's default of 64 would only cost more.
pub const FIXED_RATE: f64 = 32.0;

/// How much time a single step lets pass: two of the crowd's steps, which is enough to see NPCs move.
const SINGLE_STEP: Duration = Duration::from_micros(62_500);

/// The multiples of real time that the user can choose.
const SPEED_RANGE: RangeInclusive<f32> = 0.125..=8.0;

/// Pauses, and lets a moment pass.
#[derive(Message)]
pub struct StepTime;

pub fn handle_keys(keys: Keys, mut time: ResMut<Time<Virtual>>, mut steps: MessageWriter<StepTime>) {
    for key in keys.get_just_pressed() {
        let speed = time.relative_speed();
        match key {
            KeyCode::Space => time.toggle(),
            KeyCode::Period => _ = steps.write(StepTime),
            KeyCode::BracketLeft => time.set_relative_speed((speed / 2.0).max(*SPEED_RANGE.start())),
            KeyCode::BracketRight => time.set_relative_speed((speed * 2.0).min(*SPEED_RANGE.end())),
            _ => {}
        }
    }
}

/// Advances the virtual clock, and not only the fixed one, so that turning, animation and waiting move on too.
pub fn step(mut steps: MessageReader<StepTime>, mut virtual_time: ResMut<Time<Virtual>>, mut time: ResMut<Time>) {
    let count = steps.read().count() as u32;
    if count > 0 {
        virtual_time.pause();
        virtual_time.advance_by(SINGLE_STEP * count);
        *time = virtual_time.as_generic();
    }
}

pub fn time_section(
    InMut(ui): InMut<Ui>,
    mut time: ResMut<Time<Virtual>>,
    mut clock: ResMut<Clock>,
    current: Res<CurrentLevel>,
    mut steps: MessageWriter<StepTime>,
) {
    ui.horizontal(|ui| {
        if ui.add(theme::play_button(!time.is_paused())).on_hover_text("Stop or start time (Space)").clicked() {
            time.toggle();
        }
        if ui.button("Step").on_hover_text("A sixteenth of a second (full stop)").clicked() {
            steps.write(StepTime);
        }
        let mut speed = time.relative_speed();
        let slider = egui::Slider::new(&mut speed, SPEED_RANGE).logarithmic(true).suffix("×").max_decimals(3);
        if ui.add(slider).on_hover_text("The speed of time ([ and ])").changed() {
            time.set_relative_speed(speed.clamp(*SPEED_RANGE.start(), *SPEED_RANGE.end()));
        }
    });
    if current.level.clock.is_some() {
        let slider = egui::Slider::new(&mut clock.hour, 0.0..=23.99).clamping(egui::SliderClamping::Edits);
        ui.add(slider.show_value(false).text("Time of day")).on_hover_text("Schedules go by it");
    }
}

pub fn clock_banner(InMut(ui): InMut<Ui>, clock: Res<Clock>, current: Res<CurrentLevel>) {
    if current.level.clock.is_some() {
        let minutes = (clock.hour * 60.0) as u32;
        let text = egui::RichText::new(format!("{:02}:{:02}", minutes / 60, minutes % 60));
        let label = egui::Label::new(text.font(theme::CLOCK_FONT).color(theme::ACCENT)).extend();
        theme::card().show(ui, |ui| ui.add(label));
    }
}
