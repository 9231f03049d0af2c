//! Turns a scene's NPCs into a level's, and their behaviours back again.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::builder::{Builder, named};
use super::format;
use super::format::Scene;
use super::values::{Hour, Number, Positive, Stop, rounded, triple, vec2, vec3};
use crate::common::files::limits::MAX_NAME;
use crate::common::files::{Fault, limits};
use crate::common::filter::Filter;
use crate::level::{Npc, Route};

const DEFAULT_SPEED: f32 = 2.0;
const MAX_NPCS: usize = 100_000;

/// Of all routes together. Each of an entry's NPCs has its own copy.
const MAX_STOPS: usize = 2_000_000;

impl format::Npc {
    pub(super) fn head_count(&self) -> usize {
        self.count.map_or(1, |count| count.0 as usize)
    }

    /// Each one's name, with its offset from where they all start. They lie as the seeds of a sunflower do, which
    /// keeps them evenly apart.
    pub(super) fn members(&self) -> impl Iterator<Item = (String, Vec3)> {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let count = self.head_count() as f32;
        let spread = self.spread.map_or(0.8 * count.sqrt(), f32::from);
        (0..self.head_count()).map(move |member| {
            if self.count.is_none() {
                return (self.name.clone(), Vec3::ZERO);
            }
            let offset =
                Vec2::from_angle(GOLDEN_ANGLE * member as f32) * spread * ((member as f32 + 0.5) / count).sqrt();
            (format!("{} {}", self.name, member + 1), Vec3::new(rounded(offset.x), 0.0, rounded(offset.y)))
        })
    }
}

impl Builder<'_, '_> {
    pub(super) fn npcs(&self) -> Result<Vec<Npc>, Fault> {
        let entries = &self.scene.npcs;
        let count = entries.iter().map(format::Npc::head_count).sum();
        limits::check(count, MAX_NPCS, "NPCs").map_err(|fault| fault.about_field("npcs"))?;
        for entry in entries {
            limits::check(entry.name.len(), MAX_NAME, "bytes in an NPC's name")
                .map_err(|fault| fault.about(&entry.name))?;
        }
        let names: Vec<String> = entries.iter().flat_map(|entry| entry.members().map(|(name, _)| name)).collect();
        // If two have one name, it means the first.
        let numbers: BTreeMap<String, usize> =
            names.into_iter().enumerate().rev().map(|(number, name)| (name, number)).collect();
        let (mut npcs, mut stops) = (Vec::new(), 0);
        for entry in entries {
            let npc = self.npc(entry, &numbers).map_err(|fault| fault.about(&entry.name))?;
            stops += entry.head_count() * npc.route.points().len();
            limits::check(stops, MAX_STOPS, "stops on the NPCs' routes").map_err(|fault| fault.about(&entry.name))?;
            npcs.extend(entry.members().map(|(name, offset)| Npc { name, start: npc.start + offset, ..npc.clone() }));
        }
        Ok(npcs)
    }

    fn npc(&self, npc: &format::Npc, numbers: &BTreeMap<String, usize>) -> Result<Npc, Fault> {
        let what = format!("the route of the NPC {:?}", npc.name);
        let other = |name: &str| {
            numbers
                .get(name)
                .copied()
                .ok_or_else(|| Fault::new(format!("{what} names {name:?}, but no NPC is called that")).about(name))
        };
        let route = match &npc.route {
            format::Route::Stand => Route::Stand,
            format::Route::Patrol(stops) => Route::Patrol(self.points(stops, 1, &what)?),
            format::Route::Loop(stops) => Route::Loop(self.points(stops, 1, &what)?),
            format::Route::Wander { around, radius } => Route::Wander { around: self.point(around)?, radius: radius.0 },
            format::Route::Schedule(times) => {
                let (hours, stops): (Vec<f32>, Vec<Stop>) =
                    times.iter().map(|(hour, stop)| (hour.0, stop.clone())).unzip();
                Route::Schedule(hours.into_iter().zip(self.points(&stops, 1, &what)?).collect())
            }
            format::Route::Chase(name) => Route::Chase(other(name)?),
            format::Route::Escort(name) => Route::Escort(other(name)?),
            format::Route::Formation { leader, slot } => Route::Formation { leader: other(leader)?, slot: vec2(*slot) },
            format::Route::Cover { from, radius } => Route::Cover { threat: other(from)?, radius: radius.0 },
        };
        let start = npc.at.as_ref().map(|at| self.point(at)).transpose()?.or(route.points().first().copied());
        let size = npc.size.as_ref().map(|name| named("size", name, &self.scene.settings.other_sizes)).transpose()?;
        let forbidding = |filter: Filter, name: &String| Ok(filter.forbidding(self.area(name)?));
        let filter = npc.forbid.iter().try_fold(self.filter(&npc.costs)?, forbidding)?;
        Ok(Npc {
            name: npc.name.clone(),
            colour: self.colour(npc.colour.as_deref())?,
            speed: npc.speed.map_or(DEFAULT_SPEED, f32::from),
            start: start.ok_or_else(|| Fault::new(format!("{what} has no points, so the NPC needs an `at`")))?,
            route,
            size: size.map(|size| size.or(self.level.settings.agent)),
            filter: npc.without_links.iter().copied().fold(filter, Filter::without_links),
            is_player: npc.player,
        })
    }
}

impl Scene {
    /// A point that is one of the places keeps its name.
    pub(super) fn stop(&self, point: Vec3) -> Stop {
        let place = self.places.iter().find(|&(_, &place)| vec3(place) == point);
        place.map_or(Stop::Point(triple(point)), |(name, _)| Stop::Place(name.clone()))
    }

    pub(super) fn route(&self, route: Route, npcs: &[Npc]) -> format::Route {
        use crate::level::Behaviour::*;

        let stops = |points: Vec<Vec3>| points.into_iter().map(|point| self.stop(point)).collect();
        match route.renamed(|other| Some(npcs.get(other)?.name.clone())) {
            Stand => format::Route::Stand,
            Patrol(points) => format::Route::Patrol(stops(points)),
            Loop(points) => format::Route::Loop(stops(points)),
            Wander { around, radius } => format::Route::Wander { around: self.stop(around), radius: Positive(radius) },
            Schedule(times) => {
                format::Route::Schedule(times.into_iter().map(|(hour, place)| (Hour(hour), self.stop(place))).collect())
            }
            Chase(name) => format::Route::Chase(name),
            Escort(name) => format::Route::Escort(name),
            Formation { leader, slot } => format::Route::Formation { leader, slot: (Number(slot.x), Number(slot.y)) },
            Cover { threat, radius } => format::Route::Cover { from: threat, radius: Positive(radius) },
        }
    }
}
