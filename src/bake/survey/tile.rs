//! Rasterises one tile, and finds its spans twice: by the bake's rules, and by rules that keep every surface.

use super::Column;
use crate::bake::heightfield::{Face, Heightfield};
use crate::bake::walkable::{Connections, Span, Spans, TileData};
use crate::bake::{Surface, SurfaceMap};
use crate::common::geometry::{Cell, cell_centre};
use crate::common::settings::HEIGHT_TOLERANCE;

impl SurfaceMap {
    /// Adds the tile's surfaces and edges, and returns its columns.
    pub(super) fn survey_tile(&mut self, key: Cell) -> Vec<Column> {
        let (baker, config) = (self.baker.clone(), &self.strict.clone());
        let (faces, window) = (baker.pieces.faces_in(key), baker.layout.window(key));
        if faces.is_empty() {
            return Vec::new();
        }
        let heightfield = Heightfield::new(window, &faces);
        let heightfield = &heightfield.with_gaps_bridged(config).unwrap_or(heightfield);
        let [spans, all] = &[config, &self.lenient].map(|rules| Spans::new(heightfield, rules));
        let connections = &Connections::new(spans, heightfield, config);
        let tile = TileData { heightfield, spans, connections, config };

        let column = |cell: Cell| {
            let first = self.surfaces.len() as u32;
            for span in all.column(cell).map(|id| &all.all[id]) {
                if config.bounds.is_none_or(|bounds| bounds.contains(cell, span.top)) {
                    self.add_surface(span, &tile);
                }
            }
            let bottom = heightfield.column(cell).iter().map(|fragment| fragment.low).fold(f32::INFINITY, f32::min);
            Column { surfaces: first..self.surfaces.len() as u32, bottom }
        };
        window.own.cells().map(column).collect()
    }

    fn add_surface(&mut self, &Span { cell, top, ceiling, floor }: &Span, tile: &TileData) {
        let TileData { spans, connections, .. } = tile;
        let height = floor.map_or(top, |floor| floor.centre);
        let kept = spans.column(cell).find(|&id| spans.all[id].top == top && spans.all[id].floor.is_some());
        let has_ledge = kept.is_some_and(|id| {
            let (outline, has_ledge) = tile.outline_beside(id);
            self.edges.add(&outline, height);
            has_ledge
        });
        let on_top = self.faces_on_top(tile.heightfield, cell, top);
        let flattest = on_top.iter().map(|face| face.floor_normal_y(&self.lenient)).reduce(f64::max);
        let connected = kept.map(|id| connections.around(id).map(|to| spans.all.get(to.0 as usize)));
        self.surfaces.push(Surface {
            cell,
            height,
            sides: floor.map_or([top; 4], |floor| floor.sides),
            step_top: floor.map_or(top, |floor| floor.step_top),
            ceiling,
            slope: flattest.map(|normal_y| normal_y.min(1.0).acos().to_degrees() as f32),
            is_whole: floor.is_some_and(|floor| floor.whole),
            island: self.island_under(self.strict.lattice.position(cell_centre(cell).as_dvec2(), height)),
            is_floor: kept.is_some(),
            top,
            connected_tops: connected.unwrap_or_default().map(|to| to.map_or(f32::NAN, |span| span.top)),
            overhangs: has_ledge && !on_top.iter().any(|face| face.covers(cell.as_dvec2() + 0.5)),
        });
    }

    /// The highest faces that are no walls, within a step below `top`.
    fn faces_on_top<'a>(&self, heightfield: &Heightfield<'a>, cell: Cell, top: f32) -> Vec<&'a Face> {
        let (column, faces) = (heightfield.column(cell), heightfield.faces);
        let near = column.iter().filter(|fragment| (top - self.strict.step..=top).contains(&fragment.high));
        let sloping = near.filter_map(|fragment| Some((fragment.high, fragment.face(faces)?)));
        let mut sloping = sloping.filter(|(_, face)| face.is_walkable(&self.lenient)).peekable();
        let highest = sloping.peek().map_or(top, |&(high, _)| high);
        sloping.take_while(|(high, _)| highest - high <= HEIGHT_TOLERANCE).map(|(_, face)| face).collect()
    }
}
