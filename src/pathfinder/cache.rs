//! Remembers recent paths.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Path;
use crate::common::area::AreaType;
use crate::search::Algorithm;
use crate::world::{Location, NavWorld};

/// How a pathfinder's cache has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStats {
    /// The most paths that it may hold.
    pub capacity: usize,
    /// How many it holds.
    pub paths: usize,
    /// Requests that it answered.
    pub hits: u64,
    /// Requests that needed a search.
    pub misses: u64,
}

impl CacheStats {
    /// The share of requests that it answered, from 0 to 1.
    pub fn hit_rate(&self) -> f32 {
        self.hits as f32 / (self.hits + self.misses).max(1) as f32
    }
}

/// Everything but the ends that decides a path, given the world and the options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Terms {
    pub(super) size: usize,
    /// The one that was asked for, and the one that was ready.
    pub(super) algorithms: [Algorithm; 2],
    pub(super) costs: ([u32; AreaType::COUNT], u8),
}

type Key = (Terms, [Location; 2]);

#[derive(Default)]
pub(super) struct Cache {
    capacity: usize,
    contents: Mutex<Contents>,
}

/// Two generations, which forget the least recently used paths without keeping them in order: a path that is used moves
/// to `recent`, and when that has half the capacity it becomes `older`.
#[derive(Default)]
struct Contents {
    recent: FxHashMap<Key, Path>,
    older: FxHashMap<Key, Path>,
    hits: u64,
    misses: u64,
}

impl Contents {
    fn insert(&mut self, key: Key, path: Path, capacity: usize) {
        if self.recent.len() + self.older.len() >= capacity {
            self.older.clear();
        }
        self.recent.insert(key, path);
        if self.recent.len() >= capacity.div_ceil(2) {
            self.older = std::mem::take(&mut self.recent);
        }
    }

    fn get(&mut self, key: Key, capacity: usize) -> Option<Path> {
        self.recent
            .get(&key)
            .cloned()
            .or_else(|| self.older.remove(&key).inspect(|path| self.insert(key, path.clone(), capacity)))
    }
}

impl Cache {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, contents: Mutex::default() }
    }

    fn contents(&self) -> Option<std::sync::MutexGuard<'_, Contents>> {
        (self.capacity > 0).then(|| self.contents.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn get(
        &self,
        world: &NavWorld,
        terms: impl FnOnce() -> Terms,
        [start, goal]: [Location; 2],
    ) -> Option<Path> {
        let (mut contents, terms) = (self.contents()?, terms());
        let mut path = contents.get((terms, [start, goal]), self.capacity);
        // With a one-way link anywhere, the way back may be shorter than the way there, even if that did not use it.
        if path.is_none() && world.links.are_all_two_way() {
            path = contents.get((terms, [goal, start]), self.capacity).map(Path::reversed);
        }
        *if path.is_some() { &mut contents.hits } else { &mut contents.misses } += 1;
        path
    }

    pub(super) fn put(&self, terms: impl FnOnce() -> Terms, ends: [Location; 2], path: &Path) {
        if let Some(mut contents) = self.contents() {
            contents.insert((terms(), ends), path.clone(), self.capacity);
        }
    }

    pub(super) fn stats(&self) -> CacheStats {
        self.contents().map_or_else(CacheStats::default, |contents| CacheStats {
            capacity: self.capacity,
            paths: contents.recent.len() + contents.older.len(),
            hits: contents.hits,
            misses: contents.misses,
        })
    }
}
