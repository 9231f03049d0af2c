//! The sectors as they were baked, joined at their entrances, and the islands that they form.

use std::sync::{Arc, OnceLock};

use glam::Vec3Swizzles;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sector::{Entrance, Sector};
use crate::common::flood::Flood;
use crate::common::geometry::Cell;
use crate::common::union_find::UnionFind;

/// A sector's key, and the index of one of its entrances.
pub(super) type Node = (Cell, usize);

/// Two entrances that are nearer than this are the same, in metres.
const SAME_POINT: f32 = 0.01;

/// A leg's cost is rounded, so a short one says little about the cost of a metre.
const MIN_SAMPLED_LENGTH: f32 = 1.0;

pub(super) struct Graph {
    pub(super) sectors: FxHashMap<Cell, Arc<Sector>>,
    agent_height: f32,
    analysis: OnceLock<Analysis>,
}

struct Analysis {
    /// The number of each sector's first entrance, among all of them.
    firsts: FxHashMap<Cell, u32>,
    /// Of each entrance. Every entrance of an island leads to every other.
    islands: Vec<u32>,
    /// Where one-way links lead from each island.
    next_islands: FxHashMap<u32, FxHashSet<u32>>,
    least_cost_per_metre: f32,
}

impl Sector {
    /// The entrances of this sector that an entrance of another sector leads into.
    pub(super) fn matches(&self, other_key: Cell, other: &Entrance, agent_height: f32) -> impl Iterator<Item = usize> {
        let faces_it = move |(_, own): &(usize, &Entrance)| own.beyond == other_key && own.may_be(other, agent_height);
        let facing = move || self.entrances.iter().enumerate().filter(faces_it);
        let same = facing().find(|(_, own)| own.position.distance(other.position) < SAME_POINT).map(|(index, _)| index);
        same.into_iter().chain(facing().take_while(move |_| same.is_none()).map(|(index, _)| index))
    }

    /// Of straight distance, for a heuristic that never overestimates.
    pub(super) fn least_cost_per_metre(&self) -> f32 {
        let mut least = f32::INFINITY;
        for (from, start) in self.entrances.iter().enumerate() {
            for (to, goal) in self.entrances.iter().enumerate() {
                let straight = start.position.xz().distance(goal.position.xz());
                if let Some(leg) = self.leg(from, to).filter(|_| straight > MIN_SAMPLED_LENGTH) {
                    least = least.min(leg.cost / straight);
                }
            }
        }
        least
    }
}

impl Graph {
    pub(super) fn new(sectors: FxHashMap<Cell, Arc<Sector>>, agent_height: f32) -> Self {
        Self { sectors, agent_height, analysis: OnceLock::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.sectors.values().map(|sector| sector.bytes() + size_of::<u32>() * sector.entrances.len()).sum()
    }

    pub(super) fn least_cost_per_metre(&self) -> f32 {
        self.analysis().least_cost_per_metre
    }

    /// Whether any of some nodes leads to any of some others, as the world was baked.
    pub(super) fn connects(&self, from: impl Iterator<Item = Node>, mut to: impl Iterator<Item = Node>) -> bool {
        let Analysis { firsts, islands, next_islands, .. } = self.analysis();
        let (island, mut flood) = (|(key, index): Node| islands[firsts[&key] as usize + index], Flood::default());
        let reached = flood.fill(from.map(island), |own| next_islands.get(&own).into_iter().flatten().copied());
        to.any(|node| reached.contains(&island(node)))
    }

    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| self.analyse())
    }

    fn analyse(&self) -> Analysis {
        let (mut firsts, mut count) = (FxHashMap::default(), 0);
        for (&key, sector) in &self.sectors {
            firsts.insert(key, count);
            count += sector.entrances.len() as u32;
        }
        let (mut joined, mut one_way) = (UnionFind::new(count as usize), Vec::new());
        for (key, sector) in &self.sectors {
            let number = |index: usize| firsts[key] + index as u32;
            for (from, entrance) in sector.entrances.iter().enumerate() {
                let beyond = self.sectors.get(&entrance.beyond).into_iter();
                let across = beyond.flat_map(|own| own.matches(*key, entrance, self.agent_height));
                across.for_each(|other| joined.join(number(from), firsts[&entrance.beyond] + other as u32));
                let reached = (0..sector.entrances.len()).filter(|&to| sector.leg(from, to).is_some());
                let leads_back = |to: usize| sector.leg(to, from).is_some();
                // Whatever an earlier entrance of the same island reaches has been noted.
                match reached.clone().find(|&to| to < from && leads_back(to)) {
                    Some(earlier) => joined.join(number(from), number(earlier)),
                    None => one_way.extend(reached.filter(|&to| !leads_back(to)).map(|to| [from, to].map(number))),
                }
            }
        }
        let (islands, mut next_islands) = (joined.into_labels().0, FxHashMap::<u32, FxHashSet<u32>>::default());
        for [from, to] in one_way {
            next_islands.entry(islands[from as usize]).or_default().insert(islands[to as usize]);
        }
        let least_cost_per_metre = self.sectors.values().map(|own| own.least_cost_per_metre()).fold(1.0, f32::min);
        Analysis { firsts, islands, next_islands, least_cost_per_metre }
    }
}
