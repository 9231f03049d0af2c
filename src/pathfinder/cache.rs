//! A cache of recently used paths.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::handover::Choice;
use super::wide::SizeKey;
use super::{Path, Solver};
use crate::common::area::AreaType;
use crate::common::link::LinkClasses;
use crate::common::sync::lock;
use crate::world::{Location, NavWorld};

/// Statistics for a pathfinder's cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStats {
    /// The most paths that the cache may hold.
    pub capacity: usize,
    /// How many paths the cache holds.
    pub paths: usize,
    /// Requests that the cache answered.
    pub hits: u64,
    /// Requests that needed a search.
    pub misses: u64,
}

impl CacheStats {
    /// The fraction of requests that the cache answered, from 0 to 1.
    pub fn hit_rate(&self) -> f32 {
        self.hits as f32 / (self.hits + self.misses).max(1) as f32
    }
}

/// Everything that decides a path for a given world and options, apart from its start and goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct QueryKey {
    size: SizeKey,
    choice: Choice,
    costs: ([u32; AreaType::COUNT], LinkClasses),
    corners: bool,
}

type Key = (QueryKey, [Location; 2]);

/// The key of a solver's request, or `None` if its path is not one to share.
fn key_of(solver: &Solver, size: SizeKey) -> Option<Key> {
    let (&[goal], [_], None, None) = (&solver.ends.goals[..], &solver.ends.wanted[..], &solver.jam, &solver.trace)
    else {
        return None;
    };
    let query = QueryKey { size, choice: solver.choice, costs: solver.costs.key(), corners: solver.request.corners };
    Some((query, [solver.ends.start?, goal]))
}

#[derive(Default)]
pub(super) struct Cache {
    capacity: usize,
    contents: Mutex<Contents>,
}

/// Two generations approximate least-recently-used eviction without keeping the paths in order. A path that is used
/// moves to `recent`, and when `recent` reaches half the capacity it replaces `older`.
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

    /// Locks the cache. Returns `None` if the cache is turned off.
    fn contents(&self) -> Option<std::sync::MutexGuard<'_, Contents>> {
        (self.capacity > 0).then(|| lock(&self.contents))
    }

    pub(super) fn get(&self, world: &NavWorld, solver: &Solver, size: SizeKey) -> Option<Path> {
        let (mut contents, (query, [start, goal])) = (self.contents()?, key_of(solver, size)?);
        let mut path = contents.get((query, [start, goal]), self.capacity);
        // A path is reversed only if all links are two-way. Otherwise the way back could be shorter, even if this path
        // takes no link.
        if path.is_none() && !world.links.has_one_way {
            path = contents.get((query, [goal, start]), self.capacity).map(Path::reversed);
        }
        match path {
            Some(_) => contents.hits += 1,
            None => contents.misses += 1,
        }
        path
    }

    pub(super) fn put(&self, solver: &Solver, size: SizeKey) {
        if let Some(mut contents) = self.contents()
            && let Some(key) = key_of(solver, size)
        {
            contents.insert(key, solver.path.clone(), self.capacity);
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
