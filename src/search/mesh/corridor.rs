//! Turns a corridor of portals into a route. Links cut the corridor into sections, and each is pulled taut separately.

use glam::DVec2;

use super::funnel;
use super::weighted_funnel::WeightedFunnel;
use crate::mesh::{Edge, EdgeId, MeshLocation, NavMesh, PolygonId, PolygonList};
use crate::search::Context;
use crate::world::{ConnectionId, Route};

#[derive(Clone, Copy)]
pub(super) enum CorridorStep {
    /// The edge by which a polygon is entered, and the point at which the search expected to cross it.
    Portal(EdgeId, DVec2),
    Connection(ConnectionId),
}

/// Scratch space for string pulling.
#[derive(Default)]
pub(super) struct Corridor {
    steps: Vec<CorridorStep>,
    portals: Vec<Edge>,
    guesses: Vec<DVec2>,
    weighted: WeightedFunnel,
}

impl Corridor {
    pub(super) fn build_route(
        &mut self,
        context: &Context,
        route: &mut Route,
        [start, goal]: [MeshLocation; 2],
        backwards: impl Iterator<Item = CorridorStep>,
    ) {
        let mut from = start;
        self.steps.extend(backwards);
        while let Some(step) = self.steps.pop() {
            match step {
                CorridorStep::Portal(edge, guess) => {
                    self.portals.push(context.world.mesh.edge(edge));
                    self.guesses.push(guess);
                }
                CorridorStep::Connection(id) => {
                    let [takeoff, landing] = context.world.links.connections[id].locations;
                    self.pull_taut(context, route, from, takeoff);
                    route.push_takeoff(takeoff, Some(id));
                    from = landing;
                }
            }
        }
        self.pull_taut(context, route, from, goal);
        route.push(goal);
    }

    /// Adds the current section's start and its turns to the route, and empties the section.
    fn pull_taut(&mut self, context: &Context, route: &mut Route, from: MeshLocation, to: MeshLocation) {
        route.push(from);
        let (portals, ends) = (&self.portals, [from.point, to.point]);
        match context.options.funnel {
            true if context.costs.is_uniform => funnel::pull_taut(ends, portals).for_each(|turn| route.push(turn)),
            true => self.weighted.pull_taut(context, ends, portals, &self.guesses, route),
            false => through_centres(&context.world.mesh, portals, route),
        }
        self.portals.clear();
        self.guesses.clear();
    }
}

/// The centre of each polygon. Where two centres cannot see each other, the middle of their portal is added between.
fn through_centres(mesh: &NavMesh, portals: &[Edge], route: &mut Route) {
    let centre = |polygon: PolygonId| mesh.nearest_in(polygon, mesh.centre(polygon).as_i64vec2());
    let Some(mut last) = portals.first().and_then(|portal| portal.neighbour).map(centre) else { return };
    route.push(last);
    for portal in portals {
        let next = centre(portal.polygon);
        if !mesh.walk_line(last, next, &mut PolygonList::new()) {
            route.push(mesh.nearest_in(portal.polygon, (portal.from + portal.to) / 2));
        }
        route.push(next);
        last = next;
    }
}
