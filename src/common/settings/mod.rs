//! The bake's settings, and their validation.

mod saved;

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use saved::SavedSettings;

/// The most agent sizes in one bake. A fixed array holds them, so that the settings stay `Copy`.
const MAX_SIZES: usize = 8;

/// The largest radius, height or drop, in metres. Anything larger is surely a mistake.
const MAX_LENGTH: f32 = 10_000.0;

/// The widest radius that a baked world can be widened to, in metres.
pub(crate) const MAX_AGENT_RADIUS: f32 = 4.0;

/// Heights closer than this count as equal, in metres. It lets a step that is exactly as high as the limit pass.
pub(crate) const HEIGHT_TOLERANCE: f32 = 0.002;

/// An obstacle gives cover if it is solid at this fraction of the agent's height, which hides a crouching agent.
pub(crate) const COVER_HEIGHT: f32 = 0.55;

/// The height of the shortest agent, in metres.
const MIN_HEIGHT: f32 = 0.01;

/// The allowed sides of a cell, in metres.
const CELL_SIZES: RangeInclusive<f32> = 0.001..=1000.0;

/// The default side of a tile, in cells. A row of the tile then fits in one 64-bit word.
const DEFAULT_TILE_CELLS: i32 = 64;

/// The allowed sides of a tile, in cells. A smaller tile is nearly all border, and a larger one is slow to rebake.
const TILE_CELLS: RangeInclusive<i32> = 4..=512;

/// The largest radius or jump, in cells. The time for erosion grows with the square of the radius.
const MAX_RADIUS_CELLS: f32 = 64.0;

/// The most points to keep floor from. The settings are `Copy`, so they cannot hold a list of any length.
const MAX_KEEP_FROM: usize = 16;

/// The body that walkable space is baked for: an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::settings")]
#[non_exhaustive]
pub struct AgentSize {
    /// How far the agent's centre keeps from walls and drops, in metres. Too large, and doors close.
    pub radius: f32,
    /// The headroom that the agent needs, in metres.
    pub height: f32,
    /// Tallest step the agent can take, in metres. Too high, and crates become stairs.
    pub step: f32,
    /// Steepest floor the agent can stand on, in degrees.
    pub slope: f32,
}

impl Default for AgentSize {
    fn default() -> Self {
        Self { radius: 0.4, height: 1.8, step: 0.4, slope: 45.0 }
    }
}

impl AgentSize {
    /// A size with this radius and height in metres, and the default step and slope.
    pub fn new(radius: f32, height: f32) -> Self {
        Self { radius, height, ..Self::default() }
    }

    /// Whether an agent of size `other` can go everywhere that this size can, and so can use its world.
    pub(crate) fn can_stand_in_for(&self, other: &Self) -> bool {
        self.radius >= other.radius
            && self.height >= other.height
            && self.step <= other.step
            && self.slope <= other.slope
    }

    /// How far the mesh's heights may be from the floor's at the centre of a cell, in metres. It leaves room for the
    /// floor between two centres, within a quarter of the step in all.
    pub(crate) fn mesh_height_error(&self) -> f32 {
        (0.2 * self.step).max(0.005)
    }

    /// Two floors that are farther apart than this at one point cannot be joined there, in metres.
    pub(crate) fn storey_gap(&self) -> f32 {
        self.height + self.step
    }

    fn validate(&self) -> Result<(), SettingError> {
        let Self { radius, height, step, slope } = *self;
        let check = SettingError::check;
        check("radius", radius, (0.0..=MAX_LENGTH).contains(&radius), &format!("from 0 to {MAX_LENGTH} metres"))?;
        let requirement = format!("from {MIN_HEIGHT} to {MAX_LENGTH} metres");
        check("height", height, (MIN_HEIGHT..=MAX_LENGTH).contains(&height), &requirement)?;
        check("step", step, (0.0..height).contains(&step), &format!("0 or more, and less than the height ({height})"))?;
        check("slope", slope, (0.0..90.0).contains(&slope), "0 or more, and less than 90 degrees")
    }
}

/// Everything that decides the result of a bake, besides the triangles.
///
/// ```
/// let settings = wayglass::BakeSettings::default().with_radius(0.3).with_step(0.25);
/// assert_eq!(settings.cell_size(), 0.15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedSettings", from = "SavedSettings")]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource, bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::settings")]
#[non_exhaustive]
pub struct BakeSettings {
    /// The size of the agents that will walk on the result.
    pub agent: AgentSize,
    /// The side of a cell, in metres; `None` is half the smallest radius. Halving it makes four times the work.
    pub cell: Option<f32>,
    /// The side of a tile, in metres; `None` is 64 cells. It is rounded to a whole number of cells from 4 to 512.
    /// Tiles are the unit of work for threads, and move the mesh's walls by less than a cell.
    pub tile: Option<f32>,
    /// The highest ledge that gets automatic drop links, in metres. 0 turns them off.
    pub drop: f32,
    /// The widest gap that gets automatic jump links, in metres. 0 turns them off.
    ///
    /// A jump lands within a step of its take-off, or lower by up to `drop`. Both `drop` and `jump_up` also cover banks
    /// that are too steep to walk.
    pub jump: f32,
    /// The highest ledge that gets automatic jump links upwards, in metres. 0 turns them off.
    pub jump_up: f32,
    /// The minimum and maximum corners of the box to bake; `None` bakes the whole level. Only what is inside the box
    /// counts towards a bake's limits, so a level on a huge ground plane can still have fine cells.
    ///
    /// Bounds add no walls. They keep exactly the cells whose centres are in the box.
    pub bounds: Option<[Vec3; 2]>,
    /// Whether a face is floor whichever way it is wound. It mends ramps and floors that are inside out, but the top of
    /// every ceiling becomes floor too. There is still no floor inside a solid.
    pub two_sided: bool,
    /// Whether to make no navgrid. The bake is then quicker, and the world takes a small part of the memory. A request
    /// for a grid algorithm is handed over to a mesh one.
    pub mesh_only: bool,
    /// Islands with less area than this are dropped, in square metres, unless a link joins them to one that stays.
    pub min_island: f32,
    keep_from: [Vec3; MAX_KEEP_FROM],
    /// How many points were added. [`validate`](Self::validate) refuses more than the array holds.
    keep_from_count: usize,
    other_sizes: [AgentSize; MAX_SIZES - 1],
    /// How many other sizes were added. [`validate`](Self::validate) refuses more than the array holds.
    other_size_count: usize,
}

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {value}, but it must be {requirement}")]
#[non_exhaustive]
pub struct SettingError {
    /// The name of the setting.
    pub name: &'static str,
    value: f32,
    requirement: String,
}

impl SettingError {
    pub(crate) fn check(name: &'static str, value: f32, valid: bool, requirement: &str) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self { name, value, requirement: requirement.to_owned() }) }
    }
}

impl BakeSettings {
    /// Sets [`AgentSize::radius`].
    pub fn with_radius(mut self, metres: f32) -> Self {
        self.agent.radius = metres;
        self
    }

    /// Sets [`AgentSize::height`].
    pub fn with_height(mut self, metres: f32) -> Self {
        self.agent.height = metres;
        self
    }

    /// Sets [`AgentSize::step`].
    pub fn with_step(mut self, metres: f32) -> Self {
        self.agent.step = metres;
        self
    }

    /// Sets [`AgentSize::slope`].
    pub fn with_slope(mut self, degrees: f32) -> Self {
        self.agent.slope = degrees;
        self
    }

    /// Sets [`cell`](Self::cell).
    pub fn with_cell(mut self, metres: f32) -> Self {
        self.cell = Some(metres);
        self
    }

    /// Sets [`tile`](Self::tile).
    pub fn with_tile(mut self, metres: f32) -> Self {
        self.tile = Some(metres);
        self
    }

    /// Sets [`drop`](Self::drop).
    pub fn with_drop(mut self, metres: f32) -> Self {
        self.drop = metres;
        self
    }

    /// Sets [`jump`](Self::jump).
    pub fn with_jump(mut self, metres: f32) -> Self {
        self.jump = metres;
        self
    }

    /// Sets [`jump_up`](Self::jump_up).
    pub fn with_jump_up(mut self, metres: f32) -> Self {
        self.jump_up = metres;
        self
    }

    /// Sets [`bounds`](Self::bounds), from any two opposite corners.
    pub fn with_bounds(mut self, corner: Vec3, opposite: Vec3) -> Self {
        let is_less = corner.cmple(opposite);
        self.bounds = Some([Vec3::select(is_less, corner, opposite), Vec3::select(is_less, opposite, corner)]);
        self
    }

    /// Sets [`two_sided`](Self::two_sided).
    pub fn with_two_sided(mut self, two_sided: bool) -> Self {
        self.two_sided = two_sided;
        self
    }

    /// Sets [`mesh_only`](Self::mesh_only).
    pub fn with_mesh_only(mut self, mesh_only: bool) -> Self {
        self.mesh_only = mesh_only;
        self
    }

    /// Sets [`min_island`](Self::min_island).
    pub fn with_min_island(mut self, square_metres: f32) -> Self {
        self.min_island = square_metres;
        self
    }

    /// Adds a point to keep floor from, up to sixteen in all. Floor that none of them leads to is dropped.
    ///
    /// A point's own island always stays, and a point with no floor near it keeps nothing.
    pub fn with_keep_from(mut self, point: Vec3) -> Self {
        if let Some(slot) = self.keep_from.get_mut(self.keep_from_count) {
            *slot = point;
        }
        self.keep_from_count += 1;
        self
    }

    /// These settings with no least island and no points to keep floor from, so that they drop nothing.
    pub fn without_pruning(self) -> Self {
        Self { min_island: 0.0, keep_from: Default::default(), keep_from_count: 0, ..self }
    }

    /// These settings with no drops, jumps or climbs to generate.
    pub(crate) fn without_generated_links(self) -> Self {
        Self { drop: 0.0, jump: 0.0, jump_up: 0.0, ..self }
    }

    /// The points to keep floor from. If there are none, all floor is kept.
    pub fn keep_from(&self) -> &[Vec3] {
        &self.keep_from[..self.keep_from_count.min(MAX_KEEP_FROM)]
    }

    /// Adds another agent size to bake from the same voxels, up to eight sizes in all. See
    /// [`Pathfinder::for_size`](crate::Pathfinder::for_size).
    pub fn with_other_size(mut self, size: AgentSize) -> Self {
        if let Some(slot) = self.other_sizes.get_mut(self.other_size_count) {
            *slot = size;
        }
        self.other_size_count += 1;
        self
    }

    /// Every size to bake: [`agent`](Self::agent), then the other sizes.
    pub fn sizes(&self) -> impl Iterator<Item = AgentSize> + use<> {
        std::iter::once(self.agent).chain(self.other_sizes.into_iter().take(self.other_size_count))
    }

    /// These settings for one size only. The cell size is kept, even if it was a default.
    pub(crate) fn for_single_size(&self, agent: AgentSize) -> Self {
        Self { agent, cell: Some(self.cell_size()), other_sizes: Default::default(), other_size_count: 0, ..*self }
    }

    /// The side of a cell, in metres, with the default filled in.
    pub fn cell_size(&self) -> f32 {
        self.cell.unwrap_or_else(|| self.sizes().map(|size| size.radius).fold(f32::INFINITY, f32::min) / 2.0)
    }

    /// The side of a tile, in metres, after rounding to whole cells.
    pub fn tile_size(&self) -> f32 {
        self.tile_cells() as f32 * self.cell_size()
    }

    pub(crate) fn tile_cells(&self) -> i32 {
        let cells = self.tile.map_or(DEFAULT_TILE_CELLS, |tile| (tile / self.cell_size()).round() as i32);
        cells.clamp(*TILE_CELLS.start(), *TILE_CELLS.end())
    }

    /// Validates the settings of a ready-made grid or a saved world. Neither is eroded, so its cells may be tiny
    /// compared to the radius.
    pub(crate) fn validate_without_erosion(&self) -> Result<(), SettingError> {
        self.agent.validate().and(self.with_cell(self.cell_size()).with_radius(0.0).validate())
    }

    /// Returns an error for the first setting that is out of range. Every bake begins with this check.
    pub fn validate(&self) -> Result<(), SettingError> {
        let cell = self.cell_size();
        let check = SettingError::check;
        let count = self.other_size_count + 1;
        check("number of sizes", count as f32, count <= MAX_SIZES, &format!("at most {MAX_SIZES}"))?;
        self.sizes().try_for_each(|size| size.validate())?;
        if self.cell.is_none() {
            let requirement = "from 0.002 to 2000 metres unless a cell size is set, since the default is half of it";
            check("radius", 2.0 * cell, CELL_SIZES.contains(&cell), requirement)?;
        }
        check("cell", cell, CELL_SIZES.contains(&cell), "from 0.001 to 1000 metres")?;
        let finest = self.sizes().map(|size| size.radius).fold(0.0, f32::max) / MAX_RADIUS_CELLS;
        check("cell", cell, cell >= finest, &format!("at least 1/{MAX_RADIUS_CELLS} of the radius ({finest})"))?;
        for (name, height) in [("drop", self.drop), ("jump-up", self.jump_up)] {
            check(name, height, (0.0..=MAX_LENGTH).contains(&height), &format!("from 0 to {MAX_LENGTH} metres"))?;
        }
        let widest = cell * MAX_RADIUS_CELLS;
        let requirement = format!("from 0 to {MAX_RADIUS_CELLS} cells ({widest})");
        check("jump", self.jump, (0.0..=widest).contains(&self.jump), &requirement)?;
        for size in self.bounds.iter().flat_map(|&[min, max]| (max - min).to_array()) {
            check("the size of the bounds", size, size.is_finite() && size >= 0.0, "finite, and 0 or more")?;
        }
        let area = self.min_island;
        check("min-island", area, area.is_finite() && area >= 0.0, "finite, and 0 or more square metres")?;
        let count = self.keep_from_count;
        let requirement = format!("at most {MAX_KEEP_FROM}");
        check("the number of points to keep from", count as f32, count <= MAX_KEEP_FROM, &requirement)?;
        for coordinate in self.keep_from().iter().flat_map(Vec3::to_array) {
            check("a coordinate to keep from", coordinate, coordinate.is_finite(), "finite")?;
        }
        let tile = self.tile.unwrap_or(cell);
        check("tile", tile, tile.is_finite() && tile >= cell, &format!("finite, and at least one cell ({cell})"))
    }
}
