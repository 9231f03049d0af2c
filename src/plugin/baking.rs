//! Runs the bake off the frame, whenever the level or the settings change.

use std::sync::Arc;
use std::time::Duration;

use bevy::asset::AssetEventSystems;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::NavSystems;
use super::changes::level_changed;
use super::geometry::{Gatherer, Sources};
use crate::{BakeError, BakeSettings, NavWorld, Pathfinder, Progress};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BakeState>()
        .init_resource::<Baker>()
        .init_resource::<Sources>()
        .add_message::<Baked>()
        .add_message::<Rebake>()
        .add_systems(PreUpdate, receive_bake.in_set(NavSystems::Receive))
        .add_systems(PostUpdate, level_changed.pipe(start_bake).in_set(NavSystems::Gather).after(AssetEventSystems));
}

/// How the bake stands. Until a new one succeeds, the [`Pathfinder`] keeps the world that it has.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum BakeState {
    /// Nothing is marked yet, or a mesh or a scene is still loading.
    #[default]
    Waiting,
    /// A bake is running, and has finished this share of its tiles.
    Baking(f32),
    /// The pathfinder has the result of the latest bake.
    Ready,
    /// The latest bake was refused.
    Failed(BakeError),
}

/// Sent when the [`Pathfinder`] gets a new world.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// How many triangles went in.
    pub triangles: usize,
    /// How long the bake took.
    pub elapsed: Duration,
}

/// Send this to bake again although nothing has changed.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct Rebake;

#[derive(Resource, Default)]
struct Baker {
    running: Option<RunningBake>,
    /// The settings of the latest bake that was started.
    settings: Option<BakeSettings>,
    is_stale: bool,
}

struct RunningBake {
    task: Task<Result<(NavWorld, Baked), BakeError>>,
    progress: Arc<Progress>,
}

impl Drop for RunningBake {
    /// Dropping a task does not interrupt synchronous work.
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn start_bake(
    In(level_changed): In<bool>,
    mut requests: MessageReader<Rebake>,
    settings: Res<BakeSettings>,
    mut gatherer: Gatherer,
    mut baker: ResMut<Baker>,
    mut state: ResMut<BakeState>,
) {
    // New settings cancel a running bake. New geometry waits for it, or a level that never rests would never be baked.
    let has_new_settings = settings.is_changed() && baker.settings != Some(*settings);
    if has_new_settings {
        baker.running = None;
    }
    baker.is_stale |= level_changed | has_new_settings | (requests.read().count() > 0);
    if !baker.is_stale || baker.running.is_some() || (baker.settings.is_none() && !gatherer.has_level()) {
        return;
    }
    let Some(snapshot) = gatherer.gather() else {
        state.set_if_neq(BakeState::Waiting);
        return;
    };
    let (settings, progress) = (*settings, Arc::new(Progress::default()));
    let shared = progress.clone();
    let task = AsyncComputeTaskPool::get().spawn(async move {
        let began = Instant::now();
        let world = snapshot.bake(&settings, &shared)?;
        Ok((world, Baked { triangles: snapshot.triangle_count(), elapsed: began.elapsed() }))
    });
    *baker = Baker { running: Some(RunningBake { task, progress }), settings: Some(settings), is_stale: false };
    *state = BakeState::Baking(0.0);
}

fn receive_bake(
    mut baker: ResMut<Baker>,
    mut state: ResMut<BakeState>,
    mut pathfinder: ResMut<Pathfinder>,
    mut baked: MessageWriter<Baked>,
) {
    let Some(running) = &mut baker.running else { return };
    let Some(result) = check_ready(&mut running.task) else {
        *state = BakeState::Baking(running.progress.fraction());
        return;
    };
    baker.running = None;
    *state = match result {
        Ok((world, message)) => {
            world.emptiness().inspect(|reason| warn!("nothing is walkable: {reason}"));
            pathfinder.set_world(world);
            baked.write(message);
            BakeState::Ready
        }
        Err(error) => {
            error!("the bake was refused: {error}");
            BakeState::Failed(error)
        }
    };
}
