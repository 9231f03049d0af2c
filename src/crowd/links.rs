//! Takes agents across off-mesh links.
//!
//! An agent cannot stop or swerve in the air. So it reserves the whole way first, and takes off once that is clear.

use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::avoidance::{ALLOWED_OVERLAP, Body, Presence, Role};
use super::rides::Ride;
use super::scales::MOST_LISTED;
use super::terrain::Terrain;
use super::{Agent, Control, Crowd, Event, plan_view};
use crate::common::link::{LinkId, LinkKind};
use crate::pathfinder::LinkCrossing;

/// A link that an agent is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub struct Crossing {
    /// What kind of link it is.
    pub kind: LinkKind,
    /// Where the agent took off.
    pub from: Vec3,
    /// Where it will land.
    pub to: Vec3,
    /// How much of the way the crowd has taken it, from 0 to 1.
    pub share: f32,
    /// Which link it is.
    #[cfg_attr(feature = "bevy", reflect(default))]
    pub link: LinkId,
    /// The link's [tag](crate::level::Link::tag).
    #[cfg_attr(feature = "bevy", reflect(default))]
    pub tag: u32,
}

impl Crossing {
    pub(super) fn new(kind: LinkKind, [from, to]: [Vec3; 2], link: Option<LinkCrossing>) -> Self {
        let (link, tag) = link.map(|own| (own.link, own.tag)).unwrap_or_default();
        Self { kind, from, to, share: 0.0, link, tag }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LinkTraversal {
    pub(super) crossing: Crossing,
    /// In seconds.
    duration: f32,
}

impl LinkTraversal {
    /// A crossing that something else advances.
    pub(super) fn untimed(crossing: Crossing) -> Self {
        Self { crossing, duration: f32::INFINITY }
    }
}

/// An agent is at the take-off for the first half of this many seconds, and then at the landing.
const TELEPORTING: f32 = 0.6;

/// Along their arcs, jumps and drops are up to this many times as fast as walking. In plan view they are never faster.
const LEAPING: f32 = 2.0;

/// The distance between the discs that reserve a link, in radii. They then leave no dent for another agent to stand in.
const RESERVATION_SPACING: f32 = 0.5;

impl Agent {
    /// The landing that it needs kept clear: of the link that it is on, or that it stands ready to take.
    pub(super) fn landing(&self) -> Option<Vec3> {
        if !matches!(self.ride, Ride::None | Ride::Leaving) {
            return None;
        }
        if let Some(traversal) = &self.traversal {
            return Some(traversal.crossing.to);
        }
        let (_, [takeoff, landing]) = self.follower.as_ref()?.link_ahead().filter(|link| link.0 != LinkKind::Door)?;
        let is_precise = self.spec.control == Control::Crowd && !self.progress.insists();
        let is_there =
            self.at.distance(plan_view(takeoff)) <= if is_precise { self.leeway() } else { self.rough_leeway() };
        (is_there && !self.passage.is_refused() && self.is_following_path()).then_some(landing)
    }

    /// The link of [the shut door](crate::level::Link::through_door) that it has come to. It waits there until the
    /// crowd gets a world in which that door is open.
    pub fn door_ahead(&self) -> Option<LinkId> {
        let follower = self.follower.as_ref().filter(|_| self.is_following_path() && self.traversal.is_none())?;
        let (_, [takeoff, _]) = follower.link_ahead().filter(|link| link.0 == LinkKind::Door)?;
        // It asks before it has to brake, so a door that opens at once does not hold it up.
        let is_near = self.at.distance(plan_view(takeoff)) <= self.radius + self.braking_distance();
        Some(follower.link_from(0).filter(|_| is_near)?.link)
    }

    fn is_following_path(&self) -> bool {
        !self.is_paused && self.drive.is_none() && self.manoeuvre.is_none()
    }

    /// Stand-ins for its body, along what is left of its link. On a very long one, they cover the next part and the landing.
    pub(super) fn reservations(&self, body: Body) -> impl Iterator<Item = Body> {
        let ahead = || {
            self.follower.as_ref()?.link_ahead().map(|(kind, [_, to])| Crossing::new(kind, [self.position, to], None))
        };
        let crossing = self.traversal.as_ref().map(|traversal| traversal.crossing).or_else(ahead);
        let places = crossing.filter(|_| self.spec.is_solid).into_iter().flat_map(
            move |Crossing { kind, from, to, share, .. }| {
                let is_known = !matches!(kind, LinkKind::Teleport | LinkKind::Ride) && !self.is_carried();
                let step = RESERVATION_SPACING * self.radius() / arc_length(kind, from, to);
                let shares = (1..MOST_LISTED).map(move |count| share + step * count as f32);
                shares
                    .take_while(move |&share| is_known && share < 1.0)
                    .map(move |share| kind.point_along(from, to, share))
                    .chain([to])
            },
        );
        let (velocity, desired) = Default::default();
        let preferred =
            crossing.map_or(DVec2::X, |Crossing { from, to, .. }| plan_view(to - from).normalize_or(DVec2::X));
        let reserved = Body {
            presence: Presence::Reservation,
            velocity,
            desired,
            preferred,
            insists: true,
            rank: body.own_rank,
            ..body
        };
        places.map(move |place| Body { at: plan_view(place), heights: [place.y, place.y + self.height], ..reserved })
    }

    fn take_off(&mut self) -> Option<()> {
        let follower = self.follower.as_mut()?;
        let (kind, [_, to]) = follower.link_ahead()?;
        let crossing = Crossing::new(kind, [self.position, to], follower.take_off());
        let length = arc_length(kind, self.position, to);
        let duration = match kind {
            LinkKind::Teleport => TELEPORTING,
            LinkKind::Drop | LinkKind::Jump => {
                (length / LEAPING).max((to - self.position).with_y(0.0).length()) / self.spec.speed
            }
            LinkKind::Walk | LinkKind::Ladder | LinkKind::Ride | LinkKind::Door => length / self.spec.speed,
        };
        self.traversal = Some(LinkTraversal { crossing, duration });
        Some(())
    }

    pub(super) fn fly(&mut self, terrain: &Terrain, seconds: f64) {
        if self.traversal.is_none() || self.ride.is_on_deck() || self.is_paused {
            return;
        }
        let (is_carried, speed, leeway) = (self.is_carried(), self.top_speed(), self.rough_leeway());
        let Some(LinkTraversal { crossing, duration }) = &mut self.traversal else { return };
        // It stays on the link for the step in which it lands, or it would walk on in that step too.
        if crossing.share >= 1.0 {
            return self.end_traversal(terrain);
        }
        let to_landing = plan_view(crossing.to) - self.at;
        match self.spec.control {
            _ if is_carried => self.desired = DVec2::ZERO,
            Control::Crowd => {
                crossing.share = (crossing.share + seconds as f32 / *duration).min(1.0);
                self.position = crossing.kind.point_along(crossing.from, crossing.to, crossing.share);
                self.velocity = ((plan_view(self.position) - self.at) / seconds).clamp_length_max(speed);
                (self.at, self.desired, self.momentum) = (plan_view(self.position), self.velocity, self.velocity);
            }
            _ => {
                self.desired = (to_landing / seconds).clamp_length_max(speed);
                let is_down = (crossing.to.y - self.position.y).abs() < self.height / 2.0;
                let is_elsewhere =
                    self.position.distance(crossing.to) > crossing.from.distance(crossing.to) + 2.0 * self.height;
                crossing.share =
                    if is_elsewhere || (is_down && to_landing.length() < leeway) { 1.0 } else { crossing.share };
            }
        }
    }

    pub(super) fn end_traversal(&mut self, terrain: &Terrain) {
        if let Some(LinkTraversal { crossing, .. }) =
            self.traversal.take().filter(|_| self.spec.control == Control::Crowd)
        {
            (self.position, self.at) = (crossing.to, plan_view(crossing.to));
        }
        self.ride = Ride::None;
        self.snap(terrain);
    }
}

impl Crowd {
    /// Lets those take off who stand ready, and have nobody in the way. Of two whose ways cross, the higher rank goes.
    pub(super) fn take_off(&mut self) {
        let mut next = self.slots.len();
        for &slot in &self.link_takers {
            let (avoidance, first) = (&mut self.avoidance, next);
            next += avoidance.bodies[first..].iter().take_while(|body| body.slot == slot).count();
            let is_clear = |own: &Body| {
                let mut is_clear = true;
                avoidance.visit_near(own, own.radius, |other, distance_squared| {
                    let gives_way =
                        other.presence == Presence::Reservation && other.role != Role::Fixed && other.rank < own.rank;
                    is_clear &=
                        gives_way || distance_squared.sqrt() >= (own.radius + other.radius) * (1.0 - ALLOWED_OVERLAP);
                });
                is_clear
            };
            let own = &mut self.slots[slot as usize];
            if own.agent.traversal.is_none()
                && avoidance.bodies[first..next].iter().all(is_clear)
                && own.agent.take_off().is_some()
            {
                (first..next).chain([slot as usize]).for_each(|body| avoidance.bodies[body].role = Role::Fixed);
                self.events.push((own.id, Event::TookOff));
            }
        }
    }
}

fn arc_length(kind: LinkKind, from: Vec3, to: Vec3) -> f32 {
    kind.arc(from, to).zip(kind.arc(from, to).skip(1)).map(|(from, to)| from.distance(to)).sum()
}
