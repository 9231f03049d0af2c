//! A headless game whose every frame is one fixed step of 1/30 s.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use wayglass::plugin::*;
use wayglass::{BakeSettings, PathStatus, Pathfinder};

pub use crate::common::*;

/// The radius that every game here bakes for, in metres.
pub const GAME_RADIUS: f32 = 0.5;

/// How far a default agent walks in one fixed step, in metres.
pub const STRIDE: f32 = 2.0 / 30.0;

pub const FLOOR: &str = "Ground(size: (30, 30))";
pub const TWO_ISLANDS: &str = "Ground(size: (10, 10)), Ground(at: (13, 0, 0), size: (10, 10))";

#[derive(Deref, DerefMut)]
pub struct Game(App);

/// Every arrival and failure so far.
#[derive(Resource, Default)]
struct Outcomes(Vec<(Entity, PathStatus)>);

/// A default agent with a goal.
pub fn walker(start: Vec3, goal: Vec3) -> impl Bundle {
    (NavAgent::default(), Transform::from_translation(start), Goal(goal))
}

pub fn shape(objects: &str) -> NavShape {
    NavShape::from_triangles(level(objects).triangles())
}

pub fn game_with_assets() -> Game {
    Game::with_plugins((AssetPlugin::default(), bevy::mesh::MeshPlugin, WorldSerializationPlugin))
}

pub fn add_mesh(game: &mut Game, mesh: impl Into<Mesh>) -> Mesh3d {
    Mesh3d(game.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

pub fn floor() -> Plane3d {
    Plane3d::new(Vec3::Y, Vec2::splat(10.0))
}

/// Every event of one type so far.
#[derive(Resource)]
struct Log<E>(Vec<E>);

impl Game {
    pub fn new() -> Self {
        Self::with_plugins(())
    }

    pub fn with_plugins<Marker>(plugins: impl bevy::app::Plugins<Marker>) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, WayglassPlugin, plugins))
            .insert_resource(BakeSettings::default().with_radius(GAME_RADIUS))
            .insert_resource(Time::<Fixed>::from_hz(30.0))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .init_resource::<Outcomes>()
            .add_systems(
                Update,
                |mut arrivals: MessageReader<Arrived>,
                 mut failures: MessageReader<PathFailed>,
                 mut outcomes: ResMut<Outcomes>| {
                    outcomes.0.extend(arrivals.read().map(|arrived| (arrived.entity, PathStatus::Complete)));
                    outcomes.0.extend(failures.read().map(|failed| (failed.entity, failed.status)));
                },
            );
        app.finish();
        app.cleanup();
        Self(app)
    }

    /// A game with these scene objects, already baked.
    pub fn on(objects: &str) -> Self {
        let mut game = Self::new();
        game.spawn(shape(objects));
        game.bake();
        game
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub fn bake_state(&self) -> &BakeState {
        self.world().resource()
    }

    /// Runs until the bake that the last change called for has ended.
    pub fn bake(&mut self) {
        self.update();
        for _ in 0..60_000 {
            if matches!(self.bake_state(), BakeState::Ready | BakeState::Failed(_)) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.update();
        }
        panic!("the bake is still {:?}", self.bake_state());
    }

    /// Stops the clock, since a bake takes any number of frames and agents would walk on meanwhile.
    pub fn with_time_stopped(&mut self, during: impl FnOnce(&mut Self)) {
        self.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
        during(self);
        self.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    }

    /// Starts to keep the events of one type.
    pub fn record<E: Event + Clone>(&mut self) {
        self.insert_resource(Log::<E>(Vec::new()));
        self.add_observer(|event: On<E>, mut log: ResMut<Log<E>>| log.0.push(event.event().clone()));
    }

    pub fn recorded<E: Event>(&self) -> &[E] {
        &self.world().resource::<Log<E>>().0
    }

    pub fn order(&mut self, agent: Entity, order: impl FnOnce(&mut EntityCommands)) {
        order(&mut self.world_mut().commands().entity(agent));
        self.world_mut().flush();
    }

    pub fn ask<Answer: 'static>(&mut self, question: impl Fn(NavQuery) -> Answer + Send + Sync + 'static) -> Answer {
        self.world_mut().run_system_once(move |nav: NavQuery| question(nav)).unwrap()
    }

    pub fn is_ready(&mut self) -> bool {
        self.ask(|nav| nav.is_ready())
    }

    /// Runs until a condition holds. A frame sleeps a little, so that the background gets on too.
    #[track_caller]
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        for _ in 0..20_000 {
            if condition(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_micros(200));
            self.update();
        }
        panic!("it never happened");
    }

    pub fn pathfinder(&self) -> &Pathfinder {
        self.world().resource()
    }

    /// Whether an agent can stand at this very point.
    pub fn is_walkable(&self, point: Vec3) -> bool {
        self.pathfinder().world().nearest_point(point).is_some_and(|floor| floor.distance(point) < ROUNDING)
    }

    pub fn position(&self, agent: Entity) -> Vec3 {
        self.world().get::<Transform>(agent).unwrap().translation
    }

    pub fn teleport(&mut self, agent: Entity, to: Vec3) {
        self.world_mut().get_mut::<Transform>(agent).unwrap().translation = to;
    }

    pub fn progress(&self, agent: Entity) -> &AgentProgress {
        self.world().get(agent).unwrap()
    }

    pub fn outcomes(&self, agent: Entity) -> Vec<PathStatus> {
        let all = &self.world().resource::<Outcomes>().0;
        all.iter().filter(|&&(entity, _)| entity == agent).map(|&(_, status)| status).collect()
    }

    /// Runs until the agent's next arrival or failure, and returns where it was in each frame.
    #[track_caller]
    pub fn trail(&mut self, agent: Entity) -> Vec<Vec3> {
        let known = self.outcomes(agent).len();
        let mut trail = vec![self.position(agent)];
        while self.outcomes(agent).len() == known {
            assert!(trail.len() < 3_000, "still {:?} at {}", self.progress(agent).state(), self.position(agent));
            self.update();
            trail.push(self.position(agent));
        }
        // What is shown lags one step behind.
        self.update();
        trail.push(self.position(agent));
        trail
    }
}
