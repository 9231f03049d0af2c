//! Whether an agent can stand at one point, and the figures that decide it.

use std::fmt;

use glam::Vec3;

use super::Survey;
use super::breaks::{Cause, figures, rounded};
use crate::common::settings::HEIGHT_TOLERANCE;

/// A face that leans this many degrees past upright faces down.
const OVERHANG: f32 = 10.0;

/// Lets a slope that is exactly as steep as the limit pass, in degrees.
const SLOPE_TOLERANCE: f32 = 0.01;

/// What a bake made of one point of a level. It prints as "slope 52°, limit 45°", for example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The point is in the mesh.
    #[non_exhaustive]
    Walkable {
        /// In degrees.
        slope: f32,
        /// In metres. It is `None` under the open sky.
        headroom: Option<f32>,
    },
    /// The point is too steep, too low, or in too narrow a passage.
    #[non_exhaustive]
    Rejected {
        /// The rule that it breaks.
        cause: Cause,
        /// What was measured, in metres or degrees.
        found: f32,
        /// What the rule allows.
        limit: f32,
    },
    /// The floor is sound, but the agent's centre cannot come so near to a wall or a drop.
    #[non_exhaustive]
    NearEdge {
        /// In metres.
        distance: f32,
        /// The agent's radius, in metres.
        radius: f32,
    },
    /// The surface is a ceiling, or is wound inside out.
    FacesDown,
    /// The point is outside the bake's bounds.
    OutOfBounds,
    /// The floor breaks no rule. Its island was dropped, or something was carved out of it.
    Removed,
}

impl Survey {
    /// The verdict on the surface at or under a position, or `None` if there is none.
    pub fn verdict(&mut self, position: Vec3) -> Option<Verdict> {
        let settings = *self.0.world.settings();
        let map = &mut self.0;
        if settings.bounds.is_some_and(|[min, max]| position.is_finite() && position.clamp(min, max) != position) {
            return Some(Verdict::OutOfBounds);
        }
        let (position, slope) = position.is_finite().then(|| map.slope_at(position))??;
        let (agent, headroom) = (settings.agent, map.headroom_at(position));
        let rejected = |cause: Cause, found: f32| Verdict::Rejected { cause, found, limit: cause.limit(&settings) };
        if map.island_under(position).is_some() {
            return Some(Verdict::Walkable { slope, headroom });
        } else if slope > 90.0 + OVERHANG {
            return Some(Verdict::FacesDown);
        } else if slope > agent.slope + SLOPE_TOLERANCE {
            return Some(rejected(Cause::Slope, slope));
        } else if let Some(headroom) = headroom.filter(|&own| own < agent.height - HEIGHT_TOLERANCE) {
            return Some(rejected(Cause::Headroom, headroom));
        }
        let surface = map.surface_at(position);
        if let Some(width) = surface.and_then(|id| map.width_at(id)).filter(|&width| width < 2.0 * agent.radius) {
            return Some(rejected(Cause::Width, width));
        }
        // The mesh's border may be up to a cell farther from a wall than the radius.
        let distance = map.clearance_at(position).filter(|&distance| distance < agent.radius + map.cell_size());
        Some(distance.map_or(Verdict::Removed, |distance| Verdict::NearEdge { distance, radius: agent.radius }))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Walkable { slope, headroom: None } => write!(formatter, "walkable: slope {slope:.0}°"),
            Self::Walkable { slope, headroom: Some(headroom) } => {
                write!(formatter, "walkable: slope {slope:.0}°, headroom {} m", rounded(headroom, 2))
            }
            Self::Rejected { cause, found, limit } => match (cause, figures(cause, found, limit)) {
                (Cause::Slope, [found, limit]) => write!(formatter, "slope {found}°, limit {limit}°"),
                (_, [found, limit]) => write!(formatter, "{} {found} m, needs {limit}", cause.name()),
            },
            Self::NearEdge { distance, radius } => {
                let margin = if distance < radius { "" } else { " and up to a cell more" };
                write!(formatter, "{} m from a wall or a drop, needs {radius}{margin}", rounded(distance, 2))
            }
            Self::FacesDown => write!(formatter, "it faces down"),
            Self::OutOfBounds => write!(formatter, "outside the bake's bounds"),
            Self::Removed => write!(formatter, "sound floor, but its island was dropped or it was carved away"),
        }
    }
}
