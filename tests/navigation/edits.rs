//! A world that is brought up to date is the world that a fresh bake gives.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::glam::Vec3;
use wayglass::level::{Link, LinkKind, Zone};
use wayglass::{
    AgentSize, Algorithm, AreaType, BakeError, BakeSettings, Baker, NavWorld, Path, PathRequest, Pathfinder, Progress,
};

use crate::support::*;

fn bake(baker: &mut Baker) -> NavWorld {
    baker.bake(&Progress::default()).unwrap()
}

/// What a baker has been given so far.
#[derive(Default)]
struct Inputs {
    pieces: BTreeMap<u64, Vec<Triangle>>,
    zones: Vec<Zone>,
    links: Vec<Link>,
}

impl Inputs {
    fn edit(&mut self, baker: &mut Baker, random: &mut StdRng) {
        let key = random.random_range(0..12);
        let mut point = || at(random.random_range(-9.0..9.0), random.random_range(-9.0..9.0));
        let ([a, b, c], size) = ([point(), point(), point()], point().abs() / 3.0 + 0.3);
        let place = format!("at: ({}, 0, {}), turn: {}", a.x, a.z, b.x * 20.0);
        let shape = match random.random_range(0..10) {
            _ if key < 2 => format!("Ground(at: ({}, 0, 0), size: ({}, 20))", key as f32 * 10.0 - 5.0, 8.0 + size.x),
            0 | 1 => String::new(),
            2 | 3 => format!("Box({place}, size: ({}, {}, {}))", size.x, size.z, size.z + 1.0),
            4 => format!(
                "Group({place}, objects: [Ramp(from: (0, 0, 0), to: (4, 2.4, 0), width: 2), Box(at: (6, 2.2, 0), size: (4, 0.2, 5))])"
            ),
            5 => format!("Cylinder({place}, radius: {}, height: 3)", size.x / 2.0),
            6 => {
                self.zones.truncate(3);
                let area = AreaType::all().nth(key as usize % 4).unwrap();
                self.zones.insert(
                    0,
                    if key % 2 == 0 { Zone::outline(area, [a, b, c]) } else { Zone::stroke(area, [a, b], size.x) },
                );
                return baker.set_zones(&self.zones);
            }
            7 => {
                self.links.truncate(2);
                self.links.insert(
                    0,
                    if key % 2 == 0 {
                        Link::one_way(LinkKind::Jump, a, b)
                    } else {
                        Link::two_way(LinkKind::Teleport, a, b)
                    },
                );
                return baker.set_links(&self.links);
            }
            _ => format!("Wall(from: ({}, 0, {}), to: ({}, 0, {}), height: 2)", a.x, a.z, b.x, b.z),
        };
        self.pieces.insert(key, objects(&shape));
        baker.set_piece(key, objects(&shape));
    }

    /// Bakes the same inputs from scratch, in another order and under other keys.
    fn fresh(&self, settings: &BakeSettings) -> NavWorld {
        let mut baker = Baker::new(settings).unwrap();
        (100..).zip(self.pieces.values().rev()).for_each(|(key, triangles)| baker.set_piece(key, triangles.clone()));
        baker.set_zones(&self.zones);
        baker.set_links(&self.links);
        bake(&mut baker)
    }
}

#[test]
fn after_random_edits_the_world_and_every_answer_equal_a_fresh_bakes() {
    let mut complete = 0;
    for seed in seeds(6) {
        let mut random = StdRng::seed_from_u64(seed);
        let settings = wide_agent().with_tile([2.0, 4.0, 6.5][seed as usize % 3]);
        let settings = if seed % 2 == 0 { settings.with_drop(3.0).with_jump(1.5) } else { settings };
        let (mut inputs, mut baker, mut live) =
            (Inputs::default(), Baker::new(&settings).unwrap(), Pathfinder::default());
        live.set_cache_capacity(500);
        // The same pairs each time, so that a stale cache or stale prepared data would answer them.
        let pairs: Vec<[Vec3; 2]> = (0..4)
            .map(|_| [(); 2].map(|()| at(random.random_range(-9.0..9.0), random.random_range(-9.0..9.0))))
            .collect();
        for round in 0..16 {
            (0..if round == 0 { 12 } else { random.random_range(1..3) })
                .for_each(|_| inputs.edit(&mut baker, &mut random));
            live.set_world(bake(&mut baker));
            let fresh = Pathfinder::new(inputs.fresh(&settings));
            assert!(contents(live.world()) == contents(fresh.world()), "seed {seed}, round {round}");
            for &[start, goal] in &pairs {
                let [own, others] = [&live, &fresh].map(|pathfinder| {
                    let paths = by_every_algorithm(pathfinder, start, goal).into_iter();
                    paths
                        .map(|Path { status, algorithm, waypoints, cost, .. }| (status, algorithm, waypoints, cost))
                        .collect::<Vec<_>>()
                });
                assert_eq!(own, others, "seed {seed}, round {round}");
                complete += usize::from(!own[0].2.is_empty());
            }
        }
    }
    assert!(complete > 20 * seeds(6).count(), "too few queries had a path to compare");
}

fn floor() -> Baker {
    let mut baker = Baker::new(&wide_agent().with_tile(8.0)).unwrap();
    baker.set_piece(0, objects("Ground(size: (64, 64))"));
    baker
}

#[test]
fn only_the_tiles_that_an_edit_touches_are_baked_again_and_the_old_world_stays_whole() {
    let mut baker = floor();
    let before = bake(&mut baker);
    let contents_before = contents(&before);
    let mut pending = Pathfinder::new(before.clone())
        .begin(&PathRequest::new(at(-5.0, 0.0), at(5.0, 0.0)).with_algorithm(Algorithm::GridDijkstra));
    assert!(pending.advance(&mut 10).is_none());

    baker.set_piece(1, objects("Box(size: (2, 2, 2))"));
    let at_a_corner = bake(&mut baker);
    baker.set_piece(1, objects("Box(at: (12, 0, 12), size: (2, 2, 2))"));
    let moved = bake(&mut baker);
    baker.set_piece(0, objects("Ground(size: (64, 64))"));
    let counts = [(&at_a_corner, &before), (&moved, &at_a_corner), (&bake(&mut baker), &moved)]
        .map(|(new, old)| new.changes_since(old).len());
    assert_eq!(counts, [4, 5, 0]);
    assert!(contents(&before) == contents_before);
    assert_near(pending.finish().length, 10.0, 2.0 * HALF_DIAGONAL * WIDE_CELL + ROUNDING);
}

#[test]
fn a_box_that_is_moved_while_its_bake_is_cancelled_or_refused_leaves_no_trace() {
    let (mut baker, cancelled) = (floor(), Progress::default());
    bake(&mut baker);
    cancelled.cancel();
    baker.set_piece(1, objects("Box(size: (2, 2, 2))"));
    assert_eq!(baker.bake(&cancelled).err(), Some(BakeError::Cancelled));
    baker.set_piece(1, objects("Box(at: (10, 0, 0), size: (2, 2, 2))"));
    baker.set_piece(2, objects("Ground(size: (20000, 20000))"));
    assert!(matches!(baker.bake(&Progress::default()), Err(BakeError::TooLarge { .. })));
    baker.remove_piece(2);
    let whole = objects("Ground(size: (64, 64)), Box(at: (10, 0, 0), size: (2, 2, 2))");
    assert!(contents(&bake(&mut baker)) == contents(&wayglass::bake(&whole, &wide_agent().with_tile(8.0)).unwrap()));
}

#[test]
fn a_solid_that_is_split_between_pieces_is_filled_only_while_it_is_whole() {
    let (mut baker, crate_) = (floor(), objects("Box(at: (0, -1, 0), size: (20, 5, 20))"));
    let has_floor_inside = |baker: &mut Baker| bake(baker).nearest_point(at(5.0, 5.0)).is_some();
    // The last triangle is part of a side, so without it the crate has a way in.
    baker.set_piece(1, &crate_[..11]);
    assert!(has_floor_inside(&mut baker));
    baker.set_piece(2, &crate_[11..]);
    assert!(!has_floor_inside(&mut baker));
    baker.remove_piece(2);
    assert!(has_floor_inside(&mut baker));
}

#[test]
fn the_world_grows_and_shrinks_as_pieces_stream_in_and_out() {
    let mut baker = Baker::new(&wide_agent()).unwrap();
    for piece in 0..30 {
        baker.set_piece(piece, objects(&format!("Ground(at: ({}, 0, 0), size: (20, 20))", piece * 20)));
        baker.remove_piece(piece.wrapping_sub(3));
        let pathfinder = Pathfinder::new(bake(&mut baker));
        let (newest, oldest) = (at(piece as f32 * 20.0, 0.0), at(piece.saturating_sub(2) as f32 * 20.0, 0.0));
        assert_eq!(pathfinder.world().area(), 19.0 * (f64::from(newest.x - oldest.x) + 19.0));
        assert!(by_every_algorithm(&pathfinder, oldest, newest).iter().all(Path::is_complete));
    }
}

#[test]
fn two_cylinders_that_are_added_stop_a_wide_agent_and_let_a_slim_one_between() {
    let mut baker = Baker::new(&wide_agent().with_cell(0.05).with_other_size(AgentSize::new(0.25, 1.8))).unwrap();
    baker.set_piece(0, objects("Ground(size: (12, 8))"));
    bake(&mut baker);
    baker.set_piece(
        1,
        objects("Cylinder(at: (0, 0, 1.4), radius: 1, height: 3), Cylinder(at: (0, 0, -1.4), radius: 1, height: 3)"),
    );
    let wide = Pathfinder::new(bake(&mut baker));
    for (pathfinder, goes_round) in [(wide.for_size(AgentSize::new(0.25, 1.8)).unwrap(), false), (wide, true)] {
        for path in by_every_algorithm(&pathfinder, at(-5.0, 0.0), at(5.0, 0.0)) {
            assert!(
                path.is_complete() && path.waypoints.iter().any(|point| point.z.abs() > 2.5) == goes_round,
                "{path:?}"
            );
        }
    }
}

#[test]
fn each_size_of_one_bake_is_what_a_bake_for_that_size_alone_gives() {
    let triangles = wayglass::Level::load("tower").unwrap().triangles();
    let mut climber = AgentSize::new(0.25, 1.0);
    (climber.step, climber.slope) = (0.8, 60.0);
    let (sizes, usual) = ([AgentSize::new(0.9, 2.4), climber], wide_agent().with_cell(0.25));
    let together = baked(&triangles, usual.with_other_size(sizes[0]).with_other_size(sizes[1]));
    for size in [usual.agent, sizes[0], sizes[1]] {
        let mut alone = usual;
        alone.agent = size;
        assert!(
            contents(together.for_size(size).unwrap().world()) == contents(baked(&triangles, alone).world()),
            "{size:?}"
        );
    }
    assert!(together.for_size(AgentSize::new(0.9, 2.5)).is_none());
    let too_many = (0..8).fold(usual, |settings, _| settings.with_other_size(climber));
    assert!(too_many.validate().is_err_and(|error| error.to_string().contains("at most 8")));
}

#[test]
fn a_link_is_still_crossed_after_either_end_is_rebuilt() {
    let mut baker = Baker::new(&wide_agent().with_tile(8.0)).unwrap();
    baker.set_links(&[Link::one_way(LinkKind::Jump, at(4.0, 0.0), at(56.0, 0.0))]);
    baker.set_piece(0, objects("Ground(size: (10, 10)), Ground(at: (60, 0, 0), size: (10, 10))"));
    for x in [-20.0, 2.0, 58.0] {
        baker.set_piece(1, objects(&format!("Box(at: ({x}, 0, 0), size: (1, 2, 1))")));
        let pathfinder = Pathfinder::new(bake(&mut baker));
        assert!(by_every_algorithm(&pathfinder, at(-3.0, 0.0), at(63.0, 0.0)).iter().all(|path| path.links.len() == 1));
        assert!(!by_every_algorithm(&pathfinder, at(63.0, 0.0), at(-3.0, 0.0)).iter().any(Path::is_complete));
    }
}
