//! What agents decide to do: each [`Behaviour`] gives its agent one goal after another.
//!
//! It uses only the crowd's public interface, so a game's own decisions can stand beside it.

mod company;
mod cover;
mod rounds;

use std::collections::BTreeMap;

use glam::Vec3;
use rand::SeedableRng;
use rand::rngs::StdRng;

pub use crate::level::{Behaviour, Clock};

use crate::crowd::{Agent, AgentId, AgentState, Crowd};
use company::Trail;

/// Gives the agents of one [`Crowd`] their goals, by their behaviours and the time of day.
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
    /// [`update`](Self::update) moves it on.
    pub clock: Clock,
    minds: BTreeMap<AgentId, Mind>,
    /// Of those who lead or are escorted.
    trails: BTreeMap<AgentId, Trail>,
    random: StdRng,
}

#[derive(Debug, Default)]
struct Mind {
    behaviour: Behaviour<AgentId>,
    is_suspended: bool,
    /// Whether the agent's goal is one that this gave it.
    has_set_off: bool,
    /// The seconds until it next decides.
    pause: f32,
    /// How many stops of a patrol it has got to or given up on, or which entry of a schedule it is keeping to.
    stop: usize,
}

impl Director {
    /// A director with nobody to direct. The seed decides where agents wander, and how long they rest.
    pub fn new(seed: u64) -> Self {
        Self {
            clock: Clock::default(),
            minds: BTreeMap::new(),
            trails: BTreeMap::new(),
            random: StdRng::seed_from_u64(seed),
        }
    }

    /// Gives an agent a behaviour. If it only adds stops to a patrol, the agent carries on from where it had got to.
    pub fn assign(&mut self, agent: AgentId, behaviour: Behaviour<AgentId>) {
        let mind = self.minds.entry(agent).or_default();
        if mind.behaviour != behaviour {
            let stop = rounds::carried_over(&mind.behaviour, mind.stop, &behaviour);
            *mind = Mind { behaviour, stop, is_suspended: mind.is_suspended, ..Mind::default() };
        }
    }

    /// Takes an agent's behaviour away, and leaves it with the goal that it has.
    pub fn dismiss(&mut self, agent: AgentId) {
        self.minds.remove(&agent);
    }

    /// Leaves an agent's goal alone for a while, or takes its behaviour up again where it left off.
    pub fn suspend(&mut self, agent: AgentId, is_suspended: bool) {
        if let Some(mind) = self.minds.get_mut(&agent).filter(|mind| mind.is_suspended != is_suspended) {
            (mind.is_suspended, mind.has_set_off, mind.pause) = (is_suspended, false, 0.0);
        }
    }

    /// Lets some seconds pass, and gives new goals to those who need them. Call it before [`Crowd::plan`].
    pub fn update(&mut self, crowd: &mut Crowd, seconds: f32) {
        self.clock.advance(seconds);
        self.minds.retain(|&id, _| crowd.agent(id).is_some());
        company::lead(&self.minds, &mut self.trails, crowd);
        for (&id, mind) in self.minds.iter_mut().filter(|(_, mind)| !mind.is_suspended) {
            mind.pause -= seconds;
            let Some(agent) = crowd.agent(id).filter(|_| mind.pause <= 0.0) else { continue };
            let mut scene =
                Scene { crowd, id, agent, hour: self.clock.hour, trails: &self.trails, random: &mut self.random };
            if let Order::Goal(goal) = mind.decide(&mut scene) {
                mind.has_set_off = goal.is_some();
                if let Some(agent) = crowd.agent_mut(id) {
                    agent.set_goal(goal);
                }
            }
        }
    }
}

/// What an agent goes by when it decides.
struct Scene<'a> {
    crowd: &'a Crowd,
    id: AgentId,
    agent: &'a Agent,
    hour: f32,
    trails: &'a BTreeMap<AgentId, Trail>,
    random: &'a mut StdRng,
}

enum Order {
    CarryOn,
    Goal(Option<Vec3>),
}

impl Scene<'_> {
    fn is_on_its_way(&self) -> bool {
        matches!(self.agent.state(), AgentState::Planning | AgentState::Moving)
    }

    fn stop(&self) -> Order {
        if self.agent.goal().is_some() { Order::Goal(None) } else { Order::CarryOn }
    }

    /// The pathfinder for the agent's own size.
    fn pathfinder(&self) -> crate::Pathfinder {
        let pathfinder = self.crowd.pathfinder();
        self.agent.spec().size.and_then(|size| pathfinder.for_size(size)).unwrap_or_else(|| pathfinder.clone())
    }
}

/// How many seconds pass between decisions that depend on where another agent is.
const REACTION: f32 = 0.2;

impl Mind {
    fn decide(&mut self, scene: &mut Scene) -> Order {
        let order = match self.behaviour {
            Behaviour::Stand => None,
            Behaviour::Patrol(_) | Behaviour::Loop(_) | Behaviour::Wander { .. } | Behaviour::Schedule(_) => {
                return self.make_rounds(scene);
            }
            Behaviour::Chase(quarry) => company::chase(scene, quarry),
            Behaviour::Escort(ward) => company::escort(scene, ward),
            Behaviour::Formation { leader, slot } => company::keep_slot(scene, leader, slot),
            Behaviour::Cover { threat, radius } => {
                self.pause = 3.0 * REACTION;
                return cover::hide(scene, threat, radius).unwrap_or_else(|| scene.stop());
            }
        };
        self.pause = REACTION;
        order.unwrap_or_else(|| scene.stop())
    }
}
