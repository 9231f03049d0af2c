//! A world's tiles as one request sees them: with the game's obstacles and links, the agent's radius and its filter.

use glam::{Vec3, Vec3Swizzles};

use super::layout::{Layout, sorted};
use crate::common::area::AreaType;
use crate::common::convex;
use crate::common::filter::Filter;
use crate::common::fingerprint::Fingerprint;
use crate::common::geometry::{Cell, CellBounds};
use crate::common::link::{Link, LinkId, LinkKind};
use crate::common::obstacle::NavObstacle;
use crate::pathfinder::{PathRequest, Pathfinder};
use crate::world::NavWorld;
use crate::world::wgnav::TileWindow;

/// What a game has changed since the bake.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Changes {
    pub(super) obstacles: Vec<NavObstacle>,
    pub(super) links: Vec<Link>,
    pub(super) link_costs: std::collections::BTreeMap<LinkId, f32>,
    pub(super) costs: Filter,
}

pub(super) struct Conditions<'a> {
    pub(super) layout: &'a Layout,
    changes: &'a Changes,
    /// The file's costs, overridden by the game's and then by the request's.
    pub(super) filter: Filter,
    pub(super) radius: f32,
    /// The tiles that each obstacle may reach.
    obstacle_tiles: Vec<CellBounds>,
    /// The sectors of each of the game's links.
    pub(super) link_sectors: Vec<Vec<Cell>>,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(layout: &'a Layout, changes: &'a Changes, filter: Filter, radius: Option<f32>) -> Self {
        let shell = &layout.file.shell;
        let radius = radius.unwrap_or(shell.settings.agent.radius);
        let tiles = |obstacle: &NavObstacle| {
            let corners =
                convex::padded(convex::bounds(&obstacle.outline()), f64::from(obstacle.radius + 2.0 * radius));
            let [min, max] = corners.map(|corner| shell.tile_at(corner.as_vec2().extend(0.0).xzy()));
            CellBounds { min, max }
        };
        Self {
            filter: shell.costs.overridden_by(changes.costs).overridden_by(filter),
            obstacle_tiles: changes.obstacles.iter().map(tiles).collect(),
            link_sectors: changes.links.iter().map(|link| layout.sectors_of(link)).collect(),
            layout,
            changes,
            radius,
        }
    }

    /// The file's given links with an end in a sector, and then the game's.
    fn links_of(&self, sector: Cell) -> impl Iterator<Item = &Link> {
        let added = self.changes.links.iter().zip(&self.link_sectors).filter(move |(_, own)| own.contains(&sector));
        self.layout.links_of(sector).iter().chain(added.map(|(link, _)| link))
    }

    /// The tiles that a sector is measured with: its own with a ring round them, and those where its links lead.
    pub(super) fn tiles_for(&self, sector: Cell) -> Vec<Cell> {
        let own = self.layout.tiles_of(sector, self.radius);
        let margin = self.layout.file.shell.snap_range() + 2.0 * self.radius;
        let given = self.links_of(sector).flat_map(|link| link.ends().map(|end| (end, link.width() / 2.0)));
        let generated = self.layout.link_groups_of(sector).map(|group| (group.centre, group.reach));
        let at_ends = given.chain(generated).map(|(centre, reach)| self.layout.tiles_around(centre, margin + reach));
        sorted(at_ends.filter(|&tiles| tiles.union(own) != own).chain([own]).flat_map(CellBounds::cells))
    }

    fn obstacles_on(&self, tiles: &[Cell]) -> impl Iterator<Item = &NavObstacle> {
        let all = tiles.iter().copied().map(CellBounds::of).reduce(CellBounds::union).unwrap_or_default();
        let is_near =
            move |own: CellBounds| !own.overlap(all).is_empty() && tiles.iter().any(|&tile| own.contains(tile));
        self.changes.obstacles.iter().zip(&self.obstacle_tiles).filter(move |(_, own)| is_near(**own)).map(|own| own.0)
    }

    /// Everything that a sector's measurements depend on.
    pub(super) fn fingerprint(&self, sector: Cell) -> u64 {
        let (file, tiles, mut fingerprint) = (&self.layout.file, self.tiles_for(sector), Fingerprint::default());
        let agent = file.settings().agent;
        fingerprint.numbers(sector.to_array()).numbers([self.layout.side, file.settings().tile_cells()]);
        fingerprint.numbers([file.settings().cell_size(), agent.radius, agent.height, agent.step, self.radius]);
        fingerprint.numbers(AreaType::all().map(|area| self.filter.cost(area).unwrap_or(area.default_cost())));
        for entry in tiles.iter().filter_map(|&key| file.sound_entry(key)) {
            fingerprint.numbers(entry.key.to_array()).numbers([entry.length, entry.checksum]);
        }
        let new_cost = |id: &LinkId| self.changes.link_costs.get(id).or(file.shell.link_costs.get(id)).copied();
        // The tiles' checksums cover the rest of a generated link.
        for group in self.layout.link_groups_of(sector) {
            fingerprint.numbers([LinkKind::Drop, LinkKind::Jump].map(|kind| self.filter.takes_links(kind)));
            fingerprint.numbers(group.ids.iter().map(|id| new_cost(id).unwrap_or(-1.0)));
        }
        for link in self.links_of(sector) {
            fingerprint.bytes(&link.id().0.to_le_bytes()).numbers([link.two_way, self.filter.takes_links(link.kind)]);
            fingerprint.numbers([new_cost(&link.id()).or(link.cost), link.max_radius].map(|own| own.unwrap_or(-1.0)));
            fingerprint.numbers(link.half_widths.iter().flat_map(Vec3::to_array));
            if link.kind == LinkKind::Door {
                fingerprint.debug((link, self.filter));
            }
        }
        self.obstacles_on(&tiles).for_each(|obstacle| _ = fingerprint.debug(obstacle));
        fingerprint.finish()
    }

    /// The world of some tiles, for the baked radius. They must be in row-major order.
    pub(super) fn load(&self, tiles: &[Cell]) -> NavWorld {
        let mut window = TileWindow::new(self.layout.file.clone());
        window.keep(tiles.iter().copied());
        let world = window.world();
        let is_loaded = |link: &&Link| link.ends().iter().all(|&end| tiles.contains(&world.tile_at(end)));
        let links =
            Vec::from_iter(world.given_links.iter().chain(self.changes.links.iter().filter(is_loaded)).copied());
        let link_costs = world.link_costs.iter().chain(&self.changes.link_costs).map(|(&link, &cost)| (link, cost));
        let link_costs = std::sync::Arc::new(link_costs.collect());
        let (obstacles, costs) =
            (Vec::from_iter(self.obstacles_on(tiles).cloned()), world.costs.overridden_by(self.changes.costs));
        let world = if links.len() > world.given_links.len() { world.with_links(&links) } else { world };
        world.with_link_costs(&link_costs).with_costs(costs).with_obstacles(&obstacles)
    }

    /// A pathfinder for the agent on some tiles. The radius has been checked.
    pub(super) fn pathfinder(&self, tiles: &[Cell]) -> Pathfinder {
        let baked = Pathfinder::new(self.load(tiles));
        baked.for_radius(self.radius).unwrap_or(baked)
    }

    /// A request between two points that are on the floor already.
    pub(super) fn request(&self, from: Vec3, to: Vec3) -> PathRequest {
        let range = self.layout.file.settings().cell_size();
        PathRequest::new(from, to).with_filter(self.filter).with_corners(true).with_snap_range(range)
    }
}
