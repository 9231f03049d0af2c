//! The public ways to bake: once, or again and again as a level changes.

use std::collections::BTreeMap;

use glam::Vec3;

use super::ready_made::ReadyMadeBaker;
use super::tiles::TileBaker;
use super::{BakeError, CacheUse};
use crate::common::filter::Filter;
use crate::common::link::{Link, LinkId};
use crate::common::obstacle::NavObstacle;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::slices::finish;
use crate::common::zone::Zone;
use crate::level_types::{Level, Mover, ReadyMade};
use crate::world::{Additions, NavWorld, Platform, Pruner};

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
    finish(bake_in_slices(triangles, settings, progress))
}

pub(crate) async fn bake_in_slices(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<NavWorld, BakeError> {
    let mut baker = Baker::new(settings)?;
    baker.set_piece(0, triangles);
    baker.bake_in_slices(progress).await
}

impl Level {
    /// Bakes the level with its own settings, zones, costs and links. Props, doors and movers are carved out in
    /// their starting positions. If the level has a ready-made grid or mesh, that is used in place of its triangles.
    pub fn bake(&self) -> Result<NavWorld, BakeError> {
        self.bake_with_progress(&Progress::default())
    }

    /// Bakes like [`bake`](Self::bake), while another thread watches or cancels through `progress`.
    pub fn bake_with_progress(&self, progress: &Progress) -> Result<NavWorld, BakeError> {
        self.baker()?.bake(progress)
    }

    /// A baker that has everything of this level.
    pub(crate) fn baker(&self) -> Result<Baker, BakeError> {
        let mut baker = match &self.ready_made {
            Some(ready_made) => Baker::of_ready_made(ready_made, &self.settings)?,
            None => Baker::of(Source::Pieces(self.tile_baker(&self.settings)?.into())),
        };
        baker.set_platforms(&self.platforms()?);
        baker.set_obstacles(&self.obstacles_at(0.0, self.shut_doors(0.0))?);
        baker.set_zones(&self.zones);
        baker.set_links(&self.starting_links(&self.settings));
        baker.set_costs(self.costs);
        Ok(baker)
    }

    pub(super) fn tile_baker(&self, settings: &BakeSettings) -> Result<TileBaker, BakeError> {
        let mut baker = TileBaker::new(settings)?;
        (0..).zip(self.pieces()).for_each(|(key, triangles)| baker.pieces.set(key, triangles.into()));
        Ok(baker)
    }

    pub(super) fn platforms(&self) -> Result<Vec<Platform>, BakeError> {
        self.movers.iter().filter(|mover| mover.rideable).map(|mover| mover.platform(&self.settings)).collect()
    }
}

impl Mover {
    /// Bakes the mover's own geometry into a platform that stops at both ends of its track.
    pub fn platform(&self, settings: &BakeSettings) -> Result<Platform, BakeError> {
        let mut settings = settings.without_pruning().with_mesh_only(true).without_generated_links();
        settings.bounds = None;
        let solid = self.parts.iter().filter(|part| part.solid).map(|part| part.triangles_to_bake());
        let deck = bake(&solid.collect::<Vec<_>>().concat(), &settings)?;
        let stops = [0.0, self.length()].map(|distance| self.transform_along(distance));
        Ok(Platform::new(deck, &stops, self.length() / self.speed, self.pause)?)
    }
}

impl ReadyMade {
    /// Makes a world from the file's grid or mesh.
    ///
    /// A grid keeps its cells, and their exact outline becomes the mesh. A mesh keeps its polygons, and a grid is
    /// sampled from it at the settings' cell size. A world that is already baked keeps its agent and its cells, but
    /// can still be pruned or lose its grid.
    pub fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError> {
        Baker::of_ready_made(self, settings)?.bake(progress)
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
    link_costs: BTreeMap<LinkId, f32>,
    additions: Additions,
    last: Option<NavWorld>,
    /// Whether anything but the obstacles has changed since the last bake.
    is_dirty: bool,
}

enum Source {
    Pieces(Box<TileBaker>),
    ReadyMade(ReadyMadeBaker),
}

impl Baker {
    /// Makes an empty baker.
    pub fn new(settings: &BakeSettings) -> Result<Self, BakeError> {
        Ok(Self::of(Source::Pieces(TileBaker::new(settings)?.into())))
    }

    fn of(source: Source) -> Self {
        let (pruner, links, costs, link_costs, additions, last) = Default::default();
        Self { source, pruner, links, costs, link_costs, additions, last, is_dirty: true }
    }

    /// Makes a baker for a file's own grid or mesh. It adds links and costs to those that the file has.
    #[deprecated(note = "this baker ignores pieces; use `ReadyMade::bake`, or `Level::bake`")]
    pub fn ready_made(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Self, BakeError> {
        Self::of_ready_made(ready_made, settings)
    }

    pub(crate) fn of_ready_made(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Self, BakeError> {
        Ok(Self::of(Source::ReadyMade(ReadyMadeBaker::new(ready_made, settings)?)))
    }

    /// Adds a piece, or replaces the piece that has this key. The triangles are as for [`bake`](crate::bake()).
    ///
    /// Closed solids are the quickest pieces to change. After a change to an open surface, all open surfaces are
    /// checked for solids again.
    pub fn set_piece(&mut self, key: u64, triangles: impl Into<Vec<[Vec3; 3]>>) {
        if let Source::Pieces(tiles) = &mut self.source {
            tiles.pieces.set(key, triangles.into());
            self.is_dirty = true;
        }
    }

    /// Removes the piece that has this key, if there is one.
    pub fn remove_piece(&mut self, key: u64) {
        self.set_piece(key, []);
    }

    /// Replaces the zones. Where two overlap, the later one wins.
    pub fn set_zones(&mut self, zones: &[Zone]) {
        match &mut self.source {
            Source::Pieces(tiles) => self.is_dirty |= tiles.set_zones(zones),
            Source::ReadyMade(_) => self.additions.zones = zones.to_vec(),
        }
    }

    /// Replaces the links, as [`NavWorld::with_links`] does. Generated drops and jumps are added to them.
    pub fn set_links(&mut self, links: &[Link]) {
        self.is_dirty |= self.links != links;
        self.links = links.to_vec();
    }

    /// Overrides the cost of one link, as [`NavWorld::with_link_cost`] does.
    pub fn set_link_cost(&mut self, link: LinkId, cost: Option<f32>) {
        let old = match cost {
            Some(cost) => self.link_costs.insert(link, cost),
            None => self.link_costs.remove(&link),
        };
        self.is_dirty |= old != cost;
    }

    /// Replaces the obstacles, as [`NavWorld::with_obstacles`] does. That is much quicker than moving a piece.
    pub fn set_obstacles(&mut self, obstacles: &[NavObstacle]) {
        self.additions.obstacles = obstacles.to_vec();
    }

    /// Replaces the platforms, as [`NavWorld::with_platforms`] does.
    pub fn set_platforms(&mut self, platforms: &[Platform]) {
        self.is_dirty |= self.additions.platforms != platforms;
        self.additions.platforms = platforms.to_vec();
    }

    /// Says which tiles of a streamed world are to be in memory, and reads those that are not.
    #[cfg(feature = "bevy")]
    pub(crate) fn keep_tiles(&mut self, keys: &[crate::common::geometry::Cell]) {
        if let Source::ReadyMade(own) = &mut self.source {
            own.keep_tiles(keys);
            self.is_dirty = true;
        }
    }

    /// Replaces the costs, as [`NavWorld::with_costs`] does.
    pub fn set_costs(&mut self, costs: Filter) {
        self.is_dirty |= std::mem::replace(&mut self.costs, costs) != costs;
    }

    /// Bakes the tiles that have changed, on rayon's current thread pool, and returns the whole world.
    ///
    /// A bake that is refused or cancelled loses nothing: the next bake applies the same changes.
    pub fn bake(&mut self, progress: &Progress) -> Result<NavWorld, BakeError> {
        finish(self.bake_in_slices(progress))
    }

    pub(crate) async fn bake_in_slices(&mut self, progress: &Progress) -> Result<NavWorld, BakeError> {
        self.bake_cached(None, progress).await
    }

    pub(crate) async fn bake_cached(
        &mut self,
        cache: Option<&CacheUse<'_>>,
        progress: &Progress,
    ) -> Result<NavWorld, BakeError> {
        let world = match self.last.clone().filter(|_| !self.is_dirty) {
            Some(last) => last.with_additions(&self.additions, None),
            None => self.bake_floor(cache, progress).await?.with_additions(&self.additions, self.last.as_ref()),
        };
        (self.last, self.is_dirty) = (Some(world.clone()), false);
        Ok(world)
    }

    /// Pruning comes before the obstacles, so that a shut door does not lose the room behind it.
    async fn bake_floor(&mut self, cache: Option<&CacheUse<'_>>, progress: &Progress) -> Result<NavWorld, BakeError> {
        let (mut world, settings) = match &mut self.source {
            Source::ReadyMade(own) => (own.bake(&self.links, self.costs, progress).await?, *own.settings),
            Source::Pieces(tiles) => {
                (tiles.bake(cache, progress).await?.with_links(&self.links).with_costs(self.costs), tiles.settings)
            }
        };
        if settings != settings.without_pruning() {
            world = self.pruner.prune(world.with_platforms(&self.additions.platforms), &settings);
        }
        let link_costs = world.link_costs.iter().chain(&self.link_costs).map(|(&link, &cost)| (link, cost));
        let link_costs = link_costs.collect::<BTreeMap<_, _>>().into();
        Ok(world.with_link_costs(&link_costs))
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
