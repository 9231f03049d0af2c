//! Markers on the ground: who is selected, their patrol stops, where NPCs have been sent, and a refused order.

use super::npc::Npc;
use crate::sandbox::prelude::*;

const SELECTED: Color = Color::WHITE;
const GOAL: Color = Color::srgb(1.0, 0.5, 0.1);
const REFUSED: Color = Color::srgb(0.95, 0.15, 0.15);

/// When there are more goals than this, none is drawn, since they would hide the level.
const MAX_GOALS: usize = 40;

/// The least height of a patrol stop's flag, as a share of the camera's distance, so that it shows at any zoom.
const FLAG_HEIGHT: f32 = 0.035;

pub fn draw(
    npcs: Query<(&Transform, &Npc)>,
    goals: Query<&Goal, With<Npc>>,
    selection: Res<Selection>,
    notice: Res<Notice>,
    (settings, overlays): (Res<BakeSettings>, Res<NavOverlays>),
    time: Res<Time<Real>>,
    mut markers: Markers,
) {
    let size = settings.agent.height / 4.0;
    let (up, flag_height) = (Vec3::Y * size, (FLAG_HEIGHT * overlays.view_distance).max(3.0 * size));
    if goals.count() <= MAX_GOALS {
        let pulse = 1.0 + 0.15 * (time.elapsed_secs() * 6.0).sin();
        for &Goal(goal) in &goals {
            markers.circle(horizontal_at(goal), size * 1.3 * pulse, GOAL);
            markers.arrow(goal + up * (3.0 + pulse), goal + up * pulse * 0.5, GOAL).with_tip_length(size);
        }
    }
    for (transform, npc) in npcs.iter_many(&selection.npcs) {
        markers.circle(horizontal_at(transform.translation), size * 1.3, SELECTED).resolution(16);
        // A flag stands on each stop.
        for stop in npc.routine.points().into_iter().filter(|_| selection.single().is_some()) {
            let (top, size) = (stop + Vec3::Y * flag_height, flag_height / 3.0);
            markers.circle(horizontal_at(stop), size * 0.6, SELECTED).resolution(12);
            for stripe in 0..=4 {
                let root = top - Vec3::Y * size * stripe as f32 / 4.0;
                markers.linestrip([stop, root, top + Vec3::new(1.2, -0.5, 0.0) * size], SELECTED);
            }
        }
    }
    if let Some(point) = notice.position.filter(|_| notice.is_showing()) {
        for diagonal in [Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -1.0)] {
            markers.line(point - diagonal * size, point + diagonal * size, REFUSED);
        }
    }
}
