//! Starts a bake whenever a map's level or settings change, hands over its result, and drops a level that has gone.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::Arc;

use bevy::prelude::*;

use super::gathering::Gatherer;
use super::job::{BakeJob, BakeResult};
use super::snapshot::Snapshot;
use crate::bake::{Baker, Diagnosis};
use crate::plugin::bake_state::{BakeState, BakeTiming, Baked};
use crate::plugin::maps::{MapKey, MapOutputsMut, MapStatus, MapStatuses, NO_FLOOR};
use crate::world::{Emptiness, NavWorld};

#[derive(Resource, Default)]
pub(super) struct Schedulers(BTreeMap<MapKey, Scheduler>);

/// Runs one map's bakes, one at a time. New geometry waits for a running bake, because a level that changes in every
/// frame would otherwise never finish baking.
#[derive(Default)]
struct Scheduler {
    running: Option<BakeJob>,
    /// The baker keeps its tiles between bakes. A running bake owns it, and hands it back at the end.
    baker: Option<Baker>,
    /// The level of the latest bake that was started.
    started: Arc<Snapshot>,
    /// A newer level that waits for its bake, with its version.
    next: Option<(Snapshot, u64)>,
    needs_full_bake: bool,
    /// How the latest bake of this level ended.
    outcome: BakeState,
}

pub(super) fn start_bakes(
    mut gatherer: Gatherer,
    mut schedulers: ResMut<Schedulers>,
    mut statuses: ResMut<MapStatuses>,
    mut outputs: MapOutputsMut,
) {
    let is_requested = std::mem::take(&mut gatherer.watch.is_rebake_requested);
    let is_restoring = statuses.0.values().any(|status| status.restored_obstacles.is_some());
    let snapshots = if gatherer.watch.is_dirty || is_requested || is_restoring {
        let snapshots = gatherer.gather(&mut statuses);
        schedulers.0.retain(|key, _| snapshots.contains_key(key));
        statuses.0.retain(|key, _| snapshots.contains_key(key));
        snapshots
    } else {
        gatherer.move_obstacles(|key| schedulers.0.get(&key).map(Scheduler::latest).unwrap_or_default(), &mut statuses)
    };
    for (key, snapshot) in snapshots {
        let (scheduler, status) = (schedulers.0.entry(key).or_default(), statuses.of(key));
        if snapshot.replaces(&scheduler.started) {
            *scheduler = Scheduler::default();
            outputs.set_world(key, NavWorld::default());
            status.forget_warnings();
            status.streamed = None;
        }
        scheduler.needs_full_bake |= is_requested;
        scheduler.accept(snapshot, status);
    }
    for (&key, scheduler) in &mut schedulers.0 {
        scheduler.start_next();
        outputs.set_state(key, scheduler.state(statuses.of(key)));
    }
}

impl Scheduler {
    fn latest(&self) -> Snapshot {
        self.next.as_ref().map_or(&*self.started, |(snapshot, _)| snapshot).clone()
    }

    fn accept(&mut self, mut snapshot: Snapshot, status: &mut MapStatus) {
        self.next = None;
        status.has_had_level |= snapshot.has_level() || snapshot.is_loading;
        if snapshot.is_loading {
            status.version += 1;
            return;
        }
        let restored = status.restored_obstacles.take();
        if !snapshot.has_level() {
            status.baked = status.version;
            return;
        }
        if !snapshot.has_same_basis(&self.started) {
            (self.running, self.needs_full_bake) = (None, true);
        }
        let has_changed = self.needs_full_bake || snapshot.discard_jitter(&self.started);
        restored.iter().for_each(|obstacles| snapshot.take_up(obstacles));
        // The observers miss some ways for a piece to come or go, such as a door with a baked leaf that opens.
        let is_covered = self.running.as_ref().map_or(status.baked, |job| job.version) == status.version;
        if is_covered && !snapshot.has_same_pieces(&self.started) {
            status.version += 1;
        }
        if has_changed || restored.is_some() {
            self.next = Some((snapshot, status.version));
        } else {
            *self.running.as_mut().map_or(&mut status.baked, |job| &mut job.version) = status.version;
        }
    }

    fn start_next(&mut self) {
        if let Some((snapshot, version)) = self.next.take_if(|_| self.running.is_none()) {
            let known = std::mem::replace(&mut self.started, snapshot.into());
            let baker = self.baker.take().filter(|_| !self.needs_full_bake);
            self.running = Some(BakeJob::start(self.started.clone(), baker.map(|baker| (baker, known)), version));
            self.needs_full_bake = false;
        }
    }

    fn state(&self, status: &MapStatus) -> BakeState {
        match &self.running {
            Some(job) => BakeState::Baking(job.progress.fraction()),
            None if status.is_current() => self.outcome.clone(),
            None => BakeState::Waiting,
        }
    }
}

pub(super) fn receive_bakes(
    timing: Res<BakeTiming>,
    mut schedulers: ResMut<Schedulers>,
    mut statuses: ResMut<MapStatuses>,
    mut outputs: MapOutputsMut,
    mut baked: MessageWriter<Baked>,
) {
    for (&key, scheduler) in &mut schedulers.0 {
        let (Some(job), status) = (&mut scheduler.running, statuses.of(key)) else { continue };
        let result = match *timing {
            BakeTiming::Background => job.task.poll(),
            BakeTiming::NextFrame => job.task.wait(),
        };
        if let Some(diagnosis) = job.wrong_size.get() {
            status.warn(NO_FLOOR, format_args!("{diagnosis}; {}", size_remedy(diagnosis)));
        }
        if let Some(result) = result {
            let BakeResult { baker, world, elapsed } = result.unwrap_or_else(|panic| resume_unwind(panic));
            (status.baked, scheduler.running, scheduler.baker) = (job.version, None, baker);
            scheduler.outcome = match world {
                Ok(world) => {
                    world.emptiness().into_iter().for_each(|reason| warn_of_emptiness(reason, status));
                    status.set_streamed(scheduler.started.streamed.clone(), &world);
                    outputs.set_world(key, world);
                    status.doors = scheduler.started.door_links().map(|(link, door)| (link.id(), door)).collect();
                    baked.write(Baked { triangles: scheduler.started.triangle_count(), elapsed, map: key });
                    BakeState::Ready
                }
                Err(error) => {
                    error!("the bake was refused: {error}");
                    BakeState::Failed(error)
                }
            };
        }
        outputs.set_state(key, scheduler.state(status));
    }
}

fn size_remedy(diagnosis: &Diagnosis) -> String {
    match diagnosis {
        Diagnosis::Units(factor) => format!("wayglass works in metres, so scale the level's Transform by {factor}"),
        _ => "set the bounds in the BakeSettings to the part that agents use".to_owned(),
    }
}

fn warn_of_emptiness(reason: Emptiness, status: &mut MapStatus) {
    let remedy = match reason {
        Emptiness::NotLoaded => return,
        Emptiness::NoTriangles => "check that the level's meshes and shapes are made of triangles",
        _ => "check that the level is in metres with Y up, and check the agent's size in the BakeSettings",
    };
    status.warn(NO_FLOOR, format_args!("nothing is walkable: {reason}; {remedy}"));
}
