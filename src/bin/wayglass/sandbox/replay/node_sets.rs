//! Draws the open and closed sets as coloured squares.
//!
//! A closed set only grows, and may have a million nodes. So it is built once, in chunks that are shown as the replay
//! passes them. Only the last, partial chunk and the open set are rebuilt for each step.

use super::playback::Replay;
use super::trace::TraceNode;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

#[derive(Clone, Copy)]
pub struct SetColours {
    pub closed: Color,
    pub open: Color,
}

/// The colours of the first search, and of the search that races it.
pub const SET_COLOURS: [SetColours; 2] = [
    SetColours { closed: Color::srgb(0.1, 0.25, 0.8), open: Color::srgb(0.1, 0.82, 1.0) },
    SetColours { closed: Color::srgb(0.75, 0.15, 0.1), open: Color::srgb(1.0, 0.8, 0.1) },
];

/// How many closed nodes make a chunk. A partial chunk of this size is still cheap to rebuild in every frame.
const CHUNK_SIZE: usize = 4096;

/// A whole chunk of a closed set, which is shown from this step on.
#[derive(Component)]
pub struct Chunk(usize);

pub fn draw(
    (replay, tab): (Res<Replay>, Res<Tab>),
    (pathfinder, current): (Res<Pathfinder>, Res<CurrentLevel>),
    mut chunks: Query<(Entity, &Chunk, &mut Visibility)>,
    mut drawn: Local<(u32, Option<usize>)>,
    mut meshes: ParamSet<(MeshAssets, OverlayMesh)>,
    mut commands: Commands,
) {
    let step = (*tab == Tab::Replay).then(|| replay.step());
    let (drawn_generation, drawn_step) = std::mem::replace(&mut *drawn, (replay.generation, step));
    let has_new_traces = drawn_generation != replay.generation;
    if !has_new_traces && drawn_step == step {
        return;
    }
    let visibility_from = |first: usize| if step >= Some(first) { Visibility::Visible } else { Visibility::Hidden };
    for (entity, chunk, mut visibility) in &mut chunks {
        match has_new_traces {
            true => commands.entity(entity).despawn(),
            false => *visibility = visibility_from(chunk.0),
        }
    }
    let mut remainder = FlatMesh::default();
    for (index, trace) in replay.traces.iter().enumerate() {
        let [closed, open] = squares(trace.path.algorithm, index, &pathfinder, &current);
        for end in (CHUNK_SIZE..=trace.steps()).step_by(CHUNK_SIZE).filter(|_| has_new_traces) {
            let mut chunk = FlatMesh::default();
            closed.add_to(&mut chunk, trace.closed_at(end).rev().take(CHUNK_SIZE));
            commands.spawn((Chunk(end), meshes.p0().overlay(chunk), visibility_from(end)));
        }
        if let Some(step) = step {
            closed.add_to(&mut remainder, trace.closed_at(step).rev().take(step.min(trace.steps()) % CHUNK_SIZE));
            open.add_to(&mut remainder, trace.open_at(step));
        }
    }
    meshes.p1().replace(remainder);
}

/// How a node is drawn. Sizes are in metres.
struct Square {
    half_side: f32,
    lift: f32,
    colour: Color,
}

/// The squares for the closed and the open nodes of the search with this index.
fn squares(algorithm: Algorithm, index: usize, pathfinder: &Pathfinder, current: &CurrentLevel) -> [Square; 2] {
    use Algorithm::*;
    let cell = pathfinder.world().settings().cell_size();
    // The second search's squares are a little smaller and higher, so that both show where they overlap.
    let (half_side, closed_alpha) = match algorithm {
        GridDijkstra | GridAStar | GridTheta | Hybrid => (cell * [0.5, 0.36][index], 0.6),
        _ => ((current.radius() * 0.006).max(cell * 0.3), 1.0),
    };
    let (lift, SetColours { closed, open }) = (0.08 + 0.02 * index as f32, SET_COLOURS[index]);
    let closed = Square { half_side, lift, colour: closed.with_alpha(closed_alpha) };
    [closed, Square { half_side, lift: lift + 0.04, colour: open }]
}

impl Square {
    fn add_to<'a>(&self, mesh: &mut FlatMesh, nodes: impl Iterator<Item = &'a TraceNode>) {
        let half = Vec3::new(self.half_side, self.lift, self.half_side);
        nodes.for_each(|node| mesh.add_quad(node.position - half, node.position + half, self.colour));
    }
}
