//! Off-mesh links, which every algorithm crosses.

use wayglass::glam::Vec3;
use wayglass::level::{Link, LinkKind};
use wayglass::{Algorithm, Counters, Level, PathRequest, PathStatus, Pathfinder};

use crate::support::*;

fn islands(link: Link) -> Pathfinder {
    let level =
        objects("Ground(size: (10, 10)), Ground(at: (60, 0, 0), size: (10, 10)), Box(at: (60, 0, 0), size: (1, 2, 6))");
    Pathfinder::new(wayglass::bake(&level, &wide_agent().with_tile(8.0)).unwrap().with_links(&[link]))
}

#[test]
fn a_link_joins_two_islands_and_a_one_way_link_only_one_way() {
    let (near, far) = (at(-4.0, 3.0), at(64.0, 0.0));
    for two_way in [false, true] {
        let mut link = Link::one_way(LinkKind::Jump, at(4.125, 0.125), at(56.125, 0.125));
        link.two_way = two_way;
        let pathfinder = islands(link);
        for path in by_every_algorithm(&pathfinder, near, far) {
            let [crossing] = path.links[..] else { panic!("{path:?}") };
            assert_eq!(
                (crossing.kind, &path.waypoints[crossing.takeoff..][..2]),
                (LinkKind::Jump, &[link.from, link.to][..])
            );
            assert_near(
                path.length,
                path.waypoints.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>(),
                1e-3,
            );
        }
        assert_eq!(pathfinder.world().is_reachable(far, near), two_way);
        for back in by_every_algorithm(&pathfinder, far, near) {
            assert_eq!((back.is_complete(), back.counters == Counters::default()), (two_way, !two_way));
        }
    }
}

#[test]
fn a_partial_path_takes_links_to_get_nearer() {
    let pathfinder = islands(Link::one_way(LinkKind::Drop, at(4.0, 0.0), at(56.0, 0.0)));
    for &algorithm in Algorithm::ALL {
        let path =
            pathfinder.find(&PathRequest::new(Vec3::ZERO, at(90.0, 1.0)).with_algorithm(algorithm).with_partial(true));
        assert_eq!((path.status, end(&path)), (PathStatus::Partial, at(64.5, 1.0)));
    }
}

#[test]
fn a_link_in_a_dead_end_is_still_found_as_a_shortcut() {
    let rows = [".#.......", ".#.#####.", ".#.....#.", ".#######.", "........."];
    let world =
        ascii_map(&rows, 16.0).world().clone().with_links(&[Link::one_way(LinkKind::Jump, at(0.5, 0.5), at(2.5, 0.5))]);
    for path in by_every_algorithm(&Pathfinder::new(world), at(0.5, 3.5), at(2.5, 2.5)) {
        assert_near(path.length, 7.0, 1e-4);
    }
}

#[test]
fn a_link_with_an_end_in_the_air_is_left_out() {
    assert!(islands(Link::two_way(LinkKind::Walk, Vec3::ZERO, at(30.0, 0.0))).world().links().is_empty());
    assert!(islands(Link::two_way(LinkKind::Walk, Vec3::NAN, Vec3::ZERO)).world().links().is_empty());
}

#[test]
fn the_drop_in_dust_is_taken_down_and_never_up() {
    let dust = Level::load("dust").unwrap();
    let pathfinder = Pathfinder::new(dust.bake().unwrap());
    let (top, bottom) = (dust.places["catwalk"], dust.places["defenders"]);
    for (down, up) in
        std::iter::zip(by_every_algorithm(&pathfinder, top, bottom), by_every_algorithm(&pathfinder, bottom, top))
    {
        assert!(down.links.len() == 1 && up.links.is_empty() && up.length > 2.0 * down.length, "{down:?} {up:?}");
    }
}
