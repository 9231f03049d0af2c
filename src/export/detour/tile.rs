//! The data of one Detour tile.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::polygons::{MAX_CORNERS, Piece};
use super::{Layout, MAX_VERTICES, Writer, bounding_tree};
use crate::common::area::AreaType;
use crate::common::geometry::ring_pairs;
use crate::common::link::Link;
use crate::export::pieces::is_on;
use crate::world::NavWorld;

const VERSION: u32 = 7;

/// Marks a neighbour as a side of the tile.
const EXTERNAL: u16 = 0x8000;

/// The size of one of the links between polygons, which Detour fills in when it loads the tile.
const LINK_BYTES: usize = 12;

/// RecastDemo's flags for polygons.
const WALK: u16 = 0x01;
const SWIM: u16 = 0x02;
const JUMP: u16 = 0x08;
const DISABLED: u16 = 0x10;

/// RecastDemo's area for jumps, with the bit that makes a polygon an off-mesh connection.
const CONNECTION_AREA: u8 = 0x40 | 5;

/// RecastDemo's numbers, with mud as its grass. Custom types come after its own six.
fn area_number(area: AreaType) -> u8 {
    match area {
        AreaType::GROUND => 0,
        AreaType::WATER => 1,
        AreaType::ROAD => 2,
        AreaType::MUD => 4,
        custom => custom.0 + 2,
    }
}

/// Detour's number for the direction to a neighbouring tile, or 255 for none.
fn side_towards(offset: IVec2) -> u8 {
    let sides = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    sides.into_iter().position(|side| offset == side.into()).map_or(u8::MAX, |side| side as u8)
}

#[derive(Default)]
pub(super) struct Tile<'a> {
    pub(super) key: IVec2,
    pub(super) pieces: Vec<&'a Piece>,
    /// The one-way links that take off in the tile.
    pub(super) links: Vec<Link>,
    /// How many links land in it.
    pub(super) landings: usize,
}

/// The lists that follow a tile's header, as they are filled.
#[derive(Default)]
struct Lists {
    vertices: Vec<Vec3>,
    indices: FxHashMap<[u32; 3], u16>,
    polygons: Writer,
    detail_meshes: Writer,
    detail_vertices: Vec<Vec3>,
    detail_triangles: Vec<[u8; 4]>,
    connections: Writer,
}

impl Lists {
    fn add_polygon(&mut self, vertices: &[u16], neighbours: &[u16], flags: u16, area: u8) {
        self.polygons.words([0]);
        for list in [vertices, neighbours] {
            self.polygons.shorts((0..MAX_CORNERS).map(|index| list.get(index).copied().unwrap_or(0)));
        }
        self.polygons.shorts([flags]);
        self.polygons.0.extend([vertices.len() as u8, area]);
    }

    fn add_piece(&mut self, piece: &Piece, neighbours: &[u16], flags: u16) {
        let index_of = |corner: &Vec3| {
            *self.indices.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                self.vertices.push(*corner);
                (self.vertices.len() - 1) as u16
            })
        };
        let vertices: Vec<u16> = piece.corners.iter().map(index_of).collect();
        self.add_polygon(&vertices, neighbours, flags, area_number(piece.area));

        self.detail_meshes.words([self.detail_vertices.len() as u32, self.detail_triangles.len() as u32]);
        self.detail_meshes.0.extend([piece.detail.len() as u8, piece.triangles.len() as u8, 0, 0]);
        self.detail_vertices.extend(&piece.detail);
        let points = [&piece.corners[..], &piece.detail].concat();
        for &[a, b, c] in &piece.triangles {
            // Two bits for each edge say whether it is on the polygon's outline.
            let is_outer = |edge: [u8; 2]| {
                ring_pairs(&piece.corners)
                    .any(|(&from, &to)| edge.iter().all(|&end| is_on(points[usize::from(end)], [from, to])))
            };
            let flags =
                (0..).zip([[a, b], [b, c], [c, a]]).map(|(index, edge)| u8::from(is_outer(edge)) << (2 * index));
            self.detail_triangles.push([a, b, c, flags.sum()]);
        }
    }

    /// Detour moves a connection's vertices onto the floor, so they are not shared.
    fn add_link(&mut self, link: &Link, polygon: usize, side: u8, radius: f32) {
        let first = self.vertices.len() as u16;
        self.vertices.extend(link.ends());
        self.add_polygon(&[first, first.wrapping_add(1)], &[], JUMP, CONNECTION_AREA);
        self.connections.floats(link.ends().into_iter().flat_map(|end| end.to_array()).chain([radius]));
        self.connections.shorts([polygon as u16]);
        self.connections.0.extend([0, side]);
        self.connections.words([link.tag]);
    }
}

impl Tile<'_> {
    /// `addresses` has each piece's tile and its index there. The result is `None` if the tile has too many vertices.
    pub(super) fn write(&self, layout: Layout, world: &NavWorld, addresses: &[(IVec2, usize)]) -> Option<Vec<u8>> {
        let (agent, cell, mut lists) = (world.settings().agent, world.settings().cell_size(), Lists::default());
        let mut link_count = 2 * (self.links.len() + self.landings);
        for piece in &self.pieces {
            let code = |neighbour: &Option<usize>| match neighbour.map(|index| addresses[index]) {
                None => 0,
                Some((tile, index)) if tile == self.key => index as u16 + 1,
                Some((tile, _)) => EXTERNAL | u16::from(side_towards(tile - self.key)),
            };
            let neighbours: Vec<u16> = piece.neighbours.iter().map(code).collect();
            // Detour joins a side on the tile's border to as many as four polygons.
            link_count += neighbours.iter().map(|&code| if code >= EXTERNAL { 4 } else { 1 }).sum::<usize>();
            let flags = match piece.area {
                area if world.cost(area).is_infinite() => DISABLED,
                AreaType::WATER => SWIM,
                _ => WALK,
            };
            lists.add_piece(piece, &neighbours, flags);
        }
        for (polygon, link) in (self.pieces.len()..).zip(&self.links) {
            lists.add_link(link, polygon, side_towards(layout.tile_at(link.to) - self.key), agent.radius.max(cell));
        }
        (lists.vertices.len() <= MAX_VERTICES).then_some(())?;

        let heights = || lists.vertices.iter().chain(&lists.detail_vertices).map(|vertex| vertex.y);
        let corner = layout.origin + self.key.as_vec2() * layout.side;
        let min = Vec3::new(corner.x, heights().fold(f32::MAX, f32::min), corner.y);
        let max = (min + layout.side).with_y(heights().fold(f32::MIN, f32::max));
        // Detour adds one to a query's box, which must not overflow.
        let units_per_metre = (1.0 / cell).min(f32::from(u16::MAX - 2) / (max - min).max_element());
        let leaf = |(index, piece): (u32, &&Piece)| {
            let points = piece.corners.iter().chain(&piece.detail).map(|point| (point - min) * units_per_metre);
            let [low, high] =
                [points.clone().fold(Vec3::MAX, Vec3::min).floor(), points.fold(Vec3::MIN, Vec3::max).ceil()];
            (index, [low.as_u16vec3(), high.as_u16vec3()])
        };

        let (floors, mut file) = (self.pieces.len(), Writer::default());
        file.words([u32::from_be_bytes(*b"DNAV"), VERSION, self.key.x as u32, self.key.y as u32, 0, 0]);
        let details = [floors, lists.detail_vertices.len(), lists.detail_triangles.len()];
        let counts = [
            [floors + self.links.len(), lists.vertices.len(), link_count],
            details,
            [2 * floors - 1, self.links.len(), floors],
        ];
        file.words(counts.into_iter().flatten().map(|count| count as u32));
        file.floats([[agent.height, agent.radius, agent.step], min.into(), max.into()].into_iter().flatten());
        file.floats([units_per_metre]);
        file.floats(lists.vertices.iter().flat_map(Vec3::to_array));
        file.0.extend(&lists.polygons.0);
        file.0.resize(file.0.len() + link_count * LINK_BYTES, 0);
        file.0.extend(&lists.detail_meshes.0);
        file.floats(lists.detail_vertices.iter().flat_map(Vec3::to_array));
        file.0.extend(lists.detail_triangles.as_flattened());
        bounding_tree::write(&mut (0..).zip(&self.pieces).map(leaf).collect::<Vec<_>>(), &mut file);
        file.0.extend(&lists.connections.0);
        Some(file.0)
    }
}
