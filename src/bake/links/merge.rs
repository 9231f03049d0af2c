//! Joins neighbouring crossings into wide links, and leaves out the links that others make needless.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::bake::Config;
use crate::common::geometry::{CellBounds, Point};
use crate::common::link::{Link, LinkKind};
use crate::mesh::PolygonList;
use crate::world::NavWorld;

/// A link is needless within this many times the agent's height of a wider one. It would add work for searches, and
/// save little walking.
const SPACING: f32 = 1.2;

/// The landings of two neighbouring crossings are on one stretch of floor if they are within this many cells.
const MAX_STRIDE_CELLS: f32 = 2.5;

/// How an agent passes between a ledge and a landing that is level with it or lower.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Passage {
    /// Whether there is a gap between the two.
    pub(super) is_across: bool,
    pub(super) down: Option<LinkKind>,
    pub(super) has_way_up: bool,
}

/// Crossings side by side, whose take-offs are on one line and whose landings are on another.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    passage: Passage,
    /// The take-off and the landing of each.
    crossings: Vec<[Vec3; 2]>,
    /// The vertices of the mesh at which it begins and ends, if it reaches the ends of its walls.
    vertices: [Option<Point>; 2],
    pub(super) max_radius: f32,
}

impl Run {
    pub(super) fn new(passage: Passage, ends: [Vec3; 2], vertices: [Option<Point>; 2]) -> Self {
        Self { passage, crossings: vec![ends], vertices, max_radius: 0.0 }
    }

    /// A run from a file may have no crossings.
    pub(crate) fn is_empty(&self) -> bool {
        self.crossings.is_empty()
    }

    pub(super) fn middle(&self) -> [Vec3; 2] {
        self.crossings[self.crossings.len() / 2]
    }

    fn sides(&self) -> [[Vec3; 2]; 2] {
        [self.crossings[0], self.crossings[self.crossings.len() - 1]]
    }

    /// The two runs as one, if the other goes on where this one ends.
    pub(super) fn followed_by(&self, next: &Self, config: &Config) -> Option<Self> {
        let (cell, [first, last], [start, end]) = (config.lattice.cell_size() as f32, self.sides(), next.sides());
        let is_on_line = |crossing: &[Vec3; 2]| {
            (0..2).all(|at| {
                let offset = crossing[at] - nearest_between(first[at], end[at], crossing[at]);
                offset.xz().length() <= cell / 2.0 && offset.y.abs() <= config.step / 2.0
            })
        };
        let is_beside = |at: usize| last[at].distance(start[at]) <= MAX_STRIDE_CELLS * cell;
        let is_straight = || self.crossings.iter().chain(&next.crossings).all(is_on_line);
        (self.passage == next.passage && (0..2).all(is_beside) && is_straight()).then(|| Self {
            passage: self.passage,
            crossings: [&self.crossings[..], &next.crossings].concat(),
            vertices: [self.vertices[0], next.vertices[1]],
            max_radius: self.max_radius.min(next.max_radius),
        })
    }

    fn links(&self, config: &Config) -> impl Iterator<Item = Link> + use<> {
        let [first, last] = self.sides();
        let half_widths = [0, 1].map(|at| (last[at] - first[at]) / 2.0);
        let [top, bottom] = [0, 1].map(|at| first[at] + half_widths[at]);
        // An agent in the middle has half the width to spare on each side.
        let max_radius = Some(self.max_radius.max(config.agent.radius + half_widths[0].length()));
        let down = self.passage.down.map(|kind| Link { half_widths, max_radius, ..Link::one_way(kind, top, bottom) });
        let half_widths = [half_widths[1], half_widths[0]];
        let up = Link { half_widths, max_radius, ..Link::one_way(LinkKind::Jump, bottom, top) };
        down.into_iter().chain(self.passage.has_way_up.then_some(up))
    }
}

fn nearest_between(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let share = (point - a).xz().dot((b - a).xz()) / a.xz().distance_squared(b.xz()).max(f32::MIN_POSITIVE);
    a.lerp(b, share.clamp(0.0, 1.0))
}

/// The links of a whole world, from the runs of all its tiles.
pub(crate) fn into_links<'a>(runs: impl Iterator<Item = &'a Run>, world: &NavWorld, config: &Config) -> Vec<Link> {
    let mut links: Vec<Link> = joined(runs.collect(), config).iter().flat_map(|run| run.links(config)).collect();
    links.sort_by(|a, b| b.width().total_cmp(&a.width()));
    thinned(links, world)
}

/// Joins the runs of walls that follow one another, as they do from one tile to the next.
fn joined(runs: Vec<&Run>, config: &Config) -> Vec<Run> {
    let mut at_vertex: FxHashMap<(Point, usize), Vec<usize>> = FxHashMap::default();
    for (index, run) in runs.iter().enumerate() {
        let ends = (0..2).filter_map(|end| Some((run.vertices[end]?, end)));
        ends.for_each(|end| at_vertex.entry(end).or_default().push(index));
    }
    let (mut unused, mut all): (Vec<Option<&Run>>, _) = (runs.into_iter().map(Some).collect(), Vec::new());
    for index in 0..unused.len() {
        let Some(mut run) = unused[index].take().cloned() else { continue };
        for end in 0..2 {
            while let Some(beside) = run.vertices[end].and_then(|vertex| at_vertex.get(&(vertex, 1 - end)))
                && let Some((other, longer)) = beside.iter().find_map(|&other| {
                    let [first, second] = if end == 0 { [unused[other]?, &run] } else { [&run, unused[other]?] };
                    Some((other, first.followed_by(second, config)?))
                })
            {
                (unused[other], run) = (None, longer);
            }
        }
        all.push(run);
    }
    all
}

/// Keeps each link unless, all across its width, an earlier one is a short straight walk away at both ends.
fn thinned(links: Vec<Link>, world: &NavWorld) -> Vec<Link> {
    let spacing = SPACING * world.settings.agent.height;
    let square = |point: Vec3| (point.xz() / spacing).floor().as_ivec2();
    let is_short_walk = |from: Vec3, to: Vec3| {
        let ends = || world.floor_near(from, 0.0).zip(world.floor_near(to, 0.0));
        from.distance(to) <= spacing
            && ends().is_some_and(|(from, to)| world.mesh.walk_line(from, to, &mut PolygonList::new()))
    };
    let (mut kept, mut near): (Vec<Link>, FxHashMap<IVec2, Vec<usize>>) = Default::default();
    for link in links {
        let has_stand_in = |[from, to]: [Vec3; 2]| {
            near.get(&square(from)).into_iter().flatten().map(|&other| &kept[other]).any(|other| {
                let [first, last] = [-1.0, 1.0].map(|side| other.ends_at(side));
                other.kind == link.kind
                    && is_short_walk(to, nearest_between(first[1], last[1], to))
                    && is_short_walk(from, nearest_between(first[0], last[0], from))
            })
        };
        if !link.offsets(spacing).all(|offset| has_stand_in(link.ends_at(offset))) {
            let takeoffs = link.offsets(spacing).map(|offset| link.ends_at(offset)[0]);
            for others in takeoffs.flat_map(|takeoff| CellBounds::of(square(takeoff)).grown(2).cells()) {
                let others = near.entry(others).or_default();
                others.extend((others.last() != Some(&kept.len())).then_some(kept.len()));
            }
            kept.push(link);
        }
    }
    kept
}
