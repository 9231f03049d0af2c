//! Traces the outline of each region's cells, and straightens its staircases.
//!
//! Straightening only ever cuts off an empty pocket of floor. It cannot eat into the clearance, close a passage or
//! cross another contour, and a shortest path never enters such a pocket. So paths on the mesh are exactly the shortest
//! over whole cells, wherever the tile borders fall.

use super::borders::Border;
use super::regions::{Link, Regions};
use super::{Rules, borders};
use crate::common::area::AreaType;
use crate::common::geometry::{Point, cross, turn};
use crate::grid::Side;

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
    /// Of the floor along that stretch.
    pub(super) area: AreaType,
    /// Whether a border between areas ends here.
    pub(super) is_junction: bool,
}

/// A closed loop with the region on its left.
pub(super) type Contour = Vec<ContourVertex>;

/// The lines that a region's polygons must not cross.
#[derive(Clone, Default)]
pub(super) struct Drawing {
    /// Its outline and its holes.
    pub(super) contours: Vec<Contour>,
    pub(super) borders: Vec<Border>,
}

impl Drawing {
    /// Whether no vertex but a triangle's own three lies in it or on it.
    pub(super) fn is_empty(&self, [a, b, c]: [Point; 3]) -> bool {
        let (min, max, hand) = (a.min(b).min(c), a.max(b).max(c), if turn(a, b, c) < 0 { -1 } else { 1 });
        let on_borders = self.borders.iter().flat_map(|border| &border.points).copied();
        let all = self.contours.iter().flatten().map(|vertex| vertex.at).chain(on_borders);
        let near = all.filter(|&at| at.cmpge(min).all() && at.cmple(max).all() && at != a && at != c);
        let inside =
            near.filter(|&at| [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| turn(from, to, at) * hand >= 0));
        a != c && inside.count() == 1
    }
}

/// Whether a point is as near to a chord as the corners of cells beside a straight line are. A wider detour is a real
/// feature.
pub(super) fn is_tooth(from: Point, to: Point, point: Point) -> bool {
    cross(point - from, to - from).abs() < (to - from).abs().element_sum()
}

/// A drawing for each region.
pub(super) fn trace(regions: &Regions, rules: &Rules) -> Vec<Drawing> {
    let mut traced = vec![[false; 4]; regions.nodes.len()];
    let mut drawings = vec![Drawing::default(); regions.count as usize];
    for node in 0..regions.nodes.len() as u32 {
        for side in Side::ALL {
            if regions.inward_neighbour(node, side).is_none() && !traced[node as usize][side as usize] {
                drawings[regions.region(node) as usize].contours.push(follow_border(
                    regions,
                    (node, side),
                    &mut traced,
                ));
            }
        }
    }
    borders::trace(regions, &mut drawings);
    for drawing in drawings.iter_mut().filter(|_| rules.straightens) {
        (0..drawing.contours.len()).for_each(|index| straighten(drawing, index));
        (0..drawing.borders.len()).for_each(|index| borders::straighten(drawing, index));
    }
    drawings
}

/// Turning left whenever it can, the walk never slips between two cells that touch only at a corner.
fn follow_border(regions: &Regions, first: (u32, Side), traced: &mut [[bool; 4]]) -> Contour {
    let is_wall = |node: u32, side: Side| regions.nodes[node as usize].links[side as usize] == Link::None;
    let mut contour = Vec::new();
    let (mut node, mut side) = first;
    while !std::mem::replace(&mut traced[node as usize][side as usize], true) {
        let before = (side, is_wall(node, side));
        let (area, ahead) = (regions.area(node), regions.inward_neighbour(node, side.left()));
        (node, side) = match ahead {
            None => (node, side.left()),
            Some(ahead) => regions.inward_neighbour(ahead, side).map_or((ahead, side), |round| (round, side.right())),
        };
        let is_junction = ahead.into_iter().chain([node]).any(|other| regions.area(other) != area);
        if is_junction || (side, is_wall(node, side)) != before {
            let at = (regions.nodes[node as usize].cell + side.first_corner()).as_i64vec2();
            contour.push(ContourVertex {
                at,
                beyond: if is_wall(node, side) { Beyond::Wall } else { Beyond::Seam(node, side) },
                area: regions.area(node),
                is_junction,
            });
        }
    }
    contour
}

/// Drops the vertices of one contour that are only the teeth of a staircase.
fn straighten(drawing: &mut Drawing, index: usize) {
    let raw = drawing.contours[index].clone();
    let count = raw.len();
    let is_fixed = |vertex: usize| {
        raw[vertex].is_junction
            || raw[vertex].beyond != Beyond::Wall
            || raw[(vertex + count - 1) % count].beyond != Beyond::Wall
    };
    let juts_out =
        |vertex: usize| turn(raw[(vertex + count - 1) % count].at, raw[vertex].at, raw[(vertex + 1) % count].at) < 0;
    // A shortcut between two such vertices spans a staircase, never the corner of a room or the end of a corridor.
    let is_anchor = |vertex: usize| is_fixed(vertex) || juts_out(vertex);

    let is_straight_line = |from: usize, to: usize| {
        let mut between = (1..).map(|step| (from + step) % count).take_while(|&vertex| vertex != to);
        between.all(|vertex| is_tooth(raw[from].at, raw[to].at, raw[vertex].at))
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
            && drawing.is_empty(pocket);
        if removable {
            kept.remove(place);
            drawing.contours[index].remove(place);
            (place, unchanged) = ((place + kept.len() - 1) % kept.len(), 0);
        } else {
            (place, unchanged) = ((place + 1) % kept.len(), unchanged + 1);
        }
    }
}
