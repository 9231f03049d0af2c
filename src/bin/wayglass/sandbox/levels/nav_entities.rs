//! Hands the level to the plugin: its settings as resources, and its geometry, zones and links as entities.

use std::collections::HashMap;
use std::hash::BuildHasher;

use wayglass::plugin::{AreaCosts, CrowdSeed, NavReadyMade, Rebake};

use super::current::{CurrentLevel, LevelRevision};
use super::entities::{DespawnWithLevel, LevelEntities};
use crate::sandbox::prelude::*;

/// How many paths the NPCs' cache holds while it is on.
pub const PATH_CACHE_CAPACITY: usize = 256;

/// Identifies the entity of one of the level's parts, by the hash of its triangles.
#[derive(Component)]
pub struct PartHash(u64);

pub fn configure_plugin(
    current: Res<CurrentLevel>,
    mut pathfinder: ResMut<Pathfinder>,
    mut window: Single<&mut Window>,
    mut commands: Commands,
) {
    window.title = current.window_title();
    pathfinder.set_world(NavWorld::default());
    pathfinder.set_algorithm(current.initial_view.algorithm.unwrap_or(current.suggested_algorithm));
    pathfinder.set_cache_capacity(PATH_CACHE_CAPACITY);
    pathfinder.set_options(current.search_options.clone()).unwrap_or_else(|error| error!("{error}"));

    // With this, even a level that has no triangles is baked, and an edit never replaces the whole level.
    if !current.is_streamed() {
        commands.spawn((DespawnWithLevel, NavShape::from_triangles([])));
    }
    // The pathfinder has just been emptied, so it needs a bake even if the same level was open before.
    commands.write_message(Rebake);
    commands.insert_resource(current.level.settings);
    commands.insert_resource(AreaCosts(current.level.costs));
    commands.insert_resource(current.level.clock.unwrap_or_default());
    commands.insert_resource(CrowdSeed(current.seed));
    commands.insert_resource(LevelRevision);
}

/// Parts that an edit did not change keep their entities, and so are not baked again.
pub fn sync_geometry(current: Res<CurrentLevel>, parts: Query<(Entity, &PartHash)>, mut commands: Commands) {
    let mut unmatched: HashMap<u64, Vec<Entity>> = HashMap::new();
    parts.iter().for_each(|(entity, hash)| unmatched.entry(hash.0).or_default().push(entity));
    for part in current.baked_parts() {
        let triangles = part.triangles_to_bake();
        let bits: Vec<[u32; 3]> =
            triangles.as_flattened().iter().map(|corner| corner.to_array().map(f32::to_bits)).collect();
        let hash = bevy::platform::hash::FixedHasher.hash_one(bits);
        if unmatched.get_mut(&hash).and_then(Vec::pop).is_none() {
            commands.spawn((DespawnWithLevel, PartHash(hash), NavShape::from_triangles(triangles.iter().copied())));
        }
    }
    unmatched.into_values().flatten().for_each(|entity| commands.entity(entity).despawn());
}

pub fn sync_ready_made(current: Res<CurrentLevel>, mut entities: LevelEntities) {
    entities.clear();
    if let Some(ready_made) = &current.level.ready_made {
        entities.spawn(NavReadyMade(ready_made.clone().into()));
    }
}

pub fn sync_zones(current: Res<CurrentLevel>, mut entities: LevelEntities<Vec<Zone>>) {
    if entities.clear_if_stale(current.level.zones.clone()) && !current.is_streamed() {
        for (layer, zone) in (0..).zip(&current.level.zones) {
            entities.spawn(NavArea::new(zone.clone()).with_layer(layer));
        }
    }
}

pub fn sync_links(current: Res<CurrentLevel>, mut entities: LevelEntities<Vec<Link>>) {
    if entities.clear_if_stale(current.level.links.clone()) {
        for &link in &current.level.links {
            entities.spawn(NavLink(link));
        }
    }
}
