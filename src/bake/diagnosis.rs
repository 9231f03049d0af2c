//! Why little or nothing is walkable.

use std::fmt;

use glam::Vec3;

use super::trial::{SAMPLE, Trial};
use crate::common::settings::{AgentSize, BakeSettings};
use crate::level::{Level, LoadOptions, UpAxis};
use crate::world::NavWorld;

/// A likely reason why little or nothing of a level is walkable, with what mends it. It prints as the reason.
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
    /// It is not in metres, and should be scaled by this much more: 0.01 for centimetres.
    Units(f32),
    /// This is its file's up axis.
    Up(UpAxis),
    /// Its floors face down.
    FlippedFaces,
    /// The agent does not fit, and one of this size does.
    AgentTooLarge(AgentSize),
    /// It is too large to bake, but nearly all its detail is within these bounds.
    HugeGround([Vec3; 2]),
}

impl Diagnosis {
    /// Mends the options that the level was loaded with, or its settings. If the options change, load it again.
    pub fn apply(&self, options: &mut LoadOptions, settings: &mut BakeSettings) {
        match *self {
            Self::Units(factor) => options.scale *= factor,
            Self::Up(up) => options.up = up,
            Self::FlippedFaces => options.flip = !options.flip,
            Self::AgentTooLarge(agent) => {
                (settings.agent, settings.cell) = (agent, settings.cell.filter(|&cell| cell <= agent.radius));
            }
            Self::HugeGround(bounds) => settings.bounds = Some(bounds),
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
        }
    }
}

impl Level {
    /// The likely reasons why little or nothing is walkable, or why the level is too large to bake. There are none for
    /// a sound level, or for a ready-made one.
    ///
    /// `world` is what the level baked to, or `None` if the bake was refused. Only a level that looks wrong takes more
    /// than a few passes over its triangles: it gets some coarse bakes.
    pub fn diagnose(&self, world: Option<&NavWorld>) -> Vec<Diagnosis> {
        let settings = world.map_or(self.settings, |world| *world.settings());
        if self.ready_made.is_some() || settings.validate().is_err() {
            return Vec::new();
        }
        // A level that is too large is mostly one model or one terrain, which need not be copied.
        let mut pieces: Vec<_> = self.pieces().collect();
        let triangles = if pieces.len() == 1 { pieces.remove(0) } else { pieces.concat().into() };
        let mut trial = Trial { triangles, settings };
        let is_finite = trial.triangles.as_flattened().iter().all(|corner| corner.is_finite());
        if trial.triangles.is_empty() || !is_finite {
            return Vec::new();
        }
        let is_refused = world.is_none() && !trial.fits(1.0);
        let size = trial.wrong_size(is_refused);
        // A refusal should come at once. What else is wrong will show when the level bakes.
        if is_refused && trial.triangles.len() > SAMPLE {
            return size.into_iter().collect();
        }
        if let Some(size) = size {
            trial = trial.mended(size);
        }
        let other_up = if self.load_options.up == UpAxis::Y { UpAxis::Z } else { UpAxis::Y };
        if let Some((up, upright)) = trial.wrong_up(other_up) {
            // On its side, a level takes up less ground than it will.
            return size.or_else(|| upright.wrong_size(!upright.fits(1.0))).into_iter().chain([up]).collect();
        }
        let area = world.filter(|_| size.is_none()).map(NavWorld::area);
        size.into_iter().chain(area.and_then(|area| trial.wrong_faces_or_agent(area))).collect()
    }
}
