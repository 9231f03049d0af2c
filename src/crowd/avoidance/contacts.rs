//! Keeps bodies out of each other, whatever avoidance has chosen.
//!
//! Two bodies that could touch in this step divide the gap between them, and each moves towards the other by no more
//! than its share. Standing still always satisfies that, so the bound on overlap holds without any iteration.
//!
//! After Zhou, Wang, Bandyopadhyay and Schwager, "Buffered Voronoi Cells", 2017.

use glam::DVec2;
use smallvec::SmallVec;

use super::body::{Body, Presence};
use super::orca::{HalfPlane, Planes, best_velocity};
use super::rank::Role;
use crate::crowd::terrain::Ground;
use crate::mesh::MeshLocation;

// These three are overlaps, as shares of the sum of two radii.

/// What is left alone, so that a packed group comes to rest.
const TOLERATED: f64 = 0.004;
/// What a move may cause. It aims for a little less, since it is then slid along walls and rounded.
pub(in crate::crowd) const ALLOWED: f64 = 0.05;
/// Beyond this two neither avoid nor block each other, so a group that starts on one point spreads at full speed.
const ENTANGLED: f64 = 0.3;

/// The bodies that one could touch in this step.
#[derive(Default)]
pub(super) struct Contacts {
    /// The velocity that takes it out of those that it overlaps.
    separation: DVec2,
    /// For each, the direction away from it, and the planned and the allowed speed towards it.
    limits: SmallVec<[(DVec2, [f64; 2]); 8]>,
}

/// Whether two bodies overlap too deeply to have walked into each other.
#[inline]
pub(super) fn are_entangled(body: &Body, other: &Body) -> bool {
    body.at.distance_squared(other.at) < ((1.0 - ENTANGLED) * (body.radius + other.radius)).powi(2)
}

impl Contacts {
    pub(super) fn are_any(&self) -> bool {
        !self.limits.is_empty() || self.separation != DVec2::ZERO
    }

    pub(super) fn add(&mut self, body: &Body, other: &Body, seconds: f64) {
        let is_fixed = other.role == Role::Fixed;
        if other.presence == Presence::Reservation && !is_fixed {
            return;
        }
        let (reach, (away, distance)) = (body.radius + other.radius, body.away_from(other));
        if distance < reach * (1.0 - TOLERATED) {
            self.separation += away * (reach - distance) * if is_fixed { 1.0 } else { 0.5 } / seconds;
        }
        if !are_entangled(body, other) {
            // The one that wants the gap gets it, so that a file of bodies can walk close together.
            let wish =
                |body: &Body, direction: DVec2| body.desired.dot(direction).max(0.0) + TOLERATED * reach / seconds;
            let (own, others) = (wish(body, -away), wish(other, away));
            let share = if is_fixed { 1.0 } else { own / (own + others) };
            let speed = |overlap: f64| share * (distance - reach * (1.0 - overlap)).max(0.0) / seconds;
            self.limits.push((away, [speed(ALLOWED - TOLERATED), speed(ALLOWED)]));
        }
    }

    /// Takes a body as far as it may go at a velocity. Returns where that is, and the velocity that it keeps.
    #[inline]
    pub(super) fn advance(
        &self,
        body: &Body,
        velocity: DVec2,
        ground: &mut Ground,
        seconds: f64,
    ) -> (DVec2, Option<MeshLocation>, DVec2) {
        if self.are_any() {
            return self.advance_among_others(body, velocity, ground, seconds);
        }
        let (to, spot) = body.slide(velocity.clamp_length_max(body.top_speed) * seconds, ground);
        (to, spot, (to - body.at) / seconds)
    }

    fn advance_among_others(
        &self,
        body: &Body,
        velocity: DVec2,
        ground: &mut Ground,
        seconds: f64,
    ) -> (DVec2, Option<MeshLocation>, DVec2) {
        let mut planes = Planes::new();
        self.limits.iter().for_each(|&(normal, [speed, _])| planes.push(HalfPlane { normal, least: -speed }));
        // The first try may meet a wall, which the second then knows of.
        for _ in 0..2 {
            let total = best_velocity(velocity + self.separation, body.top_speed, &mut planes);
            let wanted = body.at + total * seconds;
            let (to, spot) = body.slide(total * seconds, ground);
            let moved = (to - body.at) / seconds;
            if self.limits.iter().all(|&(away, [_, speed])| moved.dot(away) >= -speed) {
                let is_pushed = self.separation != DVec2::ZERO;
                return (
                    to,
                    spot,
                    if is_pushed { best_velocity(velocity, moved.length(), &mut planes) } else { moved },
                );
            }
            let normal = (to - wanted).normalize_or_zero();
            planes.push(HalfPlane { normal, least: moved.dot(normal).min(0.0) });
        }
        (body.at, body.spot, DVec2::ZERO)
    }
}

impl Body {
    #[inline]
    fn slide(&self, offset: DVec2, ground: &mut Ground) -> (DVec2, Option<MeshLocation>) {
        match self.spot.filter(|_| offset != DVec2::ZERO).map(|spot| ground.slide(spot, self.at + offset)) {
            Some(spot) => (ground.plan(spot), Some(spot)),
            None => (self.at + offset, self.spot),
        }
    }

    /// The direction from another body to this one, and their distance. Two on one point each go their own way.
    #[inline]
    pub(super) fn away_from(&self, other: &Self) -> (DVec2, f64) {
        let (away, distance) = (self.at - other.at).normalize_and_length();
        if distance > 0.0 {
            return (away, distance);
        }
        let way = |body: &Self| body.preferred + body.own_rank.direction() * TOLERATED;
        ((way(self) - way(other)).normalize_or(DVec2::X), 0.0)
    }
}
