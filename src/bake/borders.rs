//! Traces the borders between area types within each region, and straightens their staircases.
//!
//! A border is drawn once for the floor on both its sides, so it may move either way, by less than a cell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::contours::{Drawing, is_tooth};
use super::regions::Regions;
use crate::common::area::AreaType;
use crate::common::geometry::{Point, ring_pairs, turn};
use crate::grid::Side;

/// A line from one junction to another, or round to where it began.
#[derive(Clone)]
pub(super) struct Border {
    /// In cells.
    pub(super) points: Vec<Point>,
    /// What lies to its left, and to its right.
    pub(super) areas: [AreaType; 2],
}

/// A cell corner within a region.
type Corner = (u32, Point);

pub(super) fn trace(regions: &Regions, drawings: &mut [Drawing]) {
    // Each is one side of a cell, with the lesser area type on its left.
    let mut dashes: Vec<(Corner, Point, [AreaType; 2])> = Vec::new();
    let has_areas = regions.nodes.iter().any(|node| node.area != AreaType::GROUND);
    for (number, node) in (0..).zip(&regions.nodes).filter(|_| has_areas) {
        for side in Side::ALL {
            let beyond = regions.inward_neighbour(number, side).map(|other| regions.area(other));
            let [from, to] = [side, side.left()].map(|end| (node.cell + end.first_corner()).as_i64vec2());
            dashes.extend(
                beyond.filter(|&area| area > node.area).map(|area| ((node.region, from), to, [node.area, area])),
            );
        }
    }
    let mut leaving: FxHashMap<Corner, usize> = FxHashMap::default();
    let mut degrees: FxHashMap<Corner, u32> = FxHashMap::default();
    for (dash, &(from, to, _)) in dashes.iter().enumerate() {
        leaving.insert(from, dash);
        [from, (from.0, to)].into_iter().for_each(|end| *degrees.entry(end).or_default() += 1);
    }
    let on_contours = (0..).zip(&*drawings).flat_map(|(region, drawing)| {
        drawing.contours.iter().flatten().filter(|vertex| vertex.is_junction).map(move |vertex| (region, vertex.at))
    });
    let meetings = degrees.iter().filter(|&(_, &degree)| degree != 2).map(|(&corner, _)| corner);
    let junctions: FxHashSet<Corner> = on_contours.chain(meetings).collect();

    let mut is_traced = vec![false; dashes.len()];
    let from_junctions = (0..dashes.len()).filter(|&dash| junctions.contains(&dashes[dash].0));
    for first in from_junctions.chain(0..dashes.len()) {
        let ((region, start), _, areas) = dashes[first];
        let mut points = vec![start];
        let mut next = Some(first);
        while let Some(dash) = next.filter(|&dash| !std::mem::replace(&mut is_traced[dash], true)) {
            let to = dashes[dash].1;
            if matches!(points[..], [.., before, last] if turn(before, last, to) == 0) {
                points.pop();
            }
            points.push(to);
            next = leaving.get(&(region, to)).copied().filter(|_| !junctions.contains(&(region, to)));
        }
        if points.len() > 1 {
            drawings[region as usize].borders.push(Border { points, areas });
        }
    }
}

/// Drops the vertices of one border that are only the teeth of a staircase.
pub(super) fn straighten(drawing: &mut Drawing, index: usize) {
    let raw = drawing.borders[index].points.clone();
    let mut kept: Vec<usize> = (0..raw.len()).collect();
    let mut place = 1;
    while place + 1 < kept.len() {
        let pocket @ [before, _, after] = [place - 1, place, place + 1].map(|place| raw[kept[place]]);
        let is_straight = raw[kept[place - 1]..kept[place + 1]].iter().all(|&point| is_tooth(before, after, point));
        if is_straight && drawing.is_empty(pocket) && !has_line(drawing, before, after) {
            kept.remove(place);
            drawing.borders[index].points.remove(place);
            place = (place - 1).max(1);
        } else {
            place += 1;
        }
    }
}

fn has_line(drawing: &Drawing, a: Point, b: Point) -> bool {
    let contours = drawing.contours.iter().flat_map(|contour| ring_pairs(contour)).map(|(from, to)| [from.at, to.at]);
    let borders = drawing.borders.iter().flat_map(|border| border.points.array_windows().copied());
    contours.chain(borders).any(|line| line == [a, b] || line == [b, a])
}
