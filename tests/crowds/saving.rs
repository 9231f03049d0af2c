//! Saved crowds and settings. The oracle for a restored crowd is the original, which runs on beside it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wayglass::behaviour::{Director, Waits};
use wayglass::crowd::{AgentId, AgentSpec, AgentState, Crowd, Event};
use wayglass::glam::Vec3;
use wayglass::level::{LinkKind, Npc};
use wayglass::{
    AgentSize, Algorithm, AreaType, BakeSettings, Filter, Heuristic, Key, Level, NavObstacle, Pathfinder, RestoreError,
    Saved, SearchOptions,
};

use crate::checked_run::*;

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// An agent's position, state and count of searches.
type Seen = (Vec3, AgentState, u32);

/// A game's own loop, with so small a budget that searches span steps.
struct Run<'a> {
    level: &'a Level,
    crowd: Crowd,
    director: Director,
    steps: u32,
}

impl<'a> Run<'a> {
    /// The world is edited and put back first, so that its polygons have other ids than a fresh bake's.
    fn new(level: &'a Level, trips: &[[Vec3; 2]]) -> Self {
        let world = level.bake().unwrap();
        let (obstacles, middle) = (world.obstacles().to_vec(), world.main_point().unwrap());
        let edited = world.with_obstacles(&[NavObstacle::cylinder(middle, 3.0, 2.0).unwrap()]);
        let mut crowd = Crowd::new(&Pathfinder::new(edited.with_obstacles(&obstacles)), 7);
        let mut director = Director::new(7);
        let spec = |npc: &Npc| {
            let mut spec = AgentSpec::default().with_speed(npc.speed).with_filter(npc.filter);
            spec.size = npc.size;
            spec
        };
        let ids: Vec<_> = level.npcs.iter().map(|npc| crowd.add(npc.start, spec(npc))).collect();
        for (npc, &id) in level.npcs.iter().zip(&ids) {
            director.assign(id, npc.route.clone().renamed(|other| ids.get(other).copied()));
            director.set_waits(id, Waits::between(0.0, 3.0));
        }
        for &[start, goal] in trips {
            let id = crowd.add(start, AgentSpec::default());
            crowd.agent_mut(id).unwrap().set_goal(Some(goal));
        }
        Self { level, crowd, director, steps: 0 }
    }

    fn restored_on(&self, pathfinder: &Pathfinder) -> Self {
        let crowd = Crowd::restore(&through_json(&self.crowd.save()), pathfinder).unwrap();
        Self { crowd, director: Director::restore(&through_json(&self.director.save())).unwrap(), ..*self }
    }

    /// Returns all that can be seen of the step.
    fn step(&mut self) -> (Vec<Seen>, Vec<(AgentId, Event)>) {
        self.steps += 1;
        let (now, platforms) = (f64::from(self.steps) / 30.0, self.crowd.pathfinder().world().platforms().to_vec());
        for (platform, mover) in platforms.iter().zip(self.level.movers.iter().filter(|mover| mover.rideable)) {
            self.crowd.move_platform(platform, mover.transform_at(now), mover.stays_for(now));
        }
        self.director.update(&mut self.crowd, 1.0 / RATE);
        self.crowd.plan(60);
        self.crowd.step(1.0 / RATE);
        let agents = self.crowd.agents().map(|(_, agent)| (agent.position(), agent.state(), agent.searches()));
        (agents.collect::<Vec<_>>(), self.crowd.take_events())
    }
}

#[track_caller]
fn assert_restores_exactly(level: &Level, trips: &[[Vec3; 2]], steps_between: usize) {
    let (mut original, fresh) = (Run::new(level, trips), Pathfinder::new(level.bake().unwrap()));
    let mut copy = original.restored_on(&fresh);
    for step in 1..=900 {
        assert_eq!(copy.step(), original.step(), "{}, step {step}", level.name);
        // A copy of the copy, so that whatever a save loses has the rest of the run in which to show.
        if step % steps_between == 0 {
            let saved = if step % (4 * steps_between) == 0 && step < 450 { &original } else { &copy };
            copy = saved.restored_on(&fresh);
        }
    }
}

#[test]
fn npcs_go_on_exactly_through_doors_links_rides_and_behaviours() {
    for scene in ["village", "harbour", "ferry", "doorway"] {
        assert_restores_exactly(&Level::load(scene).unwrap(), &[], 13);
    }
}

#[test]
fn a_joint_plan_in_a_maze_goes_on_exactly() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/crowds/maze.obj");
    let level = Level::load(&path).unwrap();
    assert_restores_exactly(&level, &level.read_pairs(path.with_extension("txt")).unwrap().pairs, 7);
}

#[test]
fn a_horde_goes_on_exactly_while_its_field_is_made_and_read() {
    let starts = (0..70).map(|index| at(-10.0 + (index % 7) as f32, -3.0 + (index / 7) as f32 * 1.2));
    assert_restores_exactly(&level(&two_doors(2.0)), &starts.map(|start| [start, at(8.0, 4.0)]).collect::<Vec<_>>(), 5);
}

#[test]
fn in_another_world_agents_keep_their_goals_and_plan_again() {
    let (before, after) = (level("Ground(size: (24, 24))"), level(&two_doors(2.0)));
    let mut original = Run::new(&before, &[[at(-8.0, 4.0), at(8.0, 4.0)], [at(-8.0, 6.0), at(8.0, 6.0)]]);
    (0..45).for_each(|_| _ = original.step());
    let mut copy = original.restored_on(&Pathfinder::new(after.bake().unwrap()));
    for _ in 0..600 {
        copy.step();
        assert!(
            copy.crowd.agents().all(|(_, own)| own.position().x.abs() > 0.3 || (own.position().z - 4.0).abs() > 3.0)
        );
    }
    assert!(copy.crowd.agents().all(|(_, agent)| agent.state() == AgentState::Arrived));
}

#[test]
fn a_state_that_is_damaged_newer_or_of_another_kind_is_refused() {
    let text =
        serde_json::to_string(&Run::new(&level("Ground(size: (9, 9))"), &[[Vec3::ZERO; 2]]).crowd.save()).unwrap();
    let error = |text: &str| Crowd::restore(&serde_json::from_str(text).unwrap(), &Pathfinder::default()).unwrap_err();
    assert_eq!(error(&text.replace("slot:0", "slot:9")), RestoreError::Damaged);
    assert_eq!(error(&text.replace("\"version\":1", "\"version\":2")), RestoreError::Version(2));
    let as_director: Saved<Director> = serde_json::from_str(&text).unwrap();
    assert!(matches!(Director::restore(&as_director), Err(RestoreError::OtherKind(_))));
}

#[test]
fn settings_and_filters_come_back_whole_from_json_and_ron() {
    let custom = AreaType::custom(11).unwrap();
    let filter = Filter::default().forbidding(AreaType::WATER).with_cost(custom, 2.5).without_links(LinkKind::Ladder);
    let filter = filter.with_key(Key::new(3).unwrap());
    let settings = BakeSettings::default().with_cell(0.1).with_jump(2.0).with_bounds(Vec3::ZERO, Vec3::ONE);
    let settings = settings.with_keep_from(Vec3::X).with_other_size(AgentSize::new(1.0, 3.0)).with_mesh_only(true);
    let mut options = SearchOptions::default();
    (options.heuristic, options.weight) = (Heuristic::Octile, 1.5);
    let all = (settings, options, AgentSpec::default().with_filter(filter).with_algorithm(Algorithm::GridJps));
    assert_eq!(through_json(&all), all);
    assert_eq!(ron::from_str(&ron::to_string(&all).unwrap()), Ok(all));

    let written = r#"{"costs": {"custom 11": 2.5}, "forbidden": ["water"], "without_links": ["Ladder"], "keys": [3]}"#;
    assert_eq!(serde_json::from_str::<Filter>(written).unwrap(), filter);
    let error = serde_json::from_str::<Filter>(r#"{"forbidden": ["lava"]}"#).unwrap_err().to_string();
    assert!(error.contains("no area type \"lava\""), "{error}");
}

#[test]
fn a_crowd_saved_in_version_1_still_opens_and_goes_on() {
    let file = |name: &str| format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    let (crowd, director) = serde_json::from_slice(&std::fs::read(file("version-1-crowd.json")).unwrap()).unwrap();
    let pathfinder = Pathfinder::new(wayglass::NavWorld::load(file("version-3.wgnav")).unwrap());
    let (crowd, director) = (Crowd::restore(&crowd, &pathfinder).unwrap(), Director::restore(&director).unwrap());
    // The figures are those of the crowd that was saved.
    let agents = || crowd.agents().map(|(_, agent)| agent);
    assert_eq!((agents().count(), agents().filter(|agent| agent.goal().is_some()).count()), (10, 8));
    assert_near(
        agents().map(|agent| agent.position()).sum::<Vec3>().distance(Vec3::new(-4.3567, 2.2, -1.1263)),
        0.0,
        1e-3,
    );
    assert_near(agents().map(|agent| agent.remaining_distance()).sum::<f32>(), 16.783, 1e-3);

    let mut run = Run { level: &Level::default(), crowd, director, steps: 0 };
    let arrivals = (0..600).flat_map(|_| run.step().1).filter(|(_, event)| *event == Event::Arrived).count();
    assert!(arrivals > 8, "the director must go on giving goals, but there were {arrivals} arrivals");
}
