//! The mesh in metres, as each agent sees it.

use glam::{DVec2, Vec3};
use smallvec::SmallVec;

use super::Agent;
use super::scales::ELBOW_ROOM;
use crate::common::area::AreaTypes;
use crate::common::geometry::{UNITS_PER_CELL, rounded};
use crate::common::settings::AgentSize;
use crate::mesh::{Edge, MeshLocation, PolygonList, SurfaceQuery};
use crate::pathfinder::{Pathfinder, SizeKey};
use crate::world::NavWorld;

pub(super) struct Terrain {
    /// The crowd's own pathfinder, and then one for each other size that agents have. An unused entry is `None`.
    sizes: Vec<Option<(SizeKey, Pathfinder)>>,
    /// Whether a size has been added since the unused ones were last dropped.
    pub(super) has_grown: bool,
}

impl Terrain {
    pub(super) fn new(pathfinder: &Pathfinder) -> Self {
        Self { sizes: vec![Some((SizeKey::default(), pathfinder.clone()))], has_grown: false }
    }

    /// The same sizes at the same indices, from another pathfinder on the same world.
    pub(super) fn with_pathfinder(&self, pathfinder: &Pathfinder) -> Self {
        Self::with_sizes(pathfinder, self.sizes().map(|size| Some(size?.0)))
    }

    /// A terrain with these sizes at these indices.
    pub(super) fn with_sizes(pathfinder: &Pathfinder, keys: impl Iterator<Item = Option<SizeKey>>) -> Self {
        Self { sizes: keys.map(|key| key.map(|key| (key, pathfinder.for_key(key)))).collect(), has_grown: false }
    }

    /// Each index's size and world.
    pub(super) fn sizes(&self) -> impl Iterator<Item = Option<(SizeKey, &NavWorld)>> {
        self.sizes.iter().map(|size| size.as_ref().map(|(key, pathfinder)| (*key, pathfinder.world())))
    }

    #[inline]
    pub(super) fn size(&self, index: usize) -> &(SizeKey, Pathfinder) {
        self.sizes[index].as_ref().expect("a size is kept while an agent has it")
    }

    pub(super) fn main(&self) -> &Pathfinder {
        &self.size(0).1
    }

    pub(super) fn of(&self, agent: &Agent) -> &Pathfinder {
        &self.size(agent.size.unwrap_or(0)).1
    }

    /// The index of the world that serves a size. It is added if it is new.
    pub(super) fn index_for(&mut self, size: AgentSize) -> Option<usize> {
        let key = self.main().key_for(size)?;
        self.sizes.iter().position(|size| size.as_ref().is_some_and(|own| own.0 == key)).or_else(|| {
            let index = self.sizes.iter().position(Option::is_none).unwrap_or(self.sizes.len());
            self.sizes.resize(self.sizes.len().max(index + 1), None);
            (self.sizes[index], self.has_grown) = (Some((key, self.main().for_key(key))), true);
            Some(index)
        })
    }

    /// Drops the sizes that no agent has any more, so that an agent that grows does not leave worlds behind it.
    pub(super) fn keep_only(&mut self, used: impl Iterator<Item = usize>) {
        if std::mem::take(&mut self.has_grown) {
            let mut kept = vec![None; self.sizes.len()];
            used.chain([0]).for_each(|index| kept[index] = kept[index].take().or(self.sizes[index].take()));
            self.sizes = kept;
        }
    }

    /// The floor as an agent may walk on it now.
    #[inline]
    pub(super) fn under(&self, agent: &Agent) -> Ground<'_> {
        self.ground(agent.footing())
    }

    #[inline]
    pub(super) fn ground(&self, footing: Footing) -> Ground<'_> {
        let world = self.size(footing.size as usize).1.world();
        Ground { world, barred: footing.barred, unit: world.grid.lattice.metres(1.0), reached: PolygonList::new() }
    }
}

/// Two walls face each other if they are within 60° of doing so squarely. That leaves out the corners of a room.
pub(super) const FACING: f64 = 0.5;

/// In lattice units. Any farther, and squared distances would overflow.
const MAX_MOVE: i64 = 1 << 29;

/// Which floor an agent may walk on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    /// The index of its world in the terrain.
    pub(super) size: u16,
    /// The areas whose borders are walls to it.
    pub(super) barred: AreaTypes,
}

pub(super) struct Ground<'a> {
    pub(super) world: &'a NavWorld,
    pub(super) barred: AreaTypes,
    /// A lattice unit, in metres.
    pub(super) unit: f64,
    /// The polygons that the last query reached.
    pub(super) reached: PolygonList,
}

impl Ground<'_> {
    #[inline]
    pub(super) fn query(&mut self) -> SurfaceQuery<'_> {
        SurfaceQuery { mesh: &self.world.mesh, forbidden: self.barred, reached: &mut self.reached }
    }

    #[inline]
    pub(super) fn plan(&self, spot: MeshLocation) -> DVec2 {
        spot.point.as_dvec2() * self.unit
    }

    pub(super) fn position(&self, spot: MeshLocation) -> Vec3 {
        self.world.mesh_position(spot.polygon, spot.point.as_dvec2())
    }

    pub(super) fn locate(&self, position: Vec3, range: Option<f32>) -> Option<MeshLocation> {
        self.world.locate_on_mesh(position, range, self.barred)
    }

    /// Like [`sees`](Self::sees), but a far position counts as seen if the way towards it is clear for `range` metres.
    /// Whatever lies beyond will hinder the agent when it gets there, and it then looks again.
    pub(super) fn can_head_for(&mut self, from: MeshLocation, to: Vec3, range: f64) -> bool {
        let (way, most) = ((super::plan_view(to) - self.plan(from)) / self.unit, range / self.unit);
        (way.length() > most
            && self.query().raycast(from, from.point + way.clamp_length_max(most).as_i64vec2()).is_ok())
            || self.sees(from, to)
    }

    pub(super) fn sees(&mut self, from: MeshLocation, to: Vec3) -> bool {
        self.locate(to, None).is_some_and(|to| self.query().has_line_of_sight(from, to))
    }

    /// Moves towards a point, along any wall in the way.
    #[inline]
    pub(super) fn slide(&mut self, from: MeshLocation, to: DVec2) -> MeshLocation {
        let to = rounded(to / self.unit).clamp(from.point - MAX_MOVE, from.point + MAX_MOVE);
        if self.world.mesh.contains(from.polygon, to) {
            return MeshLocation { point: to, ..from };
        }
        // A long move could cut round the end of a wall, so it goes by parts.
        let parts = ((to - from.point).abs().max_element() / (2 * UNITS_PER_CELL) + 1).min(64);
        // No part makes up for what a wall took from an earlier one, or the whole could come out too long.
        let done = |part: i64| (to - from.point) * part / parts;
        (0..parts).fold(from, |spot, part| self.query().slide(spot, spot.point + done(part + 1) - done(part)))
    }

    /// Goes straight to a far point, or else slides towards it.
    pub(super) fn go(&mut self, from: MeshLocation, to: DVec2) -> MeshLocation {
        let point = rounded(to / self.unit).clamp(from.point - MAX_MOVE, from.point + MAX_MOVE);
        self.query().raycast(from, point).unwrap_or_else(|_| self.slide(from, to))
    }

    /// The distance from a spot to the nearest wall, up to the width of a narrow place, and whether the floor there is too
    /// narrow for two of a radius.
    pub(super) fn measure(&mut self, spot: MeshLocation, radius: f64) -> (f64, bool) {
        // Two need the room of four radii, and the mesh has been shrunk by one on each side.
        let width = (4.0 * ELBOW_ROOM - 2.0) * radius;
        let (at, mut walls) = (self.plan(spot), SmallVec::<[(f64, DVec2); 16]>::new());
        self.walls_near(spot, width, |nearest, wall| walls.push((nearest.distance(at), wall.inward())));
        let is_narrow = walls.iter().any(|a| walls.iter().any(|b| a.1.dot(b.1) < -FACING && a.0 + b.0 < width));
        (walls.iter().map(|wall| wall.0).fold(width, f64::min), is_narrow)
    }

    /// Shows `wall` each wall within `reach` of a spot, with its nearest point.
    #[inline]
    pub(super) fn walls_near(&mut self, spot: MeshLocation, reach: f64, mut wall: impl FnMut(DVec2, &Edge)) {
        let unit = self.unit;
        self.query()
            .walls_near(spot, reach / unit, |_, edge| wall(edge.nearest_to(spot.point.as_dvec2()) * unit, edge));
    }
}
