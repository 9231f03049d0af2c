//! Which narrow places agents are to go through, and which way.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Agent;
use super::narrows::{NARROW, Neck};

/// A wide door becomes one-way when this many ask for it for each that can pass abreast.
const THRONG: f64 = 3.0;

/// The necks that some agents are to go through.
pub(super) struct Claims {
    /// Each with how many are to go through it.
    by_square: FxHashMap<IVec2, Vec<(Neck, u32)>>,
    /// The side of a square. Necks farther apart than this are never the same place.
    side: f64,
}

impl Claims {
    pub(super) fn new(side: f64) -> Self {
        Self { by_square: FxHashMap::default(), side }
    }

    pub(super) fn add(&mut self, necks: &[Neck]) {
        for neck in necks {
            let known = self.by_square.entry((neck.at / self.side).floor().as_ivec2()).or_default();
            let is_alike = |other: &Neck| {
                other.at.distance(neck.at) < self.side / 20.0
                    && other.heading.dot(neck.heading) > 0.9
                    && other.height == neck.height
            };
            match known.iter_mut().find(|(other, _)| is_alike(other)) {
                Some((_, count)) => *count += 1,
                None => known.push((*neck, 1)),
            }
        }
    }

    /// The claims on the same place as a neck.
    fn at(&self, neck: &Neck, agent: &Agent) -> impl Iterator<Item = &(Neck, u32)> {
        // A wide door has only one neck, which may be at either end of it.
        let reach = if neck.width < NARROW * agent.radius { 2.0 } else { 5.0 } * agent.radius;
        let home = (neck.at / self.side).floor().as_ivec2();
        let squares = (-1..=1).flat_map(move |z| (-1..=1).map(move |x| home.wrapping_add(IVec2::new(x, z))));
        squares.filter_map(|square| self.by_square.get(&square)).flatten().filter(move |(other, _)| {
            other.at.distance(neck.at) < reach && (other.height - neck.height).abs() < agent.height / 2.0
        })
    }

    /// `asked` are everyone's claims, which say how busy a wide door is.
    pub(super) fn oppose(&self, agent: &Agent, asked: &Self) -> bool {
        let is_one_way = |neck: &Neck| {
            let abreast = 1.0 + neck.width / (2.0 * agent.radius);
            neck.width < NARROW * agent.radius
                || f64::from(asked.at(neck, agent).map(|&(_, count)| count).sum::<u32>()) > THRONG * abreast
        };
        let opposes = |neck: &Neck| {
            self.at(neck, agent).any(|(other, _)| other.heading.dot(neck.heading) < -0.5) && is_one_way(neck)
        };
        !self.by_square.is_empty() && agent.passage.lookahead.necks.iter().any(opposes)
    }
}
