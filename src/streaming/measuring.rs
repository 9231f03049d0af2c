//! Finds a sector's entrances, and searches its tiles for the legs between them.

use glam::Vec3;

use super::conditions::Conditions;
use super::sector::{Entrance, EntranceKind, Leg, Sector};
use crate::common::geometry::{Cell, CellBounds, UNITS_PER_CELL, cell_at, cell_corner};
use crate::common::slices::pause;
use crate::common::tile_map::row_major;
use crate::mesh::{MeshLocation, PolygonId};
use crate::pathfinder::PathQuery;
use crate::world::{Connection, NavWorld};

/// An open side of a sector has this many entrances. With fewer, routes would zigzag enough to pick the wrong valley.
const ENTRANCES_PER_SIDE: i64 = 8;

/// A portal that leads out of a sector, or a part of one.
struct Portal {
    beyond: Cell,
    /// Its extent along the border, in lattice units from the sector's corner.
    span: [i64; 2],
    ends: [Vec3; 2],
}

impl Conditions<'_> {
    pub(super) async fn measure(&self, key: Cell) -> Sector {
        let pathfinder = self.pathfinder(&self.tiles_for(key));
        let world = pathfinder.world();
        let entrances: Vec<Entrance> =
            self.on_border(key, world).into_iter().chain(self.landings(key, world)).collect();
        let (count, mut query) = (entrances.len(), pathfinder.query());
        let mut legs: Vec<Option<Leg>> = Vec::with_capacity(count * count);
        for (from, start) in entrances.iter().enumerate() {
            for (to, goal) in entrances.iter().enumerate() {
                legs.push(match to < from && !world.links.has_one_way {
                    true => legs[to * count + from],
                    false => self.leg(&mut query, start.position, goal.position),
                });
            }
            pause().await;
        }
        // Loading may have found a tile to be damaged, so this comes last.
        Sector::new(self.fingerprint(key), entrances, &legs)
    }

    pub(super) fn leg(&self, query: &mut PathQuery, from: Vec3, to: Vec3) -> Option<Leg> {
        let path = query.find(&self.request(from, to));
        path.is_complete().then_some(Leg { cost: path.cost, length: path.length })
    }

    pub(super) fn sector_of_polygon(&self, world: &NavWorld, polygon: PolygonId) -> Cell {
        self.layout.sector_of(world.grid.tile_key(cell_at(world.mesh.centre(polygon))))
    }

    /// Both sectors of a border find the same entrances on it.
    fn on_border(&self, key: Cell, world: &NavWorld) -> Vec<Entrance> {
        let spacing = i64::from(self.layout.side * world.grid.tile_cells) * UNITS_PER_CELL / ENTRANCES_PER_SIDE;
        let mut portals = self.portals(key, world, spacing);
        portals.sort_by(|a, b| {
            (row_major(a.beyond), a.span).cmp(&(row_major(b.beyond), b.span)).then(a.ends[0].y.total_cmp(&b.ends[0].y))
        });
        let mut stretches: Vec<Vec<Portal>> = Vec::new();
        for portal in portals {
            let goes_on = |last: &Portal| {
                (last.beyond, last.span[1]) == (portal.beyond, portal.span[0])
                    && portal.span[0] % spacing != 0
                    && (last.ends[1].y - portal.ends[0].y).abs() <= world.settings.agent.storey_gap()
            };
            match stretches.iter_mut().rfind(|stretch| stretch.last().is_some_and(goes_on)) {
                Some(stretch) => stretch.push(portal),
                None => stretches.push(vec![portal]),
            }
        }
        let entrance = |stretch: &Vec<Portal>| {
            let span = [stretch[0].span[0], stretch[stretch.len() - 1].span[1]];
            let middle = span[0].midpoint(span[1]);
            let Portal { beyond, span: [start, end], ends } = *stretch.iter().find(|portal| portal.span[1] > middle)?;
            let position = ends[0].lerp(ends[1], (middle - start) as f32 / (end - start) as f32);
            Some(Entrance { position, beyond, kind: EntranceKind::Border(span.map(|own| own as u32)) })
        };
        stretches.iter().filter_map(entrance).collect()
    }

    /// The portals are cut at each multiple of `spacing`.
    fn portals(&self, key: Cell, world: &NavWorld, spacing: i64) -> Vec<Portal> {
        let (mesh, tiles) = (&world.mesh, CellBounds::of_tile(key, self.layout.side));
        let origin = cell_corner(tiles.min * world.grid.tile_cells);
        let is_allowed = |polygon: PolygonId| self.filter.cost(mesh.polygons[polygon].area) != Some(f32::INFINITY);
        let mut portals = Vec::new();
        let polygons = mesh.tiles.within(tiles).flat_map(|tile| tile.polygons.clone()).map(PolygonId);
        for edge in polygons.flat_map(|polygon| mesh.sides(polygon)) {
            let Some(neighbour) = edge.neighbour.filter(|&other| is_allowed(other) && is_allowed(edge.polygon)) else {
                continue;
            };
            let beyond = self.sector_of_polygon(world, neighbour);
            if beyond == key {
                continue;
            }
            let axis = usize::from(beyond.x != key.x);
            let position = |along: i64| {
                let mut point = edge.from;
                point[axis] = origin[axis] + along;
                let [own, other] =
                    [edge.polygon, neighbour].map(|polygon| world.mesh_position(polygon, point.as_dvec2()));
                own.with_y(own.y.midpoint(other.y))
            };
            let [from, to] = [edge.from, edge.to].map(|end| (end - origin)[axis]);
            let (mut start, end) = (from.min(to), from.max(to));
            while start < end {
                let span = [start, end.min((start / spacing + 1) * spacing)];
                portals.push(Portal { beyond, span, ends: span.map(position) });
                start = span[1];
            }
        }
        portals
    }

    fn landings(&self, key: Cell, world: &NavWorld) -> Vec<Entrance> {
        let sector = |location: MeshLocation| self.sector_of_polygon(world, location.polygon);
        let landing = |connection: &Connection| {
            let beyond = match connection.locations.map(sector) {
                [from, to] if from == to => None,
                [from, to] => (from == key).then_some(to).or((to == key).then_some(from)),
            };
            let (position, kind) =
                (world.position(connection.locations[1].into()), EntranceKind::Landing(connection.link.id().0));
            Some(Entrance { position, beyond: beyond?, kind })
        };
        world.links.connections.iter().filter_map(landing).collect()
    }
}
