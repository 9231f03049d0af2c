//! Chooses a body's velocity among its neighbours and the walls.
//!
//! ORCA alone is too polite: where everyone waits for everyone, it finds that standing still is safe. So bodies pass on
//! the right, and one that is held up insists. It stops avoiding those of lower rank, who make way for it and inherit
//! its rank to do so. Those behind them then make way in turn, so the highest rank in a throng gets on.
//!
//! After Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking", 2019, without the grid.

use std::cmp::Ordering;

use glam::DVec2;

use super::body::{Body, Presence};
use super::contacts::are_entangled;
use super::orca::{Encounter, HalfPlane, Planes, best_velocity};
use super::rank::{Rank, Role};
use crate::crowd::CrowdSettings;
use crate::crowd::scales::{REACTION_TIME, ROUNDING, SLOW};
use crate::crowd::terrain::Ground;

/// Returns the velocity, and the rank that the body inherits if it makes way for another.
#[inline]
pub(super) fn choose(
    body: &Body,
    neighbours: &[&Body],
    ground: &mut Ground,
    settings: &CrowdSettings,
) -> (DVec2, Option<Rank>) {
    if neighbours.is_empty() {
        return (body.preferred, None);
    }
    let is_in_the_way = |other: &Body| {
        let plane = making_way(body, other, settings);
        !(plane.allows(body.preferred) && plane.allows(body.velocity))
    };
    let pushers =
        neighbours.iter().filter(|other| other.pushes(other.rank, body, body.own_rank) && is_in_the_way(other));
    let pusher = pushers.max_by_key(|other| other.rank);
    let inherited = pusher.and_then(|pusher| pusher.rank.inherited());
    let is_barring = |other: &&Body| {
        other.role == Role::Fixed && body.touches(other) && body.preferred.dot(other.at - body.at) > 0.0
    };
    let preferred = match pusher {
        // It goes to the side, or it would be pushed along for ever.
        Some(pusher) if body.role <= Role::Returning => {
            body.preferred + pusher.desired.perp() * SLOW.copysign(pusher.desired.perp_dot(body.at - pusher.at))
        }
        None if body.is_barred && neighbours.iter().any(is_barring) => DVec2::ZERO,
        _ => keep_right(body, neighbours, settings),
    };

    let mut planes = Planes::new();
    for other in neighbours {
        if let Some(plane) = half_plane(body, inherited.unwrap_or(body.own_rank), other, settings) {
            planes.push(plane);
        }
    }
    if preferred == body.preferred && planes.iter().all(|plane| plane.allows(preferred)) {
        return (preferred, inherited);
    }
    let for_neighbours = planes.len();
    if let Some(spot) = body.spot {
        ground.walls_near(spot, body.top_speed * REACTION_TIME, |nearest, wall| {
            let (away, distance) = (body.at - nearest).normalize_and_length();
            let normal = if distance > ROUNDING { away } else { wall.inward() };
            if normal.dot(wall.inward()) > 0.0 {
                planes.push(HalfPlane { normal, least: -distance / REACTION_TIME });
            }
        });
    }
    // Walls matter most, so they go first.
    if planes.len() > for_neighbours {
        planes.rotate_left(for_neighbours);
    }
    (best_velocity(preferred, body.top_speed, &mut planes), inherited)
}

impl Body {
    /// Whether it expects another body to make way, when the two have these ranks. It does not push one that it is
    /// following, unless it is stuck.
    #[inline]
    fn pushes(&self, rank: Rank, other: &Self, others_rank: Rank) -> bool {
        let yields = rank.is_inherited();
        let follows =
            || self.role == other.role && !(yields || self.is_stuck || other.yields()) && self.is_behind(other);
        (self.insists || yields) && rank > others_rank && !self.must_go_round(other) && !follows()
    }

    #[inline]
    fn must_go_round(&self, other: &Self) -> bool {
        other.role == Role::Fixed || (self.stops_short && self.is_bound_for(other))
    }
}

#[inline]
fn encounter(body: &Body, other: &Body, others_velocity: DVec2, settings: &CrowdSettings) -> Encounter {
    let reach = (body.radius + other.radius) * (1.0 + settings.personal_space);
    Encounter { offset: other.at - body.at, closing: body.velocity - others_velocity, reach }
}

/// What a body must do to keep out of the way that a pusher wants to go, and out of the room that it has reserved.
fn making_way(body: &Body, pusher: &Body, settings: &CrowdSettings) -> HalfPlane {
    let (offset, ahead) = (body.at - pusher.at, pusher.preferred);
    if pusher.presence == Presence::Reservation && offset.length() < body.radius + pusher.radius {
        // All of a link's reservations must push the same way, or the body would be caught between two.
        let normal = (ahead + ahead.perp() * ahead.perp_dot(offset).signum()).normalize();
        return HalfPlane { normal, least: body.top_speed * SLOW };
    }
    encounter(body, pusher, pusher.desired, settings).half_plane(body.velocity, 1.0, REACTION_TIME)
}

/// What a body that has some rank must do about one neighbour, if anything.
#[inline]
fn half_plane(body: &Body, rank: Rank, other: &Body, settings: &CrowdSettings) -> Option<HalfPlane> {
    let is_reservation = other.presence == Presence::Reservation;
    if other.pushes(other.rank, body, rank) && (is_reservation || !are_entangled(body, other)) {
        return Some(making_way(body, other, settings));
    }
    let is_calm = !rank.is_inherited();
    let share = match rank.priority.cmp(&other.rank.priority) {
        _ if other.role == Role::Fixed => 1.0,
        _ if is_reservation || are_entangled(body, other) || body.pushes(rank, other, other.rank) => return None,
        // One that stands lets a walker find its own way round, until that insists.
        _ if body.role.stands() && is_calm && body.preferred == DVec2::ZERO => return None,
        _ if other.role.stands() && !other.yields() => 1.0,
        Ordering::Less => 1.0,
        Ordering::Equal => 0.5,
        Ordering::Greater => return None,
    };
    // Where one of the two stands or is in a chokepoint, it is normal to come close.
    let horizon =
        if is_calm && body.role == Role::Walking && !other.role.stands() { settings.horizon } else { REACTION_TIME };
    Some(encounter(body, other, other.velocity, settings).half_plane(body.velocity, share, horizon))
}

/// If everyone passes on the same side, lanes and roundabouts form by themselves.
#[inline]
fn keep_right(body: &Body, neighbours: &[&Body], settings: &CrowdSettings) -> DVec2 {
    if !(Role::Returning..=Role::Passing).contains(&body.role) {
        return body.preferred;
    }
    let (ahead, speed) = body.preferred.normalize_and_length();
    let (veer, mut urge) = (f64::from(body.veer) * settings.keep_right, 0.0f64);
    for other in neighbours {
        let (offset, reach) = (other.at - body.at, body.radius + other.radius);
        // One that is well to the side that it would turn to is better passed on the other.
        let aside = ahead.perp_dot(offset) * veer.signum();
        if offset.dot(ahead) > 0.0 && (-reach..reach / 2.0).contains(&aside) && !are_entangled(body, other) {
            let is_oncoming = body.role != Role::Returning
                && other.presence == Presence::Solid
                && other.preferred.dot(offset) < 0.0
                && other.preferred.dot(ahead) < 0.0;
            let is_slow = body.insists
                && [body.role, other.role] == [Role::Walking; 2]
                && other.end != body.end
                && other.velocity.dot(ahead) < SLOW * speed;
            if (is_oncoming && other.rank.priority >= body.rank.priority) || is_slow || body.must_go_round(other) {
                let nearness = 1.0 - (offset.length() - reach).max(0.0) / (speed * settings.horizon);
                urge = urge.max(nearness);
            }
        }
    }
    if urge == 0.0 { body.preferred } else { (ahead + ahead.perp() * urge * veer).normalize_or_zero() * speed }
}
