//! Whether each map's world is that of its level, and which warnings the map has given.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashSet;

use super::MapKey;
use crate::common::geometry::Cell;
use crate::common::obstacle::NavObstacle;
use crate::pathfinder::Pathfinder;
use crate::plugin::bake_state::BakeState;
use crate::streaming::OpenWorld;
use crate::world::NavWorld;

/// The topic of a warning. The wrong units or the wrong space, and the lack of floor that they cause, are one mistake.
pub(in crate::plugin) const NO_FLOOR: &str = "no floor";

#[derive(Resource, Default)]
pub(in crate::plugin) struct MapStatuses(pub(in crate::plugin) BTreeMap<MapKey, MapStatus>);

impl MapStatuses {
    pub(in crate::plugin) fn of(&mut self, key: MapKey) -> &mut MapStatus {
        self.0.entry(key).or_default()
    }

    /// Whether a map's world has all of its level.
    pub(in crate::plugin) fn is_ready(&self, key: MapKey, (pathfinder, bake): (&Pathfinder, &BakeState)) -> bool {
        let is_current = self.0.get(&key).is_none_or(MapStatus::is_current);
        is_current && MapStatus::has_world(pathfinder, bake) && !matches!(bake, BakeState::Failed(_))
    }
}

#[derive(Default)]
pub(in crate::plugin) struct MapStatus {
    /// It goes up whenever geometry may have come or gone. Moves and obstacles do not count, since they may never stop.
    pub(in crate::plugin) version: u64,
    /// The latest version that the world has.
    pub(in crate::plugin) baked: u64,
    /// Whether the map has ever had a level.
    pub(in crate::plugin) has_had_level: bool,
    /// The obstacles of a saved game. The next bake keeps those that have only jittered, as the original game did.
    pub(in crate::plugin) restored_obstacles: Option<Vec<NavObstacle>>,
    /// If the map has an open world: that world with the game's obstacles and links, and the tiles that are loaded.
    pub(in crate::plugin) streamed: Option<Streamed>,
    warned: FxHashSet<&'static str>,
    damage_reported: FxHashSet<String>,
}

/// An open world, and the keys of some of its tiles.
#[derive(Clone)]
pub(in crate::plugin) struct Streamed {
    pub(in crate::plugin) world: OpenWorld,
    pub(in crate::plugin) tiles: Arc<FxHashSet<Cell>>,
}

impl Streamed {
    pub(in crate::plugin) fn has_all(&self, keys: &[Cell]) -> bool {
        keys.iter().all(|key| self.tiles.contains(key))
    }

    /// Whether it has all the floor that a position might snap to.
    pub(in crate::plugin) fn covers(&self, position: Vec3) -> bool {
        self.has_all(&self.world.tiles_around(position, self.world.snap_range()))
    }
}

impl MapStatus {
    pub(in crate::plugin) fn is_current(&self) -> bool {
        self.baked == self.version
    }

    /// Whether a bake has ended, or the game has supplied a world of its own.
    pub(in crate::plugin) fn has_world(pathfinder: &Pathfinder, bake: &BakeState) -> bool {
        matches!(bake, BakeState::Ready | BakeState::Failed(_)) || pathfinder.world().emptiness().is_none()
    }

    /// Notes which tiles a new world has, and logs each damaged one once.
    pub(in crate::plugin) fn set_streamed(&mut self, streamed: Option<Streamed>, loaded: &NavWorld) {
        self.streamed = streamed.map(|own| Streamed { world: own.world.with_changes_of(loaded), ..own });
        let damage = self.streamed.iter().flat_map(|own| own.world.damage()).map(|error| error.to_string());
        damage.filter(|text| self.damage_reported.insert(text.clone())).for_each(|text| error!("{text}"));
    }

    /// Logs a warning, unless this level has already had one on the same topic.
    pub(in crate::plugin) fn warn(&mut self, topic: &'static str, message: impl Display) {
        if self.warned.insert(topic) {
            warn!("{message}");
        }
    }

    pub(in crate::plugin) fn forget_warnings(&mut self) {
        self.warned.clear();
        self.damage_reported.clear();
    }
}
