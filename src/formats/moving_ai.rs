//! Reads a Moving AI grid map. Cell (x, y) covers x..x+1 and z = y..y+1, at height 0.

use std::ops::Range;

use glam::Vec3;

use super::tokens::Tokens;
use crate::common::files::{Fault, limits};
use crate::common::geometry::{MAX_CELLS, MAX_CELLS_ACROSS};
use crate::common::settings::BakeSettings;
use crate::common::solids::cuboid;
use crate::level::{Layout, Level, Part, ReadyMade};

/// Blocked cells are drawn this high, in metres: low enough to see over.
pub(crate) const WALL_HEIGHT: f32 = 1.2;

pub(crate) fn read(text: &str) -> Result<Level, Fault> {
    let mut tokens = Tokens::new(text);
    tokens.keyword("type")?;
    tokens.keyword("octile")?;
    tokens.keyword("height")?;
    let height = tokens.count("the height")?;
    tokens.keyword("width")?;
    let width = tokens.count("the width")?;
    limits::check(height.max(width), MAX_CELLS_ACROSS as usize, "cells along a side")
        .and(limits::check(height.saturating_mul(width), MAX_CELLS as usize, "cells"))
        .map_err(|fault| fault.on_line(tokens.line()))?;
    tokens.keyword("map")?;
    let mut rectangles = Rectangles { all: Vec::new(), latest: vec![usize::MAX; width], triangles: 0 };
    for z in 0..height as u32 {
        rectangles.add_row(z, &read_row(&mut tokens, width)?);
        limits::check_triangles(rectangles.triangles).map_err(|fault| fault.on_line(tokens.line()))?;
    }
    tokens.finish()?;

    let (mut floor, mut walls) = (Vec::new(), Vec::new());
    for (is_free, x, z) in rectangles.all {
        let (min, max) = (Vec3::new(x.start as f32, 0.0, z.start as f32), Vec3::new(x.end as f32, 0.0, z.end as f32));
        match is_free {
            true => floor.extend([[min, min.with_z(max.z), max], [min, max, min.with_x(max.x)]]),
            false => walls.extend(cuboid(min, max.with_y(WALL_HEIGHT))),
        }
    }
    let ready_made = Some(ReadyMade(Layout::Cells { size: 1.0, triangles: floor.clone() }));
    // Large tiles, since every border adds polygons to the mesh and there is nothing to rebake.
    let settings = BakeSettings::default().with_cell(1.0).with_tile(256.0);
    Ok(Level { parts: Part::floor_and_walls(floor, walls), ready_made, settings, ..Level::default() })
}

/// Whether each cell is free.
fn read_row(tokens: &mut Tokens, width: usize) -> Result<Vec<bool>, Fault> {
    let row = tokens.next("another row")?;
    let is_free = |symbol: char| match symbol {
        '.' | 'G' | 'S' => Ok(true),
        '@' | 'O' | 'T' | 'W' => Ok(false),
        _ => Err(tokens.fault(format!("{symbol:?} is neither free (. G S) nor blocked (@ O T W)"))),
    };
    let cells: Vec<bool> = row.chars().map(is_free).collect::<Result<_, _>>()?;
    match cells.len() {
        length if length == width => Ok(cells),
        length => Err(tokens.fault(format!("this row has {length} cells, but the width is {width}"))),
    }
}

/// Runs of like cells, each merged with the same run in the rows that follow.
struct Rectangles {
    /// Whether each is free, its columns and its rows.
    all: Vec<(bool, Range<u32>, Range<u32>)>,
    /// For each column, the last rectangle that began there.
    latest: Vec<usize>,
    /// How many it takes to draw them.
    triangles: usize,
}

impl Rectangles {
    fn add_row(&mut self, z: u32, row: &[bool]) {
        let mut x = 0..0;
        for run in row.chunk_by(bool::eq) {
            x = x.end..x.end + run.len() as u32;
            match self.all.get_mut(self.latest[x.start as usize]) {
                Some((is_free, above, rows)) if *is_free == run[0] && *above == x && rows.end == z => rows.end += 1,
                _ => {
                    self.latest[x.start as usize] = self.all.len();
                    self.all.push((run[0], x.clone(), z..z + 1));
                    self.triangles += if run[0] { 2 } else { 12 };
                }
            }
        }
    }
}
