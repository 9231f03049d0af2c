//! Line-of-sight smoothing: drops each waypoint whose two neighbours can see each other.
//!
//! This greedy pass never makes a path cost more for its length and areas. It cannot move a path to the other side of
//! an obstacle, so the result is not always shortest.

use super::context::Context;
use super::support::COST_TOLERANCE;
use crate::mesh::PolygonList;
use crate::world::{Location, Route, RoutePoint};

/// Scratch space for smoothing.
#[derive(Default)]
pub(crate) struct Smoother {
    original: Vec<RoutePoint>,
    crossed: PolygonList,
}

impl Smoother {
    /// Adds the cells along each jump first, so that JPS's paths smooth as well as A*'s.
    pub(crate) fn smooth(&mut self, context: &Context, route: &mut Route) {
        let grid = &context.world.grid;
        std::mem::swap(&mut self.original, &mut route.points);
        route.points.clear();
        for &point in &self.original {
            if let Some(&RoutePoint { at: Location::Grid(from), connection: None }) = route.points.last()
                && let Location::Grid(to) = point.at
            {
                let offset = (to.point - from.point).abs();
                let is_jump = offset.min_element() == 0 || offset.x == offset.y;
                if is_jump && from == grid.centre(from.node) && to == grid.centre(to.node) {
                    grid.walk_line(from, to, |node| {
                        if node != to.node {
                            route.push(grid.centre(node))
                        }
                    });
                }
            }
            route.points.push(point);
        }
        self.drop_needless(context, route);
    }

    /// Drops a waypoint if the straight line past it is clear and costs no more.
    pub(super) fn drop_needless(&mut self, context: &Context, route: &mut Route) {
        let mut kept = 0;
        for index in 0..route.points.len() {
            let next = route.points[index];
            while let [.., before, last] = route.points[..kept]
                && before.connection.or(last.connection).is_none()
                && self.is_shortcut(context, [before.at, last.at, next.at])
            {
                kept -= 1;
            }
            route.points[kept] = next;
            kept += 1;
        }
        route.points.truncate(kept);
    }

    fn is_shortcut(&mut self, context: &Context, [from, via, to]: [Location; 3]) -> bool {
        let Context { world, costs, options, .. } = *context;
        let is_clear = match (from, to) {
            (Location::Grid(from), Location::Grid(to)) => {
                world.grid.has_line_of_sight(from, to, options.cautious, &mut 0)
            }
            (Location::Mesh(from), Location::Mesh(to)) => world.mesh.walk_line(from, to, &mut self.crossed),
            _ => false,
        };
        let mut cost = |line| costs.of_line(world, line, &mut self.crossed);
        is_clear && (costs.is_uniform || cost([from, to]) <= cost([from, via]) + cost([via, to]) + COST_TOLERANCE)
    }
}
