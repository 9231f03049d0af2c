//! Clears a way for whoever is stuck.
//!
//! Those in its way back off, and borrow its rank to do so, so that those behind them back off in turn. The highest
//! rank in a throng therefore always gets on, and after it the next.
//!
//! After Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking", 2019, without the grid.

use glam::DVec2;

use super::bodies::{Body, Standing};
use super::neighbourhood::Neighbourhood;

/// How many deep a throng backs off.
const DEPTH: usize = 8;

/// Bodies this near count as touching, as a share of their radii.
const TOUCHING: f64 = 1.15;

/// The share of its speed at which an agent backs off.
const BACKING: f64 = 0.6;

pub(super) fn clear_ways(bodies: &mut [Body], neighbourhood: &Neighbourhood, seconds: f64) {
    let mut stuck: Vec<usize> =
        (0..bodies.len()).filter(|&body| bodies[body].is_stuck && bodies[body].is_pushing).collect();
    stuck.sort_by(|&a, &b| bodies[b].rank.partial_cmp(&bodies[a].rank).unwrap_or(std::cmp::Ordering::Equal));
    let mut chain = Vec::new();
    for first in stuck {
        chain.extend((!bodies[first].is_making_way).then_some((first, 0)));
        while let Some((number, depth)) = chain.pop() {
            let pusher = bodies[number];
            for &other in neighbourhood.of(number).iter().filter(|_| depth < DEPTH) {
                let body = &mut bodies[other as usize];
                if let Some(away) = way_out(&pusher, body) {
                    body.preferred = away * BACKING * body.stride / seconds;
                    body.rank = (pusher.rank.0, pusher.rank.1 - 1e-3);
                    (body.is_pushing, body.is_making_way) = (true, true);
                    chain.push((other as usize, depth + 1));
                }
            }
        }
    }
}

/// Where a body should go, if it is in a pusher's way and must give it.
fn way_out(pusher: &Body, body: &Body) -> Option<DVec2> {
    let (ahead, (away, distance)) = (pusher.preferred.try_normalize()?, (body.at - pusher.at).normalize_and_length());
    let is_in_the_way = distance < TOUCHING * (pusher.radius + body.radius) && away.dot(ahead) > 0.2;
    let is_leaving = body.preferred.dot(away) > 0.5 * body.preferred.length();
    let must_give_way = pusher.outranks(body) && !body.is_making_way && body.standing < Standing::Driven;
    let aside = ahead.perp() * ahead.perp_dot(away).signum();
    (is_in_the_way && must_give_way)
        .then(|| if is_leaving { body.preferred.normalize() } else { (away + aside / 2.0).normalize() })
}
