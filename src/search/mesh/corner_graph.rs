//! Which corners see which, as far as `mesh-jps` has needed to know.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cone::Cone;
use super::hop_cost;
use crate::mesh::{MeshSpot, PolygonId};
use crate::plan::{Point, cross, length};
use crate::search::landmarks::Landmarks;
use crate::search::open_list::OpenList;
use crate::search::stamped::Stamped;
use crate::world::{HopId, NavWorld};

/// The most jumps that are remembered. They take 4 bytes each.
const MAX_JUMPS: usize = 16 << 20;

/// With more, landmarks would take too long to place, and so open a floor has little use for them.
const MAX_JUMPS_FOR_LANDMARKS: usize = 2 << 20;

/// A place where a path may turn. Sites are numbered: the corners by their walls, then each hop's take-off and landing.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    pub(super) spot: MeshSpot,
    /// The directions of the two walls that meet at a corner. They are zero where a path may turn any way.
    walls: [Point; 2],
    is_used: bool,
}

impl Site {
    /// Which side of a line through the site its obstacle is on: 1 for the left, -1 for the right, and 0 if either will
    /// do. It is `None` if the line runs into the obstacle, as no shortest path does.
    #[inline]
    pub(super) fn obstacle_side(&self, direction: Point) -> Option<i64> {
        let [a, b] = self.walls.map(|wall| cross(direction, wall).signum());
        (a * b >= 0).then_some((a + b).signum())
    }
}

pub(in crate::search) struct CornerGraph {
    pub(super) sites: Vec<Site>,
    jumps: Vec<OnceLock<Box<[u32]>>>,
    remembered: AtomicUsize,
    /// They take every jump to work out, so only a graph that has been filled has them.
    pub(super) landmarks: OnceLock<Landmarks>,
}

impl CornerGraph {
    pub(in crate::search) fn new(world: &NavWorld) -> Self {
        let mesh = &world.mesh;
        let mut sites = vec![Site::default(); mesh.edges.limit()];
        let edges = mesh.polygon_ids().flat_map(|polygon| mesh.edge_ids(polygon).zip(mesh.sides(polygon)));
        for (id, edge) in edges.filter(|&(id, edge)| edge.corner == Some(id)) {
            let wedges: Vec<[Point; 2]> = mesh.fan(id).map(|edge| mesh.wedge(edge)).collect();
            let angle: f64 = wedges.iter().map(|[right, left]| right.as_dvec2().angle_to(left.as_dvec2()).abs()).sum();
            // Floor that winds right round the vertex, onto another storey, has no side that the obstacle is on.
            let winds = angle > std::f64::consts::TAU + 1e-6;
            let walls = if winds { [Point::ZERO; 2] } else { [wedges[0][0], wedges[wedges.len() - 1][1]] };
            sites[id.0 as usize] =
                Site { spot: MeshSpot { polygon: edge.polygon, point: edge.from }, walls, is_used: true };
        }
        sites.extend(world.links.hops.iter().flat_map(|hop| hop.spots).map(|spot| Site {
            spot,
            is_used: true,
            ..Site::default()
        }));
        Self {
            jumps: vec![OnceLock::new(); sites.len()],
            sites,
            remembered: AtomicUsize::new(0),
            landmarks: OnceLock::new(),
        }
    }

    pub(in crate::search) fn fill(&self, world: &NavWorld) {
        let mut lookout = Lookout::default();
        let edges = world.mesh.polygon_ids().flat_map(|polygon| world.mesh.edge_ids(polygon)).map(|edge| edge.0);
        let all = edges.chain(world.mesh.edges.limit() as u32..self.sites.len() as u32);
        let sites: Vec<u32> = all.filter(|&site| self.sites[site as usize].is_used).collect();
        sites
            .iter()
            .take_while(|_| self.remembered.load(Relaxed) < MAX_JUMPS)
            .for_each(|&site| _ = self.jumps(world, site, &mut lookout));
        if self.remembered.load(Relaxed) < MAX_JUMPS_FOR_LANDMARKS {
            self.landmarks.get_or_init(|| self.place_landmarks(world, &sites, &mut lookout));
        }
    }

    /// Puts them on the island with the most sites, and what is linked to it.
    fn place_landmarks(&self, world: &NavWorld, sites: &[u32], lookout: &mut Lookout) -> Landmarks {
        let spot = |site: u32| self.sites[site as usize].spot;
        let mut edges: Vec<Vec<(u32, f64)>> = vec![Vec::new(); self.sites.len()];
        let mut sizes = vec![0; world.mesh.tiles.island_count];
        for &from in sites {
            sizes[world.mesh.island(spot(from).polygon).index()] += 1;
            let jumps = self.jumps(world, from, lookout);
            let by_foot = jumps.iter().map(|&to| (to, length(spot(to).point - spot(from).point)));
            for (to, cost) in by_foot.chain(takeoff_at(world, from).map(|hop| (from + 1, hop_cost(world, hop)))) {
                edges[from as usize].push((to, cost));
                edges[to as usize].push((from, cost));
            }
        }
        for edges in &mut edges {
            edges.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            edges.dedup_by_key(|edge| edge.0);
        }
        let size = |&site: &u32| (sizes[world.mesh.island(spot(site).polygon).index()], edges[site as usize].len());
        let seed = sites.iter().copied().max_by_key(size);
        Landmarks::new(self.sites.len(), sites, seed, |site| edges[site as usize].iter().copied(), OpenList::default())
    }

    pub(super) fn jumps(&self, world: &NavWorld, from: u32, lookout: &mut Lookout) -> Cow<'_, [u32]> {
        let memory = &self.jumps[from as usize];
        if let Some(jumps) = memory.get() {
            return Cow::Borrowed(jumps);
        }
        let site = &self.sites[from as usize];
        let mut jumps = lookout.sites_in_sight(world, self, site.spot, End::Takeoff).to_vec();
        jumps.retain(|&to| {
            to != from && site.obstacle_side(self.sites[to as usize].spot.point - site.spot.point).is_some()
        });
        if self.remembered.load(Relaxed) >= MAX_JUMPS {
            return Cow::Owned(jumps);
        }
        self.remembered.fetch_add(jumps.len(), Relaxed);
        Cow::Borrowed(memory.get_or_init(|| jumps.into()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Takeoff,
    Landing,
}

fn site_of(world: &NavWorld, hop: HopId, end: End) -> u32 {
    world.mesh.edges.limit() as u32 + 2 * hop.0 + end as u32
}

pub(super) fn takeoff_at(world: &NavWorld, site: u32) -> Option<HopId> {
    site.checked_sub(world.mesh.edges.limit() as u32).filter(|end| end % 2 == 0).map(|end| HopId(end / 2))
}

/// Scratch space for looking round from a point.
#[derive(Default)]
pub(super) struct Lookout {
    pub(super) touching: Vec<PolygonId>,
    views: Vec<(PolygonId, Cone)>,
    pub(super) seen: Vec<u32>,
    is_seen: Stamped<()>,
    /// Polygons looked across since this was last taken.
    pub(super) scanned: u64,
}

impl Lookout {
    /// The corners that a line from a spot just grazes, and the ends of hops, of one kind, that can be seen from it.
    pub(super) fn sites_in_sight(&mut self, world: &NavWorld, graph: &CornerGraph, from: MeshSpot, end: End) -> &[u32] {
        let mesh = &world.mesh;
        mesh.touching(from, &mut self.touching);
        self.views.extend(self.touching.iter().map(|&polygon| (polygon, Cone::default())));
        self.seen.clear();
        while let Some((polygon, cone)) = self.views.pop() {
            self.scanned += 1;
            let corners = mesh.sides(polygon).iter().filter(|edge| cone.contains(edge.from - from.point));
            let corners = corners.filter_map(|edge| Some(edge.corner?.0));
            let hops = if end == End::Takeoff { world.links.leaving(polygon) } else { world.links.landing_in(polygon) };
            let towards = |site: u32| graph.sites[site as usize].spot.point - from.point;
            self.seen.extend(corners.filter(|&site| graph.sites[site as usize].obstacle_side(towards(site)).is_some()));
            let ends = hops.iter().map(|&hop| site_of(world, hop, end));
            self.seen.extend(ends.filter(|&site| cone.contains(towards(site))));
            let onward = |edge: &crate::mesh::Edge| {
                Some((edge.beyond?, cone.through(edge.from - from.point, edge.to - from.point)?))
            };
            self.views.extend(mesh.sides(polygon).iter().filter_map(onward));
        }
        self.is_seen.reset(graph.sites.len());
        self.seen.retain(|&site| {
            let is_first = self.is_seen.get(site).is_none();
            self.is_seen.set(site, ());
            is_first
        });
        &self.seen
    }
}
