//! Every surface of a level that faces up, whether or not the bake kept it, with the measurements that decided that.
//!
//! A tile is rasterised again when it is first asked for, so a question about one corner of a large level is cheap.
//! `widths` measures passages, and `probes` measures against the triangles themselves.

mod probes;
mod tile;
mod widths;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::tiles::TileBaker;
use super::{BakeError, Config};
use crate::common::geometry::{Cell, cell_at, cell_centre};
use crate::common::ids::{Island, index_type};
use crate::common::settings::AgentSize;
use crate::world::NavWorld;
use widths::Edges;

/// A gap is kept if it has this share of the agent's height. A lower one is as good as solid.
const LEAST_HEADROOM: f32 = 0.3;

/// A face that is steeper than this is a wall, in degrees. Climbing it is a step, and not a slope.
const STEEPEST_SLOPE: f32 = 80.0;

index_type!(SurfaceId for Surface);

/// The open space over one cell of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub(crate) cell: Cell,
    /// The height at the cell's centre.
    pub(crate) height: f32,
    /// The height in the middle of each side.
    pub(crate) sides: [f32; 4],
    /// The top of anything thin that must be stepped over here, or minus infinity.
    pub(crate) step_top: f32,
    pub(crate) ceiling: f32,
    /// In degrees. The top of a thin wall has none.
    pub(crate) slope: Option<f32>,
    /// Whether one face covers the whole cell.
    pub(crate) is_whole: bool,
    /// The island of the mesh that has the cell's centre.
    pub(crate) island: Option<Island>,
    /// Whether the bake took it for floor, before erosion.
    pub(crate) is_floor: bool,
    /// The highest solid point, which tells it from the other surfaces of its column.
    top: f32,
    /// Across each side, the `top` of the surface that the bake connected it to, or NaN.
    connected_tops: [f32; 4],
    /// Whether the floor ends before it reaches the cell's centre.
    overhangs: bool,
}

impl Surface {
    /// Whether the bake connected this surface to one in the cell across a side.
    pub(crate) fn is_connected(&self, side: crate::grid::Side, other: &Self) -> bool {
        self.connected_tops[side as usize] == other.top
    }
}

/// The surfaces of one cell.
#[derive(Clone)]
pub(crate) struct Column {
    surfaces: Range<u32>,
    /// The lowest solid point, or infinity if there is none.
    pub(crate) bottom: f32,
}

impl Column {
    /// From the lowest up.
    pub(crate) fn surfaces(&self) -> impl DoubleEndedIterator<Item = SurfaceId> + use<> {
        self.surfaces.clone().map(SurfaceId)
    }
}

#[derive(Clone)]
pub(crate) struct SurfaceMap {
    pub(crate) world: NavWorld,
    pub(crate) surfaces: Vec<Surface>,
    /// It holds the triangles, and bakes nothing.
    baker: Arc<TileBaker>,
    /// The rules of the bake.
    strict: Config,
    /// Rules that keep every surface.
    lenient: Config,
    /// The columns of each tile that has been asked for, row by row. A tile with no triangles has none.
    tiles: FxHashMap<Cell, Vec<Column>>,
    edges: Edges,
}

impl SurfaceMap {
    /// `pieces` are the triangles that the world was baked from. Its obstacles count as solids too.
    pub(crate) async fn new(pieces: Vec<Vec<[Vec3; 3]>>, world: &NavWorld) -> Result<Self, BakeError> {
        let settings = world.settings().with_cell(world.grid.lattice.cell_size() as f32);
        let mut baker = TileBaker::new(&settings.for_single_size(settings.agent).without_generated_links())?;
        let obstacles = world.obstacles().iter().map(|obstacle| obstacle.solid());
        (0..).zip(pieces.into_iter().chain(obstacles)).for_each(|(key, triangles)| baker.pieces.set(key, triangles));
        baker.dirty_tiles().await?;
        Ok(Self::of(baker.into(), world, settings.agent))
    }

    /// The same level, by the rules of another agent. The islands are still those of the world.
    pub(crate) fn for_agent(&self, agent: AgentSize) -> Self {
        Self::of(self.baker.clone(), &self.world, agent)
    }

    fn of(baker: Arc<TileBaker>, world: &NavWorld, agent: AgentSize) -> Self {
        let any = AgentSize { height: agent.height * LEAST_HEADROOM, slope: agent.slope.max(STEEPEST_SLOPE), ..agent };
        let (strict, lenient) = (Config::new(&baker.settings, agent), Config::new(&baker.settings, any));
        let (surfaces, tiles, edges) = (Vec::new(), FxHashMap::default(), Edges::new(&strict));
        Self { world: world.clone(), surfaces, baker, strict, lenient, tiles, edges }
    }

    /// In metres.
    pub(crate) fn cell_size(&self) -> f32 {
        self.strict.lattice.cell_size() as f32
    }

    /// The least headroom that any surface has, in metres.
    pub(crate) fn least_headroom(&self) -> f32 {
        self.lenient.headroom
    }

    pub(crate) fn cell_of(&self, position: Vec3) -> Cell {
        // Any level lies well inside this, and arithmetic on the cell cannot overflow.
        cell_at(self.strict.lattice.units(position)).clamp(Cell::MIN / 2, Cell::MAX / 2)
    }

    pub(crate) fn position(&self, id: SurfaceId) -> Vec3 {
        let Surface { cell, height, .. } = self.surfaces[id];
        self.strict.lattice.position(cell_centre(cell).as_dvec2(), height)
    }

    fn tile_of(&self, cell: Cell) -> Cell {
        cell.div_euclid(Cell::splat(self.strict.tile_cells))
    }

    fn ensure_tile(&mut self, key: Cell) {
        if !self.tiles.contains_key(&key) {
            let columns = self.survey_tile(key);
            self.tiles.insert(key, columns);
        }
    }

    pub(crate) fn column(&mut self, cell: Cell) -> Column {
        let (key, side) = (self.tile_of(cell), self.strict.tile_cells);
        self.ensure_tile(key);
        let index = (cell - key * side).dot(Cell::new(1, side)) as usize;
        self.tiles[&key].get(index).cloned().unwrap_or(Column { surfaces: 0..0, bottom: f32::INFINITY })
    }

    /// The surface in a position's cell that is nearest to it in height, if that is within the agent's height.
    pub(crate) fn surface_at(&mut self, position: Vec3) -> Option<SurfaceId> {
        let column = self.column(self.cell_of(position));
        let rise = |id: &SurfaceId| (self.surfaces[*id].height - position.y).abs();
        column.surfaces().min_by(|a, b| rise(a).total_cmp(&rise(b))).filter(|id| rise(id) <= self.strict.headroom)
    }

    /// The island whose mesh has a position, with no snapping.
    pub(crate) fn island_under(&self, position: Vec3) -> Option<Island> {
        let (mesh, point) = (&self.world.mesh, self.world.clamped_point(position)?);
        let (tolerance, mut island) = (self.strict.step.max(2.0 * self.strict.height_error), None);
        mesh.for_each_polygon_at(point, |polygon| {
            if (mesh.height(polygon, point.as_dvec2()) - position.y).abs() <= tolerance {
                island = Some(mesh.island(polygon));
            }
        });
        island
    }
}
