//! Chooses the tiles of each open world that are to be in memory. The bakes then load and drop them.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use rustc_hash::FxHashSet;

use super::components::{KeptTiles, NavAnchor, NavOpenWorld};
use crate::common::geometry::Cell;
use crate::plugin::agents::{AgentProgress, NavPaused, TileNeed};
use crate::plugin::maps::{MapInputs, MapStatuses, Membership};
use crate::streaming::OpenWorld;

/// What the agents and the anchors of one open world ask for.
#[derive(Default)]
pub(super) struct TileRequests {
    /// Each agent's need, and the keys of its tiles.
    agents: Vec<(TileNeed, Vec<Cell>)>,
    /// Each anchor's position and radius.
    anchors: Vec<(Vec3, f32)>,
}

impl TileRequests {
    /// Returns whether it has changed. An agent's tiles are listed again only if its own need has.
    fn update(&mut self, needs: impl Iterator<Item = TileNeed>, anchors: Vec<(Vec3, f32)>, world: &OpenWorld) -> bool {
        let mut has_changed = std::mem::replace(&mut self.anchors, anchors) != self.anchors;
        let mut earlier = std::mem::take(&mut self.agents).into_iter();
        for need in needs {
            let known = earlier.next().filter(|(old, _)| *old == need);
            has_changed |= known.is_none();
            let keys = known.map_or_else(|| need.tiles(world), |(_, keys)| keys);
            self.agents.push((need, keys));
        }
        has_changed || earlier.next().is_some()
    }
}

/// The tiles that have been chosen so far.
struct Choice<'a> {
    world: &'a OpenWorld,
    keys: FxHashSet<Cell>,
    bytes: usize,
}

impl Choice<'_> {
    /// Takes all of some tiles, or none if the total would pass the limit.
    fn take(&mut self, keys: &[Cell], limit: usize) -> bool {
        let new = keys.iter().filter(|key| !self.keys.contains(key));
        let bytes = self.bytes + new.map(|&key| self.world.file().loaded_bytes(key)).sum::<usize>();
        if bytes <= limit {
            self.keys.extend(keys);
            self.bytes = bytes;
        }
        bytes <= limit
    }
}

pub(super) fn choose_tiles(
    mut worlds: Query<(Entity, Ref<NavOpenWorld>, &mut KeptTiles)>,
    anchors: Query<(Entity, &NavAnchor, &GlobalTransform)>,
    agents: Query<&AgentProgress, Without<NavPaused>>,
    (membership, maps): (Membership, MapInputs),
    mut statuses: ResMut<MapStatuses>,
    mut by_world: Local<EntityHashMap<TileRequests>>,
) {
    by_world.retain(|&entity, _| worlds.get(entity).is_ok_and(|(_, open, _)| !open.is_changed()));
    for (entity, open, mut kept) in &mut worlds {
        let NavOpenWorld { ref world, budget } = *open;
        let (key, tile) = (membership.map_of(entity), world.settings().tile_size());
        let needs = agents.iter().filter(|agent| agent.map() == Some(key)).map(|agent| TileNeed::of(agent, world));
        let anchors = anchors.iter().filter(|(anchor, ..)| membership.map_of(*anchor) == key);
        let anchors = anchors.map(|(_, own, at)| (maps.space(key).to_map(at.translation()), own.radius)).collect();
        let requests = by_world.entry(entity).or_default();
        if !requests.update(needs, anchors, world) && !open.is_changed() {
            continue;
        }
        let TileRequests { agents, anchors } = &*requests;

        // Agents and anchors are each sure of half the budget. An agent gets all its tiles or none, since a part is no
        // use to it. If the anchors cannot have all of theirs, they get the nearest.
        let mut choice = Choice { world, keys: FxHashSet::default(), bytes: 0 };
        let waiting: Vec<_> = agents.iter().filter(|(_, keys)| !choice.take(keys, budget / 2)).collect();
        let ranked = anchors.iter().flat_map(|&(at, radius)| world.tiles_around(at, radius).into_iter().enumerate());
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|&(rank, _)| rank);
        let refused = ranked.iter().filter(|&&(_, key)| !choice.take(&[key], budget)).count()
            + waiting.iter().filter(|(_, keys)| !choice.take(keys, budget)).count();
        // A tile stays until it is well out of reach, so that pacing along its edge does not load it again and again.
        let reaches = anchors.iter().copied().chain(agents.iter().map(|(need, _)| (need.position, tile)));
        for key in reaches.flat_map(|(at, radius)| world.tiles_around(at, radius + tile / 2.0)) {
            _ = kept.0.contains(&key) && choice.take(&[key], budget);
        }

        if choice.keys != *kept.0 {
            kept.0 = Arc::new(choice.keys);
        }
        if refused > 0 {
            let advice = "so agents may wait for their tiles; raise it, shrink the anchors or pause distant agents";
            let message = format_args!("the open world's budget of {budget} bytes is used up, {advice}");
            statuses.of(key).warn("budget", message);
        }
    }
}
