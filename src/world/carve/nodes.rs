//! Makes the mesh's cuts in the grid. As in the bake, a node keeps its cell or a half of it, if that is wholly clear.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::tiles::{Cutter, FloorCut};
use crate::common::convex;
use crate::common::geometry::{CELL, Cell, CellBounds, cell_centre, cell_corner};
use crate::grid::{CellShape, GridTileData, Node, NodeEdit, NodeId, Side};
use crate::mesh::{Effect, MeshLocation};
use crate::world::NavWorld;

/// How far from the mesh the centre of a node can be, in lattice units. The mesh leaves out dents that the grid has.
pub(super) const NODE_REACH: f64 = 3.0 * CELL;

/// Half the diagonal of a cell, in lattice units.
const HALF_DIAGONAL: f64 = CELL * std::f64::consts::FRAC_1_SQRT_2;

/// A shape may be this much nearer than its clearance, in lattice units, so that exactly that far is far enough.
const ROUNDING: f64 = 4.0;

/// What the cuts so far have done to one node.
#[derive(Default)]
struct Verdict {
    /// The node's place on the mesh, which says what storey it is on.
    under: Option<MeshLocation>,
    /// For each side, whether the half cell without its first corner is blocked.
    is_blocked: [bool; 4],
    is_cover: bool,
    paint: Option<Effect>,
}

pub(super) fn cut_tile(world: &NavWorld, key: Cell, cutter: &impl Cutter) -> Option<GridTileData> {
    let grid = &world.grid;
    let window = CellBounds::of_tile(key, grid.tile_cells).grown(1);
    let mut verdicts: FxHashMap<NodeId, Verdict> = FxHashMap::default();
    for own in cutter.cuts_in(convex::padded(window.corners(), NODE_REACH)) {
        let reach = own.clearance + NODE_REACH;
        let cells = CellBounds::around(convex::padded(convex::bounds(&own.core), reach)).overlap(window);
        for id in (!cells.is_empty()).then(|| grid.within(cells.min, cells.max)).into_iter().flatten() {
            let cell = grid.nodes[id].cell;
            let distance = convex::distance_to_point(&own.core, cell_centre(cell).as_dvec2());
            if distance <= reach && cutter.covers(grid.tile_key(cell)) {
                let untouched = || Verdict { under: world.grid_to_mesh(grid.centre(id)), ..Verdict::default() };
                verdicts.entry(id).or_insert_with(untouched).add(&own, cell, distance);
            }
        }
    }
    let edits = verdicts.iter().map(|(&id, own)| (id, own.edit(&grid.nodes[id])));
    let edits: FxHashMap<_, _> = edits.filter(|&(id, edit)| edit != NodeEdit::keeping(&grid.nodes[id])).collect();
    let Some(cells) = edits.keys().map(|&id| CellBounds::of(grid.nodes[id].cell)).reduce(CellBounds::union) else {
        return grid.tile_data(key);
    };
    grid.edited_tile(key, |id, node| {
        cells.contains(node.cell).then(|| edits.get(&id).copied()).flatten().unwrap_or(NodeEdit::keeping(node))
    })
}

impl Verdict {
    /// `distance` is from the cut's core to the centre of the cell.
    fn add(&mut self, FloorCut { cut, core, clearance }: &FloorCut, cell: Cell, distance: f64) {
        let Some(under) = self.under.filter(|under| cut.polygons.contains(&under.polygon)) else { return };
        let centre = cell_centre(cell).as_dvec2();
        let Effect::Remove { is_cover } = cut.effect else {
            return self.paint = self.paint.max(Some(cut.effect).filter(|_| cut.contains(centre)));
        };
        let limit = (clearance - ROUNDING).max(0.0);
        // A node beyond the mesh's border goes with the floor that it hangs on.
        let is_buried = distance <= limit
            || (under.point.as_dvec2() != centre
                && convex::distance_to_point(core, under.point.as_dvec2()) <= limit + ROUNDING);
        if !is_buried && distance > limit + HALF_DIAGONAL {
            return;
        }
        for (side, is_blocked) in Side::ALL.into_iter().zip(&mut self.is_blocked) {
            let corner = |side: Side| cell_corner(cell + side.first_corner()).as_dvec2().move_towards(centre, ROUNDING);
            let half: [DVec2; 3] = [side.left(), side.opposite(), side.opposite().left()].map(corner);
            let blocks = is_buried || convex::distance(core, &half) <= limit;
            *is_blocked |= blocks;
            self.is_cover |= blocks && is_cover;
        }
    }

    fn edit(&self, node: &Node) -> NodeEdit {
        let is_clear = |side: &Side| !self.is_blocked[*side as usize];
        let shape = match node.shape {
            CellShape::Whole if Side::ALL.iter().all(is_clear) => Some(CellShape::Whole),
            CellShape::Whole => Side::ALL.into_iter().find(is_clear).map(CellShape::Without),
            CellShape::Without(side) => Some(side).filter(is_clear).map(CellShape::Without),
        };
        let area = if let Some(Effect::Paint { area, .. }) = self.paint { area } else { node.area };
        NodeEdit { shape, area, is_cover: self.is_cover }
    }
}
