//! Reads a Moving AI grid map. Cell (x, y) covers x..x+1 and z = y..y+1, at height 0.

use std::ops::Range;

use glam::Vec3;
use itertools::Itertools;

use super::tokens::Tokens;
use crate::common::files::{Fault, limits};
use crate::common::geometry::{MAX_CELLS, MAX_CELLS_ACROSS};
use crate::common::settings::BakeSettings;
use crate::common::solids::cuboid;
use crate::level_types::{ImportedGrid, Level, Part, ReadyMade, ReadyMadeKind};

/// Blocked cells are drawn this high, in metres: low enough to see over.
pub(crate) const WALL_HEIGHT: f32 = 1.2;

/// How far water lies below land, in metres. A grid is baked with no step at all, so water then joins only water, as the
/// format demands. The depth is too small to see, or to matter when a point is snapped.
const WATER_DEPTH: f32 = 0.001;

/// In sRGB.
const WATER_COLOUR: [u8; 3] = [96, 150, 200];

/// In cells. Tiles are large, since every border adds polygons to the mesh and a map is never rebaked.
const TILE_SIZE: f32 = 256.0;

#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Land,
    Water,
    Blocked,
}

pub(crate) fn read(text: &str) -> Result<Level, Fault> {
    if text.contains("\"classname\"") {
        return Err(Fault::new(
            "this is a Quake or TrenchBroom map of brushes, not a Moving AI grid; export it as OBJ or glTF",
        ));
    }
    let mut tokens = Tokens::new(text);
    let (width, height, has_corners) = read_header(&mut tokens)?;

    // The type `octile-corner` begins with a block of corner heights, and then pads its cells to the same size with an
    // unused last row and column. Some files have that type's name but only the cells.
    let (padding, mut warnings) = (usize::from(has_corners && tokens.remaining() > height), Vec::new());
    if padding > 0 && !skip_heights(&mut tokens, width, height)? {
        warnings.push("ignored the map's heights, so its cliffs and ramps are flat".to_owned());
    }
    let mut rectangles = Rectangles::new(width);
    for z in 0..height {
        let row = read_row(&mut tokens, width)?;
        if z + padding < height {
            let cells = row.chars().take(width - padding).map(|symbol| terrain(symbol, &tokens));
            rectangles.add_row(z as u32, &cells.collect::<Result<Vec<_>, _>>()?);
            limits::check_triangles(rectangles.triangle_count).map_err(|fault| fault.on_line(tokens.line()))?;
        }
    }
    tokens.finish()?;
    Ok(Level { warnings, ..rectangles.into_level() })
}

/// Returns the width, the height, and whether the type is `octile-corner`.
fn read_header(tokens: &mut Tokens) -> Result<(usize, usize, bool), Fault> {
    tokens.keyword("type")?;
    let is_known = |name: &String| matches!(name.to_lowercase().as_str(), "octile" | "octile-corner");
    let has_corners = !tokens.value("the type octile or octile-corner", is_known)?.eq_ignore_ascii_case("octile");
    tokens.keyword("height")?;
    let height = tokens.count("the height")?;
    tokens.keyword("width")?;
    let width = tokens.count("the width")?;
    limits::check(height.max(width), MAX_CELLS_ACROSS as usize, "cells along a side")
        .and(limits::check(height.saturating_mul(width), MAX_CELLS as usize, "cells"))
        .map_err(|fault| fault.on_line(tokens.line()))?;
    tokens.keyword("map")?;
    Ok((width, height, has_corners))
}

/// Returns whether all the heights are equal.
fn skip_heights(tokens: &mut Tokens, width: usize, height: usize) -> Result<bool, Fault> {
    let rows: Vec<&str> = (0..height).map(|_| read_row(tokens, width)).collect::<Result<_, _>>()?;
    Ok(rows.into_iter().flat_map(str::chars).all_equal())
}

fn read_row<'a>(tokens: &mut Tokens<'a>, width: usize) -> Result<&'a str, Fault> {
    let row = tokens.next("another row")?;
    match row.chars().count() {
        length if length == width => Ok(row),
        length => Err(tokens.fault(format!("this row has {length} cells, but the width is {width}"))),
    }
}

fn terrain(symbol: char, tokens: &Tokens) -> Result<Terrain, Fault> {
    match symbol.to_ascii_uppercase() {
        '.' | 'G' | 'S' | 'B' => Ok(Terrain::Land),
        'W' => Ok(Terrain::Water),
        '@' | 'O' | 'T' => Ok(Terrain::Blocked),
        _ => Err(tokens.fault(format!("{symbol:?} is neither free (. G S B), water (W) nor blocked (@ O T)"))),
    }
}

struct Rectangle {
    terrain: Terrain,
    columns: Range<u32>,
    rows: Range<u32>,
}

/// Covers the map with rectangles. Each run of equal cells in a row extends the identical run above it, if there is one.
struct Rectangles {
    all: Vec<Rectangle>,
    /// For each column, the index of the last rectangle that began there.
    latest: Vec<Option<usize>>,
    /// How many triangles the rectangles will become.
    triangle_count: usize,
}

impl Rectangles {
    fn new(width: usize) -> Self {
        Self { all: Vec::new(), latest: vec![None; width], triangle_count: 0 }
    }

    fn add_row(&mut self, z: u32, row: &[Terrain]) {
        let mut columns = 0..0;
        for run in row.chunk_by(Terrain::eq) {
            columns = columns.end..columns.end + run.len() as u32;
            let (terrain, latest) = (run[0], &mut self.latest[columns.start as usize]);
            match latest.map(|index| &mut self.all[index]) {
                Some(above) if above.terrain == terrain && above.columns == columns && above.rows.end == z => {
                    above.rows.end += 1;
                }
                _ => {
                    *latest = Some(self.all.len());
                    self.all.push(Rectangle { terrain, columns: columns.clone(), rows: z..z + 1 });
                    // A blocked rectangle is drawn as a box, and any other as a quad.
                    self.triangle_count += if terrain == Terrain::Blocked { 12 } else { 2 };
                }
            }
        }
    }

    fn into_level(self) -> Level {
        let quad = |min: Vec3, max: Vec3| [[min, min.with_z(max.z), max], [min, max, min.with_x(max.x)]];
        let (mut land, mut water, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        for Rectangle { terrain, columns, rows } in self.all {
            let min = Vec3::new(columns.start as f32, 0.0, rows.start as f32);
            let max = Vec3::new(columns.end as f32, 0.0, rows.end as f32);
            match terrain {
                Terrain::Land => land.extend(quad(min, max)),
                Terrain::Water => water.extend(quad(min.with_y(-WATER_DEPTH), max.with_y(-WATER_DEPTH))),
                Terrain::Blocked => walls.extend(cuboid(min, max.with_y(WALL_HEIGHT))),
            }
        }
        let grid = ImportedGrid { cell_size: 1.0, triangles: [&land[..], &water].concat() };
        let ready_made = Some(ReadyMade(ReadyMadeKind::Grid(grid)));
        let mut parts = Part::floor_and_walls(land, walls);
        if !water.is_empty() {
            // A scene that uses the map as a model bakes its solid parts with a step, and would join water to land.
            parts.push(Part::new(water, Some(WATER_COLOUR), false));
        }
        let settings = BakeSettings::default().with_cell(1.0).with_tile(TILE_SIZE);
        Level { parts, ready_made, settings, ..Level::default() }
    }
}
