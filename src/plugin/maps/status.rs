//! Whether each map's world is that of its level, and which warnings the map has given.
//!
//! Each bake carries the version of the level that it covers. Readiness and the holding of agents both compare the two, so
//! neither depends on the order of systems.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MapKey;
use crate::common::geometry::Cell;
use crate::common::link::LinkId;
use crate::common::obstacle::NavObstacle;
use crate::pathfinder::Pathfinder;
use crate::plugin::bake_state::BakeState;
use crate::streaming::OpenWorld;
use crate::world::NavWorld;

/// The topic of a warning. The wrong units or the wrong space, and the lack of floor that they cause, are one mistake.
pub(crate) const NO_FLOOR: &str = "no floor";

#[derive(Resource, Default)]
pub(crate) struct MapStatuses(pub(crate) BTreeMap<MapKey, MapStatus>);

impl MapStatuses {
    pub(crate) fn of(&mut self, key: MapKey) -> &mut MapStatus {
        self.0.entry(key).or_default()
    }

    /// Whether a map's world has all of its level.
    pub(crate) fn is_ready(&self, key: MapKey, (pathfinder, bake): (&Pathfinder, &BakeState)) -> bool {
        let is_current = self.0.get(&key).is_none_or(MapStatus::is_current);
        is_current && MapStatus::has_world(pathfinder, bake) && !matches!(bake, BakeState::Failed(_))
    }
}

#[derive(Default)]
pub(crate) struct MapStatus {
    /// It goes up whenever geometry may have come or gone. Moves and obstacles do not count, since they may never stop.
    pub(crate) version: u64,
    /// The latest version that the world has.
    pub(crate) baked: u64,
    /// Whether the map has ever had a level.
    pub(crate) has_had_level: bool,
    /// The obstacles of a saved game. The next bake keeps those that have only jittered, as the original game did.
    pub(crate) restored_obstacles: Option<Vec<NavObstacle>>,
    /// If the map has an open world: that world with the game's obstacles and links, and the tiles that are loaded.
    pub(crate) streamed: Option<Streamed>,
    /// The door of each door link in the world.
    pub(crate) doors: FxHashMap<LinkId, Entity>,
    warned: FxHashSet<&'static str>,
    damage_reported: FxHashSet<String>,
}

/// An open world, and the keys of some of its tiles.
#[derive(Clone)]
pub(crate) struct Streamed {
    pub(crate) world: OpenWorld,
    pub(crate) tiles: Arc<FxHashSet<Cell>>,
}

impl Streamed {
    pub(crate) fn has_all(&self, keys: &[Cell]) -> bool {
        keys.iter().all(|key| self.tiles.contains(key))
    }

    /// Whether it has all the floor that a position might snap to.
    pub(crate) fn covers(&self, position: Vec3) -> bool {
        self.has_all(&self.world.tiles_around(position, self.world.snap_range()))
    }
}

impl MapStatus {
    pub(crate) fn is_current(&self) -> bool {
        self.baked == self.version
    }

    /// Whether a bake has ended, or the game has supplied a world of its own.
    pub(crate) fn has_world(pathfinder: &Pathfinder, bake: &BakeState) -> bool {
        matches!(bake, BakeState::Ready | BakeState::Failed(_)) || pathfinder.world().emptiness().is_none()
    }

    /// Notes which tiles a new world has, and logs each damaged one once.
    pub(crate) fn set_streamed(&mut self, streamed: Option<Streamed>, loaded: &NavWorld) {
        self.streamed = streamed.map(|own| Streamed { world: own.world.with_changes_of(loaded), ..own });
        let damage = self.streamed.iter().flat_map(|own| own.world.damage()).map(|error| error.to_string());
        damage.filter(|text| self.damage_reported.insert(text.clone())).for_each(|text| error!("{text}"));
    }

    /// Logs a warning, unless this level has already had one on the same topic.
    pub(crate) fn warn(&mut self, topic: &'static str, message: impl Display) {
        if self.warned.insert(topic) {
            warn!("{message}");
        }
    }

    pub(crate) fn forget_warnings(&mut self) {
        self.warned.clear();
        self.damage_reported.clear();
    }
}
