//! Dijkstra's search over the surfaces that are not in the mesh, with a cost for each broken rule.
//!
//! Walking over an island is free, so reaching one opens its whole border at once, and those of the islands that its
//! links lead to. Between two islands each rule is charged once, at its worst, so a staircase costs as much
//! as its highest step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ExplainError;
use super::crossing::{Crossing, Findings};
use super::moves::{self, Move, RULES, Rule};
use crate::bake::{SurfaceId, SurfaceMap};
use crate::common::ids::Island;
use crate::common::settings::HEIGHT_TOLERANCE;
use crate::common::slices::pause;
use crate::pathfinder::PathRequest;
use crate::world::{NavWorld, PolygonSide};

/// The cost of a metre outside the mesh, so that crossings are short and straight.
const OFF_MESH_COST: f64 = 2e-3;

/// A cell that its floor may not fill costs this many times as much, so that a way does not cut corners over a drop.
const PARTIAL_CELL_FACTOR: f64 = 3.0;

/// The cost of a metre over an island. It only decides between breaks that are equally bad.
const DETOUR_COST: f64 = 1e-4;

/// The start or the goal.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) position: Vec3,
    pub(super) island: Option<Island>,
    surface: Option<SurfaceId>,
}

/// One way to a surface.
#[derive(Clone, Copy)]
struct Label {
    surface: SurfaceId,
    cost: f64,
    parent: Option<usize>,
    /// The point where the way left the mesh, on the first label of a crossing.
    takeoff: Option<Vec3>,
    /// What this crossing has been charged for each of [`RULES`] so far.
    paid: [f32; RULES.len()],
    /// The rules that the last move broke.
    findings: Findings,
    footing: Option<f32>,
    /// The metres since a rule other than the width was broken.
    since_break: f32,
}

struct Search<'a> {
    map: &'a mut SurfaceMap,
    goal: End,
    borders: FxHashMap<Island, Vec<[Vec3; 2]>>,
    labels: Vec<Label>,
    /// Costs are not negative, so their bits have the same order.
    open: BinaryHeap<Reverse<(u64, usize)>>,
    least_costs: FxHashMap<SurfaceId, f64>,
    reached: FxHashSet<Island>,
}

/// Returns the ends, and the crossings between islands from the start to the goal.
pub(super) async fn cheapest(
    map: &mut SurfaceMap,
    request: &PathRequest,
) -> Result<([End; 2], Vec<Crossing>), ExplainError> {
    let start = locate(map, request.start, request.snap_range).ok_or(ExplainError::StartOffLevel)?;
    let goal = locate(map, request.goal, request.snap_range).ok_or(ExplainError::GoalOffLevel)?;
    let (labels, open, least_costs, reached) = Default::default();
    let mut search = Search { borders: borders(&map.world), map, goal, labels, open, least_costs, reached };
    match (start.island, start.surface) {
        (Some(island), _) => search.reach(island, start.position, None).await,
        (None, surface) => surface.into_iter().for_each(|surface| search.begin_crossing(surface, None, 0.0, None)),
    }
    let last = search.run().await?;
    Ok(([start, goal], search.crossings(last)))
}

/// An end is on the mesh if a path would snap it there.
fn locate(map: &mut SurfaceMap, position: Vec3, snap_range: Option<f32>) -> Option<End> {
    if let Some(location) = map.world.locate_on_mesh(position, snap_range, Default::default()) {
        let (position, island) = (map.world.position(location.into()), map.world.island(location.into()));
        return Some(End { position, island: Some(island), surface: map.surface_at(position) });
    }
    let surface = position.is_finite().then(|| map.surface_at(position))??;
    Some(End { position: map.position(surface), island: None, surface: Some(surface) })
}

/// The straight pieces of each island's border.
pub(super) fn borders(world: &NavWorld) -> FxHashMap<Island, Vec<[Vec3; 2]>> {
    let mut borders = FxHashMap::<_, Vec<_>>::default();
    for polygon in world.polygons() {
        for line in polygon.sides().filter(|side| side.neighbour().is_none()).map(PolygonSide::along_floor) {
            borders.entry(polygon.island()).or_default().extend(line.array_windows().copied());
        }
    }
    borders
}

/// Points along a border that are at most a cell apart.
pub(super) fn along(border: &[[Vec3; 2]], cell: f32) -> impl Iterator<Item = Vec3> {
    border.iter().flat_map(move |&[from, to]| {
        let count = (from.distance(to) / cell).ceil().max(1.0) as u32;
        (0..count).map(move |index| from.lerp(to, index as f32 / count as f32))
    })
}

impl Search<'_> {
    /// Returns the last label of the way, or `None` if the way never leaves the mesh.
    async fn run(&mut self) -> Result<Option<usize>, ExplainError> {
        let (mut moves, mut last) = (Vec::new(), None);
        while !self.goal.island.is_some_and(|island| self.reached.contains(&island)) {
            let Reverse((_, index)) = self.open.pop().ok_or(ExplainError::NoWay)?;
            let label = self.labels[index];
            if label.cost > self.least_costs[&label.surface] {
                continue;
            }
            last = Some(index);
            pause().await;
            if Some(label.surface) == self.goal.surface {
                break;
            }
            match self.map.surfaces[label.surface].island.filter(|_| label.takeoff.is_none()) {
                Some(island) => self.reach(island, self.map.position(label.surface), last).await,
                None => {
                    moves::add_all(self.map, label.surface, label.footing, &mut moves);
                    moves.drain(..).for_each(|made| self.extend(index, made));
                }
            }
        }
        Ok(last)
    }

    /// Opens the border of an island, and of those that its links lead to.
    async fn reach(&mut self, island: Island, entry: Vec3, parent: Option<usize>) {
        let (cost, mut pending) = (parent.map_or(0.0, |parent| self.labels[parent].cost), vec![island]);
        let mut new = Vec::new();
        while let Some(island) = pending.pop() {
            if self.reached.insert(island) {
                let NavWorld { mesh, links, .. } = &self.map.world;
                let linked = links.connections.iter().map(|own| own.locations.map(|end| mesh.island(end.polygon)));
                pending.extend(linked.filter(|&[from, _]| from == island).map(|[_, to]| to));
                new.extend(self.borders.remove(&island));
            }
        }
        if self.goal.island.is_some_and(|island| self.reached.contains(&island)) {
            return;
        }
        for point in along(&new.concat(), self.map.cell_size()) {
            pause().await;
            if let Some(surface) = self.map.surface_at(point) {
                let cost = cost + DETOUR_COST * f64::from(entry.distance(point));
                self.begin_crossing(surface, Some(point), cost, parent);
            }
        }
    }

    fn begin_crossing(&mut self, surface: SurfaceId, takeoff: Option<Vec3>, cost: f64, parent: Option<usize>) {
        let (paid, findings, footing) = Default::default();
        self.offer(Label { surface, cost, parent, takeoff, paid, findings, footing, since_break: f32::INFINITY });
    }

    fn extend(&mut self, parent: usize, Move { to, footing, mut broken }: Move) {
        let (before, there, settings) = (self.labels[parent], self.map.surfaces[to], *self.map.world.settings());
        let is_known = self.least_costs.get(&to).is_some_and(|&least| least <= before.cost);
        if is_known || there.island.is_some_and(|island| self.reached.contains(&island)) {
            return;
        }
        let length = self.map.position(before.surface).distance(self.map.position(to));
        let since_break = if broken.is_empty() { before.since_break + length } else { 0.0 };
        // Just past a step, the step itself makes the floor seem narrow.
        let body = 2.0 * settings.agent.radius;
        if since_break > body && there.island.is_none() {
            let width = self.map.width_at(to).filter(|&width| width < body - HEIGHT_TOLERANCE);
            broken.extend(width.map(|width| (Rule::Width, width)));
        }

        let walk = f64::from(length) * OFF_MESH_COST * if there.is_whole { 1.0 } else { PARTIAL_CELL_FACTOR };
        let (mut cost, mut paid, mut findings) = (before.cost + walk, before.paid, Findings::default());
        for (rule, found) in broken.into_iter().map(|(rule, found)| (rule as usize, found)) {
            let price = moves::cost(RULES[rule], found, &settings).max(paid[rule]);
            cost += f64::from(price - paid[rule]);
            (paid[rule], findings[rule]) = (price, Some(found));
        }
        // Something parts the two islands, even if it is too fine for the cells to show.
        if there.island.is_some() && paid == [0.0; RULES.len()] {
            cost += 1.0;
        }
        let parent = Some(parent);
        self.offer(Label { surface: to, cost, parent, takeoff: None, paid, findings, footing, since_break });
    }

    fn offer(&mut self, label: Label) {
        let least = self.least_costs.entry(label.surface).or_insert(f64::INFINITY);
        if label.cost < *least {
            *least = label.cost;
            let rest = DETOUR_COST * f64::from(self.map.position(label.surface).distance(self.goal.position));
            self.open.push(Reverse(((label.cost + rest).to_bits(), self.labels.len())));
            self.labels.push(label);
        }
    }

    /// The goal's island may be so small that it covers the centre of no cell.
    fn mesh_point_at(&self, surface: SurfaceId) -> Option<Vec3> {
        let goal = self.goal.island.filter(|_| self.goal.surface == Some(surface)).map(|_| self.goal.position);
        self.map.surfaces[surface].island.map(|_| self.map.position(surface)).or(goal)
    }

    fn crossings(&self, last: Option<usize>) -> Vec<Crossing> {
        let indices = std::iter::successors(last, |&index| self.labels[index].parent);
        let mut labels: Vec<&Label> = indices.map(|index| &self.labels[index]).collect();
        labels.reverse();
        let crossing = |own: &[&Label]| Crossing {
            takeoff: own[0].takeoff,
            landing: self.mesh_point_at(own[own.len() - 1].surface),
            surfaces: own.iter().map(|label| label.surface).collect(),
            findings: own.iter().map(|label| label.findings).collect(),
        };
        labels.chunk_by(|_, next| next.takeoff.is_none()).map(crossing).collect()
    }
}
