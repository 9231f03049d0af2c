//! Small levels and comparisons of numbers, for all the test programs.
#![allow(dead_code, reason = "no test program uses all of it")]

use wayglass::Level;
use wayglass::glam::Vec3;

/// How far an exact length, cost or position may be off, in metres. The manual says that the exact searches match
/// published lengths to 0.001.
pub const ROUNDING: f32 = 0.001;

/// The default agent's radius and the default cell, in metres.
pub const RADIUS: f32 = 0.4;
pub const CELL: f32 = 0.2;

/// An agent with a schedule stays within this many of its own radii of its place.
pub const SCHEDULE_RADII: f32 = 8.0;

/// A chaser stops at "arm's length", which is this many times the sum of the two radii.
pub const ARMS_LENGTH: f32 = 1.5;

/// Behaviours choose a new goal every 0.2 s, so a follower is allowed two such delays at the leader's 2 m/s, in metres.
pub const MAX_LAG: f32 = 2.0 * 0.2 * 2.0;

/// An agent at rest goes back once it has been pushed this share of its radius from its goal.
pub const MAX_DISPLACEMENT: f32 = 0.3;

/// "Two agents never come to overlap by more than 6% of the sum of their radii."
pub const MAX_OVERLAP: f32 = 0.06;

/// A point on the ground.
pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// The level of a scene with these fields.
pub fn scene(fields: &str) -> Level {
    Level::from_scene(&format!("(version: 1, {fields})")).unwrap()
}

/// The level of a scene that has only these objects.
pub fn level(objects: &str) -> Level {
    scene(&format!("objects: [{objects}]"))
}

/// A floor that a wall at x = 0 divides, with one door at z = 0 and another at z = 8.
pub fn two_doors(width: f32) -> String {
    format!(
        "Ground(at: (0, 0, 4), size: (24, 16)), Wall(from: (0, 0, -4), to: (0, 0, 12), height: 3,
            openings: [(at: 4, width: {width}), (at: 12, width: {width})])"
    )
}

/// The seeds for a random test. `WAYGLASS_SEEDS` multiplies their number, for a longer search for faults.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("WAYGLASS_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: impl Into<f64>) {
    let (actual, expected, tolerance) = (actual.into(), expected.into(), tolerance.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at_most(actual: impl Into<f64>, limit: impl Into<f64>) {
    let (actual, limit) = (actual.into(), limit.into());
    assert!(actual <= limit, "{actual} is more than {limit}");
}
