//! Moves agents along their paths in fixed steps, or tells their own controllers how to.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::planning::Planner;
use super::{AgentProgress, AgentState, Arrived, DesiredVelocity, NavAgent, NavSystems, PathFailed, SteerOnly};
use crate::crowd::{Body, Steering, steer};
use crate::{PathStatus, Pathfinder};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Arrived>()
        .add_systems(FixedUpdate, (walk, guide).chain().in_set(NavSystems::Move))
        .add_systems(RunFixedMainLoop, place_walkers.in_set(NavSystems::Interpolate));
}

/// A walker that is within this many metres of where the plugin put it has not been moved by the game.
const UNMOVED: f32 = 0.001;

/// The frames that agents' transforms are relative to.
#[derive(SystemParam)]
pub(super) struct Frames<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
}

impl Frames<'_, '_> {
    fn of(&self, entity: Entity) -> Affine3A {
        let parent = self.parents.get(entity).and_then(|child| self.transforms.get(child.parent()));
        parent.map_or(Affine3A::IDENTITY, GlobalTransform::affine)
    }

    /// The agent's own `GlobalTransform` would be a frame old.
    fn feet(&self, entity: Entity, agent: &NavAgent, transform: &Transform) -> Vec3 {
        self.of(entity).transform_point3(transform.translation) - Vec3::Y * agent.origin_height
    }
}

#[derive(SystemParam)]
struct Outcomes<'w> {
    arrivals: MessageWriter<'w, Arrived>,
    failures: MessageWriter<'w, PathFailed>,
}

impl Outcomes<'_> {
    /// The end of a path that a newer request is about to replace is no outcome.
    fn reach_end(&mut self, entity: Entity, progress: &mut AgentProgress) {
        match progress.path().filter(|_| progress.state == AgentState::Moving).map(|path| path.status) {
            Some(PathStatus::Complete) => {
                progress.state = AgentState::Arrived;
                self.arrivals.write(Arrived { entity });
            }
            Some(status) => {
                progress.state = AgentState::Failed(status);
                self.failures.write(PathFailed { entity, status });
            }
            None => {}
        }
    }
}

/// Learns where new agents stand, and notices walkers that the game has moved.
pub(super) fn read_transforms(
    mut agents: Query<(Entity, &NavAgent, &Transform, &mut AgentProgress, Has<SteerOnly>)>,
    frames: Frames,
    mut planner: ResMut<Planner>,
) {
    for (entity, agent, transform, mut progress, is_steered) in &mut agents {
        let feet = frames.feet(entity, agent, transform);
        if progress.last_seen.is_none_or(|seen| !is_steered && seen.distance(feet) > UNMOVED) {
            (progress.steps, progress.last_seen) = ([feet; 2], Some(feet));
            progress.lose_path();
            planner.cancel_search_for(entity);
        }
    }
}

fn walk(
    mut agents: Query<(Entity, &NavAgent, &mut AgentProgress), Without<SteerOnly>>,
    pathfinder: Res<Pathfinder>,
    planner: Res<Planner>,
    time: Res<Time>,
    mut outcomes: Outcomes,
) {
    for (entity, agent, mut progress) in &mut agents {
        let from = progress.steps[1];
        // A path that is being searched for begins where the agent stands, so it must not walk off.
        let may_walk =
            matches!(progress.state, AgentState::Moving | AgentState::Planning) && !planner.is_searching_for(entity);
        let follower = progress.follower.as_mut().filter(|_| may_walk);
        let to = follower.map_or(from, |follower| follower.walk(agent.speed * time.delta_secs(), pathfinder.world()));
        (progress.steps, progress.velocity) = ([from, to], (to - from) / time.delta_secs());
        if progress.remaining_distance() <= 0.0 {
            outcomes.reach_end(entity, &mut progress);
        }
    }
}

fn place_walkers(
    mut agents: Query<(Entity, &NavAgent, &mut Transform, &mut AgentProgress), Without<SteerOnly>>,
    frames: Frames,
    fixed: Res<Time<Fixed>>,
    time: Res<Time>,
) {
    /// How quickly the last part of a turn eases out, for each second.
    const EASING: f32 = 12.0;

    for (entity, agent, mut transform, mut progress) in &mut agents {
        // If the game moved it during the fixed steps, that stands, and the next frame takes it up.
        let is_unmoved = |seen: &Vec3| seen.distance(frames.feet(entity, agent, &transform)) <= UNMOVED;
        if progress.last_seen.filter(is_unmoved).is_none() {
            continue;
        }
        let [from, to] = progress.steps;
        let to_local = frames.of(entity).inverse();
        let feet = from + (to - from) * fixed.overstep_fraction();
        let mut placed = transform.with_translation(to_local.transform_point3(feet + Vec3::Y * agent.origin_height));
        let heading = to_local.transform_vector3(to - from).with_y(0.0).try_normalize();
        if let Some(heading) = heading.filter(|_| agent.turn_speed > 0.0) {
            let facing = Quat::from_rotation_y(f32::atan2(-heading.x, -heading.z));
            let rate = agent.turn_speed.min(placed.rotation.angle_between(facing) * EASING);
            placed.rotation = placed.rotation.rotate_towards(facing, rate * time.delta_secs());
        }
        transform.set_if_neq(placed);
        progress.last_seen = Some(frames.feet(entity, agent, &transform));
    }
}

type Steered<'a> = (Entity, &'a NavAgent, &'a SteerOnly, &'a Transform, &'a mut AgentProgress, &'a mut DesiredVelocity);

fn guide(
    mut agents: Query<Steered>,
    frames: Frames,
    pathfinder: Res<Pathfinder>,
    time: Res<Time>,
    mut outcomes: Outcomes,
) {
    let (world, seconds) = (pathfinder.world(), time.delta_secs());
    for (entity, agent, &SteerOnly { arrival_tolerance, braking_time }, transform, mut progress, mut desired) in
        &mut agents
    {
        let (before, feet) = (progress.steps[1], frames.feet(entity, agent, transform));
        let velocity = (feet - before) / seconds;
        (progress.steps, progress.velocity) = ([before, feet], velocity);

        let body = Body { feet, velocity, top_speed: agent.speed.max(0.0), braking_time, arrival_tolerance };
        let steering = progress.follower.as_mut().map(|follower| steer(follower, &body, world, seconds));
        let is_on_its_way = matches!(progress.state, AgentState::Moving | AgentState::Planning);
        desired.0 = Vec3::ZERO;
        match steering {
            Some(Steering::Go(velocity)) if is_on_its_way => desired.0 = velocity,
            Some(Steering::Arrived) => outcomes.reach_end(entity, &mut progress),
            Some(Steering::Lost) => progress.lose_path(),
            // It failed where it stood. From somewhere else it may not.
            None if matches!(progress.state, AgentState::Failed(_))
                && world.island_at(before) != world.island_at(feet) =>
            {
                progress.lose_path();
            }
            Some(Steering::Go(_)) | None => {}
        }
    }
}
