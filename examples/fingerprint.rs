//! Prints a checksum of the bake, the paths and the crowd of each built-in scene. The same seed must give the same
//! lines on every machine and in every browser, which `.ci/check-web` tests.

use wayglass::glam::Vec3;
use wayglass::study::random_pairs;
use wayglass::{Algorithm, Level, PathRequest, Pathfinder, Simulation};

const SEED: u64 = 7;

/// The crowd runs for this many steps of all its agents together, and for at most a minute.
const AGENT_STEPS: usize = 200_000;

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    fn print(line: &str);
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

fn checksum(points: impl IntoIterator<Item = Vec3>) -> u32 {
    crc32fast::hash(
        &points.into_iter().flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    )
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for name in Level::built_in_names() {
        let level = Level::load(name)?;
        let pathfinder = Pathfinder::new(level.bake()?);
        print(&format!("{name} bake {:08x}", crc32fast::hash(&pathfinder.world().to_bytes())));

        let pairs = random_pairs(&pathfinder, 10, SEED);
        for &algorithm in Algorithm::ALL {
            pathfinder.prepare(algorithm);
            let path =
                |&[start, goal]: &[Vec3; 2]| pathfinder.find(&PathRequest::new(start, goal).with_algorithm(algorithm));
            print(&format!("{name} {algorithm} {:08x}", checksum(pairs.iter().flat_map(|pair| path(pair).waypoints))));
        }

        let mut simulation = Simulation::new(&level, SEED)?;
        for _ in 0..(AGENT_STEPS / level.npcs.len().max(1)).min(1800) {
            simulation.step()?;
        }
        print(&format!("{name} crowd {:08x}", checksum(simulation.crowd.agents().map(|(_, agent)| agent.position()))));
    }
    Ok(())
}
