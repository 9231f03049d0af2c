//! Line-of-sight smoothing: skips every location of a route whose neighbours can see each other.

use super::Context;
use crate::grid::{GridLocation, NavGrid};
use crate::world::PathSections;

pub(crate) fn smooth(context: &Context, sections: &mut PathSections) {
    let (grid, mesh) = (&context.world.grid, &context.world.mesh);
    let mut crossed = Vec::new();
    match sections {
        PathSections::Grid(sections) => {
            sections.iter_mut().for_each(|section| *section = pull_on_grid(context, &subdivide(grid, section)))
        }
        PathSections::Mesh(sections) => sections.iter_mut().for_each(|section| {
            let cost = |from, to| context.costs.of_mesh_line(mesh, from, to);
            *section = pull(context, section, |from, to| mesh.walk_line(from, to, &mut crossed), cost);
        }),
    }
}

pub(super) fn pull_on_grid(context: &Context, locations: &[GridLocation]) -> Vec<GridLocation> {
    let grid = &context.world.grid;
    let sees = |from, to| grid.has_line_of_sight(from, to, context.options.cautious, &mut 0);
    pull(context, locations, sees, |from, to| context.costs.of_grid_line(grid, from, to))
}

/// No location is skipped if the straight line would cost more.
fn pull<Location: Copy>(
    context: &Context,
    locations: &[Location],
    mut sees: impl FnMut(Location, Location) -> bool,
    cost: impl Fn(Location, Location) -> f64,
) -> Vec<Location> {
    let mut kept: Vec<Location> = Vec::new();
    for &location in locations {
        while let [.., before, last] = kept[..]
            && sees(before, location)
            && (context.costs.is_uniform || cost(before, location) <= cost(before, last) + cost(last, location) + 1e-6)
        {
            kept.pop();
        }
        kept.push(location);
    }
    kept
}

/// Adds the cells within each jump, so that a jumping search smooths as well as one that steps.
fn subdivide(grid: &NavGrid, locations: &[GridLocation]) -> Vec<GridLocation> {
    let mut all = vec![locations[0]];
    for pair in locations.windows(2) {
        let offset = (pair[1].point - pair[0].point).abs();
        let is_jump = offset.min_element() == 0 || offset.x == offset.y;
        if is_jump && pair.iter().all(|&location| location == grid.centre(location.node)) {
            grid.walk_line(pair[0], pair[1], |node| all.push(grid.centre(node)));
        } else {
            all.push(pair[1]);
        }
    }
    all
}
