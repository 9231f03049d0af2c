//! System parameters that reach any map by its key, whether it lives in resources or on an entity.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{AreaCosts, InNavMap, LinkCosts, MapKey, NavMap, NavMapState, NavSpace};
use crate::common::settings::BakeSettings;
use crate::pathfinder::Pathfinder;
use crate::plugin::bake_state::BakeState;

/// What the game says about each map.
#[derive(SystemParam)]
pub(crate) struct MapInputs<'w, 's> {
    settings: Res<'w, BakeSettings>,
    space: Res<'w, NavSpace>,
    area_costs: Res<'w, AreaCosts>,
    link_costs: Res<'w, LinkCosts>,
    others: Query<'w, 's, (Entity, Ref<'static, NavMap>)>,
}

impl MapInputs<'_, '_> {
    /// Every map, with a copy of its inputs.
    pub(crate) fn all(&self) -> impl Iterator<Item = (MapKey, NavMap)> {
        let main = NavMap {
            settings: *self.settings,
            space: *self.space,
            area_costs: *self.area_costs,
            link_costs: self.link_costs.clone(),
        };
        self.others.iter().map(|(entity, map)| (Some(entity), NavMap::clone(&map))).chain([(None, main)])
    }

    pub(crate) fn space(&self, key: MapKey) -> NavSpace {
        key.and_then(|entity| self.others.get(entity).ok()).map_or(*self.space, |(_, map)| map.space)
    }

    pub(crate) fn have_changed(&self) -> bool {
        let main = [self.settings.is_changed(), self.space.is_changed(), self.area_costs.is_changed()];
        main.contains(&true) || self.link_costs.is_changed() || self.others.iter().any(|(_, map)| map.is_changed())
    }
}

/// Each map's pathfinder and the state of its bake.
#[derive(SystemParam)]
pub(crate) struct MapOutputs<'w, 's> {
    pathfinder: Res<'w, Pathfinder>,
    bake: Res<'w, BakeState>,
    others: Query<'w, 's, (Entity, Ref<'static, NavMapState>), With<NavMap>>,
}

impl MapOutputs<'_, '_> {
    pub(crate) fn pathfinders(&self) -> impl Iterator<Item = (MapKey, &Pathfinder)> {
        let others = self.others.iter().map(|(entity, state)| (Some(entity), &state.into_inner().pathfinder));
        others.chain([(None, &*self.pathfinder)])
    }

    pub(crate) fn get(&self, key: MapKey) -> Option<(&Pathfinder, &BakeState)> {
        let Some(entity) = key else { return Some((&self.pathfinder, &self.bake)) };
        let state = self.others.get(entity).ok()?.1.into_inner();
        Some((&state.pathfinder, &state.bake))
    }

    /// Whether a map's pathfinder may have changed since the system last ran.
    pub(crate) fn has_changed(&self, key: MapKey) -> bool {
        key.map_or(self.pathfinder.is_changed(), |map| self.others.get(map).is_ok_and(|(_, state)| state.is_changed()))
    }
}

/// The same, to be written.
#[derive(SystemParam)]
pub(crate) struct MapOutputsMut<'w, 's> {
    pathfinder: ResMut<'w, Pathfinder>,
    bake: ResMut<'w, BakeState>,
    others: Query<'w, 's, &'static mut NavMapState>,
}

impl MapOutputsMut<'_, '_> {
    pub(crate) fn set_world(&mut self, key: MapKey, world: crate::NavWorld) {
        match key.map(|entity| self.others.get_mut(entity)) {
            None => self.pathfinder.set_world(world),
            Some(Ok(mut state)) => state.pathfinder.set_world(world),
            Some(Err(_)) => {}
        }
    }

    pub(crate) fn set_state(&mut self, key: MapKey, bake: BakeState) {
        match key.map(|entity| self.others.get_mut(entity)) {
            None => _ = self.bake.set_if_neq(bake),
            Some(Ok(state)) => _ = state.map_unchanged(|state| &mut state.bake).set_if_neq(bake),
            Some(Err(_)) => {}
        }
    }
}

/// Finds the map that an entity is in.
#[derive(SystemParam)]
pub(crate) struct Membership<'w, 's> {
    members: Query<'w, 's, &'static InNavMap, Allow<Disabled>>,
    maps: Query<'w, 's, (), (With<NavMap>, Allow<Disabled>)>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
}

impl Membership<'_, '_> {
    /// An entity, and then its ancestors from the nearest.
    pub(crate) fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&entity| self.parents.get(entity).ok().map(ChildOf::parent))
    }

    /// The key may name an entity that is no map.
    pub(crate) fn map_of(&self, entity: Entity) -> MapKey {
        let named = |entity| self.members.get(entity).ok().map(|map| map.0);
        self.lineage(entity).find_map(|entity| self.maps.contains(entity).then_some(entity).or_else(|| named(entity)))
    }
}
