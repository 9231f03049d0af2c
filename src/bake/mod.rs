//! Turns a level's triangles into walkable space. Each tile goes through five stages, which have a folder each:
//!
//! 1. [`heightfield`] rasterises the triangles into columns.
//! 2. [`walkable`] finds the floor that the agent fits on. Its cells are the navgrid.
//! 3. [`contours`] splits the floor into regions, and traces their outlines.
//! 4. [`polygons`] covers each region with convex polygons, and gives them heights. That is the navmesh.
//! 5. [`links`] finds drops and jumps.
//!
//! [`tiles`] runs those stages in parallel, joins the results, and knows which tiles a change touches. [`ready_made`]
//! makes a world from a file's own grid or mesh, [`diagnosis`] explains a bake, and [`survey`] measures
//! the floor that a bake left out.

mod baker;
mod bounds;
mod cache;
mod config;
mod contours;
mod diagnosis;
mod error;
mod heightfield;
mod links;
pub(crate) mod parts;
mod polygons;
mod ready_made;
mod survey;
mod tiles;
mod walkable;

pub(crate) use baker::bake_in_slices;
pub use baker::{Baker, bake, bake_with_progress};
use bounds::Bounds;
pub use cache::BakeCache;
use config::Config;
#[cfg(feature = "bevy")]
pub(crate) use diagnosis::diagnose_size;
#[cfg(feature = "sandbox")]
pub use diagnosis::stages::bake_stages_in_slices;
pub use diagnosis::{BakeStage, Diagnosis, Meaning, Rejection, bake_stages, rejected_floor};
pub(crate) use diagnosis::{add_box, rejected_floor_in_slices};
pub use error::BakeError;
pub(crate) use survey::{Surface, SurfaceId, SurfaceMap};
pub(crate) use tiles::CacheUse;
