//! The area costs for one query, and the cost of a move or a straight line under them.

use glam::Vec3;

use super::{Connection, Location, NavWorld};
use crate::common::area::{AreaType, AreaTypes};
use crate::common::filter::Filter;
use crate::common::geometry::{Point, length, turn};
use crate::common::link::LinkClasses;
use crate::grid::{GridLocation, Heading, NavGrid, NodeId};
use crate::mesh::{Edge, MeshLocation, NavMesh, PolygonId, PolygonList};

/// A part of a line that is shorter than this fraction of it is free, so that touching a forbidden area is allowed.
const NEGLIGIBLE_FRACTION: f64 = 1e-9;

/// A line that goes no farther than this into an area only grazes it, in lattice units. Waypoints are rounded that much.
const GRAZING: f64 = 16.0;

/// A request's filter combined with the world's own costs. Area types that do not occur in the world cost 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Costs {
    by_area: [f32; AreaType::COUNT],
    /// The links that are forbidden. Those that do not occur in the world are left out.
    pub(crate) links: LinkClasses,
    pub(crate) forbidden: AreaTypes,
    /// Whether every metre of floor costs 1.
    pub(crate) is_uniform: bool,
    /// The lowest cost per metre, which scales the heuristics. Only a link with an explicit cost can be cheaper.
    pub(crate) cheapest: f64,
}

impl Default for Costs {
    fn default() -> Self {
        Self { by_area: [1.0; _], links: 0, forbidden: AreaTypes::default(), is_uniform: true, cheapest: 1.0 }
    }
}

impl Costs {
    pub(crate) fn new(world: &NavWorld, filter: &Filter) -> Self {
        let mut costs = Self { links: filter.forbidden_links(&world.costs) & world.links.classes, ..Self::default() };
        // A link with no explicit cost costs 1 per metre.
        let mut cheapest = if world.links.connections.is_empty() { *Filter::COSTS.end() } else { 1.0 };
        for area in world.mesh.areas.union(world.grid.areas).iter() {
            let cost = filter.cost(area).unwrap_or_else(|| world.cost(area));
            costs.by_area[area.index()] = cost;
            costs.is_uniform &= cost == 1.0;
            if !cost.is_finite() {
                costs.forbidden = costs.forbidden.with(area);
            }
            cheapest = cheapest.min(cost);
        }
        Self { cheapest: if costs.is_uniform { 1.0 } else { cheapest.into() }, ..costs }
    }

    /// These costs with every area at 1 per metre. Forbidden links stay forbidden.
    pub(crate) fn with_uniform_floor(&self) -> Self {
        Self { links: self.links, ..Self::default() }
    }

    pub(crate) fn forbids_anything(&self) -> bool {
        self.links != 0 || self.forbidden != AreaTypes::default()
    }

    /// The areas that cost more than some amount for each metre.
    pub(crate) fn dearer_than(&self, cost: f64) -> AreaTypes {
        AreaType::all().filter(|&area| self.of(area) > cost).fold(AreaTypes::default(), AreaTypes::with)
    }

    /// The areas that cost more than plain ground, and more than any that the line between two waypoints crosses.
    pub(crate) fn avoided_between(&self, world: &NavWorld, line: [Vec3; 2]) -> AreaTypes {
        let mut dearest = 1.0f64;
        if !self.is_uniform
            && let [Some(from), Some(to)] = line.map(|end| world.locate_on_mesh(end, None, self.forbidden))
        {
            self.visit_parts(&world.mesh, from, to, &mut PolygonList::new(), |length, cost| {
                dearest = if length > GRAZING { dearest.max(cost) } else { dearest };
            });
        }
        self.dearer_than(dearest)
    }

    /// A hashable form of the costs, for the path cache.
    pub(crate) fn key(&self) -> ([u32; AreaType::COUNT], LinkClasses) {
        (self.by_area.map(f32::to_bits), self.links)
    }

    #[inline]
    pub(crate) fn allows(&self, connection: &Connection) -> bool {
        self.links & connection.link.classes() == 0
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

    /// A move's cost per unit of length, which is the mean of its two nodes' costs. It is infinite if the move enters a
    /// forbidden area or cuts the corner of one.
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

    /// The cost of an unobstructed line, in lattice units. `crossed` is scratch space.
    pub(crate) fn of_line(&self, world: &NavWorld, line: [Location; 2], crossed: &mut PolygonList) -> f64 {
        match line {
            [Location::Grid(from), Location::Grid(to)] => self.of_grid_line(&world.grid, from, to),
            [Location::Mesh(from), Location::Mesh(to)] => self.of_mesh_line(&world.mesh, from, to, crossed),
            _ => f64::INFINITY,
        }
    }

    /// The cost of an unobstructed line over the grid, in lattice units.
    pub(crate) fn of_grid_line(&self, grid: &NavGrid, from: GridLocation, to: GridLocation) -> f64 {
        let mut previous = from.node;
        let (mut total, mut cells) = (0.0, 0.0);
        grid.walk_line(from, to, |node| {
            let heading = Heading::of(grid.nodes[node].cell - grid.nodes[previous].cell);
            // A diagonal move crosses two borders between cells.
            let weight = if heading.is_diagonal() { 2.0 } else { 1.0 };
            total += weight * self.of_move(grid, previous, heading);
            cells += weight;
            previous = node;
        });
        length(to.point - from.point) * if cells > 0.0 { total / cells } else { self.of_node(grid, from.node) }
    }

    /// The cost of an unobstructed line over the mesh, in lattice units.
    fn of_mesh_line(&self, mesh: &NavMesh, from: MeshLocation, to: MeshLocation, crossed: &mut PolygonList) -> f64 {
        let mut total = 0.0;
        self.visit_parts(mesh, from, to, crossed, |length, cost| total += length * cost);
        total
    }

    /// Shows `visit` the length and the cost per unit of each part of an unobstructed line. Along a border between two
    /// areas, the cheaper one applies.
    fn visit_parts(
        &self,
        mesh: &NavMesh,
        from: MeshLocation,
        to: MeshLocation,
        crossed: &mut PolygonList,
        mut visit: impl FnMut(f64, f64),
    ) {
        let line_length = length(to.point - from.point);
        if line_length == 0.0 {
            return;
        }
        let mut add = |fraction: f64, cost: f64| {
            if fraction > NEGLIGIBLE_FRACTION {
                visit(fraction * line_length, cost);
            }
        };
        mesh.walk_line(from, to, crossed);
        let direction = (to.point - from.point).as_dvec2();
        let fraction_at = |point: Point| direction.dot((point - from.point).as_dvec2()) / (line_length * line_length);
        let is_along = |edge: &Edge| [edge.from, edge.to].iter().all(|&end| turn(from.point, to.point, end) == 0);
        let mut entry = 0.0;
        for &polygon in &*crossed {
            let own_cost = self.of_polygon(mesh, polygon);
            let exit = mesh.exit_fraction(polygon, from.point, to.point).max(entry);
            let mut inside = exit - entry;
            for edge in mesh.sides(polygon).filter(is_along) {
                let [a, b] = [edge.from, edge.to].map(|end| fraction_at(end).clamp(entry, exit));
                let cost = edge.neighbour.map_or(own_cost, |neighbour| own_cost.min(self.of_polygon(mesh, neighbour)));
                add((a - b).abs(), cost);
                inside -= (a - b).abs();
            }
            add(inside, own_cost);
            entry = exit;
        }
    }
}
