//! Draws a replay in the world.
//!
//! A closed set only grows, and may have a million nodes. So it is built once, in chunks that are shown as the replay
//! passes them. Only the last part of a chunk and the open set are built anew for each step.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use wayglass::plugin::NavOverlays;
use wayglass::{Algorithm, Pathfinder};

use super::lane::{Lane, Node};
use super::{Replay, Tab};
use crate::sandbox::low_poly::{LowPoly, wash};
use crate::sandbox::marks::{Marks, flat};
use crate::sandbox::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let config = GizmoConfig { line: GizmoLineConfig { width: 1.4, ..default() }, depth_bias: -0.002, ..default() };
    app.insert_gizmo_config(Threads, config)
        .add_systems(Update, (show_sets, draw_lines.run_if(resource_equals(Tab::Replay))).in_set(Phase::Show));
}

/// For each lane, the colours of its closed and its open nodes.
pub const LANE_COLOURS: [[Color; 2]; 2] = [
    [Color::srgb(0.1, 0.25, 0.8), Color::srgb(0.1, 0.82, 1.0)],
    [Color::srgb(0.75, 0.15, 0.1), Color::srgb(1.0, 0.8, 0.1)],
];
pub const CLEAR: Color = Color::WHITE;
pub const BLOCKED: Color = Color::srgb(0.08, 0.0, 0.08);

const CHUNK: usize = 4096;

/// The most parents and jumps that are drawn for a lane, and the most sight lines. The newest are chosen.
const MOST_LINES: usize = 1500;
const MOST_SIGHTS: usize = 12;

/// Thin lines that only just show through the scenery.
#[derive(Default, Reflect, GizmoConfigGroup)]
struct Threads;

/// Part of the closed sets, which is shown from this step on. With `None`, it is what the current step adds to those.
#[derive(Component)]
struct Patches(Option<usize>);

#[derive(SystemParam)]
struct Painter<'w, 's> {
    pathfinder: Res<'w, Pathfinder>,
    stage: Res<'w, Stage>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    material: Local<'s, Option<Handle<StandardMaterial>>>,
    commands: Commands<'w, 's>,
}

impl Painter<'_, '_> {
    fn paint<'a>(
        &self,
        model: &mut LowPoly,
        (index, lane): (usize, &Lane),
        nodes: impl Iterator<Item = &'a Node>,
        is_open: bool,
    ) {
        use Algorithm::*;
        let cell = self.pathfinder.world().settings().cell_size();
        let fills_cells = matches!(lane.path.algorithm, GridDijkstra | GridAStar | GridTheta | Hybrid);
        // The second lane is a little smaller and higher, so that both show where they overlap.
        let half = if fills_cells { cell * [0.5, 0.36][index] } else { (self.stage.radius() * 0.006).max(cell * 0.3) };
        let lift = 0.08 + 0.02 * index as f32 + 0.04 * f32::from(is_open);
        let colour =
            LANE_COLOURS[index][usize::from(is_open)].with_alpha(if is_open || !fills_cells { 1.0 } else { 0.6 });
        for node in nodes {
            model.add_patch(node.position - half, node.position + Vec3::new(half, lift, half), colour);
        }
    }

    fn spawn(&mut self, model: LowPoly, patches: Patches, visibility: Visibility) {
        let material = MeshMaterial3d(self.material.get_or_insert_with(|| self.materials.add(wash())).clone());
        self.commands.spawn((
            patches,
            Mesh3d(self.meshes.add(model.build())),
            material,
            visibility,
            NotShadowCaster,
            NoFrustumCulling,
        ));
    }
}

fn show_sets(
    replay: Res<Replay>,
    tab: Res<Tab>,
    mut patches: Query<(Entity, &Patches, &mut Visibility)>,
    mut shown: Local<(u32, Option<usize>)>,
    mut painter: Painter,
) {
    let step = (*tab == Tab::Replay).then(|| replay.step());
    let (old_edition, old_step) = std::mem::replace(&mut *shown, (replay.edition, step));
    let is_new = old_edition != replay.edition;
    if !is_new && old_step == step {
        return;
    }
    let visibility = |from: usize| if step >= Some(from) { Visibility::Visible } else { Visibility::Hidden };
    for (entity, patches, mut current) in &mut patches {
        match patches.0.filter(|_| !is_new) {
            Some(from) => *current = visibility(from),
            None => painter.commands.entity(entity).despawn(),
        }
    }
    let mut latest = LowPoly::default();
    for lane in replay.lanes.iter().enumerate() {
        for end in (CHUNK..=lane.1.steps()).step_by(CHUNK).filter(|_| is_new) {
            let mut chunk = LowPoly::default();
            painter.paint(&mut chunk, lane, lane.1.closed_at(end).rev().take(CHUNK), false);
            painter.spawn(chunk, Patches(Some(end)), visibility(end));
        }
        if let Some(step) = step {
            let closed = lane.1.closed_at(step);
            let past_last_chunk = closed.len() % CHUNK;
            painter.paint(&mut latest, lane, closed.rev().take(past_last_chunk), false);
            painter.paint(&mut latest, lane, lane.1.open_at(step), true);
        }
    }
    painter.spawn(latest, Patches(None), Visibility::Visible);
}

fn draw_lines(replay: Res<Replay>, overlays: Res<NavOverlays>, mut threads: Gizmos<Threads>, mut marks: Gizmos<Marks>) {
    let (step, lift) = (replay.step(), Vec3::Y * 0.14);
    let mut thread = |[from, to]: [Vec3; 2], colour: Color| threads.line(from + lift, to + lift, colour);
    for (lane, [dark, bright]) in replay.lanes.iter().zip(LANE_COLOURS) {
        lane.jumps_at(step).take(MOST_LINES).for_each(|jump| thread(jump, dark));
        // Where there are very many, the parents of the closed nodes would only be a blur.
        let closed = lane.closed_at(step).filter(|_| lane.steps() <= MOST_LINES);
        for node in closed
            .chain(lane.open_at(step).take(MOST_LINES / 3))
            .filter(|node| replay.shows_parents && node.interval.is_none())
        {
            thread([node.parent, node.position], dark.with_alpha(0.6));
        }
        for interval in lane.closed_at(step).rev().take(MOST_LINES).filter_map(|node| node.interval) {
            thread(interval, dark);
        }
        for node in lane.open_at(step).take(MOST_LINES) {
            let Some([right, left]) = node.interval else { continue };
            marks.line(right + lift, left + lift, bright);
            for end in [right, left].into_iter().filter(|_| replay.shows_parents) {
                thread([node.parent, end], bright.with_alpha(0.3));
            }
        }
        if step >= lane.steps() {
            marks.linestrip(lane.path.waypoints.iter().map(|&point| point + lift), bright);
            continue;
        }
        for (line, is_clear) in lane.sights_at(step).take(MOST_SIGHTS) {
            thread(line, if is_clear { CLEAR } else { BLOCKED });
        }
        marks.linestrip(lane.trail_at(step).into_iter().map(|point| point + lift), bright.lighter(0.15));
        if let Some(&Node { parent, interval: Some([right, left]), .. }) = lane.closed_at(step).next_back() {
            marks.lineloop([parent, right, left].map(|point| point + lift), CLEAR);
        }
    }
    if let Some((_, node)) = replay.hovered {
        marks.circle(flat(node.position + lift), overlays.view_distance * 0.006, Color::WHITE);
    }
}
