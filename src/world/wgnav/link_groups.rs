//! A summary of each tile's links. It tells a reader which tiles must be loaded together, without reading any.

use glam::{Vec3, Vec3Swizzles};

use super::values::Writer;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::box_round;
use crate::common::link::LinkId;
use crate::mesh::NavMesh;

/// The links of one tile.
pub(crate) struct LinkGroup {
    pub(crate) ids: Vec<LinkId>,
    pub(crate) centre: Vec3,
    /// All their ends are within this many metres of the centre, along X and along Z.
    pub(crate) reach: f32,
}

pub(super) fn write(mesh: &NavMesh, writer: &mut Writer) {
    let groups = || mesh.tiles.iter().map(|(_, tile)| &tile.links).filter(|links| !links.is_empty());
    writer.number(groups().count());
    for links in groups() {
        writer.number(links.len());
        links.iter().for_each(|link| writer.varint(link.id().0));
        let ends = links.iter().flat_map(|link| [-1.0, 1.0].map(|side| link.ends_at(side))).flatten();
        // A file holds only finite numbers, however absurd a link is.
        let [min, max] = box_round(ends).map(|corner| corner.clamp(Vec3::MIN, Vec3::MAX) / 2.0);
        writer.floats(&(min + max).to_array());
        writer.floats(&[(max - min).xz().max_element()]);
    }
}

pub(super) fn read(file: &mut Bytes) -> Result<Vec<LinkGroup>, Fault> {
    file.list("groups of links", |file| {
        let ids = file.list("ids", |file| file.varint().map(LinkId))?;
        Ok(LinkGroup { ids, centre: file.vec3()?, reach: file.f32()? })
    })
}
