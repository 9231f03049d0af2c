//! The public ways to bake: once, or again and again as a level changes.

use glam::Vec3;

use super::error::BakeError;
use super::ready_made::ReadyMadeBaker;
use super::tiles::TileBaker;
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::zone::Zone;
use crate::level_types::{Level, ReadyMade};
use crate::world::{NavWorld, Pruner};

/// Bakes a navgrid and a navmesh from triangles, in metres with Y up.
///
/// A triangle is floor only if it faces up, which means anticlockwise seen from above, unless the settings are
/// [`two_sided`](BakeSettings::two_sided). Every triangle is an obstacle.
/// The work runs on rayon's current thread pool, and the result does not depend on the number of threads. For a level
/// that will change, use a [`Baker`].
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

impl Level {
    /// Bakes the level with its own settings, zones, costs and links. Doors and movers are in their starting
    /// positions. If the level has a ready-made grid or mesh, that is used in place of its triangles.
    pub fn bake(&self) -> Result<NavWorld, BakeError> {
        self.bake_with_progress(&Progress::default())
    }

    /// Bakes like [`bake`](Self::bake), while another thread watches or cancels through `progress`.
    pub fn bake_with_progress(&self, progress: &Progress) -> Result<NavWorld, BakeError> {
        match &self.ready_made {
            Some(ready_made) => {
                ReadyMadeBaker::new(ready_made, &self.settings)?.bake(&self.links, self.costs, progress)
            }
            None => self.baker()?.bake(progress),
        }
    }

    /// A baker that holds the level's triangles. The doors have the first keys, and the movers the next.
    pub(crate) fn baker(&self) -> Result<Baker, BakeError> {
        let mut baker = Baker::new(&self.settings)?;
        for (key, triangles) in (0..).zip(self.pieces()) {
            baker.set_piece(key, triangles);
        }
        baker.set_zones(&self.zones);
        baker.set_links(&self.links);
        baker.set_costs(self.costs);
        Ok(baker)
    }
}

/// Keeps a world up to date as its level changes.
///
/// Give the baker the level in pieces, each under a key of your choice. Each [`bake`](Self::bake) redoes only the tiles
/// that have changed since the last, and gives the same world as a fresh bake. The worlds share their unchanged tiles,
/// and an earlier world is never modified.
///
/// ```
/// use wayglass::{Baker, Level, Progress};
///
/// let scene = |object| Level::from_scene(&format!("(version: 1, objects: [{object}])"));
/// let mut baker = Baker::new(&Default::default())?;
/// baker.set_piece(0, scene("Ground(size: (100, 100))")?.triangles());
/// let before = baker.bake(&Progress::default())?;
/// baker.set_piece(1, scene("Box(at: (6, 0, 6), size: (2, 2, 2))")?.triangles());
/// let after = baker.bake(&Progress::default())?;
/// assert_eq!(after.changes_since(&before).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Baker {
    source: Source,
    pruner: Pruner,
    links: Vec<Link>,
    costs: Filter,
}

enum Source {
    Pieces(Box<TileBaker>),
    /// Made only by the deprecated [`Baker::ready_made`].
    ReadyMade(ReadyMadeBaker),
}

impl Baker {
    /// Makes an empty baker.
    pub fn new(settings: &BakeSettings) -> Result<Self, BakeError> {
        Ok(Self::of(Source::Pieces(TileBaker::new(settings)?.into())))
    }

    fn of(source: Source) -> Self {
        Self { source, pruner: Pruner::default(), links: Vec::new(), costs: Filter::default() }
    }

    /// Makes a baker for a file's own grid or mesh. It adds links and costs to those that the file has.
    #[deprecated(note = "this baker ignores pieces and zones; use `ReadyMade::bake`, or `Level::bake`")]
    pub fn ready_made(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Self, BakeError> {
        Ok(Self::of(Source::ReadyMade(ReadyMadeBaker::new(ready_made, settings)?)))
    }

    /// Adds a piece, or replaces the piece that has this key. The triangles are as for [`bake`](crate::bake()).
    pub fn set_piece(&mut self, key: u64, triangles: impl Into<Vec<[Vec3; 3]>>) {
        if let Source::Pieces(tiles) = &mut self.source {
            tiles.set_piece(key, triangles.into());
        }
    }

    /// Removes the piece that has this key, if there is one.
    pub fn remove_piece(&mut self, key: u64) {
        self.set_piece(key, []);
    }

    /// Replaces the zones. Where two overlap, the later one wins.
    pub fn set_zones(&mut self, zones: &[Zone]) {
        if let Source::Pieces(tiles) = &mut self.source {
            tiles.set_zones(zones);
        }
    }

    /// Replaces the links, as [`NavWorld::with_links`] does. Generated drops and jumps are added to them.
    pub fn set_links(&mut self, links: &[Link]) {
        self.links = links.to_vec();
    }

    /// Replaces the costs, as [`NavWorld::with_costs`] does.
    pub fn set_costs(&mut self, costs: Filter) {
        self.costs = costs;
    }

    /// Bakes the tiles that have changed, on rayon's current thread pool, and returns the whole world.
    ///
    /// A bake that is refused or cancelled loses nothing: the next bake applies the same changes.
    pub fn bake(&mut self, progress: &Progress) -> Result<NavWorld, BakeError> {
        match &mut self.source {
            Source::ReadyMade(ready_made) => ready_made.bake(&self.links, self.costs, progress),
            Source::Pieces(tiles) => {
                let world = tiles.bake(progress)?.with_links(&self.links).with_costs(self.costs);
                Ok(self.pruner.prune(world, &tiles.settings))
            }
        }
    }
}

impl std::fmt::Debug for Baker {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Baker");
        if let Source::Pieces(tiles) = &self.source {
            fields.field("settings", &tiles.settings);
        }
        fields.finish_non_exhaustive()
    }
}
