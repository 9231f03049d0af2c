//! Draws the navmesh.

use bevy::prelude::*;

use super::lines::{LIFT, floor_line};
use super::overlay::{BORDER, CENTRE, ONE_WAY, Overlay, PORTAL, TWO_WAY};
use super::view::View;
use crate::common::area::AreaType;
use crate::common::link::LinkKind;
use crate::world::{NavWorld, Polygon};

/// How much darker an area's outline is than its colour, so that it shows on floor of that colour.
const OUTLINE_DARKENING: f32 = 0.1;
/// The segments in each circle of a polygon's centre marker. The marker is tiny, and a mesh has thousands.
const CENTRE_SEGMENTS: u32 = 6;
/// The length of a link's arrowhead, in metres. On a short link it is a third of the link's length instead.
const MAX_ARROWHEAD_LENGTH: f32 = 0.4;

/// Draws the polygons' sides. `colour` takes a side's polygon and its neighbour, and returns `None` to skip the side.
fn draw_sides(
    lines: &mut GizmoAsset,
    world: &NavWorld,
    view: View,
    colour: impl Fn(Polygon, Option<Polygon>) -> Option<Color>,
) {
    for polygon in world.polygons() {
        for side in polygon.sides() {
            if let Some(colour) = colour(polygon, side.neighbour()) {
                floor_line(lines, side.along_floor(), view.max_height, colour);
            }
        }
    }
}

pub(super) fn draw_borders(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    draw_sides(lines, world, view, |_, beyond| beyond.is_none().then_some(BORDER));
}

pub(super) fn draw_portals(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    draw_sides(lines, world, view, |polygon, beyond| (polygon.index() < beyond?.index()).then_some(PORTAL));
}

pub(super) fn draw_islands(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    draw_sides(lines, world, view, |polygon, beyond| {
        beyond.is_none().then(|| Overlay::island_colour(polygon.island()))
    });
}

pub(super) fn draw_areas(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    draw_sides(lines, world, view, |polygon, beyond| {
        let area = polygon.area_type();
        (area > beyond.map_or(AreaType::GROUND, Polygon::area_type))
            .then(|| Overlay::area_colour(area).darker(OUTLINE_DARKENING))
    });
}

pub(super) fn draw_centres(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    let radius = world.settings().cell_size() / 2.0;
    for polygon in world.polygons() {
        let centre = polygon.centre();
        if centre.y <= view.max_height {
            lines.sphere(centre + LIFT, radius, CENTRE).resolution(CENTRE_SEGMENTS);
        }
        // The line goes through the portal, because a straight line between two centres may cross a wall.
        for side in polygon.sides().filter(|side| side.neighbour().is_some()) {
            floor_line(lines, side.line_from_centre(), view.max_height, CENTRE);
        }
    }
}

pub(super) fn draw_links(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    for dock in &world.links.docks {
        floor_line(lines, dock.gates.iter().map(|gate| gate.floor), view.max_height, TWO_WAY);
    }
    for link in world.links() {
        let colour = if link.two_way || link.kind == LinkKind::Ride { TWO_WAY } else { ONE_WAY };
        if link.width() > 0.0 {
            // A wide link is drawn as a band, with an arrow down its middle.
            let [[a, b], [c, d]] = [-1.0, 1.0].map(|side| link.ends_at(side));
            let border = link.kind.arc(a, b).chain(link.kind.arc(d, c)).chain([a]);
            floor_line(lines, border, view.max_height, colour);
        }
        let arc: Vec<Vec3> = link.kind.arc(link.from, link.to).collect();
        floor_line(lines, arc.iter().copied(), view.max_height, colour);
        let tip_length = (link.from.distance(link.to) / 3.0).min(MAX_ARROWHEAD_LENGTH);
        let arrows = std::iter::once((arc[arc.len() - 2], link.to)).chain(link.two_way.then_some((arc[1], link.from)));
        for (tail, tip) in arrows.filter(|(_, tip)| tip.y <= view.max_height) {
            lines.arrow(tail + LIFT, tip + LIFT, colour).with_tip_length(tip_length);
        }
    }
}
