//! Contours round the start pin, of the floor that can be reached from it within a cost.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use wayglass::{Filter, Pathfinder};

use super::pins::Pins;
use super::radius::WideAgent;
use crate::sandbox::shared::{Job, LastInputs, Tab, TestId};

/// The number of contours. They are evenly spaced in cost, and the last is the limit.
const CONTOURS: u8 = 6;

const NEAR_COLOUR: Color = Color::srgb(0.0, 0.6, 0.4);
const LIMIT_COLOUR: Color = Color::srgb(0.55, 0.0, 0.75);

/// How far the contours float above the floor, in metres.
pub(super) const LIFT: Vec3 = Vec3::new(0.0, 0.15, 0.0);

/// Lines that the scenery hides. Otherwise the floor behind a house would seem to be on its roof.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct ContourGizmos;

pub fn config() -> GizmoConfig {
    GizmoConfig { line: GizmoLineConfig { width: 3.0, ..default() }, depth_bias: -0.0005, ..default() }
}

#[derive(Resource)]
pub struct ReachView {
    is_shown: bool,
    /// In metres of plain ground.
    limit: f32,
    pub job: Job<Contours>,
    pub contours: Contours,
    inputs: LastInputs<(Vec3, f32)>,
}

#[derive(Default)]
pub struct Contours {
    /// From the nearest outwards.
    lines: Vec<Vec<[Vec3; 2]>>,
    pub polygon_count: usize,
}

impl Default for ReachView {
    fn default() -> Self {
        Self { is_shown: false, limit: 18.0, job: default(), contours: default(), inputs: default() }
    }
}

/// A running job is left to finish, so that contours keep coming during a drag.
pub fn refresh(
    tab: Res<Tab>,
    (baked, wide): (Res<Pathfinder>, Res<WideAgent>),
    pins: Res<Pins>,
    mut view: ResMut<ReachView>,
) {
    let pathfinder = wide.pathfinder(&baked);
    if let Some(contours) = view.job.take() {
        view.contours = contours;
    }
    let (is_wanted, limit) = (*tab == Tab::Compare && view.is_shown && !view.job.is_running(), view.limit);
    if let Some([start, _]) = pins.0.filter(|_| is_wanted)
        && view.inputs.update(pathfinder, (start, limit))
    {
        let mut query = pathfinder.query();
        view.job = Job::start(move || {
            let contours = query.within_cost(start, limit, Filter::default()).map(|reach| Contours {
                lines: (1..=CONTOURS)
                    .map(|index| reach.contour(limit * (f32::from(index) / f32::from(CONTOURS))))
                    .collect(),
                polygon_count: reach.polygons().len(),
            });
            contours.unwrap_or_default()
        });
    }
}

pub fn draw(view: Res<ReachView>, mut gizmos: Gizmos<ContourGizmos>) {
    for (index, lines) in (1..=CONTOURS).zip(&view.contours.lines).filter(|_| view.is_shown) {
        let colour = if index == CONTOURS { LIMIT_COLOUR } else { NEAR_COLOUR };
        lines.iter().for_each(|&[from, to]| gizmos.line(from + LIFT, to + LIFT, colour));
    }
}

pub fn reach_section(InMut(ui): InMut<Ui>, mut view: ResMut<ReachView>) {
    ui.horizontal(|ui| {
        let tip = "Outline the floor that can be reached from the start for this cost";
        ui.checkbox(&mut view.is_shown, "Within").on_hover_text(tip).test_id("within");
        ui.spacing_mut().slider_width = 124.0;
        let slider = egui::Slider::new(&mut view.limit, 1.0..=500.0).logarithmic(true).max_decimals(1).suffix(" m");
        if ui.add(slider).on_hover_text("In metres of plain ground. Mud counts for more.").changed() {
            view.is_shown = true;
        }
    });
    if view.is_shown {
        let spacing = view.limit / f32::from(CONTOURS);
        ui.weak(format!("{} polygons. There is a line every {spacing:.1} m.", view.contours.polygon_count));
    }
}
