//! Reads a Source-engine `.nav` file. Its (x, y, z) becomes 0.0254 × (x, z, −y).

mod connections;
mod degenerate;
mod parse;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::common::files::Fault;
use crate::common::link::{Link, LinkKind};
use crate::common::settings::BakeSettings;
use crate::common::solids::loft;
use crate::level_types::{Area, ImportedMesh, Level, Part, ReadyMade, ReadyMadeKind};
use parse::{Ladder, NavArea, NavFile};

/// The length of a Source unit, in metres.
const INCH: f32 = 0.0254;

/// The tallest step, in metres. A player steps up 18 units, and the extra allows for rounding.
const STEP: f32 = 18.05 * INCH;

/// Bits of an area's flags.
const CROUCH_FLAG: u32 = 0x1;
const JUMP_FLAG: u32 = 0x2;

/// Areas are drawn as slabs this thick, in metres, so that their steps can be seen from the side.
const SLAB_THICKNESS: f32 = 0.35;

/// Areas are tinted by their place, in sRGB, so that neighbouring places stand apart.
const PLACE_COLOURS: [[u8; 3]; 7] = [
    [222, 196, 146],
    [176, 190, 140],
    [212, 166, 134],
    [158, 184, 192],
    [196, 174, 192],
    [204, 202, 176],
    [150, 182, 160],
];

/// A way along a ladder from one area to another, both given by their index.
#[derive(Clone, Copy)]
struct Climb {
    from: usize,
    to: usize,
    /// The ladder's ends in plan view, in the same order.
    ends: [Vec2; 2],
    two_way: bool,
}

fn convert(point: Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y) * INCH
}

pub(crate) fn read(bytes: &[u8]) -> Result<Level, Fault> {
    let file = parse::parse(bytes)?;
    let indices: FxHashMap<u32, usize> = file.areas.iter().enumerate().map(|(index, area)| (area.id, index)).collect();
    let areas: Vec<Area> =
        file.areas.iter().map(|area| convert_area(area, &file, &indices)).collect::<Result<_, _>>()?;
    let climbs: Vec<Climb> = file.ladders.iter().flat_map(|ladder| climbs(ladder, &indices)).collect();

    let (walkable, climbs) = degenerate::remove(&areas, &climbs)?;
    let removed = areas.len() - walkable.len();
    let warning = format!("{removed} of its areas have no width or no depth, so what they join is joined directly");
    let (outlines, mut links) = connections::portals_and_links(&walkable, STEP);
    links.extend(climbs.into_iter().map(|Climb { from, to, ends, two_way }| {
        let (from, to) = (walkable[from].nearest_inside(ends[0]), walkable[to].nearest_inside(ends[1]));
        Link { two_way, ..Link::one_way(LinkKind::Ladder, from, to) }
    }));

    let drawn = areas.iter().zip(&file.areas).filter(|(area, _)| !degenerate::is_degenerate(area));
    Ok(Level {
        parts: drawn.map(|(area, stored)| slab(area, stored.place)).collect(),
        places: places(&walkable),
        hiding_spots: file.areas.iter().flat_map(|area| &area.hiding_spots).map(|&spot| convert(spot)).collect(),
        ready_made: Some(ReadyMade(ReadyMadeKind::Mesh(ImportedMesh { polygons: outlines }))),
        settings: BakeSettings::default().with_step(STEP),
        warnings: Vec::from_iter((removed > 0).then_some(warning)),
        links,
        areas,
        ..Level::default()
    })
}

fn slab(area: &Area, place: usize) -> Part {
    let [a, b, c, d] = area.corners;
    let top = [a, d, c, b];
    let triangles = loft(&top.map(|corner| corner - Vec3::Y * SLAB_THICKNESS), &top);
    Part::new(triangles, Some(PLACE_COLOURS[place % PLACE_COLOURS.len()]), true)
}

/// `indices` gives each area's index by its id.
fn convert_area(area: &NavArea, file: &NavFile, indices: &FxHashMap<u32, usize>) -> Result<Area, Fault> {
    let NavArea { byte, id, .. } = *area;
    let dangling = |to| Fault::new(format!("area {id} leads to area {to}, which is not in the file")).at_byte(byte);
    let index_of = |&to: &u32| indices.get(&to).copied().ok_or_else(|| dangling(to));
    Ok(Area {
        corners: area.corners.map(convert),
        place: area.place.checked_sub(1).and_then(|place| file.places.get(place)).cloned(),
        crouch: area.flags & CROUCH_FLAG != 0,
        jump: area.flags & JUMP_FLAG != 0,
        connections: area.connections.iter().map(index_of).collect::<Result<_, _>>()?,
    })
}

/// The game's bots never climb to the area behind a ladder's top, so that one only leads down.
fn climbs(ladder: &Ladder, indices: &FxHashMap<u32, usize>) -> Vec<Climb> {
    let index_of = |id: u32| indices.get(&id).copied().filter(|_| id != 0);
    let Some(below) = index_of(ladder.bottom_area) else { return Vec::new() };
    let [bottom, top] = [ladder.bottom, ladder.top].map(|end| convert(end).xz());
    let both_ways = |above| Climb { from: below, to: above, ends: [bottom, top], two_way: true };
    let down_only = |above| Climb { from: above, to: below, ends: [top, bottom], two_way: false };
    let tops = ladder.top_areas.into_iter().filter_map(index_of).map(both_ways);
    tops.chain(index_of(ladder.behind_area).map(down_only)).collect()
}

/// Each place's name stands for the middle of its largest area.
fn places(areas: &[Area]) -> BTreeMap<String, Vec3> {
    let size = |area: &Area| (area.corners[2] - area.corners[0]).xz().element_product();
    let mut by_size: Vec<&Area> = areas.iter().collect();
    by_size.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let middle = |area: &Area| area.corners.iter().sum::<Vec3>() / 4.0;
    by_size.into_iter().filter_map(|area| Some((area.place.clone()?, middle(area)))).collect()
}
