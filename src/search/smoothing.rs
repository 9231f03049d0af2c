//! Line-of-sight smoothing: skips every spot of a route whose neighbours can see each other.

use super::Context;
use crate::grid::{GridSpot, NavGrid};
use crate::world::Runs;

pub(crate) fn smooth(context: &Context, runs: &mut Runs) {
    let (grid, mesh) = (&context.world.grid, &context.world.mesh);
    let mut crossed = Vec::new();
    match runs {
        Runs::Grid(runs) => runs.iter_mut().for_each(|run| *run = pull_on_grid(context, &subdivide(grid, run))),
        Runs::Mesh(runs) => runs.iter_mut().for_each(|run| {
            let cost = |from, to| context.costs.of_mesh_line(mesh, from, to);
            *run = pull(context, run, |from, to| mesh.walk_line(from, to, &mut crossed), cost);
        }),
    }
}

pub(super) fn pull_on_grid(context: &Context, spots: &[GridSpot]) -> Vec<GridSpot> {
    let grid = &context.world.grid;
    let sees = |from, to| grid.sees(from, to, context.options.cautious, &mut 0);
    pull(context, spots, sees, |from, to| context.costs.of_grid_line(grid, from, to))
}

/// No spot is skipped if the straight line would cost more.
fn pull<Spot: Copy>(
    context: &Context,
    spots: &[Spot],
    mut sees: impl FnMut(Spot, Spot) -> bool,
    cost: impl Fn(Spot, Spot) -> f64,
) -> Vec<Spot> {
    let mut kept: Vec<Spot> = Vec::new();
    for &spot in spots {
        while let [.., before, last] = kept[..]
            && sees(before, spot)
            && (context.costs.is_plain || cost(before, spot) <= cost(before, last) + cost(last, spot) + 1e-6)
        {
            kept.pop();
        }
        kept.push(spot);
    }
    kept
}

/// Adds the cells within each jump, so that a jumping search smooths as well as one that steps.
fn subdivide(grid: &NavGrid, spots: &[GridSpot]) -> Vec<GridSpot> {
    let mut all = vec![spots[0]];
    for pair in spots.windows(2) {
        let offset = (pair[1].point - pair[0].point).abs();
        let is_jump = offset.min_element() == 0 || offset.x == offset.y;
        if is_jump && pair.iter().all(|&spot| spot == grid.centre(spot.node)) {
            grid.walk_line(pair[0], pair[1], |node| all.push(grid.centre(node)));
        } else {
            all.push(pair[1]);
        }
    }
    all
}
