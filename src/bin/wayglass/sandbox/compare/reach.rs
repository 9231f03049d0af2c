//! Contours round the start pin, of the floor that can be reached from it within a cost.

use super::pins::Pins;
use super::radius::{ContourGizmos, LIFT, WideAgent};
use crate::sandbox::prelude::*;

/// The number of contours. They are evenly spaced in cost, and the last is the limit.
const CONTOURS: u8 = 6;

const NEAR_COLOUR: Color = Color::srgb(0.0, 0.6, 0.4);
const LIMIT_COLOUR: Color = Color::srgb(0.55, 0.0, 0.75);

#[derive(Resource)]
pub struct ReachView {
    is_shown: bool,
    /// In metres of plain ground.
    limit: f32,
    /// They are for a start and a limit.
    pub contours: Computed<(Vec3, f32), Contours>,
}

#[derive(Default)]
pub struct Contours {
    /// From the nearest outwards.
    lines: Vec<Vec<[Vec3; 2]>>,
    polygon_count: usize,
}

impl Default for ReachView {
    fn default() -> Self {
        Self { is_shown: false, limit: 18.0, contours: default() }
    }
}

impl ReachView {
    pub fn polygon_count(&self) -> usize {
        self.contours.value.as_ref().map_or(0, |contours| contours.polygon_count)
    }
}

pub fn refresh(
    tab: Res<Tab>,
    (baked, wide): (Res<Pathfinder>, Res<WideAgent>),
    pins: Res<Pins>,
    mut view: ResMut<ReachView>,
) {
    view.contours.poll();
    let (pathfinder, limit) = (wide.pathfinder(&baked), view.limit);
    if let Some([start, _]) = pins.0.filter(|_| *tab == Tab::Compare && view.is_shown)
        && view.contours.is_due(pathfinder, (start, limit))
    {
        let mut query = pathfinder.query();
        view.contours.job = Job::start(move || {
            let Some(reach) = query.within_cost(start, limit, Filter::default()) else { return default() };
            let lines = (1..=CONTOURS).map(|index| reach.contour(limit * (f32::from(index) / f32::from(CONTOURS))));
            Contours { lines: lines.collect(), polygon_count: reach.polygons().len() }
        });
    }
}

pub fn draw(view: Res<ReachView>, mut gizmos: Gizmos<ContourGizmos>) {
    let Some(contours) = view.contours.value.as_ref().filter(|_| view.is_shown) else { return };
    for (index, lines) in (1..=CONTOURS).zip(&contours.lines) {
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
        ui.weak(format!("{} polygons. There is a line every {spacing:.1} m.", view.polygon_count()));
    }
}
