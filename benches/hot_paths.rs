//! Quick timings of the hot paths, on built-in scenes: `cargo bench --no-default-features [-- NAME]`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use wayglass::{Algorithm, Level, NavWorld, PathRequest, Pathfinder, Simulation};

/// Prints the quickest of as many runs as fit in half a second, divided among the operations of a run.
fn measure<T>(name: &str, operations: usize, mut run: impl FnMut() -> T) {
    if std::env::args().skip(1).any(|wanted| !wanted.starts_with('-') && !name.contains(&wanted)) {
        return;
    }
    let (began, mut least) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(500) {
        let before = Instant::now();
        black_box(run());
        least = least.min(before.elapsed());
    }
    println!("{name:<28}{:>12.2} µs", least.as_secs_f64() * 1e6 / operations as f64);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::load("dust")?;
    measure("bake", 1, || level.bake());

    let saved = level.bake()?.to_bytes();
    measure("load", 1, || NavWorld::from_bytes(&saved));

    let pathfinder = Pathfinder::new(level.bake()?);
    let (world, pairs) = (pathfinder.world(), wayglass::study::random_pairs(&pathfinder, 50, 0));
    measure("is_reachable", pairs.len(), || pairs.iter().filter(|[from, to]| world.is_reachable(*from, *to)).count());
    for &algorithm in Algorithm::ALL {
        pathfinder.prepare(algorithm);
        let length =
            |&[start, goal]: &[_; 2]| pathfinder.find(&PathRequest::new(start, goal).with_algorithm(algorithm)).length;
        measure(algorithm.name(), pairs.len(), || pairs.iter().map(length).sum::<f32>());
    }

    let mut simulation = Simulation::new(&Level::load("crowd")?, 0)?;
    measure("a step of `crowd`", 30, || (0..30).try_for_each(|_| simulation.step().map(drop)));
    Ok(())
}
