//! Writes and reads what all of a world's agent sizes share: its kind, settings, costs and links.

use std::collections::BTreeMap;

use super::link_groups::{self, LinkGroup};
use super::values::{Writer, link_kinds};
use super::{FIRST_INDEXED_VERSION, VERSION};
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::filter::Filter;
use crate::common::link::{Link, LinkId};
use crate::common::settings::{AgentSize, BakeSettings};
use crate::world::NavWorld;

/// What a world was made from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Triangles,
    ReadyMadeGrid,
    ReadyMadeMesh,
}

impl Kind {
    /// In the order of their numbers in the file.
    const ALL: [Self; 3] = [Self::Triangles, Self::ReadyMadeGrid, Self::ReadyMadeMesh];

    pub(super) fn of(world: &NavWorld) -> Self {
        match world.mesh.tile_size {
            Some(_) if world.is_ready_made => Self::ReadyMadeGrid,
            None if world.is_ready_made => Self::ReadyMadeMesh,
            _ => Self::Triangles,
        }
    }
}

pub(super) struct Header {
    pub(super) kind: Kind,
    pub(super) settings: BakeSettings,
    pub(super) costs: Filter,
    pub(super) links: Vec<Link>,
    pub(super) link_costs: BTreeMap<LinkId, f32>,
    pub(super) link_groups: Vec<LinkGroup>,
}

/// The cost that stands for a forbidden area in the file, which holds only finite numbers.
const FORBIDDEN: f32 = -1.0;

/// A bound on a tile's side in the file, in cells, so that it fits an `i32`. The settings' own limit is checked later.
const TILE_SIDE_LIMIT: usize = 1 << 16;

pub(super) fn write(world: &NavWorld, writer: &mut Writer) {
    let settings = &world.settings;
    writer.choice(&Kind::ALL, Kind::of(world));
    writer.number(settings.sizes().count());
    settings.sizes().for_each(|size| writer.floats(&[size.radius, size.height, size.step, size.slope]));
    writer.optional(settings.cell);
    writer.optional(settings.tile);
    writer.floats(&[settings.drop, settings.jump]);
    writer.number(settings.bounds.is_some().into());
    if let Some(bounds) = settings.bounds {
        writer.points(bounds);
    }
    writer.floats(&[settings.cell_size()]);
    writer.number(settings.tile_cells() as usize);
    [settings.two_sided, settings.mesh_only].into_iter().for_each(|flag| writer.number(flag.into()));
    writer.floats(&[settings.min_island, settings.jump_up]);
    writer.number(settings.keep_from().len());
    settings.keep_from().iter().for_each(|point| writer.floats(&point.to_array()));

    for area in AreaType::all() {
        writer.optional(world.costs.cost(area).map(|cost| if cost.is_finite() { cost } else { FORBIDDEN }));
    }
    link_kinds(VERSION).iter().for_each(|&kind| writer.number(world.costs.takes_links(kind).into()));
    writer.links(&world.given_links);
    writer.number(world.link_costs.len());
    for (link, &cost) in world.link_costs.iter() {
        writer.varint(link.0);
        writer.optional(Some(cost).filter(|cost| cost.is_finite()));
    }
    link_groups::write(&world.mesh, writer);
}

pub(super) fn read(file: &mut Bytes, version: u32) -> Result<Header, Fault> {
    let kind = file.choice(&Kind::ALL, "the kind of world")?;
    let settings = read_settings(file, kind, version)?;
    let mut costs = Filter::default();
    for area in AreaType::all() {
        costs = match file.optional(Bytes::f32)? {
            None => costs,
            Some(FORBIDDEN) => costs.forbidding(area),
            Some(cost) if Filter::COSTS.contains(&cost) => costs.with_cost(area, cost),
            Some(cost) => return Err(file.fault(format_args!("a cost of {cost} is out of range"))),
        };
    }
    for &kind in link_kinds(version) {
        if !file.flag()? {
            costs = costs.without_links(kind);
        }
    }
    let links = file.links(version)?;
    let link_cost =
        |file: &mut Bytes| Ok((LinkId(file.varint()?), file.optional(Bytes::f32)?.unwrap_or(f32::INFINITY)));
    let (link_costs, link_groups) = match version < FIRST_INDEXED_VERSION {
        true => Default::default(),
        false => (file.list("costs", link_cost)?, link_groups::read(file)?),
    };
    Ok(Header { kind, settings, costs, links, link_costs: link_costs.into_iter().collect(), link_groups })
}

fn read_settings(file: &mut Bytes, kind: Kind, version: u32) -> Result<BakeSettings, Fault> {
    let start = file.position();
    let refuse = |cause: &dyn std::fmt::Display| Fault::new(format!("in the settings, {cause}")).at_byte(start);
    let sizes = file.list("sizes", |file| {
        Ok(AgentSize { radius: file.f32()?, height: file.f32()?, step: file.f32()?, slope: file.f32()? })
    })?;
    if sizes.is_empty() || (kind != Kind::Triangles && sizes.len() > 1) {
        return Err(refuse(&format_args!("a world of this kind cannot have {} sizes", sizes.len())));
    }
    let mut settings = sizes[1..].iter().copied().fold(BakeSettings::default(), BakeSettings::with_other_size);
    settings.agent = sizes[0];
    settings.cell = file.optional(Bytes::f32)?;
    settings.tile = file.optional(Bytes::f32)?;
    settings.drop = file.f32()?;
    settings.jump = file.f32()?;
    settings.bounds = file.optional(|file| Ok([file.vec3()?, file.vec3()?]))?;

    // The sizes that were really used are stored too, because the defaults may have changed since the file was saved.
    let cell = file.f32()?;
    let tile_cells = file.number(TILE_SIDE_LIMIT, "the side of a tile")? as i32;
    if settings.cell_size() != cell {
        settings.cell = Some(cell);
    }
    if settings.tile_cells() != tile_cells {
        settings.tile = Some(tile_cells as f32 * cell);
    }
    if version >= FIRST_INDEXED_VERSION {
        (settings.two_sided, settings.mesh_only, settings.min_island) = (file.flag()?, file.flag()?, file.f32()?);
        settings.jump_up = file.f32()?;
        settings = file.list("points", Bytes::vec3)?.into_iter().fold(settings, BakeSettings::with_keep_from);
    }
    settings.validate_without_erosion().map_err(|error| refuse(&error))?;
    if settings.tile_cells() != tile_cells {
        return Err(refuse(&format_args!("a tile cannot be {tile_cells} cells wide")));
    }
    Ok(settings)
}
