//! Saved games. The oracle for a restored game is the original, which runs on.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::prelude::*;
use wayglass::plugin::{BakeTiming, LinkCosts, PathBudget};
use wayglass::prelude::*;

use crate::game::*;

/// A chase through a door and over a gap, past a patrol and a crate that creeps.
struct Heist {
    game: Game,
    door: Entity,
    /// The crate, the thief, who is no agent, and then the agents.
    movers: Vec<Entity>,
}

/// What the game itself saves.
type Save = (String, bool, Vec<(Entity, Vec3)>);

impl Heist {
    /// `spare` entities are spawned first, and decide the order of the rest, so that no two games have the same ids.
    fn new(spare: usize) -> Self {
        let mut game = Game::new();
        game.insert_resource(BakeTiming::NextFrame).insert_resource(PathBudget(120));
        let mut entities: Vec<Entity> = (0..spare + 8).map(|_| game.spawn(())).skip(spare).collect();
        entities.rotate_left(spare % 8);
        game.spawn(shape(&format!("{}, Ground(at: (18, 0, 0), size: (8, 8))", two_doors(1.6))));
        game.spawn(NavLink(Link::two_way(LinkKind::Jump, at(11.0, 0.0), at(15.0, 0.0))));
        let (door, movers) = (entities[0], entities[1..].to_vec());
        let place = |x, z| Transform::from_xyz(x, 0.0, z);
        game.entity(door).insert((Openable::default(), shape("Box(size: (0.1, 2, 1.6))")));
        game.entity(movers[0]).insert((NavCarve, shape("Box(size: (1, 1, 1))"), place(5.0, 0.0)));
        game.entity(movers[1]).insert(place(18.0, 0.0));
        game.entity(movers[2]).insert((NavAgent::default(), place(-4.0, 0.0)));
        game.entity(movers[3])
            .insert((NavBehaviour(Behaviour::Patrol(vec![at(6.0, 2.0), at(-6.0, 1.0)])), place(4.0, 1.0)));
        game.entity(movers[4])
            .insert((NavBehaviour(Behaviour::Wander { around: at(-5.0, 4.0), radius: 6.0 }), place(-6.0, 6.0)));
        game.entity(movers[5]).insert((NavBehaviour(Behaviour::Escort(movers[3])), place(4.0, 3.0)));
        game.entity(movers[6]).insert((NavAgent::default(), place(-9.0, 9.0)));
        Self { game, door, movers }
    }

    fn frame(&mut self) -> Vec<(Transform, Option<AgentState>, bool)> {
        for (mover, step) in [(self.movers[0], 0.004), (self.movers[1], 0.003)] {
            self.game.entity(mover).get_mut::<Transform>().unwrap().translation.z += step;
        }
        self.game.update();
        let seen = |entity: EntityRef| {
            (*entity.get().unwrap(), entity.get().map(AgentProgress::state), entity.contains::<OnLink>())
        };
        self.movers.iter().map(|&mover| seen(self.game.world().entity(mover))).collect()
    }

    fn save(&self) -> Save {
        let agents = serde_json::to_string(&SavedAgents::capture(self.game.world())).unwrap();
        let is_open = self.game.world().get::<NavDoor>(self.door).unwrap().is_open;
        (agents, is_open, self.movers.iter().map(|&mover| (mover, self.game.position(mover))).collect())
    }

    /// Loads a save behind a loading screen.
    fn load(&mut self, (agents, is_open, movers): &Save) {
        let mut agents: SavedAgents = serde_json::from_str(agents).unwrap();
        let mut new_for_old: EntityHashMap<Entity> = movers.iter().map(|old| old.0).zip(self.movers.clone()).collect();
        agents.map_entities(&mut new_for_old);
        self.game.entity(self.door).insert(NavDoor { is_open: *is_open });
        (0..2).for_each(|index| self.game.teleport(self.movers[index], movers[index].1));
        agents.restore(&mut self.game.world_mut().commands()).unwrap();
        self.game.world_mut().flush();
        self.game.insert_resource(CrowdPaused(true));
        self.game.until(Game::is_ready);
        self.game.insert_resource(CrowdPaused(false));
    }
}

#[test]
fn a_game_that_is_saved_at_any_moment_of_a_chase_goes_on_exactly_in_a_new_app_or_in_the_same() {
    let mut original = Heist::new(0);
    let [thief, guard, porter] = [1, 2, 6].map(|index| original.movers[index]);
    original.game.record::<Caught>();
    original.game.order(guard, |guard| _ = guard.follow(thief, 1.0));
    original.game.order(porter, |porter| _ = porter.go_to(at(9.0, 9.0)).insert(NavAgent::default().with_speed(1.0)));
    original.game.bake();
    let (mut saves, mut frames) = (Vec::new(), Vec::new());
    for frame in 0..480 {
        let was_open = saves.last().is_some_and(|(_, save): &(usize, Save)| save.1);
        if frame % 23 == 1 || original.game.world().get::<NavDoor>(original.door).unwrap().is_open != was_open {
            saves.push((frame, original.save()));
        }
        frames.push(original.frame());
    }
    assert!(original.game.recorded::<Caught>().len() == 1 && saves.last().unwrap().1.1);
    for (index, (start, save)) in saves.iter().enumerate() {
        let mut fresh = Heist::new(index + 1);
        for copy in [&mut fresh, &mut original] {
            copy.load(save);
            for (frame, expected) in frames.iter().enumerate().skip(*start).take(150) {
                assert_eq!(&copy.frame(), expected, "saved at {start}, frame {frame}");
            }
        }
    }
}

/// The file was saved four seconds into the chase above.
#[test]
fn a_game_that_the_first_version_saved_goes_on() {
    let file: serde_json::Value = serde_json::from_str(include_str!("../fixtures/version-1-game.json")).unwrap();
    let movers: Vec<(u64, Vec3)> = serde_json::from_value(file["movers"].clone()).unwrap();
    let movers: Vec<_> = movers.into_iter().map(|(bits, position)| (Entity::from_bits(bits), position)).collect();
    let mut heist = Heist::new(3);
    heist.game.record::<Caught>();
    heist.load(&(file["agents"].to_string(), file["is_door_open"] == true, movers.clone()));
    // What was shown, and so saved, lagged one step behind.
    for (&mover, (_, saved)) in heist.movers.iter().zip(&movers) {
        assert_at_most(heist.game.position(mover).distance(*saved), STRIDE + ROUNDING);
    }

    let [thief, guard, patrol, porter] = [1, 2, 3, 6].map(|index| heist.movers[index]);
    assert_eq!(heist.game.trail(porter).last(), Some(&at(9.0, 9.0)));
    let catches: Vec<_> = heist.game.recorded::<Caught>().iter().map(|caught| (caught.entity, caught.target)).collect();
    assert_eq!(catches, [(guard, thief)]);
    assert!(heist.game.outcomes(patrol).contains(&PathStatus::Complete));
}

#[test]
fn a_save_is_restored_as_far_as_it_still_fits_the_game() {
    let mut original = Game::on(FLOOR);
    let [kept, cut] = [0.0, 3.0].map(|z| original.spawn(walker(at(-5.0, z), at(5.0, z))));
    original.frames(30);
    let mut saved = SavedAgents::capture(original.world());

    let mut patched = Game::new();
    patched.spawn(shape("Ground(size: (30, 30)), Box(size: (1, 3, 4))"));
    let (agent, added) = (patched.spawn(NavAgent::default()), patched.spawn(walker(at(5.0, 9.0), at(5.0, 3.0))));
    saved.map_entities(&mut [(kept, agent), (cut, Entity::PLACEHOLDER)].into_iter().collect::<EntityHashMap<_>>());
    saved.restore(&mut patched.world_mut().commands()).unwrap();
    patched.bake();
    assert!(patched.trail(agent).iter().all(|point| point.x.abs() > 0.5 || point.z.abs() > 2.0));
    assert_eq!([agent, added].map(|own| patched.position(own)), [at(5.0, 0.0), at(5.0, 3.0)]);
}

#[test]
fn the_plugins_settings_come_back_whole_from_json() {
    let mut map =
        NavMap::new(BakeSettings::default().with_radius(0.3)).with_space(NavSpace::Xy { pixels_per_metre: 16.0 });
    let links = [1.0, 2.0].map(|x| Link::one_way(LinkKind::Jump, Vec3::ZERO, at(x, 0.0)).id());
    map.link_costs = LinkCosts([(links[0], 3.0), (links[1], f32::INFINITY)].into());
    map.area_costs.0 = Filter::default().forbidding(AreaType::WATER);
    let all = (
        map,
        NavAgent::default().with_origin_height(0.9),
        Waits::of(2.0).at_stop(1, 9.0),
        Openable::default().manual(),
    );
    assert_eq!(serde_json::from_str(&serde_json::to_string(&all).unwrap()).ok(), Some(all));
}

#[test]
fn the_clock_waits_for_a_restored_game_and_a_route_given_meanwhile_is_kept() {
    let mut game = Game::on(FLOOR);
    let guard = game.spawn(NavBehaviour(Behaviour::Patrol(vec![at(5.0, 0.0)])));
    game.frames(30);
    let hour = |game: &Game| game.world().resource::<wayglass::behaviour::Clock>().hour;
    let (saved, saved_hour) = (SavedAgents::capture(game.world()), hour(&game));
    let late = game.spawn(bevy::world_serialization::WorldAssetRoot(bevy::asset::uuid_handle!(
        "5e0c1a3e-2f0b-4c53-9d55-0a6c7f3b9e11"
    )));
    game.entity(late).insert(NavGeometry);
    saved.restore(&mut game.world_mut().commands()).unwrap();
    game.frames(10);
    game.entity(guard).insert(NavBehaviour(Behaviour::Patrol(vec![at(-5.0, 0.0)])));
    game.frames(10);
    assert_eq!(hour(&game), saved_hour);
    game.entity(late).despawn();
    game.bake();
    assert_eq!(game.trail(guard).last(), Some(&at(-5.0, 0.0)));
}
