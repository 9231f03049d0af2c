//! What a bake is told: the agent's size and the resolution.

use std::ops::RangeInclusive;

use glam::Vec3;

/// The body that walkable space is baked for: an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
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
    /// The default size, with this radius and this height in metres.
    pub fn new(radius: f32, height: f32) -> Self {
        Self { radius, height, ..Self::default() }
    }

    /// Whether an agent of another size can go wherever this one can.
    pub(crate) fn can_stand_in_for(&self, other: &Self) -> bool {
        self.radius >= other.radius
            && self.height >= other.height
            && self.step <= other.step
            && self.slope <= other.slope
    }

    fn validate(&self) -> Result<(), SettingError> {
        let Self { radius, height, step, slope } = *self;
        let check = SettingError::check;
        check("radius", radius, (0.0..=1e4).contains(&radius), "from 0 to 10000 metres")?;
        check("height", height, (0.01..=1e4).contains(&height), "from 0.01 to 10000 metres")?;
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource, bevy::reflect::Reflect))]
#[non_exhaustive]
pub struct BakeSettings {
    /// Who will walk here.
    pub agent: AgentSize,
    /// The side of a cell, in metres; `None` is half the least radius. Halving it makes four times the work.
    pub cell: Option<f32>,
    /// The side of a tile, in metres; `None` is 64 cells. It is rounded to a whole number of cells from 4 to 512.
    /// Tiles are the unit of work for threads, and do not change what is walkable.
    pub tile: Option<f32>,
    /// The highest ledge that gets links to drop from it, in metres. With 0, none does.
    pub drop: f32,
    /// The widest gap that gets links to jump across it, in metres. With 0, none does.
    pub jump: f32,
    /// The least and the greatest corner of a box, outside which no floor is walkable; `None` is the whole level. Only
    /// what is inside counts towards a bake's limits, so a level on a huge ground plane can have fine cells.
    pub bounds: Option<[Vec3; 2]>,
    other_sizes: [AgentSize; MAX_SIZES - 1],
    /// It may be more than there is room for, which [`validate`](Self::validate) refuses.
    other_size_count: usize,
}

const MAX_SIZES: usize = 8;

/// A setting that makes no sense.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {value}, but it must be {requirement}")]
#[non_exhaustive]
pub struct SettingError {
    /// The setting at fault.
    pub name: &'static str,
    value: f32,
    requirement: String,
}

impl SettingError {
    pub(crate) fn check(name: &'static str, value: f32, valid: bool, requirement: &str) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self { name, value, requirement: requirement.to_owned() }) }
    }
}

const DEFAULT_TILE_CELLS: i32 = 64;
const TILE_CELLS: RangeInclusive<i32> = 4..=512;
const CELL_SIZES: RangeInclusive<f32> = 0.001..=1000.0;

/// The work of erosion grows with the square of the radius in cells, and every tile looks as far as a jump.
const MAX_RADIUS_CELLS: f32 = 64.0;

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

    /// Sets [`bounds`](Self::bounds), from any two opposite corners.
    pub fn with_bounds(mut self, corner: Vec3, opposite: Vec3) -> Self {
        let is_less = corner.cmple(opposite);
        self.bounds = Some([Vec3::select(is_less, corner, opposite), Vec3::select(is_less, opposite, corner)]);
        self
    }

    /// Bakes for one more size, up to eight in all, from the same voxels. See
    /// [`Pathfinder::for_size`](crate::Pathfinder::for_size).
    pub fn with_other_size(mut self, size: AgentSize) -> Self {
        if let Some(slot) = self.other_sizes.get_mut(self.other_size_count) {
            *slot = size;
        }
        self.other_size_count += 1;
        self
    }

    /// [`agent`](Self::agent), and then the other sizes.
    pub fn sizes(&self) -> impl Iterator<Item = AgentSize> + use<> {
        std::iter::once(self.agent).chain(self.other_sizes.into_iter().take(self.other_size_count))
    }

    /// The same cells and links, for one size alone.
    pub(crate) fn for_single_size(&self, agent: AgentSize) -> Self {
        Self { agent, cell: Some(self.cell_size()), other_sizes: Default::default(), other_size_count: 0, ..*self }
    }

    /// The side of a cell, in metres, with the default filled in.
    pub fn cell_size(&self) -> f32 {
        self.cell.unwrap_or_else(|| self.sizes().map(|size| size.radius).fold(f32::INFINITY, f32::min) / 2.0)
    }

    /// The side of a tile, in metres, as the bake will round it.
    pub fn tile_size(&self) -> f32 {
        self.tile_cells() as f32 * self.cell_size()
    }

    pub(crate) fn tile_cells(&self) -> i32 {
        let cells = self.tile.map_or(DEFAULT_TILE_CELLS, |tile| (tile / self.cell_size()).round() as i32);
        cells.clamp(*TILE_CELLS.start(), *TILE_CELLS.end())
    }

    /// The same check for a grid that a file gives as it is, whose cells may be as fine as they like beside the agent.
    pub(crate) fn validate_without_erosion(&self) -> Result<(), SettingError> {
        self.agent.validate().and(self.with_radius(0.0).validate())
    }

    /// Names the first setting that makes no sense. Every bake begins with this check.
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
        check("drop", self.drop, (0.0..=1e4).contains(&self.drop), "from 0 to 10000 metres")?;
        let widest = cell * MAX_RADIUS_CELLS;
        check(
            "jump",
            self.jump,
            (0.0..=widest).contains(&self.jump),
            &format!("from 0 to {MAX_RADIUS_CELLS} cells ({widest})"),
        )?;
        for size in self.bounds.iter().flat_map(|&[min, max]| (max - min).to_array()) {
            check("the size of the bounds", size, size.is_finite() && size >= 0.0, "finite, and 0 or more")?;
        }
        let tile = self.tile.unwrap_or(cell);
        check("tile", tile, tile.is_finite() && tile >= cell, &format!("finite, and at least one cell ({cell})"))
    }
}
