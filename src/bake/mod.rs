//! Triangles to walkable space.
//!
//! Each stage is one file with one result type. `demand` checks the level against the limits, and `faces`, `solids`,
//! `tiles` and `pieces` prepare it. Then `pipeline` takes every tile through `raster` and `voxelise` by itself, on any
//! thread, and for each agent size through `spans`, `link`, `erode`, `areas`, `nodes`, `regions`, `leaps`, `contours`,
//! `borders` and `polygons`. `stitch` joins the tiles.
//!
//! A tile also looks at a margin of cells around it, and computes exactly the same values there as its neighbour does.
//! That is why tile borders leave no mark on what is walkable, and why one tile can be baked again alone.

mod areas;
mod baker;
mod borders;
mod bounds;
mod clip;
mod contours;
mod demand;
mod diagnosis;
mod erode;
mod error;
mod faces;
mod leaps;
mod link;
mod nodes;
mod obstacles;
mod pieces;
mod pipeline;
mod polygons;
mod raster;
mod ready_made;
mod regions;
mod rejected;
mod rules;
mod screening;
mod solids;
mod spans;
mod stages;
mod stitch;
mod tiles;
mod trial;
mod voxelise;

use glam::Vec3;

pub use baker::Baker;
pub use diagnosis::Diagnosis;
pub use error::BakeError;
pub use rejected::{Rejection, rejected_floor};
pub(crate) use screening::Screening;
pub use stages::{BakeStage, Meaning, bake_stages};

use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::level::{Level, ReadyMade};
use crate::world::NavWorld;
use demand::Demand;
use rules::Rules;

/// Heights closer than this are the same height, in metres. A step exactly as high as the limit must pass.
const HEIGHT_TOLERANCE: f32 = 0.002;

/// Bakes a navgrid and a navmesh from triangles, in metres with Y up.
///
/// A triangle is floor only if it faces up, which means anticlockwise seen from above. Every triangle is an obstacle.
/// The work is shared out on rayon's current thread pool, and the result does not depend on the number of threads.
/// For a level that will change, use a [`Baker`].
pub fn bake(triangles: &[[Vec3; 3]], settings: &BakeSettings) -> Result<NavWorld, BakeError> {
    bake_with_progress(triangles, settings, &Progress::default())
}

/// Bakes like [`bake`], while another thread watches or cancels through `progress`.
pub fn bake_with_progress(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<NavWorld, BakeError> {
    let mut baker = Baker::new(settings)?;
    baker.set_piece(0, triangles);
    baker.bake(progress)
}

impl ReadyMade {
    /// Makes a world of it, as [`Baker::ready_made`] describes.
    pub fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError> {
        Baker::ready_made(self, settings)?.bake(progress)
    }
}

impl Level {
    /// Makes the level's world with its own settings: from its ready-made grid or mesh if it has one, and otherwise
    /// from its triangles. It has the level's zones, costs and links, and its doors and movers as they are at first.
    pub fn bake(&self) -> Result<NavWorld, BakeError> {
        self.bake_with_progress(&Progress::default())
    }

    /// Like [`bake`](Self::bake), while another thread watches or cancels.
    pub fn bake_with_progress(&self, progress: &Progress) -> Result<NavWorld, BakeError> {
        self.baker()?.bake(progress)
    }

    /// The baker checks this too, but only once it has a copy of every triangle.
    fn check_size(&self) -> Result<(), BakeError> {
        if self.settings.bounds.is_some() {
            return Ok(());
        }
        let cell = crate::common::geometry::Lattice::new(self.settings.cell_size()).cell_size();
        let demands: Vec<Demand> = self.pieces().map(|piece| Demand::of(&piece, cell)).collect::<Result<_, _>>()?;
        Demand::sum(demands.into_iter()).check(cell)
    }

    /// Its doors and then its movers have the first keys.
    pub(crate) fn baker(&self) -> Result<Baker, BakeError> {
        let mut baker = match &self.ready_made {
            Some(ready_made) => Baker::ready_made(ready_made, &self.settings)?,
            None => Baker::new(&self.settings)?,
        };
        if self.ready_made.is_none() {
            self.check_size()?;
            (0..).zip(self.pieces()).for_each(|(key, triangles)| baker.set_piece(key, triangles));
        }
        baker.set_zones(&self.zones);
        baker.set_links(&self.links);
        baker.set_costs(self.costs);
        Ok(baker)
    }
}
