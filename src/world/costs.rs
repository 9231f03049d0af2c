//! What floor costs to one query, and what a line over it comes to.

use super::{Connection, NavWorld, PathSections, RawPath};
use crate::common::area::{AreaType, AreaTypes};
use crate::common::filter::Filter;
use crate::common::geometry::{Point, length, turn};
use crate::grid::{GridLocation, Heading, NavGrid, NodeId};
use crate::mesh::{Edge, MeshLocation, NavMesh, PolygonId};

/// A filter laid over a world's own costs. Areas that the world has none of cost 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Costs {
    by_area: [f32; AreaType::COUNT],
    /// A bit for each kind of link that is forbidden.
    links: u8,
    pub(crate) forbidden: AreaTypes,
    /// Whether every metre of floor costs 1.
    pub(crate) is_uniform: bool,
    /// No metre of a path costs less, unless it is on a link with a cost of its own.
    pub(crate) cheapest: f64,
}

impl Default for Costs {
    fn default() -> Self {
        Self { by_area: [1.0; _], links: 0, forbidden: AreaTypes::default(), is_uniform: true, cheapest: 1.0 }
    }
}

impl Costs {
    pub(crate) fn new(world: &NavWorld, filter: &Filter) -> Self {
        let mut costs = Self { links: filter.links | world.costs.links, ..Self::default() };
        let mut cheapest = if world.links.connections.is_empty() { *Filter::COSTS.end() } else { 1.0 };
        for area in world.grid.areas.iter() {
            let cost = filter.cost(area).unwrap_or_else(|| world.cost(area));
            costs.by_area[area.index()] = cost;
            costs.is_uniform &= cost == 1.0;
            costs.forbidden = if cost.is_finite() { costs.forbidden } else { costs.forbidden.with(area) };
            cheapest = cheapest.min(cost);
        }
        Self { cheapest: if costs.is_uniform { 1.0 } else { cheapest.into() }, ..costs }
    }

    /// The same links, with all floor at a cost of 1.
    pub(crate) fn with_uniform_floor(&self) -> Self {
        Self { links: self.links, ..Self::default() }
    }

    pub(crate) fn forbids_anything(&self) -> bool {
        self.links != 0 || self.forbidden != AreaTypes::default()
    }

    pub(crate) fn key(&self) -> ([u32; AreaType::COUNT], u8) {
        (self.by_area.map(f32::to_bits), self.links)
    }

    #[inline]
    pub(crate) fn allows(&self, connection: &Connection) -> bool {
        self.links >> connection.link.kind as u8 & 1 == 0
    }

    #[inline]
    pub(crate) fn of(&self, area: AreaType) -> f64 {
        self.by_area[area.index() % AreaType::COUNT].into()
    }

    #[inline]
    pub(crate) fn of_node(&self, grid: &NavGrid, node: NodeId) -> f64 {
        if self.is_uniform { 1.0 } else { self.of(grid.nodes[node].area) }
    }

    #[inline]
    pub(crate) fn of_polygon(&self, mesh: &NavMesh, polygon: PolygonId) -> f64 {
        if self.is_uniform { 1.0 } else { self.of(mesh.polygons[polygon].area) }
    }

    /// The cost of each unit of a move's length: the mean of both nodes'. It is infinite if the move enters a forbidden
    /// area, or cuts the corner of one.
    #[inline]
    pub(crate) fn of_move(&self, grid: &NavGrid, from: NodeId, heading: Heading) -> f64 {
        if self.is_uniform {
            return 1.0;
        }
        let cost_towards = |eighths| self.of_node(grid, grid.step(from, heading.turned(eighths)));
        let may_cut = heading.is_diagonal() && self.forbidden != AreaTypes::default();
        if may_cut && (cost_towards(1) + cost_towards(-1)).is_infinite() {
            return f64::INFINITY;
        }
        self.of_node(grid, from).midpoint(cost_towards(0))
    }

    /// What a clear line costs, in lattice units.
    pub(crate) fn of_grid_line(&self, grid: &NavGrid, from: GridLocation, to: GridLocation) -> f64 {
        let (mut behind, mut total, mut cells) = (from.node, 0.0, 0.0);
        grid.walk_line(from, to, |node| {
            let heading = Heading::of(grid.nodes[node].cell - grid.nodes[behind].cell);
            let progress = if heading.is_diagonal() { 2.0 } else { 1.0 };
            (total, cells) = (total + progress * self.of_move(grid, behind, heading), cells + progress);
            behind = node;
        });
        length(to.point - from.point) * if cells > 0.0 { total / cells } else { self.of_node(grid, from.node) }
    }

    /// What a clear line costs, in lattice units. Along a border between two areas, it is in the cheaper.
    pub(crate) fn of_mesh_line(&self, mesh: &NavMesh, from: MeshLocation, to: MeshLocation) -> f64 {
        let (mut crossed, whole) = (Vec::new(), length(to.point - from.point));
        mesh.walk_line(from, to, &mut crossed);
        let share_at =
            |point: Point| (to.point - from.point).as_dvec2().dot((point - from.point).as_dvec2()) / (whole * whole);
        let (mut entry, mut total) = (0.0, 0.0);
        for polygon in crossed.into_iter().filter(|_| whole > 0.0) {
            let (own, exit) =
                (self.of_polygon(mesh, polygon), mesh.exit_fraction(polygon, from.point, to.point).max(entry));
            let is_along = |edge: &&Edge| [edge.from, edge.to].iter().all(|&end| turn(from.point, to.point, end) == 0);
            let mut rest = exit - entry;
            for edge in mesh.sides(polygon).iter().filter(is_along) {
                let [a, b] = [edge.from, edge.to].map(|end| share_at(end).clamp(entry, exit));
                let cost = edge.neighbour.map_or(own, |beyond| own.min(self.of_polygon(mesh, beyond)));
                (total, rest) = (total + weighed((a - b).abs(), cost), rest - (a - b).abs());
            }
            (total, entry) = (total + weighed(rest, own), exit);
        }
        total * whole
    }

    /// What a route's floor costs beyond its length, in metres.
    pub(crate) fn extra_cost(&self, world: &NavWorld, route: &RawPath) -> f64 {
        let units: f64 = match &route.sections {
            _ if self.is_uniform => 0.0,
            PathSections::Grid(sections) => {
                let legs = sections.iter().flat_map(|section| section.array_windows());
                legs.map(|&[from, to]| self.of_grid_line(&world.grid, from, to) - length(to.point - from.point)).sum()
            }
            PathSections::Mesh(sections) => {
                let legs = sections.iter().flat_map(|section| section.array_windows());
                legs.map(|&[from, to]| self.of_mesh_line(&world.mesh, from, to) - length(to.point - from.point)).sum()
            }
        };
        world.grid.lattice.metres(units)
    }
}

/// A line that only touches a forbidden area does not enter it.
fn weighed(share: f64, cost: f64) -> f64 {
    if share > 1e-9 { share * cost } else { 0.0 }
}
