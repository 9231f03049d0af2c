//! Builds a level's NPCs from a scene's entries, and converts an edited route back into an entry.

use std::collections::BTreeMap;

use glam::Vec3;

use super::builder::Builder;
use super::schema::{self, Scene};
use super::values::{Hour, Number, Positive, Stop, look_up, rounded, triple, vec2, vec3};
use crate::common::files::limits::{MAX_NAME_BYTES, MAX_NPCS, MAX_STOPS};
use crate::common::files::{Fault, limits};
use crate::common::filter::Filter;
use crate::common::math::direction;
use crate::level_types::{Npc, Route};

/// In metres a second: a brisk walk.
const DEFAULT_SPEED: f32 = 2.0;

/// The default radius of a group, in metres, over the square root of its size. It gives each member 2 m².
const DEFAULT_SPREAD: f32 = 0.8;

/// The turn from one member of a group to the next, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

impl schema::Npc {
    /// One entry in the file can stand for a group of NPCs.
    pub(super) fn member_count(&self) -> usize {
        self.count.map_or(1, |count| count.0 as usize)
    }

    /// Each member's name, and its offset from the group's start. A sunflower spiral keeps the members evenly apart.
    fn members(&self) -> impl Iterator<Item = (String, Vec3)> {
        let count = self.member_count() as f32;
        let spread = self.spread.map_or(DEFAULT_SPREAD * count.sqrt(), f32::from);
        (0..self.member_count()).map(move |member| {
            if self.count.is_none() {
                return (self.name.clone(), Vec3::ZERO);
            }
            let offset = direction(GOLDEN_ANGLE * member as f32) * spread * ((member as f32 + 0.5) / count).sqrt();
            (format!("{} {}", self.name, member + 1), Vec3::new(rounded(offset.x), 0.0, rounded(offset.y)))
        })
    }
}

impl Builder<'_> {
    pub(super) fn npcs(&self) -> Result<Vec<Npc>, Fault> {
        let entries = &self.scene.npcs;
        let count = entries.iter().map(schema::Npc::member_count).sum();
        limits::check(count, MAX_NPCS, "NPCs").map_err(|fault| fault.at_field("npcs"))?;
        for entry in entries {
            limits::check(entry.name.len(), MAX_NAME_BYTES, "bytes in an NPC's name")
                .map_err(|fault| fault.at_name(&entry.name))?;
        }
        let names: Vec<String> = entries.iter().flat_map(|entry| entry.members().map(|(name, _)| name)).collect();
        // A name that two NPCs share refers to the first.
        let numbers: BTreeMap<String, usize> =
            names.into_iter().enumerate().rev().map(|(number, name)| (name, number)).collect();
        let (mut npcs, mut stops) = (Vec::new(), 0);
        for entry in entries {
            let npc = self.npc(entry, &numbers).map_err(|fault| fault.at_name(&entry.name))?;
            stops += entry.member_count() * npc.route.points().len();
            limits::check(stops, MAX_STOPS, "stops on the NPCs' routes").map_err(|fault| fault.at_name(&entry.name))?;
            npcs.extend(entry.members().map(|(name, offset)| Npc { name, start: npc.start + offset, ..npc.clone() }));
        }
        Ok(npcs)
    }

    /// `numbers` gives the index of each NPC by its name.
    fn npc(&self, npc: &schema::Npc, numbers: &BTreeMap<String, usize>) -> Result<Npc, Fault> {
        let what = format!("the route of the NPC {:?}", npc.name);
        let unknown = |name: &str| Fault::new(format!("{what} names {name:?}, but no NPC is called that"));
        let other = |name: &str| numbers.get(name).copied().ok_or_else(|| unknown(name).at_name(name));
        let route = match &npc.route {
            schema::Route::Stand => Route::Stand,
            schema::Route::Patrol(stops) => Route::Patrol(self.points(stops, 1, &what)?),
            schema::Route::Loop(stops) => Route::Loop(self.points(stops, 1, &what)?),
            schema::Route::Wander { around, radius } => Route::Wander { around: self.point(around)?, radius: radius.0 },
            schema::Route::Schedule(times) => {
                let (hours, stops): (Vec<f32>, Vec<Stop>) =
                    times.iter().map(|(hour, stop)| (hour.0, stop.clone())).unzip();
                Route::Schedule(hours.into_iter().zip(self.points(&stops, 1, &what)?).collect())
            }
            schema::Route::Chase(name) => Route::Chase(other(name)?),
            schema::Route::Escort(name) => Route::Escort(other(name)?),
            schema::Route::Formation { leader, slot } => Route::Formation { leader: other(leader)?, slot: vec2(*slot) },
            schema::Route::Cover { from, radius } => Route::Cover { threat: other(from)?, radius: radius.0 },
        };
        let start = npc.at.as_ref().map(|at| self.point(at)).transpose()?.or(route.points().first().copied());
        let size = npc.size.as_ref().map(|name| look_up("size", name, &self.scene.settings.other_sizes)).transpose()?;
        let forbidding = |filter: Filter, name: &String| Ok(filter.forbidding(self.area(name)?));
        let filter = npc.forbid.iter().try_fold(self.filter(&npc.costs)?, forbidding)?;
        let filter = npc.without_links.iter().copied().fold(filter, Filter::without_links);
        Ok(Npc {
            name: npc.name.clone(),
            colour: self.colour(&npc.colour)?,
            speed: npc.speed.map_or(DEFAULT_SPEED, f32::from),
            start: start.ok_or_else(|| Fault::new(format!("{what} has no points, so the NPC needs an `at`")))?,
            route,
            size: size.map(|size| size.or(self.level.settings.agent)),
            filter: npc.keys.iter().copied().fold(filter, Filter::with_key),
            is_player: npc.player,
            priority: npc.priority,
            holds_ground: npc.holds_ground,
            stop_distance: npc.stop_distance.0,
        })
    }
}

impl Scene {
    /// A point as the file should have it: by name, if it is one of the scene's places.
    pub(super) fn stop(&self, point: Vec3) -> Stop {
        let place = self.places.iter().find(|&(_, &place)| vec3(place) == point);
        place.map_or(Stop::Point(triple(point)), |(name, _)| Stop::Place(name.clone()))
    }

    pub(super) fn route(&self, route: Route, npcs: &[Npc]) -> schema::Route {
        use crate::level_types::Behaviour::*;

        let stops = |points: Vec<Vec3>| points.into_iter().map(|point| self.stop(point)).collect();
        match route.renamed(|other| Some(npcs.get(other)?.name.clone())) {
            Stand => schema::Route::Stand,
            Patrol(points) => schema::Route::Patrol(stops(points)),
            Loop(points) => schema::Route::Loop(stops(points)),
            Wander { around, radius } => schema::Route::Wander { around: self.stop(around), radius: Positive(radius) },
            Schedule(times) => {
                schema::Route::Schedule(times.into_iter().map(|(hour, place)| (Hour(hour), self.stop(place))).collect())
            }
            Chase(name) => schema::Route::Chase(name),
            Escort(name) => schema::Route::Escort(name),
            Formation { leader, slot } => schema::Route::Formation { leader, slot: (Number(slot.x), Number(slot.y)) },
            Cover { threat, radius } => schema::Route::Cover { from: threat, radius: Positive(radius) },
        }
    }
}
