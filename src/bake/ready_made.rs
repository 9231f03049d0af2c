//! Worlds from files that give their walkable space as it is.

use glam::Vec3;

use super::{BakeError, Rules, bake_by, faces};
use crate::grid::{Columns, NavGrid, Node, NodeId, RegionId, Side};
use crate::ids::Groups;
use crate::level::{Layout, ReadyMade, fan};
use crate::mesh::{Buckets, MeshSpot, NavMesh, Outline, PolygonId};
use crate::plan::{Cell, Lattice, cell_at, cell_centre};
use crate::progress::Progress;
use crate::settings::BakeSettings;
use crate::world::{Emptiness, NavWorld, Relief};

impl ReadyMade {
    /// Makes a world of it. A grid keeps its own cells, and gets their exact outline for a mesh. A mesh is kept as it
    /// is, and gets a grid that is sampled from it at the settings' cell size.
    pub fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError> {
        match &self.0 {
            Layout::Cells { size, triangles } => {
                let settings = BakeSettings {
                    cell: Some(*size),
                    tile: Some(settings.tile.unwrap_or(0.0).max(*size * 4.0)),
                    ..*settings
                };
                settings.with_radius(0.0).validate()?;
                bake_by(
                    triangles,
                    &settings,
                    &Rules { clearance: -0.5, straightens: false, ..Rules::new(&settings) },
                    progress,
                )
            }
            Layout::Polygons(outlines) => {
                settings.validate()?;
                let lattice = Lattice::new(settings.cell_size());
                faces::check_size(&outlines.iter().flat_map(fan).collect::<Vec<_>>(), lattice.cell_size())?;
                progress.begin(1);
                progress.part(|| from_polygons(outlines, settings, lattice)).ok_or(BakeError::Cancelled)
            }
        }
    }
}

fn from_polygons(outlines: &[Vec<(Vec3, Option<u32>)>], settings: &BakeSettings, lattice: Lattice) -> NavWorld {
    let corner = |&(position, beyond): &(Vec3, Option<u32>)| {
        (lattice.units(position).round().as_i64vec2(), beyond.map(PolygonId))
    };
    let exact = outlines
        .iter()
        .map(|outline| Outline { region: RegionId::default(), corners: outline.iter().map(corner).collect() });
    let mesh = NavMesh::new(&exact.collect::<Vec<_>>());
    let heights: Vec<f32> = outlines.iter().flatten().map(|(position, _)| position.y).collect();
    let grid = sample(&mesh, &heights, lattice, settings.tile_cells());
    let relief = Relief::Corners { heights, buckets: Buckets::new(&mesh) };
    NavWorld {
        emptiness: outlines.is_empty().then_some(Emptiness::NoTriangles),
        ..NavWorld::new(*settings, grid, mesh, relief)
    }
}

/// A node for each cell centre on the mesh, linked to each neighbour that it can see.
fn sample(mesh: &NavMesh, heights: &[f32], lattice: Lattice, tile_cells: i32) -> NavGrid {
    let mut samples: Vec<(Cell, PolygonId)> = Vec::new();
    let mut touching = Vec::new();
    for polygon in mesh.polygon_ids() {
        for cell in cells_near(mesh, polygon).filter(|&cell| mesh.contains(polygon, cell_centre(cell))) {
            // A centre on a portal is sampled once.
            mesh.touching(MeshSpot { polygon, point: cell_centre(cell) }, &mut touching);
            samples.extend(touching.iter().all(|&other| other >= polygon).then_some((cell, polygon)));
        }
    }
    let node = |(cell, polygon): (Cell, PolygonId)| {
        let height = Relief::blend(mesh, heights, polygon, cell_centre(cell).as_dvec2());
        (Node::new(cell, height, false, RegionId::default()), MeshSpot { polygon, point: cell_centre(cell) })
    };
    let mut samples: Vec<(Node, MeshSpot)> = samples.into_iter().map(node).collect();
    let order = |cell: Cell| (cell.y.div_euclid(tile_cells), cell.x.div_euclid(tile_cells), cell.y, cell.x);
    samples.sort_by(|(a, _), (b, _)| order(a.cell).cmp(&order(b.cell)).then(a.height.total_cmp(&b.height)));
    let (mut nodes, spots): (Vec<Node>, Vec<MeshSpot>) = samples.into_iter().unzip();

    let columns = Columns::new(tile_cells, &nodes);
    let mut connected = Groups::new(nodes.len());
    for (from, spot) in (0..).map(NodeId).zip(&spots) {
        for side in [Side::East, Side::North] {
            let mut free =
                columns.at(nodes[from].cell + side.offset()).filter(|&to| nodes[to].link(side.opposite()).is_none());
            if let Some(to) = free.find(|to| {
                spot.polygon == spots[to.0 as usize].polygon
                    || mesh.walk_line(*spot, spots[to.0 as usize], &mut touching)
            }) {
                nodes[from].set_link(side, to);
                nodes[to].set_link(side.opposite(), from);
                connected.join(from.0, to.0);
            }
        }
    }
    // Only a baked mesh looks nodes up by region, so here a region may be a whole island.
    let (regions, count) = connected.into_labels();
    nodes.iter_mut().zip(regions).for_each(|(node, region)| node.region = RegionId(region));
    NavGrid::new(lattice, nodes, columns, count)
}

/// The cells whose centres may be in a polygon, row by row.
fn cells_near(mesh: &NavMesh, polygon: PolygonId) -> impl Iterator<Item = Cell> {
    let [min, max] = mesh.polygons[polygon].bounds.map(|corner| cell_at(corner.as_dvec2()));
    (min.y..=max.y).flat_map(move |z| {
        let row = cell_centre(Cell::new(0, z)).y;
        let crossing = mesh
            .sides(polygon)
            .iter()
            .filter(|edge| edge.from.y != edge.to.y && (edge.from.y - row).signum() != (edge.to.y - row).signum());
        let columns = crossing.map(|edge| {
            cell_at(
                edge.from
                    .as_dvec2()
                    .lerp(edge.to.as_dvec2(), (row - edge.from.y) as f64 / (edge.to.y - edge.from.y) as f64),
            )
            .x
        });
        let (first, last) = columns.fold((i32::MAX, i32::MIN), |(first, last), x| (first.min(x), last.max(x)));
        (first..=last).map(move |x| Cell::new(x, z))
    })
}
