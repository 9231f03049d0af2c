//! Runs the bake off the frame, whenever the level or the settings change. Only the tiles that a change touches are
//! baked again.

use std::sync::Arc;
use std::time::Duration;

use bevy::asset::AssetEventSystems;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::changes::level_changed;
use super::gathering::{Gatherer, Sources};
use super::snapshot::{LevelBaker, Snapshot};
use super::times::Stopwatch;
use super::{AreaCosts, NavSystems};
use crate::{BakeError, BakeSettings, NavWorld, Pathfinder, Progress};

pub(super) fn plugin(app: &mut App) {
    let [receive, gather] = [NavSystems::Receive, NavSystems::Gather].map(|set| Stopwatch::new(app, set));
    app.init_resource::<BakeState>()
        .init_resource::<Bakery>()
        .init_resource::<AreaCosts>()
        .init_resource::<Sources>()
        .add_message::<Baked>()
        .add_message::<Rebake>()
        .add_systems(PreUpdate, receive.time(receive_bake))
        .add_systems(PostUpdate, gather.time(level_changed.pipe(start_bake)).after(AssetEventSystems));
}

/// How the bake stands. Until a new one succeeds, the [`Pathfinder`] keeps the world that it has.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum BakeState {
    /// Nothing is marked yet, or an asset is still loading.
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
    /// How many triangles the level has.
    pub triangles: usize,
    /// How long the bake took.
    pub elapsed: Duration,
}

/// Send this to bake every tile again, although nothing has changed.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct Rebake;

#[derive(Resource, Default)]
struct Bakery {
    running: Option<RunningBake>,
    /// It is lent to each bake.
    baker: Option<LevelBaker>,
    /// The level and the settings of the latest bake that was started.
    snapshot: Snapshot,
    settings: Option<BakeSettings>,
    is_stale: bool,
    starts_afresh: bool,
}

struct RunningBake {
    task: Task<(Option<LevelBaker>, Result<NavWorld, BakeError>, Baked)>,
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
    mut bakery: ResMut<Bakery>,
    mut state: ResMut<BakeState>,
) {
    // New settings cancel a running bake. New geometry waits for it, or a level that never rests would never be baked.
    let has_new_settings = settings.is_changed() && bakery.settings != Some(*settings);
    if has_new_settings {
        bakery.running = None;
    }
    bakery.starts_afresh |= has_new_settings | (requests.read().count() > 0);
    bakery.is_stale |= level_changed | bakery.starts_afresh;
    if !bakery.is_stale || bakery.running.is_some() || (bakery.settings.is_none() && !gatherer.has_level()) {
        return;
    }
    let Some(mut snapshot) = gatherer.gather() else {
        state.set_if_neq(BakeState::Waiting);
        return;
    };
    if bakery.starts_afresh || bakery.baker.is_none() || !snapshot.has_ready_made_of(&bakery.snapshot) {
        *bakery = Bakery::default();
    } else if !snapshot.steady(&bakery.snapshot, &settings) && *state != BakeState::Waiting {
        bakery.is_stale = false;
        return;
    }

    let (update, baker, ready_made) =
        (snapshot.update_from(&bakery.snapshot), bakery.baker.take(), snapshot.ready_made.clone());
    let (settings, progress, triangles) = (*settings, Arc::new(Progress::default()), snapshot.triangle_count());
    let shared = progress.clone();
    let task = AsyncComputeTaskPool::get().spawn(async move {
        let began = Instant::now();
        let mut baker = baker.map_or_else(|| LevelBaker::new(ready_made, &settings), Ok);
        let world = baker.as_mut().map_err(|error| error.clone()).and_then(|baker| baker.bake(update, &shared));
        (baker.ok(), world, Baked { triangles, elapsed: began.elapsed() })
    });
    *bakery = Bakery { running: Some(RunningBake { task, progress }), snapshot, settings: Some(settings), ..default() };
    *state = BakeState::Baking(0.0);
}

fn receive_bake(
    mut bakery: ResMut<Bakery>,
    mut state: ResMut<BakeState>,
    mut pathfinder: ResMut<Pathfinder>,
    mut baked: MessageWriter<Baked>,
) {
    let Some(running) = &mut bakery.running else { return };
    let Some((baker, result, message)) = check_ready(&mut running.task) else {
        *state = BakeState::Baking(running.progress.fraction());
        return;
    };
    (bakery.running, bakery.baker) = (None, baker);
    *state = match result {
        Ok(world) => {
            if let Some(reason) = world.emptiness() {
                warn!("nothing is walkable: {reason}");
            }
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
