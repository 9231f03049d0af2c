//! One agent: what the game may see of it and tell it, and what the crowd keeps for it.

use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::avoidance::Rank;
use super::blockers::Blocker;
use super::chokepoints::Passage;
use super::deadlocks::Manoeuvre;
use super::follower::Follower;
use super::hordes::Destination;
use super::links::{Crossing, LinkTraversal};
use super::progress::{Headway, Progress};
use super::resting::Rest;
use super::rides::Ride;
use super::terrain::Footing;
use super::{AgentSpec, Control, level_vector, plan_view};
use crate::common::area::AreaTypes;
use crate::mesh::MeshLocation;
use crate::pathfinder::{Path, PathStatus};

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum AgentState {
    /// It has no goal.
    #[default]
    Idle,
    /// It is waiting for a bake, or for its turn to search. Meanwhile it keeps to its old path.
    Planning,
    /// It is following its path, or waiting its turn at a narrow place on it.
    Moving,
    /// It is at its goal, or as near as others who are there allow. It steps aside if it must, and then goes back.
    Arrived,
    /// It cannot get to its goal, for this reason. It tries again when the world gains floor or links.
    Failed(PathStatus),
    /// It has a path, but [is getting nowhere](Agent::is_stuck). It keeps trying. Only the Bevy plugin reports this.
    Stuck,
    /// It has been stopped or paused on its way, and keeps its goal. Only the Bevy plugin reports this.
    Stopped,
}

/// A member of a [`Crowd`](super::Crowd).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    pub(super) spec: AgentSpec,
    pub(super) state: AgentState,
    pub(super) goal: Option<Vec3>,
    /// How far short of this goal it stops, if that is more than its spec says.
    approach: f32,
    pub(super) drive: Option<DVec2>,
    /// The share of its speed that it uses.
    pub(super) pace: f64,
    pub(super) is_paused: bool,

    /// Which of the terrain's worlds it walks in, if any fits. These five are filled in when it is placed.
    pub(super) size: Option<usize>,
    pub(super) radius: f64,
    pub(super) height: f32,
    pub(super) forbidden: AreaTypes,
    /// The areas that cost it more than plain ground.
    pub(super) costly: AreaTypes,
    /// Those of them that it keeps out of at present, because its path does.
    pub(super) avoided: AreaTypes,
    /// Whether it has yet to be put on the floor of the world as it now is.
    pub(super) needs_placing: bool,

    pub(super) position: Vec3,
    /// The same in plan view, where precision matters. For one that the game moves, where it was in the last step.
    pub(super) at: DVec2,
    pub(super) spot: Option<MeshLocation>,
    /// Whether it is stepping out of an obstacle. Its spot is then where it will get back on the mesh.
    pub(super) is_escaping: bool,
    pub(super) velocity: DVec2,
    /// The part of its velocity that is its own walking, and not a push.
    pub(super) momentum: DVec2,
    pub(super) desired: DVec2,
    pub(super) facing: DVec2,
    /// How far off it looks for neighbours.
    pub(super) range: f32,
    /// The rank of the one that it is making way for.
    pub(super) inherited: Option<Rank>,

    pub(crate) follower: Option<Follower>,
    pub(super) destination: Option<Destination>,
    pub(super) wants_path: bool,
    pub(super) is_queued: bool,
    pub(super) searches: u32,
    pub(super) passage: Passage,
    pub(super) traversal: Option<LinkTraversal>,
    pub(super) ride: Ride,
    pub(super) rest: Rest,
    pub(super) progress: Progress,
    pub(super) headway: Headway,
    /// The agents that its path goes round.
    pub(super) blockers: Box<[Blocker]>,
    pub(super) manoeuvre: Option<Manoeuvre>,
}

impl Agent {
    pub(super) fn new(position: Vec3, spec: AgentSpec) -> Self {
        let mut agent = Self { spec: spec.clamped(), pace: 1.0, ..Self::default() };
        agent.teleport(position);
        agent
    }

    /// How it moves and plans.
    pub fn spec(&self) -> &AgentSpec {
        &self.spec
    }

    /// Changes how it moves and plans. It plans again if it has to.
    pub fn set_spec(&mut self, spec: AgentSpec) {
        let (old, new) = (self.spec, spec.clamped());
        let is_another_body = (old.size, old.filter, old.control == Control::Crowd)
            != (new.size, new.filter, new.control == Control::Crowd);
        self.needs_placing |= is_another_body;
        self.spec = new;
        if is_another_body || (old.algorithm, old.partial) != (new.algorithm, new.partial) {
            self.reconsider();
        }
        if new.stop_distance < old.stop_distance && self.state == AgentState::Arrived {
            self.set_off_again();
        }
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        self.state
    }

    /// Where it should be.
    pub fn goal(&self) -> Option<Vec3> {
        self.goal
    }

    /// Sends it off, or with `None`, stops it.
    pub fn set_goal(&mut self, goal: Option<Vec3>) {
        let is_same_trip = self.goal.zip(goal).is_some_and(|(old, new)| old.distance(new) < self.spec.speed);
        if !is_same_trip {
            (self.progress, self.headway, self.passage, self.manoeuvre, self.blockers) = Default::default();
        }
        (self.goal, self.approach, self.wants_path, self.rest) = (goal, 0.0, goal.is_some(), Rest::default());
        self.state = if goal.is_some() { AgentState::Planning } else { AgentState::Idle };
        self.destination = None;
        self.follower.take_if(|follower| goal.is_none() || follower.is_finished());
    }

    /// Sends it to within some metres of a goal, along its path. Call this again whenever a target has moved.
    pub fn approach(&mut self, goal: Vec3, metres: f32) {
        self.set_goal(Some(goal));
        self.approach = metres;
    }

    pub(super) fn stop_distance(&self) -> f64 {
        self.spec.stop_distance.max(self.approach).into()
    }

    /// Makes it walk at a velocity, as a stick on a pad would, whatever its goal. It keeps to the mesh and to its own
    /// speed, and the others make way. `None` gives it back to its goal.
    pub fn drive(&mut self, velocity: Option<Vec3>) {
        self.drive = velocity.filter(|velocity| velocity.is_finite()).map(plan_view);
        if velocity.is_some() {
            self.manoeuvre = None;
            self.go_astray();
        }
    }

    /// Freezes it where it is, even on a link, or lets it go on. Meanwhile it makes no search, the others go round it,
    /// and a platform still carries it.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        if is_paused {
            (self.velocity, self.momentum, self.desired, self.manoeuvre) = Default::default();
        }
    }

    /// Whether it is [paused](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Sets the share of its speed that it walks at, from 0 to 1.
    pub fn set_pace(&mut self, share: f32) {
        self.pace = if share > 0.0 { share.min(1.0).into() } else { 0.0 };
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Says where the game has put it. Unless the game has [control](Control) of it, or is taking it across a link,
    /// this is a teleport, and it plans again.
    pub fn set_position(&mut self, position: Vec3) {
        match self.spec.control == Control::Crowd && !self.is_carried() {
            true => self.teleport(position),
            false => self.position = if position.is_finite() { position } else { self.position },
        }
    }

    pub(super) fn teleport(&mut self, position: Vec3) {
        (self.position, self.at) = (position, plan_view(position));
        (self.needs_placing, self.spot, self.traversal, self.follower) = (true, None, None, None);
        (self.velocity, self.momentum, self.passage, self.ride, self.manoeuvre, self.is_escaping) = Default::default();
        self.headway = Headway::default();
        self.set_off_again();
    }

    /// Begins its trip afresh.
    pub(super) fn set_off_again(&mut self) {
        let approach = self.approach;
        self.set_goal(self.goal);
        self.approach = approach;
    }

    /// Asks for a new path without a change of state, unless it has no use for one.
    pub(super) fn reconsider(&mut self) {
        self.wants_path |= self.goal.is_some() && (self.state != AgentState::Arrived || self.is_under_way());
    }

    /// Whether it has a path, and has not come to the end of it.
    pub(super) fn is_under_way(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| !follower.is_finished())
    }

    /// Its radius, in metres. It is 0 until the crowd has placed it.
    pub fn radius(&self) -> f32 {
        self.radius as f32
    }

    /// How it really moved in the last step, in metres a second. It is level.
    pub fn velocity(&self) -> Vec3 {
        level_vector(self.velocity)
    }

    /// The velocity that it chose in the last step, with the others and the walls taken into account.
    pub fn desired_velocity(&self) -> Vec3 {
        level_vector(self.desired)
    }

    /// The level unit vector that it faces along. It is zero until it has first moved.
    pub fn facing(&self) -> Vec3 {
        level_vector(self.facing)
    }

    /// The path that it is following or has just finished.
    pub fn path(&self) -> Option<&Path> {
        self.follower.as_ref().map(Follower::path)
    }

    /// The waypoints that it has yet to pass.
    pub fn waypoints_ahead(&self) -> &[Vec3] {
        self.follower.as_ref().map_or(&[], Follower::waypoints_ahead)
    }

    /// How much of its path is left, in metres in plan view.
    pub fn remaining_distance(&self) -> f32 {
        self.follower.as_ref().map_or(0.0, |follower| follower.remaining(self.at) as f32)
    }

    /// How many paths it has searched for, in all.
    pub fn searches(&self) -> u32 {
        self.searches
    }

    /// Whether it is waiting for its turn at a narrow place, a link or a dock.
    pub fn is_waiting(&self) -> bool {
        self.passage.is_refused() || self.ride.is_in_queue()
    }

    /// The link that it is on.
    ///
    /// If it [hands links over](AgentSpec::hands_over_links), it stays where [`set_position`](Self::set_position) puts
    /// it until you call [`finish_crossing`](Self::finish_crossing). The landing is kept clear meanwhile.
    pub fn crossing(&self) -> Option<Crossing> {
        self.traversal.as_ref().map(|traversal| traversal.crossing)
    }

    /// Ends its crossing of a link. It goes on from the landing, in the next step. A ride is not ended.
    pub fn finish_crossing(&mut self) {
        if let Some(traversal) = self.traversal.as_mut().filter(|_| !self.ride.is_on_deck()) {
            traversal.crossing.share = 1.0;
        }
    }

    /// It has been put off its line, so it must make sure again that it can see its waypoint.
    pub(super) fn go_astray(&mut self) {
        if let Some(follower) = &mut self.follower {
            follower.is_astray = true;
        }
    }

    /// Whether the game is taking it across a link.
    pub(crate) fn is_carried(&self) -> bool {
        self.traversal.is_some() && self.spec.hands_over_links && !self.ride.is_on_deck()
    }

    /// Whether the crowd moves it over the floor.
    pub(super) fn is_walked_by_crowd(&self) -> bool {
        self.spec.control == Control::Crowd && self.traversal.is_none()
    }

    /// Whether it is time for a search. A path from the middle of a link would start on the wrong floor.
    pub(super) fn needs_search(&self) -> bool {
        let wants_one =
            self.wants_path || (self.passage.wants_detour() && self.is_under_way() && self.manoeuvre.is_none());
        wants_one && self.traversal.is_none() && !self.is_paused
    }

    #[inline]
    pub(super) fn footing(&self) -> Footing {
        Footing { size: self.size.unwrap_or(0) as u16, barred: self.forbidden.union(self.avoided) }
    }

    pub(super) fn top_speed(&self) -> f64 {
        self.spec.speed.into()
    }
}
