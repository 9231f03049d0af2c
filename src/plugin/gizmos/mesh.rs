//! Draws the navmesh.

use bevy::prelude::*;

use super::overlay::{BORDER, CENTRE, ONE_WAY, PORTAL, TWO_WAY};
use super::{LIFT, Overlay, View, visible_segments};
use crate::{AreaType, NavWorld, Polygon};

/// Draws each side that `colour` gives a colour, given its polygon and the one beyond.
fn draw_sides(
    lines: &mut GizmoAsset,
    world: &NavWorld,
    view: View,
    colour: impl Fn(Polygon, Option<Polygon>) -> Option<Color>,
) {
    for polygon in world.polygons() {
        for side in polygon.sides() {
            if let Some(colour) = colour(polygon, side.neighbour()) {
                for (from, to) in visible_segments(side.along_floor(), view.max_height) {
                    lines.line(from, to, colour);
                }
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
        (area > beyond.map_or(AreaType::GROUND, Polygon::area_type)).then(|| Overlay::area_colour(area).darker(0.1))
    });
}

pub(super) fn draw_centres(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    let radius = world.settings().cell_size() / 2.0;
    for polygon in world.polygons() {
        let centre = polygon.centre();
        if centre.y <= view.max_height {
            lines.sphere(centre + LIFT, radius, CENTRE).resolution(6);
        }
        // By way of the portal, since a straight line between two centres may pass through a wall.
        for side in polygon.sides().filter(|side| side.neighbour().is_some()) {
            visible_segments(side.line_from_centre(), view.max_height)
                .for_each(|(from, to)| lines.line(from, to, CENTRE));
        }
    }
}

pub(super) fn draw_links(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    for link in world.links() {
        let colour = if link.two_way { TWO_WAY } else { ONE_WAY };
        let arc: Vec<Vec3> = link.kind.arc(link.from, link.to).collect();
        visible_segments(arc.iter().copied(), view.max_height).for_each(|(from, to)| lines.line(from, to, colour));
        let tips = [(arc[arc.len() - 2], link.to), (arc[1], link.from)];
        for (before, tip) in
            tips.into_iter().take(1 + usize::from(link.two_way)).filter(|(_, tip)| tip.y <= view.max_height)
        {
            lines
                .arrow(before + LIFT, tip + LIFT, colour)
                .with_tip_length((link.from.distance(link.to) / 3.0).min(0.4));
        }
    }
}
