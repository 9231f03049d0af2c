//! A slider for the radius of the agent whose paths are compared, and the outline of the floor that is left for it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use wayglass::{Pathfinder, Polygon};

use super::reach::{ContourGizmos, LIFT};
use crate::sandbox::shared::{Job, LastInputs, Tab, TestId};

/// The widest radius that a world can be widened to, in metres.
const MAX_RADIUS: f32 = 4.0;

const BORDER_COLOUR: Color = Color::srgb(0.05, 0.25, 0.7);

#[derive(Resource, Default)]
pub struct WideAgent {
    /// In metres. It is `None` for the baked radius.
    radius: Option<f32>,
    /// The pathfinder for that radius, and the borders of its mesh, once they are ready.
    ready: Option<Widened>,
    job: Job<Option<Widened>>,
    inputs: LastInputs<Option<f32>>,
}

pub struct Widened {
    pathfinder: Pathfinder,
    borders: Vec<Vec<Vec3>>,
}

impl WideAgent {
    /// The pathfinder to search with, where `baked` is the one for the baked radius.
    pub fn pathfinder<'a>(&'a self, baked: &'a Pathfinder) -> &'a Pathfinder {
        self.ready.as_ref().map_or(baked, |ready| &ready.pathfinder)
    }
}

/// A running job is left to finish, so that worlds keep coming while the slider moves.
pub fn refresh(tab: Res<Tab>, pathfinder: Res<Pathfinder>, mut wide: ResMut<WideAgent>) {
    if let Some(ready) = wide.job.take() {
        wide.ready = ready;
    }
    let radius = wide.radius;
    if *tab == Tab::Compare && !wide.job.is_running() && wide.inputs.update(&pathfinder, radius) {
        let pathfinder = pathfinder.clone();
        let widen = move || {
            let pathfinder = pathfinder.for_radius(radius?).ok()?;
            let walls =
                pathfinder.world().polygons().flat_map(Polygon::sides).filter(|side| side.neighbour().is_none());
            Some(Widened { borders: walls.map(|side| side.along_floor()).collect(), pathfinder })
        };
        wide.job = Job::start(widen);
    }
}

pub fn draw(wide: Res<WideAgent>, mut gizmos: Gizmos<ContourGizmos>) {
    for border in wide.ready.iter().flat_map(|ready| &ready.borders) {
        gizmos.linestrip(border.iter().map(|&point| point + LIFT), BORDER_COLOUR);
    }
}

pub fn radius_section(InMut(ui): InMut<Ui>, pathfinder: Res<Pathfinder>, mut wide: ResMut<WideAgent>) {
    let baked = pathfinder.world().settings().agent.radius;
    let mut radius = wide.radius.map_or(baked, |radius| radius.max(baked));
    ui.horizontal(|ui| {
        ui.label("Radius");
        ui.spacing_mut().slider_width = 140.0;
        let slider = egui::Slider::new(&mut radius, baked..=MAX_RADIUS.max(baked)).max_decimals(2).suffix(" m");
        let tip = "Paths for a wider agent, with no new bake. The blue line is the border of its floor.";
        if ui.add(slider).on_hover_text(tip).test_id("agent radius").changed() {
            wide.radius = Some(radius).filter(|&radius| radius > baked);
        }
    });
}
