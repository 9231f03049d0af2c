//! Plays one search, or races two, step by step.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use wayglass::{Algorithm, PathRequest, Pathfinder};

use super::asked::Asked;
use super::lane::{Lane, Node};
use super::{Ends, Tab};
use crate::sandbox::Phase;
use crate::sandbox::job::Job;
use crate::sandbox::picking::nearest;
use crate::sandbox::pointer::{InputOwner, world_has_keys};

pub fn plugin(app: &mut App) {
    let is_shown = || resource_equals(Tab::Replay);
    app.init_resource::<Replay>().add_systems(
        Update,
        (
            (|mut replay: ResMut<Replay>| replay.load(Vec::new())).in_set(Phase::Populate),
            control_by_keys.run_if(world_has_keys).run_if(is_shown()).in_set(Phase::Input),
            (record, (play, hover).run_if(is_shown())).chain().in_set(Phase::Act),
        ),
    );
}

/// A new replay starts at the speed that plays it in this many seconds.
const USUAL_SECONDS: f32 = 10.0;

#[derive(Resource)]
pub struct Replay {
    /// The first always runs, and the second races it.
    pub algorithms: [Option<Algorithm>; 2],
    pub lanes: Vec<Lane>,
    /// Counts the times that the lanes have been replaced.
    pub(super) edition: u32,
    /// The step, with the part of the next that has passed.
    position: f64,
    pub is_playing: bool,
    pub steps_per_second: f32,
    pub shows_parents: bool,
    /// The node under the pointer, and its lane.
    pub hovered: Option<(usize, Node)>,
    pub(super) job: Job<Vec<Lane>>,
    asked: Asked<([Vec3; 2], [Option<Algorithm>; 2])>,
}

impl Default for Replay {
    fn default() -> Self {
        Self {
            algorithms: [Some(Algorithm::GridAStar), None],
            lanes: Vec::new(),
            edition: 0,
            position: 0.0,
            is_playing: true,
            steps_per_second: 1.0,
            shows_parents: true,
            hovered: None,
            job: Job::default(),
            asked: Asked::default(),
        }
    }
}

impl Replay {
    pub fn step(&self) -> usize {
        self.position as usize
    }

    pub fn last_step(&self) -> usize {
        self.lanes.iter().map(Lane::steps).max().unwrap_or(0)
    }

    /// Pauses at a step.
    pub fn seek(&mut self, step: usize) {
        (self.position, self.is_playing) = (step.min(self.last_step()) as f64, false);
    }

    /// Playing from the end starts again.
    pub fn toggle(&mut self) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.step() >= self.last_step() {
            self.position = 0.0;
        }
    }

    fn load(&mut self, lanes: Vec<Lane>) {
        (self.lanes, self.edition, self.position, self.is_playing, self.hovered) =
            (lanes, self.edition + 1, 0.0, true, None);
        self.steps_per_second = (self.last_step() as f32 / USUAL_SECONDS).max(2.0).round();
    }
}

fn control_by_keys(keys: Res<ButtonInput<KeyCode>>, mut replay: ResMut<Replay>) {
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

fn record(tab: Res<Tab>, pathfinder: Res<Pathfinder>, ends: Res<Ends>, mut replay: ResMut<Replay>) {
    if let Some(lanes) = replay.job.take() {
        replay.load(lanes);
    }
    let Some([start, goal]) = ends.0.filter(|_| *tab == Tab::Replay && !replay.job.is_running()) else { return };
    let algorithms = replay.algorithms;
    if replay.asked.is_new(&pathfinder, ([start, goal], algorithms)) {
        let pathfinder = pathfinder.clone();
        let traces = algorithms
            .into_iter()
            .flatten()
            .map(move |algorithm| pathfinder.trace(&PathRequest::new(start, goal).with_algorithm(algorithm)));
        replay.job = Job::start(move |_| Some(traces.map(|(path, events)| Lane::new(path, events)).collect()));
    }
}

fn play(time: Res<Time<Real>>, mut replay: ResMut<Replay>) {
    if replay.is_playing {
        let end = replay.last_step() as f64;
        replay.position = (replay.position + f64::from(replay.steps_per_second * time.delta_secs().min(0.25))).min(end);
        replay.is_playing = replay.position < end;
    }
}

fn hover(
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    owner: Res<InputOwner>,
    mut replay: ResMut<Replay>,
) {
    /// How far the pointer may miss a node, in radians: about a dozen pixels.
    const REACH: f32 = 0.01;

    let cursor = window.cursor_position().filter(|_| owner.world_has_pointer);
    let ray = cursor.and_then(|cursor| camera.0.viewport_to_world(camera.1, cursor).ok());
    let step = replay.step();
    replay.hovered = ray.and_then(|ray| {
        let nodes =
            replay.lanes.iter().enumerate().flat_map(|(index, lane)| {
                lane.open_at(step).chain(lane.closed_at(step)).map(move |node| (index, node))
            });
        let misses = nodes
            .map(|(index, node)| ((node.position - ray.origin).normalize().distance(*ray.direction), (index, node)));
        nearest(misses).filter(|&(miss, _)| miss < REACH).map(|(_, (index, node))| (index, *node))
    });
}
