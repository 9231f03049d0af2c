//! Walks an agent out of an obstacle that has been put on it.
//!
//! It is off the mesh meanwhile, but is still a body among the others, and keeps to its own speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashSet;

use super::terrain::Ground;
use super::{Agent, ROUNDING, plan_view};
use crate::common::geometry::UNITS_PER_CELL;
use crate::common::tile_map::{DIAGONAL_OFFSETS, SIDE_OFFSETS};
use crate::mesh::MeshLocation;

/// How many points of the old floor are tried for a way out. They are a cell apart.
const MOST_TRIED: usize = 40_000;

/// One that is covered again within this many seconds is in the path of something that moves.
const MEMORY: f32 = 1.0;

/// It then goes up to this many radii farther to get to the side, rather than flee straight on.
const SIDESTEP: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Escape {
    /// Whether it is off the mesh. Its spot is then where it will get back on.
    pub(super) is_under_way: bool,
    /// The way that it last went, and for how many more seconds that matters.
    direction: glam::Vec2,
    remembered_for: f32,
}

impl Agent {
    /// The nearest floor that is left, by way of the floor that there was. So it is on the agent's own storey, and on
    /// its own side of any wall.
    pub(super) fn way_out(&self, old: &mut Ground, from: MeshLocation, ground: &Ground) -> Option<MeshLocation> {
        let cell = ground.world.settings.cell_size();
        if self.escape.is_under_way
            && let Some(exit) = floor_at(old.position(from), ROUNDING as f32, ground)
        {
            return Some(exit);
        }
        let fled = if self.escape.remembered_for > 0.0 { self.escape.direction.as_dvec2() } else { DVec2::ZERO };
        let cost = |spot: MeshLocation| {
            let (direction, distance) = (ground.plan(spot) - self.at).normalize_and_length();
            distance + direction.dot(fled).max(0.0).sqrt() * SIDESTEP * self.radius
        };
        let (mut open, mut reached) = (BinaryHeap::from([Reverse((0, 0))]), vec![from]);
        let (mut seen, mut best) = (FxHashSet::from_iter([from]), None::<(f64, MeshLocation)>);
        while let Some(Reverse((distance, index))) = open.pop().filter(|_| seen.len() < MOST_TRIED)
            && best.is_none_or(|(least, _)| f64::from_bits(distance) < least)
        {
            let here: MeshLocation = reached[index];
            let exit = floor_at(old.position(here), cell, ground).map(|spot| (cost(spot), spot));
            best = best.into_iter().chain(exit).min_by(|a, b| a.0.total_cmp(&b.0));
            for offset in SIDE_OFFSETS.into_iter().chain(DIAGONAL_OFFSETS) {
                if let Ok(next) = old.query().raycast(here, here.point + offset.as_i64vec2() * UNITS_PER_CELL)
                    && seen.insert(next)
                {
                    // Floats that are not negative sort like their bits.
                    open.push(Reverse((old.plan(next).distance(self.at).to_bits(), reached.len())));
                    reached.push(next);
                }
            }
        }
        best.map(|(_, spot)| spot)
    }

    pub(super) fn begin_escape(&mut self, exit: DVec2) {
        // The first way that it fled is the way that the obstacle is going.
        if self.escape.remembered_for <= 0.0 {
            self.escape.direction = (exit - self.at).normalize_or_zero().as_vec2();
        }
        (self.escape.is_under_way, self.escape.remembered_for) = (true, MEMORY);
    }

    /// Moves an escaping agent to a point, and puts it back on the mesh if there is floor there.
    pub(super) fn escape_to(&mut self, to: DVec2, ground: &Ground) {
        let Some(exit) = self.spot else { return };
        let (floor, left) = (ground.position(exit), to.distance(ground.plan(exit)));
        let share = (1.0 - left / self.at.distance(plan_view(floor)).max(ROUNDING)).max(0.0) as f32;
        self.position = Vec3::new(to.x as f32, self.position.y + (floor.y - self.position.y) * share, to.y as f32);
        self.at = to;
        let is_near = |spot: &MeshLocation| ground.plan(*spot).distance(to) < ground.unit * 2.0;
        if let Some(spot) = Some(exit).filter(is_near).or_else(|| floor_at(self.position, 0.0, ground).filter(is_near)) {
            (self.spot, self.at, self.position) = (Some(spot), ground.plan(spot), ground.position(spot));
            self.escape.is_under_way = false;
            self.go_astray();
        }
    }
}

impl Escape {
    pub(super) fn pass_time(&mut self, seconds: f32) {
        if !self.is_under_way && self.remembered_for > 0.0 {
            self.remembered_for -= seconds;
        }
    }
}

/// The floor that is within some metres of a position, and no more than a step above it.
pub(super) fn floor_at(position: Vec3, range: f32, ground: &Ground) -> Option<MeshLocation> {
    let spot = ground.locate(position, Some(range))?;
    Some(spot).filter(|&spot| ground.position(spot).y - position.y <= ground.world.settings.agent.step + 0.01)
}
