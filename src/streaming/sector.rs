//! A sector is a square of tiles. All that stays in memory of it is its entrances, and the costs between them.

use glam::Vec3;

use crate::common::files::{Bytes, Fault};
use crate::common::geometry::Cell;

/// The steps of a cost or a length that stand for no way at all.
const NO_WAY: u16 = u16::MAX;

/// The length of an entrance in a file.
const ENTRANCE_BYTES: usize = 29;

/// A point that two sectors share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entrance {
    pub(super) position: Vec3,
    /// The key of the other sector.
    pub(super) beyond: Cell,
    pub(super) kind: EntranceKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum EntranceKind {
    /// The middle of a stretch of open border, with its ends in lattice units from the sector's corner.
    Border([u32; 2]),
    /// The landing of the link with this id, which leads from one of the sectors into the other.
    Landing(u64),
}

/// The cheapest path between two points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) cost: f32,
    pub(super) length: f32,
}

#[derive(Debug, Default)]
pub(super) struct Sector {
    /// Of the tiles, links, obstacles, costs and radius that it was measured with.
    pub(super) fingerprint: u64,
    pub(super) entrances: Vec<Entrance>,
    /// The cost and the length of one step.
    steps: [f32; 2],
    /// For each pair of entrances, row by row, the cost and the length in steps.
    legs: Vec<[u16; 2]>,
}

impl Entrance {
    /// Whether this may be the same way through as an entrance of the sector beyond. The two differ if only one of the
    /// sectors has been measured with an obstacle or a wider agent.
    pub(super) fn may_be(&self, other: &Self, agent_height: f32) -> bool {
        let offset = other.position - self.position;
        match (self.kind, other.kind) {
            (EntranceKind::Border(own), EntranceKind::Border(other)) => {
                own[0] < other[1] && other[0] < own[1] && offset.y.abs() <= agent_height + offset.with_y(0.0).length()
            }
            (own, other) => own == other,
        }
    }
}

impl Sector {
    /// `legs` has one for each pair of entrances, row by row.
    pub(super) fn new(fingerprint: u64, entrances: Vec<Entrance>, legs: &[Option<Leg>]) -> Self {
        let ways = legs.iter().flatten();
        let most = ways.fold([1.0_f32; 2], |[cost, length], leg| [cost.max(leg.cost), length.max(leg.length)]);
        let steps = most.map(|most| most / f32::from(NO_WAY - 2));
        let in_steps = |leg: Leg| [leg.cost / steps[0], leg.length / steps[1]].map(|own| own.ceil() as u16);
        Self { fingerprint, entrances, steps, legs: legs.iter().map(|leg| leg.map_or([NO_WAY; 2], in_steps)).collect() }
    }

    #[inline]
    pub(super) fn leg(&self, from: usize, to: usize) -> Option<Leg> {
        let [cost, length] = self.legs[from * self.entrances.len() + to];
        (cost != NO_WAY)
            .then(|| Leg { cost: f32::from(cost) * self.steps[0], length: f32::from(length) * self.steps[1] })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.entrances) + size_of_val(&*self.legs)
    }

    pub(super) fn write(&self) -> Vec<u8> {
        let mut bytes = [&self.fingerprint.to_le_bytes()[..], &(self.entrances.len() as u32).to_le_bytes()].concat();
        for &Entrance { position, beyond, kind } in &self.entrances {
            bytes.extend(position.to_array().into_iter().flat_map(f32::to_le_bytes));
            bytes.extend(beyond.to_array().into_iter().flat_map(i32::to_le_bytes));
            let (tag, value) = match kind {
                EntranceKind::Border([start, end]) => (0, u64::from(start) | u64::from(end) << 32),
                EntranceKind::Landing(link) => (1, link),
            };
            bytes.extend([tag].into_iter().chain(value.to_le_bytes()));
        }
        bytes.extend(self.steps.into_iter().flat_map(f32::to_le_bytes));
        bytes.extend(self.legs.as_flattened().iter().flat_map(|steps| steps.to_le_bytes()));
        bytes
    }

    pub(super) fn read(mut file: Bytes) -> Result<Self, Fault> {
        let (fingerprint, count) = (file.u64()?, file.u32()? as usize);
        let mut list = file.part(count.saturating_mul(ENTRANCE_BYTES))?;
        let entrance = |_| {
            let (position, beyond) = (list.vec3()?, Cell::new(list.u32()? as i32, list.u32()? as i32));
            let kind = match list.unsigned(1)? {
                0 => EntranceKind::Border([list.u32()?, list.u32()?]),
                _ => EntranceKind::Landing(list.u64()?),
            };
            Ok(Entrance { position, beyond, kind })
        };
        let entrances = (0..count).map(entrance).collect::<Result<_, Fault>>()?;
        let steps = [file.f32()?, file.f32()?].map(f32::abs);
        let legs = file.take(count.saturating_mul(count).saturating_mul(4))?.as_chunks().0.iter();
        let legs = legs.map(|&[a, b, c, d]| [[a, b], [c, d]].map(u16::from_le_bytes)).collect();
        Ok(Self { fingerprint, entrances, steps, legs })
    }
}
