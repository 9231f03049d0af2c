//! A baked world: the navgrid, the navmesh, the off-mesh links and the area costs, and the queries on them.

mod carve;
mod changes;
mod costs;
mod cover;
mod follow_floor;
mod height_profile;
mod links;
mod location;
mod nearest_reachable;
mod platform;
mod prune;
mod queries;
mod random;
mod route;
mod slide;
mod snapping;
mod views;
pub(crate) mod wgnav;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

pub(crate) use carve::{Additions, Radius, WideWorld};
pub use changes::TileChange;
pub(crate) use costs::Costs;
pub(crate) use follow_floor::FloorFollower;
pub(crate) use links::{Connection, ConnectionId, LinkEnd, Links};
pub(crate) use location::{Location, Surface};
pub use platform::Platform;
pub(crate) use platform::{Dock, Gate};
pub(crate) use prune::Pruner;
pub use queries::{FilteredWorld, Wall};
pub(crate) use route::{Route, RoutePoint, Waypoints};
pub(crate) use slide::Slider;
pub(crate) use snapping::Snapped;
pub use views::{GridNode, MeshPoint, Polygon, PolygonSide};

use crate::common::area::AreaType;
use crate::common::filter::Filter;
use crate::common::flood::Flood;
use crate::common::geometry::Lattice;
use crate::common::ids::Island;
use crate::common::link::{Link, LinkId};
use crate::common::settings::BakeSettings;
use crate::grid::NavGrid;
use crate::mesh::NavMesh;

/// The walkable space of a level, as a navgrid and as a navmesh. [`bake`](crate::bake()) makes one, and a
/// [`Pathfinder`](crate::Pathfinder) searches it.
///
/// A world never changes. Clones share their tiles, and so do successive worlds from one [`Baker`](crate::Baker), so
/// both are cheap.
#[derive(Clone, Debug)]
pub struct NavWorld {
    pub(crate) settings: BakeSettings,
    /// It is empty in a mesh-only world.
    pub(crate) grid: NavGrid,
    pub(crate) mesh: NavMesh,
    pub(crate) links: Arc<Links>,
    /// The links from the level or the game, before their ends were snapped. The mesh holds those that the bake found.
    pub(crate) given_links: Arc<[Link]>,
    /// Costs that override those of the links. Infinity switches a link off.
    pub(crate) link_costs: Arc<BTreeMap<LinkId, f32>>,
    pub(crate) platforms: Arc<[Platform]>,
    pub(crate) carving: Option<Arc<carve::Carving>>,
    pub(crate) costs: Filter,
    pub(crate) emptiness: Option<Emptiness>,
    /// A world for each of the other agent sizes in the settings.
    pub(crate) other_sizes: Vec<Arc<NavWorld>>,
    /// Whether the world was imported from a grid or navmesh file, and not baked. It then serves agents of any size.
    pub(crate) is_ready_made: bool,
}

/// Why a world has nothing walkable in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Emptiness {
    /// There was nothing to bake.
    #[error("the level has no triangles")]
    NoTriangles,
    /// No triangle faces up within the slope limit.
    #[error("no triangle faces up within the slope limit; the level may have Z up, or flipped faces")]
    NoLevelGround,
    /// All level ground is buried, or too close under something steep.
    #[error("all level ground is covered, or has less headroom than the agent's height")]
    NoHeadroom,
    /// All floor with headroom is too close to a wall or a drop.
    #[error("no floor is both as high as the agent and wide enough for its radius")]
    NoRoom,
    /// The bake's bounds contain no usable floor.
    #[error("there is no floor that the agent can use within the bake's bounds")]
    NoneInBounds,
    /// The settings that prune islands left none.
    #[error("all the floor was pruned: every island is too small, or out of reach of the points to keep")]
    AllPruned,
    /// The bake had floor, but obstacles were carved out of all of it.
    #[error("obstacles cover all the floor")]
    AllCarved,
    /// The world is [streamed](crate::streaming), and none of its tiles is in memory.
    #[error("no tile of the open world is loaded")]
    NotLoaded,
}

impl Default for NavWorld {
    /// A world with nothing in it.
    fn default() -> Self {
        let settings = BakeSettings::default();
        let grid = NavGrid::empty(Lattice::new(settings.cell_size()), settings.tile_cells());
        Self { emptiness: Some(Emptiness::NoTriangles), ..Self::new(settings, grid, NavMesh::of_one_tile(None)) }
    }
}

impl NavWorld {
    pub(crate) fn new(settings: BakeSettings, grid: NavGrid, mesh: NavMesh) -> Self {
        Self {
            settings,
            grid,
            mesh,
            links: Arc::default(),
            given_links: Arc::default(),
            link_costs: Arc::default(),
            platforms: Arc::default(),
            carving: None,
            costs: Filter::default(),
            emptiness: None,
            other_sizes: Vec::new(),
            is_ready_made: false,
        }
    }

    /// Replaces the world's own off-mesh links. The drops and jumps that the bake found are kept.
    ///
    /// A link's ends snap to the floor like a path's. A link is left out if either end has no floor near it.
    pub fn with_links(mut self, links: &[Link]) -> Self {
        self.given_links = links.into();
        self.with_other_sizes(|other| other.with_links(links)).with_links_attached()
    }

    /// Gives one link another cost, in metres of plain ground, with no rebuild. Infinity switches the link off, and
    /// `None` gives it back its own cost.
    pub fn with_link_cost(self, link: LinkId, cost: Option<f32>) -> Self {
        let mut costs = BTreeMap::clone(&self.link_costs);
        match cost {
            Some(cost) => costs.insert(link, cost),
            None => costs.remove(&link),
        };
        self.with_link_costs(&costs.into())
    }

    pub(crate) fn with_link_costs(mut self, costs: &Arc<BTreeMap<LinkId, f32>>) -> Self {
        if self.link_costs == *costs {
            return self;
        }
        self.link_costs = costs.clone();
        self.with_other_sizes(|other| other.with_link_costs(costs)).with_links_attached()
    }

    /// Gives each generated link to the tile that it takes off from, in place of those that the tiles have. They have
    /// yet to be attached.
    pub(crate) fn set_generated_links(&mut self, links: Vec<Link>) {
        let with_takeoff = |link: Link| {
            let mut offsets = [0.0].into_iter().chain(link.offsets(self.settings.agent.height));
            Some((offsets.find_map(|offset| self.floor_near(link.ends_at(offset)[0], 0.0))?.polygon, link))
        };
        let links = links.into_iter().filter_map(with_takeoff).collect();
        self.mesh.set_links(links);
    }

    /// This world, and then those of the other agent sizes.
    fn each_size(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.other_sizes.iter().map(Arc::as_ref))
    }

    /// Makes one change to the world of each other agent size.
    fn with_other_sizes(self, change: impl Fn(Self) -> Self) -> Self {
        let others = self.other_sizes.into_iter().map(|other| change(Arc::unwrap_or_clone(other)).into());
        Self { other_sizes: others.collect(), ..self }
    }

    fn with_links_attached(self) -> Self {
        Self { links: Arc::new(Links::attach(&self)), ..self }
    }

    /// The platforms that agents can ride.
    pub fn platforms(&self) -> &[Platform] {
        &self.platforms
    }

    /// Drops the navgrid, which is most of a world's memory. The result is as if it had been baked
    /// [mesh-only](BakeSettings::mesh_only).
    pub fn without_grid(mut self) -> Self {
        self.settings.mesh_only = true;
        self.grid = NavGrid::empty(self.grid.lattice, self.grid.tile_cells);
        self.carving = self.carving.map(|carving| carving.without_grid().into());
        self.with_other_sizes(Self::without_grid).with_links_attached()
    }

    /// Sets the area costs for every agent. The filter of a path request overrides them.
    pub fn with_costs(self, costs: Filter) -> Self {
        Self { costs, ..self }.with_other_sizes(|other| other.with_costs(costs))
    }

    /// An area's cost per metre in this world, or infinity if it is forbidden. A request's filter may override it.
    pub fn cost(&self, area: AreaType) -> f32 {
        self.costs.cost(area).unwrap_or(area.default_cost())
    }

    /// The off-mesh links, with their ends snapped to the floor: first the given ones, then those that the bake found,
    /// and then the rides. A link that is switched off is left out, and one that an obstacle divides is listed in parts.
    pub fn links(&self) -> &[Link] {
        &self.links.attached
    }

    /// The settings that the world was baked with.
    pub fn settings(&self) -> &BakeSettings {
        &self.settings
    }

    /// The reason why nothing is walkable, or `None` if the world has floor.
    pub fn emptiness(&self) -> Option<Emptiness> {
        self.emptiness
    }

    /// The navgrid's nodes: one for each cell of walkable floor, on every storey. A mesh-only world has none.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = GridNode<'_>> {
        self.grid.node_ids().map(|id| GridNode { world: self, id })
    }

    /// The navmesh's convex polygons.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon<'_>> {
        self.mesh.polygon_ids().map(|id| Polygon { world: self, id })
    }

    /// The number of islands in the navmesh. Only off-mesh links lead from one island to another.
    pub fn island_count(&self) -> usize {
        self.mesh.tiles.island_count
    }

    /// The area of the navmesh in plan view, over all storeys, in square metres.
    pub fn area(&self) -> f64 {
        self.polygons().fold(0.0, |area, polygon| area + polygon.area())
    }

    /// Whether the world has a navgrid. It has none if it was made with [`BakeSettings::mesh_only`].
    pub fn has_grid(&self) -> bool {
        !self.settings.mesh_only
    }

    /// All the memory that the world holds for its navmesh and its links, in bytes, over all agent sizes.
    pub fn mesh_bytes(&self) -> usize {
        let links = self.links.bytes() + size_of_val(&*self.given_links);
        let others = self.other_sizes.iter().map(|other| other.mesh_bytes());
        size_of::<Self>() + self.mesh.bytes() + links + others.sum::<usize>()
    }

    /// All the memory that the world holds for its navgrid, in bytes, over all agent sizes.
    pub fn grid_bytes(&self) -> usize {
        self.grid.bytes() + self.other_sizes.iter().map(|other| other.grid_bytes()).sum::<usize>()
    }

    /// The number of the mesh's tiles that have floor.
    pub fn tile_count(&self) -> usize {
        self.mesh.tiles.iter().count()
    }

    /// The island that a position [snaps to](Self::nearest_point), if no area is forbidden.
    pub fn island_at(&self, position: Vec3) -> Option<Island> {
        self.unfiltered().snap(position).map(|location| self.mesh.island(location.polygon))
    }

    /// A point on the main island, which is the one with the most polygons. Going by area instead would often choose a
    /// large plain roof.
    pub fn main_point(&self) -> Option<Vec3> {
        let mut counts = vec![0; self.island_count()];
        self.polygons().for_each(|polygon| counts[polygon.island().index()] += 1);
        let rank = |polygon: &Polygon| (counts[polygon.island().index()], polygon.island(), polygon.area().to_bits());
        self.polygons().max_by_key(rank).map(Polygon::centre)
    }

    /// Whether any path leads from one position to another, including over off-mesh links. This compares islands, so it
    /// is quick but ignores filters. [`Pathfinder::can_reach`](crate::Pathfinder::can_reach) respects them.
    pub fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        let islands = self.island_at(from).zip(self.island_at(to));
        islands.is_some_and(|(from, to)| self.links.reaches(Surface::Mesh, from, to, &mut Flood::default()))
    }

    /// How far a position may be from walkable floor and still snap to it, in metres. It is the sum of the agent's
    /// height, its radius and one cell.
    pub fn snap_range(&self) -> f32 {
        self.settings.agent.height + self.settings.agent.radius + self.settings.cell_size()
    }
}
