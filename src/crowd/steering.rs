//! The velocity that an agent would choose if it were alone: along its path, and slow enough for what is coming.

use glam::DVec2;

use super::rides::Ride;
use super::scales::{CRAWL, LEEWAY, ROUNDING, SLOW};
use super::terrain::Terrain;
use super::{Agent, Control, plan_view};

/// The share of its acceleration that it counts on for braking. The rest corrects its course.
const BRAKING: f64 = 0.7;

/// In metres. With less, an agent's leeway would be lost in the rounding of its path.
const SMALLEST_SCALE: f64 = 0.07;

/// How exactly a character controller can be steered to a point, in metres.
const CONTROLLER_ERROR: f64 = 0.2;

impl Agent {
    /// In metres a second each second. A controller that lags is like a body that brakes weakly.
    fn braking(&self) -> f64 {
        match self.spec.control {
            Control::Steered { braking_time, .. } => self.top_speed() / f64::from(braking_time).max(1e-3),
            _ => BRAKING * f64::from(self.spec.acceleration),
        }
    }

    /// The radius that its distances are measured in. Even the slimmest agent needs some.
    pub(super) fn scale(&self) -> f64 {
        self.radius.max(SMALLEST_SCALE)
    }

    /// How near to a point is near enough, and how far it lets a corner swing it wide.
    pub(super) fn leeway(&self) -> f64 {
        LEEWAY * self.scale()
    }

    /// How near it can be brought to a point when it is jostled, or when the game's controller moves it.
    pub(super) fn rough_leeway(&self) -> f64 {
        self.radius.max(CONTROLLER_ERROR)
    }

    /// How far it goes before it can stop from its top speed.
    pub(super) fn braking_distance(&self) -> f64 {
        self.top_speed().powi(2) / (2.0 * self.braking().max(1.0))
    }

    /// Takes up where the game or a link has put it, and chooses the waypoint to head for.
    pub(super) fn follow_path(&mut self, terrain: &Terrain, may_look: bool, seconds: f64) {
        let is_steered = self.spec.control != Control::Crowd;
        if is_steered || self.is_carried() {
            self.follow_game(terrain, seconds);
        }
        self.fly(terrain, seconds);
        let (Some(spot), None) = (self.spot, &self.traversal) else { return };
        if self.costly != Default::default() {
            let own = terrain.of(self).world().mesh.polygons[spot.polygon].area;
            self.avoided = self.follower.as_ref().map_or(self.costly, |follower| follower.avoided()).without(own);
        }
        let (scale, leeway, footing) = (self.scale(), self.leeway(), self.footing());
        let Some(follower) = self.follower.as_mut().filter(|follower| !follower.is_finished()) else { return };
        let reach = if is_steered { leeway } else { ROUNDING } + self.velocity.length() * seconds;
        follower.advance(self.at, reach, if follower.is_astray { 0.0 } else { scale });
        // A wall that hides the waypoint matters only once it holds the agent up.
        let must_see = is_steered || !self.progress.is_calm();
        if (is_steered || may_look)
            && (follower.is_astray || must_see)
            && !follower.find_way(spot, scale, &self.blockers, must_see, &mut terrain.ground(footing))
        {
            self.reconsider();
        }
    }

    pub(super) fn preferred_velocity(&self, terrain: &Terrain, seconds: f64) -> DVec2 {
        if let Some(exit) = self.spot.filter(|_| self.is_escaping) {
            return ((terrain.under(self).plan(exit) - self.at) / seconds).clamp_length_max(self.top_speed());
        }
        if let Some(drive) = self.drive {
            return drive.clamp_length_max(self.top_speed());
        }
        if let Some(manoeuvre) = self.manoeuvre {
            return self.velocity_along(
                [manoeuvre.target].into_iter().chain(manoeuvre.next),
                self.top_speed(),
                seconds,
            );
        }
        match self.ride {
            Ride::Backing(direction) => return direction * self.top_speed() * SLOW,
            Ride::Waiting | Ride::Aboard | Ride::Leaving => return DVec2::ZERO,
            Ride::None | Ride::Approaching | Ride::Called => {}
        }
        let Some(follower) = self.follower.as_ref().filter(|follower| !follower.is_finished()) else {
            return DVec2::ZERO;
        };
        let cruising = self.top_speed() * self.pace;
        let room = match self.place_in_queue() {
            Some((Some(place), _)) if place.distance(self.at) < self.leeway() => return DVec2::ZERO,
            Some((Some(place), _)) => return self.velocity_along([place].into_iter(), cruising, seconds),
            Some((None, room)) => Some(room),
            None => (self.stop_distance() > 0.0 && follower.is_on_last_run())
                .then(|| follower.remaining(self.at) - self.stop_distance()),
        };
        let cruising =
            if self.passage.is_refused() { cruising } else { cruising * f64::from(1.0 - self.passage.slowing) };
        let limit = room.map_or(cruising, |room| cruising.min(self.stopping_speed(room.max(0.0), seconds)));
        self.velocity_along(follower.run_ahead().map(plan_view), limit, seconds)
    }

    /// The velocity towards the first of some points, at which it can take each corner and stop at the last.
    #[inline]
    fn velocity_along(&self, mut run: impl Iterator<Item = DVec2>, limit: f64, seconds: f64) -> DVec2 {
        let (direction, distance) =
            run.next().map_or((DVec2::ZERO, 0.0), |next| (next - self.at).normalize_and_length());
        direction * self.speed_for(run, direction, distance, limit * self.readiness(direction), seconds)
    }

    /// How much of its speed it may use in a direction, for the way that it faces.
    fn readiness(&self, direction: DVec2) -> f64 {
        let has_front = self.spec.control == Control::Crowd && self.spec.turn_speed > 0.0 && self.facing != DVec2::ZERO;
        if has_front { (1.0 + self.facing.dot(direction)).clamp(SLOW, 1.0) } else { 1.0 }
    }

    /// The greatest speed from which it can stop within a distance.
    fn stopping_speed(&self, distance: f64, seconds: f64) -> f64 {
        let speed = match self.spec.control {
            Control::Steered { braking_time, .. } => {
                (distance / f64::from(braking_time).max(seconds)).max(CRAWL * self.top_speed())
            }
            _ => {
                // It keeps a step in hand, until what is left can be done in one.
                let in_one_step = self.braking() * seconds;
                ((in_one_step * in_one_step + 2.0 * self.braking() * distance).sqrt() - in_one_step)
                    .max(in_one_step / 2.0)
            }
        };
        speed.min(distance / seconds)
    }

    /// The greatest speed at which it can take each corner of a run, and stop at its end. The first corner is at a
    /// heading and a distance, and `rest` are the points after that.
    #[inline]
    fn speed_for(
        &self,
        mut rest: impl Iterator<Item = DVec2>,
        mut heading: DVec2,
        mut distance: f64,
        mut speed: f64,
        seconds: f64,
    ) -> f64 {
        let (braking, mut last) = (self.braking(), self.at + heading * distance);
        while distance * braking <= speed * speed + speed * braking * seconds {
            let Some(point) = rest.next() else { return speed.min(self.stopping_speed(distance, seconds)) };
            let (direction, length) = (point - last).normalize_and_length();
            // It swings wide for as long as it takes to lose the part of its speed that is across the new heading.
            let across = if heading.dot(direction) < 0.0 { 1.0 } else { heading.perp_dot(direction).powi(2) };
            speed = speed.min((2.0 * braking * (self.leeway() / across + distance)).sqrt());
            (last, distance) = (point, distance + length);
            heading = if length > 0.0 { direction } else { heading };
        }
        speed
    }

    /// Turns towards the way that it is going, or else the way that it would like to.
    pub(super) fn turn(&mut self, preferred: DVec2, seconds: f64) {
        let is_brisk = |velocity: &DVec2| velocity.length_squared() > (CRAWL * self.top_speed() * self.pace).powi(2);
        if let Some(heading) = [self.velocity, preferred].into_iter().find(is_brisk).map(DVec2::normalize) {
            let most = f64::from(self.spec.turn_speed) * seconds;
            let is_within_reach =
                self.facing == DVec2::ZERO || self.facing.distance_squared(heading) < (0.9 * most).min(1.0).powi(2);
            self.facing = if is_within_reach {
                heading
            } else {
                // A step along the tangent turns by a little less than its length, and needs no trigonometry.
                (self.facing + self.facing.perp() * most.min(1.0).copysign(self.facing.perp_dot(heading))).normalize()
            };
        }
    }
}
