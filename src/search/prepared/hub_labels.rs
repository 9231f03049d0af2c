//! The data of `mesh-labels`: which corners each polygon can see, and each corner's hub label.
//!
//! A path passes a corner with the obstacle on its left or on its right, and then bends towards the obstacle. So each
//! side of a corner has its own part of the label, sorted by how sharply the way to each hub bends. The hubs that a
//! taut path can go on to are then the first few.

use glam::Vec2;

use super::pruned_labelling::{Direction, Entry, Labelling, TreeNode};
use super::visibility_graph::SortedEdges;
use super::visibility_scan::{Vertex, Vertices, VisibilityEdge, VisibilityScan};
use crate::common::link::LinkClasses;
use crate::common::paged_arena::capacity_bytes;
use crate::common::slices::pause;
use crate::mesh::{Cone, EdgeRing, PackedPoint, PolygonId};
use crate::world::{Costs, LinkEnd, NavWorld};

/// The memory of one hub in one label while the labels are being built. A growing list is two thirds full on average.
const BYTES_PER_ENTRY: usize = (size_of::<Entry>() + size_of::<TreeNode>()) * 3 / 2;

/// The part of a polygon from which a line is tangent to one side of a vertex.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) vertex_at: PackedPoint,
    /// The directions from the vertex.
    pub(crate) cone: Cone,
    /// Twice the vertex's number, plus one if a path that comes from the polygon has the obstacle on its left.
    pub(crate) side: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct HubEntry {
    pub(crate) hub: u32,
    pub(crate) distance: f32,
    /// The cosine of the angle between the wall and the way to the hub. It is infinite if that way has no direction.
    pub(crate) alignment: f32,
    /// The vertex's node in the hub's tree.
    pub(crate) tree_node: u32,
}

/// One side's part of a vertex's label.
#[derive(Default)]
pub(crate) struct SideLabel {
    /// The direction of the wall that a path bends towards. It is zero if a path may turn any way.
    pub(crate) wall: Vec2,
    /// From the greatest alignment to the least.
    pub(crate) entries: Box<[HubEntry]>,
}

pub(crate) struct HubLabels {
    pub(crate) vertices: Vertices,
    /// Indexed by the polygon's id.
    views: Vec<Vec<View>>,
    /// The labels for ways from the hubs, and then for ways to them. Without links, one list serves both.
    labels: Vec<Vec<SideLabel>>,
    pub(crate) trees: Vec<TreeNode>,
    /// The kinds of link that the labels leave out.
    pub(crate) forbidden_links: LinkClasses,
    pub(crate) bytes: usize,
}

impl HubLabels {
    /// Returns `None` as soon as the work needs more than `budget` bytes.
    pub(crate) async fn new(world: &NavWorld, costs: &Costs, budget: usize) -> Option<Self> {
        let (vertices, mut views) = (Vertices::new(world), vec![Vec::new(); world.mesh.polygons.limit()]);
        let entries = &[LinkEnd::Takeoff, LinkEnd::Landing][..if world.links.connections.is_empty() { 1 } else { 2 }];
        let per_vertex = size_of::<SortedEdges>() + size_of::<Vec<Entry>>() + 2 * size_of::<SideLabel>();
        let fixed = vertices.bytes() + capacity_bytes(&views) + entries.len() * vertices.all.len() * per_vertex;
        let mut spare = budget.checked_sub(fixed)?;
        let mut directions = Vec::new();
        for &entry in entries {
            directions.push(scan_all(world, &vertices, entry, &mut views, &mut spare).await?);
        }
        views.iter_mut().for_each(Vec::shrink_to_fit);

        let mut labelling = Labelling { world, costs, vertices: &vertices, directions, trees: Vec::new() };
        labelling.run(spare / BYTES_PER_ENTRY).await?;
        let Labelling { directions, mut trees, .. } = labelling;
        trees.shrink_to_fit();
        let labels: Vec<_> =
            directions.into_iter().map(|direction| split_by_side(direction, &vertices, &trees)).collect();

        let in_labels = labels.iter().flatten().map(|label| size_of::<SideLabel>() + size_of_val(&*label.entries));
        let in_views = views.iter().map(|views| size_of::<Vec<View>>() + capacity_bytes(views));
        let bytes = vertices.bytes() + capacity_bytes(&trees) + in_labels.chain(in_views).sum::<usize>();
        Some(Self { vertices, views, labels, trees, forbidden_links: costs.links, bytes })
    }

    #[inline]
    pub(crate) fn views(&self, polygon: PolygonId) -> &[View] {
        &self.views[polygon.0 as usize]
    }

    /// The labels of every side, for a path's start and for its goal.
    #[inline]
    pub(crate) fn for_start_and_goal(&self) -> [&[SideLabel]; 2] {
        [&self.labels[self.labels.len() - 1], &self.labels[0]]
    }
}

/// Finds the edges for a search in one direction, and adds the views that have not been found in the other.
async fn scan_all(
    world: &NavWorld,
    vertices: &Vertices,
    entry: LinkEnd,
    views: &mut [Vec<View>],
    spare_bytes: &mut usize,
) -> Option<Direction> {
    let (mut scan, mut sorted) = (VisibilityScan::default(), SortedEdges::default());
    let mut edges = vec![SortedEdges::default(); vertices.all.len()];
    for vertex in (0..vertices.count()).filter(|&vertex| vertices.connection_at(vertex, entry).is_none()) {
        let Vertex { location, walls } = vertices.all[vertex as usize];
        let mut view_count = 0;
        // A path that comes from the first cone, in which the obstacle is on the right, has it on the left.
        let add_views = |cone_index: usize, found: &[(EdgeRing, Cone)]| {
            let (vertex_at, side) = (PackedPoint::at(location.point), 2 * vertex + u32::from(cone_index == 0));
            for &(ring, cone) in found.iter().filter(|_| entry == LinkEnd::Takeoff || !vertices.is_corner(vertex)) {
                views[world.mesh.polygon_of(ring).0 as usize].push(View { vertex_at, cone, side });
                view_count += 1;
            }
        };
        scan.scan_from_vertex(world, vertices, vertex, entry, add_views);
        sorted.fill(walls, &scan.edges);
        edges[vertex as usize] = sorted.clone();
        *spare_bytes =
            spare_bytes.checked_sub(view_count * size_of::<View>() + scan.edges.len() * size_of::<VisibilityEdge>())?;
        pause().await;
    }
    Some(Direction { entry, edges, labels: vec![Vec::new(); vertices.all.len()] })
}

fn split_by_side(direction: Direction, vertices: &Vertices, trees: &[TreeNode]) -> Vec<SideLabel> {
    let Direction { entry, labels, .. } = direction;
    let mut sides = Vec::with_capacity(2 * labels.len());
    for ((number, &Vertex { location, walls }), label) in (0..).zip(&vertices.all).zip(labels) {
        // No path walks from its start to a landing, or from a take-off to its goal.
        let is_used = vertices.connection_at(number, entry).is_none();
        sides.extend([false, true].map(|is_on_left| {
            let wall = walls.wall(is_on_left).as_vec2().normalize_or_zero();
            let on_this_side = |&Entry { hub, tree_node, distance }: &Entry| {
                let next = trees[trees[tree_node as usize].parent as usize].vertex;
                let ray = (vertices.all[next as usize].location.point - location.point).as_ivec2();
                let alignment = match walls.side_of(ray) {
                    0 => f32::INFINITY,
                    side => (is_on_left == (side > 0)).then(|| wall.dot(ray.as_vec2().normalize()))?,
                };
                Some(HubEntry { hub, distance: distance as f32, alignment, tree_node })
            };
            let has_views = is_used && (is_on_left || wall != Vec2::ZERO);
            let mut entries: Box<[HubEntry]> = label.iter().filter(|_| has_views).filter_map(on_this_side).collect();
            entries.sort_by(|a, b| b.alignment.total_cmp(&a.alignment));
            SideLabel { wall, entries }
        }));
    }
    sides
}
