//! A path, and how far along it an agent has come.
//!
//! An agent heads for one waypoint at a time, from wherever the crowd has jostled it to. It does not go back to the
//! line between them, or everyone on one route would fight for that line.

use std::sync::Arc;

use glam::{DVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::blockers::Blocker;
use super::plan_view;
use super::scales::{LOOKAHEAD, NEARBY};
use super::terrain::Ground;
use crate::common::area::AreaTypes;
use crate::common::filter::Filter;
use crate::common::link::LinkKind;
use crate::mesh::MeshLocation;
use crate::pathfinder::{LinkCrossing, Path, Pathfinder};
use crate::world::Costs;

/// A clone shares the path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Follower {
    #[serde(serialize_with = "save_course", deserialize_with = "restore_course")]
    course: Arc<Course>,
    /// The waypoint that it is heading for. It is past the last once the path is finished.
    next: u32,
    /// Copies of what each step needs. The course is elsewhere in memory, and is slow to reach in a large crowd.
    target: Option<(Vec3, Leg)>,
    end: Vec3,
    /// The index of the first waypoint after the last link.
    last_run: u32,
    /// Whether it has been put off its line since it last made sure that it can see its waypoint.
    pub(super) is_astray: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Course {
    path: Path,
    /// The line that is really walked, if that is not the path's own.
    shortened: Option<Box<[Vec3]>>,
    legs: Box<[Leg]>,
}

fn save_course<Format: Serializer>(course: &Arc<Course>, format: Format) -> Result<Format::Ok, Format::Error> {
    Course::serialize(course, format)
}

fn restore_course<'de, Format: Deserializer<'de>>(format: Format) -> Result<Arc<Course>, Format::Error> {
    Course::deserialize(format).map(Arc::new)
}

/// What is known of one waypoint.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Leg {
    /// How far it is from the end.
    pub(super) remaining: f32,
    /// The kind of link that takes off from it.
    pub(super) link: Option<LinkKind>,
    /// The areas that are dearer than any on the way to it.
    avoided: AreaTypes,
}

impl Follower {
    /// `None` if the path has no waypoints.
    pub(super) fn new(path: Path, pathfinder: &Pathfinder, filter: &Filter) -> Option<Self> {
        path.waypoints.first()?;
        let ends = path.links.iter().map(|link| link.takeoff + 1).chain([path.waypoints.len()]);
        let runs = ends.scan(0, |start, end| Some(path.waypoints[std::mem::replace(start, end)..end].to_vec()));
        let mut runs: Vec<Vec<Vec3>> = runs.collect();
        if path.algorithm.moves_cell_by_cell() && !pathfinder.options().smooth {
            let cell_size = pathfinder.world().settings().cell_size();
            bypass_first_centre(&mut runs[0], cell_size);
            let last = runs.last_mut()?;
            last.reverse();
            bypass_first_centre(last, cell_size);
            last.reverse();
        }
        let kinds = path.links.iter().map(|link| Some(link.kind)).chain([None]);
        let legs = runs.iter().zip(kinds).flat_map(|(run, kind)| {
            (1..=run.len()).map(move |count| Leg { link: kind.filter(|_| count == run.len()), ..Leg::default() })
        });
        let (mut legs, waypoints): (Box<[_]>, _) = (legs.collect(), runs.concat());
        let (world, costs) = (pathfinder.world(), Costs::new(pathfinder.world(), filter));
        for (place, &[from, to]) in waypoints.array_windows().enumerate().rev() {
            legs[place].remaining = legs[place + 1].remaining + from.xz().distance(to.xz());
            if legs[place].link.is_none() {
                legs[place + 1].avoided = costs.avoided_between(world, [from, to]);
            }
        }
        legs[0].avoided = legs.get(1).map_or(costs.dearer_than(1.0), |leg| leg.avoided);
        let next = u32::from(waypoints.len() > 1 && legs[0].link.is_none());
        let last_run = (waypoints.len() - runs.last()?.len()) as u32;
        let (end, target) = (*waypoints.last()?, Some((waypoints[next as usize], legs[next as usize])));
        let shortened = (waypoints != path.waypoints).then(|| waypoints.into());
        Some(Self { course: Course { path, shortened, legs }.into(), next, target, end, last_run, is_astray: false })
    }

    fn head_for(&mut self, next: u32) {
        self.next = next;
        self.target = self.waypoints_ahead().first().copied().zip(self.legs_ahead().first().copied());
    }

    pub(crate) fn path(&self) -> &Path {
        &self.course.path
    }

    #[inline]
    fn waypoints(&self) -> &[Vec3] {
        self.course.shortened.as_deref().unwrap_or(&self.course.path.waypoints)
    }

    #[cfg(feature = "bevy")]
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.course, &other.course) && self.next == other.next
    }

    #[inline]
    pub(super) fn is_finished(&self) -> bool {
        self.target.is_none()
    }

    /// Whether it is under way, with no link before the end.
    #[inline]
    pub(super) fn is_on_last_run(&self) -> bool {
        self.next >= self.last_run && !self.is_finished()
    }

    pub(super) fn finish(&mut self) {
        self.head_for(self.course.legs.len() as u32);
    }

    #[inline]
    pub(super) fn end(&self) -> Vec3 {
        self.end
    }

    #[inline]
    pub(crate) fn waypoints_ahead(&self) -> &[Vec3] {
        &self.waypoints()[self.next as usize..]
    }

    #[inline]
    pub(super) fn legs_ahead(&self) -> &[Leg] {
        &self.course.legs[self.next as usize..]
    }

    #[inline]
    pub(super) fn remaining(&self, at: DVec2) -> f64 {
        self.target.map_or(0.0, |(waypoint, leg)| at.distance(plan_view(waypoint)) + f64::from(leg.remaining))
    }

    /// The areas that the path keeps out of here for their cost. Near a waypoint, an agent may be on either leg.
    pub(super) fn avoided(&self) -> AreaTypes {
        let legs = &self.course.legs;
        let [last, next] =
            [self.next.max(1) - 1, self.next].map(|leg| legs[(leg as usize).min(legs.len() - 1)].avoided);
        last.intersection(next)
    }

    /// The waypoints up to the next link or the end, where it must stop.
    #[inline]
    pub(super) fn run_ahead(&self) -> impl Iterator<Item = Vec3> {
        let after = move |index: u32| Some((*self.waypoints().get(index as usize)?, self.course.legs[index as usize]));
        let (mut index, mut has_stopped) = (self.next, false);
        std::iter::from_fn(move || {
            let (point, leg) = if index == self.next { self.target } else { after(index) }.filter(|_| !has_stopped)?;
            (index, has_stopped) = (index + 1, leg.link.is_some());
            Some(point)
        })
    }

    /// The link that takes off from the next waypoint, with its ends.
    #[inline]
    pub(super) fn link_ahead(&self) -> Option<(LinkKind, [Vec3; 2])> {
        Some((self.target?.1.link?, *self.waypoints_ahead().first_chunk()?))
    }

    /// The link that takes off from one of the waypoints ahead.
    pub(super) fn link_from(&self, ahead: usize) -> Option<LinkCrossing> {
        self.legs_ahead()[ahead].link?;
        let before = self.course.legs[..self.next as usize + ahead].iter().filter(|leg| leg.link.is_some()).count();
        self.path().links.get(before).copied()
    }

    /// Moves on to the landing of the link ahead, and returns that link.
    pub(super) fn take_off(&mut self) -> Option<LinkCrossing> {
        let link = self.link_from(0);
        self.head_for(self.next + 1);
        link
    }

    /// The next waypoint and the one after it, if the next is a turn and not a stop.
    #[inline]
    fn turn_ahead(&self) -> Option<[Vec3; 2]> {
        self.target.filter(|(_, leg)| leg.link.is_none())?;
        self.waypoints_ahead().first_chunk().copied()
    }

    /// Passes the waypoints that are within `reach`, and those that it has swung round.
    #[inline]
    pub(super) fn advance(&mut self, at: DVec2, reach: f64, swing: f64) {
        let is_near = |(point, _): (Vec3, Leg)| at.distance_squared(plan_view(point)) <= reach.max(swing).powi(2);
        while self.target.is_some_and(is_near)
            && let Some([next, after]) = self.turn_ahead().map(|turn| turn.map(plan_view))
        {
            let is_within = |distance: f64| at.distance_squared(next) <= distance * distance;
            let has_swung_round = || {
                let before = plan_view(self.waypoints()[self.next.max(1) as usize - 1]);
                (at - next).dot((next - before).normalize_or_zero() + (after - next).normalize_or_zero()) > 0.0
            };
            if !(is_within(reach) || is_within(swing) && has_swung_round()) {
                return;
            }
            self.head_for(self.next + 1);
        }
    }

    /// Skips the waypoints that it has no need of. Returns whether it can go on, which is in doubt only if it `must_see`
    /// its waypoint. `scale` and `blockers` are the agent's.
    pub(super) fn find_way(
        &mut self,
        spot: MeshLocation,
        scale: f64,
        blockers: &[Blocker],
        must_see: bool,
        ground: &mut Ground,
    ) -> bool {
        let (at, before) = (ground.plan(spot), self.next);
        let is_near = |waypoint: Vec3| at.distance(plan_view(waypoint)) < NEARBY * scale;
        while let Some([next, after]) = self.turn_ahead()
            && (is_near(next) || must_see && self.next == before)
            && !blockers.iter().any(|blocker| blocker.is_between(at, plan_view(after)))
            && ground.sees(spot, after)
        {
            self.head_for(self.next + 1);
        }
        self.is_astray = self.next == before && self.turn_ahead().is_some();
        if self.next > before || !must_see || ground.can_head_for(spot, self.waypoints_ahead()[0], LOOKAHEAD * scale) {
            return true;
        }
        // It may only have been pushed back round the last corner. If that is out of its way, a new path will be
        // better.
        let Some(last) = (self.next as usize).checked_sub(1).filter(|&last| last > 0) else { return false };
        let (corner, next) = (self.waypoints()[last], plan_view(self.waypoints_ahead()[0]));
        let is_on_the_way = is_near(corner) && (next - plan_view(corner)).dot(plan_view(corner) - at) > 0.0;
        let goes_back = self.course.legs[last].link.is_none() && is_on_the_way && ground.sees(spot, corner);
        self.head_for(self.next - u32::from(goes_back));
        goes_back
    }
}

/// A path over cells begins by going to the centre of its own, which may be backwards. An agent that planned in every
/// frame would never get away. The next centre can be seen from anywhere in the cell, so it heads for that instead.
fn bypass_first_centre(waypoints: &mut Vec<Vec3>, cell_size: f32) {
    let cells_between = |a: Vec3, b: Vec3| (a - b).xz().abs().max_element() / cell_size;
    if let [start, centre, next, ..] = waypoints[..]
        && cells_between(start, centre) < 0.51
    {
        match cells_between(centre, next) {
            cells if cells > 1.01 => waypoints[1] = centre.lerp(next, 1.0 / cells),
            _ => drop(waypoints.remove(1)),
        }
    }
}
