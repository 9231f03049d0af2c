//! Keeps the worlds of wider agents. Their tiles are widened when a path first needs them.

use std::sync::{Arc, Mutex};

use crate::common::sync::lock;
use crate::search::PreparedWorld;
use crate::world::{NavWorld, Radius, WideWorld};

/// The most radii that are kept. Each takes at most about as much memory as the world itself.
const MAX_RADII: usize = 8;

#[derive(Clone)]
pub(super) struct Widened {
    /// The index of the baked size that it was widened from.
    size: usize,
    pub(super) wide: WideWorld,
    pub(super) prepared: PreparedWorld,
}

/// The radii that were used last come first.
///
/// The lock is never held while widening. That runs on rayon, where a waiting thread may pick up another query.
#[derive(Default)]
pub(super) struct Radii(Mutex<Vec<Widened>>);

impl Radii {
    /// A copy for another world. Each radius catches up with that world when it is next used.
    pub(super) fn carried_over(&self) -> Self {
        Self(lock(&self.0).clone().into())
    }

    /// What there is so far for a radius, on one baked size.
    pub(super) fn get(&self, source: &PreparedWorld, size: usize, radius: Radius) -> Widened {
        let known = {
            let mut all = lock(&self.0);
            let index = all.iter().position(|own| (own.size, own.wide.radius) == (size, radius));
            index.map(|index| {
                all[..=index].rotate_right(1);
                all[0].clone()
            })
        };
        let is_alike =
            |old: &NavWorld| old.settings == source.world.settings && old.mesh.tile_size == source.world.mesh.tile_size;
        match known {
            Some(own) if Arc::ptr_eq(&own.wide.source, &source.world) => own,
            Some(own) if is_alike(&own.wide.source) => self.put(source, size, own.wide.on(source.world.clone())),
            _ => self.put(source, size, WideWorld::new(source.world.clone(), radius)),
        }
    }

    pub(super) fn put(&self, source: &PreparedWorld, size: usize, wide: WideWorld) -> Widened {
        let new = Widened { size, prepared: PreparedWorld::new(wide.world.clone(), source.options.clone()), wide };
        let mut all = lock(&self.0);
        all.retain(|own| (own.size, own.wide.radius) != (size, new.wide.radius));
        all.truncate(MAX_RADII - 1);
        all.insert(0, new.clone());
        new
    }
}
