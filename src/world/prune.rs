//! Drops the islands that are too small, or that nobody can reach.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Emptiness, NavWorld, Polygon, Surface};
use crate::common::flood::Flood;
use crate::common::geometry::Cell;
use crate::common::ids::Island;
use crate::common::link::Link;
use crate::common::settings::BakeSettings;
use crate::common::tile_map::{SIDE_OFFSETS, Tile, TileMap, with_neighbours};
use crate::grid::{Node, NodeEdit, NodeId};

/// For each island of one surface, whether it stays.
struct Kept(Vec<bool>);

impl Kept {
    fn has(&self, island: Island) -> bool {
        self.0[island.index()]
    }
}

impl NavWorld {
    /// The polygons that a bake with these settings would drop, because of their
    /// [`min_island`](BakeSettings::min_island) or [`keep_from`](BakeSettings::keep_from). Their other values are
    /// ignored.
    pub fn polygons_to_prune(&self, settings: &BakeSettings) -> impl Iterator<Item = Polygon<'_>> + use<'_> {
        let kept = self.kept_in_mesh(settings);
        self.polygons().filter(move |polygon| !kept.has(polygon.island()))
    }

    fn kept_in_mesh(&self, settings: &BakeSettings) -> Kept {
        let starts: Vec<Island> = settings.keep_from().iter().filter_map(|&point| self.island_at(point)).collect();
        let (mut from_starts, mut kept) = (Flood::default(), Flood::default());
        let reached = self.links.reachable(Surface::Mesh, starts.iter().copied(), &mut from_starts);
        let is_reached = |island: &Island| settings.keep_from().is_empty() || reached.contains(island);

        let mut areas = vec![0.0; self.island_count()];
        self.polygons().for_each(|polygon| areas[polygon.island().index()] += polygon.area());
        let mut linked: FxHashMap<Island, Vec<Island>> = FxHashMap::default();
        for connection in &self.links.connections {
            let [from, to] = connection.locations.map(|end| self.mesh.island(end.polygon));
            [(from, to), (to, from)].into_iter().for_each(|(own, other)| linked.entry(own).or_default().push(other));
        }
        let large = (0..).map(Island).zip(areas).filter(|&(_, area)| area >= f64::from(settings.min_island));
        let seeds = large.map(|(island, _)| island).chain(starts).filter(is_reached);
        kept.fill(seeds, |island| linked.get(&island).into_iter().flatten().copied().filter(is_reached));
        Kept((0..).map(Island).take(self.island_count()).map(|island| kept.reached.contains(&island)).collect())
    }

    /// An island of the grid stays if it lies on one of the mesh that stays.
    fn kept_in_grid(&self, in_mesh: &Kept) -> Kept {
        let mut verdicts = vec![None; self.grid.tiles.island_count];
        for (key, tile) in self.grid.tiles.iter() {
            if self.grid.tiles.islands_in(key).any(|island| verdicts[island.index()].is_none()) {
                for node in tile.items().map(NodeId) {
                    let verdict = &mut verdicts[self.grid.island(node).index()];
                    let under = || self.grid_to_mesh(self.grid.centre(node));
                    *verdict = verdict.or_else(|| Some(in_mesh.has(self.mesh.island(under()?.polygon))));
                }
            }
        }
        Kept(verdicts.into_iter().map(Option::unwrap_or_default).collect())
    }
}

/// Prunes the successive worlds of a baker. A tile is pruned again only if it has changed, or another part of it stays.
#[derive(Default)]
pub(crate) struct Pruner {
    /// One for each agent size.
    last: Vec<Pruned>,
}

struct Pruned {
    source: NavWorld,
    in_mesh: Kept,
    in_grid: Kept,
    result: NavWorld,
}

impl Pruner {
    /// The world must have its links, since they keep islands.
    pub(crate) fn prune(&mut self, world: NavWorld, settings: &BakeSettings) -> NavWorld {
        let mut last = std::mem::take(&mut self.last).into_iter();
        let prune = |source| last.next().unwrap_or_else(|| Pruned::nothing(source)).next(source, settings);
        self.last = world.each_size().map(prune).collect();
        let other_sizes = self.last[1..].iter().map(|other| Arc::new(other.result.clone())).collect();
        let links = world.given_links.iter().filter(|link| self.last.iter().any(|size| size.keeps(link)));
        NavWorld { other_sizes, ..self.last[0].result.clone() }.with_links(&links.copied().collect::<Vec<_>>())
    }
}

impl Pruned {
    fn nothing(world: &NavWorld) -> Self {
        let [in_mesh, in_grid] =
            [world.island_count(), world.grid.tiles.island_count].map(|count| Kept(vec![true; count]));
        Self { source: world.clone(), in_mesh, in_grid, result: world.clone() }
    }

    /// A link must go with the floor at either end, or it would snap to other floor nearby.
    fn keeps(&self, link: &Link) -> bool {
        link.ends().into_iter().all(|end| self.source.island_at(end).is_none_or(|island| self.in_mesh.has(island)))
    }

    fn next(self, source: &NavWorld, settings: &BakeSettings) -> Self {
        let in_mesh = source.kept_in_mesh(settings);
        let in_grid = source.kept_in_grid(&in_mesh);
        let NavWorld { mut mesh, mut grid, .. } = self.result;

        let mut keys = source.replaced_tiles(&self.source, Surface::Mesh);
        keys.extend(differently_kept([(&self.source.mesh.tiles, &self.in_mesh), (&source.mesh.tiles, &in_mesh)]));
        let keys = with_neighbours(&keys, &[]);
        mesh.replace_tiles(
            keys.par_iter().map(|&key| (key, source.mesh.tile_part(key, |island| in_mesh.has(island)))).collect(),
        );

        let mut keys = source.replaced_tiles(&self.source, Surface::Grid);
        keys.extend(differently_kept([(&self.source.grid.tiles, &self.in_grid), (&source.grid.tiles, &in_grid)]));
        // A node names its neighbour in the next tile by its storey, which changes when a node beneath that one goes.
        let keys = with_neighbours(&keys, &SIDE_OFFSETS);
        let edit = |id: NodeId, node: &Node| NodeEdit {
            shape: in_grid.has(source.grid.island(id)).then_some(node.shape),
            ..NodeEdit::keeping(node)
        };
        grid.replace_tiles(keys.par_iter().map(|&key| (key, source.grid.edited_tile(key, edit))).collect());

        let emptiness = source.emptiness.or((mesh.tiles.item_count == 0).then_some(Emptiness::AllPruned));
        let result = NavWorld { mesh, grid, emptiness, other_sizes: Vec::new(), carving: None, ..source.clone() };
        let mut pruned = Self { source: source.clone(), in_mesh, in_grid, result };
        let links = source.mesh.links().filter(|link| pruned.keeps(link)).collect();
        pruned.result.set_generated_links(links);
        pruned
    }
}

/// The keys of the tiles of which different parts stay, in two versions of a surface.
fn differently_kept<T: Tile>([old, new]: [(&TileMap<T>, &Kept); 2]) -> impl Iterator<Item = Cell> {
    new.0.iter().map(|(key, _)| key).filter(move |&key| {
        let [before, after] = [old, new].map(|(tiles, kept)| tiles.islands_in(key).map(|island| kept.has(island)));
        before.ne(after)
    })
}
