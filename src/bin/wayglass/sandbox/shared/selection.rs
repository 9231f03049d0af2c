//! Which NPCs are selected.

use bevy::prelude::*;
use wayglass::plugin::NavAgent;

use super::pointer::Keys;
use super::tab::Tab;

#[derive(Resource, Default)]
pub struct Selection {
    pub npcs: Vec<Entity>,
}

impl Selection {
    /// The selected NPC, if there is exactly one.
    pub fn single(&self) -> Option<Entity> {
        self.npcs.first().copied().filter(|_| self.npcs.len() == 1)
    }
}

/// Deselects NPCs that are gone, and all NPCs on Escape or on a tab that hides them.
pub fn deselect(keys: Keys, tab: Res<Tab>, agents: Query<(), With<NavAgent>>, mut selection: ResMut<Selection>) {
    let keeps_selection = !keys.just_pressed(KeyCode::Escape) && tab.is_simulating();
    selection.npcs.retain(|&npc| keeps_selection && agents.contains(npc));
}
