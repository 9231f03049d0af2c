//! Records a picture and a time for each stage of a bake.

use std::time::Duration;

use glam::{DVec2, Vec3};
use web_time::Instant;

use crate::bake::BakeError;
use crate::bake::contours::{Chain, RegionOutline, Regions};
use crate::bake::heightfield::{Heightfield, top_stack};
use crate::bake::tiles::{Stage, TileBaker};
use crate::bake::walkable::{Span, SpanId, Spans};
use crate::common::geometry::{Cell, CellBounds, Lattice, Point, UNITS_PER_CELL, cell_at, cell_corner, ring_pairs};
use crate::common::progress::Progress;
use crate::common::settings::{BakeSettings, HEIGHT_TOLERANCE};
use crate::common::slices::{finish, pause};
use crate::grid::Side;
use crate::mesh::{Heights, PolygonId};
use crate::world::{NavWorld, Polygon};

/// What one stage of a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeStage {
    /// The stage's name.
    pub name: &'static str,
    /// One line on what the stage does, and what its picture shows.
    pub summary: &'static str,
    /// The stage's time over all tiles, on one thread.
    pub elapsed: Duration,
    /// Boxes to draw, each as its least and greatest corners. Boxes for floor are flat.
    pub boxes: Vec<([Vec3; 2], Meaning)>,
    /// Lines to draw, each as its two ends.
    pub lines: Vec<([Vec3; 2], Meaning)>,
}

/// What a box or a line of a [`BakeStage`] stands for. The colours are yours to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// Something in the way.
    Solid,
    /// Floor that has passed so far.
    Floor,
    /// Floor that this stage rejected.
    Rejected,
    /// A member of this group, such as a region or an island. Give each group its own colour.
    Group(u32),
}

#[derive(Clone, Copy)]
enum Step {
    Prepare,
    Voxelise,
    Floors,
    Connect,
    Erode,
    Regions,
    Contours,
    Simplify,
    Polygons,
    Heights,
    Grid,
    Stitch,
}

/// The name and the summary of each [`Step`], in the same order.
const STAGES: [(&str, &str); 12] = [
    ("Prepare", "Finds the closed solids, and assigns the triangles to tiles. The lines are the tiles."),
    ("Voxelise", "Rasterises the triangles into a heightfield, and fills the solids. The boxes are what is solid."),
    ("Floors", "Finds the floor under each gap with enough headroom. Red is too steep."),
    ("Link", "Connects each floor to its neighbours. Red lines are sides that cannot be crossed."),
    ("Erode", "Measures the distance to walls and drops. Red cells are too near one all over."),
    ("Regions", "Splits each tile into layers that do not overlap, each in its own colour."),
    ("Contours", "Traces the lines where the distance to the nearest wall or drop equals the radius."),
    ("Simplify", "Makes each straight wall one edge, and each corner one or two vertices."),
    ("Polygons", "Triangulates each region, and merges the triangles into convex polygons."),
    ("Heights", "Fits triangles to the floor inside each polygon that is not a plane."),
    ("Grid", "Makes a node of each cell, or half cell, that is clear. A mesh-only bake skips this."),
    ("Stitch", "Joins the tiles, and finds the islands, each in its own colour."),
];

/// Bakes on one thread, and keeps a picture and a time of each stage.
pub fn bake_stages(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<BakeStage>, BakeError> {
    finish(bake_stages_in_slices(triangles, settings, progress))
}

/// [`bake_stages`], for a task.
pub async fn bake_stages_in_slices(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<BakeStage>, BakeError> {
    let mut baker = TileBaker::new(settings)?;
    let stages = STAGES.map(|(name, summary)| BakeStage {
        name,
        summary,
        elapsed: Duration::ZERO,
        boxes: Vec::new(),
        lines: Vec::new(),
    });
    let cell_size = Lattice::new(settings.cell_size()).cell_size();
    let mut recorder = Recorder { stages, current: 0, since: Instant::now(), cell_size };

    baker.pieces.set(0, triangles.to_vec());
    let keys = baker.dirty_tiles().await?;
    recorder.after(Step::Prepare);
    progress.begin(keys.len());
    let mut baked = Vec::new();
    for &key in &keys {
        let bake = || baker.bake_tile(key, |stage| recorder.draw_tile_stage(stage));
        baked.push(progress.run_step(bake).ok_or(BakeError::Cancelled)?);
        pause().await;
        recorder.since = Instant::now();
    }
    let world = baker.stitch(&keys, baked).await;
    recorder.after(Step::Stitch).draw_world(&world);
    Ok(recorder.stages.into())
}

struct Recorder {
    stages: [BakeStage; STAGES.len()],
    current: usize,
    /// When the last drawing ended. Drawing does not count towards any stage.
    since: Instant,
    cell_size: f64,
}

impl Recorder {
    /// Counts the time since the last drawing towards a step, and draws in that step's picture from now on.
    fn after(&mut self, step: Step) -> &mut Self {
        self.current = step as usize;
        self.stages[self.current].elapsed += std::mem::replace(&mut self.since, Instant::now()).elapsed();
        self
    }

    fn position(&self, cells: DVec2, height: f32) -> Vec3 {
        Vec3::new((cells.x * self.cell_size) as f32, height, (cells.y * self.cell_size) as f32)
    }

    fn cell(&mut self, cell: Cell, [low, high]: [f32; 2], meaning: Meaning) {
        let corners = [self.position(cell.as_dvec2(), low), self.position(cell.as_dvec2() + 1.0, high)];
        add_box(&mut self.stages[self.current].boxes, corners, meaning);
    }

    fn line(&mut self, ends: [(DVec2, f32); 2], meaning: Meaning) {
        let ends = ends.map(|(cells, height)| self.position(cells, height));
        self.stages[self.current].lines.push((ends, meaning));
    }

    fn solids(&mut self, heightfield: &Heightfield) {
        for cell in heightfield.window.own.cells() {
            let mut rest = heightfield.column(cell);
            while let Some(highest) = rest.first() {
                let (stack, bottom) = top_stack(rest, |gap, _| gap < HEIGHT_TOLERANCE, |_| true);
                self.cell(cell, [bottom, highest.high], Meaning::Solid);
                rest = &rest[stack.len()..];
            }
        }
    }

    fn floors(&mut self, spans: &Spans, meaning: impl Fn(SpanId) -> Option<Meaning>) {
        for id in spans.within(spans.window.own) {
            let span = &spans.all[id];
            if let Some(meaning) = meaning(id) {
                self.cell(span.cell, [span.top; 2], meaning);
            }
        }
    }

    /// Draws edges on the floor of a region.
    fn edges(&mut self, spans: &Spans, regions: &Regions, region: u32, edges: impl Iterator<Item = [Point; 2]>) {
        let on_floor = |point: Point| {
            let cell = cell_at(point.as_dvec2());
            let near = [cell].into_iter().chain(CellBounds::of(cell).grown(1).cells());
            let span = near.flat_map(|cell| spans.column(cell)).find(|&span| regions.of(span) == region)?;
            Some((point.as_dvec2() / UNITS_PER_CELL as f64, spans.all[span].top))
        };
        for (from, to) in edges.filter_map(|[from, to]| on_floor(from).zip(on_floor(to))) {
            self.line([from, to], Meaning::Solid);
        }
    }

    fn outlines(&mut self, spans: &Spans, regions: &Regions, outlines: &[RegionOutline]) {
        let origin = cell_corner(spans.window.own.min);
        for (region, outline) in (0..).zip(outlines) {
            let edges = outline.iter().flat_map(Chain::edges).map(|edge| edge.map(|end| origin + end));
            self.edges(spans, regions, region, edges);
        }
    }

    /// Draws the islands, the heights and the tiles.
    fn draw_world(&mut self, world @ NavWorld { grid, mesh, .. }: &NavWorld) {
        for id in grid.node_ids() {
            self.cell(grid.nodes[id].cell, [grid.nodes[id].height; 2], Meaning::Group(grid.island(id).0));
        }
        let borders = world.polygons().flat_map(Polygon::sides).filter(|side| side.neighbour().is_none());
        self.stages[Step::Stitch as usize].lines.extend(borders.map(|side| (side.ends(), Meaning::Solid)));

        let lines = &mut self.stages[Step::Heights as usize].lines;
        for polygon in world.polygons() {
            if let Heights::Triangles(..) = mesh.heights(polygon.id) {
                let sides = polygon.surface().into_iter().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
                lines.extend(sides.map(|ends| (ends, Meaning::Floor)));
            } else {
                lines.extend(polygon.sides().map(|side| (side.ends(), Meaning::Solid)));
            }
        }

        self.current = Step::Prepare as usize;
        for (key, tile) in mesh.tiles.iter() {
            let heights = tile.polygons.clone().map(PolygonId).map(|id| mesh.height(id, mesh.centre(id)));
            let height = heights.fold(f32::MAX, f32::min);
            let corners = Side::ALL.map(|side| ((key + side.first_corner()) * grid.tile_cells).as_dvec2());
            ring_pairs(&corners).for_each(|(&from, &to)| self.line([(from, height), (to, height)], Meaning::Solid));
        }
    }

    fn draw_tile_stage(&mut self, stage: Stage) {
        let has_floor = |spans: &Spans, id: SpanId| spans.all[id].floor.is_some();
        let verdict = |passes: bool| if passes { Meaning::Floor } else { Meaning::Rejected };
        match stage {
            Stage::Heightfield(heightfield) => self.after(Step::Voxelise).solids(heightfield),
            Stage::Spans(spans) => self.after(Step::Floors).floors(spans, |id| Some(verdict(has_floor(spans, id)))),
            Stage::Connections(spans, connections) => {
                self.after(Step::Connect).floors(spans, |id| has_floor(spans, id).then_some(Meaning::Floor));
                for id in spans.within(spans.window.own).filter(|&id| has_floor(spans, id)) {
                    let Span { cell, top, .. } = spans.all[id];
                    let corner = |side: Side| ((cell + side.first_corner()).as_dvec2(), top);
                    for side in Side::ALL.into_iter().filter(|&side| connections.get(id, side).is_none()) {
                        self.line([side, side.left()].map(corner), Meaning::Rejected);
                    }
                }
            }
            Stage::Eroded(spans, walkable) => {
                let meaning = |id| has_floor(spans, id).then(|| verdict(walkable.is_in_mesh(id)));
                self.after(Step::Erode).floors(spans, meaning);
            }
            Stage::Regions(spans, regions) => {
                self.after(Step::Regions);
                let first = self.stages[self.current].boxes.len() as u32;
                for (group, members) in (first..).zip(&regions.members) {
                    for span in members.iter().map(|&span| &spans.all[span]) {
                        self.cell(span.cell, [span.top; 2], Meaning::Group(group));
                    }
                }
            }
            Stage::Contours(spans, regions, outlines) => self.after(Step::Contours).outlines(spans, regions, outlines),
            Stage::Simplified(spans, regions, outlines) => {
                self.after(Step::Simplify).outlines(spans, regions, outlines)
            }
            Stage::Polygons(spans, regions, polygons) => {
                self.after(Step::Polygons);
                for (region, own) in (0..).zip(polygons) {
                    let sides = own.iter().flat_map(|polygon| ring_pairs(&polygon.corners));
                    self.edges(spans, regions, region, sides.map(|(from, to)| [from.0, to.0]));
                }
            }
            // The heights are drawn from the finished world.
            Stage::Heights => _ = self.after(Step::Heights),
            Stage::Grid(spans, walkable) => {
                self.after(Step::Grid).floors(spans, |id| walkable.has(id).then_some(Meaning::Floor))
            }
        }
        self.since = Instant::now();
    }
}

/// Adds a box, or extends a recent box that adjoins it to the west and has the same tag and height.
pub(crate) fn add_box<Tag: PartialEq>(boxes: &mut Vec<([Vec3; 2], Tag)>, [min, max]: [Vec3; 2], tag: Tag) {
    /// How many boxes to look back. A column adds one box for each storey, and few levels have more.
    const LOOK_BACK: usize = 4;
    let continues = |([start, end], other): &&mut ([Vec3; 2], Tag)| {
        *other == tag && start.with_x(min.x) == min && *end == max.with_x(min.x)
    };
    match boxes.iter_mut().rev().take(LOOK_BACK).find(continues) {
        Some(([_, end], _)) => *end = max,
        None => boxes.push(([min, max], tag)),
    }
}
