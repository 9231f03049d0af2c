//! Reads the level's assets, and decides how long to wait for those that are missing.

use std::sync::Arc;
use std::time::Duration;

use bevy::asset::{LoadState, UntypedAssetId};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::LevelWatch;
use super::shape::{Shape, mesh_triangles};
use crate::level_types::ReadyMade;
use crate::world::NavWorld;

/// How long the bake waits for an asset that the asset server is not loading. A game may be about to insert it.
const PATIENCE: Duration = Duration::from_secs(5);

/// An entry stays for as long as its asset does, since a mesh that only the renderer keeps cannot be read twice.
#[derive(Resource, Default)]
pub(super) struct AssetCache {
    meshes: FxHashMap<AssetId<Mesh>, Arc<Shape>>,
    /// Each baked world, copied once. Snapshots compare these by address.
    worlds: FxHashMap<AssetId<NavWorld>, Arc<ReadyMade>>,
    /// When each asset that nothing is loading was first missed.
    missed_at: FxHashMap<UntypedAssetId, Duration>,
    left_out: FxHashSet<UntypedAssetId>,
}

/// The asset is still on its way.
pub(super) struct Loading;

#[derive(SystemParam)]
pub(super) struct LevelAssets<'w> {
    cache: ResMut<'w, AssetCache>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    worlds: Option<Res<'w, Assets<NavWorld>>>,
    server: Option<Res<'w, AssetServer>>,
    time: Res<'w, Time<Real>>,
}

impl LevelAssets<'_> {
    pub(super) fn mesh(&mut self, entity: Entity, id: AssetId<Mesh>) -> Result<Option<Arc<Shape>>, Loading> {
        let Some(mesh) = self.meshes.as_ref().and_then(|meshes| meshes.get(id)) else {
            return self.give_up_on(entity, id).map(|()| None);
        };
        let warn = |reason: &&str| warn!("the mesh of {entity} is left out of the bake: {reason}");
        let read = || Shape::new(mesh_triangles(mesh).inspect_err(warn).unwrap_or_default());
        Ok(Some(self.cache.meshes.entry(id).or_insert_with(read).clone()))
    }

    pub(super) fn world(&mut self, entity: Entity, id: AssetId<NavWorld>) -> Result<Option<Arc<ReadyMade>>, Loading> {
        let Some(world) = self.worlds.as_ref().and_then(|worlds| worlds.get(id)) else {
            return self.give_up_on(entity, id).map(|()| None);
        };
        Ok(Some(self.cache.worlds.entry(id).or_insert_with(|| Arc::new(world.clone().into())).clone()))
    }

    /// Leaves out a missing asset with one warning, unless it may still come.
    pub(super) fn give_up_on<A: Asset>(&mut self, entity: Entity, id: AssetId<A>) -> Result<(), Loading> {
        let now = self.time.elapsed();
        let reason = match self.server.as_ref().map_or(LoadState::NotLoaded, |server| server.load_state(id)) {
            _ if id == AssetId::default() => "its handle is the default one; give it an asset, or add NavIgnore".into(),
            LoadState::Failed(error) => error.to_string(),
            LoadState::Loading => return Err(Loading),
            _ if now - *self.cache.missed_at.entry(id.untyped()).or_insert(now) < PATIENCE => return Err(Loading),
            _ => "it does not exist, and nothing is loading it; insert it, or add NavIgnore".into(),
        };
        if self.cache.left_out.insert(id.untyped()) {
            warn!("the {} of {entity} is left out of the bake: {reason}", A::short_type_path());
        }
        Ok(())
    }
}

/// Forgets the assets that have changed or gone, and notices those that have come after all.
pub(super) fn follow_assets(
    meshes: Option<MessageReader<AssetEvent<Mesh>>>,
    worlds: Option<MessageReader<AssetEvent<NavWorld>>>,
    mut cache: ResMut<AssetCache>,
    mut watch: ResMut<LevelWatch>,
) {
    let AssetCache { meshes: known_meshes, worlds: known_worlds, missed_at, left_out } = &mut *cache;
    let mut was_left_out = |id: UntypedAssetId| {
        missed_at.remove(&id);
        left_out.remove(&id)
    };
    watch.is_dirty |=
        evict(meshes, known_meshes, &mut was_left_out) + evict(worlds, known_worlds, &mut was_left_out) > 0;
}

/// Returns how many of the events bear on the level.
fn evict<A: Asset, Cached>(
    events: Option<MessageReader<AssetEvent<A>>>,
    cache: &mut FxHashMap<AssetId<A>, Cached>,
    mut was_left_out: impl FnMut(UntypedAssetId) -> bool,
) -> usize {
    let matters = |event: &&AssetEvent<A>| match **event {
        AssetEvent::Added { id } => was_left_out(id.untyped()),
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => cache.remove(&id).is_some(),
        _ => false,
    };
    events.map_or(0, |mut events| events.read().filter(matters).count())
}
