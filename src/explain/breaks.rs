//! A broken rule, in words and numbers, and its remedies.

use std::fmt;

use glam::Vec3;

use crate::common::link::Link;
use crate::common::settings::BakeSettings;

/// One of the rules that floor must meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A rise or a fall is more than the agent's step.
    Step,
    /// The floor is steeper than the agent's slope.
    Slope,
    /// The ceiling is lower than the agent's height.
    Headroom,
    /// A passage is narrower than the agent.
    Width,
    /// A gap in the floor is wider than the agent's jump.
    Gap,
}

impl Cause {
    /// The name that the command line and JSON use, such as `headroom`.
    pub fn name(self) -> &'static str {
        ["step", "slope", "headroom", "width", "gap"][self as usize]
    }

    /// The name of the setting that gives the limit, such as `height`.
    pub fn setting(self) -> &'static str {
        ["step", "slope", "height", "radius", "jump"][self as usize]
    }

    pub(super) fn limit(self, settings: &BakeSettings) -> f32 {
        let agent = settings.agent;
        [agent.step, agent.slope, agent.height, 2.0 * agent.radius, settings.jump][self as usize]
    }

    /// The value of the setting that would just allow something, rounded to a centimetre or a degree.
    pub(super) fn allowing(self, found: f32, settings: &BakeSettings) -> f32 {
        // A tenth of a unit is forgiven, or a step that measures 0.55001 would ask for 0.56.
        let up = |value: f32, units: f32| (value * units - 0.1).ceil() / units;
        let down = |value: f32| -up(-value, 100.0);
        match self {
            Self::Step | Self::Gap => up(found, 100.0),
            Self::Slope => (found - 0.005).ceil(),
            Self::Headroom => down(found),
            // A passage must be a cell wider than the agent, and the default cell is half the radius.
            Self::Width => down(settings.cell.map_or(found / 2.5, |cell| (found - cell) / 2.0)),
        }
    }

    pub(super) fn with_setting(self, settings: BakeSettings, value: f32) -> BakeSettings {
        match self {
            Self::Step => settings.with_step(value),
            Self::Slope => settings.with_slope(value),
            Self::Headroom => settings.with_height(value),
            Self::Width => settings.with_radius(value),
            Self::Gap => settings.with_jump(value),
        }
    }
}

/// A place where a [`Way`](super::Way) breaks a rule. It prints as "a step of 0.55 m here; the limit is 0.4".
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break {
    /// Where the rule is broken the most.
    pub at: Vec3,
    /// Which rule it is.
    pub cause: Cause,
    /// What was measured there, in metres or degrees.
    pub found: f32,
    /// What the rule allows, in the same unit.
    pub limit: f32,
    /// The value of the cause's [setting](Cause::setting) that would allow it, if a sensible one would.
    pub setting: Option<f32>,
    /// A link that would lead past it, if there is walkable floor on both sides.
    pub link: Option<Link>,
}

impl Break {
    /// Some settings with this break's [setting](Self::setting), unless they are more lenient already.
    pub fn relax(&self, settings: BakeSettings) -> BakeSettings {
        let is_stricter = |value: &f32| match self.cause {
            Cause::Headroom => *value < settings.agent.height,
            Cause::Width => *value < settings.agent.radius,
            cause => *value > cause.limit(&settings),
        };
        self.setting.filter(is_stricter).map_or(settings, |value| self.cause.with_setting(settings, value))
    }
}

/// A measurement and its limit, with as few decimals as tell them apart.
pub(super) fn figures(cause: Cause, found: f32, limit: f32) -> [f32; 2] {
    let least = if cause == Cause::Slope { 0 } else { 2 };
    let with = |decimals: i32| [found, limit].map(|value| rounded(value, decimals));
    (least..least + 2).map(with).find(|[found, limit]| found != limit).unwrap_or_else(|| with(least + 2))
}

pub(super) fn rounded(value: f32, decimals: i32) -> f32 {
    (value * 10f32.powi(decimals)).round() / 10f32.powi(decimals)
}

impl fmt::Display for Break {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [found, limit] = figures(self.cause, self.found, self.limit);
        match self.cause {
            Cause::Step => write!(formatter, "a step of {found} m here; the limit is {limit}"),
            Cause::Slope => write!(formatter, "a slope of {found}° here; the limit is {limit}°"),
            Cause::Headroom => write!(formatter, "headroom of {found} m here; the agent needs {limit}"),
            Cause::Width => write!(formatter, "a width of {found} m here; the agent needs {limit}"),
            Cause::Gap if limit == 0.0 => write!(formatter, "a gap of {found} m here; the agent does not jump"),
            Cause::Gap => write!(formatter, "a gap of {found} m here; the agent jumps {limit}"),
        }
    }
}
