//! The links that may cost less than a walk, such as teleports, indexed by where they land.

use glam::{DVec2, IVec2};

use super::costs::{grid_connection_cost, mesh_connection_cost};
use crate::grid::NodeId;
use crate::world::{ConnectionId, NavWorld, Surface};

/// There are about this many squares for each link, so the few squares round a point hold only its nearest landings.
const SQUARES_PER_LINK: f64 = 4.0;

/// Positions and costs are in the units of a surface: cells on the grid, and lattice units on the mesh.
pub(crate) struct CheapLink {
    pub(crate) id: ConnectionId,
    pub(crate) takeoff: DVec2,
    pub(crate) landing: DVec2,
    pub(crate) cost: f64,
}

/// A box that is divided into squares, row by row. A point outside it belongs to the nearest square.
#[derive(Clone, Copy, Default)]
pub(super) struct Squares {
    min: DVec2,
    pub(super) side: f64,
    pub(super) across: i32,
}

impl Squares {
    pub(super) fn new(points: impl Iterator<Item = DVec2>, across: i32) -> Self {
        let [min, max] = points.fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(point), max.max(point)]);
        Self { min, side: (max - min).max_element().max(1.0) / f64::from(across), across }
    }

    #[inline]
    pub(super) fn at(&self, point: DVec2) -> IVec2 {
        ((point - self.min) / self.side).clamp(DVec2::ZERO, DVec2::splat((self.across - 1).into())).as_ivec2()
    }

    #[inline]
    pub(super) fn index(&self, square: IVec2) -> usize {
        (square.y * self.across + square.x) as usize
    }
}

pub(crate) struct LinkIndex {
    /// Sorted by the square of their landing.
    pub(crate) links: Vec<CheapLink>,
    pub(super) squares: Squares,
    /// For each square, where its links start. One more entry marks the end.
    starts: Vec<u32>,
}

impl LinkIndex {
    pub(crate) fn new(world: &NavWorld, surface: Surface) -> Self {
        let cell = |node: NodeId| world.grid.nodes[node].cell.as_dvec2();
        let on_surface = |&id: &ConnectionId| {
            let connection = &world.links.connections[id];
            let ([takeoff, landing], cost) = match surface {
                Surface::Mesh => {
                    (connection.locations.map(|end| end.point.as_dvec2()), mesh_connection_cost(world, id))
                }
                Surface::Grid => (connection.nodes?.map(cell), grid_connection_cost(world, id)),
            };
            // No heuristic is greater than the Manhattan distance.
            (cost < (landing - takeoff).abs().element_sum()).then_some(CheapLink { id, takeoff, landing, cost })
        };
        let mut links: Vec<CheapLink> = world.links.priced.iter().filter_map(on_surface).collect();
        let across = (links.len() as f64 * SQUARES_PER_LINK).sqrt().max(1.0) as i32;
        let squares = Squares::new(links.iter().map(|link| link.landing), across);
        let square_of = |link: &CheapLink| squares.index(squares.at(link.landing));
        links.sort_by_key(square_of);
        let start = |square| links.partition_point(|link| square_of(link) < square) as u32;
        let starts = (0..=across.pow(2) as usize).map(start).collect();
        Self { links, squares, starts }
    }

    /// Calls `visit` with the index of each link that lands in a ring of squares round a point. The first ring is the
    /// point's own square and its neighbours. A landing beyond ring n is at least n squares away.
    #[inline]
    pub(super) fn for_each_in_ring(&self, point: DVec2, ring: i32, mut visit: impl FnMut(u32)) {
        let (centre, last) = (self.squares.at(point), self.squares.across - 1);
        for z in (centre.y - ring).max(0)..(centre.y + ring).min(last) + 1 {
            let mut visit_row = |from: i32, to: i32| {
                let start = |x: i32| self.starts[self.squares.index(IVec2::new(x.clamp(0, last + 1), z))];
                (start(from)..start(to + 1)).for_each(&mut visit)
            };
            if ring == 1 || (z - centre.y).abs() == ring {
                visit_row(centre.x - ring, centre.x + ring);
            } else {
                [centre.x - ring, centre.x + ring].into_iter().for_each(|x| visit_row(x, x));
            }
        }
    }
}
