//! The moves from one surface to the next, for an agent that may break the rules, and what breaking them costs.

use smallvec::SmallVec;

use super::breaks::Cause;
use crate::bake::{Surface, SurfaceId, SurfaceMap};
use crate::common::geometry::{Cell, CellBounds};
use crate::common::settings::{BakeSettings, HEIGHT_TOLERANCE};
use crate::grid::Side;

/// The widest gap that is looked across, in cells. It is also the widest that can be jumped.
const MAX_GAP_CELLS: i32 = 64;

/// The rules that are counted apart. A step up and a step down are two, so that a wall costs more than a kerb.
pub(super) const RULES: [Cause; 6] =
    [Cause::Step, Cause::Step, Cause::Slope, Cause::Headroom, Cause::Width, Cause::Gap];

/// An index into [`RULES`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    Rise,
    Fall,
    Slope,
    Headroom,
    Width,
    Gap,
}

pub(super) struct Move {
    pub(super) to: SurfaceId,
    /// The height at which the agent last had floor under it, if there is none at `to`.
    pub(super) footing: Option<f32>,
    /// The rules that the move breaks, with what was measured.
    pub(super) broken: SmallVec<[(Rule, f32); 3]>,
}

/// The cost of breaking a rule. It is 1, and another 1 for a break that is about as large as the agent. So the fewest
/// breaks win, unless one of them is absurd.
pub(super) fn cost(cause: Cause, found: f32, settings: &BakeSettings) -> f32 {
    let limit = cause.limit(settings);
    1.0 + match cause {
        Cause::Step | Cause::Gap => (found - limit) / settings.agent.height,
        Cause::Slope => (found.to_radians().tan() - limit.to_radians().tan()) / 2.0,
        Cause::Headroom | Cause::Width => limit / found.max(limit / 8.0) - 1.0,
    }
}

/// Adds the moves from a surface. `footing` is that of the move that led there.
pub(super) fn add_all(map: &mut SurfaceMap, from: SurfaceId, footing: Option<f32>, moves: &mut Vec<Move>) {
    let here = map.surfaces[from];
    for side in Side::ALL {
        for to in map.column(here.cell + side.offset()).surfaces() {
            moves.extend(step(map, &here, side, to, footing));
        }
    }
    if here.slope.is_some() {
        let directions = CellBounds::of(Cell::ZERO).grown(1).cells().filter(|&direction| direction != Cell::ZERO);
        directions.for_each(|direction| add_jumps(map, &here, direction, moves));
    }
}

fn step(map: &SurfaceMap, here: &Surface, side: Side, to: SurfaceId, footing: Option<f32>) -> Option<Move> {
    let (there, agent) = (&map.surfaces[to], map.world.settings().agent);
    if here.is_connected(side, there) {
        return Some(Move { to, footing: None, broken: SmallVec::new() });
    }
    let (leaving, arriving) = (here.sides[side as usize], there.sides[side.opposite() as usize]);
    let highest = leaving.max(arriving).max(here.step_top).max(there.step_top);
    // A cliff may be several cells wide, and is still one step.
    let footing = footing.unwrap_or(leaving);
    let (rise, fall) = (highest - leaving.min(footing), highest.max(footing) - arriving);
    let steps = [(Rule::Rise, rise), (Rule::Fall, fall)];
    let broken = steps.into_iter().filter(|&(_, height)| height > agent.step + HEIGHT_TOLERANCE).collect();
    arrive(map, here, highest, Move { to, footing: there.slope.is_none().then_some(footing), broken })
}

/// Adds the rules that are broken at a move's end, where its highest point is known. Returns `None` if nothing fits.
fn arrive(map: &SurfaceMap, here: &Surface, highest: f32, mut made: Move) -> Option<Move> {
    let (there, agent) = (&map.surfaces[made.to], map.world.settings().agent);
    let headroom = here.ceiling.min(there.ceiling) - highest;
    made.broken.extend((headroom < agent.height - HEIGHT_TOLERANCE).then_some((Rule::Headroom, headroom)));
    made.broken
        .extend(there.slope.filter(|&slope| slope > agent.slope && !there.is_floor).map(|own| (Rule::Slope, own)));
    (headroom >= map.least_headroom()).then_some(made)
}

/// Looks out over open air in one direction, for floor that rises out of it.
fn add_jumps(map: &mut SurfaceMap, here: &Surface, direction: Cell, moves: &mut Vec<Move>) {
    let settings = *map.world.settings();
    let (step, body) = (settings.agent.step + HEIGHT_TOLERANCE, here.height + map.least_headroom());
    let mut ground = f32::NEG_INFINITY;
    for distance in 1..=MAX_GAP_CELLS {
        let column = map.column(here.cell + direction * distance);
        let is_landing = |&to: &SurfaceId| map.surfaces[to].slope.is_some() && map.surfaces[to].height > ground + step;
        for to in column.surfaces().filter(|to| distance > 1 && is_landing(to)) {
            let gap = (distance - 1) as f32 * direction.as_vec2().length() * map.cell_size();
            let rise = map.surfaces[to].height - here.height;
            let measured = [
                (Rule::Gap, gap, settings.jump),
                (Rule::Rise, rise, step.max(settings.jump_up)),
                (Rule::Fall, -rise, step.max(settings.drop)),
            ];
            let broken = measured.into_iter().filter(|(_, found, limit)| found > limit).map(|own| (own.0, own.1));
            let made = Move { to, footing: None, broken: broken.collect() };
            moves.extend(arrive(map, here, here.height + rise.max(0.0), made));
        }
        let mut below = column.surfaces().map(|id| &map.surfaces[id]);
        match below.find(|surface| surface.height < here.height - step && surface.ceiling > body) {
            Some(surface) => ground = ground.max(surface.height),
            None if body < column.bottom => {}
            None => return,
        }
    }
}
