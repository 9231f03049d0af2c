//! Explains a bake: why little is walkable, which floor was rejected, and what each stage made.

mod cause;
mod inside_out;
mod rejected;
pub(super) mod stages;
mod terrain;
mod trial;

pub use cause::Diagnosis;
pub(crate) use rejected::rejected_floor_in_slices;
pub use rejected::{Rejection, rejected_floor};
pub(crate) use stages::add_box;
pub use stages::{BakeStage, Meaning, bake_stages};
use trial::{SAMPLE_SIZE, Trial};

use crate::common::slices::finish;
use crate::level_types::{Level, UpAxis, are_finite};
use crate::world::NavWorld;

impl Level {
    /// The likely reasons why little or nothing is walkable, why a ramp cannot be climbed, or why the level is too
    /// large to bake. The list is empty for a sound level, and for a ready-made one.
    ///
    /// `world` is the level's bake, or `None` if the bake was refused. A sound level costs only a few passes over its
    /// triangles. A level that looks wrong also costs a few coarse bakes.
    pub fn diagnose(&self, world: Option<&NavWorld>) -> Vec<Diagnosis> {
        finish(self.diagnose_in_slices(world))
    }

    /// [`diagnose`](Self::diagnose), for a task.
    #[doc(hidden)]
    pub async fn diagnose_in_slices(&self, world: Option<&NavWorld>) -> Vec<Diagnosis> {
        let world = world.map(NavWorld::uncarved);
        let settings = world.map_or(self.settings, |world| *world.settings());
        if self.ready_made.is_some() || settings.validate().is_err() {
            return Vec::new();
        }
        // A very large level is usually one model or one terrain, which need not be copied.
        let mut pieces: Vec<_> = self.pieces().collect();
        let triangles = if pieces.len() == 1 { pieces.remove(0) } else { pieces.concat().into() };
        let mut trial = Trial { triangles, settings };
        if trial.triangles.is_empty() || !are_finite(&trial.triangles) {
            return Vec::new();
        }
        let is_refused = world.is_none() && !trial.fits(1.0);
        let size = trial.wrong_size(is_refused).await;
        // Trial bakes of a huge level would be slow. Its other faults will show once it can be baked.
        if is_refused && trial.triangles.len() > SAMPLE_SIZE {
            return size.into_iter().collect();
        }
        if let Some(size) = size {
            trial = trial.with_remedy(size);
        }
        let other_up = if self.load_options.up == UpAxis::Y { UpAxis::Z } else { UpAxis::Y };
        if let Some((up, upright)) = trial.wrong_up(other_up).await {
            // Turned upright, the level covers more ground, so its size must be checked again.
            let size = if size.is_some() { size } else { upright.wrong_size(!upright.fits(1.0)).await };
            return size.into_iter().chain([up]).collect();
        }
        let Some(world) = world.filter(|_| size.is_none()) else { return size.into_iter().collect() };
        match trial.wrong_faces_or_agent(world.area()).await {
            Some(fault) => vec![fault],
            None => trial.inside_out_part(world).await.into_iter().collect(),
        }
    }
}

/// Whether some triangles seem to be in the wrong units, or to lie on a huge ground plane.
#[cfg(feature = "bevy")]
pub(crate) async fn diagnose_size(triangles: &[[glam::Vec3; 3]], settings: crate::BakeSettings) -> Option<Diagnosis> {
    let trial = Trial { triangles: triangles.into(), settings };
    let is_sound = settings.validate().is_ok() && !triangles.is_empty() && are_finite(triangles);
    if is_sound { trial.wrong_size(!trial.fits(1.0)).await } else { None }
}
