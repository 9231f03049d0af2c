//! Moves everyone at once, and lets nobody into a wall or into another.
//!
//! Bodies that would overlap are pushed apart, the lower in rank the most. If that does not part them, those who would
//! make it worse stay where they are. So however badly avoidance does, an overlap cannot grow past a small limit.

use glam::DVec2;

use super::bodies::{Body, Standing};
use crate::mesh::MeshLocation;

const ROUNDS: usize = 8;

/// The share of a push that moves the one who has the higher rank.
const SHARE_OF_HIGHER: f64 = 0.1;

/// An overlap that is let be, and the deepest that may arise, as shares of the sum of the radii.
const SLACK: f64 = 0.005;
const DEEPEST: f64 = 0.06;

/// Where a body is going in this step.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) to: DVec2,
    /// `None` for one that stays as it is.
    pub(super) spot: Option<MeshLocation>,
    pub(super) is_movable: bool,
    pub(super) was_pushed: bool,
}

/// `slide` takes a body from where it is towards a point, as far as the floor goes.
pub(super) fn resolve(
    bodies: &[Body],
    pairs: &[[u32; 2]],
    moves: &mut [Move],
    mut slide: impl FnMut(&Body, DVec2) -> Option<(MeshLocation, DVec2)>,
) {
    let pairs = || pairs.iter().map(|pair| pair.map(|body| body as usize));
    let mut pushed = Vec::new();
    for _ in 0..ROUNDS {
        for pair @ [a, b] in pairs() {
            let Some(push) = push_on_second([&bodies[a], &bodies[b]], moves[b].to - moves[a].to) else { continue };
            let share_of_first = match pair.map(|body| moves[body].is_movable) {
                [false, false] => continue,
                [true, true] if bodies[a].rank.0 == Standing::Resting && bodies[b].rank.0 == Standing::Resting => 0.5,
                [true, true] if bodies[a].outranks(&bodies[b]) => SHARE_OF_HIGHER,
                [true, true] => 1.0 - SHARE_OF_HIGHER,
                [is_movable, _] => f64::from(u8::from(is_movable)),
            };
            moves[a].to -= push * share_of_first;
            moves[b].to += push * (1.0 - share_of_first);
            pushed.extend(pair.into_iter().filter(|&body| moves[body].is_movable));
        }
        if pushed.is_empty() {
            return;
        }
        pushed.sort_unstable();
        pushed.dedup();
        for number in pushed.drain(..) {
            let (body, own) = (&bodies[number], &mut moves[number]);
            let slid = slide(body, body.at + (own.to - body.at).clamp_length_max(body.stride));
            *own = Move {
                to: slid.map_or(body.at, |(_, to)| to),
                spot: slid.map(|(spot, _)| spot),
                was_pushed: true,
                ..*own
            };
        }
    }

    let mut has_stopped_any = true;
    while std::mem::take(&mut has_stopped_any) {
        for [a, b] in pairs() {
            let least =
                ((bodies[a].radius + bodies[b].radius) * (1.0 - DEEPEST)).min(bodies[a].at.distance(bodies[b].at));
            if moves[a].to.distance(moves[b].to) < least {
                let advance =
                    |[own, other]: [usize; 2]| (moves[own].to - bodies[own].at).dot(bodies[other].at - bodies[own].at);
                let moving = [[a, b], [b, a]].into_iter().filter(|&[own, _]| moves[own].spot.is_some());
                if let Some([own, _]) = moving.max_by(|&x, &y| advance(x).total_cmp(&advance(y))) {
                    moves[own] = Move { to: bodies[own].at, spot: None, was_pushed: true, ..moves[own] };
                    has_stopped_any = true;
                }
            }
        }
    }
}

#[inline]
fn push_on_second([first, second]: [&Body; 2], offset: DVec2) -> Option<DVec2> {
    let reach = first.radius + second.radius;
    (offset.length_squared() < (reach * (1.0 - SLACK)).powi(2)).then(|| {
        // Bodies at the very same point still part, each pair its own way.
        let direction = offset
            .try_normalize()
            .unwrap_or_else(|| DVec2::from_angle(f64::from(first.agent) + 2.4 * f64::from(second.agent)));
        direction * (reach - offset.length())
    })
}
