//! Writes a navmesh as Godot 4's `NavigationMesh` resource.
//!
//! Godot joins two polygons only where they have an edge with the same two ends, and takes each to be flat. So an uneven
//! polygon is written as its triangles, and the points that those add to a side are added to the neighbour's side too.

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pieces::{TOLERANCE, is_on, is_planar};
use crate::common::geometry::ring_pairs;
use crate::world::{NavWorld, Polygon};

/// Gives one index to the points that are at one place on one storey.
struct Vertices {
    positions: Vec<Vec3>,
    by_square: FxHashMap<[i64; 2], Vec<usize>>,
    storey_gap: f32,
}

impl Vertices {
    fn index_of(&mut self, point: Vec3) -> usize {
        let [x, z] = (point.xz().as_dvec2() / f64::from(TOLERANCE)).floor().as_i64vec2().to_array();
        let squares = (-1..=1).flat_map(|right| (-1..=1).map(move |down| [x + right, z + down]));
        let mut near = squares.filter_map(|square| self.by_square.get(&square)).flatten().copied();
        let is_same =
            |own: Vec3| own.xz().distance(point.xz()) <= TOLERANCE && (own.y - point.y).abs() < self.storey_gap;
        near.find(|&index| is_same(self.positions[index])).unwrap_or_else(|| {
            self.by_square.entry([x, z]).or_default().push(self.positions.len());
            self.positions.push(point);
            self.positions.len() - 1
        })
    }
}

/// Flat outlines that cover a polygon, clockwise from above as Godot has them.
fn faces(polygon: Polygon) -> Vec<Vec<Vec3>> {
    match polygon.surface() {
        triangles if is_planar(&triangles) => vec![polygon.sides().map(|side| side.ends()[0]).collect()],
        triangles => triangles.into_iter().map(|[a, b, c]| vec![a, c, b]).collect(),
    }
}

pub(super) fn write(world: &NavWorld) -> Vec<u8> {
    let (agent, all_faces) = (world.settings().agent, world.polygons().map(faces).collect::<Vec<_>>());
    let mut vertices = Vertices { positions: Vec::new(), by_square: FxHashMap::default(), storey_gap: agent.height };
    let mut outlines = Vec::new();
    for (polygon, faces) in world.polygons().zip(&all_faces) {
        let mut joints: Vec<Vec3> = faces.concat();
        for (side, neighbour) in polygon.sides().filter_map(|side| Some((side.ends(), side.neighbour()?))) {
            joints.extend(all_faces[neighbour.index()].iter().flatten().filter(|&&point| is_on(point, side)));
        }
        for face in faces {
            let mut outline: Vec<usize> = Vec::new();
            for (&from, &to) in ring_pairs(face) {
                let mut on_edge: Vec<Vec3> = joints.iter().copied().filter(|&point| is_on(point, [from, to])).collect();
                on_edge.sort_by(|a, b| a.xz().distance(from.xz()).total_cmp(&b.xz().distance(from.xz())));
                outline.extend(on_edge.into_iter().map(|point| vertices.index_of(point)));
            }
            outline.dedup();
            outline.pop_if(|last| Some(&*last) == Some(&vertices.index_of(face[0])));
            // A sliver that is thinner than the tolerance passes some vertex twice. Its neighbours now meet each other.
            outlines.extend(Some(outline).filter(|outline| outline.len() >= 3 && outline.iter().all_unique()));
        }
    }
    let coordinates = vertices.positions.iter().flat_map(Vec3::to_array).join(", ");
    let polygons = outlines.iter().map(|outline| format!("PackedInt32Array({})", outline.iter().join(", "))).join(", ");
    let lines = [
        "[gd_resource type=\"NavigationMesh\" format=3]\n\n[resource]".to_owned(),
        format!("vertices = PackedVector3Array({coordinates})"),
        format!("polygons = [{polygons}]"),
        format!("agent_height = {:?}", agent.height),
        format!("agent_radius = {:?}", agent.radius),
        format!("agent_max_climb = {:?}", agent.step),
        format!("agent_max_slope = {:?}\n", agent.slope),
    ];
    lines.join("\n").into_bytes()
}
