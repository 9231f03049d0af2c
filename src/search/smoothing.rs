//! Line-of-sight smoothing: skips every spot of a route whose neighbours can see each other.

use super::Context;
use crate::grid::{GridSpot, NavGrid};
use crate::world::Runs;

pub(crate) fn smooth(context: &Context, runs: &mut Runs) {
    let (grid, mesh) = (&context.world.grid, &context.world.mesh);
    let mut crossed = Vec::new();
    match runs {
        Runs::Grid(runs) => runs.iter_mut().for_each(|run| {
            *run = pull(&subdivide(grid, run), |from, to| grid.sees(from, to, context.options.cautious, &mut 0));
        }),
        Runs::Mesh(runs) => {
            runs.iter_mut().for_each(|run| *run = pull(run, |from, to| mesh.walk_line(from, to, &mut crossed)))
        }
    }
}

pub(super) fn pull<Spot: Copy>(spots: &[Spot], mut sees: impl FnMut(Spot, Spot) -> bool) -> Vec<Spot> {
    let mut kept: Vec<Spot> = Vec::new();
    for &spot in spots {
        while kept.len() >= 2 && sees(kept[kept.len() - 2], spot) {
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
