//! Draws the navgrid in rings round the focus. Each ring is twice as wide as the last, and shows a quarter as many of
//! its nodes, so the picture stays open and the work stays small however fine the grid is.

use bevy::prelude::*;

use super::overlay::{EDGE, NODE};
use super::{LIFT, View};
use crate::common::geometry::{Cell, MAX_CELLS_FROM_ORIGIN, cell_at};
use crate::grid::{Heading, NodeId, Side};
use crate::{NavWorld, Neighbours};

/// A ring's outer radius, counted in its own strides.
const RING_STRIDES: i32 = 18;

/// Drawn nodes are never closer together than this share of the camera's distance, about a dozen pixels.
const LEAST_SPACING: f32 = 0.012;

/// Where the rings are. It moves in jumps, so a moving camera seldom causes a redraw.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Detail {
    centre: Cell,
    /// The innermost ring shows every `2^level`th node each way.
    level: u32,
}

const COARSEST_LEVEL: u32 = 12;

impl Detail {
    pub(super) fn new(world: &NavWorld, focus: Vec3, view_distance: f32) -> Self {
        let cells = view_distance * LEAST_SPACING / world.settings().cell_size();
        let level = (cells.log2().ceil() as u32).min(COARSEST_LEVEL);
        let limit = Cell::splat(MAX_CELLS_FROM_ORIGIN as i32);
        let focus = cell_at(world.grid.lattice.units(focus)).clamp(-limit, limit);
        Self { centre: ((focus + (2 << level)) >> (level + 2)) << (level + 2), level }
    }
}

/// The nodes to draw, each with the stride of its ring.
fn sampled_nodes(world: &NavWorld, View { max_height, detail, .. }: View) -> impl Iterator<Item = (NodeId, i32)> {
    let grid = &world.grid;
    (detail.level..=COARSEST_LEVEL).flat_map(move |level| {
        let stride = 1 << level;
        let outer = i64::from(RING_STRIDES * stride).pow(2);
        let inner = if level == detail.level { 0 } else { outer / 4 };
        let reach = -RING_STRIDES - 1..=RING_STRIDES + 1;
        let offsets = reach.clone().flat_map(move |z| reach.clone().map(move |x| Cell::new(x, z)));
        offsets
            .map(move |offset| ((detail.centre >> level) + offset) * stride)
            .filter(move |cell| (inner..outer).contains(&(*cell - detail.centre).as_i64vec2().length_squared()))
            .flat_map(|cell| grid.column(cell))
            .filter(move |&node| grid.nodes[node].height <= max_height)
            .map(move |node| (node, stride))
    })
}

fn position(world: &NavWorld, node: NodeId) -> Vec3 {
    world.node_position(node) + LIFT
}

pub(super) fn draw_nodes(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    let innermost = 1 << view.detail.level;
    for (node, stride) in sampled_nodes(world, view) {
        // Boxes grow more slowly than their spacing, or the far ones would look like crates.
        let size = world.settings().cell_size() * ((stride * innermost) as f32).sqrt() * 0.25;
        let centre = position(world, node) + Vec3::Y * (size / 2.0 - LIFT.y).max(0.0);
        lines.cube(Transform::from_translation(centre).with_scale(Vec3::splat(size)), NODE);
    }
}

pub(super) fn draw_edges(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    let grid = &world.grid;
    let east = Heading::from(Side::East);
    for (node, stride) in sampled_nodes(world, view) {
        // Coarse diagonals would only be clutter.
        let has_diagonals = stride == 1 && view.neighbours == Neighbours::Eight;
        // The other four headings are drawn from the far end.
        for heading in
            (0..4).map(|eighths| east.turned(eighths)).filter(|heading| has_diagonals || !heading.is_diagonal())
        {
            let run = std::iter::successors(Some(node), |&node| grid.try_step(node, heading));
            // A coarse edge stops where the floor does, and bends with it.
            let mut last = (node, node);
            for next in run.take(stride as usize + 1).take_while(|&next| grid.nodes[next].height <= view.max_height) {
                if (grid.nodes[next].height - grid.nodes[last.0].height).abs() > 2.0 * LIFT.y && last.0 != last.1 {
                    lines.line(position(world, last.0), position(world, last.1), EDGE);
                    last.0 = last.1;
                }
                last.1 = next;
            }
            if last.0 != last.1 {
                lines.line(position(world, last.0), position(world, last.1), EDGE);
            }
        }
    }
}
