//! Crowds: a tick against DetourCrowd's, how it grows with agents and threads, and how soon everyone arrives.

use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::{Level, Simulation};

use crate::measure::*;
use crate::recast::{Detour, DetourCrowd, heap_bytes};

/// In the first 20 s, nearly everyone is on the move.
const TICKS: usize = 600;

/// An open floor with 10 m² for each agent, and starts and goals at least 1 m apart.
fn open_floor(agents: usize) -> (Level, Vec<[Vec3; 2]>) {
    let (side, mut random) = ((10.0 * agents as f32).sqrt(), StdRng::seed_from_u64(0));
    let across = (side / 2.0) as usize - 1;
    let [starts, goals] = [(); 2].map(|()| {
        let mut squares: Vec<usize> = (0..across * across).collect();
        squares.shuffle(&mut random);
        let mut place = |place: usize| 2.0 * place as f32 + random.random_range(1.5..2.5) - side / 2.0;
        squares[..agents]
            .iter()
            .map(|square| Vec3::new(place(square % across), 0.0, place(square / across)))
            .collect::<Vec<_>>()
    });
    let level = Level::from_scene(&format!("(version: 1, objects: [Ground(size: ({side}, {side}))])")).unwrap();
    (level, starts.into_iter().zip(goals).map(|(start, goal)| [start, goal]).collect())
}

/// Makes sure that the crowd was really walking: on average, at least four fifths as far as it could have.
fn check(name: &str, trips: &[[Vec3; 2]], positions: impl Iterator<Item = Vec3>) {
    let (mut gained, mut possible) = (0.0, 0.0);
    for ([start, goal], position) in trips.iter().zip(positions) {
        gained += start.distance(*goal) - position.xz().distance(goal.xz());
        possible += start.distance(*goal).min(2.0 * TICKS as f32 / 30.0);
    }
    assert!(gained > 0.8 * possible, "{name} went {gained} m of {possible}");
}

fn run_ours(level: &Level, trips: &[[Vec3; 2]], times: &mut Times) {
    let mut simulation = Simulation::new(level, 0).unwrap();
    trips.iter().for_each(|&[start, goal]| _ = simulation.send(start, goal, Default::default()));
    times.each.iter_mut().for_each(|least| *least = least.min(timed(|| simulation.step().unwrap()).1));
    check("wayglass", trips, simulation.crowd.agents().map(|(_, agent)| agent.position()));
}

fn no_times() -> Times {
    Times { each: vec![f64::INFINITY; TICKS], ..Times::default() }
}

pub fn against_detour() {
    header("A crowd's tick", "DetourCrowd");
    let ((level, trips), mut ours, mut rival) = (open_floor(1_000), no_times(), no_times());
    for _ in 0..ROUNDS {
        run_ours(&level, &trips, &mut ours);
        let mut crowd = DetourCrowd::new(Detour::bake(&level.triangles()), &trips);
        rival.each.iter_mut().for_each(|least| *least = least.min(timed(|| crowd.tick(1.0 / 30.0)).1));
        check("DetourCrowd", &trips, crowd.positions().into_iter());
    }
    row("open floor", "1,000 agents", &ours, &rival);
}

/// The mean tick, with the least of two runs for each tick.
fn mean_tick(agents: usize, threads: usize) -> f64 {
    let ((level, trips), mut times) = (open_floor(agents), no_times());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    (0..2).for_each(|_| pool.install(|| run_ours(&level, &trips, &mut times)));
    times.mean()
}

/// What a walking agent adds to the heap, with its path and its share of the crowd's scratch space.
fn bytes_per_agent(agents: usize) -> usize {
    let (level, trips) = open_floor(agents);
    let mut simulation = Simulation::new(&level, 0).unwrap();
    let before = heap_bytes();
    trips.iter().for_each(|&[start, goal]| _ = simulation.send(start, goal, Default::default()));
    (0..TICKS / 4).for_each(|_| _ = simulation.step().unwrap());
    (heap_bytes() - before) / agents
}

pub fn at_scale() {
    println!(
        "\n### Crowds at scale\n\n| agents | a tick | against 1,000 | on two threads | memory for each |\n|--:|--:|--:|--:|--:|"
    );
    let mut least = None;
    for agents in [1_000, 10_000, 50_000] {
        let [one, two] = [1, 2].map(|threads| mean_tick(agents, threads));
        let growth = times(one / *least.get_or_insert(one));
        println!(
            "| {agents} | {} | {growth} | {} as fast | {} B |",
            duration(one),
            times(one / two),
            bytes_per_agent(agents)
        );
    }
}

/// The seconds until each agent has been within half a metre of its goal, or else how many have in 200 s.
fn last_arrival(trips: &[[Vec3; 2]], mut tick: impl FnMut() -> Vec<Vec3>) -> Result<f64, usize> {
    let mut has_arrived = vec![false; trips.len()];
    let last = (1..=200 * Simulation::RATE).find(|_| {
        for ((has_arrived, position), [_, goal]) in has_arrived.iter_mut().zip(tick()).zip(trips) {
            *has_arrived |= position.distance(*goal) <= 0.5;
        }
        !has_arrived.contains(&false)
    });
    last.map(|tick| f64::from(tick) / f64::from(Simulation::RATE)).ok_or(has_arrived.iter().filter(|&&own| own).count())
}

fn deepest_overlap(positions: &[Vec3]) -> f32 {
    let pairs =
        positions.iter().enumerate().flat_map(|(index, a)| positions[..index].iter().map(move |b| a.distance(*b)));
    pairs.map(|distance| 0.8 - distance).fold(0.0, f32::max)
}

pub fn arrivals() {
    println!(
        "\n### Last arrival\n\n| scene | wayglass | DetourCrowd | its deepest overlap | ratio |\n|---|--:|--:|--:|--:|"
    );
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/crowds");
    let scenes = [
        "one-point.obj",
        "block.obj",
        "circle.ron",
        "narrow-door.ron",
        "wide-door.ron",
        "corridor.obj",
        "spiral.obj",
        "dead-end.obj",
        "maze.obj",
    ];
    for file in scenes.map(|name| folder.join(name)) {
        let level = Level::load(&file).unwrap();
        let trips = level.read_pairs(file.with_extension("txt")).unwrap().pairs;
        let ours = (0..5).map(|seed| {
            let mut simulation = Simulation::new(&level, seed).unwrap();
            trips.iter().for_each(|&[start, goal]| _ = simulation.send(start, goal, Default::default()));
            let tick = || {
                simulation.step().unwrap();
                simulation.crowd.agents().map(|(_, agent)| agent.position()).collect()
            };
            last_arrival(&trips, tick).unwrap()
        });
        let ours = ours.sum::<f64>() / 5.0;
        let (mut crowd, mut deepest) = (DetourCrowd::new(Detour::bake(&level.triangles()), &trips), 0.0f32);
        let rival = last_arrival(&trips, || {
            crowd.tick(1.0 / 30.0);
            deepest = deepest.max(deepest_overlap(&crowd.positions()));
            crowd.positions()
        });
        let (rival, ratio) = match rival {
            Ok(seconds) => (format!("{seconds:.1} s"), format!("{:.2}", ours / seconds)),
            Err(count) => (format!("{count} of {} arrive", trips.len()), String::new()),
        };
        let name = file.file_stem().unwrap().display();
        println!("| `{name}` | {ours:.1} s | {rival} | {deepest:.2} m | {ratio} |");
    }
}
