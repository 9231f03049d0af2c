//! Entities that last as long as the open level, or until what they were made from changes.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::current::CurrentLevel;

/// Marks an entity that is despawned when another level is opened.
#[derive(Component, Default)]
pub struct DespawnWithLevel;

/// The entities that one system has made from a `Source`, and replaces all at once.
#[derive(SystemParam)]
pub struct LevelEntities<'w, 's, Source: Send + 'static = ()> {
    current: Res<'w, CurrentLevel>,
    source: Local<'s, Option<Source>>,
    entities: Local<'s, Vec<Entity>>,
    commands: Commands<'w, 's>,
}

impl<Source: PartialEq + Send> LevelEntities<'_, '_, Source> {
    pub fn spawn(&mut self, bundle: impl Bundle) -> EntityCommands<'_> {
        let entity = self.commands.spawn((DespawnWithLevel, bundle));
        self.entities.push(entity.id());
        entity
    }

    pub fn clear(&mut self) {
        self.entities.drain(..).for_each(|entity| self.commands.entity(entity).try_despawn());
    }

    /// Clears them if they were made from another source or for another level, and returns whether it did.
    pub fn clear_if_stale(&mut self, source: Source) -> bool {
        let is_stale = self.current.is_changed() || self.source.as_ref() != Some(&source);
        if is_stale {
            *self.source = Some(source);
            self.clear();
        }
        is_stale
    }
}
