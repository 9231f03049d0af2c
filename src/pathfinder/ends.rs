//! Snaps a request's start and goals to the floor, and finds out which goals are connected to the start.

use glam::Vec3;

use super::{PathRequest, PathStatus};
use crate::common::flood::Flood;
use crate::common::ids::Island;
use crate::mesh::PolygonId;
use crate::world::{Costs, Location, NavWorld, Snapped, Surface};

#[derive(Default)]
pub(super) struct Ends {
    /// The goals as they were requested.
    pub(super) wanted: Vec<Vec3>,
    pub(super) start: Option<Location>,
    /// What to search for. It is empty if the answer needs no search.
    pub(super) goals: Vec<Location>,
    /// For each of `goals`, its index in `wanted`.
    pub(super) numbers: Vec<usize>,
    /// The positions of the start, and then of each of `goals`.
    positions: Vec<Vec3>,
    islands: Flood<Island>,
    polygons: Flood<PolygonId>,
}

impl Ends {
    /// Returns the status that the request has if the search succeeds, or if there is none.
    pub(super) fn snap(
        &mut self,
        world: &NavWorld,
        surface: Surface,
        request: &PathRequest,
        goals: &[Vec3],
        costs: &Costs,
    ) -> PathStatus {
        let locate = |position, polygon: Option<PolygonId>| {
            let polygon = polygon.filter(|_| surface == Surface::Mesh);
            let known = polygon.and_then(|id| world.snap_in(id, position, costs.forbidden));
            known.or_else(|| world.snap_to(surface, position, request.snap_range, costs.forbidden))
        };
        self.wanted.clear();
        self.wanted.extend(goals);
        self.goals.clear();
        self.numbers.clear();
        self.positions.clear();
        let start = locate(request.start, request.polygons[0]);
        self.start = start.map(|start| start.at);
        let Some(start) = start else { return PathStatus::StartOffMesh };
        self.positions.push(start.position);

        let (island, mut has_flooded) = (world.island(start.at), false);
        let mut failure = PathStatus::GoalOffMesh;
        for (number, &goal) in goals.iter().enumerate() {
            let Some(goal) = locate(goal, request.polygons[1]) else { continue };
            failure = PathStatus::Unreachable;
            let other = world.island(goal.at);
            if other != island && !std::mem::replace(&mut has_flooded, true) {
                world.links.reachable(surface, [island], &mut self.islands);
            }
            if other == island || self.islands.reached.contains(&other) {
                self.add_goal(number, goal);
            }
        }
        match self.goals.is_empty() {
            false => PathStatus::Complete,
            true if request.partial && self.aim_for_nearest(world, surface, costs) => PathStatus::Partial,
            true => failure,
        }
    }

    fn add_goal(&mut self, number: usize, goal: Snapped<Location>) {
        self.goals.push(goal.at);
        self.positions.push(goal.position);
        self.numbers.push(number);
    }

    /// The positions of the start and of one of `goals`.
    pub(super) fn positions(&self, goal: usize) -> Option<[Vec3; 2]> {
        Some([*self.positions.first()?, *self.positions.get(1 + goal)?])
    }

    /// Replaces the goals with the reachable place that is nearest to any of them. Returns whether there is one.
    pub(super) fn aim_for_nearest(&mut self, world: &NavWorld, surface: Surface, costs: &Costs) -> bool {
        let Some(start) = self.start else { return false };
        let islands = world.links.reachable(surface, [world.island(start)], &mut self.islands);
        let mut nearest_to = |goal: Vec3| match costs.forbids_anything() {
            true => world.nearest_reachable(start, costs, goal, &mut self.polygons),
            false => world.nearest_on(surface, islands, goal),
        };
        let places = self.wanted.iter().enumerate().filter_map(|(number, &goal)| Some((number, nearest_to(goal)?)));
        let miss = |&(number, place): &(usize, Location)| world.position(place).distance(self.wanted[number]);
        let Some((number, place)) = places.min_by(|a, b| miss(a).total_cmp(&miss(b))) else { return false };
        self.goals.clear();
        self.numbers.clear();
        self.positions.truncate(1);
        self.add_goal(number, world.with_position(place));
        true
    }
}
