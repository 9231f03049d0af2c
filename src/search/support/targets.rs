//! Keeps a heuristic admissible where there are several goals, or links that cost less than the distance they span.
//!
//! A path walks either to a goal, or first to the take-off of a cheap link. Those places are its targets, and the
//! heuristic is the least, over all of them, of the straight line to a target plus the least cost from there on.
//!
//! Those costs come from Dijkstra's algorithm over the links, backwards from the goals and ignoring walls. It stops
//! after a limited number of links, at a cost that then caps the heuristic. The real search does the rest from its own
//! end, so among thousands of teleports the two meet in the middle, and neither sees most of them.

use glam::{DVec2, IVec2};

use super::costs::Metric;
use super::link_index::{LinkIndex, Squares};
use super::open_list::OpenList;
use super::scratch_map::ScratchMap;
use crate::world::{Costs, NavWorld};

/// The backward search always finds this many targets, if there are that many, since a short list is cheap to try.
const FEW_TARGETS: usize = 8;
/// The backward search takes at most this many times the square root of the number of links. A link costs the real
/// search far more than it costs this one, so they meet nearer to the start than to the goal.
const LINKS_PER_ROOT: usize = 4;
/// The cap is at most this many times the heuristic at the start. A search seldom goes where it would be higher.
const CAP_PER_ESTIMATE: f64 = 1.2;
/// The limit on the squares along each side of the index of targets. It bounds how often one target can be listed.
const MAX_SQUARES_ACROSS: usize = 16;

#[derive(Clone, Copy)]
struct Target {
    point: DVec2,
    /// A lower bound on the cost from here to a goal.
    to_goal: f64,
}

#[derive(Clone, Copy)]
enum Step {
    /// Looks for links that land in one ring of squares round a target.
    Widen(Target, i32),
    /// Makes a link's take-off a target.
    Settle(u32),
}

#[derive(Default)]
pub(crate) struct Targets {
    all: Vec<Target>,
    /// The heuristic never exceeds this. Any target that is not in the list costs at least as much.
    cap: f64,
    squares: Squares,
    /// For each square, the targets that may give less than the cap somewhere in it.
    in_square: Vec<Vec<Target>>,
    /// The backward search's steps, each with the least cost that it can give a target.
    steps: Vec<(f64, Step)>,
    open: OpenList,
    /// The least cost so far from each link's take-off.
    to_goal: ScratchMap<f64>,
}

/// The links that one query may take, and what it costs to walk.
pub(crate) struct Ways<'a> {
    pub(crate) world: &'a NavWorld,
    pub(crate) costs: &'a Costs,
    pub(crate) index: &'a LinkIndex,
    pub(crate) metric: Metric,
    /// The least that one unit of the metric can cost.
    pub(crate) scale: f64,
}

impl Ways<'_> {
    /// A lower bound on the cost of walking by an offset. It is at least `scale` times the offset along either axis.
    fn walk(&self, offset: DVec2) -> f64 {
        self.scale * self.metric.distance(offset)
    }
}

impl Targets {
    /// Finds the targets of a query. Returns `false` if there is only one, so that its straight line is the heuristic.
    pub(crate) fn find(&mut self, start: DVec2, goals: impl Iterator<Item = DVec2>, ways: &Ways) -> bool {
        self.all.clear();
        self.all.extend(goals.map(|point| Target { point, to_goal: 0.0 }));
        self.search_backwards(start, ways);
        let is_needed = self.all.len() > 1 || self.cap.is_finite();
        if is_needed {
            self.fill_squares(ways.scale);
        }
        is_needed
    }

    fn search_backwards(&mut self, start: DVec2, ways: &Ways) {
        let (links, goal_count) = (&ways.index.links, self.all.len());
        let via = |target: &Target| ways.walk(target.point - start) + target.to_goal;
        let mut from_start = self.all.iter().map(via).fold(f64::INFINITY, f64::min);
        self.steps.clear();
        self.open.clear();
        self.to_goal.reset(links.len());
        (0..goal_count).for_each(|goal| self.widen(self.all[goal], 1, ways));

        let mut reached = f64::INFINITY;
        let most_targets = FEW_TARGETS + goal_count + LINKS_PER_ROOT * links.len().isqrt();
        while let Some((cost, step)) = self.open.pop().map(|step| self.steps[step as usize]) {
            if self.all.len() >= most_targets || (self.all.len() > FEW_TARGETS && cost > CAP_PER_ESTIMATE * from_start)
            {
                reached = cost;
                break;
            }
            match step {
                Step::Widen(target, ring) => self.widen(target, ring, ways),
                Step::Settle(link) if self.to_goal[link] == cost => {
                    let target = Target { point: links[link as usize].takeoff, to_goal: cost };
                    from_start = from_start.min(via(&target));
                    self.all.push(target);
                    self.widen(target, 1, ways);
                }
                Step::Settle(_) => {}
            }
        }
        self.cap = if self.all.len() > FEW_TARGETS { reached.min(CAP_PER_ESTIMATE * from_start) } else { reached };
    }

    fn widen(&mut self, target: Target, ring: i32, ways: &Ways) {
        let mut push = |cost: f64, step: Step| {
            self.open.push(self.steps.len() as u32, cost, 0.0);
            self.steps.push((cost, step));
        };
        ways.index.for_each_in_ring(target.point, ring, |index| {
            let link = &ways.index.links[index as usize];
            let by_link = link.cost + ways.walk(target.point - link.landing);
            let cost = target.to_goal + by_link;
            let is_better = self.to_goal.get(index).is_none_or(|&known| cost < known);
            let is_allowed = || ways.costs.allows(&ways.world.links.connections[link.id]);
            if is_better && by_link < ways.walk(target.point - link.takeoff) && is_allowed() {
                self.to_goal.set(index, cost);
                push(cost, Step::Settle(index));
            }
        });
        let Squares { side, across, .. } = ways.index.squares;
        if ring + 1 < across {
            push(target.to_goal + ways.scale * side * f64::from(ring), Step::Widen(target, ring + 1));
        }
    }

    fn fill_squares(&mut self, scale: f64) {
        let across = if self.all.len() > FEW_TARGETS { self.all.len().isqrt().min(MAX_SQUARES_ACROSS) } else { 1 };
        self.squares = Squares::new(self.all.iter().map(|target| target.point), across as i32);
        self.in_square.resize(self.in_square.len().max(across * across), Vec::new());
        self.in_square[..across * across].iter_mut().for_each(Vec::clear);
        for &target in self.all.iter().filter(|target| target.to_goal < self.cap) {
            let reach = (self.cap - target.to_goal) / scale;
            for_each_square(&self.squares, [target.point - reach, target.point + reach], |square| {
                self.in_square[square].push(target)
            });
        }
    }

    /// The target that gives the least bound at a point, or `None` if none is near enough to be listed there.
    pub(crate) fn best_from(&self, point: DVec2, walk_to: impl Fn(DVec2) -> f64) -> Option<DVec2> {
        let listed = self.in_square[self.squares.index(self.squares.at(point))].iter();
        let bounds = listed.map(|target| (walk_to(target.point) + target.to_goal, target.point));
        bounds.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
    }

    /// A lower bound on the cost of a way that passes through a box and on to a goal. `to_box` bounds the cost of
    /// getting to the box, and `via` that of getting through it to a point.
    #[inline]
    pub(crate) fn lower_bound(&self, within: [DVec2; 2], to_box: f64, via: impl Fn(DVec2) -> f64) -> f64 {
        let mut least = to_box + self.cap;
        for_each_square(&self.squares, within, |square| {
            // The targets are in order of their cost.
            for target in &self.in_square[square] {
                if to_box + target.to_goal >= least {
                    break;
                }
                least = least.min(via(target.point) + target.to_goal);
            }
        });
        least
    }
}

#[inline]
fn for_each_square(squares: &Squares, within: [DVec2; 2], mut visit: impl FnMut(usize)) {
    let [min, max] = within.map(|corner| squares.at(corner));
    (min.y..max.y + 1).for_each(|z| (min.x..max.x + 1).for_each(|x| visit(squares.index(IVec2::new(x, z)))));
}
