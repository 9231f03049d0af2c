//! The data of JPS+: where a jump from each node in each direction ends, and landmarks for the heuristic.

use rustc_hash::FxHashMap;

use crate::common::geometry::Cell;
use crate::common::slices::pause;
use crate::grid::{Heading, Headings, NavGrid, NodeId};
use crate::search::support::{DIAGONAL_COST, Landmarks, NodePool, ON_GRID, grid_connection_cost, move_cost};
use crate::world::{ConnectionId, NavWorld};

/// Marks a jump that meets a wall.
const NO_JUMP_POINT: u32 = u32::MAX;

/// It is packed so that a node's eight jumps take 48 bytes.
#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
struct Jump {
    jump_point: u32,
    /// The number of moves to the jump point, or else to the wall.
    moves: u16,
}

pub(crate) struct JumpTable {
    /// For each node, a jump in each direction.
    jumps: Vec<[Jump; 8]>,
    pub(crate) landmarks: Landmarks<ON_GRID>,
}

impl JumpTable {
    pub(crate) async fn new(world: &NavWorld) -> Self {
        let blocked = [Jump { moves: 0, jump_point: NO_JUMP_POINT }; 8];
        let mut table =
            Self { landmarks: place_landmarks(world).await, jumps: vec![blocked; world.grid.nodes.limit()] };
        // Where a diagonal jump stops depends on the straight jumps, so those are filled in first.
        for heading in Headings::STRAIGHT.chain(Headings::STRAIGHT.map(|heading| heading.turned(1))) {
            for last in world.grid.node_ids().filter(|&node| !world.grid.moves(node).has(heading)) {
                table.fill_backwards(world, last, heading);
            }
            pause().await;
        }
        table
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.jumps) + self.landmarks.bytes()
    }

    /// Fills in a whole line of nodes, backwards from the node at which it meets a wall.
    fn fill_backwards(&mut self, world: &NavWorld, mut node: NodeId, heading: Heading) {
        while let Some(behind) = world.grid.try_step(node, heading.turned(4)) {
            let finds_jump_point = |turn| self.get(node, heading.turned(turn)).jump_point != NO_JUMP_POINT;
            let is_jump_point = if heading.is_diagonal() {
                world.links.is_end(node) || finds_jump_point(1) || finds_jump_point(-1)
            } else {
                world.links.is_end(node) || world.grid.moves(node).forces_turn(heading)
            };
            let mut onward = self.get(node, heading);
            // A jump that is too long to count stops on the way.
            if is_jump_point || onward.moves == u16::MAX {
                onward = Jump { moves: 0, jump_point: node.0 };
            }
            self.jumps[behind.0 as usize][heading.index()] = Jump { moves: onward.moves + 1, ..onward };
            node = behind;
        }
    }

    /// Where a jump ends, and after how many moves. It stops early at the goal, or a diagonal at its row or column.
    #[inline]
    pub(crate) fn jump(
        &self,
        grid: &NavGrid,
        from: NodeId,
        heading: Heading,
        goal: NodeId,
        to_goal: Cell,
    ) -> Option<(NodeId, i32)> {
        let Jump { moves, jump_point } = self.get(from, heading);
        let to_goal_line =
            if heading.is_diagonal() { to_goal.abs().min_element() } else { to_goal.abs().max_element() };
        if (1..=i32::from(moves)).contains(&to_goal_line) && to_goal.signum() == heading.offset() {
            let reached = grid.ahead(from, heading, to_goal_line);
            // A straight jump may reach the goal's cell on another storey.
            if heading.is_diagonal() || reached == goal {
                return Some((reached, to_goal_line));
            }
        }
        (jump_point != NO_JUMP_POINT).then_some((NodeId(jump_point), i32::from(moves)))
    }

    #[inline]
    fn get(&self, node: NodeId, heading: Heading) -> Jump {
        self.jumps[node.0 as usize][heading.index()]
    }
}

/// Places the landmarks on the largest island and the islands that are linked to it.
async fn place_landmarks(world: &NavWorld) -> Landmarks<ON_GRID> {
    let grid = &world.grid;
    let mut island_sizes = vec![0; grid.tiles.island_count];
    grid.node_ids().for_each(|node| island_sizes[grid.island(node).index()] += 1);
    let seed = grid.node_ids().max_by_key(|&node| island_sizes[grid.island(node).index()]).map(|node| node.0);

    let mut link_edges: FxHashMap<NodeId, Vec<(u32, f64)>> = FxHashMap::default();
    for (id, connection) in (0..).map(ConnectionId).zip(&world.links.connections) {
        let Some([from, to]) = connection.nodes else { continue };
        let cost = grid_connection_cost(world, id);
        link_edges.entry(from).or_default().push((to.0, cost));
        link_edges.entry(to).or_default().push((from.0, cost));
    }
    let edges = |number: u32| {
        let (node, around) = (NodeId(number), grid.around(NodeId(number)));
        let links = world.links.is_end(node).then(|| &link_edges[&node]).into_iter().flatten();
        grid.moves(node).map(move |heading| (around[heading.index()].0, move_cost(heading))).chain(links.copied())
    };
    let nodes: Vec<u32> = grid.node_ids().map(|node| node.0).collect();
    Landmarks::new(grid.nodes.limit(), &nodes, seed, edges, steps_per_move, NodePool::for_grid()).await
}

/// The whole number of steps for a straight move with which rounding takes least from a diagonal one.
fn steps_per_move(most: f64) -> f64 {
    let loss = |steps: &f64| (steps * DIAGONAL_COST).fract() / steps;
    (1..=most as u32).map(f64::from).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(1.0)
}
