//! Guards patrol, notice the player, chase, search, and go back to their patrols.

use avian3d::prelude::*;
use bevy::color::palettes::tailwind::{AMBER_400, RED_500, SKY_300};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayglass::prelude::*;

use crate::doors::GUARDS_KEY;
use crate::player::Player;
use crate::props::HALF_HEIGHT;
use crate::screens::Phase;

/// In metres a second. The player is a little faster than a running guard.
const WALKING: f32 = 1.6;
const RUNNING: f32 = 3.2;

/// How far a guard sees, in metres, and how far to each side, in radians.
const SIGHT: f32 = 7.0;
const HALF_VIEW: f32 = 0.8;

/// For how many seconds a guard runs on after losing sight of the player.
const MEMORY: f32 = 0.7;

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Guard {
    Patrolling,
    Chasing { last_seen: Vec3, unseen_for: f32 },
    Searching { looks_left: u8 },
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, watch.run_if(in_state(Phase::Playing)))
        .add_systems(Update, draw_views)
        .add_observer(|arrived: On<Arrived>, mut commands: Commands| {
            commands.run_system_cached_with(search, arrived.entity)
        })
        .add_observer(|failed: On<PathFailed>, mut commands: Commands| {
            commands.run_system_cached_with(search, failed.entity)
        })
        .add_observer(|stuck: On<Stuck>, mut commands: Commands| commands.run_system_cached_with(search, stuck.entity))
        .add_observer(|_: On<Caught>, mut phase: ResMut<NextState<Phase>>| phase.set(Phase::Caught))
        .add_observer(|link: On<LinkEnded>| info!("a guard has crossed a link: {:?}", link.crossing.kind));
}

pub fn guard(route: &[Vec3]) -> impl Bundle + use<> {
    let agent = NavAgent::default().with_speed(WALKING).with_origin_height(HALF_HEIGHT).with_partial(true);
    (
        Guard::Patrolling,
        agent.with_filter(Filter::default().with_key(GUARDS_KEY)),
        NavBehaviour(Behaviour::Patrol(route.to_vec())),
        Waits::between(1.0, 2.0),
        Transform::from_translation(route[0] + Vec3::Y * HALF_HEIGHT),
    )
}

/// Sight is the physics engine's business. The navmesh knows where a guard can walk, not what it can see.
fn sees(guard: &Transform, (player, at): (Entity, Vec3), physics: &SpatialQuery) -> bool {
    let eye = guard.translation + Vec3::Y * 0.6;
    let Ok((direction, distance)) = Dir3::new_and_length(at - eye) else { return true };
    let all_but_player = SpatialQueryFilter::from_excluded_entities([player]);
    (distance < SIGHT && guard.forward().angle_between(*direction) < HALF_VIEW)
        && physics.cast_ray(eye, direction, distance, true, &all_but_player).is_none()
}

fn watch(
    mut guards: Query<(Entity, &mut Guard, &mut NavAgent, &Transform)>,
    player: Single<(Entity, &Transform), With<Player>>,
    physics: SpatialQuery,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (player, at) = (player.0, player.1.translation);
    for (entity, mut guard, mut agent, transform) in &mut guards {
        if sees(transform, (player, at), &physics) {
            if !matches!(*guard, Guard::Chasing { .. }) {
                info!("a guard gives chase");
                commands.entity(entity).follow(player, 0.0);
            }
            (*guard, agent.speed) = (Guard::Chasing { last_seen: at, unseen_for: 0.0 }, RUNNING);
        } else if let Guard::Chasing { last_seen, unseen_for } = &mut *guard {
            *unseen_for += time.delta_secs();
            if *unseen_for > MEMORY {
                info!("a guard searches");
                commands.entity(entity).go_to(*last_seen);
                (*guard, agent.speed) = (Guard::Searching { looks_left: 2 }, WALKING);
            }
        }
    }
}

/// Sends a searching guard to one more place near by, or back to its patrol.
fn search(In(entity): In<Entity>, mut guards: Query<(&mut Guard, &Transform)>, nav: NavQuery, mut commands: Commands) {
    let Ok((mut guard, transform)) = guards.get_mut(entity) else { return };
    let Guard::Searching { looks_left } = *guard else { return };
    let seed = transform.translation.x.to_bits().into();
    let place = nav.for_agent(entity).and_then(|own| own.random_point(transform.translation, 3.0, seed));
    if let Some(place) = place.filter(|_| looks_left > 0) {
        commands.entity(entity).go_to(place);
        *guard = Guard::Searching { looks_left: looks_left - 1 };
    } else {
        info!("a guard goes back to its patrol");
        commands.entity(entity).cancel_orders();
        *guard = Guard::Patrolling;
    }
}

/// Draws each guard's field of view on the floor, as far as the walls let it reach.
fn draw_views(guards: Query<(&Guard, &Transform)>, physics: SpatialQuery, mut gizmos: Gizmos) {
    for (guard, transform) in &guards {
        let colour = match guard {
            Guard::Patrolling => SKY_300,
            Guard::Chasing { .. } => RED_500,
            Guard::Searching { .. } => AMBER_400,
        };
        let feet = transform.translation - Vec3::Y * (HALF_HEIGHT - 0.15);
        let rim = (-12..=12).map(|ray| {
            let direction = Quat::from_rotation_y(HALF_VIEW * ray as f32 / 12.0) * transform.forward();
            let hit = physics.cast_ray(transform.translation, direction, SIGHT, true, &default());
            feet + direction * hit.map_or(SIGHT, |hit| hit.distance)
        });
        gizmos.lineloop(rim.chain([feet]), colour);
    }
}
