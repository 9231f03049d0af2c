//! Removes the areas that have no width or no depth, and joins directly whatever they joined.
//!
//! The game's generator leaves such areas in some files. Its bots walk through them, but they cannot be polygons.

use std::collections::VecDeque;

use glam::{Vec2, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::Climb;
use crate::common::files::limits::{MAX_DEGENERATE_STEPS, MAX_NEIGHBOURS};
use crate::common::files::{Fault, limits};
use crate::level_types::Area;

pub(super) fn is_degenerate(area: &Area) -> bool {
    !area.corners[0].xz().cmplt(area.corners[2].xz()).all()
}

/// A way out of an area, perhaps through some degenerate ones.
#[derive(Clone, Copy)]
struct Exit {
    to: usize,
    /// Where the way gets on its first ladder and off its last, in plan view, if it uses any.
    ladder: Option<[Vec2; 2]>,
}

impl Exit {
    fn then(self, next: Self) -> Self {
        let ladder = match (self.ladder, next.ladder) {
            (Some([on, _]), Some([_, off])) => Some([on, off]),
            (first, second) => first.or(second),
        };
        Self { to: next.to, ladder }
    }
}

/// Returns the remaining areas and the climbs between them, both renumbered.
pub(super) fn remove(areas: &[Area], climbs: &[Climb]) -> Result<(Vec<Area>, Vec<Climb>), Fault> {
    let is_kept = |area: usize| !is_degenerate(&areas[area]);
    let kept: Vec<usize> = (0..areas.len()).filter(|&area| is_kept(area)).collect();
    let renumber = |area: usize| kept.partition_point(|&other| other < area);
    let exits = exits(areas, climbs);

    let mut climbs: Vec<Climb> =
        climbs.iter().copied().filter(|climb| is_kept(climb.from) && is_kept(climb.to)).collect();
    let (mut remaining, mut steps) = (Vec::new(), 0);
    for &from in &kept {
        let mut connections: Vec<usize> = areas[from].connections.iter().copied().filter(|&to| is_kept(to)).collect();
        // A breadth-first search through the degenerate areas finds the real ones beyond them.
        let mut queue: VecDeque<Exit> = exits[from].iter().copied().filter(|exit| !is_kept(exit.to)).collect();
        let mut visited = FxHashSet::default();
        while let Some(exit @ Exit { to, ladder }) = queue.pop_front() {
            if to == from || !visited.insert(to) {
                continue;
            }
            if !is_kept(to) {
                steps += exits[to].len();
                limits::check(steps, MAX_DEGENERATE_STEPS, "ways through areas of no width or no depth")?;
                queue.extend(exits[to].iter().map(|&next| exit.then(next)));
            } else if let Some(ends) = ladder {
                climbs.push(Climb { from, to, ends, two_way: false });
            } else {
                connections.push(to);
            }
        }
        limits::check(connections.len(), MAX_NEIGHBOURS, "connections from one area")?;
        remaining.push(Area { connections: connections.into_iter().map(renumber).collect(), ..areas[from].clone() });
    }
    let climbs = climbs.into_iter().map(|climb| Climb { from: renumber(climb.from), to: renumber(climb.to), ..climb });
    Ok((remaining, climbs.collect()))
}

/// For each area, its connections and then its ladders.
fn exits(areas: &[Area], climbs: &[Climb]) -> Vec<Vec<Exit>> {
    let on_foot = |area: &Area| area.connections.iter().map(|&to| Exit { to, ladder: None }).collect();
    let mut exits: Vec<Vec<Exit>> = areas.iter().map(on_foot).collect();
    for &Climb { from, to, ends: [on, off], two_way } in climbs {
        exits[from].push(Exit { to, ladder: Some([on, off]) });
        if two_way {
            exits[to].push(Exit { to: from, ladder: Some([off, on]) });
        }
    }
    exits
}
