//! The common mistakes that leave a level with little or no walkable floor, and their remedies.

use std::fmt;

use glam::Vec3;

use crate::common::settings::{AgentSize, BakeSettings};
use crate::level_types::{LoadOptions, UpAxis};

/// A likely reason why some or all of a level is not walkable, with its remedy. It prints as the reason.
///
/// ```
/// use wayglass::{Diagnosis, Level};
///
/// let mut level = Level::from_scene("(version: 1, settings: (radius: 4), objects: [Ground(size: (6, 6))])")?;
/// let diagnoses = level.diagnose(Some(&level.bake()?));
/// assert!(matches!(diagnoses[..], [Diagnosis::AgentTooLarge(_)]));
/// diagnoses[0].apply(&mut Default::default(), &mut level.settings);
/// assert!(level.bake()?.area() > 20.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Diagnosis {
    /// The level is not in metres. Multiply its scale by this factor: 0.01 for centimetres.
    Units(f32),
    /// The file's up axis is this one.
    Up(UpAxis),
    /// The level's floors face down.
    FlippedFaces,
    /// The agent does not fit, but an agent of this size does.
    AgentTooLarge(AgentSize),
    /// The level is too large to bake, but nearly all its detail is within these bounds.
    HugeGround([Vec3; 2]),
    /// A ramp or a staircase near this point is wound inside out, and so does not join the floors at its ends.
    ///
    /// At most 16 places are tried. In a level of over 50,000 triangles, ramps are found but stairs are not.
    InsideOut(Vec3),
}

impl Diagnosis {
    /// Applies the remedy to the level's load options or bake settings. If the options change, load the level again.
    pub fn apply(&self, options: &mut LoadOptions, settings: &mut BakeSettings) {
        match *self {
            Self::Units(factor) => options.scale *= factor,
            Self::Up(up) => options.up = up,
            Self::FlippedFaces => options.flip = !options.flip,
            Self::AgentTooLarge(agent) => {
                settings.agent = agent;
                settings.cell = settings.cell.filter(|&cell| cell <= agent.radius);
            }
            Self::HugeGround(bounds) => settings.bounds = Some(bounds),
            Self::InsideOut(_) => settings.two_sided = true,
        }
    }

    /// What [`apply`](Self::apply) does, in a few words for a button.
    pub fn remedy(&self) -> String {
        match self {
            Self::Units(factor) => format!("Scale by {factor}"),
            Self::Up(up) => format!("Load with {up:?} up"),
            Self::FlippedFaces => "Flip the faces".to_owned(),
            Self::AgentTooLarge(agent) => format!("Use radius {} m, height {} m", agent.radius, agent.height),
            Self::HugeGround(_) => "Bake only the detailed part".to_owned(),
            Self::InsideOut(_) => "Make faces two-sided".to_owned(),
        }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Units(0.01) => write!(formatter, "the level seems to be in centimetres"),
            Self::Units(0.001) => write!(formatter, "the level seems to be in millimetres"),
            Self::Units(_) => write!(formatter, "the level seems to be far too small to be in metres"),
            Self::Up(up) => write!(formatter, "the level seems to have {up:?} up"),
            Self::FlippedFaces => {
                write!(formatter, "the level's faces seem to be flipped, so that its floors face down")
            }
            Self::AgentTooLarge(_) => write!(formatter, "the agent seems to be too large for the level"),
            Self::HugeGround(_) => write!(formatter, "the level seems to be a small part of a huge ground plane"),
            Self::InsideOut(near) => {
                // Adding zero turns -0 into 0.
                let [x, y, z] = ((near * 10.0).round() / 10.0 + 0.0).to_array();
                write!(
                    formatter,
                    "a ramp or staircase near {x},{y},{z} seems to be inside out, with its faces wound inwards"
                )
            }
        }
    }
}
