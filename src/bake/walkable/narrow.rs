//! Finds the floor that is plainly too narrow for the agent, such as a cornice or the top of a wall.
//!
//! Such floor is nearly all edge, and has about half of a level's obstacles. Erosion need not measure from those.

use super::{SpanId, TileData};
use crate::common::geometry::CellBounds;
use crate::grid::Side;

/// For each span, the number of moves to floor that is not narrow.
pub(super) struct NarrowFloor {
    moves: Vec<u8>,
}

/// The moves from narrow floor whose obstacles can reach no other floor.
const OUT_OF_REACH: u8 = u8::MAX;

impl NarrowFloor {
    /// `border` has the spans in `cells` that are not connected on every side.
    pub(super) fn new(tile: &TileData, border: &[SpanId], cells: CellBounds) -> Self {
        let TileData { spans, connections, config, .. } = tile;
        let (mut moves, mut narrow) = (vec![0; spans.all.len()], Vec::new());
        // How many samples of a row are surely too near its end. A wall may be anywhere in the next cell.
        let distance = config.clear_distance();
        let [by_drop, by_wall] =
            [distance, (distance * distance - 1.0).max(0.0).sqrt() - 1.0].map(|reach| (2.0 * reach).ceil() as usize);
        let eroded_at = |span: SpanId, side: Side| if tile.is_plain_drop(span, side) { by_drop } else { by_wall };
        for (&first, side) in border.iter().flat_map(|span| [(span, Side::East), (span, Side::North)]) {
            if connections.get(first, side.opposite()).is_some() {
                continue;
            }
            let row = std::iter::successors(Some(first), |&span| connections.get(span, side));
            let Some((index, last)) = row.clone().take(by_drop).enumerate().last() else { continue };
            let samples = 2 * index + 3;
            if connections.get(last, side).is_none()
                && cells.contains(spans.all[last].cell)
                && samples <= eroded_at(first, side.opposite()) + eroded_at(last, side)
            {
                narrow.extend(row.filter(|span| std::mem::replace(&mut moves[span.0 as usize], OUT_OF_REACH) == 0));
            }
        }

        let beside = |span: SpanId| Side::ALL.into_iter().filter_map(move |side| connections.get(span, side));
        let is_wide = |span: SpanId| moves[span.0 as usize] == 0 && cells.grown(-1).contains(spans.all[span].cell);
        narrow.retain(|&span| beside(span).any(is_wide));
        for distance in 1..=2 * (config.flood_cells() as u8 + 1) + 1 {
            narrow.retain(|span| {
                moves[span.0 as usize] == OUT_OF_REACH && {
                    moves[span.0 as usize] = distance;
                    true
                }
            });
            narrow = narrow.into_iter().flat_map(beside).collect();
        }
        Self { moves }
    }

    /// Whether erosion would leave nothing of each span.
    pub(super) fn flags(&self) -> impl Iterator<Item = bool> {
        self.moves.iter().map(|&moves| moves > 0)
    }

    /// Whether a span's obstacles are too far from any wider floor to erode it.
    pub(super) fn is_out_of_reach(&self, span: SpanId) -> bool {
        self.moves[span.0 as usize] == OUT_OF_REACH
    }
}
