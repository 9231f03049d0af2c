//! A slider for the radius of the agent whose paths are compared, and the outline of the floor that is left for it.

use wayglass::Polygon;

use crate::sandbox::prelude::*;

/// The widest radius that a world can be widened to, in metres.
const MAX_RADIUS: f32 = 4.0;

const BORDER_COLOUR: Color = Color::srgb(0.05, 0.25, 0.7);

/// How far lines on the floor float above it, in metres.
pub const LIFT: Vec3 = Vec3::new(0.0, 0.15, 0.0);

/// Lines that the scenery hides. Otherwise the floor behind a house would seem to be on its roof.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct ContourGizmos;

#[derive(Resource, Default)]
pub struct WideAgent {
    /// In metres. It is `None` for the baked radius.
    radius: Option<f32>,
    /// The result for the baked radius is `None`.
    widened: Computed<Option<f32>, Option<Widened>>,
}

/// The pathfinder for a radius, and the borders of its mesh.
struct Widened {
    pathfinder: Pathfinder,
    borders: Vec<Vec<Vec3>>,
}

impl WideAgent {
    /// The pathfinder to search with, where `baked` is the one for the baked radius.
    pub fn pathfinder<'a>(&'a self, baked: &'a Pathfinder) -> &'a Pathfinder {
        if let Some(Some(widened)) = &self.widened.value { &widened.pathfinder } else { baked }
    }
}

pub fn refresh(tab: Res<Tab>, pathfinder: Res<Pathfinder>, mut wide: ResMut<WideAgent>) {
    wide.widened.poll();
    let radius = wide.radius;
    if *tab == Tab::Compare && wide.widened.is_due(&pathfinder, radius) {
        let pathfinder = pathfinder.clone();
        wide.widened.job = Job::start(move || {
            let pathfinder = pathfinder.for_radius(radius?).ok()?;
            let walls =
                pathfinder.world().polygons().flat_map(Polygon::sides).filter(|side| side.neighbour().is_none());
            Some(Widened { borders: walls.map(|side| side.along_floor()).collect(), pathfinder })
        });
    }
}

pub fn draw(wide: Res<WideAgent>, mut gizmos: Gizmos<ContourGizmos>) {
    for border in wide.widened.value.iter().flatten().flat_map(|widened| &widened.borders) {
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
