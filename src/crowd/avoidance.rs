//! Chooses each agent's velocity among its neighbours and the walls.
//!
//! ORCA alone is too polite: where everyone waits for everyone, it finds that standing still is safe. So agents keep
//! right of those who come at them, and one that is held up stops avoiding those who rank below it. They avoid it
//! alone, or are pushed.

use glam::DVec2;

use super::Agent;
use super::bodies::{Body, Standing};
use super::orca::{Encounter, HalfPlane, best_velocity};
use super::terrain::Ground;

/// How many seconds ahead an agent keeps clear of one that walks, of one that stands, and of a wall.
const HORIZON: f64 = 1.5;
const STILL_HORIZON: f64 = 0.6;
const WALL_HORIZON: f64 = 0.15;

/// The gap that agents try to leave, as a share of their radii.
const COURTESY: f64 = 0.06;

/// The overlap at which one that pushes finds that the other cannot give way, as a share of their radii.
const GIVE: f64 = 0.012;

/// The most that an agent veers to its right, in radians: when it is calm, and more when it is impatient.
const VEER: [f64; 2] = [0.35, 0.6];

pub(super) fn choose_velocity<'a>(
    agent: &Agent,
    body: &Body,
    neighbours: impl Iterator<Item = &'a Body> + Clone,
    ground: &mut Ground,
    planes: &mut Vec<HalfPlane>,
) -> DVec2 {
    let preferred = keep_right(body, neighbours.clone(), agent.patience.impatience);
    planes.clear();
    planes.extend(neighbours.filter_map(|other| half_plane(body, other)));
    if preferred == body.preferred && planes.iter().all(|plane| preferred.dot(plane.normal) >= plane.least) {
        return preferred;
    }

    let for_neighbours = planes.len();
    if let Some(spot) = agent.spot {
        let at = ground.plan(spot);
        ground.walls_near(spot, agent.top_speed() * WALL_HORIZON, |nearest, edge| {
            let (away, distance) = (at - nearest).normalize_and_length();
            let normal = if distance > 1e-4 { away } else { edge.inward() };
            planes.extend(
                (normal.dot(edge.inward()) > 0.0).then_some(HalfPlane { normal, least: -distance / WALL_HORIZON }),
            );
        });
    }
    planes.rotate_left(for_neighbours);
    best_velocity(preferred, agent.top_speed(), planes)
}

fn half_plane(body: &Body, other: &Body) -> Option<HalfPlane> {
    let stands = |body: &Body| body.rank.0 <= Standing::Waiting;
    let is_above = body.outranks(other);
    let (share, others_velocity) = match (is_above, other.standing) {
        _ if body.standing == Standing::Driven => return None,
        // It leans on another only for as long as that gives, or a throng would lock solid.
        (true, _) if body.is_pushing && body.at.distance(other.at) > (body.radius + other.radius) * (1.0 - GIVE) => {
            return None;
        }
        (_, Standing::Resting) if body.rank.0 == Standing::Resting && !other.is_making_way => return None,
        (false, _) if other.is_pushing => (1.0, other.preferred),
        (_, Standing::Immovable | Standing::Driven) => (1.0, other.velocity),
        (true, _) if stands(other) && !stands(body) => (1.0, other.velocity),
        // One that stands lets a walker find its own way round, until that loses patience.
        (false, _) if stands(body) && !stands(other) => return None,
        _ => (0.5, other.velocity),
    };
    let encounter = Encounter {
        offset: other.at - body.at,
        closing: body.velocity - others_velocity,
        reach: (body.radius + other.radius) * (1.0 + COURTESY),
    };
    let is_brief = stands(body) || stands(other) || other.is_pushing || body.standing == Standing::Passing;
    Some(encounter.half_plane(body.velocity, share, if is_brief { STILL_HORIZON } else { HORIZON }))
}

/// If everyone passes on the same side, lanes and roundabouts form by themselves.
fn keep_right<'a>(body: &Body, neighbours: impl Iterator<Item = &'a Body>, impatience: f64) -> DVec2 {
    let Some(ahead) = body
        .preferred
        .try_normalize()
        .filter(|_| !body.is_making_way && (Standing::Returning..=Standing::Passing).contains(&body.standing))
    else {
        return body.preferred;
    };
    let urge = |other: &Body| {
        let (offset, reach) = (other.at - body.at, body.radius + other.radius);
        let is_in_the_way = offset.dot(ahead) > 0.0 && (-1.2 * reach..0.5 * reach).contains(&ahead.perp_dot(offset));
        let is_oncoming =
            other.preferred.dot(ahead) < -0.3 * other.preferred.length() || other.standing == Standing::Immovable;
        // Those who all make for one point from every side lock into a ring, unless it turns.
        let is_throng = body.standing == Standing::Walking && other.standing == Standing::Walking && impatience > 0.0;
        if is_in_the_way && (is_oncoming || is_throng) {
            (1.0 - (offset.length() - reach) / body.range).min(1.0)
        } else {
            0.0
        }
    };
    match neighbours.map(urge).fold(0.0, f64::max) {
        0.0 => body.preferred,
        urge => DVec2::from_angle(urge * (VEER[0] + VEER[1] * impatience)).rotate(body.preferred),
    }
}
