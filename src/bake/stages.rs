//! A bake's stages as pictures and times, for those who want to see it work.

use std::time::{Duration, Instant};

use glam::{DVec2, Vec3};

use super::pipeline::Stage;
use super::spans::{SpanId, Spans};
use super::{BakeError, Baker};
use crate::common::geometry::{Cell, Lattice, Point, ring_pairs};
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::grid::Side;

/// What one stage of a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeStage {
    /// What it is called.
    pub name: &'static str,
    /// One line on what it does, and what its picture shows.
    pub summary: &'static str,
    /// Its time over all tiles, on one thread.
    pub elapsed: Duration,
    /// Boxes, as their least and greatest corners. Those for floor have no thickness.
    pub boxes: Vec<([Vec3; 2], Meaning)>,
    /// Lines, as their ends.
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
    /// What this stage turned down.
    Rejected,
    /// One of many groups, which only need telling apart.
    Group(u32),
}

const STAGES: [(&str, &str); 9] = [
    ("Prepare", "Finds the closed solids, and shares the triangles out among tiles. The lines are the tiles."),
    ("Voxelise", "Cuts the triangles into columns and fills the solids. The boxes are what is solid."),
    ("Floors", "Finds the floor under each gap with enough headroom. Red is too steep."),
    ("Link", "Links each floor to its neighbours. Red lines are sides that cannot be crossed."),
    ("Erode", "Removes cells too near a wall or a drop, shown in red. The rest is the navgrid."),
    ("Regions", "Splits each tile into layers that do not overlap, each in its own colour."),
    ("Contours", "Traces each region, and straightens its staircases."),
    ("Polygons", "Triangulates each region, and merges the triangles into convex polygons."),
    ("Stitch", "Joins the tiles, and finds the islands, each in its own colour."),
];

/// Bakes on one thread, and keeps a picture and a time of each stage.
pub fn bake_stages(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<BakeStage>, BakeError> {
    let mut baker = Baker::new(settings)?;
    let stages = STAGES.map(|(name, summary)| BakeStage {
        name,
        summary,
        elapsed: Duration::ZERO,
        boxes: Vec::new(),
        lines: Vec::new(),
    });
    let mut artist =
        Artist { stages, current: 0, since: Instant::now(), cell_size: Lattice::new(settings.cell_size()).cell_size() };

    baker.set_piece(0, triangles);
    let keys = baker.dirty_tiles()?;
    artist.draw(0, |_| {});
    progress.begin(keys.len());
    let baked = keys.iter().map(|&key| progress.part(|| baker.bake_tile(key, |stage| artist.draw_tile_stage(stage))));
    let baked = baked.collect::<Option<_>>().ok_or(BakeError::Cancelled)?;
    let grid = baker.stitch(&keys, baked).grid;
    artist.draw(8, |artist| {
        for id in grid.node_ids() {
            artist.cell(grid.nodes[id].cell, [grid.nodes[id].height; 2], Meaning::Group(grid.island(id).0));
        }
    });
    artist.draw(0, |artist| {
        for (key, tile) in grid.tiles.iter() {
            let height = grid.nodes.slice(tile.nodes.clone()).iter().map(|node| node.height).fold(f32::MAX, f32::min);
            let corners = Side::ALL.map(|side| ((key + side.first_corner()) * grid.tile_cells).as_dvec2());
            ring_pairs(&corners).for_each(|(&from, &to)| artist.line([(from, height), (to, height)], Meaning::Solid));
        }
    });
    Ok(artist.stages.into())
}

struct Artist {
    stages: [BakeStage; STAGES.len()],
    current: usize,
    /// When the bake last got back to work, after drawing.
    since: Instant,
    cell_size: f64,
}

impl Artist {
    fn draw(&mut self, stage: usize, draw: impl FnOnce(&mut Self)) {
        self.stages[stage].elapsed += self.since.elapsed();
        self.current = stage;
        draw(self);
        self.since = Instant::now();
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

    fn floors(&mut self, spans: &Spans, meaning: impl Fn(SpanId) -> Option<Meaning>) {
        for id in spans.within(spans.window.own) {
            let span = &spans.all[id];
            if let Some(meaning) = meaning(id) {
                self.cell(span.cell, [span.top; 2], meaning);
            }
        }
    }

    /// Draws closed loops for each region, at the heights of its nodes.
    fn loops(&mut self, regions: &super::regions::Regions, loops: impl Iterator<Item = (u32, Vec<Point>)>) {
        let heights: rustc_hash::FxHashMap<(u32, Cell), f32> =
            regions.nodes.iter().map(|node| ((node.region, node.cell), node.height)).collect();
        for (region, corners) in loops {
            let height = |corner: Point| {
                Side::ALL.iter().find_map(|side| heights.get(&(region, corner.as_ivec2() - side.first_corner())))
            };
            let corners: Vec<(DVec2, f32)> =
                corners.into_iter().filter_map(|corner| Some((corner.as_dvec2(), *height(corner)?))).collect();
            ring_pairs(&corners).for_each(|(&from, &to)| self.line([from, to], Meaning::Solid));
        }
    }

    fn draw_tile_stage(&mut self, stage: Stage) {
        let has_floor = |spans: &Spans, id: SpanId| spans.all[id].floor.is_some();
        let verdict = |passes: bool| if passes { Meaning::Floor } else { Meaning::Rejected };
        match stage {
            Stage::Voxels(voxels) => self.draw(1, |artist| {
                for cell in voxels.window.own.cells() {
                    let mut rest = voxels.column(cell);
                    while let Some(highest) = rest.first() {
                        let (stack, bottom) = super::spans::touching_stack(rest, super::HEIGHT_TOLERANCE, |_| true);
                        artist.cell(cell, [bottom, highest.high], Meaning::Solid);
                        rest = &rest[stack.len()..];
                    }
                }
            }),
            Stage::Spans(spans) => {
                self.draw(2, |artist| artist.floors(spans, |id| Some(verdict(has_floor(spans, id)))))
            }
            Stage::Links(spans, links) => self.draw(3, |artist| {
                artist.floors(spans, |id| has_floor(spans, id).then_some(Meaning::Floor));
                for id in spans.within(spans.window.own).filter(|&id| has_floor(spans, id)) {
                    let span = &spans.all[id];
                    for side in Side::ALL.into_iter().filter(|&side| links.get(id, side).is_none()) {
                        artist.line(
                            [side, side.left()].map(|end| ((span.cell + end.first_corner()).as_dvec2(), span.top)),
                            Meaning::Rejected,
                        );
                    }
                }
            }),
            Stage::Eroded(spans, clear) => {
                self.draw(4, |artist| artist.floors(spans, |id| has_floor(spans, id).then(|| verdict(clear.has(id)))))
            }
            Stage::Regions(regions) => self.draw(5, |artist| {
                let first = artist.stages[5].boxes.len() as u32;
                for node in &regions.nodes {
                    artist.cell(node.cell, [node.height; 2], Meaning::Group(first + node.region));
                }
            }),
            Stage::Contours(regions, contours) => self.draw(6, |artist| {
                let loops = (0..).zip(contours).flat_map(|(region, loops)| {
                    loops.contours.iter().map(move |contour| (region, contour.iter().map(|vertex| vertex.at).collect()))
                });
                artist.loops(regions, loops);
            }),
            Stage::Polygons(regions, polygons) => self.draw(7, |artist| {
                let loops = polygons
                    .iter()
                    .map(|polygon| (polygon.region, polygon.corners.iter().map(|corner| corner.0).collect()));
                artist.loops(regions, loops);
            }),
        }
    }
}

/// Adds a box, or lengthens one of the last few if that is its like to the west.
pub(super) fn add_box<Tag: PartialEq>(boxes: &mut Vec<([Vec3; 2], Tag)>, [min, max]: [Vec3; 2], tag: Tag) {
    let continues = |([start, end], other): &&mut ([Vec3; 2], Tag)| {
        *other == tag && start.with_x(min.x) == min && *end == max.with_x(min.x)
    };
    match boxes.iter_mut().rev().take(4).find(continues) {
        Some(([_, end], _)) => *end = max,
        None => boxes.push(([min, max], tag)),
    }
}
