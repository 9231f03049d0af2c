//! What the user tells NPCs to do, and the marks that show it on the ground.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use wayglass::plugin::Goal;
use wayglass::{PathStatus, Pathfinder};

use super::lab::Tab;
use super::npcs::{Npc, Routine};
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let line = GizmoLineConfig { width: 3.0, ..default() };
    app.init_resource::<Selection>()
        .init_resource::<Notice>()
        .add_message::<Order>()
        .insert_gizmo_config(Marks, GizmoConfig { line, depth_bias: -1.0, ..default() })
        .add_systems(
            Update,
            (
                deselect.in_set(Phase::Input),
                obey.in_set(Phase::Act),
                draw_marks.run_if(resource_equals(Tab::Npcs)).in_set(Phase::Show),
            ),
        );
}

#[derive(Message, Clone, Copy)]
pub enum Order {
    Select(Entity),
    /// Sends the selected NPC, or else the nearest, to a point.
    Send(Vec3),
    /// Adds a point to the route of the selected NPC, or else of the nearest.
    AddStop(Vec3),
}

#[derive(Resource, Default)]
pub struct Selection(pub Option<Entity>);

/// The answer to the last order. It is shown for a few seconds.
#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    /// Where the order pointed, if it was refused.
    pub refused_at: Option<Vec3>,
    expires: f32,
}

impl Notice {
    const SECONDS: f32 = 5.0;

    pub fn is_showing(&self, time: &Time<Real>) -> bool {
        time.elapsed_secs() < self.expires
    }
}

/// Thick lines that show through everything.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct Marks;

fn deselect(keys: Res<ButtonInput<KeyCode>>, stage: Res<Stage>, tab: Res<Tab>, mut selection: ResMut<Selection>) {
    if keys.just_pressed(KeyCode::Escape) || stage.is_changed() || tab.is_changed() {
        selection.0 = None;
    }
}

fn obey(
    mut orders: MessageReader<Order>,
    mut npcs: Query<(Entity, &Npc, &Transform, &mut Routine)>,
    pathfinder: Res<Pathfinder>,
    time: Res<Time<Real>>,
    mut selection: ResMut<Selection>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    let world = pathfinder.world();
    for &order in orders.read() {
        let point = match order {
            Order::Select(npc) => {
                selection.0 = Some(npc);
                continue;
            }
            Order::Send(point) | Order::AddStop(point) => point,
        };
        let can_reach = |transform: &Transform| world.is_reachable(transform.translation, point);
        let rank = |transform: &Transform| {
            (!can_reach(transform), bevy::math::FloatOrd(transform.translation.distance(point)))
        };
        let candidates = npcs.iter_mut().filter(|(entity, ..)| selection.0.is_none_or(|selected| selected == *entity));
        let Some((entity, npc, transform, mut routine)) = candidates.min_by_key(|(_, _, transform, _)| rank(transform))
        else {
            continue;
        };

        let outcome = match (world.nearest_point(point), order) {
            (None, _) => Err(PathStatus::GoalOffMesh),
            _ if world.nearest_point(transform.translation).is_none() => Err(PathStatus::StartOffMesh),
            _ if !can_reach(transform) => Err(PathStatus::Unreachable),
            (Some(stop), Order::AddStop(_)) => {
                routine.add_stop(stop, transform.translation);
                Ok("has a new patrol point")
            }
            (Some(goal), _) => {
                routine.send(goal);
                commands.entity(entity).insert(Goal(goal));
                Ok("is on the way")
            }
        };
        let text = match outcome {
            Ok(news) => format!("{} {news}.", npc.name),
            Err(status) => {
                format!("{} cannot go there: {}.", selection.0.map_or("An NPC", |_| &npc.name), refusal(status))
            }
        };
        *notice = Notice {
            text,
            refused_at: outcome.is_err().then_some(point),
            expires: time.elapsed_secs() + Notice::SECONDS,
        };
    }
}

fn refusal(status: PathStatus) -> &'static str {
    match status {
        PathStatus::Unreachable => "it is walkable, but no door, step, slope or link leads to it",
        PathStatus::GoalOffMesh => "there is no floor near it that is level, wide and high enough",
        other => other.explanation(),
    }
}

fn draw_marks(
    npcs: Query<(Entity, &Transform, &Routine)>,
    selection: Res<Selection>,
    notice: Res<Notice>,
    settings: Res<wayglass::BakeSettings>,
    time: Res<Time<Real>>,
    mut marks: Gizmos<Marks>,
) {
    let (white, orange, red) = (Color::WHITE, Color::srgb(1.0, 0.5, 0.1), Color::srgb(0.95, 0.15, 0.15));
    let size = settings.agent.height / 4.0;
    let flat = |point: Vec3| Isometry3d::new(point, Quat::from_rotation_x(FRAC_PI_2));
    let pulse = 1.0 + 0.15 * (time.elapsed_secs() * 6.0).sin();
    for (entity, transform, routine) in &npcs {
        if let Some(goal) = routine.errand {
            marks.circle(flat(goal), size * 1.3 * pulse, orange);
            marks
                .arrow(goal + Vec3::Y * size * (3.0 + pulse), goal + Vec3::Y * size * pulse * 0.5, orange)
                .with_tip_length(size);
        }
        if selection.0 == Some(entity) {
            marks.circle(flat(transform.translation), size * 1.3, white);
            for &stop in routine.stops() {
                let top = stop + Vec3::Y * size * 3.0;
                marks.linestrip([stop, top, top + Vec3::new(1.2, -0.5, 0.0) * size, top - Vec3::Y * size], white);
            }
        }
    }
    if let Some(point) = notice.refused_at.filter(|_| notice.is_showing(&time)) {
        for arm in [Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -1.0)] {
            marks.line(point - arm * size, point + arm * size, red);
        }
    }
}
