//! Stage 3: splits a tile's nodes into regions, traces the contours of each region, and simplifies them.
//!
//! Simplifying a contour only cuts off small corners of floor that no shortest path enters. It cannot reduce the
//! clearance, close a passage or cross another contour. So a shortest path on the mesh is as short as one over the
//! whole cells, wherever the tile borders fall.

mod area_borders;
pub(super) mod outline;
pub(super) mod regions;

use outline::{Contour, ContourVertex, EdgeKind, RegionOutline, is_near_chord};
use regions::Regions;

use super::config::Config;
use super::walkable::nodes::Neighbour;
use crate::common::geometry::turn;
use crate::grid::Side;

/// Returns the outline of each region.
pub(crate) fn trace(regions: &Regions, config: &Config) -> Vec<RegionOutline> {
    let mut traced = vec![[false; 4]; regions.nodes.len()];
    let mut outlines = vec![RegionOutline::default(); regions.count as usize];
    for node in 0..regions.nodes.len() as u32 {
        for side in Side::ALL {
            if regions.neighbour_in_region(node, side).is_none() && !traced[node as usize][side as usize] {
                let contour = follow_contour(regions, (node, side), &mut traced);
                outlines[regions.region(node) as usize].contours.push(contour);
            }
        }
    }
    area_borders::trace(regions, &mut outlines);
    if config.simplifies_contours {
        for outline in &mut outlines {
            (0..outline.contours.len()).for_each(|index| simplify(outline, index));
            (0..outline.area_borders.len()).for_each(|index| area_borders::simplify(outline, index));
        }
    }
    outlines
}

/// Walks round one contour. It turns left whenever it can, so it never slips between two cells that touch only at a
/// corner.
fn follow_contour(regions: &Regions, first: (u32, Side), traced: &mut [[bool; 4]]) -> Contour {
    let is_wall = |node: u32, side: Side| regions.nodes[node as usize].neighbours[side as usize] == Neighbour::None;
    let mut contour = Vec::new();
    let (mut node, mut side) = first;
    while !std::mem::replace(&mut traced[node as usize][side as usize], true) {
        let before = (side, is_wall(node, side));
        let (area, ahead) = (regions.area(node), regions.neighbour_in_region(node, side.left()));
        (node, side) = match ahead {
            None => (node, side.left()),
            Some(ahead) => {
                regions.neighbour_in_region(ahead, side).map_or((ahead, side), |round| (round, side.right()))
            }
        };
        let is_junction = ahead.into_iter().chain([node]).any(|other| regions.area(other) != area);
        if is_junction || (side, is_wall(node, side)) != before {
            let at = (regions.nodes[node as usize].cell + side.first_corner()).as_i64vec2();
            contour.push(ContourVertex {
                at,
                edge: if is_wall(node, side) { EdgeKind::Wall } else { EdgeKind::Seam(node, side) },
                area: regions.area(node),
                is_junction,
            });
        }
    }
    contour
}

/// Removes the vertices of one contour that only make a slanted wall into a staircase.
fn simplify(outline: &mut RegionOutline, index: usize) {
    let raw = outline.contours[index].clone();
    let count = raw.len();
    let is_fixed = |vertex: usize| {
        raw[vertex].is_junction
            || raw[vertex].edge != EdgeKind::Wall
            || raw[(vertex + count - 1) % count].edge != EdgeKind::Wall
    };
    let is_reflex =
        |vertex: usize| turn(raw[(vertex + count - 1) % count].at, raw[vertex].at, raw[(vertex + 1) % count].at) < 0;
    // A shortcut between two anchors spans a staircase, and never the corner of a room or the end of a corridor.
    let is_anchor = |vertex: usize| is_fixed(vertex) || is_reflex(vertex);

    let is_straight_line = |from: usize, to: usize| {
        let mut between = (1..).map(|step| (from + step) % count).take_while(|&vertex| vertex != to);
        between.all(|vertex| is_near_chord(raw[from].at, raw[to].at, raw[vertex].at))
    };

    let mut kept: Vec<usize> = (0..count).collect();
    let (mut position, mut unchanged) = (0, 0);
    while unchanged < kept.len() && kept.len() > 3 {
        let [before, vertex, after] = [kept.len() - 1, 0, 1].map(|step| kept[(position + step) % kept.len()]);
        let triangle = [before, vertex, after].map(|vertex| raw[vertex].at);
        let removable = !is_fixed(vertex)
            && is_anchor(before)
            && is_anchor(after)
            && turn(triangle[0], triangle[1], triangle[2]) >= 0
            && is_straight_line(before, after)
            && outline.is_ear(triangle);
        if removable {
            kept.remove(position);
            outline.contours[index].remove(position);
            (position, unchanged) = ((position + kept.len() - 1) % kept.len(), 0);
        } else {
            (position, unchanged) = ((position + 1) % kept.len(), unchanged + 1);
        }
    }
}
