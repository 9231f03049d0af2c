//! Draws the navgrid in concentric rings around the focus. Each ring is twice as wide as the one inside it, and has
//! twice the stride between drawn nodes. This keeps the picture readable and the work small, however fine the grid is.

use bevy::prelude::*;

use super::lines::LIFT;
use super::overlay::{EDGE, NODE};
use super::view::{COARSEST_LEVEL, View};
use crate::common::geometry::Cell;
use crate::grid::{Heading, NodeId, Side};
use crate::search::Neighbours;
use crate::world::NavWorld;

/// A ring's outer radius, in its own strides. A ring then holds about a thousand nodes for each storey.
const RING_STRIDES: i32 = 18;
/// The size of a node's box in the innermost ring, as a fraction of that ring's stride.
const BOX_SIZE: f32 = 0.25;
/// A coarse edge bends once the floor has risen or fallen by this many metres, so that it stays near the floor.
const MAX_EDGE_RISE: f32 = 2.0 * LIFT.y;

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
        // Boxes grow more slowly than their spacing, because distant ones would otherwise look like crates.
        let size = world.settings().cell_size() * ((stride * innermost) as f32).sqrt() * BOX_SIZE;
        let centre = position(world, node) + Vec3::Y * (size / 2.0 - LIFT.y).max(0.0);
        lines.cube(Transform::from_translation(centre).with_scale(Vec3::splat(size)), NODE);
    }
}

pub(super) fn draw_edges(lines: &mut GizmoAsset, world: &NavWorld, view: View) {
    let grid = &world.grid;
    let east = Heading::from(Side::East);
    for (node, stride) in sampled_nodes(world, view) {
        // Diagonals are drawn only at full detail, where they do not clutter the picture.
        let has_diagonals = stride == 1 && view.neighbours == Neighbours::Eight;
        // Each edge is drawn from one end only, so four of the eight directions are enough.
        let headings = (0..4).map(|eighths| east.turned(eighths));
        for heading in headings.filter(|heading| has_diagonals || !heading.is_diagonal()) {
            let run = std::iter::successors(Some(node), |&node| grid.try_step(node, heading));
            let (mut from, mut to) = (node, node);
            for next in run.take(stride as usize + 1).take_while(|&next| grid.nodes[next].height <= view.max_height) {
                if (grid.nodes[next].height - grid.nodes[from].height).abs() > MAX_EDGE_RISE && from != to {
                    lines.line(position(world, from), position(world, to), EDGE);
                    from = to;
                }
                to = next;
            }
            if from != to {
                lines.line(position(world, from), position(world, to), EDGE);
            }
        }
    }
}
