//! Steps the crowd, and then moves transforms or tells the game's own controllers how to.

use bevy::prelude::*;

use super::roster::{Frames, Roster, UNMOVED, feet, is_walked};
use super::times::Stopwatch;
use super::{AgentProgress, Arrived, DesiredVelocity, NavAgent, NavSystems, OnLink, roster};
use crate::behaviour::Clock;
use crate::common::link::LinkKind;

pub(super) fn plugin(app: &mut App) {
    let [walk, interpolate] = [NavSystems::Move, NavSystems::Interpolate].map(|set| Stopwatch::new(app, set));
    let steps = (walk.time(read_bodies), walk.time(step), walk.time(write_steps), walk.time(roster::report));
    app.add_message::<Arrived>()
        .init_resource::<Clock>()
        .add_systems(FixedUpdate, steps.chain())
        .add_systems(RunFixedMainLoop, interpolate.time(place_walkers));
}

/// Learns where the agents are that the game moves, and which have landed.
fn read_bodies(
    mut members: Query<(Entity, &NavAgent, &Transform, &mut AgentProgress, Has<OnLink>)>,
    frames: Frames,
    mut roster: ResMut<Roster>,
) {
    for (entity, agent, transform, mut progress, has_link) in &mut members {
        let Some(member) = progress.id.and_then(|id| roster.crowd.agent_mut(id)).filter(|member| !is_walked(member))
        else {
            continue;
        };
        let feet = feet(frames.of(entity), agent, transform);
        member.set_position(feet);
        (progress.steps, progress.last_seen) = ([feet; 2], Some(feet));
        if progress.is_on_link && !has_link {
            member.finish_crossing();
        }
    }
}

fn step(mut roster: ResMut<Roster>, mut clock: ResMut<Clock>, time: Res<Time>) {
    let Roster { crowd, director, .. } = &mut *roster;
    director.clock = *clock;
    director.update(crowd, time.delta_secs());
    *clock = director.clock;
    crowd.step(time.delta_secs());
}

fn write_steps(
    mut members: Query<(Entity, &mut AgentProgress, Option<&mut DesiredVelocity>, Option<&mut OnLink>)>,
    roster: Res<Roster>,
    mut commands: Commands,
) {
    for (entity, mut progress, desired, on_link) in &mut members {
        let Some(member) = progress.id.and_then(|id| roster.crowd.agent(id)) else { continue };
        if let Some(mut desired) = desired {
            desired.0 = member.desired_velocity();
        }
        let (to, crossing) = (member.position(), member.crossing());
        let is_teleporting = crossing.is_some_and(|crossing| crossing.kind == LinkKind::Teleport);
        progress.steps = [if is_teleporting { to } else { progress.steps[1] }, to];
        match (crossing, std::mem::replace(&mut progress.is_on_link, crossing.is_some()), on_link) {
            (Some(crossing), _, Some(mut on_link)) => on_link.0 = crossing,
            (Some(crossing), _, None) => _ = commands.entity(entity).try_insert(OnLink(crossing)),
            (None, true, Some(_)) => _ = commands.entity(entity).try_remove::<OnLink>(),
            (None, ..) => {}
        }
    }
}

fn place_walkers(
    mut members: Query<(Entity, &NavAgent, &mut Transform, &mut AgentProgress)>,
    roster: Res<Roster>,
    frames: Frames,
    fixed: Res<Time<Fixed>>,
    time: Res<Time>,
) {
    /// How quickly the last part of a turn eases out, for each second.
    const EASING: f32 = 12.0;

    for (entity, agent, mut transform, mut progress) in &mut members {
        let frame = frames.of(entity);
        // If the game moved it during the fixed steps, that stands, and the next frame takes it up.
        let is_unmoved = |seen: Vec3| seen.distance(feet(frame, agent, &transform)) <= UNMOVED;
        if !progress.id.and_then(|id| roster.crowd.agent(id)).is_some_and(is_walked)
            || !progress.last_seen.is_some_and(is_unmoved)
        {
            continue;
        }
        let [from, to] = progress.steps;
        let to_local = frame.inverse();
        let ground = from + (to - from) * fixed.overstep_fraction();
        let mut placed = transform.with_translation(to_local.transform_point3(ground + Vec3::Y * agent.origin_height));
        let heading = to_local.transform_vector3(progress.facing).with_y(0.0).try_normalize();
        // One that has stopped may be turned by the game.
        if let Some(heading) = heading.filter(|_| agent.turn_speed > 0.0 && from != to) {
            let facing = Quat::from_rotation_y(f32::atan2(-heading.x, -heading.z));
            let angle = placed.rotation.angle_between(facing);
            let turn = agent.turn_speed.min(angle * EASING) * time.delta_secs();
            placed.rotation = if turn < angle { placed.rotation.slerp(facing, turn / angle) } else { facing };
        }
        transform.set_if_neq(placed);
        progress.last_seen = Some(feet(frame, agent, &transform));
    }
}
