//! The settings for one agent size, converted to the units that the stages use.

use super::Bounds;
use crate::common::geometry::Lattice;
use crate::common::settings::{AgentSize, BakeSettings, HEIGHT_TOLERANCE};

/// Lets a slope that is exactly as steep as the limit pass, in degrees.
const SLOPE_TOLERANCE: f64 = 0.01;

/// Lets a length that is meant to be a whole number of cells round to that number, in cells.
const CELL_TOLERANCE: f64 = 1e-5;

/// The least Y of a floor's unit normal at any slope limit, so that a vertical face is never floor.
const VERTICAL_NORMAL_Y: f64 = 1e-6;

/// The widest bevel that is stepped over, in cells. It keeps a tile's margin small when the cells are very fine.
const MAX_BEVEL_CELLS: i32 = 16;

/// The widest gap that a foot bridges, as a share of the agent's height. It is 15 cm for a height of 1.8 m, which is a
/// little over half the length of a foot.
const FOOT_PER_HEIGHT: f32 = 1.0 / 12.0;

/// The widest gap that a foot bridges, in cells. It keeps a tile's margin small when the cells are very fine.
const MAX_FOOT_CELLS: f64 = 16.0;

#[derive(Clone)]
pub(crate) struct Config {
    pub(super) agent: AgentSize,
    pub(super) lattice: Lattice,
    pub(super) tile_cells: i32,
    /// The slope limit, as the least Y of a floor's unit normal.
    pub(super) min_normal_y: f64,
    /// Whether a face that looks down may be floor too.
    pub(super) two_sided: bool,
    /// The tallest step that the agent can take, in metres.
    pub(super) step: f32,
    /// The least headroom that the agent needs, in metres.
    pub(super) headroom: f32,
    /// The agent's radius, in cells.
    pub(super) radius: f32,
    /// How far every point of a node's cell must be from walls and drops, in cells. It is half a cell less than the
    /// radius, so that whole cells keep the radius on average.
    pub(super) clearance: f32,
    /// Floors that are farther apart than this are on different storeys, in metres.
    pub(super) storey_gap: f32,
    /// Whether the world keeps a grid.
    pub(super) has_grid: bool,
    /// How far the mesh's heights may be from the floor's at the centre of a cell, in metres.
    pub(super) height_error: f32,
    /// The widest bevel that is stepped over, in cells.
    pub(super) bevel_cells: i32,
    /// The widest gap that a foot bridges, in cells. It is at most the radius, so no agent crosses a gap that it would
    /// fall through.
    pub(super) foot: f64,
    /// If this is false, contours follow the cells exactly.
    pub(super) simplifies_contours: bool,
    /// The highest drop that gets a link, in metres.
    pub(super) drop: f32,
    /// The widest gap that gets a link, in metres.
    pub(super) jump: f32,
    /// The highest ledge that gets a link upwards, in metres.
    pub(super) jump_up: f32,
    pub(super) bounds: Option<Bounds>,
}

impl Config {
    pub(super) fn new(settings: &BakeSettings, size: AgentSize) -> Self {
        let AgentSize { radius, height, step, slope } = size;
        let lattice = Lattice::new(settings.cell_size());
        let in_cells = |metres: f32| f64::from(metres) / lattice.cell_size();
        Self {
            agent: size,
            lattice,
            tile_cells: settings.tile_cells(),
            min_normal_y: libm::cos((f64::from(slope) + SLOPE_TOLERANCE).to_radians()).max(VERTICAL_NORMAL_Y),
            two_sided: settings.two_sided,
            step: step + HEIGHT_TOLERANCE,
            headroom: height - HEIGHT_TOLERANCE,
            radius: in_cells(radius) as f32,
            clearance: (in_cells(radius) - 0.5 - CELL_TOLERANCE) as f32,
            storey_gap: size.storey_gap(),
            has_grid: !settings.mesh_only,
            height_error: size.mesh_height_error(),
            bevel_cells: ((in_cells(step) - CELL_TOLERANCE).ceil() as i32).min(MAX_BEVEL_CELLS),
            foot: in_cells((height * FOOT_PER_HEIGHT).min(radius)).min(MAX_FOOT_CELLS),
            simplifies_contours: true,
            drop: settings.drop,
            jump: settings.jump,
            jump_up: settings.jump_up,
            bounds: settings.bounds.map(|corners| Bounds::new(corners, lattice, HEIGHT_TOLERANCE)),
        }
    }

    /// For a file's own grid, whose cells are neither eroded nor simplified, and are joined only at the same height.
    pub(super) fn for_exact_cells(settings: &BakeSettings) -> Self {
        Self { step: 0.0, clearance: 0.0, foot: 0.0, simplifies_contours: false, ..Self::new(settings, settings.agent) }
    }

    /// The least distance from the obstacles of a sample that is in the mesh, in cells. It is a little more than the
    /// radius, so that two clear samples never straddle a gap that is narrower than the agent.
    #[inline]
    pub(super) fn clear_distance(&self) -> f32 {
        if self.clearance > 0.0 { (self.radius.powi(2) + 0.25 * 0.25).sqrt() } else { 0.0 }
    }

    /// Distances are measured up to this many cells, which reaches the samples on both sides of a contour.
    #[inline]
    pub(super) fn measured_range(&self) -> f32 {
        self.clear_distance() + 0.45
    }

    /// How many cells away an obstacle can move a contour.
    pub(super) fn flood_cells(&self) -> i32 {
        if self.clearance > 0.0 { self.measured_range().ceil() as i32 } else { 0 }
    }

    /// How many cells away an obstacle can erode the grid.
    pub(super) fn erosion_cells(&self) -> i32 {
        self.clearance.ceil().max(0.0) as i32
    }

    /// Whether a gap that a foot bridges can leave a whole cell empty.
    pub(super) fn foot_spans_cells(&self) -> bool {
        self.foot > 1.0 + CELL_TOLERANCE
    }

    /// How far apart along an axis the cells on the two sides of a bridged gap can be. A diagonal gap is the worst.
    pub(super) fn gap_cells(&self) -> i32 {
        (self.foot * std::f64::consts::SQRT_2).max(self.foot.ceil()) as i32 + 1
    }

    pub(super) fn makes_auto_links(&self) -> bool {
        self.drop > 0.0 || self.jump > 0.0 || self.jump_up > 0.0
    }

    /// How far an arc keeps from every triangle, in metres. Like a path, it may come half a cell within the radius.
    pub(super) fn body_radius(&self) -> f32 {
        let cell = self.lattice.cell_size() as f32;
        (self.agent.radius - cell / 2.0).max(cell / 64.0)
    }

    /// How far outside a tile the later stages read its floor: for its neighbours, and for the walls that shape it.
    pub(super) fn known_cells(&self) -> i32 {
        self.flood_cells().max(1)
    }

    /// How far outside a tile geometry can affect it. A cell beside it may be eroded by a ledge, a ledge is found by
    /// looking two cells past it, and those cells may be part of a bevel or of a bridged gap.
    pub(super) fn margin_cells(&self) -> i32 {
        let gap_cells = if self.foot_spans_cells() { self.gap_cells() } else { 0 };
        1 + self.flood_cells() + 2 + self.bevel_cells + gap_cells
    }
}
