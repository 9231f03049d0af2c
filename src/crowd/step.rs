//! One fixed step of the whole crowd. The three passes over all the agents run in parallel, and what lies between them
//! concerns only a few.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::avoidance::{Body, Move, Presence, Rank, Role};
use super::resting::Gatherings;
use super::scales::REACTION_TIME;
use super::terrain::Terrain;
use super::{Agent, AgentState, Control, Crowd, Event, Slot, threads};
use crate::pathfinder::PathStatus;

/// What every agent needs to know of a step.
#[derive(Clone, Copy)]
struct Tick {
    seconds: f64,
    number: u64,
    /// The steps from one survey to the next. In a survey, agents ask for chokepoints and count gatherings.
    period: u64,
    seed: u64,
}

/// What an agent needs of the crowd after its move.
enum Notice {
    Outcome(PathStatus),
    WantsPath,
    NearGates,
    RestsAt(Vec3),
    /// With the slot of the one in its way.
    Blocked(u32),
}

impl Crowd {
    /// Moves everyone on by some seconds. A thirtieth or a sixtieth of a second is right. It does not [`plan`].
    ///
    /// It uses as many threads as rayon's global pool has, or else the pool that it is called in.
    ///
    /// [`plan`]: Self::plan
    pub fn step(&mut self, seconds: f32) {
        if !(seconds > 0.0 && seconds.is_finite()) {
            return;
        }
        self.steps += 1;
        let period = (REACTION_TIME / f64::from(seconds)).ceil() as u64;
        let tick = Tick { seconds: seconds.into(), number: self.steps, period, seed: self.seed };
        self.step_rides(seconds);
        self.take_orders();
        self.deadlocks.advance(&mut self.slots, &self.terrain);
        threads::run_step(self.slots.len(), || {
            self.gather_bodies(tick);
            self.avoidance.sort_bodies();
            self.take_off();
            self.avoidance.choose_moves(&self.terrain, tick.seconds);
            let notices = self.make_moves(tick);
            self.attend_to(&notices, tick);
        });
    }

    fn gather_bodies(&mut self, tick: Tick) {
        let (terrain, bodies) = (&self.terrain, &mut self.avoidance.bodies);
        bodies.resize(self.slots.len(), Body::default());
        self.link_takers = threads::for_each_pair(&mut self.slots, bodies, |index, slot, body, link_takers| {
            if !slot.is_taken {
                return body.presence = Presence::Absent;
            }
            slot.agent.follow_path(terrain, (tick.number + index as u64).is_multiple_of(tick.period), tick.seconds);
            *body = slot.agent.body(index as u32, terrain, tick);
            link_takers.extend(slot.agent.landing().map(|_| index as u32));
        });
        for &slot in &self.link_takers {
            let body = bodies[slot as usize];
            bodies.extend(self.slots[slot as usize].agent.reservations(body));
        }
    }

    fn make_moves(&mut self, tick: Tick) -> Vec<(u32, Notice)> {
        let Self { terrain, avoidance, gatherings, .. } = self;
        threads::for_each(&mut self.slots, |index, Slot { agent, .. }, notices| {
            let (body, made) = (&avoidance.bodies[index], &avoidance.moves[index]);
            if body.presence != Presence::Absent {
                let mut notify = |notice| notices.push((index as u32, notice));
                agent.make_move(body, made, terrain, tick.seconds);
                agent.review(body, made, gatherings, tick.seconds, &mut notify);
                if tick.number.is_multiple_of(tick.period) {
                    agent.note_headway((tick.period as f64 * tick.seconds) as f32);
                    agent.survey(made, terrain, &mut notify);
                }
            }
        })
    }

    fn attend_to(&mut self, notices: &[(u32, Notice)], tick: Tick) {
        let (mut asking, mut places, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, notice) in notices {
            let id = self.slots[*slot as usize].id;
            match *notice {
                Notice::Outcome(PathStatus::Complete) => self.events.push((id, Event::Arrived)),
                Notice::Outcome(status) => self.events.push((id, Event::Failed(status))),
                Notice::WantsPath => self.touch(*slot),
                Notice::NearGates => asking.push(*slot),
                Notice::RestsAt(place) => places.push(place),
                Notice::Blocked(blocker) => blocked.push([*slot, blocker]),
            }
        }
        if tick.number.is_multiple_of(tick.period) {
            let seconds = (tick.period as f64 * tick.seconds) as f32;
            self.traffic.direct(&mut self.slots, &asking, seconds);
            self.gatherings.count(places.into_iter());
            self.go_round_one(&blocked);
            self.deadlocks.undo_one(&mut self.slots, &self.terrain, &blocked, self.seed ^ tick.number, seconds);
        }
    }
}

impl Agent {
    pub(super) fn role(&self) -> Role {
        let is_moved_by_game = self.spec.control == Control::Free || self.traversal.is_some();
        match self.state {
            _ if is_moved_by_game || self.is_paused || self.spec.speed == 0.0 || self.spot.is_none() => Role::Fixed,
            _ if self.drive.is_some() || self.is_escaping => Role::Urgent,
            _ if self.manoeuvre.is_some() => Role::Manoeuvring,
            _ if !self.is_under_way() && self.spec.holds_ground && self.momentum == DVec2::ZERO => Role::Fixed,
            _ if !self.is_under_way() => Role::Resting,
            _ if self.is_waiting() => Role::Waiting,
            _ if self.passage.has_way() => Role::Passing,
            AgentState::Arrived => Role::Returning,
            _ if self.progress.relents() => Role::Waiting,
            _ => Role::Walking,
        }
    }

    fn body(&self, slot: u32, terrain: &Terrain, tick: Tick) -> Body {
        let role = self.role();
        let seniority = match role {
            // Through a chokepoint, the one in front goes first. This counts in centimetres.
            Role::Passing => (100.0 * (self.passage.front - self.remaining_distance())) as i32,
            Role::Manoeuvring => self.manoeuvre.and_then(|own| own.step).map_or(i32::MIN, |step| -(step as i32)),
            // This must not change from step to step, or an inherited rank would be out of date.
            _ => self.progress.age.wrapping_sub(tick.number as u32) as i32,
        };
        // In a narrow place, the order in which agents stand matters more than their priorities.
        let own_rank = Rank::new(
            role,
            if role < Role::Passing { self.spec.priority } else { 0 },
            seniority,
            tie_breaker(tick.seed, slot),
        );
        let preferred = if role == Role::Fixed { DVec2::ZERO } else { self.preferred_velocity(terrain, tick.seconds) };
        let end = match &self.follower {
            _ if role == Role::Fixed => Some(self.position),
            follower => follower.as_ref().map(|follower| follower.end()),
        };
        Body {
            at: self.at,
            velocity: self.momentum,
            desired: self.desired,
            preferred,
            end: end.map(Vec3::xz),
            radius: self.radius,
            top_speed: self.top_speed(),
            acceleration: self.spec.acceleration,
            range: self.range,
            heights: [self.position.y, self.position.y + self.height],
            own_rank,
            rank: self.inherited.unwrap_or(own_rank).max(own_rank),
            veer: self.progress.veer(),
            role,
            presence: match self.spec.is_solid {
                _ if !self.position.is_finite() => Presence::Absent,
                true => Presence::Solid,
                false => Presence::Phantom,
            },
            insists: role != Role::Fixed && (role >= Role::Passing || (self.progress.insists() && !role.stands())),
            stops_short: self.stop_distance() > 0.0,
            is_stuck: self.progress.is_stuck(),
            is_barred: self.progress.is_barred,
            spot: self.spot.filter(|_| !self.is_escaping),
            footing: self.footing(),
            slot,
        }
    }

    fn make_move(&mut self, body: &Body, made: &Move, terrain: &Terrain, seconds: f64) {
        (self.range, self.inherited) = (made.range, made.inherited);
        if self.traversal.is_none() {
            self.desired = made.desired;
        }
        if self.is_walked_by_crowd() {
            (self.velocity, self.momentum) = ((made.to - self.at) / seconds, made.velocity);
            match made.spot {
                _ if self.is_escaping => self.escape_to(made.to, &terrain.under(self)),
                Some(spot) if made.to != self.at => {
                    (self.at, self.spot, self.position) = (made.to, Some(spot), terrain.under(self).position(spot));
                }
                _ => {}
            }
        }
        self.turn(body.preferred, seconds);
        if made.was_hindered {
            self.go_astray();
        }
    }

    /// Notes how the move went, and whether the trip is over.
    fn review(
        &mut self,
        body: &Body,
        made: &Move,
        gatherings: &Gatherings,
        seconds: f64,
        notify: &mut impl FnMut(Notice),
    ) {
        let is_starting = !made.was_hindered && self.velocity.length_squared() > body.velocity.length_squared();
        self.progress.note(body.preferred, self.velocity, is_starting, self.radius, seconds as f32);
        match body.role {
            Role::Resting => self.rest(made, gatherings),
            role if role <= Role::Passing => {
                self.arrive(made, gatherings).into_iter().for_each(|status| notify(Notice::Outcome(status)))
            }
            _ => {}
        }
        if self.needs_search() && !self.is_queued {
            notify(Notice::WantsPath);
        }
    }

    fn survey(&mut self, made: &Move, terrain: &Terrain, notify: &mut impl FnMut(Notice)) {
        if self.approach_gates(terrain) {
            notify(Notice::NearGates);
        }
        self.rest.place.into_iter().for_each(|place| notify(Notice::RestsAt(place)));
        if let Some(blocker) = made.surroundings.blocker.filter(|_| self.is_under_way()) {
            notify(Notice::Blocked(blocker));
        }
    }
}

/// A repeatable pseudo-random number for an agent. Its high bits are the best mixed.
fn tie_breaker(seed: u64, slot: u32) -> u64 {
    let mixed = (seed ^ u64::from(slot).wrapping_mul(0x9E37_79B9_7F4A_7C15)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    (mixed ^ mixed >> 29).wrapping_mul(0x94D0_49BB_1331_11EB)
}
