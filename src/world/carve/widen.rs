//! Derives the world of a wider agent. Eroding by one radius and then by another is eroding by their sum, so it is
//! enough to cut the extra radius away from each wall of the mesh.

use std::sync::Arc;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::tiles::{self, Cutter, FloorCut, PlanBox};
use crate::common::convex;
use crate::common::flood::Flood;
use crate::common::geometry::{CELL, Cell, CellBounds, cell_corner};
use crate::common::link::Link;
use crate::common::settings::{MAX_AGENT_RADIUS, SettingError};
use crate::mesh::{Barrier, Cut, Edge, EdgeId, Effect, PolygonId};
use crate::world::{Emptiness, NavWorld};

/// An extra radius is rounded up to this fraction of a cell, so that agents of nearly one size share a world.
const STEP_CELLS: f32 = 0.125;

/// Walls that turn inwards by an angle whose cosine is above this count as straight. It is under one degree.
const STRAIGHT: f64 = 0.9999;

/// An agent's radius, as a number of steps beyond a world's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Radius(u32);

impl Radius {
    pub(crate) const BAKED: Self = Self(0);

    pub(crate) fn new(metres: f32, world: &NavWorld) -> Result<Self, SettingError> {
        let baked = world.settings.agent.radius;
        let widest = MAX_AGENT_RADIUS.max(baked);
        if !(baked..=widest).contains(&metres) {
            let requirement = format!("from the baked radius ({baked}) to {widest} metres");
            SettingError::check("the agent's radius", metres, false, &requirement)?;
        }
        // The small allowance keeps a radius that is meant to be on a step from rounding up to the next.
        Ok(Self(((metres - baked) / (STEP_CELLS * world.settings.cell_size()) - 0.01).ceil() as u32))
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    fn extra_metres(self, world: &NavWorld) -> f32 {
        self.0 as f32 * STEP_CELLS * world.settings.cell_size()
    }
}

/// The world of a wider agent. A tile that has not been widened yet is as in the source, and so has more floor.
#[derive(Clone)]
pub(crate) struct WideWorld {
    pub(crate) world: Arc<NavWorld>,
    pub(crate) source: Arc<NavWorld>,
    pub(crate) radius: Radius,
    /// The keys of the tiles that have been widened, or `None` if all have.
    done: Option<Arc<FxHashSet<Cell>>>,
}

impl WideWorld {
    /// No tile is widened yet, unless the mesh is a single tile.
    pub(crate) fn new(source: Arc<NavWorld>, radius: Radius) -> Self {
        let wide = Self { world: source.clone(), source, radius, done: Some(Arc::default()) };
        if wide.source.mesh.tile_size.is_none() { wide.completed() } else { wide.recut(&[]) }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.done.is_none()
    }

    /// The keys of the tiles that have yet to be widened, among those within `margin` metres of some points' box.
    pub(crate) fn missing_around(&self, points: &[Vec3], margin: f32) -> impl Iterator<Item = Cell> + use<'_> {
        let NavWorld { grid, mesh, .. } = &*self.source;
        let [min, max] = mesh.bounds.map(|corner| corner.as_dvec2());
        let corners = points.iter().map(|&point| grid.lattice.units(point));
        let within = corners.fold([DVec2::MAX, DVec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let cells =
            CellBounds::around(convex::padded(within, grid.lattice.in_units(margin)).map(|at| at.max(min).min(max)));
        let keys = CellBounds { min: grid.tile_key(cells.min), max: grid.tile_key(cells.max) };
        let is_missing = |key: &Cell| self.done.as_ref().is_some_and(|done| !done.contains(key));
        keys.cells().filter(is_missing).filter(|&key| mesh.tiles.at(key).is_some())
    }

    pub(crate) fn with_tiles(mut self, keys: &[Cell]) -> Self {
        self.done.iter_mut().for_each(|done| Arc::make_mut(done).extend(keys));
        let inside = |&key: &Cell| convex::padded(tiles::tile_box(&self.source, key), -1.0);
        let changed: Vec<PlanBox> = keys.iter().map(inside).collect();
        self.recut(&changed)
    }

    pub(crate) fn completed(mut self) -> Self {
        if self.done.take().is_some() { self.recut(&[[DVec2::MIN, DVec2::MAX]]) } else { self }
    }

    /// Follows the source to a new version, which must have the same settings.
    pub(crate) fn on(mut self, source: Arc<NavWorld>) -> Self {
        let reach = source.grid.lattice.in_units(self.radius.extra_metres(&source)) + CELL;
        let replaced = tiles::replaced(&self.source, &source);
        self.source = source;
        self.recut(&Vec::from_iter(replaced.into_iter().map(|tile| convex::padded(tile, 2.0 * reach))))
    }

    fn recut(self, changed: &[PlanBox]) -> Self {
        let (source, extra) = (&*self.source, self.radius.extra_metres(&self.source));
        let eroder = Eroder { world: source, extra: source.grid.lattice.in_units(extra), done: self.done.as_deref() };
        let (mesh, grid) = tiles::recut(&self.world, source, changed, &eroder);
        let mut settings = source.settings.for_single_size(source.settings.agent);
        settings.agent.radius += extra;
        let mut world = NavWorld {
            emptiness: source.emptiness.or((mesh.tiles.item_count == 0).then_some(Emptiness::NoRoom)),
            link_costs: source.link_costs.clone(),
            platforms: source.platforms.iter().map(|platform| platform.widened(settings.agent.radius)).collect(),
            costs: source.costs,
            is_ready_made: source.is_ready_made,
            ..NavWorld::new(settings, grid, mesh)
        };
        world.given_links = source.given_links.iter().filter_map(|&link| refitted(link, source, &world)).collect();
        world.set_generated_links(source.mesh.links().flat_map(|link| drawn_back(link, extra, &world)).collect());
        Self { world: world.with_links_attached().into(), ..self }
    }
}

/// A given link with its ends on the floor that is left near them, if there is any.
fn refitted(link: Link, source: &NavWorld, wide: &NavWorld) -> Option<Link> {
    // Floor recedes farthest from the corner of a room.
    let range = std::f32::consts::SQRT_2 * (wide.settings.agent.radius - source.settings.agent.radius);
    let [from, to] =
        link.ends().map(|end| Some(wide.position(wide.floor_near(source.nearest_point(end)?, range)?.into())));
    Some(link.moved_to([from?, to?]))
}

/// A generated link, with each end farther from its ledge and each side farther from whatever bounds it.
fn drawn_back(link: Link, extra: f32, wide: &NavWorld) -> Vec<Link> {
    let away = (link.to - link.from).with_y(0.0).normalize_or_zero() * extra;
    let side = (1.0 - 2.0 * extra / link.width()).max(0.0);
    let link = link.moved_to([link.from - away, link.to + away]).part(-side, side);
    // Sloping floor has risen or fallen under the ends.
    let on_floor = |end: Vec3| Some(wide.position(wide.floor_under(end, extra)?.into()));
    let parts = link.parts(wide.settings.cell_size(), |ends| ends.into_iter().all(|end| on_floor(end).is_some()));
    parts.into_iter().filter_map(|part| Some(part.moved_to([on_floor(part.from)?, on_floor(part.to)?]))).collect()
}

struct Eroder<'a> {
    world: &'a NavWorld,
    /// The extra radius, in lattice units.
    extra: f64,
    done: Option<&'a FxHashSet<Cell>>,
}

impl Eroder<'_> {
    fn ends(&self, edge: EdgeId) -> [DVec2; 2] {
        self.world.mesh.edge(edge).ends()
    }

    /// The new border round the vertex between two walls, from the first's side to the second's. Both walls' cuts use
    /// these very points, so no crack is left between them. There are none in the corner of a room.
    fn corner(&self, walls: [EdgeId; 2]) -> Vec<DVec2> {
        let [before, after] = walls.map(|wall| self.world.mesh.edge(wall).inward());
        let is_wrapped = before.perp_dot(after) <= 0.0 || before.dot(after) > STRAIGHT;
        if !is_wrapped || before == DVec2::ZERO || after == DVec2::ZERO {
            return Vec::new();
        }
        let vertex = self.ends(walls[1])[0];
        convex::round_corner([after, before], self.extra).into_iter().rev().map(|offset| vertex + offset).collect()
    }

    /// The floor within the extra radius of a wall. Flooding through the portals keeps the cut on the wall's storey.
    fn cut(&self, wall: EdgeId, flood: &mut Flood<PolygonId>) -> FloorCut {
        let (mesh, ends, [previous, next]) = (&self.world.mesh, self.ends(wall), self.world.mesh.walls_beside(wall));
        let moved = ends.map(|end| end + mesh.edge(wall).inward() * self.extra);
        let mut points = Some(self.corner([wall, next])).filter(|corner| !corner.is_empty()).unwrap_or(vec![moved[1]]);
        points.push(self.corner([previous, wall]).pop().unwrap_or(moved[0]));
        // These make it overlap the wall itself and the cuts beside it.
        let around = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|axis| axis * self.extra / 2.0);
        points.extend(ends.into_iter().flat_map(|end| around.map(|offset| end + offset)));

        let reached = flood.fill([mesh.edges[wall].polygon], |polygon| {
            let is_near = |edge: &Edge| convex::distance(&ends, &edge.ends()) <= 1.1 * self.extra + CELL;
            mesh.sides(polygon).filter_map(move |edge| edge.neighbour.filter(|_| is_near(&edge)))
        });
        let effect = Effect::Remove { is_cover: mesh.edges[wall].is_cover() };
        let cut = Cut::convex(points, effect, reached.iter().copied().collect());
        // Without the half cell that the bake allows, the grid would lose passages that the mesh keeps.
        FloorCut { cut, core: ends.into(), clearance: (self.extra - CELL / 2.0).max(0.0) }
    }
}

impl Cutter for Eroder<'_> {
    fn cuts_in(&self, within: PlanBox) -> Vec<FloorCut> {
        let (within, mut flood) = (convex::padded(within, 1.1 * self.extra), Flood::default());
        let walls = self.world.mesh.walls_of(self.world.mesh.polygons_in_box(within));
        let near = walls.filter(|&wall| convex::boxes_meet(convex::bounds(&self.ends(wall)), within));
        near.map(|wall| self.cut(wall, &mut flood)).collect()
    }

    fn covers(&self, key: Cell) -> bool {
        self.done.is_none_or(|done| done.contains(&key))
    }

    /// A room that is too small for the agent loses all its floor. Its walls stay as barriers, so that a goal in it
    /// does not snap through them.
    fn barriers(&self, key: Cell) -> Vec<Barrier> {
        let NavWorld { mesh, grid, .. } = self.world;
        if mesh.tile_size.is_none() || !self.covers(key) {
            return Vec::new();
        }
        let origin = cell_corner(key * grid.tile_cells).as_dvec2();
        let barrier = |wall: EdgeId| {
            let [from, to] = self.ends(wall).map(|end| mesh.height(mesh.edges[wall].polygon, end));
            Barrier::new(self.ends(wall).map(|end| (end - origin) / CELL), [from.min(to), from.max(to)])
        };
        mesh.walls_in_tile(key).filter(|&wall| mesh.edges[wall].is_cover()).map(barrier).collect()
    }
}
