//! Agents in a world that changes under them.

use wayglass::crowd::{AgentState, Event};
use wayglass::glam::Vec3;
use wayglass::level::{Link, LinkKind, Zone};
use wayglass::{AreaType, Baker, Level, PathStatus, Progress};

use crate::watch::*;

struct Site {
    watch: Watch,
    baker: Baker,
}

impl Site {
    fn new(objects: &str) -> Self {
        let mut site = Self { watch: Watch::new(&level(""), 0), baker: Baker::new(&Default::default()).unwrap() };
        site.set(0, objects);
        site
    }

    fn set(&mut self, piece: u64, objects: &str) {
        self.baker.set_piece(piece, level(objects).triangles());
        self.rebake();
    }

    fn rebake(&mut self) {
        let mut pathfinder = self.watch.simulation.crowd.pathfinder().clone();
        pathfinder.set_world(self.baker.bake(&Progress::default()).unwrap());
        self.watch.simulation.crowd.set_pathfinder(&pathfinder);
    }
}

const WALL: &str = "Ground(at: (0, 0, 4), size: (24, 16)),
    Wall(from: (0, 0, -4), to: (0, 0, 12), height: 3, openings: [(at: 4, width: 2), (at: 12, width: 2)])";
const NEAR_DOOR: &str = "Box(size: (0.1, 2, 2))";
const FAR_DOOR: &str = "Box(at: (0, 0, 8), size: (0.1, 2, 2))";

fn crossing(trail: &[Vec3]) -> f32 {
    trail.iter().find(|point| point.x >= 0.0).unwrap().z
}

#[test]
fn a_door_that_shuts_sends_an_agent_to_the_other() {
    let mut site = Site::new(WALL);
    let id = site.watch.send(at(-8.0, 0.0), at(8.0, 0.0));
    site.watch.run(1.0);
    site.set(1, NEAR_DOOR);
    assert!(crossing(&site.watch.trail(id, 20.0)) > 7.0);
    assert_eq!(site.watch.events_of(id), [Event::Arrived]);
}

#[test]
fn with_both_doors_shut_it_says_so_once_and_sets_off_when_one_opens() {
    let mut site = Site::new(WALL);
    let id = site.watch.send(at(-8.0, 0.0), at(8.0, 0.0));
    site.watch.run(1.0);
    site.set(1, NEAR_DOOR);
    site.set(2, FAR_DOOR);
    site.watch.run(2.0);
    site.set(3, "Box(at: (-8, 0, 9), size: (1, 1, 1))");
    site.set(3, "");
    site.watch.run(2.0);
    assert_eq!(
        (site.watch.agent(id).state(), site.watch.agent(id).velocity()),
        (AgentState::Failed(PathStatus::Unreachable), Vec3::ZERO)
    );
    site.set(2, "");
    assert!(crossing(&site.watch.trail(id, 20.0)) > 7.0);
    assert_eq!(site.watch.events_of(id), [Event::Failed(PathStatus::Unreachable), Event::Arrived]);
}

#[test]
fn a_door_that_opens_and_a_link_that_appears_shorten_the_way() {
    for by_link in [false, true] {
        let mut site = Site::new(WALL);
        site.set(1, NEAR_DOOR);
        let id = site.watch.send(at(-8.0, 0.0), at(8.0, 0.0));
        site.watch.run(1.0);
        site.baker.set_links(&[Link::one_way(LinkKind::Jump, at(-1.0, 0.0), at(1.0, 0.0))][..usize::from(by_link)]);
        site.set(1, if by_link { NEAR_DOOR } else { "" });
        assert!(crossing(&site.watch.trail(id, 20.0)) < 1.0);
    }
}

#[test]
fn only_those_whose_paths_are_affected_plan_again() {
    let mut site = Site::new("Ground(size: (60, 60)), Box(at: (0, 0, 20), size: (2, 2, 2))");
    // The second passes through the very tile that changes, and the third bends round something else.
    let ids = [5.0, 8.0, 20.0].map(|z| site.watch.send(at(-20.0, z), at(20.0, z)));
    let searches = |site: &mut Site| {
        site.watch.run(0.5);
        ids.map(|id| site.watch.agent(id).searches())
    };
    assert_eq!(searches(&mut site), [1, 1, 1]);
    site.set(1, "Box(at: (5, 0, 5), size: (2, 2, 2))");
    assert_eq!(searches(&mut site), [2, 1, 1]);
    site.set(1, "");
    assert_eq!(searches(&mut site), [3, 1, 1]);
    site.baker.set_zones(&[Zone::stroke(AreaType::MUD, [at(5.0, 8.0)], 2.0)]);
    site.rebake();
    assert_eq!(searches(&mut site), [3, 2, 1]);
}

#[test]
fn an_agent_steps_out_from_under_a_box_on_its_own_storey_and_its_own_side() {
    for height in [0.0, 3.0] {
        // The nearest floor that is left is on top of the box, and after that beyond the wall.
        let mut site = Site::new(
            "Ground(size: (20, 20)), Box(at: (0, 2.8, 0), size: (20, 0.2, 20)), Box(at: (0.6, 0, 0), size: (0.1, 6, 20))",
        );
        let ids = [0.0, 0.9].map(|z| site.watch.send(Vec3::new(0.0, height, z), Vec3::new(0.0, height, z)));
        site.watch.run(0.5);
        site.set(1, &format!("Box(at: (-1.45, {height}, 0), size: (4, 0.8, 6))"));
        site.watch.expects_floor = false;
        let mut last = site.watch.positions();
        site.watch.until(2.0, |watch| {
            assert!(
                std::mem::replace(&mut last, watch.positions()).iter().zip(&last).all(|(a, b)| a.distance(*b) < 0.25),
                "it jumped"
            );
            false
        });
        site.watch.expects_floor = true;
        site.watch.step();
        for position in ids.map(|id| site.watch.agent(id).position()) {
            assert!(position.y == height && position.x < 0.5 && position.length() < height + 4.5, "{position}");
        }
    }
}

#[test]
fn everyone_in_the_harbour_keeps_clear_of_the_cart_and_gets_about() {
    let harbour = Level::load("harbour").unwrap();
    let mut watch = Watch::new(&harbour, 0);
    watch.expects_floor = false;
    let (cart, mut run_over) = (&harbour.movers[0], 0);
    watch.until(90.0, |watch| {
        let to_cart = cart.transform_at(watch.simulation.seconds()).inverse();
        let is_under =
            |position: &&Vec3| to_cart.transform_point3(**position).abs().cmplt(Vec3::new(1.2, 1.0, 0.65)).all();
        run_over += watch.positions().iter().filter(is_under).count();
        false
    });
    assert_eq!(run_over, 0);
    for (npc, id) in harbour.npcs.iter().zip(watch.ids()) {
        assert!(
            watch.events_of(id).iter().filter(|&&event| event == Event::Arrived).count() >= 2,
            "{}: {:?}",
            npc.name,
            watch.events_of(id)
        );
    }
}
