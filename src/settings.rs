//! What a bake is told: the agent's size and the resolution.

use std::ops::RangeInclusive;

/// The body that walkable space is baked for: an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// Everything that decides the result of a bake, besides the triangles.
///
/// ```
/// let settings = wayglass::BakeSettings::default().with_radius(0.3).with_step(0.25);
/// assert_eq!(settings.cell_size(), 0.15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource))]
#[non_exhaustive]
pub struct BakeSettings {
    /// Who will walk here.
    pub agent: AgentSize,
    /// The side of a cell, in metres; `None` is half the radius. Halving it makes four times the work.
    pub cell: Option<f32>,
    /// The side of a tile, in metres; `None` is 64 cells. It is rounded to a whole number of cells from 4 to 512.
    /// Tiles are the unit of work for threads, and do not change what is walkable.
    pub tile: Option<f32>,
}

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

/// The work of erosion grows with the square of the radius in cells.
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

    /// The side of a cell, in metres, with the default filled in.
    pub fn cell_size(&self) -> f32 {
        self.cell.unwrap_or(self.agent.radius / 2.0)
    }

    /// The side of a tile, in metres, as the bake will round it.
    pub fn tile_size(&self) -> f32 {
        self.tile_cells() as f32 * self.cell_size()
    }

    pub(crate) fn tile_cells(&self) -> i32 {
        let cells = self.tile.map_or(DEFAULT_TILE_CELLS, |tile| (tile / self.cell_size()).round() as i32);
        cells.clamp(*TILE_CELLS.start(), *TILE_CELLS.end())
    }

    /// Names the first setting that makes no sense. Every bake begins with this check.
    pub fn validate(&self) -> Result<(), SettingError> {
        let AgentSize { radius, height, step, slope } = self.agent;
        let cell = self.cell_size();
        let check = SettingError::check;
        check("radius", radius, (0.0..=1e4).contains(&radius), "from 0 to 10000 metres")?;
        check("height", height, (0.01..=1e4).contains(&height), "from 0.01 to 10000 metres")?;
        check("step", step, (0.0..height).contains(&step), &format!("0 or more, and less than the height ({height})"))?;
        check("slope", slope, (0.0..90.0).contains(&slope), "0 or more, and less than 90 degrees")?;
        if self.cell.is_none() {
            let requirement = "from 0.002 to 2000 metres unless a cell size is set, since the default is half of it";
            check("radius", radius, CELL_SIZES.contains(&cell), requirement)?;
        }
        check("cell", cell, CELL_SIZES.contains(&cell), "from 0.001 to 1000 metres")?;
        let finest = radius / MAX_RADIUS_CELLS;
        check("cell", cell, cell >= finest, &format!("at least 1/{MAX_RADIUS_CELLS} of the radius ({finest})"))?;
        let tile = self.tile.unwrap_or(cell);
        check("tile", tile, tile.is_finite() && tile >= cell, &format!("finite, and at least one cell ({cell})"))
    }
}
