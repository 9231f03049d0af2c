//! Records the searches' traces, and keeps the position in them.

use super::trace::{SearchTrace, TraceNode};
use crate::sandbox::compare::Pins;
use crate::sandbox::prelude::*;
use crate::sandbox::view::{Picker, nearest};

/// A new replay starts at the speed that plays it in this many seconds.
const DEFAULT_DURATION: f32 = 10.0;

/// The most seconds of a replay that one slow frame may skip.
const MAX_FRAME_SECONDS: f32 = 0.25;

/// How far the pointer may miss a node, in radians: about a dozen pixels.
const HOVER_ANGLE: f32 = 0.01;

/// The pins and the algorithms.
type Inputs = ([Vec3; 2], [Option<Algorithm>; 2]);

#[derive(Resource)]
pub struct Replay {
    /// The first search always runs. The second, if there is one, races it.
    pub algorithms: [Option<Algorithm>; 2],
    pub traces: Vec<SearchTrace>,
    /// Counts the times that the traces have been replaced.
    pub generation: u32,
    /// The step, plus the fraction of the next step that has passed.
    position: f64,
    pub is_playing: bool,
    pub steps_per_second: f32,
    pub shows_parents: bool,
    /// The index of a trace, and its node that is under the pointer.
    pub hovered: Option<(usize, TraceNode)>,
    pub recording: Computed<Inputs, Vec<SearchTrace>>,
}

impl FromWorld for Replay {
    fn from_world(world: &mut World) -> Self {
        let mut named = world.resource::<Launch>().replayed.iter().copied();
        Self {
            algorithms: [named.next().or(Some(Algorithm::GridAStar)), named.next()],
            traces: Vec::new(),
            generation: 0,
            position: 0.0,
            is_playing: true,
            steps_per_second: 1.0,
            shows_parents: true,
            hovered: None,
            recording: default(),
        }
    }
}

impl Replay {
    pub fn step(&self) -> usize {
        self.position as usize
    }

    pub fn last_step(&self) -> usize {
        self.traces.iter().map(SearchTrace::steps).max().unwrap_or(0)
    }

    /// Pauses at a step.
    pub fn seek(&mut self, step: usize) {
        (self.position, self.is_playing) = (step.min(self.last_step()) as f64, false);
    }

    /// Plays or pauses. Playing from the end starts again.
    pub fn toggle(&mut self) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.step() >= self.last_step() {
            self.position = 0.0;
        }
    }

    fn load(&mut self, traces: Vec<SearchTrace>) {
        self.traces = traces;
        self.generation += 1;
        (self.position, self.is_playing, self.hovered) = (0.0, true, None);
        self.steps_per_second = (self.last_step() as f32 / DEFAULT_DURATION).max(2.0).round();
    }
}

pub fn clear(mut replay: ResMut<Replay>) {
    replay.load(Vec::new());
}

pub fn handle_keys(keys: Keys, mut replay: ResMut<Replay>) {
    for key in keys.get_just_pressed() {
        let step = replay.step();
        match key {
            KeyCode::Space => replay.toggle(),
            KeyCode::Period => replay.seek(step + 1),
            KeyCode::Comma => replay.seek(step.saturating_sub(1)),
            _ => {}
        }
    }
}

pub fn record(tab: Res<Tab>, pathfinder: Res<Pathfinder>, pins: Res<Pins>, mut replay: ResMut<Replay>) {
    if let Some(traces) = replay.recording.job.take() {
        replay.load(traces);
    }
    let Some([start, goal]) = pins.0.filter(|_| *tab == Tab::Replay) else { return };
    let algorithms = replay.algorithms;
    if replay.recording.is_due(&pathfinder, ([start, goal], algorithms)) {
        let pathfinder = pathfinder.clone();
        let trace = move |algorithm| {
            let (path, events) = pathfinder.trace(&PathRequest::new(start, goal).with_algorithm(algorithm));
            SearchTrace::new(path, events)
        };
        replay.recording.job = Job::start(move || algorithms.into_iter().flatten().map(trace).collect());
    }
}

pub fn advance(time: Res<Time<Real>>, mut replay: ResMut<Replay>) {
    if replay.is_playing {
        let (steps, end) = (replay.steps_per_second * time.delta_secs().min(MAX_FRAME_SECONDS), replay.last_step());
        replay.position = (replay.position + f64::from(steps)).min(end as f64);
        replay.is_playing = replay.step() < end;
    }
}

pub fn find_hovered_node(picker: Picker, mut replay: ResMut<Replay>) {
    let step = replay.step();
    replay.hovered = picker.cursor().and_then(|cursor| picker.ray(cursor)).and_then(|ray| {
        let angle_to = |node: &TraceNode| (node.position - ray.origin).normalize().distance(*ray.direction);
        let nodes = replay.traces.iter().enumerate().flat_map(|(index, trace)| {
            trace.open_at(step).chain(trace.closed_at(step)).map(move |node| (angle_to(node), (index, node)))
        });
        nearest(nodes).filter(|&(angle, _)| angle < HOVER_ANGLE).map(|(_, (index, node))| (index, *node))
    });
}
