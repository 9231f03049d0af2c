//! Dropping the islands that are too small, or that nobody can reach.

use wayglass::glam::Vec3;
use wayglass::level::{Link, LinkKind};
use wayglass::{BakeSettings, Baker, Emptiness, NavWorld, Pathfinder, Progress};

use crate::support::*;

/// Ground, a crate with 1.44 m² on top, a deck with 10.24 m² over the ground, and a yard across a gap.
const LEVEL: &str =
    "Ground(size: (20, 20)), Box(at: (-5, 0, 0), size: (2, 1, 2)), Box(at: (4, 2.8, 0), size: (4, 0.2, 4)),
    Ground(at: (18, 0, 0), size: (8, 8))";
const GROUND: Vec3 = Vec3::new(0.0, 0.0, 5.0);
const CRATE: Vec3 = Vec3::new(-5.0, 1.0, 0.0);
const DECK: Vec3 = Vec3::new(4.0, 3.0, 0.0);
const YARD: Vec3 = Vec3::new(18.0, 0.0, 0.0);

fn pruned(settings: BakeSettings, links: &[Link]) -> NavWorld {
    let mut level = level(LEVEL);
    (level.settings, level.links) = (settings.with_tile(3.0), links.to_vec());
    level.bake().unwrap()
}

/// Which of the four islands the mesh has. The grid must have the same ones.
fn kept(world: &NavWorld) -> [bool; 4] {
    [GROUND, CRATE, DECK, YARD].map(|point| {
        let on_mesh = world.nearest_point(point).is_some_and(|nearest| nearest.distance(point) < ROUNDING);
        assert_eq!(world.nodes().any(|node| node.position().distance(point) < CELL), on_mesh);
        on_mesh
    })
}

#[test]
fn small_islands_go_unless_a_link_joins_them_to_one_that_stays() {
    let least = |area: f32| BakeSettings::default().with_min_island(area);
    assert_eq!(kept(&pruned(least(0.0), &[])), [true; 4]);
    assert_eq!(kept(&pruned(least(2.0), &[])), [true, false, true, true]);
    assert_eq!(kept(&pruned(least(11.0), &[])), [true, false, false, true]);
    let [down, across] = [(DECK, GROUND), (CRATE, DECK)].map(|(from, to)| Link::one_way(LinkKind::Jump, from, to));
    assert_eq!(kept(&pruned(least(11.0), &[down, across])), [true; 4]);
    let world = pruned(least(11.0), &[across]);
    assert_eq!((kept(&world), world.links()), ([true, false, false, true], &[][..]));
    assert_eq!(pruned(least(1e3), &[]).emptiness(), Some(Emptiness::AllPruned));
}

#[test]
fn only_what_the_points_lead_to_is_kept() {
    let from = |points: &[Vec3]| points.iter().copied().fold(BakeSettings::default(), BakeSettings::with_keep_from);
    assert_eq!(kept(&pruned(from(&[GROUND]), &[])), [true, false, false, false]);
    assert_eq!(kept(&pruned(from(&[CRATE, YARD]).with_min_island(5.0), &[])), [false, true, false, true]);
    let links = [(GROUND, YARD), (DECK, GROUND)].map(|(from, to)| Link::one_way(LinkKind::Jump, from, to));
    let world = pruned(from(&[GROUND]), &links);
    assert_eq!((kept(&world), world.links().len()), ([true, false, false, true], 1));
    assert_eq!(pruned(from(&[GROUND]).with_drop(4.0), &[]).links(), []);
    assert!(from(&[GROUND; 17]).validate().is_err() && from(&[Vec3::NAN]).validate().is_err());
}

#[test]
fn what_stays_is_whole_and_is_what_the_preview_said() {
    let settings = BakeSettings::default().with_keep_from(DECK);
    let (all, deck) = (pruned(BakeSettings::default(), &[]), pruned(settings, &[]));
    let dropped: f64 = all.polygons_to_prune(&settings).map(|polygon| polygon.area()).sum();
    assert_near(all.area() - dropped, deck.area(), 1e-9);
    let loaded = NavWorld::from_bytes(&deck.to_bytes()).unwrap();
    assert!(contents(&loaded) == contents(&deck) && loaded.settings().keep_from() == [DECK]);
    let paths = by_every_algorithm(&Pathfinder::new(loaded), DECK - at(1.5, 1.5), DECK + at(1.5, 1.5));
    assert!(paths.iter().all(|path| path.is_complete() && !path.goal_moved));
}

#[test]
fn an_edit_brings_an_island_back_and_leaves_the_other_tiles_alone() {
    let settings = BakeSettings::default().with_tile(3.0).with_keep_from(GROUND);
    let bake = |baker: &mut Baker| baker.bake(&Progress::default()).unwrap();
    let mut baker = Baker::new(&settings).unwrap();
    baker.set_piece(0, objects(LEVEL));
    let before = bake(&mut baker);
    let bridge = objects("Ground(at: (12, 0, 0), size: (4, 2))");
    baker.set_piece(1, bridge.clone());
    let joined = bake(&mut baker);
    assert_eq!(kept(&joined), [true, false, false, true]);
    assert!(contents(&joined) == contents(&wayglass::bake(&[objects(LEVEL), bridge].concat(), &settings).unwrap()));
    assert!(joined.changes_since(&before).iter().all(|change| change.bounds[0].x >= 0.0));
    baker.remove_piece(1);
    assert!(contents(&bake(&mut baker)) == contents(&before));
}
