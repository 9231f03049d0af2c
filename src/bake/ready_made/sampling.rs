//! Makes a world from a file's own navmesh, with a navgrid that is sampled from it.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::bake::BakeError;
use crate::bake::tiles::Workload;
use crate::common::area::AreaType;
use crate::common::geometry::{Cell, Lattice, cell_at, cell_centre};
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::slices::{self, pause, pause_rarely};
use crate::common::tile_map::row_major;
use crate::grid::{CellShape, Columns, GridTileData, NavGrid, Node, NodeFlags, Side, TileExit, legal_moves};
use crate::level_types::{ImportedMesh, ImportedPolygon, fan};
use crate::mesh::{Across, MeshLocation, MeshTileData, NavMesh, Outline, PolygonId, PolygonList, TileHeights};
use crate::world::{Emptiness, NavWorld};

pub(super) async fn bake(
    mesh: &ImportedMesh,
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<NavWorld, BakeError> {
    let lattice = Lattice::new(settings.cell_size());
    let workload = Workload::of(&mesh.polygons.iter().flat_map(fan).collect::<Vec<_>>(), lattice.cell_size())?;
    workload.check(lattice.cell_size(), true)?;
    progress.begin(1);
    progress.run_long_step(from_polygons(&mesh.polygons, settings, lattice)).await.ok_or(BakeError::Cancelled)
}

async fn from_polygons(polygons: &[ImportedPolygon], settings: &BakeSettings, lattice: Lattice) -> NavWorld {
    let corner = |&(position, beyond): &(Vec3, Option<u32>)| {
        (lattice.units(position).round().as_i64vec2(), beyond.map_or(Across::Cover, Across::Polygon))
    };
    let exact = |outline: &Vec<_>| Outline { area: AreaType::GROUND, corners: outline.iter().map(corner).collect() };
    let outlines: Vec<Outline> = polygons.iter().map(exact).collect();
    let mut heights = TileHeights::default();
    for polygon in polygons {
        heights.push_corners(polygon.iter().map(|own| (corner(own).0, own.0.y)));
    }
    pause().await;
    let mesh = NavMesh::of_one_tile(MeshTileData::new(outlines, heights, Vec::new()));
    let mut grid = NavGrid::empty(lattice, settings.tile_cells());
    if !settings.mesh_only {
        let samples = Samples::new(&mesh, &grid).await;
        let tiles = slices::map(&samples.tiles, 1, |(key, own)| (*key, samples.tile(*key, own, grid.tile_cells))).await;
        grid.replace_tiles(tiles);
    }
    NavWorld {
        emptiness: polygons.is_empty().then_some(Emptiness::NoTriangles),
        is_ready_made: true,
        ..NavWorld::new(*settings, grid, mesh)
    }
}

/// The centre of a cell, on the mesh.
struct Sample {
    cell: Cell,
    height: f32,
    polygon: PolygonId,
    /// For each side, the visible neighbour's index among the samples, and its storey.
    links: [Option<(u32, u32)>; 4],
}

/// One sample for each cell centre that is on the mesh. Each becomes a node.
struct Samples {
    /// In the grid's order.
    all: Vec<Sample>,
    tiles: Vec<(Cell, Range<u32>)>,
}

impl Samples {
    async fn new(mesh: &NavMesh, grid: &NavGrid) -> Self {
        let mut all = Vec::new();
        for polygon in mesh.polygon_ids() {
            pause().await;
            for cell in cells_near(mesh, polygon).filter(|&cell| mesh.contains(polygon, cell_centre(cell))) {
                // A centre on a portal is sampled once.
                let touching = mesh.touching(MeshLocation { polygon, point: cell_centre(cell) });
                if touching.iter().all(|other| other.0 >= polygon.0) {
                    let height = mesh.height(polygon, cell_centre(cell).as_dvec2());
                    all.push(Sample { cell, height, polygon, links: [None; 4] });
                }
            }
        }
        let order = |sample: &Sample| (row_major(grid.tile_key(sample.cell)), row_major(sample.cell));
        all.sort_by(|a, b| order(a).cmp(&order(b)).then(a.height.total_cmp(&b.height)));
        let tiles = all.chunk_by(|a, b| order(a).0 == order(b).0).scan(0, |next, tile| {
            let first = std::mem::replace(next, *next + tile.len() as u32);
            Some((grid.tile_key(tile[0].cell), first..*next))
        });
        let mut samples = Self { tiles: tiles.collect(), all };
        samples.link(mesh, grid).await;
        samples
    }

    fn of_tile(&self, indices: &Range<u32>) -> &[Sample] {
        &self.all[indices.start as usize..indices.end as usize]
    }

    async fn link(&mut self, mesh: &NavMesh, grid: &NavGrid) {
        let index = |(key, indices): &(Cell, Range<u32>)| {
            let cells = self.of_tile(indices).iter().map(|sample| sample.cell);
            (*key, (indices.start, Columns::new(*key, grid.tile_cells, cells)))
        };
        let columns: FxHashMap<Cell, (u32, Columns)> = self.tiles.iter().map(index).collect();
        let column = |cell: Cell| {
            let (first, local) =
                columns.get(&grid.tile_key(cell)).map_or((0, 0..0), |(first, all)| (*first, all.at(cell)));
            first + local.start..first + local.end
        };
        let location = |sample: &Sample| MeshLocation { polygon: sample.polygon, point: cell_centre(sample.cell) };
        let mut crossed = PolygonList::new();
        for from in 0..self.all.len() as u32 {
            pause_rarely(from as usize).await;
            for side in [Side::East, Side::North] {
                let here = &self.all[from as usize];
                let is_free_and_seen = |&(to, _): &(u32, u32)| {
                    let there = &self.all[to as usize];
                    there.links[side.opposite() as usize].is_none()
                        && (here.polygon == there.polygon
                            || mesh.walk_line(location(here), location(there), &mut crossed))
                };
                if let Some((to, storey)) = column(here.cell + side.offset()).zip(0..).find(is_free_and_seen) {
                    self.all[to as usize].links[side.opposite() as usize] =
                        Some((from, from - column(here.cell).start));
                    self.all[from as usize].links[side as usize] = Some((to, storey));
                }
            }
        }
    }

    fn tile(&self, key: Cell, indices: &Range<u32>, tile_cells: i32) -> Option<GridTileData> {
        let link = |from: u32, side: Side| Some(self.all[from as usize].links[side as usize]?.0);
        let mut exits = Vec::new();
        let node = |((local, index), sample): ((u32, u32), &Sample)| {
            let mut links = [0; 4];
            let mut flags = NodeFlags::default();
            for side in Side::ALL {
                match sample.links[side as usize] {
                    Some((to, _)) if indices.contains(&to) => links[side as usize] = to.wrapping_sub(index),
                    Some((_, storey)) => exits.push(TileExit { node: local, side, storey }),
                    None => flags = flags.with(NodeFlags::cover(side), true),
                }
            }
            let Sample { cell, height, .. } = *sample;
            let (moves, area) = (legal_moves(index, link), AreaType::GROUND);
            Node { cell, height, component: 0, links, moves, area, flags, shape: CellShape::Whole }
        };
        let nodes = (0..).zip(indices.clone()).zip(self.of_tile(indices)).map(node).collect();
        GridTileData::new(key, tile_cells, nodes, exits)
    }
}

/// The cells whose centres may be in a polygon, row by row.
fn cells_near(mesh: &NavMesh, polygon: PolygonId) -> impl Iterator<Item = Cell> {
    let [min, max] = mesh.bounds_of(polygon).map(|corner| cell_at(corner.as_dvec2()));
    (min.y..=max.y).flat_map(move |z| {
        let row = cell_centre(Cell::new(0, z)).y;
        let crossing = mesh.sides(polygon).filter(|edge| (edge.from.y - row).signum() != (edge.to.y - row).signum());
        let columns = crossing.map(|edge| {
            let fraction = (row - edge.from.y) as f64 / (edge.to.y - edge.from.y) as f64;
            cell_at(edge.from.as_dvec2().lerp(edge.to.as_dvec2(), fraction)).x
        });
        let (first, last) = columns.fold((i32::MAX, i32::MIN), |(first, last), x| (first.min(x), last.max(x)));
        (first..=last).map(move |x| Cell::new(x, z))
    })
}
