//! Chooses a body's velocity among its neighbours and the walls.
//!
//! ORCA alone is too polite: where everyone waits for everyone, it finds that standing still is safe. So bodies pass on
//! the right, and one that is held up insists. It stops avoiding those of lower rank, who make way for it and inherit
//! its rank to do so. Those behind them then make way in turn, so the highest rank in a throng always gets on.
//!
//! After Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking", 2019, without the grid.

use glam::DVec2;

use super::body::{Body, Presence};
use super::contacts::are_entangled;
use super::orca::{Encounter, HalfPlane, Planes, best_velocity};
use super::rank::{Rank, Role};
use crate::crowd::terrain::Ground;

/// How many seconds ahead two walkers keep clear of each other. Much longer, and a dense crowd hardly moves.
const HORIZON: f64 = 1.5;

/// The same where one stands or pushes, or in a chokepoint. There it is normal to come close.
const CLOSE_HORIZON: f64 = 0.5;

/// The same for a wall. It is short, since paths run along walls.
const WALL_HORIZON: f64 = 0.15;

/// The gap that bodies try to leave, as a share of the sum of their radii.
const COURTESY: f64 = 0.06;

/// Returns the velocity, and the rank that the body inherits if it makes way for another.
pub(super) fn choose(body: &Body, neighbours: &[&Body], ground: &mut Ground) -> (DVec2, Option<Rank>) {
    let pushers = neighbours.iter().filter(|other| other.pushes(body, body.own_rank));
    let pusher = pushers.filter(|other| { let plane = making_way(body, other); !plane.allows(body.preferred) || (tune!("VEL",1.0)>0.0 && !plane.allows(body.velocity)) }).max_by_key(|other| other.rank);
    let inherited = pusher.and_then(|pusher| pusher.rank.inherited());
    let own = Body { rank: inherited.unwrap_or(body.own_rank), ..*body };
    let preferred = match pusher {
        Some(pusher) if body.role.stands() => body.preferred * tune!("SP",1.0) + step_aside(body, pusher),
        Some(pusher) => (if tune!("YV",1.0)>0.0 { keep_right(body, neighbours) } else { body.preferred }) * tune!("YP",1.0) + step_aside(body, pusher) * tune!("YA",0.0),
        None => keep_right(body, neighbours),
    };

    let mut planes: Planes = neighbours.iter().filter_map(|other| half_plane(&own, other)).collect();
    if preferred == body.preferred && planes.iter().all(|plane| plane.allows(preferred)) {
        return (preferred, inherited);
    }
    let for_neighbours = planes.len();
    if let Some(spot) = body.spot {
        ground.walls_near(spot, body.top_speed * WALL_HORIZON, |nearest, wall| {
            let (away, distance) = (body.at - nearest).normalize_and_length();
            let normal = if distance > crate::crowd::ROUNDING { away } else { wall.inward() };
            let is_facing = normal.dot(wall.inward()) > 0.0;
            planes.extend(is_facing.then_some(HalfPlane { normal, least: -distance / WALL_HORIZON }));
        });
    }
    planes.rotate_left(for_neighbours);
    (best_velocity(preferred, body.top_speed, &mut planes), inherited)
}

impl Body {
    /// Whether it expects another body, which has some rank, to make way. Nobody pushes one that it is following.
    #[inline]
    fn pushes(&self, other: &Self, rank: Rank) -> bool {
        let is_following = || !self.is_stuck && tune!("FOLLOW",1.0)>0.0 && self.role == other.role && !self.yields() && !other.yields() && self.is_behind(other);
        (self.insists || self.yields()) && (self.role != Role::Walking || other.role != Role::Walking || self.is_stuck || self.yields() || tune!("LATE",0.0) == 0.0) && self.rank > rank && other.role != Role::Fixed && !is_following()
    }
}

fn encounter(body: &Body, other: &Body, others_velocity: DVec2) -> Encounter {
    let reach = (body.radius + other.radius) * (1.0 + tune!("COURT",0.06));
    Encounter { offset: other.at - body.at, closing: body.velocity - others_velocity, reach }
}

/// What a body must do to keep out of the way that a pusher wants to go, and out of the room that it has reserved.
fn making_way(body: &Body, pusher: &Body) -> HalfPlane {
    let encounter = encounter(body, pusher, pusher.desired);
    let mut plane = encounter.half_plane(body.velocity, 1.0, tune!("PH",0.5));
    if pusher.presence == Presence::Reservation {
        plane.least += (encounter.reach - encounter.offset.length()).max(0.0) / WALL_HORIZON;
    } else if pusher.desired.dot(encounter.offset) < 0.0 { plane.least += (encounter.reach - encounter.offset.length()).max(0.0) * tune!("OUT",0.0); }
    plane
}

/// One that stands goes to the side, or it would be pushed along for ever.
fn step_aside(body: &Body, pusher: &Body) -> DVec2 {
    pusher.desired.perp() * pusher.desired.perp_dot(body.at - pusher.at).signum() * tune!("SA",0.5)
}

#[inline]
fn half_plane(body: &Body, other: &Body) -> Option<HalfPlane> {
    if other.pushes(body, body.rank) && (other.presence == Presence::Reservation || !are_entangled(body, other)) {
        return Some(making_way(body, other));
    }
    let stands = |body: &Body| body.role.stands() && !body.yields();
    let share = match () {
        _ if other.role == Role::Fixed => 1.0,
        _ if body.yields() && other.rank == body.rank && tune!("SIB",0.0) > 0.0 => return None,
        _ if are_entangled(body, other) || body.pushes(other, other.rank) => return None,
        _ if other.presence == Presence::Reservation => return None,
        // One that stands lets a walker find its own way round, until that insists.
        _ if tune!("HALF",0.0)>0.0 && (stands(body) != stands(other)) => if stands(body) { tune!("HALF",0.0) } else { 1.0 - tune!("HALF",0.0) },
        _ if stands(body) && (body.preferred == DVec2::ZERO || tune!("SO",1.0)==0.0) => return None,
        _ if stands(other) && body.insists && tune!("XX",0.0)>0.0 => return None,
        _ if stands(other) && body.role == Role::Returning && tune!("RET",0.0)>0.0 => return None,
        _ if stands(other) || other.rank.priority() > body.rank.priority() => 1.0,
        _ if other.rank.priority() < body.rank.priority() => return None,
        _ => 0.5,
    };
    let is_close = other.role.stands() || body.yields() || body.role != Role::Walking;
    Some(encounter(body, other, other.velocity).half_plane(
        body.velocity,
        share,
        if is_close { tune!("CH",0.5) } else { tune!("H",1.5) },
    ))
}

/// If everyone passes on the same side, lanes and roundabouts form by themselves.
fn keep_right(body: &Body, neighbours: &[&Body]) -> DVec2 {
    if !(Role::Returning..=Role::Passing).contains(&body.role) {
        return body.preferred;
    }
    if body.role == Role::Passing && tune!("PV",1.0) == 0.0 { return body.preferred; }
    let (ahead, speed) = body.preferred.normalize_and_length();
    let urge = |other: &&Body| {
        let (offset, reach) = (other.at - body.at, body.radius + other.radius);
        let is_in_the_way = offset.dot(ahead) > 0.0 && (-reach*tune!("WL",1.0)..reach *tune!("WR",0.5)).contains(&ahead.perp_dot(offset));
        let is_oncoming = other.preferred.dot(offset) < 0.0 && other.preferred.dot(ahead) < 0.0;
        let counts = is_in_the_way && (is_oncoming || other.role == Role::Fixed || (tune!("THRONG",1.0)>0.0 && body.veer > tune!("TV",0.36) as f32 && body.role == Role::Walking && other.role == Role::Walking && other.velocity.dot(ahead) < tune!("TB",2.0) * speed)) && !are_entangled(body, other);
        if counts { (1.0 - (offset.length() - reach) / (speed * HORIZON)).min(1.0) } else { 0.0 }
    };
    match neighbours.iter().map(urge).fold(0.0, f64::max) {
        0.0 => body.preferred,
        urge => (ahead + ahead.perp() * urge * f64::from(body.veer)).normalize_or_zero() * speed,
    }
}
