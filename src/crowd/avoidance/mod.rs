//! Local avoidance. `grid` finds each body's neighbours, `velocity` chooses a way among them, and `contacts` limits the
//! move so that nobody is walked into.

mod body;
mod contacts;
mod grid;
mod orca;
mod rank;
mod velocity;

use glam::DVec2;

pub(super) use body::{Body, Move, Presence, Surroundings};
pub(super) use contacts::ALLOWED as ALLOWED_OVERLAP;
pub(super) use grid::{Disc, DiscGrid};
pub(super) use rank::{Rank, Role};

use super::terrain::{Ground, Terrain};
use super::{CrowdSettings, threads};
use crate::crowd::scales::LOOKAHEAD;
use contacts::Contacts;

/// The most others that a body steers round. They are the nearest.
const MOST_NEIGHBOURS: usize = 8;

/// All the bodies of one step, and their moves. It is kept from step to step for its memory.
#[derive(Default)]
pub(super) struct Avoidance {
    pub(super) settings: CrowdSettings,
    /// One for each slot, and then the reservations.
    pub(super) bodies: Vec<Body>,
    discs: Vec<Disc>,
    grid: DiscGrid,
    /// In the grid's order, so that threads work on separate parts of the level.
    sorted_moves: Vec<Move>,
    /// The move of each body that is present.
    pub(super) moves: Vec<Move>,
    /// The index of each body in the grid's order.
    places: Vec<u32>,
    /// Of the fastest body, in metres a second.
    top_speed: f64,
}

impl Avoidance {
    pub(super) fn sort_bodies(&mut self) {
        self.discs.clear();
        let mut total_range = 0.0;
        self.top_speed = 0.0;
        for (index, body) in (0..).zip(&self.bodies).filter(|(_, body)| body.presence != Presence::Absent) {
            // No storey has a phantom on it.
            let heights = if body.presence == Presence::Phantom { [f32::INFINITY; 2] } else { body.heights };
            self.discs.push(Disc { at: body.at, radius: body.radius as f32, heights, index });
            total_range += f64::from(body.range) + body.radius;
            self.top_speed = self.top_speed.max(body.top_speed);
        }
        self.grid.fill(&self.discs, total_range / self.discs.len().max(1) as f64);
        self.places.clear();
        self.places.resize(self.bodies.len(), u32::MAX);
        (0..).zip(self.grid.discs()).for_each(|(place, disc)| self.places[disc.index as usize] = place);
    }

    pub(super) fn choose_moves(&mut self, terrain: &Terrain, seconds: f64) {
        let mut sorted = std::mem::take(&mut self.sorted_moves);
        sorted.resize(self.grid.discs().len(), Move::default());
        threads::for_each(&mut sorted, |place, own, _: &mut Vec<()>| {
            *own = self.choose_move(&self.grid.discs()[place], terrain, seconds);
        });
        // In a loop that does nothing else, many of these scattered reads are under way at once.
        self.moves.resize(self.bodies.len(), Move::default());
        threads::for_each(&mut self.moves, |body, own, _: &mut Vec<()>| {
            *own = *sorted.get(self.places[body] as usize).unwrap_or(own);
        });
        self.sorted_moves = sorted;
    }

    /// Shows `visit` each body of another agent whose edge is within `reach` of a body's centre.
    #[inline]
    pub(super) fn visit_near<'a>(&'a self, body: &Body, reach: f64, mut visit: impl FnMut(&'a Body, f64)) {
        if body.presence != Presence::Phantom {
            self.grid.visit_near(body.at, body.heights, reach, |disc, distance_squared| {
                let other = &self.bodies[disc.index as usize];
                if other.slot != body.slot {
                    visit(other, distance_squared);
                }
            });
        }
    }

    /// The bodies that one steers round, the nearest first.
    pub(super) fn neighbours<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = &'a Body> {
        let mut nearest = Nearest::round(body);
        self.visit_near(body, body.range.into(), |other, distance_squared| nearest.offer(other, distance_squared));
        nearest.bodies.into_iter().take(nearest.count)
    }

    #[inline]
    fn choose_move(&self, disc: &Disc, terrain: &Terrain, seconds: f64) -> Move {
        let body = &self.bodies[disc.index as usize];
        if body.role == Role::Fixed || body.presence == Presence::Reservation {
            return Move { to: body.at, spot: body.spot, range: body.range, ..Move::default() };
        }
        let (mut contacts, mut nearest) = (Contacts::default(), Nearest::round(body));
        let reach = (body.radius + (body.top_speed + self.top_speed) * seconds).max(body.range.into());
        self.visit_near(body, reach, |other, distance_squared| {
            nearest.offer(other, distance_squared);
            if distance_squared < (body.radius + other.radius + (body.top_speed + other.top_speed) * seconds).powi(2) {
                contacts.add(body, other, seconds);
            }
        });
        let neighbours = &nearest.bodies[..nearest.count];
        let mut ground = terrain.ground(body.footing);
        let (desired, inherited) = velocity::choose(body, neighbours, &mut ground, &self.settings);
        let wanted = body.velocity.move_towards(desired, f64::from(body.acceleration) * seconds);
        let (to, spot, velocity) = contacts.advance(body, wanted, &mut ground, seconds);
        let was_hindered = desired != body.preferred || (contacts.are_any() && to != body.at);

        // In a dense crowd the nearest few are close, so the next search need not go far.
        let farthest = neighbours.get(MOST_NEIGHBOURS - 1).map_or(f64::INFINITY, |last| body.at.distance(last.at));
        // Two close in from both sides, so each need only look as far as it walks in half the horizon.
        let foresight = self.settings.horizon / 2.0;
        let range = farthest.min(body.radius + body.top_speed * foresight).min(body.radius * LOOKAHEAD) as f32;
        Move {
            to,
            spot,
            velocity,
            desired,
            inherited,
            range,
            was_hindered,
            surroundings: survey(body, neighbours, &mut ground),
        }
    }
}

/// The nearest bodies that one heeds, of those that have been offered so far, in order.
struct Nearest<'a> {
    own: &'a Body,
    bodies: [&'a Body; MOST_NEIGHBOURS],
    squared_distances: [f64; MOST_NEIGHBOURS],
    count: usize,
}

impl<'a> Nearest<'a> {
    #[inline]
    fn round(body: &'a Body) -> Self {
        Self { own: body, bodies: [body; _], squared_distances: [f64::INFINITY; _], count: 0 }
    }

    #[inline]
    fn offer(&mut self, body: &'a Body, distance_squared: f64) {
        let mut place = self.count.min(MOST_NEIGHBOURS - 1);
        if (distance_squared < self.squared_distances[place]) & self.own.heeds(body, distance_squared) {
            while place > 0 && distance_squared < self.squared_distances[place - 1] {
                (self.bodies[place], self.squared_distances[place]) =
                    (self.bodies[place - 1], self.squared_distances[place - 1]);
                place -= 1;
            }
            (self.bodies[place], self.squared_distances[place]) = (body, distance_squared);
            self.count = (self.count + 1).min(MOST_NEIGHBOURS);
        }
    }
}

#[inline]
fn survey(body: &Body, neighbours: &[&Body], ground: &mut Ground) -> Surroundings {
    if body.role == Role::Resting {
        let is_walking = |other: &&Body| other.role >= Role::Walking && other.desired != DVec2::ZERO;
        return Surroundings { has_traffic: neighbours.iter().any(is_walking), ..Surroundings::default() };
    }
    let mut found = Surroundings::default();
    if !body.insists && neighbours.iter().all(|other| other.role == Role::Walking) {
        return found;
    }
    for other in neighbours.iter().filter(|other| other.presence == Presence::Solid) {
        let (offset, is_touching) = (other.at - body.at, body.touches(other));
        if body.insists && (is_touching || Some(other.rank) == body.rank.inherited()) {
            let is_blocking = offset.dot(body.preferred) > 0.0
                && (body.is_stuck || !(body.is_behind(other) || body.shares_end_with(other)));
            found.blocker = found.blocker.or(is_blocking.then_some(other.slot));
        }
        found.meets_gathering |= is_touching && body.is_bound_for(other);
    }
    found.is_in_single_file =
        found.meets_gathering && body.spot.is_some_and(|spot| ground.measure(spot, body.radius).1);
    found
}
