//! Plans the moves that take several agents to their goals on a graph, with one agent on a node at a time.
//!
//! The agents go one after another. Those in the way of one are shifted to the nearest free nodes off its way. If they
//! are trapped between it and a dead end, it first backs into a branch of a junction, so that they can get past. Goals
//! are filled from the far ends of the graph inwards, so nobody has to pass one that has arrived.
//!
//! The method does not always succeed, and the order matters. It is cheap, so several orders are tried.
//!
//! After Luna and Bekris, "Push and Swap", 2011.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

/// How many orders of the agents are tried, and how many branches for one to back into. It bounds the time of a plan.
const ATTEMPTS: usize = 12;

pub(super) struct Task {
    pub(super) start: usize,
    pub(super) goal: usize,
    /// Whether the agent walks off the graph at its goal, and does not stay there.
    pub(super) leaves: bool,
    /// Whether it fits on each node.
    pub(super) is_allowed: Vec<bool>,
}

/// An agent, and the node that it goes to. Each move of a plan can be made once those before it have been.
pub(super) type Step = (usize, usize);

pub(super) fn solve(neighbours: &[Vec<usize>], tasks: &[Task], random: &mut StdRng) -> Option<Vec<Step>> {
    let mut start =
        Board { neighbours, tasks, nodes: Vec::new(), states: vec![Node::Free; neighbours.len()], plan: Vec::new() };
    for (agent, task) in tasks.iter().enumerate() {
        start.nodes.push(task.start);
        start.states[task.start] = Node::Taken(agent);
    }
    let junctions: Vec<usize> = (0..neighbours.len()).filter(|&node| neighbours[node].len() > 2).collect();
    let plans = (0..ATTEMPTS).filter_map(|_| {
        let centre = junctions.choose(random).copied().unwrap_or_else(|| random.random_range(0..neighbours.len()));
        start.clone().solve(centre, random)
    });
    plans
        .map(|plan| without_needless_trips(tasks, neighbours.len(), &plan))
        .min_by_key(|plan| duration(plan, tasks.len(), neighbours.len()) * tasks.len() + plan.len())
}

/// How many moves long a plan is, when each agent moves as soon as its next node is free.
fn duration(plan: &[Step], agents: usize, nodes: usize) -> usize {
    let (mut arrivals, mut vacated) = (vec![(0, None); agents], vec![0; nodes]);
    for &(agent, node) in plan {
        let (time, last) = arrivals[agent];
        let arrival = vacated[node].max(time) + 1;
        last.into_iter().for_each(|last: usize| vacated[last] = arrival);
        arrivals[agent] = (arrival, Some(node));
    }
    arrivals.into_iter().map(|(time, _)| time).max().unwrap_or(0)
}

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Free,
    Taken(usize),
    /// An agent has arrived here for good.
    Closed,
}

#[derive(Clone)]
struct Board<'a> {
    neighbours: &'a [Vec<usize>],
    tasks: &'a [Task],
    /// Where each agent is.
    nodes: Vec<usize>,
    states: Vec<Node>,
    plan: Vec<Step>,
}

/// The result of a breadth-first search.
struct Tree {
    /// The nodes that were reached, the nearest first.
    order: Vec<usize>,
    parents: Vec<Option<usize>>,
}

impl Tree {
    /// The nodes, each before those beyond it, with the branches in a random order.
    fn branch_by_branch(&self, neighbours: &[Vec<usize>], random: &mut StdRng) -> Vec<usize> {
        let (mut order, mut pending) = (Vec::new(), vec![self.order[0]]);
        while let Some(node) = pending.pop() {
            order.push(node);
            let first = pending.len();
            pending.extend(neighbours[node].iter().filter(|&&next| self.parents[next] == Some(node)));
            pending[first..].shuffle(random);
        }
        order
    }

    /// The nodes from the root to one that was reached.
    fn path_to(&self, end: usize) -> Option<Vec<usize>> {
        self.parents[end]?;
        let mut path: Vec<_> =
            std::iter::successors(Some(end), |&node| self.parents[node].filter(|&parent| parent != node)).collect();
        path.reverse();
        Some(path)
    }
}

impl Board<'_> {
    fn search(&self, root: usize, is_open: impl Fn(usize) -> bool) -> Tree {
        let (mut tree, mut next) = (Tree { order: vec![root], parents: vec![None; self.states.len()] }, 0);
        tree.parents[root] = Some(root);
        while let Some(&node) = tree.order.get(next) {
            for &other in &self.neighbours[node] {
                if tree.parents[other].is_none() && self.states[other] != Node::Closed && is_open(other) {
                    tree.parents[other] = Some(node);
                    tree.order.push(other);
                }
            }
            next += 1;
        }
        tree
    }

    fn search_for(&self, agent: usize) -> Tree {
        self.search(self.nodes[agent], |node| self.tasks[agent].is_allowed[node])
    }

    /// Those who leave go first, roughly the nearest to their exits first. Then the goals are filled towards a centre.
    fn solve(mut self, centre: usize, random: &mut StdRng) -> Option<Vec<Step>> {
        // Those who go into one branch then follow each other.
        let inwards = self.search(centre, |_| true).branch_by_branch(self.neighbours, random);
        let mut order = Vec::new();
        for (agent, task) in self.tasks.iter().enumerate() {
            let length = self.search_for(agent).path_to(task.goal)?.len();
            let depth = inwards.iter().rev().position(|&node| node == task.goal)?;
            order.push((
                !task.leaves,
                if task.leaves { random.random_range(length..=2 * length) } else { depth },
                agent,
            ));
        }
        order.sort_unstable();
        for (stays, _, agent) in order {
            let goal = self.tasks[agent].goal;
            // Nobody may be left behind a goal, where it could not get out.
            let outside = self.search(centre, |node| !stays || node != goal).parents;
            let is_shut_in: Vec<bool> = outside.iter().map(Option::is_none).collect();
            self = self
                .clone()
                .walk(agent, goal, &is_shut_in)
                .or_else(|| self.back_out_and_walk(agent, goal, &is_shut_in))?;
            self.states[goal] = if stays { Node::Closed } else { Node::Free };
        }
        Some(self.plan)
    }

    fn back_out_and_walk(&self, agent: usize, goal: usize, must_be_clear: &[bool]) -> Option<Self> {
        let is_branch = |&node: &usize| self.neighbours[node].iter().any(|&other| self.neighbours[other].len() > 2);
        let nowhere = vec![false; must_be_clear.len()];
        let mut branches = self.search_for(agent).order.into_iter().filter(is_branch).take(ATTEMPTS);
        branches.find_map(|branch| self.clone().walk(agent, branch, &nowhere)?.walk(agent, goal, must_be_clear))
    }

    /// Clears an agent's way to a node, and some other nodes, and takes it there.
    fn walk(mut self, agent: usize, to: usize, must_be_clear: &[bool]) -> Option<Self> {
        let (way, mut must_be_clear) = (self.search_for(agent).path_to(to)?, must_be_clear.to_vec());
        way.iter().for_each(|&node| must_be_clear[node] = true);
        for node in (0..self.states.len()).filter(|&node| must_be_clear[node] && node != way[0]) {
            if let Node::Taken(other) = self.states[node] {
                let tree = self.search(node, |node| node != way[0] && self.tasks[other].is_allowed[node]);
                let free = tree.order.iter().find(|&&node| self.states[node] == Node::Free && !must_be_clear[node])?;
                self.shift(&tree.path_to(*free)?)?;
            }
        }
        self.shift(&way)?;
        Some(self)
    }

    /// Empties the first node of a path and fills the last. Each agent on it moves up to where the next one stood.
    fn shift(&mut self, path: &[usize]) -> Option<()> {
        let mut end = path.len() - 1;
        for index in (0..end).rev() {
            if let Node::Taken(agent) = self.states[path[index]] {
                let nodes = &path[index + 1..=end];
                nodes.iter().all(|&node| self.tasks[agent].is_allowed[node]).then_some(())?;
                self.plan.extend(nodes.iter().map(|&node| (agent, node)));
                (self.states[path[index]], self.states[path[end]]) = (Node::Free, Node::Taken(agent));
                (self.nodes[agent], end) = (path[end], index);
            }
        }
        Some(())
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
