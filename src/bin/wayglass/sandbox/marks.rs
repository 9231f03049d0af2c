//! Marks on the ground: who is selected, where they have been sent, and where they could not go.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use wayglass::BakeSettings;
use wayglass::plugin::Goal;

use super::Phase;
use super::lab::is_alive;
use super::notice::Notice;
use super::npcs::Npc;
use super::selection::Selection;

pub fn plugin(app: &mut App) {
    let line = GizmoLineConfig { width: 3.0, ..default() };
    app.insert_gizmo_config(Marks, GizmoConfig { line, depth_bias: -1.0, ..default() })
        .add_systems(Update, draw.run_if(is_alive).in_set(Phase::Show));
}

/// Thick lines that show through everything.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct Marks;

/// More goals than this would hide the level.
const MOST_GOALS: usize = 40;

/// Lays a circle level at a point.
pub fn flat(point: Vec3) -> Isometry3d {
    Isometry3d::new(point, Quat::from_rotation_x(FRAC_PI_2))
}

fn draw(
    npcs: Query<(&Transform, &Npc)>,
    errands: Query<&Goal, With<Npc>>,
    selection: Res<Selection>,
    notice: Res<Notice>,
    settings: Res<BakeSettings>,
    time: Res<Time<Real>>,
    mut marks: Gizmos<Marks>,
) {
    let (white, orange, red) = (Color::WHITE, Color::srgb(1.0, 0.5, 0.1), Color::srgb(0.95, 0.15, 0.15));
    let size = settings.agent.height / 4.0;
    let pulse = 1.0 + 0.15 * (time.elapsed_secs() * 6.0).sin();
    for &Goal(goal) in errands.iter().take(if errands.count() > MOST_GOALS { 0 } else { MOST_GOALS }) {
        marks.circle(flat(goal), size * 1.3 * pulse, orange);
        marks
            .arrow(goal + Vec3::Y * size * (3.0 + pulse), goal + Vec3::Y * size * pulse * 0.5, orange)
            .with_tip_length(size);
    }
    for (transform, npc) in npcs.iter_many(&selection.npcs) {
        marks.circle(flat(transform.translation), size * 1.3, white).resolution(16);
        for stop in npc.routine.points().into_iter().filter(|_| selection.only().is_some()) {
            let top = stop + Vec3::Y * size * 3.0;
            marks.linestrip([stop, top, top + Vec3::new(1.2, -0.5, 0.0) * size, top - Vec3::Y * size], white);
        }
    }
    if let Some(point) = notice.refused_at.filter(|_| notice.is_showing()) {
        for arm in [Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -1.0)] {
            marks.line(point - arm * size, point + arm * size, red);
        }
    }
}
