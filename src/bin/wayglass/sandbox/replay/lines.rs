//! Draws a replay's lines: parents, jumps, intervals, line-of-sight tests, and the path so far.

use super::node_sets::{SET_COLOURS, SetColours};
use super::playback::Replay;
use super::trace::TraceNode;
use crate::sandbox::prelude::*;

pub const SIGHT_CLEAR: Color = Color::WHITE;
pub const SIGHT_BLOCKED: Color = Color::srgb(0.08, 0.0, 0.08);

/// The most lines of each kind that are drawn for one search. More would be a blur.
const MAX_LINES: usize = 1500;

/// How many of the latest line-of-sight tests are drawn. They are long, so more would hide the search.
const MAX_SIGHT_LINES: usize = 12;

/// How far the lines float above the floor, in metres: over the open and closed sets.
const LIFT: Vec3 = Vec3::new(0.0, 0.14, 0.0);

/// Thin lines that only just show through the scenery.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct ThinGizmos;

pub fn draw(replay: Res<Replay>, overlays: Res<NavOverlays>, mut thin: Gizmos<ThinGizmos>, mut thick: Markers) {
    let step = replay.step();
    let mut thin_line = |[from, to]: [Vec3; 2], colour: Color| thin.line(from + LIFT, to + LIFT, colour);
    for (trace, SetColours { closed, open }) in replay.traces.iter().zip(SET_COLOURS) {
        trace.jumps_at(step).take(MAX_LINES).for_each(|jump| thin_line(jump, closed));
        if replay.shows_parents {
            // A long search shows only the parents of its open nodes.
            let closed_nodes = trace.closed_at(step).filter(|_| trace.steps() <= MAX_LINES);
            let nodes = closed_nodes.chain(trace.open_at(step).take(MAX_LINES / 3));
            for node in nodes.filter(|node| node.interval.is_none()) {
                thin_line([node.parent, node.position], closed.with_alpha(0.6));
            }
        }
        for interval in trace.closed_at(step).rev().take(MAX_LINES).filter_map(|node| node.interval) {
            thin_line(interval, closed);
        }
        for node in trace.open_at(step).take(MAX_LINES) {
            let Some([right, left]) = node.interval else { continue };
            thick.line(right + LIFT, left + LIFT, open);
            for end in [right, left].into_iter().filter(|_| replay.shows_parents) {
                thin_line([node.parent, end], open.with_alpha(0.3));
            }
        }
        if step >= trace.steps() {
            thick.linestrip(trace.path.waypoints.iter().map(|&point| point + LIFT), open);
            continue;
        }
        for (line, is_clear) in trace.sight_lines_at(step).take(MAX_SIGHT_LINES) {
            thin_line(line, if is_clear { SIGHT_CLEAR } else { SIGHT_BLOCKED });
        }
        thick.linestrip(trace.partial_path_at(step).into_iter().map(|point| point + LIFT), open.lighter(0.15));
        if let Some(&TraceNode { parent, interval: Some([right, left]), .. }) = trace.closed_at(step).next_back() {
            thick.lineloop([parent, right, left].map(|point| point + LIFT), SIGHT_CLEAR);
        }
    }
    if let Some((_, node)) = replay.hovered {
        thick.circle(horizontal_at(node.position + LIFT), overlays.view_distance * 0.006, Color::WHITE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::shared::colour_blindness::assert_distinct;

    #[test]
    fn the_replays_colours_can_be_told_apart() {
        let sets = SET_COLOURS.into_iter().flat_map(|colours| [colours.closed, colours.open]);
        assert_distinct(sets.chain([SIGHT_CLEAR, SIGHT_BLOCKED]));
    }
}
