//! The behaviours that go from place to place and rest at each: patrols, loops, wandering and schedules.

use glam::Vec3;
use rand::RngExt;

use super::{Behaviour, BehaviourState, Context, Decision, Waits};
use crate::crowd::AgentId;

/// The seconds until an agent that found nowhere to go tries again.
const RETRYING: f32 = 1.5;

/// How long an agent at a scheduled place waits between short walks, in seconds.
const LOITERING: std::ops::Range<f32> = 3.0..9.0;

/// How far an agent strays from a scheduled place, in agent radii, so that several can share the place.
const LOITERING_RADIUS: f32 = 8.0;

impl BehaviourState {
    pub(super) fn has_route(&self) -> bool {
        matches!(self.behaviour, Behaviour::Patrol(_) | Behaviour::Loop(_))
    }

    pub(super) fn current_stop(&self) -> Option<usize> {
        match self.behaviour {
            Behaviour::Schedule(_) => Some(self.stop),
            _ => self.has_route().then(|| next_stop(&self.behaviour, self.stop).0),
        }
    }

    pub(super) fn visit_next_stop(&mut self, context: &mut Context) -> Decision {
        if let Behaviour::Schedule(times) = &self.behaviour {
            let hours_since = |entry: &usize| (context.hour - times[*entry].0).rem_euclid(24.0);
            let current = (0..times.len()).min_by(|a, b| hours_since(a).total_cmp(&hours_since(b))).unwrap_or(0);
            if self.stop != current {
                self.stop = current;
                self.has_goal = false;
            }
        }
        if self.has_goal {
            if !context.is_travelling() {
                let is_scheduled = matches!(self.behaviour, Behaviour::Schedule(_));
                let waits = context.habits.get(&context.id).map(|habits| &habits.waits);
                self.pause = match is_scheduled {
                    true => context.random.random_range(LOITERING),
                    false => waits.unwrap_or(&Waits::default()).choose(self.current_stop(), context.random),
                };
                self.has_goal = false;
                self.stop += usize::from(!is_scheduled);
            }
            return Decision::KeepGoal;
        }
        let goal = match &self.behaviour {
            Behaviour::Wander { around, radius } => {
                // A change to the world may have cut the agent off from the centre of its range.
                let is_reachable = context.pathfinder().world().is_reachable(context.agent.position(), *around);
                somewhere_near(context, if is_reachable { *around } else { context.agent.position() }, *radius)
            }
            Behaviour::Schedule(times) => times.get(self.stop).map(|&(_, place)| {
                somewhere_near(context, place, LOITERING_RADIUS * context.agent.radius())
                    .filter(|&near| context.can_walk(place, near))
                    .unwrap_or(place)
            }),
            patrol => patrol.points().get(next_stop(patrol, self.stop).0).copied(),
        };
        self.pause = if goal.is_none() { RETRYING } else { 0.0 };
        goal.map_or(Decision::KeepGoal, |goal| Decision::SetGoal(Some(goal)))
    }
}

fn somewhere_near(context: &mut Context, place: Vec3, radius: f32) -> Option<Vec3> {
    let (pathfinder, filter) = (context.pathfinder(), context.agent.spec().filter);
    pathfinder.world().filtered(filter).random_reachable_point(place, radius, context.random.random())
}

/// The index of the stop to go to after `stops_made` stops, and whether the patrol is on its way back.
fn next_stop(patrol: &Behaviour<AgentId>, stops_made: usize) -> (usize, bool) {
    let count = patrol.points().len().max(1);
    let period = if matches!(patrol, Behaviour::Patrol(_)) { (2 * count - 2).max(1) } else { count };
    let phase = stops_made % period;
    if phase < count { (phase, false) } else { (period - phase, true) }
}

/// The count of stops made that keeps an agent's next stop and direction when its route is replaced.
pub(super) fn carry_over_progress(old: &Behaviour<AgentId>, stops_made: usize, new: &Behaviour<AgentId>) -> usize {
    match (old, new, next_stop(old, stops_made)) {
        (Behaviour::Patrol(_), Behaviour::Patrol(stops), (current, true)) if current < stops.len() => {
            2 * (stops.len() - 1) - current
        }
        (Behaviour::Patrol(_), Behaviour::Patrol(_), (current, _))
        | (Behaviour::Loop(_), Behaviour::Loop(_), (current, _)) => current,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stops(count: usize) -> Vec<Vec3> {
        vec![Vec3::ZERO; count]
    }

    fn next_stops(route: &Behaviour<AgentId>, stops_made: usize) -> [usize; 7] {
        std::array::from_fn(|more| next_stop(route, stops_made + more).0)
    }

    #[test]
    fn a_patrol_turns_back_and_a_loop_goes_round() {
        assert_eq!(next_stops(&Behaviour::Patrol(stops(3)), 0), [0, 1, 2, 1, 0, 1, 2]);
        assert_eq!(next_stops(&Behaviour::Loop(stops(3)), 0), [0, 1, 2, 0, 1, 2, 0]);
    }

    #[test]
    fn a_new_stop_does_not_turn_a_patrol_round() {
        let (old, new) = (Behaviour::Patrol(stops(3)), Behaviour::Patrol(stops(4)));
        assert_eq!(next_stops(&new, carry_over_progress(&old, 7, &new)), [1, 0, 1, 2, 3, 2, 1]);
    }
}
