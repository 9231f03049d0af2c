//! Simple NPC behaviours. A [`Director`] runs each agent's [`Behaviour`], which gives the agent one goal after another.
//!
//! This module uses only the crowd's public interface, so a game can set the goals of other agents itself.

mod cover;
mod following;
mod patrol;

use std::collections::BTreeMap;

use glam::Vec3;
use rand::SeedableRng;
use rand::rngs::StdRng;

pub use crate::level_types::{Behaviour, Clock};

use crate::crowd::{Agent, AgentId, AgentState, Crowd};
use crate::pathfinder::Pathfinder;
use following::Trail;

/// The seconds between decisions that depend on another agent's position. Each decision may start a new search.
const REACTION_TIME: f32 = 0.2;

/// The seconds between decisions about cover, which take longer to make.
const COVER_REACTION_TIME: f32 = 3.0 * REACTION_TIME;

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
    /// The trail of each agent that leads a formation or is escorted.
    trails: BTreeMap<AgentId, Trail>,
    random: StdRng,
}

/// One agent's behaviour, and its progress through it.
#[derive(Debug, Default)]
struct BehaviourState {
    behaviour: Behaviour<AgentId>,
    is_suspended: bool,
    /// Whether the agent's current goal came from this behaviour.
    has_goal: bool,
    /// The seconds until the next decision.
    pause: f32,
    /// For a patrol, the number of stops reached or given up on. For a schedule, the index of the current entry.
    stop: usize,
}

impl Director {
    /// A director with no agents. The seed decides where agents wander, and how long they rest.
    pub fn new(seed: u64) -> Self {
        Self {
            clock: Clock::default(),
            states: BTreeMap::new(),
            trails: BTreeMap::new(),
            random: StdRng::seed_from_u64(seed),
        }
    }

    /// Gives an agent a behaviour. If a patrol or a loop replaces another of its kind, the agent keeps its next stop.
    pub fn assign(&mut self, agent: AgentId, behaviour: Behaviour<AgentId>) {
        let state = self.states.entry(agent).or_default();
        if state.behaviour != behaviour {
            let stop = patrol::carry_over_progress(&state.behaviour, state.stop, &behaviour);
            *state = BehaviourState { behaviour, stop, is_suspended: state.is_suspended, ..BehaviourState::default() };
        }
    }

    /// Removes an agent's behaviour. The agent keeps its current goal.
    pub fn dismiss(&mut self, agent: AgentId) {
        self.states.remove(&agent);
    }

    /// Suspends an agent's behaviour, so that the game can set its goal, or resumes the behaviour where it left off.
    pub fn suspend(&mut self, agent: AgentId, is_suspended: bool) {
        if let Some(state) = self.states.get_mut(&agent).filter(|state| state.is_suspended != is_suspended) {
            state.is_suspended = is_suspended;
            state.has_goal = false;
            state.pause = 0.0;
        }
    }

    /// Advances time by `seconds`, and gives new goals to the agents that need them. Call it before [`Crowd::plan`].
    pub fn update(&mut self, crowd: &mut Crowd, seconds: f32) {
        self.clock.advance(seconds);
        self.states.retain(|&id, _| crowd.agent(id).is_some());
        following::update_leaders(&self.states, &mut self.trails, crowd);
        for (&id, state) in self.states.iter_mut().filter(|(_, state)| !state.is_suspended) {
            state.pause -= seconds;
            if state.pause <= 0.0
                && let Some(agent) = crowd.agent(id)
            {
                let mut context =
                    Context { crowd, id, agent, hour: self.clock.hour, trails: &self.trails, random: &mut self.random };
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
    trails: &'a BTreeMap<AgentId, Trail>,
    random: &'a mut StdRng,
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
            Behaviour::Chase(target) => following::chase(context, target),
            Behaviour::Escort(leader) => following::escort(context, leader),
            Behaviour::Formation { leader, slot } => following::keep_slot(context, leader, slot),
            Behaviour::Cover { threat, radius } => cover::hide(context, threat, radius),
        };
        let is_hiding = matches!(self.behaviour, Behaviour::Cover { .. });
        self.pause = if is_hiding { COVER_REACTION_TIME } else { REACTION_TIME };
        decision.unwrap_or_else(|| context.stop())
    }
}
