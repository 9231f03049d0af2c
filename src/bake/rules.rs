//! The settings for one agent size, in the forms that the stages use.

use super::HEIGHT_TOLERANCE;
use super::bounds::Bounds;
use crate::common::geometry::Lattice;
use crate::common::settings::{AgentSize, BakeSettings};

pub(super) struct Rules {
    pub(super) lattice: Lattice,
    pub(super) tile_cells: i32,
    /// The least Y of a floor's unit normal.
    pub(super) least_uprightness: f64,
    /// The tallest step that passes, in metres.
    pub(super) step: f32,
    /// The least headroom that passes, in metres.
    pub(super) headroom: f32,
    /// How far every point of a node's cell must be from walls and drops, in cells. It is half a cell less than the
    /// radius, so that whole cells keep the radius on average.
    pub(super) clearance: f64,
    /// The widest bevel that is stepped over, in cells.
    pub(super) bevel_cells: i32,
    /// Whether contours lose their staircases, or stay the exact outline of the cells.
    pub(super) straightens: bool,
    /// The highest drop that gets a link, in metres.
    pub(super) drop: f32,
    /// The widest gap that gets a link, in cells.
    pub(super) jump_cells: i32,
    pub(super) bounds: Option<Bounds>,
}

impl Rules {
    pub(super) fn new(settings: &BakeSettings, size: AgentSize) -> Self {
        let AgentSize { radius, height, step, slope } = size;
        let lattice = Lattice::new(settings.cell_size());
        let in_cells = |metres: f32| f64::from(metres) / lattice.cell_size();
        Self {
            lattice,
            tile_cells: settings.tile_cells(),
            least_uprightness: (f64::from(slope) + 0.01).to_radians().cos().max(1e-6),
            step: step + HEIGHT_TOLERANCE,
            headroom: height - HEIGHT_TOLERANCE,
            clearance: in_cells(radius) - 0.5 - 1e-5,
            bevel_cells: ((in_cells(step) - 1e-5).ceil() as i32).min(16),
            straightens: true,
            drop: settings.drop,
            jump_cells: (in_cells(settings.jump) + 1e-5) as i32,
            bounds: settings.bounds.map(|corners| Bounds::new(corners, lattice)),
        }
    }

    /// How many cells from its own an obstacle can erode.
    pub(super) fn erosion_cells(&self) -> i32 {
        self.clearance.ceil().max(0.0) as i32
    }

    /// How many cells there may be between a node and the wall or the ledge that it keeps away from.
    pub(super) fn verge_cells(&self) -> i32 {
        self.erosion_cells() * 3 / 2 + 2
    }

    pub(super) fn makes_links(&self) -> bool {
        self.drop > 0.0 || self.jump_cells > 0
    }

    /// How far outside a tile its nodes can lead: one move, or one leap.
    pub(super) fn outlook_cells(&self) -> i32 {
        if self.makes_links() { 2 * self.verge_cells() + self.jump_cells } else { 1 }
    }

    /// How far outside a tile something can matter to it: a cell within its outlook may be eroded from farther off, by
    /// a drop that shows two cells beyond, which depends on whether a bevel is stepped over.
    pub(super) fn margin_cells(&self) -> i32 {
        self.outlook_cells() + self.erosion_cells() + 2 + self.bevel_cells
    }
}
