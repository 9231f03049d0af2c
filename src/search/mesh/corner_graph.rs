//! Which corners see which, as far as `mesh-jps` has needed to know.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::connection_cost;
use super::lookout::{End, Lookout};
use crate::mesh::{CornerWalls, MeshLocation, Ray, ray_cross};
use crate::search::landmarks::Landmarks;
use crate::search::open_list::OpenList;
use crate::world::{ConnectionId, NavWorld};

/// The most jumps that are remembered. They take 12 bytes each.
const MAX_JUMPS: usize = 8 << 20;
/// With more, landmarks would take too long to place, and so open a floor has little use for them.
const MAX_JUMPS_FOR_LANDMARKS: usize = 2 << 20;

/// A place where a path may turn. Sites are numbered: the corners, and then each connection's take-off and landing.
pub(super) struct Site {
    pub(super) location: MeshLocation,
    walls: CornerWalls,
    jumps: OnceLock<Jumps>,
}

#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) to: u32,
    pub(super) ray: Ray,
}

/// Those that have the obstacle on their right, then those for which it has no side, then those that have it on their
/// left. Those nearest to a wall are nearest to the middle, so the taut ones are always a range round it.
#[derive(Clone)]
pub(super) struct Jumps {
    all: Box<[Jump]>,
    middle: Range<u32>,
}

impl Jumps {
    fn new(walls: CornerWalls, seen: &[Jump]) -> Self {
        let leaves = |jump: &&Jump| walls.is_tangent(jump.ray);
        let mut sided: Vec<(i64, Jump)> =
            seen.iter().filter(leaves).map(|&jump| (walls.side_of(jump.ray), jump)).collect();
        // Each side spans less than half a turn, so this is a true order.
        sided.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| (a.0.abs() * ray_cross(a.1.ray, b.1.ray)).cmp(&0)));
        let [start, end] = [0, 1].map(|side| sided.partition_point(|jump| jump.0 < side) as u32);
        Self { all: sided.into_iter().map(|(_, jump)| jump).collect(), middle: start..end }
    }

    /// Those that wrap round the site's obstacle, for a path that arrives in this direction.
    #[inline]
    pub(super) fn taut(&self, site: &Site, arrival: Ray) -> &[Jump] {
        let (start, end) = (self.middle.start as usize, self.middle.end as usize);
        match site.walls.side_of(arrival) {
            0 => &self.all,
            1 => {
                &self.all
                    [start..end + self.all[end..].iter().take_while(|jump| ray_cross(arrival, jump.ray) >= 0).count()]
            }
            _ => {
                &self.all[start
                    - self.all[..start].iter().rev().take_while(|jump| ray_cross(arrival, jump.ray) <= 0).count()
                    ..end]
            }
        }
    }
}

pub(in crate::search) struct CornerGraph {
    pub(super) sites: Vec<Site>,
    pub(super) corner_count: u32,
    /// The site of each wall that names a corner.
    pub(super) corner_sites: Vec<u32>,
    remembered: AtomicUsize,
    /// They take every jump to work out, so only a graph that has been filled has them.
    pub(super) landmarks: OnceLock<Landmarks>,
}

impl CornerGraph {
    pub(in crate::search) fn new(world: &NavWorld) -> Self {
        let mesh = &world.mesh;
        let site = |location: MeshLocation, walls: CornerWalls| Site { location, walls, jumps: OnceLock::new() };
        let (mut sites, mut corner_sites) = (Vec::new(), vec![0; mesh.edges.limit()]);
        let edges = mesh.polygon_ids().flat_map(|polygon| mesh.edge_ids(polygon).zip(mesh.sides(polygon)));
        for (id, edge) in edges.filter(|&(id, edge)| edge.corner == Some(id)) {
            corner_sites[id.0 as usize] = sites.len() as u32;
            sites.push(site(MeshLocation { polygon: edge.polygon, point: edge.from }, mesh.vertices[id].walls));
        }
        let corner_count = sites.len() as u32;
        sites.extend(
            world
                .links
                .connections
                .iter()
                .flat_map(|connection| connection.locations)
                .map(|location| site(location, CornerWalls::default())),
        );
        Self { sites, corner_count, corner_sites, remembered: AtomicUsize::new(0), landmarks: OnceLock::new() }
    }

    pub(in crate::search) fn fill(&self, world: &NavWorld) {
        let mut lookout = Lookout::default();
        let sites = (0..self.sites.len() as u32).take_while(|_| self.remembered.load(Relaxed) < MAX_JUMPS);
        for site in sites {
            self.jumps(world, site, &mut lookout);
        }
        if self.remembered.load(Relaxed) < MAX_JUMPS_FOR_LANDMARKS {
            self.landmarks.get_or_init(|| self.place_landmarks(world, &mut lookout));
        }
    }

    /// Puts them on the island with the most sites, and what is linked to it.
    fn place_landmarks(&self, world: &NavWorld, lookout: &mut Lookout) -> Landmarks {
        let island = |site: u32| world.mesh.island(self.sites[site as usize].location.polygon).index();
        let sites: Vec<u32> = (0..self.sites.len() as u32).collect();
        let mut edges: Vec<Vec<(u32, f64)>> = vec![Vec::new(); sites.len()];
        let mut sizes = vec![0; world.mesh.tiles.island_count];
        for &from in &sites {
            sizes[island(from)] += 1;
            let jumps = self.jumps(world, from, lookout);
            let by_foot = jumps.all.iter().map(|jump| (jump.to, jump.ray.as_dvec2().length()));
            for (to, cost) in
                by_foot.chain(self.takeoff_at(from).map(|connection| (from + 1, connection_cost(world, connection))))
            {
                edges[from as usize].push((to, cost));
                edges[to as usize].push((from, cost));
            }
        }
        for edges in &mut edges {
            edges.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            edges.dedup_by_key(|edge| edge.0);
        }
        let seed = sites.iter().copied().max_by_key(|&site| (sizes[island(site)], edges[site as usize].len()));
        // Each makes the heuristic dearer, which only a large graph repays.
        let count = (sites.len() / 200).clamp(8, 32);
        Landmarks::new(
            count,
            sites.len(),
            &sites,
            seed,
            |site| edges[site as usize].iter().copied(),
            OpenList::default(),
        )
    }

    #[inline]
    pub(super) fn jumps(&self, world: &NavWorld, from: u32, lookout: &mut Lookout) -> Cow<'_, Jumps> {
        let site = &self.sites[from as usize];
        if let Some(jumps) = site.jumps.get() {
            return Cow::Borrowed(jumps);
        }
        lookout.look_round(world, self, site.location, End::Takeoff, |_| true);
        lookout.seen.retain(|jump| jump.to != from);
        let jumps = Jumps::new(site.walls, &lookout.seen);
        if self.remembered.load(Relaxed) >= MAX_JUMPS {
            return Cow::Owned(jumps);
        }
        self.remembered.fetch_add(jumps.all.len(), Relaxed);
        Cow::Borrowed(site.jumps.get_or_init(|| jumps))
    }

    pub(super) fn is_corner(&self, site: u32) -> bool {
        site < self.corner_count
    }

    pub(super) fn takeoff_at(&self, site: u32) -> Option<ConnectionId> {
        site.checked_sub(self.corner_count).filter(|end| end % 2 == 0).map(|end| ConnectionId(end / 2))
    }
}
