//! One bake in the background. It brings a baker from one snapshot to the next, so only the tiles that differ are redone.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::snapshot::{Instance, Snapshot};
use crate::bake::{BakeError, Baker, Diagnosis, diagnose_size};
use crate::common::link::Link;
use crate::common::progress::Progress;
use crate::plugin::task::Task;
use crate::world::NavWorld;

pub(super) struct BakeJob {
    pub(super) task: Task<BakeResult>,
    pub(super) progress: Arc<Progress>,
    /// It is set before the bake begins, since a level in the wrong units may take very long.
    pub(super) wrong_size: Arc<OnceLock<Diagnosis>>,
    /// The latest version of the level that the result will have.
    pub(super) version: u64,
}

pub(super) struct BakeResult {
    pub(super) baker: Option<Baker>,
    pub(super) world: Result<NavWorld, BakeError>,
    pub(super) elapsed: Duration,
}

impl Drop for BakeJob {
    /// Dropping a task does not stop its thread, so the bake is cancelled explicitly.
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl BakeJob {
    /// `earlier` is a baker with the snapshot that it has. Without one, everything is baked.
    pub(super) fn start(level: Arc<Snapshot>, earlier: Option<(Baker, Arc<Snapshot>)>, version: u64) -> Self {
        let (progress, wrong_size): (Arc<Progress>, Arc<OnceLock<Diagnosis>>) = default();
        let shared = (progress.clone(), wrong_size.clone());
        let task = Task::start(async move {
            let ((progress, wrong_size), began, settings) = (shared, Instant::now(), level.map.settings);
            let (mut baker, known) = match (earlier, &level.ready_made) {
                (Some((baker, known)), _) => (Ok(baker), known),
                (None, Some(ready_made)) => (Baker::of_ready_made(ready_made, &settings), default()),
                (None, None) => {
                    let triangles: Vec<_> = level.instances.values().flat_map(Instance::triangles).collect();
                    _ = diagnose_size(&triangles, settings).await.map(|diagnosis| wrong_size.set(diagnosis));
                    (Baker::new(&settings), default())
                }
            };
            let world = match &mut baker {
                Ok(baker) => {
                    update(baker, &known, &level);
                    baker.bake_in_slices(&progress).await
                }
                Err(error) => Err(error.clone()),
            };
            BakeResult { baker: baker.ok(), world, elapsed: began.elapsed() }
        });
        Self { task, progress, wrong_size, version }
    }
}

/// Links and obstacles are put in an order that does not depend on their entities, so that a restored game gets the same
/// world.
fn update(baker: &mut Baker, old: &Snapshot, new: &Snapshot) {
    let is_in = |other: &Snapshot, id, own: &Instance| other.instances.get(id).is_some_and(|old| old.matches(own, 0.0));
    let added = new.instances.iter().filter(|(id, instance)| !is_in(old, *id, instance));
    let removed = old.instances.iter().filter(|(id, _)| !new.instances.contains_key(*id));
    let changed = added.chain(removed).map(|(id, _)| id.0);
    for entity in if new.shares_instances_with(old) { BTreeSet::new() } else { changed.collect() } {
        let parts = new.instances.range((entity, 0)..=(entity, usize::MAX));
        baker.set_piece(entity.to_bits(), parts.flat_map(|(_, part)| part.triangles()).collect::<Vec<_>>());
    }

    if let Some(keys) = new.kept_tiles().filter(|&keys| Some(keys) != old.kept_tiles()) {
        baker.keep_tiles(&Vec::from_iter(keys.iter().copied()));
    }

    let mut zones: Vec<_> = new.zones.values().collect();
    zones.sort_by_key(|(layer, zone)| (*layer, zone.area));
    baker.set_zones(&zones.into_iter().map(|(_, zone)| zone.clone()).collect::<Vec<_>>());
    let mut links: Vec<Link> = new.links.values().copied().chain(new.door_links().map(|(link, _)| link)).collect();
    links.sort_by_cached_key(Link::id);
    baker.set_links(&links);
    let mut obstacles: Vec<_> = new.obstacles.values().cloned().collect();
    obstacles.sort_by_key(|obstacle| obstacle.sort_key());
    baker.set_obstacles(&obstacles);
    baker.set_platforms(&new.platforms);
    baker.set_costs(new.map.area_costs.0);
    for link in old.map.link_costs.0.keys().chain(new.map.link_costs.0.keys()) {
        baker.set_link_cost(*link, new.map.link_costs.0.get(link).copied());
    }
}
