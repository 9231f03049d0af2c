//! The bake: against Recast and against loading, on more threads, on larger levels, and after an edit.

use std::path::Path;

use wayglass::glam::Vec3;
use wayglass::{Algorithm, BakeSettings, Baker, Level, NavWorld, Pathfinder, Progress};

use crate::measure::*;
use crate::recast::Detour;
use crate::searches::{LEVELS, load_level};

fn least(times: impl Iterator<Item = f64>) -> f64 {
    times.fold(f64::INFINITY, f64::min)
}

pub fn race_recast(name: &str, level: &Level) -> f64 {
    let triangles = level.triangles();
    let [mut ours, mut rival] = [(); 2].map(|()| Times { each: vec![f64::INFINITY], ..Times::default() });
    let note = |times: &mut Times, preparation: Preparation| {
        times.each[0] = times.each[0].min(preparation.0);
        times.preparation = Preparation(times.each[0], preparation.1);
    };
    for _ in 0..ROUNDS {
        note(&mut ours, prepared(|| wayglass::bake(&triangles, &BakeSettings::default()).unwrap()).1);
        note(&mut rival, prepared(|| Detour::bake(&triangles)).1);
    }
    row(name, "grid and mesh", &ours, &rival)
}

pub fn against_recast(data: &Path) {
    header("The bake", "Recast");
    let ratios = LEVELS.map(|source| race_recast(source.0, &load_level(data, source)));
    summary("levels", "grid and mesh", ratios.into_iter());
}

pub fn against_loading(data: &Path) {
    println!(
        "\n### Loading a baked world\n\n| on | bake | load | load and prepare | file | ratio |\n|---|--:|--:|--:|--:|--:|"
    );
    let public = LEVELS.map(|source| (source.0, load_level(data, source)));
    let built_in = ["village", "harbour"].map(|name| (name, Level::load(name).unwrap()));
    for (name, level) in public.into_iter().chain(built_in) {
        let file = level.bake().unwrap().to_bytes();
        let bake = least((0..ROUNDS).map(|_| timed(|| level.bake().unwrap()).1));
        let load = least((0..ROUNDS).map(|_| timed(|| NavWorld::from_bytes(&file).unwrap()).1));
        let megabytes = file.len() as f64 / 1e6;
        let ready = || {
            let pathfinder = Pathfinder::new(NavWorld::from_bytes(&file).unwrap());
            pathfinder.prepare(Algorithm::MeshPolyanya);
            pathfinder
        };
        let durations = [bake, load, least((0..ROUNDS).map(|_| timed(ready).1))].map(duration).join(" | ");
        println!("| `{name}` | {durations} | {megabytes:.2} MB | {} |", times(bake / load));
    }
}

/// A square of streets with about this many metres a side, and a turned house with a door on each plot.
fn town(side: f32) -> Level {
    const PLOT: f32 = 20.0;
    let plots = (side / PLOT).round() as i32;
    let house = |plot: i32| {
        let [x, z] = [plot % plots, plot / plots].map(|place| (place as f32 + 0.5) * PLOT);
        format!(r#"Prefab(name: "house", at: ({x}, 0, {z}), turn: {})"#, plot * 37 % 360)
    };
    let (houses, side) = ((0..plots * plots).map(house).collect::<Vec<_>>().join(","), plots as f32 * PLOT);
    let walls = "Wall(from: (-5, 0, 4), to: (5, 0, 4), height: 3, openings: [(at: 5, width: 1.6)]), Box(at: (0, 0, -4), size: (10, 3, 0.2)),
        Box(at: (-5, 0, 0), size: (0.2, 3, 8)), Box(at: (5, 0, 0), size: (0.2, 3, 8)), Roof(at: (0, 3, 0), size: (11, 5, 9))";
    Level::from_scene(&format!(
        r#"(version: 1, settings: (cell: 0.25), prefabs: {{"house": [{walls}]}}, objects: [Ground(at: ({0}, 0, {0}), size: ({side}, {side})), {houses}])"#,
        side / 2.0
    ))
    .unwrap()
}

/// The mean time to move a 2 m crate by half a metre, at places all along a line.
fn crate_move(level: &Level, [from, to]: [Vec3; 2]) -> f64 {
    let mut baker = Baker::new(&level.settings).unwrap();
    (1..)
        .zip(level.parts.iter().filter(|part| part.solid))
        .for_each(|(key, part)| baker.set_piece(key, part.triangles.clone()));
    let shape = Level::from_scene("(version: 1, objects: [Box(size: (2, 2, 2))])").unwrap().triangles();
    let mut world = NavWorld::default();
    let mut move_to = |place: Vec3| {
        baker.set_piece(0, shape.iter().map(|triangle| triangle.map(|corner| corner + place)).collect::<Vec<_>>());
        world = baker.bake(&Progress::default()).unwrap();
    };
    let at_share = |share: f32| {
        let place = from.lerp(to, share);
        move_to(place);
        least((1..=ROUNDS).map(|round| timed(|| move_to(place + Vec3::X * 0.5 * (round % 2) as f32)).1))
    };
    (0..40).map(|place| place as f32 / 40.0).map(at_share).sum::<f64>() / 40.0
}

fn peak_memory() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.split_whitespace().next().unwrap().parse::<f64>().unwrap() * 1024.0
}

pub fn at_scale(data: &Path) {
    let two = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let bake = |level: &Level| timed(|| level.bake().unwrap()).1;
    let one_each = [(); 2].map(|()| rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let gains = LEVELS.map(|source| {
        let level = load_level(data, source);
        // Two threads may share one core. Then even work that shares nothing gains less than 2×.
        let apart = || {
            std::thread::scope(|scope| {
                one_each.iter().for_each(|pool| _ = scope.spawn(|| pool.install(|| bake(&level))))
            })
        };
        let rounds: Vec<[f64; 3]> =
            (0..2 * ROUNDS).map(|_| [bake(&level), two.install(|| bake(&level)), timed(apart).1 / 2.0]).collect();
        let [one, together, apart] = [0, 1, 2].map(|way| least(rounds.iter().map(|round| round[way])));
        [one / together, one / apart]
    });
    let [together, apart] = [0, 1].map(|way| times((gains.iter().map(|gain| gain[way].ln()).sum::<f64>() / 4.0).exp()));
    println!(
        "| the bake of the levels, two threads against one | {together}; two separate bakes at once gain {apart} |"
    );
    let (small, large) = (town(320.0), town(1_000.0));
    let [Preparation(small_time, small_bytes), Preparation(large_time, large_bytes)] = [(&small, ROUNDS), (&large, 2)]
        .map(|(town, rounds)| {
            (0..rounds).map(|_| prepared(|| town.bake().unwrap()).1).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        });
    println!(
        "| a 1 km town at 0.25 m cells | {}, with a peak of {:.2} GB |",
        duration(large_time),
        peak_memory() / 1e9
    );
    println!(
        "| the same against a town of 1/9.8 of the area | {} the time, {} the memory |",
        times(large_time / small_time),
        times(large_bytes as f64 / small_bytes as f64)
    );

    let village = Level::load("village").unwrap();
    let whole = least((0..ROUNDS).map(|_| bake(&village)));
    let in_village = crate_move(&village, [Vec3::new(-28.0, 0.0, -20.0), Vec3::new(8.0, 0.0, 22.0)]);
    let in_town = crate_move(&large, [Vec3::new(100.0, 0.0, 130.0), Vec3::new(900.0, 0.0, 800.0)]);
    println!(
        "| moving a 2 m crate in `village` | {}, which is 1/{:.0} of its bake |",
        duration(in_village),
        whole / in_village
    );
    println!("| the same in the town | {}, which is {} as long |", duration(in_town), times(in_town / in_village));
}
