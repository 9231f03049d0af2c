//! Safe wrappers for `driver.cpp` and `tile_cache.cpp`.

use std::ffi::{c_int, c_void};
use std::ptr::NonNull;

use wayglass::glam::Vec3;

// Safety: these match the driver, and a `Vec3` is three floats. Every `Rival` comes from `rival_bake` or `rival_load`, and every
// `Cache` from `cache_bake`, and each is freed once.
unsafe extern "C" {
    fn rival_bake(corners: *const [Vec3; 3], triangles: c_int) -> Option<NonNull<c_void>>;
    fn rival_bake_tiles(corners: *const [Vec3; 3], triangles: c_int, side: c_int) -> MeshSize;
    fn rival_load(bytes: *const u8) -> Option<NonNull<c_void>>;
    fn rival_snap(rival: NonNull<c_void>, point: &Vec3, snapped: &mut Vec3) -> bool;
    fn rival_free(rival: NonNull<c_void>);
    fn rival_size(rival: NonNull<c_void>) -> MeshSize;
    fn rival_path(rival: NonNull<c_void>, start: &Vec3, goal: &Vec3) -> f32;
    fn rival_gather(rival: NonNull<c_void>, trips: *const [Vec3; 2], agents: c_int);
    fn rival_tick(rival: NonNull<c_void>, seconds: f32);
    fn rival_position(rival: NonNull<c_void>, agent: c_int, position: &mut Vec3);
    fn cache_bake(corners: *const [Vec3; 3], triangles: c_int) -> Option<NonNull<c_void>>;
    fn cache_free(cache: NonNull<c_void>);
    fn cache_move(cache: NonNull<c_void>, bases: *const Vec3, count: c_int, side: f32) -> c_int;
    fn cache_polygons(cache: NonNull<c_void>) -> c_int;
    pub safe fn heap_bytes() -> usize;
}

/// How large a navmesh is.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MeshSize {
    pub polygons: usize,
    /// The mesh alone, without the scratch space of a search.
    pub bytes: usize,
    pub islands: usize,
}

/// Bakes in tiles of `side` cells, and keeps none of them.
pub fn bake_tiles(triangles: &[[Vec3; 3]], side: c_int) -> MeshSize {
    unsafe { rival_bake_tiles(triangles.as_ptr(), triangles.len() as c_int, side) }
}

pub struct Detour(NonNull<c_void>);

impl Detour {
    pub fn bake(triangles: &[[Vec3; 3]]) -> Self {
        Self(unsafe { rival_bake(triangles.as_ptr(), triangles.len() as c_int) }.expect("Recast failed"))
    }

    /// Loads a world by way of its `.navmesh` file.
    pub fn load(world: &wayglass::NavWorld) -> Self {
        let export = world.export(wayglass::ExportFormat::Detour).unwrap();
        Self(unsafe { rival_load(export.bytes.as_ptr()) }.expect("Detour refused the file"))
    }

    pub fn nearest_point(&self, point: Vec3) -> Option<Vec3> {
        let mut snapped = Vec3::ZERO;
        unsafe { rival_snap(self.0, &point, &mut snapped) }.then_some(snapped)
    }

    pub fn size(&self) -> MeshSize {
        unsafe { rival_size(self.0) }
    }

    pub fn path_length(&self, [start, goal]: [Vec3; 2]) -> Option<f32> {
        Some(unsafe { rival_path(self.0, &start, &goal) }).filter(|&length| length >= 0.0)
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        unsafe { rival_free(self.0) }
    }
}

pub struct TileCache(NonNull<c_void>);

impl TileCache {
    pub fn bake(triangles: &[[Vec3; 3]]) -> Self {
        Self(unsafe { cache_bake(triangles.as_ptr(), triangles.len() as c_int) }.expect("Recast failed"))
    }

    pub fn move_crates(&mut self, bases: &[Vec3], side: f32) {
        assert_eq!(unsafe { cache_move(self.0, bases.as_ptr(), bases.len() as c_int, side) }, 0);
    }

    pub fn polygons(&self) -> usize {
        unsafe { cache_polygons(self.0) as usize }
    }
}

impl Drop for TileCache {
    fn drop(&mut self) {
        unsafe { cache_free(self.0) }
    }
}

pub struct DetourCrowd {
    detour: Detour,
    agents: c_int,
}

impl DetourCrowd {
    pub fn new(detour: Detour, trips: &[[Vec3; 2]]) -> Self {
        let agents = trips.len() as c_int;
        unsafe { rival_gather(detour.0, trips.as_ptr(), agents) };
        Self { detour, agents }
    }

    pub fn tick(&mut self, seconds: f32) {
        unsafe { rival_tick(self.detour.0, seconds) }
    }

    pub fn positions(&self) -> Vec<Vec3> {
        let position = |agent| {
            let mut position = Vec3::ZERO;
            unsafe { rival_position(self.detour.0, agent, &mut position) };
            position
        };
        (0..self.agents).map(position).collect()
    }
}
