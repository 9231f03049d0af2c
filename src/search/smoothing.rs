//! Line-of-sight smoothing: drops each waypoint whose two neighbours can see each other.
//!
//! This greedy pass never makes a path cost more for its length and areas. It cannot move a path to the other side of
//! an obstacle, so the result is not always shortest.

use super::context::Context;
use super::support::costs::COST_TOLERANCE;
use crate::grid::{GridLocation, NavGrid};
use crate::world::PathSections;

pub(crate) fn smooth(context: &Context, sections: &mut PathSections) {
    let (grid, mesh) = (&context.world.grid, &context.world.mesh);
    match sections {
        PathSections::Grid(sections) => {
            for section in sections {
                *section = smooth_on_grid(context, &subdivide_jumps(grid, section));
            }
        }
        PathSections::Mesh(sections) => {
            let mut crossed = Vec::new();
            for section in sections {
                let cost = |from, to| context.costs.of_mesh_line(mesh, from, to);
                *section = drop_needless(context, section, |from, to| mesh.walk_line(from, to, &mut crossed), cost);
            }
        }
    }
}

pub(super) fn smooth_on_grid(context: &Context, waypoints: &[GridLocation]) -> Vec<GridLocation> {
    let grid = &context.world.grid;
    let is_clear = |from, to| grid.has_line_of_sight(from, to, context.options.cautious, &mut 0);
    drop_needless(context, waypoints, is_clear, |from, to| context.costs.of_grid_line(grid, from, to))
}

/// Drops a waypoint if the straight line past it is clear and costs no more.
fn drop_needless<Waypoint: Copy>(
    context: &Context,
    waypoints: &[Waypoint],
    mut is_clear: impl FnMut(Waypoint, Waypoint) -> bool,
    cost: impl Fn(Waypoint, Waypoint) -> f64,
) -> Vec<Waypoint> {
    let costs_no_more = |a, b, c| context.costs.is_uniform || cost(a, c) <= cost(a, b) + cost(b, c) + COST_TOLERANCE;
    let mut kept: Vec<Waypoint> = Vec::new();
    for &next in waypoints {
        while let [.., before, last] = kept[..]
            && is_clear(before, next)
            && costs_no_more(before, last, next)
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}

/// Adds the cells along each jump, so that JPS's paths smooth as well as A*'s.
fn subdivide_jumps(grid: &NavGrid, waypoints: &[GridLocation]) -> Vec<GridLocation> {
    let mut all = vec![waypoints[0]];
    for &[from, to] in waypoints.array_windows() {
        let offset = (to.point - from.point).abs();
        let is_jump = offset.min_element() == 0 || offset.x == offset.y;
        if is_jump && from == grid.centre(from.node) && to == grid.centre(to.node) {
            grid.walk_line(from, to, |node| all.push(grid.centre(node)));
        } else {
            all.push(to);
        }
    }
    all
}
