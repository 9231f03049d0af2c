//! Which NPCs are selected.

use bevy::prelude::*;

use super::Phase;
use super::lab::Tab;
use super::npcs::Npc;

pub fn plugin(app: &mut App) {
    app.init_resource::<Selection>().add_systems(Update, deselect.in_set(Phase::Share));
}

#[derive(Resource, Default)]
pub struct Selection {
    pub npcs: Vec<Entity>,
    /// The box that is being dragged, in logical pixels.
    pub dragged: Option<Rect>,
}

impl Selection {
    pub fn only(&self) -> Option<Entity> {
        self.npcs.first().copied().filter(|_| self.npcs.len() == 1)
    }
}

fn deselect(
    keys: Res<ButtonInput<KeyCode>>,
    tab: Res<Tab>,
    npcs: Query<(), With<Npc>>,
    mut selection: ResMut<Selection>,
) {
    let keeps = !keys.just_pressed(KeyCode::Escape) && tab.is_alive();
    selection.npcs.retain(|&npc| keeps && npcs.contains(npc));
}
