//! The mesh-only bake against Recast: its time, and the polygons and memory of what it makes.

use std::path::Path;

use wayglass::glam::Vec3;
use wayglass::{BakeSettings, NavWorld};

use crate::measure::*;
use crate::other_maps::{SCENES, load_scene};
use crate::recast::{Detour, MeshSize};
use crate::searches::{LEVELS, load_level};

/// Smaller islands are dropped, in square metres. It is the driver's `MIN_REGION_CELLS`: 8×8 cells of 0.2 m.
const MIN_ISLAND: f32 = 2.56;

/// One side's quickest bake of a level.
#[derive(Clone, Copy)]
struct Bake {
    seconds: f64,
    size: MeshSize,
}

impl Bake {
    fn total(bakes: impl Iterator<Item = Self> + Clone) -> Self {
        let sum = |count: fn(MeshSize) -> usize| bakes.clone().map(|bake| count(bake.size)).sum();
        let size = MeshSize {
            polygons: sum(|size| size.polygons),
            bytes: sum(|size| size.bytes),
            islands: sum(|size| size.islands),
        };
        Self { seconds: bakes.map(|bake| bake.seconds).sum(), size }
    }
}

#[derive(Clone, Copy)]
struct Comparison {
    name: &'static str,
    ours: Bake,
    rival: Bake,
}

impl Comparison {
    fn measure(name: &'static str, triangles: &[[Vec3; 3]]) -> Self {
        let settings = BakeSettings::default().with_mesh_only(true).with_min_island(MIN_ISLAND);
        let [mut ours, mut rival] = [Bake { seconds: f64::INFINITY, size: MeshSize::default() }; 2];
        for _ in 0..ROUNDS {
            let (world, seconds) = timed(|| wayglass::bake(triangles, &settings).unwrap());
            ours = Bake { seconds: seconds.min(ours.seconds), size: mesh_size(&world) };
            let (detour, seconds) = timed(|| Detour::bake(triangles));
            rival = Bake { seconds: seconds.min(rival.seconds), size: detour.size() };
        }
        Self { name, ours, rival }
    }

    fn speed_ratio(&self) -> f64 {
        self.rival.seconds / self.ours.seconds
    }

    fn polygon_ratio(&self) -> f64 {
        self.ours.size.polygons as f64 / self.rival.size.polygons as f64
    }

    fn byte_ratio(&self) -> f64 {
        self.ours.size.bytes as f64 / self.rival.size.bytes as f64
    }

    fn print_row(&self, emphasis: &str) {
        let both = |cell: fn(Bake) -> String| [self.ours, self.rival].map(cell).join(" | ");
        let cells = [
            both(|bake| duration(bake.seconds)),
            times(self.speed_ratio()),
            both(|bake| bake.size.polygons.to_string()),
            times(self.polygon_ratio()),
            both(|bake| bake.size.bytes.to_string()),
            times(self.byte_ratio()),
            both(|bake| bake.size.islands.to_string()),
        ];
        println!("| {emphasis}{}{emphasis} | {} |", self.name, cells.join(" | "));
    }
}

fn mesh_size(world: &NavWorld) -> MeshSize {
    MeshSize { polygons: world.polygons().len(), bytes: world.mesh_bytes(), islands: world.island_count() }
}

pub fn against_recast(data: &Path) {
    println!("\n### The mesh-only bake\n");
    println!("Speed is Recast's time over ours, so more is better. The other ratios are ours over the rival's.\n");
    println!("| on | time | Recast | speed | polygons | Recast | ratio | bytes | Detour | ratio | islands | Recast |");
    println!("|---|{}", "--:|".repeat(11));
    let public = LEVELS.map(|source| (source.0, load_level(data, source)));
    let built_in = SCENES.map(|name| (name, load_scene(name)));
    let levels: Vec<Comparison> = (public.into_iter().chain(built_in))
        .map(|(name, level)| Comparison::measure(name, &level.triangles()))
        .inspect(|level| level.print_row("`"))
        .collect();

    let ours = Bake::total(levels.iter().map(|level| level.ours));
    let rival = Bake::total(levels.iter().map(|level| level.rival));
    Comparison { name: "total", ours, rival }.print_row("**");

    let by_ratio = |ratio: fn(&Comparison) -> f64| {
        let mut ratios: Vec<(f64, &str)> = levels.iter().map(|level| (ratio(level), level.name)).collect();
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        ratios.into_iter().map(|(ratio, name)| format!("{} on `{name}`", times(ratio)))
    };
    let slowest = by_ratio(Comparison::speed_ratio).next().unwrap();
    let most_polygons = by_ratio(Comparison::polygon_ratio).next_back().unwrap();
    let most_bytes = by_ratio(Comparison::byte_ratio).next_back().unwrap();
    println!("| **worst** | | | {slowest} | | | {most_polygons} | | | {most_bytes} | | |");
    let mean_speed = geometric_mean(levels.iter().map(Comparison::speed_ratio));
    let mean_polygons = geometric_mean(levels.iter().map(Comparison::polygon_ratio));
    let mean_bytes = geometric_mean(levels.iter().map(Comparison::byte_ratio));
    let means = [mean_speed, mean_polygons, mean_bytes].map(times).join(" | | | ");
    println!("| **geometric mean** | | | {means} | | |");
}
