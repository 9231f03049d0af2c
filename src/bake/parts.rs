//! Bakes with bounds as parts of one world, and merges them.
//!
//! Bounds cut tiles, and pruning and generated links depend on the whole level. So a part's file also has its tiles as
//! they were before those steps, and a recipe with the steps' inputs. Merging takes the steps again for the whole.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::links::into_links;
use super::tiles::{TileBaker, TileCrossings};
use super::{BakeError, Baker, Bounds, CacheUse, Config};
use crate::common::files::{Fault, LoadError};
use crate::common::fingerprint::Fingerprint;
use crate::common::geometry::{Cell, CellBounds, Lattice};
use crate::common::link::Link;
use crate::common::obstacle::NavObstacle;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::solids::lift;
use crate::common::tile_map::row_major;
use crate::level_types::Level;
use crate::world::wgnav::{Content, IndexedFile, Piece};
use crate::world::{NavWorld, Platform, Surface};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Only the release that wrote a recipe reads it, so its fields may change.
#[derive(Serialize, Deserialize)]
struct Recipe {
    /// The fingerprint of the level's triangles and zones.
    geometry: u64,
    /// The keys of the tiles that the level's triangles span, and of those that this part has.
    level_tiles: CellBounds,
    own_tiles: CellBounds,
    /// Whether the bounds leave out some of the level's heights.
    cuts_heights: bool,
    fittings: Fittings,
    /// For each agent size, the crossings from each of this part's tiles.
    crossings: Vec<Vec<TileCrossings>>,
}

/// What is put on the floor once it is baked.
#[derive(PartialEq, Serialize, Deserialize)]
struct Fittings {
    links: Vec<Link>,
    obstacles: Vec<NavObstacle>,
    /// Each deck's file in base 64, with its stops, its travel time and its pause.
    platforms: Vec<(String, Vec<Affine3A>, f32, f32)>,
}

impl Level {
    /// The pieces that let a bake with bounds be merged. `tiles` are those of that bake.
    pub(crate) async fn part_pieces(
        &self,
        tiles: &[Piece],
        cache: &CacheUse<'_>,
        progress: &Progress,
    ) -> Result<Vec<Piece>, BakeError> {
        let Some(bounds) = self.settings.bounds.filter(|_| self.ready_made.is_none()) else { return Ok(Vec::new()) };
        let (lattice, side) = (Lattice::new(self.settings.cell_size()), self.settings.tile_cells());
        let (mut geometry, mut extent) = (Fingerprint::default(), [Vec3::MAX, Vec3::MIN]);
        for corner in self.pieces().flat_map(|piece| piece.concat()) {
            geometry.numbers(corner.to_array());
            extent = [extent[0].min(corner), extent[1].max(corner)];
        }
        let [level_tiles, own_tiles] = [extent, bounds].map(|corners| Bounds::new(corners, lattice, 0.0).tiles(side));
        let own_tiles = own_tiles.overlap(level_tiles.grown(1));
        let cuts_heights = bounds[0].y > extent[0].y || bounds[1].y < extent[1].y;

        let (mut pieces, mut crossings) = (Vec::new(), Vec::new());
        if !cuts_heights && !own_tiles.is_empty() {
            let margin = TileBaker::new(&self.settings)?.influence();
            let [min, max] = [own_tiles.min * side - margin, (own_tiles.max + 1) * side + margin];
            let [min, max] = [(min, bounds[0].y), (max, bounds[1].y)]
                .map(|(cell, y)| lift(cell.as_vec2() * self.settings.cell_size(), y));
            let mut baker = self.tile_baker(&self.settings.with_bounds(min, max))?;
            baker.set_zones(&self.zones);
            let (_, whole) = baker.bake(Some(cache), progress).await?.to_pieces().await;
            let known: FxHashMap<_, _> =
                tiles.iter().map(|(content, key, bytes)| (order(*content, *key), bytes)).collect();
            for (content, key, bytes) in whole.into_iter().filter(|&(_, key, _)| own_tiles.contains(key)) {
                if let Content::Tile(layer) = content
                    && known.get(&order(content, key)) != Some(&&bytes)
                {
                    pieces.push((Content::WholeTile(layer), key, bytes));
                }
            }
            crossings = baker.crossings_in(own_tiles);
        }
        let platform =
            |own: &Platform| (BASE64.encode(own.deck.to_bytes()), own.stops().to_vec(), own.travel, own.pause);
        let fittings = Fittings {
            links: self.starting_links(&self.settings),
            obstacles: self.obstacles_at(0.0, self.shut_doors(0.0))?,
            platforms: self.platforms()?.iter().map(platform).collect(),
        };
        let geometry = geometry.debug(&self.zones).finish();
        let recipe = Recipe { geometry, level_tiles, own_tiles, cuts_heights, fittings, crossings };
        let text = format!("{RELEASE}\n{}", serde_json::to_string(&recipe).expect("a recipe has no maps"));
        pieces.push((Content::Recipe, Cell::ZERO, text.into_bytes()));
        Ok(pieces)
    }
}

/// Sorts tiles as a file does.
fn order(content: Content, key: Cell) -> Option<(usize, bool, (i32, i32))> {
    let (Content::Tile(layer) | Content::WholeTile(layer)) = content else { return None };
    Some((layer.size, layer.surface == Surface::Grid, row_major(key)))
}

struct Part<'a> {
    path: &'a Path,
    file: IndexedFile,
    recipe: Recipe,
}

impl<'a> Part<'a> {
    fn open(path: &'a Path) -> Result<Self, LoadError> {
        let (file, refuse) = (IndexedFile::open(path)?, |cause: &str| Fault::new(cause).in_file(path));
        let entry = file.entries.iter().find(|entry| entry.content == Content::Recipe);
        let entry = entry.ok_or_else(|| refuse("it is no part: a part is saved by `wayglass bake` with --bounds"))?;
        let recipe: Recipe = file.parse(entry, |bytes| {
            let json = bytes.rest().strip_prefix(format!("{RELEASE}\n").as_bytes());
            let json =
                json.ok_or_else(|| Fault::new("another release of wayglass baked it; bake every part with this one"))?;
            serde_json::from_slice(json).map_err(|error| bytes.fault(format_args!("its recipe is corrupt: {error}")))
        })?;
        if recipe.cuts_heights {
            return Err(refuse("its bounds leave out some of the level's heights; give them as X,Z,X,Z"));
        }
        Ok(Self { path, file, recipe })
    }

    fn settings(&self) -> BakeSettings {
        let mut settings = *self.file.settings();
        settings.bounds = None;
        settings
    }

    fn check_against(&self, first: &Self) -> Result<(), LoadError> {
        let [own, other] = [self, first].map(|part| format!("{:#?}", part.settings()));
        let difference = match own.lines().zip(other.lines()).find(|(own, other)| own != other) {
            Some(lines) => {
                let [own, other] = <[_; 2]>::from(lines).map(|line| line.trim().trim_end_matches(','));
                format!("with other settings ({own}, and not {other})")
            }
            None if self.file.shell.costs != first.file.shell.costs => "with other costs".to_owned(),
            None if self.recipe.geometry != first.recipe.geometry => "from other geometry or areas".to_owned(),
            None if self.recipe.fittings != first.recipe.fittings => "with other links, obstacles or movers".to_owned(),
            None => return Ok(()),
        };
        Err(Fault::new(format!("it does not belong with {}: it was baked {difference}", first.path.display()))
            .in_file(self.path))
    }
}

/// A tile of a rectangle that none of some others covers. A gap has a corner at the rectangle's own, or beside another.
fn uncovered(whole: CellBounds, parts: &[CellBounds]) -> Option<Cell> {
    let corners = || [whole.min].into_iter().chain(parts.iter().map(|part| part.max.saturating_add(Cell::ONE)));
    let mut candidates = corners().flat_map(|row| corners().map(move |column| Cell::new(column.x, row.y)));
    candidates.find(|&key| whole.contains(key) && !parts.iter().any(|part| part.contains(key)))
}

/// The world that one bake of the whole level gives.
pub(crate) fn merge(paths: &[&Path]) -> Result<NavWorld, LoadError> {
    let parts = paths.iter().map(|path| Part::open(path)).collect::<Result<Vec<_>, _>>()?;
    let first = parts.first().ok_or_else(|| Fault::new("there is nothing to merge").in_file(Path::new("parts")))?;
    parts.iter().try_for_each(|part| part.check_against(first))?;
    let (settings, refuse) = (first.settings(), |fault: Fault| fault.in_file(first.path));
    let covered = Vec::from_iter(parts.iter().map(|part| part.recipe.own_tiles));
    if let Some(key) = uncovered(first.recipe.level_tiles, &covered) {
        let [x, z] = ((key.as_vec2() + 0.5) * settings.tile_size()).to_array();
        return Err(refuse(Fault::new(format!("a part is missing: none covers the level round x {x:.0}, z {z:.0}"))));
    }

    // A whole tile comes later in its file than the tile that it stands in for.
    let mut tiles = BTreeMap::new();
    for Part { file, .. } in &parts {
        for entry in &file.entries {
            if let Content::Tile(layer) | Content::WholeTile(layer) = entry.content {
                let bytes = file.parse(entry, |bytes| Ok(bytes.rest().to_vec()))?;
                tiles.insert(order(entry.content, entry.key), (Content::Tile(layer), entry.key, bytes));
            }
        }
    }
    let mut world = NavWorld::from_tiles(settings, tiles.into_values().collect()).map_err(refuse)?;
    let link_up = |size: usize, world: &mut NavWorld| {
        let of_parts = parts.iter().filter_map(|part| part.recipe.crossings.get(size));
        let crossings: BTreeMap<_, _> = of_parts.flatten().map(|(key, runs)| (key, runs)).collect();
        let runs = crossings.into_values().flatten().filter(|run| !run.is_empty());
        world.set_generated_links(into_links(runs, world, &Config::new(&settings, world.settings.agent)));
    };
    link_up(0, &mut world);
    (1..).zip(&mut world.other_sizes).for_each(|(size, other)| link_up(size, std::sync::Arc::make_mut(other)));
    let world = world.with_links(&[]).with_costs(first.file.shell.costs);
    first.recipe.fittings.put_on(world).map_err(|error| refuse(Fault::new(error)))
}

impl Fittings {
    /// This prunes the world too.
    fn put_on(&self, world: NavWorld) -> Result<NavWorld, Box<dyn Error>> {
        let platform = |(deck, stops, travel, pause): &(String, Vec<Affine3A>, f32, f32)| {
            Ok(Platform::new(NavWorld::from_bytes(&BASE64.decode(deck)?)?, stops, *travel, *pause)?)
        };
        // Placing an obstacle checks it.
        let obstacles = self.obstacles.iter().map(|obstacle| obstacle.transformed(Affine3A::IDENTITY));
        let settings = world.settings;
        let mut baker = Baker::of_ready_made(&world.into(), &settings)?;
        baker.set_links(&self.links);
        baker.set_obstacles(&obstacles.collect::<Result<Vec<_>, _>>()?);
        baker.set_platforms(&self.platforms.iter().map(platform).collect::<Result<Vec<_>, Box<dyn Error>>>()?);
        Ok(baker.bake(&Progress::default())?)
    }
}
