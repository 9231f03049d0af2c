//! Simple NPC behaviours. A [`Director`] runs each agent's [`Behaviour`], which gives the agent one goal after another.
//!
//! This module uses only the crowd's public interface, so a game can set the goals of other agents itself.

mod cover;
mod following;
mod patrol;
mod saving;
mod waits;

use std::collections::BTreeMap;

use glam::Vec3;
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use serde::{Deserialize, Serialize};

pub use crate::level_types::{Behaviour, Clock};
#[cfg(feature = "bevy")]
pub(crate) use saving::DirectorState;
pub use waits::Waits;

use crate::crowd::{Agent, AgentId, AgentState, Crowd};
use crate::pathfinder::Pathfinder;
use following::Trail;

/// The seconds between decisions that depend on another agent's position. Each decision may start a new search.
const REACTION_TIME: f32 = 0.2;

/// The seconds between decisions about cover, which take longer to make.
const COVER_REACTION_TIME: f32 = 3.0 * REACTION_TIME;

/// How near to a point a ray must end to be on the same storey, in metres.
const SAME_STOREY: f32 = 0.5;

/// Sets the goals of the agents in one [`Crowd`], according to their behaviours and the time of day.
///
/// ```
/// use wayglass::behaviour::{Behaviour, Director};
/// use wayglass::crowd::Crowd;
/// use wayglass::{Level, Pathfinder};
///
/// let level = Level::load("barnyard")?;
/// let (start, goal) = (level.places["start"], level.places["goal"]);
/// let (mut crowd, mut director) = (Crowd::new(&Pathfinder::new(level.bake()?), 0), Director::new(0));
/// let [guard, dog] = [start, goal].map(|position| crowd.add(position, Default::default()));
/// director.assign(guard, Behaviour::Patrol(vec![start, goal]));
/// director.assign(dog, Behaviour::Chase(guard));
/// for _ in 0..300 {
///     director.update(&mut crowd, 1.0 / 30.0);
///     crowd.plan(5_000);
///     crowd.step(1.0 / 30.0);
/// }
/// assert!(crowd.agent(dog).is_some_and(|dog| dog.position().distance(goal) > 5.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Director {
    /// The time of day, which schedules follow. [`update`](Self::update) advances it.
    pub clock: Clock,
    states: BTreeMap<AgentId, BehaviourState>,
    habits: BTreeMap<AgentId, Habits>,
    /// The trail of each agent that leads a formation or is escorted.
    trails: BTreeMap<AgentId, Trail>,
    random: ChaCha12Rng,
}

/// One agent's behaviour, and its progress through it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct BehaviourState {
    behaviour: Behaviour<AgentId>,
    is_suspended: bool,
    /// Whether the agent's current goal came from this behaviour.
    has_goal: bool,
    /// The seconds until the next decision.
    pause: f32,
    /// For a patrol, the number of stops reached or given up on. For a schedule, the index of the current entry.
    stop: usize,
    /// For a chase, the metres at which it stops, if that is more than its spec says.
    reach: f32,
    has_caught: bool,
}

/// What an agent keeps when its behaviour changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Habits {
    waits: Waits,
    /// The last patrol or loop that it left, and its count of stops made.
    interrupted: Option<(Behaviour<AgentId>, usize)>,
}

impl Director {
    /// A director with no agents. The seed decides where agents wander, and how long they rest.
    pub fn new(seed: u64) -> Self {
        let (clock, states, habits, trails) = Default::default();
        Self { clock, states, habits, trails, random: ChaCha12Rng::seed_from_u64(seed) }
    }

    /// Gives an agent a behaviour. If a patrol or a loop replaces another of its kind, the agent keeps its next stop.
    /// So it does if it returns to the route that it last left, as after a chase.
    pub fn assign(&mut self, agent: AgentId, behaviour: Behaviour<AgentId>) {
        if self.states.get(&agent).is_none_or(|state| state.behaviour != behaviour) {
            let interrupted = self.habits.get(&agent).and_then(|habits| habits.interrupted.as_ref());
            let old = self.states.get(&agent);
            let stop = match (old.filter(|old| old.has_route()), interrupted) {
                (Some(old), _) => patrol::carry_over_progress(&old.behaviour, old.stop, &behaviour),
                (None, Some((route, stop))) if *route == behaviour => *stop,
                (None, _) => 0,
            };
            let is_suspended = old.is_some_and(|old| old.is_suspended);
            self.dismiss(agent);
            self.states.insert(agent, BehaviourState { behaviour, stop, is_suspended, ..BehaviourState::default() });
        }
        self.states.entry(agent).and_modify(|state| state.reach = 0.0);
    }

    /// Makes an agent [chase](Behaviour::Chase) another, and stop at least this many metres from it.
    pub fn follow(&mut self, agent: AgentId, target: AgentId, metres: f32) {
        self.assign(agent, Behaviour::Chase(target));
        self.states.entry(agent).and_modify(|state| state.reach = metres);
    }

    /// Sets how long an agent waits at its stops, under this behaviour and later ones.
    pub fn set_waits(&mut self, agent: AgentId, waits: Waits) {
        self.habits.entry(agent).or_default().waits = waits;
    }

    /// The index of the stop that an agent is going to or has just reached, in its patrol, loop or schedule.
    pub fn stop_of(&self, agent: AgentId) -> Option<usize> {
        self.states.get(&agent).filter(|state| state.has_goal)?.current_stop()
    }

    /// Whether an agent has caught up with the target that it chases, and the target has not got away since.
    pub fn has_caught(&self, agent: AgentId) -> bool {
        self.states.get(&agent).is_some_and(|state| state.has_caught)
    }

    /// Removes an agent's behaviour. The agent keeps its current goal.
    pub fn dismiss(&mut self, agent: AgentId) {
        if let Some(old) = self.states.remove(&agent).filter(BehaviourState::has_route) {
            self.habits.entry(agent).or_default().interrupted = Some((old.behaviour, old.stop));
        }
    }

    /// Suspends an agent's behaviour, so that the game can set its goal, or resumes the behaviour where it left off.
    pub fn suspend(&mut self, agent: AgentId, is_suspended: bool) {
        if let Some(state) = self.states.get_mut(&agent).filter(|state| state.is_suspended != is_suspended) {
            state.is_suspended = is_suspended;
            (state.has_goal, state.has_caught, state.pause) = (false, false, 0.0);
        }
    }

    /// Advances time by `seconds`, and gives new goals to the agents that need them. Call it before [`Crowd::plan`].
    pub fn update(&mut self, crowd: &mut Crowd, seconds: f32) {
        self.clock.advance(seconds);
        self.states.retain(|&id, _| crowd.agent(id).is_some());
        self.habits.retain(|&id, _| crowd.agent(id).is_some());
        following::update_leaders(&self.states, &mut self.trails, crowd);
        let Self { clock, states, habits, trails, random } = self;
        for (&id, state) in states.iter_mut().filter(|(_, state)| !state.is_suspended) {
            let Some(agent) = crowd.agent(id).filter(|agent| !agent.is_paused()) else { continue };
            state.pause -= seconds;
            if state.pause <= 0.0 {
                let mut context = Context { crowd, id, agent, hour: clock.hour, habits, trails, random };
                let (goal, distance) = match state.decide(&mut context) {
                    Decision::KeepGoal => continue,
                    Decision::SetGoal(goal) => (goal, 0.0),
                    Decision::Approach(goal, distance) => (Some(goal), distance),
                };
                state.has_goal = goal.is_some();
                match (crowd.agent_mut(id), goal) {
                    (Some(agent), Some(goal)) => agent.approach(goal, distance),
                    (Some(agent), None) => agent.set_goal(None),
                    (None, _) => {}
                }
            }
        }
    }
}

/// What a behaviour can see when it decides for one agent.
struct Context<'a> {
    crowd: &'a Crowd,
    id: AgentId,
    agent: &'a Agent,
    hour: f32,
    habits: &'a BTreeMap<AgentId, Habits>,
    trails: &'a BTreeMap<AgentId, Trail>,
    random: &'a mut ChaCha12Rng,
}

/// What a behaviour does with its agent's goal.
enum Decision {
    KeepGoal,
    SetGoal(Option<Vec3>),
    /// A goal, and how many metres short of it the agent stops.
    Approach(Vec3, f32),
}

impl Context<'_> {
    fn is_travelling(&self) -> bool {
        matches!(self.agent.state(), AgentState::Planning | AgentState::Moving)
    }

    fn stop(&self) -> Decision {
        if self.agent.goal().is_some() { Decision::SetGoal(None) } else { Decision::KeepGoal }
    }

    /// Whether the agent could walk straight from one point to another: it is not behind a wall, or on another storey.
    fn can_walk(&self, from: Vec3, to: Vec3) -> bool {
        let ray = self.pathfinder().world().filtered(self.agent.spec().filter).cast_ray(from, to);
        matches!(ray, Some(Ok(floor)) if floor.distance(to) < SAME_STOREY)
    }

    /// The pathfinder for the agent's own size.
    fn pathfinder(&self) -> Pathfinder {
        let pathfinder = self.crowd.pathfinder();
        pathfinder.for_agent(self.agent.spec().size).unwrap_or_else(|| pathfinder.clone())
    }
}

impl BehaviourState {
    fn decide(&mut self, context: &mut Context) -> Decision {
        let decision = match self.behaviour {
            Behaviour::Stand => None,
            Behaviour::Patrol(_) | Behaviour::Loop(_) | Behaviour::Wander { .. } | Behaviour::Schedule(_) => {
                return self.visit_next_stop(context);
            }
            Behaviour::Chase(target) => self.chase(context, target),
            Behaviour::Escort(leader) => following::escort(context, leader),
            Behaviour::Formation { leader, slot } => following::keep_slot(context, leader, slot),
            Behaviour::Cover { threat, radius } => cover::hide(context, threat, radius),
        };
        let is_hiding = matches!(self.behaviour, Behaviour::Cover { .. });
        self.pause = if is_hiding { COVER_REACTION_TIME } else { REACTION_TIME };
        decision.unwrap_or_else(|| context.stop())
    }
}
