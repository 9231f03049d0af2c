//! What all of a world's sizes share: its kind, settings, costs and links.

use super::values::{LINK_KINDS, Sink};
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::world::{NavWorld, Surface};

/// Where a world came from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Triangles,
    ReadyMadeGrid,
    ReadyMadeMesh,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Triangles, Self::ReadyMadeGrid, Self::ReadyMadeMesh];

    pub(super) fn of(world: &NavWorld) -> Self {
        match world.source() {
            Surface::Mesh => Self::ReadyMadeMesh,
            Surface::Grid if world.is_ready_made => Self::ReadyMadeGrid,
            Surface::Grid => Self::Triangles,
        }
    }
}

pub(super) struct Header {
    pub(super) kind: Kind,
    pub(super) settings: BakeSettings,
    pub(super) costs: Filter,
    pub(super) links: Vec<Link>,
}

const FORBIDDEN: f32 = -1.0;

pub(super) fn write(world: &NavWorld, sink: &mut Sink) {
    let settings = &world.settings;
    sink.choice(&Kind::ALL, Kind::of(world));
    sink.number(settings.sizes().count());
    settings.sizes().for_each(|size| sink.floats(&[size.radius, size.height, size.step, size.slope]));
    sink.optional(settings.cell);
    sink.optional(settings.tile);
    sink.floats(&[settings.drop, settings.jump]);
    sink.number(settings.bounds.is_some().into());
    if let Some(bounds) = settings.bounds {
        sink.points(bounds);
    }
    sink.floats(&[settings.cell_size()]);
    sink.number(settings.tile_cells() as usize);

    for area in AreaType::all() {
        sink.optional(world.costs.cost(area).map(|cost| if cost.is_finite() { cost } else { FORBIDDEN }));
    }
    LINK_KINDS.into_iter().for_each(|kind| sink.number(world.costs.takes_links(kind).into()));
    sink.links(&world.given_links);
}

pub(super) fn read(file: &mut Bytes) -> Result<Header, Fault> {
    let kind = file.choice(&Kind::ALL, "the kind of world")?;
    let settings = read_settings(file, kind)?;
    let mut costs = Filter::default();
    for area in AreaType::all() {
        costs = match file.optional(Bytes::f32)? {
            None => costs,
            Some(FORBIDDEN) => costs.forbidding(area),
            Some(cost) if Filter::COSTS.contains(&cost) => costs.with_cost(area, cost),
            Some(cost) => return Err(file.fault(format_args!("a cost of {cost} is out of range"))),
        };
    }
    for kind in LINK_KINDS {
        costs = if file.flag()? { costs } else { costs.without_links(kind) };
    }
    Ok(Header { kind, settings, costs, links: file.links()? })
}

fn read_settings(file: &mut Bytes, kind: Kind) -> Result<BakeSettings, Fault> {
    let start = file.position();
    let refuse = |cause: &dyn std::fmt::Display| Fault::new(format!("in the settings, {cause}")).at_byte(start);
    let sizes = file.list("sizes", |file| {
        Ok(AgentSize { radius: file.f32()?, height: file.f32()?, step: file.f32()?, slope: file.f32()? })
    })?;
    let Some((&agent, others)) = sizes.split_first().filter(|_| kind == Kind::Triangles || sizes.len() == 1) else {
        return Err(refuse(&format_args!("a world of this kind cannot have {} sizes", sizes.len())));
    };
    let mut settings = others.iter().copied().fold(BakeSettings::default(), BakeSettings::with_other_size);
    (settings.agent, settings.cell, settings.tile) = (agent, file.optional(Bytes::f32)?, file.optional(Bytes::f32)?);
    (settings.drop, settings.jump) = (file.f32()?, file.f32()?);
    settings.bounds = file.optional(|file| Ok([file.vec3()?, file.vec3()?]))?;

    // The defaults may have been others when it was saved.
    let (cell, tile_cells) = (file.f32()?, file.number(1 << 16, "the side of a tile")? as i32);
    if settings.cell_size() != cell {
        settings.cell = Some(cell);
    }
    if settings.tile_cells() != tile_cells {
        settings.tile = Some(tile_cells as f32 * cell);
    }
    let verdict = if kind == Kind::ReadyMadeGrid { settings.validate_without_erosion() } else { settings.validate() };
    verdict.map_err(|error| refuse(&error))?;
    match settings.tile_cells() == tile_cells {
        true => Ok(settings),
        false => Err(refuse(&format_args!("a tile cannot be {tile_cells} cells wide"))),
    }
}
