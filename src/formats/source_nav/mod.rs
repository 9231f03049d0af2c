//! Reads a Source-engine `.nav` file. Its (x, y, z) becomes 0.0254 × (x, z, −y).

mod format;
mod joins;

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::common::files::Fault;
use crate::common::link::{Link, LinkKind};
use crate::common::settings::BakeSettings;
use crate::common::solids::loft;
use crate::level::{Area, Layout, Level, Part, ReadyMade};
use format::{Ladder, NavArea, NavFile};

const INCH: f32 = 0.0254;

/// A player steps up 18 units, and this allows for rounding.
const STEP: f32 = 18.05 * INCH;

const CROUCH_FLAG: u32 = 0x1;
const JUMP_FLAG: u32 = 0x2;

/// Areas are drawn as slabs this thick, in metres.
const SLAB: f32 = 0.35;

const PLACE_COLOURS: [[u8; 3]; 7] = [
    [222, 196, 146],
    [176, 190, 140],
    [212, 166, 134],
    [158, 184, 192],
    [196, 174, 192],
    [204, 202, 176],
    [150, 182, 160],
];

fn convert(point: Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y) * INCH
}

pub(crate) fn read(bytes: &[u8]) -> Result<Level, Fault> {
    let file = format::parse(bytes)?;
    let indices: FxHashMap<u32, usize> = file.areas.iter().enumerate().map(|(index, area)| (area.id, index)).collect();
    let areas: Vec<Area> =
        file.areas.iter().map(|area| convert_area(area, &file, &indices)).collect::<Result<_, _>>()?;
    let (outlines, mut links) = joins::join(&areas, STEP);
    links.extend(file.ladders.iter().flat_map(|ladder| ladder_links(ladder, &areas, &indices)));

    let slab = |(area, raw): (&Area, &NavArea)| {
        let [a, b, c, d] = area.corners;
        let top = [a, d, c, b];
        let triangles = loft(&top.map(|corner| corner - Vec3::Y * SLAB), &top);
        Part { triangles, colour: Some(PLACE_COLOURS[raw.place % PLACE_COLOURS.len()]), solid: true }
    };
    Ok(Level {
        parts: areas.iter().zip(&file.areas).map(slab).collect(),
        places: places(&areas),
        hiding_spots: file.areas.iter().flat_map(|area| &area.hiding_spots).map(|&spot| convert(spot)).collect(),
        ready_made: Some(ReadyMade(Layout::Polygons(outlines))),
        settings: BakeSettings::default().with_step(STEP),
        links,
        areas,
        ..Level::default()
    })
}

fn convert_area(area: &NavArea, file: &NavFile, indices: &FxHashMap<u32, usize>) -> Result<Area, Fault> {
    let NavArea { byte, id, min, max, other_heights: [north_east, south_west], .. } = *area;
    let corners = [Vec3::new(min.x, max.y, south_west), max, Vec3::new(max.x, min.y, north_east), min].map(convert);
    if !corners[0].xz().cmplt(corners[2].xz()).all() {
        return Err(Fault::new(format!("area {id} has no width or no depth")).at_byte(byte));
    }
    let index_of = |to: &u32| {
        indices
            .get(to)
            .copied()
            .ok_or_else(|| Fault::new(format!("area {id} leads to area {to}, which is not in the file")).at_byte(byte))
    };
    Ok(Area {
        corners,
        place: area.place.checked_sub(1).and_then(|place| file.places.get(place)).cloned(),
        crouch: area.flags & CROUCH_FLAG != 0,
        jump: area.flags & JUMP_FLAG != 0,
        connections: area.connections.iter().map(index_of).collect::<Result<_, _>>()?,
    })
}

fn ladder_links(ladder: &Ladder, areas: &[Area], indices: &FxHashMap<u32, usize>) -> Vec<Link> {
    let end = |id: u32, point: Vec3| {
        indices.get(&id).filter(|_| id != 0).map(|&area| areas[area].inside(convert(point).xz()))
    };
    let tops = ladder.top_areas.into_iter().filter_map(|id| end(id, ladder.top));
    tops.filter_map(|top| Some(Link::two_way(LinkKind::Ladder, end(ladder.bottom_area, ladder.bottom)?, top))).collect()
}

/// Each place's name stands for the middle of its largest area.
fn places(areas: &[Area]) -> BTreeMap<String, Vec3> {
    let size = |area: &Area| (area.corners[2] - area.corners[0]).xz().element_product();
    let mut by_size: Vec<&Area> = areas.iter().collect();
    by_size.sort_by(|a, b| size(a).total_cmp(&size(b)));
    by_size
        .into_iter()
        .filter_map(|area| Some((area.place.clone()?, area.corners.iter().sum::<Vec3>() / 4.0)))
        .collect()
}
