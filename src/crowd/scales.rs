//! The few distances, times and speeds that all the crowd's rules are measured in.
//!
//! Distances are in an agent's radii and speeds are shares of its own, so the rules hold for any size. A rule takes the
//! scale that fits its meaning, and has no number of its own to tune.

/// Near enough to a point, in radii. A smaller error would not be seen.
pub(super) const LEEWAY: f64 = 0.3;

/// The room that a body takes among others, as a multiple of its width. With less, two touch and cannot be sure to pass.
pub(super) const ELBOW_ROOM: f64 = 1.25;

/// Out of the way, in radii. It leaves room for another agent to walk by.
pub(super) const STANDOFF: f64 = 3.0;

/// Still the same place, in radii. There is room for a dozen agents to stand aside within it.
pub(super) const NEARBY: f64 = 8.0;

/// How far ahead an agent looks, in radii. It bounds the work of a step, however large the level or fast the agent.
pub(super) const LOOKAHEAD: f64 = 16.0;

/// The seconds in which an agent reacts, which is about as soon as a person does.
pub(super) const REACTION_TIME: f64 = 0.25;

/// After this many seconds of getting nowhere, pushing has failed, and an agent tries something else.
pub(super) const STUCK: f32 = 1.5;

/// By this time it has tried both sides. It looks for a detour, or stays short of a goal that others have taken.
pub(super) const GIVING_UP: f32 = 3.0 * STUCK;

/// The share of a speed at which an agent steps back or aside. One that gets on at less is held up.
pub(super) const SLOW: f64 = 0.5;

/// The least share of its speed that counts as walking. Less looks like shuffling, and many controllers ignore it.
pub(super) const CRAWL: f64 = 0.1;

/// Distances below this many metres are rounding, since positions are in single precision.
pub(super) const ROUNDING: f64 = 1e-3;

/// The most gates, reserved places or rows on a deck that are listed at once. It bounds their memory and time.
pub(super) const MOST_LISTED: usize = 64;
