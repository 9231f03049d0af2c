//! A crowd's tick: against DetourCrowd, and with ten times the agents.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::{Level, Simulation};

use crate::measure::*;
use crate::recast::{Detour, DetourCrowd};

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

pub fn at_scale() {
    let [few, many] = [1_000, 10_000].map(|agents| {
        let ((level, trips), mut times) = (open_floor(agents), no_times());
        (0..2).for_each(|_| run_ours(&level, &trips, &mut times));
        times.mean()
    });
    println!("| a tick of 10,000 agents against 1,000 | {}, which is {} as long |", duration(many), times(many / few));
}
