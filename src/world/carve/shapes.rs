//! Turns obstacles, zones and platforms into shapes, and finds the floor that each one cuts.

use glam::{DVec2, Vec3};

use super::Additions;
use super::nodes::NODE_REACH;
use super::tiles::{Cutter, FloorCut, PlanBox};
use crate::common::convex;
use crate::common::geometry::CELL;
use crate::common::link::Link;
use crate::common::obstacle::NavObstacle;
use crate::common::settings::{COVER_HEIGHT, HEIGHT_TOLERANCE};
use crate::common::zone::Zone;
use crate::mesh::{Cut, Effect, PolygonId};
use crate::world::NavWorld;

/// Something to cut, before it is known which polygons are under it. Lengths in plan view are in lattice units.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shape {
    /// A convex outline, which the shape is `radius` wider than.
    core: Vec<DVec2>,
    radius: f64,
    /// How far the grid's cells keep from the core.
    clearance: f64,
    /// The shape's own outline, if it is not that of the core.
    concave: Option<Vec<DVec2>>,
    /// The lowest and the highest floor that it cuts, in metres.
    floors: [f32; 2],
    effect: Effect,
    bounds: PlanBox,
}

pub(super) fn of(Additions { obstacles, zones, platforms }: &Additions, world: &NavWorld) -> Vec<Shape> {
    let agent = world.settings.agent;
    let of_obstacle = |obstacle: &NavObstacle| {
        let [bottom, top] = obstacle.heights();
        Shape::of_obstacle(obstacle, top - bottom >= COVER_HEIGHT * agent.height, world)
    };
    let footprints = platforms.iter().flat_map(|platform| platform.footprints());
    let painted = zones.iter().enumerate().flat_map(|(order, zone)| Shape::of_zone(zone, order, world));
    let under_stops = footprints.map(|footprint| Shape::of_obstacle(&footprint, false, world));
    under_stops.chain(painted).chain(obstacles.iter().map(of_obstacle)).collect()
}

/// The shapes that are in only one of two lists.
pub(super) fn changed<'a>(old: &'a [Shape], new: &'a [Shape]) -> impl Iterator<Item = &'a Shape> {
    let only_in = |own: &'a [Shape], other: &'a [Shape]| {
        let moved = own.iter().enumerate().filter(|&(index, shape)| other.get(index) != Some(shape));
        moved.map(|(_, shape)| shape).filter(|shape| !other.contains(shape))
    };
    only_in(old, new).chain(only_in(new, old))
}

impl Shape {
    fn new(points: impl IntoIterator<Item = DVec2>, radius: f64, floors: [f32; 2], effect: Effect) -> Self {
        let core = convex::hull(points);
        let bounds = convex::bounds(&convex::grown(&core, radius));
        Self { core, radius, clearance: radius, concave: None, floors, effect, bounds }
    }

    fn of_obstacle(obstacle: &NavObstacle, is_cover: bool, world: &NavWorld) -> Self {
        let (agent, lattice, [bottom, top]) = (world.settings.agent, world.grid.lattice, obstacle.heights());
        let floors = [bottom - agent.height + HEIGHT_TOLERANCE, top - agent.step - HEIGHT_TOLERANCE];
        let [own, growth] = [obstacle.radius, agent.radius].map(|metres| lattice.in_units(metres));
        let core = obstacle.outline().into_iter().map(|corner| corner / lattice.metres(1.0));
        // Half a cell less keeps the radius on average, as in the bake.
        let clearance = own + (growth - CELL / 2.0).max(0.0);
        Self { clearance, ..Self::new(core, own + growth, floors, Effect::Remove { is_cover }) }
    }

    /// A stroke has a shape for each of its segments. A zone that covers nothing, or is not finite, has none.
    fn of_zone(zone: &Zone, order: usize, world: &NavWorld) -> Vec<Self> {
        let Some(heights) = zone.heights().filter(|_| zone.points.iter().all(|point| point.is_finite())) else {
            return Vec::new();
        };
        let (lattice, effect) = (world.grid.lattice, Effect::Paint { order, area: zone.area });
        let points: Vec<DVec2> = zone.points.iter().map(|&point| lattice.units(point)).collect();
        let shape =
            |core: &[DVec2], radius| Self::new(core.to_vec(), radius, heights.clone().into_inner().into(), effect);
        match zone.width.map(|width| lattice.in_units(width.min(f32::MAX) / 2.0)) {
            None => vec![Self { concave: Some(points.clone()), ..shape(&points, 0.0) }],
            Some(radius) if radius > 0.0 => {
                points.windows(points.len().min(2)).map(|ends| shape(ends, radius)).collect()
            }
            Some(_) => Vec::new(),
        }
    }

    /// A box round all the floor that the shape can change.
    pub(super) fn bounds(&self) -> PlanBox {
        convex::padded(self.bounds, NODE_REACH)
    }

    /// Whether a polygon comes near the shape in plan view, at a height that the shape cuts. `outline` is the grown one.
    fn cuts(&self, polygon: PolygonId, outline: &[DVec2], world: &NavWorld) -> bool {
        let (mesh, corners) = (&world.mesh, world.mesh.corners(polygon));
        if convex::distance(outline, &corners) > CELL {
            return false;
        }
        let meets = |[low, high]: [f32; 2]| low <= self.floors[1] && self.floors[0] <= high;
        if let Some(level) = mesh.heights(polygon).level() {
            return meets([level; 2]);
        }
        let [min, max] = mesh.bounds_of(polygon);
        let nearest =
            outline.iter().map(|at| mesh.nearest_in(polygon, at.as_i64vec2().clamp(min, max)).point.as_dvec2());
        let covered = corners.iter().copied().filter(|&corner| convex::distance_to_point(outline, corner) == 0.0);
        let heights = nearest.chain(covered).map(|point| mesh.height(polygon, point));
        meets(heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)]))
    }
}

pub(super) struct Carver<'a> {
    pub(super) world: &'a NavWorld,
    pub(super) shapes: &'a [Shape],
}

impl Cutter for Carver<'_> {
    fn cuts_in(&self, within: PlanBox) -> Vec<FloorCut> {
        let cut = |shape: &Shape| {
            let (outline, [min, max]) = (convex::grown(&shape.core, shape.radius), convex::padded(shape.bounds, CELL));
            let mut polygons = self.world.mesh.polygons_in_box([min.max(within[0]), max.min(within[1])]);
            polygons.retain(|&polygon| shape.cuts(polygon, &outline, self.world));
            let cut = match &shape.concave {
                Some(concave) => Cut::new(concave, shape.effect, polygons),
                None => Cut::convex(outline, shape.effect, polygons),
            };
            FloorCut { cut, core: shape.core.clone(), clearance: shape.clearance }
        };
        let near = self.shapes.iter().filter(|shape| convex::boxes_meet(convex::padded(shape.bounds, CELL), within));
        near.map(cut).collect()
    }
}

/// The parts of a generated link that no obstacle stands in the way of.
pub(super) fn unblocked(link: Link, shapes: &[Shape], world: &NavWorld) -> Vec<Link> {
    let lattice = world.grid.lattice;
    let bounds =
        convex::bounds([-1.0, 1.0].map(|side| link.ends_at(side).map(|end| lattice.units(end))).as_flattened());
    let is_near =
        |shape: &&Shape| matches!(shape.effect, Effect::Remove { .. }) && convex::boxes_meet(shape.bounds, bounds);
    let near: Vec<&Shape> = shapes.iter().filter(is_near).collect();
    if near.is_empty() {
        return vec![link];
    }
    link.parts(world.settings.cell_size(), |[from, to]| {
        let arc: Vec<Vec3> = link.kind.arc(from, to).collect();
        let blocks = |shape: &Shape, [a, b]: [Vec3; 2]| {
            a.y.min(b.y) <= shape.floors[1]
                && shape.floors[0] <= a.y.max(b.y)
                && convex::distance(&shape.core, &[a, b].map(|end| lattice.units(end))) <= shape.radius
        };
        !near.iter().any(|shape| arc.array_windows().any(|&segment| blocks(shape, segment)))
    })
}
