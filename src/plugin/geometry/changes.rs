//! Detects changes to the level.
//!
//! Observers notice what comes and goes. They act at once, so no system sees a world as ready that lacks new geometry,
//! and they miss nothing while the plugin's systems are paused. Change detection notices edits and moves.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::world_serialization::{DynamicWorldRoot, WorldAssetRoot};

use super::components::{
    KeptTiles, NavArea, NavBaked, NavCarve, NavDoor, NavGeometry, NavIgnore, NavLink, NavOpenWorld, NavReadyMade,
    NavWall,
};
use super::doors::Openable;
use super::hierarchy::LevelHierarchy;
use super::shape::NavShape;
use crate::common::obstacle::NavObstacle;
use crate::plugin::agents::{NavAgent, NavPlatform};
use crate::plugin::bake_state::{BakeState, Rebake};
use crate::plugin::maps::{InNavMap, MapInputs, MapKey, MapOutputsMut, MapStatuses, NavMap};
use crate::world::Platform;

/// What the level was last gathered from.
#[derive(Resource, Default)]
pub(super) struct LevelWatch {
    /// Whether the level must be gathered again.
    pub(super) is_dirty: bool,
    pub(super) is_rebake_requested: bool,
    /// The entities that were looked at, with their ancestors.
    pub(super) watched: EntityHashSet,
    /// Those that are baked, and those that are only carved, each with its map.
    pub(super) baked: EntityHashMap<MapKey>,
    pub(super) carved: EntityHashMap<MapKey>,
    /// The carved ones that have moved since.
    pub(super) moved: Vec<Entity>,
    pub(super) platforms: EntityHashMap<Platform>,
}

/// The components that supply floor, walls or links.
pub(super) type Content = (
    Mesh3d,
    Mesh2d,
    NavShape,
    NavLink,
    NavArea,
    NavReadyMade,
    NavBaked,
    NavOpenWorld,
    WorldAssetRoot,
    DynamicWorldRoot,
);

/// The components that say what becomes of those.
pub(super) type Marks = (
    NavGeometry,
    NavIgnore,
    NavObstacle,
    NavCarve,
    NavWall,
    NavDoor,
    Openable,
    NavAgent,
    NavPlatform,
    InNavMap,
    NavMap,
);

type ContentEdited = Or<(
    Changed<Mesh3d>,
    Changed<Mesh2d>,
    Changed<NavShape>,
    Changed<NavLink>,
    Changed<NavArea>,
    Changed<NavReadyMade>,
    Changed<NavBaked>,
    Changed<NavOpenWorld>,
    Changed<KeptTiles>,
    Changed<WorldAssetRoot>,
    Changed<DynamicWorldRoot>,
)>;
type Edited =
    Or<(ContentEdited, Changed<NavObstacle>, Changed<NavDoor>, Changed<Openable>, Changed<InNavMap>, Changed<ChildOf>)>;

/// Tells a map that its world may lack geometry.
#[derive(SystemParam)]
pub(crate) struct NewGeometry<'w, 's> {
    hierarchy: LevelHierarchy<'w, 's>,
    watch: ResMut<'w, LevelWatch>,
    statuses: ResMut<'w, MapStatuses>,
    outputs: MapOutputsMut<'w, 's>,
}

impl NewGeometry<'_, '_> {
    /// Notes that an entity has geometry, or is about to. That matters only if it will be baked.
    pub(crate) fn add(&mut self, entity: Entity) {
        if self.hierarchy.role_of(entity).is_baked() {
            self.outdate(self.hierarchy.membership.map_of(entity));
        }
    }

    fn outdate(&mut self, map: MapKey) {
        self.statuses.of(map).version += 1;
        self.outputs.set_state(map, BakeState::Waiting);
        self.watch.is_dirty = true;
    }
}

pub(super) fn notice_content(inserted: On<Insert, (Content, NavGeometry)>, mut new: NewGeometry) {
    if new.hierarchy.role_of(inserted.entity).is_marked {
        new.add(inserted.entity);
    }
}

type MayHaveContent = Or<(With<Mesh3d>, With<Mesh2d>, With<WorldAssetRoot>, With<DynamicWorldRoot>, With<Children>)>;

pub(super) fn notice_parent(inserted: On<Insert, ChildOf>, holders: Query<(), MayHaveContent>, mut new: NewGeometry) {
    if holders.contains(inserted.entity) && new.hierarchy.role_of(inserted.entity).is_marked {
        new.add(inserted.entity);
    }
}

/// `Change` is `Add` or `Remove`.
pub(super) fn notice_switch<Change: EntityEvent>(switched: On<Change, (Disabled, NavIgnore)>, mut new: NewGeometry) {
    let entity = switched.event_target();
    let role = new.hierarchy.role_of(entity);
    if !role.carves && (role.is_marked || new.watch.watched.contains(&entity)) {
        new.outdate(new.hierarchy.membership.map_of(entity));
    }
}

pub(super) fn notice_despawn(removed: On<Remove, GlobalTransform>, mut new: NewGeometry) {
    if let Some(map) = new.watch.baked.remove(&removed.entity) {
        new.outdate(map);
    }
}

/// Notices that one of some components has been added or removed.
pub(super) fn notice_touch<Change: EntityEvent, Components: Bundle>(
    touched: On<Change, Components>,
    hierarchy: LevelHierarchy,
    mut watch: ResMut<LevelWatch>,
) {
    watch.note(touched.event_target(), &hierarchy);
}

pub(super) fn notice_requests(mut requests: MessageReader<Rebake>, mut watch: ResMut<LevelWatch>) {
    watch.is_rebake_requested |= requests.read().count() > 0;
}

impl LevelWatch {
    fn note(&mut self, entity: Entity, hierarchy: &LevelHierarchy) {
        self.is_dirty = self.is_dirty || self.watched.contains(&entity) || hierarchy.role_of(entity).is_marked;
    }
}

pub(super) fn notice_edits(
    edited: Query<Entity, Edited>,
    moved: Query<Entity, Changed<GlobalTransform>>,
    platforms: Query<(Entity, &NavPlatform)>,
    hierarchy: LevelHierarchy,
    maps: MapInputs,
    mut watch: ResMut<LevelWatch>,
) {
    edited.iter().for_each(|entity| watch.note(entity, &hierarchy));
    // A platform's component changes in every frame, so it is compared instead.
    let is_new = |(entity, own): (Entity, &NavPlatform)| watch.platforms.get(&entity) != Some(&own.platform);
    watch.is_dirty = watch.is_dirty || maps.have_changed() || platforms.iter().any(is_new);
    for entity in &moved {
        watch.is_dirty |= watch.baked.contains_key(&entity);
        if watch.carved.contains_key(&entity) {
            watch.moved.push(entity);
        }
    }
}
