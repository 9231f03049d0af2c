//! A* over the sectors' entrances.
//!
//! Obstacles, damage and a wider agent only take floor away, so the baked sectors are an optimistic guess. The search
//! trusts that guess, measures again those sectors on its route that it does not fit, and repeats until all of them fit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex};

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::conditions::Conditions;
use super::graph::{Graph, Node};
use super::layout::sorted;
use super::route::Route;
use super::sector::{Leg, Sector};
use crate::common::geometry::Cell;
use crate::common::sync::lock;
use crate::pathfinder::{PathRequest, PathStatus, Pathfinder};
use crate::world::Costs;

/// The factor on the costs of a sector that is only a guess. Without it, every route that is nearly as short would be
/// measured too.
const DOUBT: f32 = 1.01;

/// How many sectors that were measured again are remembered. That many take a few megabytes.
const MAX_REMEASURED: usize = 512;

/// Sectors by their fingerprints.
pub(super) type Remeasured = Mutex<FxHashMap<u64, Arc<Sector>>>;

pub(super) struct Planner<'a> {
    conditions: &'a Conditions<'a>,
    graph: &'a Graph,
    remeasured: &'a Remeasured,
    /// The sectors that have been looked at, each with whether it fits the conditions.
    known: FxHashMap<Cell, (Arc<Sector>, bool)>,
    cost_per_metre: f32,
}

/// The start or the goal.
struct End {
    position: Vec3,
    sector: Cell,
    /// It has the tiles that the sector is measured with.
    pathfinder: Pathfinder,
    /// To or from each of the sector's entrances.
    legs: Vec<Option<Leg>>,
}

impl End {
    /// The entrances that it has a leg to or from.
    fn nodes(&self) -> impl Iterator<Item = Node> {
        self.legs.iter().positions(Option::is_some).map(|index| (self.sector, index))
    }
}

/// A point of a route, with the sector and the leg that lead there.
pub(super) type Step = (Vec3, Cell, Leg);

#[derive(Clone, Copy)]
struct Record {
    cost: f32,
    /// The entrance by which the last sector was entered, unless that was the start's.
    parent: Option<Node>,
    step: Step,
    is_closed: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(conditions: &'a Conditions, graph: &'a Graph, remeasured: &'a Remeasured) -> Self {
        let cost_per_metre = graph.least_cost_per_metre();
        Self { conditions, graph, remeasured, known: FxHashMap::default(), cost_per_metre }
    }

    pub(super) async fn plan(mut self, request: &PathRequest) -> Route {
        let Some(start) = self.end(request.start, request, |own, other| [own, other]).await else {
            return Route::failed(PathStatus::StartOffMesh);
        };
        let goal = self.end(request.goal, request, |own, other| [other, own]).await;
        // The game's links may join what the bake left apart.
        for key in sorted(self.conditions.link_sectors.concat()) {
            self.make_fit(key).await;
        }
        let direct = goal.as_ref().and_then(|goal| {
            let leg = self.conditions.leg(&mut start.pathfinder.query(), start.position, goal.position)?;
            Some((goal.position, start.sector, leg))
        });
        let failure = if goal.is_some() { PathStatus::Unreachable } else { PathStatus::GoalOffMesh };
        if !request.partial && direct.is_none() && goal.as_ref().is_none_or(|goal| self.is_surely_cut_off(&start, goal))
        {
            return Route::failed(failure);
        }
        loop {
            let (steps, is_complete) = self.search(&start, goal.as_ref(), direct, request.goal);
            let is_usable = is_complete || (request.partial && request.goal.is_finite());
            if !is_usable {
                return Route::failed(failure);
            }
            let guesses = sorted(steps.iter().map(|step| step.1).filter(|&key| !self.sector(key).1));
            if guesses.is_empty() {
                return Route::new(self.conditions, start.position, &steps, is_complete);
            }
            for key in guesses {
                self.make_fit(key).await;
            }
        }
    }

    /// `order` puts the end and an entrance in the direction of travel.
    async fn end(&mut self, position: Vec3, request: &PathRequest, order: fn(Vec3, Vec3) -> [Vec3; 2]) -> Option<End> {
        let conditions = self.conditions;
        let range = request.snap_range.unwrap_or(conditions.layout.file.shell.snap_range());
        let position = position.is_finite().then_some(position)?;
        let tiles = conditions.layout.tiles_around(position, range + 2.0 * conditions.radius).grown(1);
        let near = conditions.pathfinder(&sorted(tiles.cells()));
        let (near, filter) = (near.world(), &conditions.filter);
        let location = near.locate_on_mesh(position, request.snap_range, Costs::new(near, filter).forbidden)?;
        let (position, sector) = (near.position(location.into()), conditions.sector_of_polygon(near, location.polygon));

        let pathfinder = conditions.pathfinder(&conditions.tiles_for(sector));
        let (own, mut query) = (self.make_fit(sector).await, pathfinder.query());
        let legs = own.entrances.iter().map(|entrance| order(position, entrance.position));
        let legs = legs.map(|[from, to]| conditions.leg(&mut query, from, to)).collect();
        Some(End { position, sector, pathfinder, legs })
    }

    /// Compares the baked islands, which needs no search.
    fn is_surely_cut_off(&self, start: &End, goal: &End) -> bool {
        let is_baked = |end: &End| {
            self.graph.sectors.get(&end.sector).is_some_and(|own| Arc::ptr_eq(own, &self.known[&end.sector].0))
        };
        let can_tell = self.conditions.link_sectors.is_empty() && is_baked(start) && is_baked(goal);
        goal.nodes().next().is_none() || (can_tell && !self.graph.connects(start.nodes(), goal.nodes()))
    }

    /// A sector, and whether it fits the conditions.
    fn sector(&mut self, key: Cell) -> (Arc<Sector>, bool) {
        let look_up = || {
            let Some(baked) = self.graph.sectors.get(&key) else { return (Arc::default(), true) };
            let fingerprint = self.conditions.fingerprint(key);
            (baked.clone(), baked.fingerprint == fingerprint)
        };
        self.known.entry(key).or_insert_with(look_up).clone()
    }

    async fn make_fit(&mut self, key: Cell) -> Arc<Sector> {
        if let (sector, true) = self.sector(key) {
            return sector;
        }
        let remembered = || lock(self.remeasured);
        let earlier = remembered().get(&self.conditions.fingerprint(key)).cloned();
        let sector = match earlier {
            Some(sector) => sector,
            None => self.conditions.measure(key).await.into(),
        };
        let mut all = remembered();
        if all.len() >= MAX_REMEASURED {
            all.clear();
        }
        all.insert(sector.fingerprint, sector.clone());
        self.cost_per_metre = self.cost_per_metre.min(sector.least_cost_per_metre());
        self.known.insert(key, (sector.clone(), true));
        sector
    }

    /// Returns the steps to the goal and `true`, or else those to the entrance that is nearest to `target`.
    fn search(&mut self, start: &End, goal: Option<&End>, direct: Option<Step>, target: Vec3) -> (Vec<Step>, bool) {
        let agent_height = self.conditions.layout.file.settings().agent.height;
        let estimate = {
            let (rate, target) = (self.cost_per_metre, goal.map_or(target, |goal| goal.position).xz());
            move |position: Vec3| rate * position.xz().distance(target)
        };
        let (mut records, mut open) = (FxHashMap::<Node, Record>::default(), BinaryHeap::new());
        let mut best = direct.map(|step| Record { cost: step.2.cost, parent: None, step, is_closed: true });
        let mut current = Some((None, start.sector, 0.0));
        while let Some((parent, key, cost)) = current {
            let (sector, fits) = self.sector(key);
            let leg_to = |to: usize| parent.map_or_else(|| start.legs[to], |(_, from): Node| sector.leg(from, to));
            for (entrance, leg) in sector.entrances.iter().enumerate().filter_map(|(to, own)| Some((own, leg_to(to)?)))
            {
                let cost = cost + leg.cost * if fits { 1.0 } else { DOUBT };
                let beyond = self.sector(entrance.beyond).0;
                for index in beyond.matches(key, entrance, agent_height) {
                    let (node, position) = ((entrance.beyond, index), beyond.entrances[index].position);
                    let cost = cost + position.distance(entrance.position);
                    if records.get(&node).is_none_or(|known| !known.is_closed && cost < known.cost) {
                        let step = (entrance.position, key, leg);
                        records.insert(node, Record { cost, parent, step, is_closed: false });
                        // Costs are not negative, so their bits have the same order.
                        open.push(Reverse(((cost + estimate(position)).to_bits(), node.0.to_array(), index)));
                    }
                }
            }
            if let Some((goal, (_, from))) = goal.zip(parent).filter(|(goal, _)| goal.sector == key)
                && let Some(leg) = goal.legs[from].filter(|leg| best.is_none_or(|best| cost + leg.cost < best.cost))
            {
                best = Some(Record { cost: cost + leg.cost, parent, step: (goal.position, key, leg), is_closed: true });
            }
            let promising = std::iter::from_fn(|| open.pop())
                .take_while(|own| best.is_none_or(|best| f32::from_bits(own.0.0) < best.cost));
            current = promising.map(|Reverse((_, key, index))| (Cell::from(key), index)).find_map(|node| {
                let record = records.get_mut(&node).filter(|record| !record.is_closed)?;
                record.is_closed = true;
                Some((Some(node), node.0, record.cost))
            });
        }
        let distance = |record: &Record| record.step.0.distance(target);
        let rank = |(node, record): &(&Node, &Record)| (distance(record).to_bits(), node.0.to_array(), node.1);
        let is_progress = |record: &Record| distance(record) < start.position.distance(target);
        let nearest = || records.iter().min_by_key(rank).map(|(_, &record)| record).filter(is_progress);
        let chain = std::iter::successors(best.or_else(nearest), |record| Some(records[&record.parent?]));
        let mut steps: Vec<Step> = chain.map(|record| record.step).collect();
        steps.reverse();
        (steps, best.is_some())
    }
}
