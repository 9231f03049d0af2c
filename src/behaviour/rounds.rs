//! Going from one place to the next, with a rest at each: patrols, wandering and schedules.

use glam::Vec3;
use rand::RngExt;

use super::{Behaviour, Mind, Order, Scene};
use crate::crowd::AgentId;

/// How long an agent rests at a stop, and between the few steps that it takes about a place, in seconds.
const REST: std::ops::Range<f32> = 0.3..1.5;
const LOITERING: std::ops::Range<f32> = 3.0..9.0;

/// How far from a scheduled place an agent strays, in its own radii.
const LOITERING_RADIUS: f32 = 8.0;

impl Mind {
    pub(super) fn make_rounds(&mut self, scene: &mut Scene) -> Order {
        if let Behaviour::Schedule(times) = &self.behaviour {
            let since = |entry: &usize| (scene.hour - times[*entry].0).rem_euclid(24.0);
            let current = (0..times.len()).min_by(|a, b| since(a).total_cmp(&since(b))).unwrap_or(0);
            self.has_set_off &= std::mem::replace(&mut self.stop, current) == current;
        }
        if self.has_set_off {
            if !scene.is_on_its_way() {
                let is_scheduled = matches!(self.behaviour, Behaviour::Schedule(_));
                self.pause = scene.random.random_range(if is_scheduled { LOITERING } else { REST });
                (self.has_set_off, self.stop) = (false, self.stop + usize::from(!is_scheduled));
            }
            return Order::CarryOn;
        }
        let goal = match &self.behaviour {
            Behaviour::Wander { around, radius } => {
                // After a change of the world its old haunts may be out of reach.
                let is_reachable = scene.pathfinder().world().is_reachable(scene.agent.position(), *around);
                somewhere_near(scene, if is_reachable { *around } else { scene.agent.position() }, *radius)
            }
            Behaviour::Schedule(times) => times.get(self.stop).map(|&(_, place)| {
                somewhere_near(scene, place, LOITERING_RADIUS * scene.agent.radius())
                    .filter(|&near| is_in_sight(scene, place, near))
                    .unwrap_or(place)
            }),
            patrol => patrol.points().get(place_on_route(patrol, self.stop).0).copied(),
        };
        self.pause = if goal.is_none() { REST.end } else { 0.0 };
        goal.map_or(Order::CarryOn, |goal| Order::Goal(Some(goal)))
    }
}

fn somewhere_near(scene: &mut Scene, place: Vec3, radius: f32) -> Option<Vec3> {
    scene.pathfinder().random_reachable_point(place, radius, scene.random.random())
}

/// Near a place in a house is not beyond its wall, nor on the floor above.
fn is_in_sight(scene: &Scene, place: Vec3, point: Vec3) -> bool {
    matches!(scene.pathfinder().world().cast_ray(place, point), Some(Ok(floor)) if floor.distance(point) < 0.5)
}

/// The stop that a patrol makes for after so many, and whether it is on the way back.
fn place_on_route(patrol: &Behaviour<AgentId>, stops_made: usize) -> (usize, bool) {
    let count = patrol.points().len().max(1);
    let period = if matches!(patrol, Behaviour::Patrol(_)) { (2 * count - 2).max(1) } else { count };
    let phase = stops_made % period;
    if phase < count { (phase, false) } else { (period - phase, true) }
}

/// How many stops a new behaviour counts as made.
pub(super) fn carried_over(old: &Behaviour<AgentId>, stops_made: usize, new: &Behaviour<AgentId>) -> usize {
    match (old, new, place_on_route(old, stops_made)) {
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
        std::array::from_fn(|more| place_on_route(route, stops_made + more).0)
    }

    #[test]
    fn a_patrol_turns_back_and_a_loop_goes_round() {
        assert_eq!(next_stops(&Behaviour::Patrol(stops(3)), 0), [0, 1, 2, 1, 0, 1, 2]);
        assert_eq!(next_stops(&Behaviour::Loop(stops(3)), 0), [0, 1, 2, 0, 1, 2, 0]);
    }

    #[test]
    fn a_new_stop_does_not_turn_a_patrol_round() {
        let (old, new) = (Behaviour::Patrol(stops(3)), Behaviour::Patrol(stops(4)));
        assert_eq!(next_stops(&new, carried_over(&old, 7, &new)), [1, 0, 1, 2, 3, 2, 1]);
    }
}
