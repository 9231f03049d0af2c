//! Traces and simplifies the borders between area types within each region.
//!
//! The floor on both sides shares one border. So unlike a wall, a border may move either way, by less than a cell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{AreaBorder, RegionOutline, is_near_chord};
use super::regions::Regions;
use crate::common::area::AreaType;
use crate::common::geometry::{Point, ring_pairs, turn};
use crate::grid::Side;

/// A region's number, and a cell corner in that region.
type Corner = (u32, Point);

pub(crate) fn trace(regions: &Regions, outlines: &mut [RegionOutline]) {
    if regions.nodes.iter().all(|node| node.area == AreaType::GROUND) {
        return;
    }
    // Each edge is one side of a cell, with the lesser area type on its left.
    let mut edges: Vec<(Corner, Point, [AreaType; 2])> = Vec::new();
    for (number, node) in (0..).zip(&regions.nodes) {
        for side in Side::ALL {
            let beyond = regions.neighbour_in_region(number, side).map(|other| regions.area(other));
            let [from, to] = [side, side.left()].map(|end| (node.cell + end.first_corner()).as_i64vec2());
            edges.extend(
                beyond.filter(|&area| area > node.area).map(|area| ((node.region, from), to, [node.area, area])),
            );
        }
    }
    let mut leaving: FxHashMap<Corner, usize> = FxHashMap::default();
    let mut degrees: FxHashMap<Corner, u32> = FxHashMap::default();
    for (edge, &(from, to, _)) in edges.iter().enumerate() {
        leaving.insert(from, edge);
        [from, (from.0, to)].into_iter().for_each(|end| *degrees.entry(end).or_default() += 1);
    }
    let on_contours = (0..).zip(&*outlines).flat_map(|(region, outline)| {
        outline.contours.iter().flatten().filter(|vertex| vertex.is_junction).map(move |vertex| (region, vertex.at))
    });
    let meetings = degrees.iter().filter(|&(_, &degree)| degree != 2).map(|(&corner, _)| corner);
    let junctions: FxHashSet<Corner> = on_contours.chain(meetings).collect();

    let mut is_traced = vec![false; edges.len()];
    let from_junctions = (0..edges.len()).filter(|&edge| junctions.contains(&edges[edge].0));
    for first in from_junctions.chain(0..edges.len()) {
        let ((region, start), _, areas) = edges[first];
        let mut points = vec![start];
        let mut next = Some(first);
        while let Some(edge) = next.filter(|&edge| !std::mem::replace(&mut is_traced[edge], true)) {
            let to = edges[edge].1;
            if matches!(points[..], [.., before, last] if turn(before, last, to) == 0) {
                points.pop();
            }
            points.push(to);
            next = leaving.get(&(region, to)).copied().filter(|_| !junctions.contains(&(region, to)));
        }
        if points.len() > 1 {
            outlines[region as usize].area_borders.push(AreaBorder { points, areas });
        }
    }
}

/// Removes the vertices of one border that only make a slanted line into a staircase.
pub(crate) fn simplify(outline: &mut RegionOutline, index: usize) {
    let raw = outline.area_borders[index].points.clone();
    let mut kept: Vec<usize> = (0..raw.len()).collect();
    let mut position = 1;
    while position + 1 < kept.len() {
        let triangle @ [before, _, after] = [position - 1, position, position + 1].map(|position| raw[kept[position]]);
        let is_straight =
            raw[kept[position - 1]..kept[position + 1]].iter().all(|&point| is_near_chord(before, after, point));
        if is_straight && outline.is_ear(triangle) && !has_line(outline, before, after) {
            kept.remove(position);
            outline.area_borders[index].points.remove(position);
            position = (position - 1).max(1);
        } else {
            position += 1;
        }
    }
}

fn has_line(outline: &RegionOutline, a: Point, b: Point) -> bool {
    let contours = outline.contours.iter().flat_map(|contour| ring_pairs(contour)).map(|(from, to)| [from.at, to.at]);
    let area_borders = outline.area_borders.iter().flat_map(|border| border.points.array_windows().copied());
    contours.chain(area_borders).any(|line| line == [a, b] || line == [b, a])
}
