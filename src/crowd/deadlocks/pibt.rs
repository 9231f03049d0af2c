//! Plans the moves that take several agents to their goals on a graph, with one agent on a node at a time.
//!
//! In each round the agents choose their next nodes in order of priority. One that stands on a chosen node has to choose
//! next, and if it finds nowhere to go, the first chooses again. Pushing cannot change the order of two agents in a dead
//! end. So there the pusher backs out to the last junction instead, and draws the other after it.
//!
//! The method does not always succeed, and its plans depend on chance. It is cheap, so it is run several times.
//!
//! Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking", 2019, with the swap of Okumura,
//! "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use smallvec::SmallVec;

/// How often the plan is made afresh. The one with the fewest moves is kept.
const ATTEMPTS: usize = 12;

/// An attempt is given up after this many rounds for each node of the graph.
const ROUNDS_PER_NODE: usize = 4;

pub(super) struct Task {
    pub(super) start: usize,
    /// From each node to the goal. It is infinite for a node that the agent cannot use.
    pub(super) distances: Vec<f32>,
    /// Whether the agent walks off the graph at its goal, and does not stay there.
    pub(super) leaves: bool,
}

/// An agent, and the node that it goes to. Each move of a plan can be made once those before it have been.
pub(super) type Step = (usize, usize);

pub(super) fn solve(neighbours: &[Vec<usize>], tasks: &[Task], random: &mut StdRng) -> Option<Vec<Step>> {
    let plans = (0..ATTEMPTS).filter_map(|_| Attempt::new(neighbours, tasks, random).run());
    plans.map(|plan| without_needless_trips(tasks, neighbours.len(), &plan)).min_by_key(Vec::len)
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Undecided,
    /// It is waiting to see whether those that it pushes can move.
    Pushing,
    Decided,
}

struct Attempt<'a> {
    neighbours: &'a [Vec<usize>],
    tasks: &'a [Task],
    random: &'a mut StdRng,
    nodes: Vec<usize>,
    occupants: Vec<Option<usize>>,
    statuses: Vec<Status>,
    plan: Vec<Step>,
}

impl<'a> Attempt<'a> {
    fn new(neighbours: &'a [Vec<usize>], tasks: &'a [Task], random: &'a mut StdRng) -> Self {
        let mut occupants = vec![None; neighbours.len()];
        tasks.iter().enumerate().for_each(|(agent, task)| occupants[task.start] = Some(agent));
        let nodes = tasks.iter().map(|task| task.start).collect();
        Self { neighbours, tasks, random, nodes, occupants, statuses: Vec::new(), plan: Vec::new() }
    }

    fn run(mut self) -> Option<Vec<Step>> {
        let mut order: Vec<usize> = (0..self.tasks.len()).collect();
        order.shuffle(self.random);
        for _ in 0..ROUNDS_PER_NODE * self.neighbours.len() {
            for gone in order.extract_if(.., |agent| self.tasks[*agent].leaves && self.tasks[*agent].distances[self.nodes[*agent]] == 0.0) {
                self.occupants[self.nodes[gone]] = None;
            }
            // Whoever has been away from its goal for longest goes first.
            order.sort_by_key(|&agent| self.is_at_goal(agent));
            if order.first().is_none_or(|&first| self.is_at_goal(first)) {
                return Some(self.plan);
            }
            self.statuses = vec![Status::Undecided; self.tasks.len()];
            for &agent in &order {
                if self.statuses[agent] == Status::Undecided {
                    self.choose(agent, false);
                }
            }
        }
        None
    }

    fn is_at_goal(&self, agent: usize) -> bool {
        self.tasks[agent].distances[self.nodes[agent]] == 0.0
    }

    /// Moves an agent to the best node that can be cleared. Returns whether it left its own.
    fn choose(&mut self, agent: usize, is_pushed: bool) -> bool {
        let (here, distances) = (self.nodes[agent], &self.tasks[agent].distances);
        let choices = self.neighbours[here].iter().copied().chain([here]).filter(|&node| distances[node].is_finite());
        let mut choices: SmallVec<[(f32, usize); 8]> = choices.map(|node| (distances[node] * self.random.random_range(1.0..1.001), node)).collect();
        choices.sort_by(|a, b| a.0.total_cmp(&b.0));
        let partner = self.swap_partner(agent, choices[0].1);
        if partner.is_some() {
            choices.reverse();
        }
        self.statuses[agent] = Status::Pushing;
        let chosen = choices.iter().map(|choice| choice.1).find(|&node| match self.occupants[node] {
            _ if node == here => !is_pushed,
            Some(other) => self.statuses[other] == Status::Undecided && self.choose(other, true),
            None => true,
        });
        self.statuses[agent] = Status::Decided;
        let Some(node) = chosen.filter(|&node| node != here) else { return false };
        self.go(agent, node);
        let can_follow = |&other: &usize| self.statuses[other] == Status::Undecided && self.tasks[other].distances[here].is_finite();
        if let Some(partner) = partner.filter(|_| !is_pushed && node == choices[0].1).filter(can_follow) {
            self.go(partner, here);
        }
        true
    }

    fn go(&mut self, agent: usize, node: usize) {
        (self.occupants[self.nodes[agent]], self.occupants[node]) = (None, Some(agent));
        (self.nodes[agent], self.statuses[agent]) = (node, Status::Decided);
        self.plan.push((agent, node));
    }

    /// The one that an agent has to change places with, rather than go on to its best node. That is either the one on
    /// that node, or one that would follow it into a dead end and then need to get past.
    fn swap_partner(&self, agent: usize, best: usize) -> Option<usize> {
        let here = self.nodes[agent];
        let ahead = self.occupants[best].filter(|&other| {
            best != here && self.statuses[other] == Status::Undecided && self.must_swap([agent, other], here, best)
        });
        let mut beside = self.neighbours[here].iter().filter(|&&node| node != best).filter_map(|&node| self.occupants[node]);
        let partner = ahead.or_else(|| beside.find(|&other| best != here && self.must_swap([other, agent], here, best)));
        partner.filter(|_| self.corridor(best, here).any(|(from, to)| self.ways_on(from, to).count() > 1))
    }

    /// Whether pushing the one in front would bring it to no junction, and leave it wanting to get back past the other.
    fn must_swap(&self, [behind, front]: [usize; 2], from: usize, to: usize) -> bool {
        let [behind, front] = [behind, front].map(|agent| &self.tasks[agent].distances);
        for (from, to) in self.corridor(from, to) {
            let (goes_on, ways_on) = (behind[to] < behind[from], self.ways_on(from, to).count());
            if !goes_on || ways_on == 0 {
                return front[from] < front[to] && (goes_on || behind[from] == 0.0);
            }
        }
        false
    }

    /// An edge and those that follow it, up to a junction or a dead end.
    fn corridor(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, usize)> {
        let next = |&(from, to): &(usize, usize)| {
            let mut ways = self.ways_on(from, to);
            ways.next().filter(|_| ways.next().is_none()).map(|next| (to, next))
        };
        std::iter::successors(Some((from, to)), next).take(self.neighbours.len())
    }

    /// The nodes that an edge leads on to. A niche in which an agent is at its goal is no way on.
    fn ways_on(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let is_full = |node: usize| self.neighbours[node].len() == 1 && self.occupants[node].is_some_and(|agent| self.is_at_goal(agent));
        self.neighbours[to].iter().copied().filter(move |&node| node != from && !is_full(node))
    }
}

/// Leaves out each trip that brings an agent back to a node which nobody else has used meanwhile.
fn without_needless_trips(tasks: &[Task], node_count: usize, plan: &[Step]) -> Vec<Step> {
    let starts = tasks.iter().enumerate().map(|(agent, task)| (agent, task.start));
    let mut steps: Vec<Step> = starts.chain(plan.iter().copied()).collect();
    loop {
        let (mut visits, mut is_kept) = (vec![Vec::<usize>::new(); node_count], vec![true; steps.len()]);
        let mut trails = vec![Vec::<usize>::new(); tasks.len()];
        for (index, &(agent, node)) in steps.iter().enumerate() {
            let last_visit = visits[node].iter().copied().rfind(|&visit| is_kept[visit]);
            trails[agent].push(index);
            visits[node].push(index);
            if let Some(visit) = last_visit.filter(|&visit| steps[visit].0 == agent) {
                while let Some(needless) = trails[agent].pop_if(|later| *later > visit) {
                    is_kept[needless] = false;
                }
            }
        }
        if !is_kept.contains(&false) {
            return steps.split_off(tasks.len());
        }
        steps = steps.into_iter().zip(is_kept).filter_map(|(step, is_kept)| is_kept.then_some(step)).collect();
    }
}
