//! Guides a body that something else moves, and that may be slow to obey.
//!
//! It aims at a point a little way along the path, and slows down before bends and before the end, so that a body with
//! momentum neither swings wide nor overshoots.

use glam::{Vec3, Vec3Swizzles};

use super::Follower;
use crate::world::NavWorld;

pub(crate) struct Body {
    pub(crate) feet: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) top_speed: f32,
    /// How many seconds ahead it begins to slow down.
    pub(crate) braking_time: f32,
    pub(crate) arrival_tolerance: f32,
}

pub(crate) enum Steering {
    /// The velocity to aim for. It is horizontal.
    Go(Vec3),
    Arrived,
    /// The body is too far from the path to be led back to it safely.
    Lost,
}

/// The share of its top speed that a body keeps in the sharpest bend.
const SLOWEST_IN_BENDS: f32 = 0.3;

/// The share of its top speed that a body keeps until it has arrived, since many controllers ignore a tiny velocity.
const SLOWEST_ON_APPROACH: f32 = 0.05;

pub(crate) fn steer(follower: &mut Follower, body: &Body, world: &NavWorld, seconds: f32) -> Steering {
    let size = world.settings().agent;
    // Paths keep a radius from both sides of a wall, so a body that is less than two radii off has not passed one.
    let leash = (1.5 * size.radius).max(0.25);
    let stride = body.top_speed * seconds;
    follower.catch_up_with(body.feet, leash + 2.0 * stride);
    // A body off the mesh gets a path from the nearest floor, and must be led to that, not sent to plan again.
    let offset = follower.point_ahead(0.0) - world.nearest_point(body.feet).unwrap_or(body.feet);
    if offset.xz().length() > leash.max(world.settings().cell_size() * 1.5).max(body.arrival_tolerance)
        || offset.y.abs() > size.height
    {
        return Steering::Lost;
    }

    let braking_time = body.braking_time.max(seconds);
    let towards = |metres: f32| (follower.point_ahead(metres) - body.feet).xz();
    let left = follower.remaining().max(towards(f32::INFINITY).length());
    let coasting = body.velocity.xz().length() * braking_time / 2.0;
    if left + coasting <= body.arrival_tolerance.max(0.001) {
        return Steering::Arrived;
    }

    let lookahead = (leash / 2.0).max(stride);
    let direction = towards(lookahead).normalize_or_zero();
    let straightness = towards(lookahead + body.top_speed * braking_time).normalize_or_zero().dot(direction).max(0.0);
    let least =
        if left > body.arrival_tolerance { (body.top_speed * SLOWEST_ON_APPROACH).min(left / seconds) } else { 0.0 };
    let speed = (body.top_speed * straightness.powi(4).max(SLOWEST_IN_BENDS)).min(left / braking_time).max(least);
    Steering::Go(Vec3::new(direction.x, 0.0, direction.y) * speed)
}
