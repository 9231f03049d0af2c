//! Walks an agent out of an obstacle that has been put on it.
//!
//! It is off the mesh meanwhile, but is still a body among the others, and keeps to its own speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashSet;

use super::scales::{NEARBY, ROUNDING, STANDOFF};
use super::terrain::{Ground, Terrain};
use super::{Agent, plan_view};
use crate::common::geometry::UNITS_PER_CELL;
use crate::common::tile_map::{DIAGONAL_OFFSETS, SIDE_OFFSETS};
use crate::mesh::MeshLocation;

/// How many points of the old floor are tried for a way out. They are a cell apart.
const MOST_TRIED: usize = 40_000;

/// The terrain before a change of the world, and the exits that agents have chosen since.
pub(super) struct WorldChange<'a> {
    pub(super) old: &'a Terrain,
    pub(super) exits: &'a mut Vec<Vec3>,
}

impl Agent {
    /// Where it should get back on the mesh. `from` is its spot on the old floor, and `taken` are the others' exits.
    pub(super) fn choose_exit(
        &self,
        old: &mut Ground,
        from: MeshLocation,
        ground: &Ground,
        taken: &[Vec3],
    ) -> Option<MeshLocation> {
        if self.is_escaping
            && let Some(exit) = floor_at(old.position(from), ROUNDING as f32, ground)
        {
            return Some(exit);
        }
        let nearest = self.best_exit(old, from, ground, taken, DVec2::ZERO)?;
        let (ahead, distance) = (ground.plan(nearest) - self.at).normalize_and_length();
        // A wall that has only just covered it is on the move, so it goes to the side rather than flee straight on.
        let behind = from.point - (ahead * (STANDOFF * self.radius - distance).max(0.0) / old.unit).as_i64vec2();
        let wall = old.query().raycast(from, behind).err().map(|hit| old.world.mesh.edge(hit.wall));
        let has_advanced = wall.is_some_and(|wall| wall.inward().dot(ahead) > FRAC_1_SQRT_2);
        if has_advanced { self.best_exit(old, from, ground, taken, ahead) } else { Some(nearest) }
    }

    /// The nearest floor that is left, by way of the floor that there was. So it is on the agent's own storey, and on
    /// its own side of any wall. Floor in the `shunned` direction counts as farther.
    fn best_exit(
        &self,
        old: &mut Ground,
        from: MeshLocation,
        ground: &Ground,
        taken: &[Vec3],
        shunned: DVec2,
    ) -> Option<MeshLocation> {
        let cost = |spot: MeshLocation| {
            let (direction, distance) = (ground.plan(spot) - self.at).normalize_and_length();
            let is_taken = taken.iter().any(|other| other.distance(ground.position(spot)) < 2.0 * self.radius());
            distance + (direction.dot(shunned).max(0.0) * NEARBY + if is_taken { 2.0 } else { 0.0 }) * self.radius
        };
        let (mut open, mut reached) = (BinaryHeap::from([Reverse((0, 0))]), vec![from]);
        let (mut seen, mut best) = (FxHashSet::from_iter([from]), None::<(f64, MeshLocation)>);
        while let Some(Reverse((distance, index))) = open.pop().filter(|_| seen.len() < MOST_TRIED)
            && best.is_none_or(|(least, _)| f64::from_bits(distance) < least)
        {
            let here: MeshLocation = reached[index];
            let exit =
                floor_at(old.position(here), ground.world.settings.cell_size(), ground).map(|spot| (cost(spot), spot));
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

    /// Moves an escaping agent to a point, and puts it back on the mesh if there is floor there.
    pub(super) fn escape_to(&mut self, to: DVec2, ground: &Ground) {
        let Some(exit) = self.spot else { return };
        let (floor, left) = (ground.position(exit), to.distance(ground.plan(exit)));
        let share = (1.0 - left / self.at.distance(plan_view(floor)).max(ROUNDING)).max(0.0) as f32;
        self.position = Vec3::new(to.x as f32, self.position.y + (floor.y - self.position.y) * share, to.y as f32);
        self.at = to;
        let is_near = |spot: &MeshLocation| ground.plan(*spot).distance(to) < ground.unit * 2.0;
        if let Some(spot) = Some(exit).filter(is_near).or_else(|| floor_at(self.position, 0.0, ground).filter(is_near))
        {
            (self.spot, self.at, self.position) = (Some(spot), ground.plan(spot), ground.position(spot));
            self.is_escaping = false;
            self.go_astray();
        }
    }
}

/// The floor that is within some metres of a position, and no more than a step above it.
pub(super) fn floor_at(position: Vec3, range: f32, ground: &Ground) -> Option<MeshLocation> {
    let spot = ground.locate(position, Some(range))?;
    Some(spot).filter(|&spot| ground.position(spot).y - position.y <= ground.world.settings.agent.step + 0.01)
}
