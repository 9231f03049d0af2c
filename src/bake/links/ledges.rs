//! Looks out from each wall of a mesh tile, about once in each cell, for floor that an agent can drop or jump to.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::Run;
use super::arc::{Arc, Triangle};
use super::merge::Passage;
use crate::bake::Config;
use crate::bake::heightfield::Face;
use crate::common::convex;
use crate::common::geometry::{CELL, Cell};
use crate::common::link::LinkKind;
use crate::common::settings::{HEIGHT_TOLERANCE, MAX_AGENT_RADIUS};
use crate::mesh::{EdgeId, NavMesh, PolygonId};

/// The longest bank that is dropped down, in cells in plan view. It bounds how far a tile has to look.
const MAX_BANK_CELLS: f32 = 64.0;

/// How far inside the mesh the ends of a link are, in lattice units, so that rounding keeps them on it.
const INSET: f64 = CELL / 16.0;

/// The narrowest crack that is a gap to jump, in metres. Anything less is only rounding.
const MIN_GAP: f32 = 0.01;

/// How far from a wall of the mesh the level can affect its links, in metres.
pub(crate) fn reach(config: &Config) -> f32 {
    libm::hypotf(longest(config, config.drop.max(config.jump_up), config.jump), MAX_AGENT_RADIUS) + config.agent.radius
}

/// The longest link in plan view that falls this far and has at most this gap, in metres.
fn longest(config: &Config, fall: f32, gap: f32) -> f32 {
    let (cell, normal_y) = (config.lattice.cell_size() as f32, config.min_normal_y as f32);
    let bank = (fall * normal_y / (1.0 - normal_y * normal_y).sqrt()).min(MAX_BANK_CELLS * cell);
    // Each mesh is a radius from its ledge, or a cell more where a dent has been cut off.
    2.0 * (config.agent.radius + cell) + bank + gap.max(config.agent.radius)
}

/// `faces` must be all those within [`reach`] of the tile.
pub(crate) fn find_in_tile(key: Cell, mesh: &NavMesh, faces: &[&Face], config: &Config) -> Vec<Run> {
    let cell = config.lattice.cell_size();
    let triangles: Vec<Triangle> =
        faces.iter().map(|face| face.corners.map(|at| at * DVec3::new(cell, 1.0, cell))).collect();
    mesh.walls_in_tile(key).flat_map(|wall| Ledge::new(wall, mesh, &triangles, config).runs()).collect()
}

/// One wall of the mesh, with the floor and the triangles that are near it.
struct Ledge<'a> {
    wall: EdgeId,
    mesh: &'a NavMesh,
    polygons: Vec<PolygonId>,
    triangles: Vec<&'a Triangle>,
    config: &'a Config,
}

impl<'a> Ledge<'a> {
    fn new(wall: EdgeId, mesh: &'a NavMesh, triangles: &'a [Triangle], config: &'a Config) -> Self {
        let bounds = convex::bounds(&mesh.edge(wall).ends());
        let within = convex::padded(bounds, config.lattice.in_units(reach(config)));
        let in_metres = within.map(|corner| corner * config.lattice.metres(1.0));
        let is_near = |triangle: &&Triangle| convex::boxes_meet(convex::bounds(&triangle.map(|at| at.xz())), in_metres);
        let polygons = mesh.polygons_in_box(within);
        Self { wall, mesh, polygons, triangles: triangles.iter().filter(is_near).collect(), config }
    }

    fn runs(&self) -> Vec<Run> {
        let edge = self.mesh.edge(self.wall);
        let ([from, to], outward) = (edge.ends(), -edge.inward());
        let count = (from.distance(to) / CELL).ceil() as u32;
        let (mut ended, mut open): (Vec<Run>, Vec<Run>) = Default::default();
        for index in 0..=count {
            let mut previous = std::mem::take(&mut open);
            for (passage, ends) in self.crossings(from.lerp(to, f64::from(index) / f64::from(count)), outward) {
                let vertices = [(index == 0).then_some(edge.from), (index == count).then_some(edge.to)];
                let own = Run::new(passage, ends, vertices);
                let longer =
                    previous.iter().enumerate().find_map(|(at, run)| Some((at, run.followed_by(&own, self.config)?)));
                open.push(longer.map_or(own, |(at, longer)| {
                    previous.remove(at);
                    longer
                }));
            }
            ended.append(&mut previous);
        }
        ended.append(&mut open);

        // Two corners that face each other have no wall that looks at the other.
        let after = -self.mesh.edge(self.mesh.walls_beside(self.wall)[1]).inward();
        if outward.perp_dot(after) > 0.0 {
            let fan = convex::round_corner([outward, after], self.config.lattice.in_units(reach(self.config)));
            for direction in std::iter::once(outward + after).chain(fan) {
                let across = self.crossings(to, direction.normalize()).into_iter().filter(|own| own.0.is_across);
                ended.extend(across.map(|(passage, ends)| Run::new(passage, ends, [None; 2])));
            }
        }
        ended.into_iter().map(|run| self.with_max_radius(run)).collect()
    }

    fn with_max_radius(&self, mut run: Run) -> Run {
        let (sideways, config) = (MAX_AGENT_RADIUS.into(), self.config);
        let clearance = Arc::new(run.middle(), &self.triangles, sideways, config).clearance(sideways) as f32;
        run.max_radius = clearance + config.agent.radius - config.body_radius();
        run
    }

    /// The nearest floor below a point of the wall, and the nearest across a gap, that have a clear arc.
    fn crossings(&self, point: DVec2, outward: DVec2) -> Vec<(Passage, [Vec3; 2])> {
        let position = |polygon: PolygonId, at: DVec2| self.config.lattice.position(at, self.mesh.height(polygon, at));
        let start = point - outward * INSET;
        let takeoff = position(self.mesh.edges[self.wall].polygon, start);
        let entries = self.polygons.iter().filter_map(|&polygon| Some((self.entry(polygon, start, outward)?, polygon)));
        let mut landings: Vec<(f64, Vec3)> =
            entries.map(|(at, polygon)| (at, position(polygon, start + outward * at))).collect();
        landings.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.y.total_cmp(&a.1.y)));
        let mut found: Vec<(Passage, [Vec3; 2])> = Vec::new();
        for (_, landing) in landings {
            let is_first = |passage: &Passage| found.iter().all(|(other, _)| other.is_across != passage.is_across);
            let passage = self.passage([takeoff, landing]).filter(is_first);
            found.extend(passage.map(|passage| (passage, [takeoff, landing])));
        }
        found
    }

    /// How far along a ray a polygon begins its floor, in lattice units. A landing is at least a body's width out, so
    /// that an agent falls clear of an overhang.
    fn entry(&self, polygon: PolygonId, start: DVec2, outward: DVec2) -> Option<f64> {
        let (mut entry, mut exit, mut is_border) =
            (2.0 * f64::from(self.config.radius) * CELL + CELL / 2.0, f64::MAX, true);
        for edge in self.mesh.sides(polygon) {
            let along = (edge.to - edge.from).as_dvec2();
            let (depth, approach) = (along.perp_dot(start - edge.from.as_dvec2()), along.perp_dot(outward));
            if approach > 0.0 && -depth / approach > entry {
                (entry, is_border) = (-depth / approach, edge.neighbour.is_none());
            } else if approach < 0.0 || (approach == 0.0 && depth < 0.0) {
                exit = exit.min(depth / -approach.min(-f64::MIN_POSITIVE));
            }
        }
        (is_border && entry <= exit).then(|| (entry + INSET).min(exit))
    }

    /// The ways in which an agent can pass between a take-off and a landing, if there are any.
    fn passage(&self, ends @ [takeoff, landing]: [Vec3; 2]) -> Option<Passage> {
        let config @ Config { step, drop, jump, jump_up, .. } = self.config;
        let (fall, length) = (takeoff.y - landing.y, takeoff.xz().distance(landing.xz()));
        let is_level = fall.abs() <= *step;
        let [may_drop, may_climb] = [drop, jump_up].map(|limit| (*step..=limit + HEIGHT_TOLERANCE).contains(&fall));
        let is_wanted = if is_level { *jump > 0.0 } else { may_drop || may_climb };
        if !is_wanted || length > longest(config, fall.max(0.0), *jump) {
            return None;
        }
        let body = config.body_radius().into();
        let arc = Arc::new(ends, &self.triangles, body, config);
        let gap = arc.gap();
        let is_across = is_level || gap > config.agent.radius;
        // A wall may lean a little from the ledge that it follows, which makes the gap seem wider.
        let fits = match is_across {
            true => (MIN_GAP..=jump + config.lattice.cell_size() as f32 / 4.0).contains(&gap),
            false => length <= longest(config, fall, 0.0),
        };
        let down = Some(if is_across { LinkKind::Jump } else { LinkKind::Drop }).filter(|_| is_level || may_drop);
        (fits && arc.clearance(body) >= body).then_some(Passage { is_across, down, has_way_up: is_level || may_climb })
    }
}
