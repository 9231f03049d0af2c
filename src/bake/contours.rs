//! Traces the outline of each region's cells, and straightens its staircases.
//!
//! Straightening only ever cuts off an empty pocket of floor. It cannot eat into the clearance, close a passage or
//! cross another contour, and a shortest path never enters such a pocket. So paths on the mesh are exactly the shortest
//! over whole cells, wherever the tile borders fall.

use super::Rules;
use super::regions::{Link, Regions};
use crate::grid::Side;
use crate::plan::{Point, cross, turn};

/// What lies beyond a stretch of contour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Wall,
    /// More floor, in another region or tile. The stretch begins with this side of this node, and runs straight.
    Seam(u32, Side),
}

#[derive(Clone, Copy)]
pub(super) struct ContourVertex {
    /// In cells.
    pub(super) at: Point,
    /// For the stretch that starts here.
    pub(super) beyond: Beyond,
}

/// A closed loop with the region on its left.
pub(super) type Contour = Vec<ContourVertex>;

/// For each region, its outline and its holes.
pub(super) fn trace(regions: &Regions, rules: &Rules) -> Vec<Vec<Contour>> {
    let mut traced = vec![[false; 4]; regions.nodes.len()];
    let mut contours = vec![Vec::new(); regions.count as usize];
    for node in 0..regions.nodes.len() as u32 {
        for side in Side::ALL {
            if inward_neighbour(regions, node, side).is_none() && !traced[node as usize][side as usize] {
                contours[regions.region(node) as usize].push(follow_border(regions, (node, side), &mut traced));
            }
        }
    }
    for region in contours.iter_mut().filter(|_| rules.straightens) {
        (0..region.len()).for_each(|index| straighten(region, index));
    }
    contours
}

fn inward_neighbour(regions: &Regions, node: u32, side: Side) -> Option<u32> {
    regions.neighbour(node, side).filter(|&neighbour| regions.region(neighbour) == regions.region(node))
}

/// Turning left whenever it can, the walk never slips between two cells that touch only at a corner.
fn follow_border(regions: &Regions, first: (u32, Side), traced: &mut [[bool; 4]]) -> Contour {
    let is_wall = |node: u32, side: Side| regions.nodes[node as usize].links[side as usize] == Link::None;
    let mut contour = Vec::new();
    let (mut node, mut side) = first;
    while !std::mem::replace(&mut traced[node as usize][side as usize], true) {
        let before = (side, is_wall(node, side));
        (node, side) = match inward_neighbour(regions, node, side.left()) {
            None => (node, side.left()),
            Some(ahead) => inward_neighbour(regions, ahead, side).map_or((ahead, side), |round| (round, side.right())),
        };
        if (side, is_wall(node, side)) != before {
            let at = (regions.nodes[node as usize].cell + side.first_corner()).as_i64vec2();
            contour.push(ContourVertex {
                at,
                beyond: if is_wall(node, side) { Beyond::Wall } else { Beyond::Seam(node, side) },
            });
        }
    }
    contour
}

/// Drops the vertices of one contour that are only the teeth of a staircase.
fn straighten(contours: &mut [Contour], index: usize) {
    let raw = contours[index].clone();
    let count = raw.len();
    let is_fixed =
        |vertex: usize| raw[vertex].beyond != Beyond::Wall || raw[(vertex + count - 1) % count].beyond != Beyond::Wall;
    let juts_out =
        |vertex: usize| turn(raw[(vertex + count - 1) % count].at, raw[vertex].at, raw[(vertex + 1) % count].at) < 0;
    // A shortcut between two such vertices spans a staircase, never the corner of a room or the end of a corridor.
    let is_anchor = |vertex: usize| is_fixed(vertex) || juts_out(vertex);
    // The cells beside any straight line stay within this band of it, so a wider detour is a real feature.
    let is_straight_line = |from: usize, to: usize| {
        let chord = raw[to].at - raw[from].at;
        let mut between = (1..).map(|step| (from + step) % count).take_while(|&vertex| vertex != to);
        between.all(|vertex| cross(raw[vertex].at - raw[from].at, chord) < chord.abs().element_sum())
    };

    let mut kept: Vec<usize> = (0..count).collect();
    let (mut place, mut unchanged) = (0, 0);
    while unchanged < kept.len() && kept.len() > 3 {
        let [before, vertex, after] = [kept.len() - 1, 0, 1].map(|step| kept[(place + step) % kept.len()]);
        let pocket = [before, vertex, after].map(|vertex| raw[vertex].at);
        let removable = !is_fixed(vertex)
            && is_anchor(before)
            && is_anchor(after)
            && turn(pocket[0], pocket[1], pocket[2]) >= 0
            && is_straight_line(before, after)
            && is_empty(pocket, contours);
        if removable {
            kept.remove(place);
            contours[index].remove(place);
            (place, unchanged) = ((place + kept.len() - 1) % kept.len(), 0);
        } else {
            (place, unchanged) = ((place + 1) % kept.len(), unchanged + 1);
        }
    }
}

/// Whether no vertex but a triangle's own three lies in it or on it.
fn is_empty([a, b, c]: [Point; 3], contours: &[Contour]) -> bool {
    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
    let near =
        contours.iter().flatten().map(|vertex| vertex.at).filter(|at| at.cmpge(min).all() && at.cmple(max).all());
    let inside =
        near.filter(|&at| at != a && at != c && turn(a, b, at) >= 0 && turn(b, c, at) >= 0 && turn(c, a, at) >= 0);
    a != c && inside.count() == 1
}
