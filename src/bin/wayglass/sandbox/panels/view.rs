//! The controls for time, the camera and the cutaway.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_panorbit_camera::PanOrbitCamera;
use wayglass::Pathfinder;
use wayglass::behaviour::Clock;

use crate::sandbox::Stage;
use crate::sandbox::camera::Frame;
use crate::sandbox::clock::{ClockControl, SPEEDS};
use crate::sandbox::cutaway::{Cutaway, head_height};
use crate::sandbox::quality::Quality;

#[derive(SystemParam)]
pub struct TimeSection<'w> {
    time: Res<'w, Time<Virtual>>,
    clock: ResMut<'w, Clock>,
    stage: Res<'w, Stage>,
    controls: MessageWriter<'w, ClockControl>,
}

impl TimeSection<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            let pause =
                egui::Button::new(if self.time.is_paused() { "Play" } else { "Pause" }).min_size(egui::vec2(46.0, 0.0));
            if ui.add(pause).on_hover_text("Stop or start time (Space)").clicked() {
                self.controls.write(ClockControl::TogglePause);
            }
            if ui.button("Step").on_hover_text("A sixteenth of a second (full stop)").clicked() {
                self.controls.write(ClockControl::Step);
            }
            let mut speed = self.time.relative_speed();
            let slider = egui::Slider::new(&mut speed, SPEEDS).logarithmic(true).suffix("×").max_decimals(3);
            if ui.add(slider).on_hover_text("The speed of time ([ and ])").changed() {
                self.controls.write(ClockControl::SetSpeed(speed));
            }
        });
        if self.stage.level.clock.is_some() {
            let slider = egui::Slider::new(&mut self.clock.hour, 0.0..=23.99)
                .clamping(egui::SliderClamping::Edits)
                .show_value(false)
                .text("Time of day");
            ui.add(slider).on_hover_text("Schedules go by it");
        }
    }
}

#[derive(SystemParam)]
pub struct Section<'w, 's> {
    stage: Res<'w, Stage>,
    pathfinder: Res<'w, Pathfinder>,
    camera: Single<'w, 's, &'static PanOrbitCamera>,
    cutaway: ResMut<'w, Cutaway>,
    quality: ResMut<'w, Quality>,
    framing: MessageWriter<'w, Frame>,
}

impl Section<'_, '_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            let mut is_cut = self.cutaway.0.is_some();
            if ui.checkbox(&mut is_cut, "Cut above").on_hover_text("Take off roofs and upper floors (C)").changed() {
                self.cutaway.0 = is_cut.then(|| head_height(self.camera.target_focus, &self.pathfinder));
            }
            let mut height = self.cutaway.0.unwrap_or(self.stage.max.y);
            let slider = egui::Slider::new(&mut height, self.stage.min.y..=self.stage.max.y)
                .clamping(egui::SliderClamping::Edits);
            if ui
                .add(slider.suffix(" m").fixed_decimals(1))
                .on_hover_text("The height of the cut (Page Up and Page Down)")
                .changed()
            {
                self.cutaway.0 = Some(height);
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Frame the level").on_hover_text("Bring all of it into view (R or Home)").clicked() {
                self.framing.write(Frame::Level);
            }
            let mut is_high = *self.quality == Quality::High;
            let tip = "Soft shadows and smooth edges. They start off on a software renderer.";
            if ui.checkbox(&mut is_high, "High quality").on_hover_text(tip).changed() {
                *self.quality = if is_high { Quality::High } else { Quality::Low };
            }
        });
    }
}
